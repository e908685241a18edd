// Two ways to practise the rule: a neighbourhood to toggle, and an exercise on a small grid.

import { Cells } from "../engine/cells.js";
import { cellName, explainCell, neighbourhoodOf, statesAt } from "../engine/explanation.js";
import { CENTRE, LIFE } from "../engine/rules.js";
import { joinSentences, t, tn } from "../engine/words.js";
import { createElement, queryAll, setText } from "../view/dom.js";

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
const INITIAL_CELLS = [0, 1, 0, 0, 0, 1, 1, 0, 0];

/** Fill a figure with 3 x 3 cells to toggle, and say what becomes of the centre one.
 * @param {HTMLElement} figure */
export function initRuleWidget(figure) {
  const boxes = PLACES.map((place, i) => {
    const box = createElement("input", { type: "checkbox", "aria-label": place });
    box.checked = INITIAL_CELLS[i] === 1;
    return box;
  });
  const group = { class: "cells neighbourhood", role: "group", "aria-label": t("Live cells") };
  const outcome = createElement("span");
  const reason = createElement("span", { role: "status" });
  figure.classList.add("rule-widget");
  figure.replaceChildren(
    createElement(
      "div",
      { class: "before-after" },
      createElement("div", group, ...boxes),
      createElement("span", { class: "arrow", "aria-hidden": "true" }, "→"),
      createElement("div", { class: "cells outcome", "aria-hidden": "true" }, outcome),
    ),
    createElement(
      "figcaption",
      {},
      createElement("strong", {}, t("Try it: click any of the nine cells.")),
      reason,
    ),
  );
  function update() {
    const cells = boxes.map((box) => Number(box.checked));
    const { next, why } = explainCell(cells, LIFE, t("The centre cell"));
    if (cells[CENTRE]) outcome.className = next ? "alive" : "died";
    else outcome.className = next ? "born" : "";
    setText(reason, why);
  }
  figure.addEventListener("change", update);
  update();
  figure.hidden = false;
}

/** Mark an exercise against the answer that the build put in the page.
 * @param {HTMLElement} form */
export function initExercise(form) {
  const { start = "", answer = "", columns, wrap } = form.dataset;
  const width = Number(columns);
  const grid = { x: 0, y: 0, width, height: start.length / width };
  const cells = Cells.ofGrid(Uint8Array.from(start, Number), width);
  const boxes = [...form.querySelectorAll("input")];
  const [marking] = queryAll(".marking", form);
  const [feedback] = queryAll("[role=status]", marking);

  /** @param {number[]} wrong */
  function feedbackFor(wrong) {
    if (wrong.length === 0) return t("Correct.");
    const cell = { x: wrong[0] % width, y: Math.floor(wrong[0] / width) };
    const { why } = explainCell(
      statesAt(cells, neighbourhoodOf(cell, grid, wrap !== undefined)),
      LIFE,
      cellName(cell, grid),
    );
    return joinSentences(
      tn("{n} cell to look at again.", "{n} cells to look at again.", wrong.length),
      why,
    );
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const wrong = [...boxes.keys()].filter((i) => boxes[i].checked !== (answer[i] === "1"));
    for (const i of wrong) boxes[i].setAttribute("aria-invalid", "true");
    feedback.textContent = feedbackFor(wrong);
  });
  form.addEventListener("change", ({ target }) => {
    /** @type {Element} */ (target).removeAttribute("aria-invalid");
    feedback.textContent = "";
  });
  form.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
    const at = boxes.indexOf(/** @type {HTMLInputElement} */ (event.target));
    if (!move || at < 0) return;
    event.preventDefault();
    boxes[at + move]?.focus();
  });
  form.addEventListener("reset", () => {
    for (const box of boxes) box.removeAttribute("aria-invalid");
    feedback.textContent = "";
  });
  if (!form.querySelector("[type=reset]")) {
    feedback.before(createElement("button", { type: "reset", class: "button" }, t("Clear")));
  }
  marking.hidden = false;
}
