// Draw: a stroke flips its first cell, and gives every cell that it crosses the same state.

import { Cells } from "../engine/cells.js";
import { contains, line } from "../engine/geometry.js";
import { roomOf } from "../engine/setup.js";
import { t } from "../engine/words.js";
import { element, note } from "../view/dom.js";

/** @import {Point} from "../engine/geometry.js" */
/** @import {Bench} from "../view/grid-input.js" */
/** @import {Tool} from "./toolbox.js" */

/** @type {(bench: Bench) => Tool} */
export function createTool({ player, edits, board }) {
  /** @type {?{cells: Cells, erases: boolean, last: Point}} */
  let stroke = null;

  /** @param {Point} cell */
  function drag(cell) {
    if (!stroke) return;
    const room = roomOf(player.setup);
    const crossed = Cells.ofPoints(
      line(stroke.last, cell).filter((point) => contains(room, point)),
    );
    const cells = stroke.erases ? stroke.cells.minus(crossed) : stroke.cells.plus(crossed);
    stroke = { ...stroke, cells, last: cell };
    board.sketch = { cells, before: cells };
  }

  function leave() {
    stroke = null;
    board.sketch = null;
  }

  return {
    name: "draw",
    label: t("Draw"),
    panel: note(
      element("span", { class: "lab-by-mouse" }, t("Click a cell to change it, or drag to paint.")),
      " ",
      element(
        "span",
        { class: "lab-by-touch" },
        t("Tap a cell to change it. To paint, rest your finger on a cell, then drag."),
      ),
      " ",
      t("Each edit starts a new run at generation 0."),
    ),
    press(cell) {
      player.pause();
      const { cells } = player.frame;
      stroke = { cells, erases: cells.at(cell) === 1, last: cell };
      drag(cell);
    },
    drag,
    release() {
      const cells = stroke?.cells;
      leave();
      if (cells) edits.draw(cells);
    },
    leave,
  };
}
