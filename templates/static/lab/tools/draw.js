// Draw: a stroke flips its first cell, and gives every cell that it crosses the same state.

import { Cells } from "../engine/cells.js";
import { cellsOnLine, contains } from "../engine/geometry.js";
import { allowedArea } from "../engine/setup.js";
import { t } from "../engine/words.js";
import { createElement, createNote } from "../view/dom.js";

/** @import {Point} from "../engine/geometry.js" */
/** @import {Editor} from "../view/grid-input.js" */
/** @import {Tool} from "./toolbox.js" */

/** @type {(editor: Editor) => Tool} */
export function createTool({ player, edits, board }) {
  /** @type {?{cells: Cells, erases: boolean, last: Point}} */
  let stroke = null;

  /** @param {Point} cell */
  function drag(cell) {
    if (!stroke) return;
    const area = allowedArea(player.setup);
    const crossed = Cells.ofPoints(
      cellsOnLine(stroke.last, cell).filter((point) => contains(area, point)),
    );
    const cells = stroke.erases ? stroke.cells.minus(crossed) : stroke.cells.plus(crossed);
    stroke = { ...stroke, cells, last: cell };
    board.preview = { cells, before: cells };
  }

  function leave() {
    stroke = null;
    board.preview = null;
  }

  return {
    name: "draw",
    label: t("Draw"),
    panel: createNote(
      createElement(
        "span",
        { class: "lab-by-mouse" },
        t("Click a cell to change it, or drag to paint."),
      ),
      " ",
      createElement(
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
