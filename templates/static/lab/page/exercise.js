// Marks an exercise against the answer that the build put in the page.

import { Cells } from "../engine/cells.js";
import { cellName, fate, placesAround, statesAt } from "../engine/fate.js";
import { LIFE } from "../engine/rules.js";
import { sentences, t, tn } from "../engine/words.js";
import { all, element } from "../view/dom.js";

/** @param {HTMLElement} form */
export function markExercise(form) {
  const { start = "", answer = "", columns, wrap } = form.dataset;
  const width = Number(columns);
  const grid = { x: 0, y: 0, width, height: start.length / width };
  const cells = Cells.ofGrid(Uint8Array.from(start, Number), width);
  const boxes = [...form.querySelectorAll("input")];
  const [marking] = all(".marking", form);
  const [feedback] = all("[role=status]", marking);

  /** @param {number[]} wrong */
  function comment(wrong) {
    if (wrong.length === 0) return t("Correct.");
    const cell = { x: wrong[0] % width, y: Math.floor(wrong[0] / width) };
    const { why } = fate(
      statesAt(cells, placesAround(cell, grid, wrap !== undefined)),
      LIFE,
      cellName(cell, grid),
    );
    return sentences(
      tn("{n} cell to look at again.", "{n} cells to look at again.", wrong.length),
      why,
    );
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const wrong = [...boxes.keys()].filter((i) => boxes[i].checked !== (answer[i] === "1"));
    for (const i of wrong) boxes[i].setAttribute("aria-invalid", "true");
    feedback.textContent = comment(wrong);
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
    feedback.before(element("button", { type: "reset", class: "button" }, t("Clear")));
  }
  marking.hidden = false;
}
