// The article's 3 x 3 neighbourhood, which the reader toggles.

import { fate } from "../engine/fate.js";
import { CENTRE } from "../engine/neighbourhoods.js";
import { LIFE } from "../engine/rules.js";
import { t } from "../engine/words.js";
import { element, setText } from "../view/dom.js";

const PLACES = [
  t("Top left cell"),
  t("Top cell"),
  t("Top right cell"),
  t("Left cell"),
  t("Centre cell"),
  t("Right cell"),
  t("Bottom left cell"),
  t("Bottom cell"),
  t("Bottom right cell"),
];
const OPENING = [0, 1, 0, 0, 0, 1, 1, 0, 0];

/** @param {HTMLElement} figure */
export function showRuleWidget(figure) {
  const boxes = PLACES.map((place, i) => {
    const box = element("input", { type: "checkbox", "aria-label": place });
    box.checked = OPENING[i] === 1;
    return box;
  });
  const group = { class: "cells neighbourhood", role: "group", "aria-label": t("Live cells") };
  const outcome = element("span");
  const reason = element("span", { role: "status" });
  figure.classList.add("rule-widget");
  figure.replaceChildren(
    element(
      "div",
      { class: "before-after" },
      element("div", group, ...boxes),
      element("span", { class: "arrow", "aria-hidden": "true" }, "→"),
      element("div", { class: "cells outcome", "aria-hidden": "true" }, outcome),
    ),
    element(
      "figcaption",
      {},
      element("strong", {}, t("Try it: click any of the nine cells.")),
      reason,
    ),
  );
  function update() {
    const cells = boxes.map((box) => Number(box.checked));
    const { next, why } = fate(cells, LIFE, t("The centre cell"));
    if (cells[CENTRE]) outcome.className = next ? "alive" : "died";
    else outcome.className = next ? "born" : "";
    setText(reason, why);
  }
  figure.addEventListener("change", update);
  update();
  figure.hidden = false;
}
