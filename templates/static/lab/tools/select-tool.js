// Select a region, then move, copy, turn, flip or delete what is in it.

import { Cells } from "../engine/cells.js";
import { boxBetween, contains, fits, movedInside, overlap } from "../engine/geometry.js";
import { demandFit, roomOf } from "../engine/setup.js";
import { sizeText, t, tn } from "../engine/words.js";
import { patternRle } from "../formats/write-rle.js";
import { all, onClick, part, setAvailable, setText } from "../view/dom.js";
import { attempt, tellByTheGrid } from "../view/notice.js";

/** @import {Box, Point} from "../engine/geometry.js" */
/** @import {Bench, Tool} from "./toolbox.js" */
/** The lifted cells are kept apart from the rest, so those that they pass over stay behind.
 * @typedef {{box: Box, lifted: Cells, rest: Cells}} Selection */

/** @type {(bench: Bench, onCopy: (cells: Cells) => void) => Tool} */
export function selectTool({ player, edits, board }, onCopy) {
  const sentence = part("selection");
  const invitation = sentence.textContent;
  /** @type {?Selection} */
  let selection = null;
  /** @type {?{from: Point, carried: ?Selection}} */
  let gesture = null;
  /** @type {?{cells: Cells, rle: string}} */
  let copied = null;
  /** The cells that the selection was taken from, or has made. */
  let source = player.frame.cells;
  /** After Copy the selection stays on show under the Stamp tool, until the cells change. */
  let isPutDown = false;

  /** @param {?Selection} next */
  function show(next) {
    selection = next;
    board.marks = next ? [next.box] : [];
    const held =
      next &&
      tn(
        "Selected: {size}, {n} live cell. Drag it to move it.",
        "Selected: {size}, {n} live cells. Drag it to move it.",
        next.lifted.population,
        { size: sizeText(next.box) },
      );
    setText(sentence, held ?? invitation);
    for (const button of all("[data-tool=select] button")) setAvailable(button, next !== null);
  }

  /** @param {Box} wanted */
  function select(wanted) {
    source = player.frame.cells;
    const box = overlap(wanted, roomOf(player.setup));
    const lifted = source.within(box);
    show(box.width * box.height > 0 ? { box, lifted, rest: source.minus(lifted) } : null);
  }

  /** The selection in another place, kept inside the grid.
   * @type {(selection: Selection, corner: Point) => Selection} */
  function carriedTo({ box, lifted, rest }, { x, y }) {
    const to = movedInside({ ...box, x, y }, roomOf(player.setup));
    return { box: to, lifted: lifted.shifted(to.x - box.x, to.y - box.y), rest };
  }

  /** @param {Selection} next */
  function commit(next, last = selection) {
    /** @param {boolean} isUndone */
    function follow(isUndone) {
      if (!selection) return;
      source = player.frame.cells;
      show(isUndone ? last : next);
      board.draw();
    }
    show(next);
    source = next.rest.plus(next.lifted);
    if (!edits.draw(source, follow)) show(null);
    board.draw();
  }

  /** @param {Point} cell */
  function drag(cell) {
    if (!gesture) return;
    const { from, carried } = gesture;
    if (!carried) return select(boxBetween(from, cell));
    const corner = { x: carried.box.x + cell.x - from.x, y: carried.box.y + cell.y - from.y };
    const moved = carriedTo(carried, corner);
    show(moved);
    board.sketch = { cells: moved.rest.plus(moved.lifted), before: moved.rest };
  }

  function leave() {
    if (gesture?.carried) show(gesture.carried);
    gesture = null;
    board.sketch = null;
  }

  onClick("select-delete", () => selection && commit({ ...selection, lifted: Cells.NONE }));
  onClick("select-copy", () => {
    if (!selection || selection.lifted.isEmpty) return;
    copied = { cells: selection.lifted, rle: patternRle(selection.lifted, player.setup.rule) };
    // The clipboard is a bonus, for other programs. The copy is a stamp with or without it.
    navigator.clipboard?.writeText(copied.rle).catch(() => {});
    const kept = selection;
    onCopy(copied.cells);
    show(kept);
    board.draw();
  });
  // Pasting a copy must not replace the drawing, as pasting any other pattern does.
  document.addEventListener(
    "paste",
    (event) => {
      const text = event.clipboardData?.getData("text/plain").replaceAll("\r", "");
      if (!copied || text !== copied.rle || event.target instanceof HTMLTextAreaElement) return;
      event.stopPropagation();
      onCopy(copied.cells);
      tellByTheGrid(t("Your copy is the stamp. Click the grid, or press Space, to put it down."));
    },
    true,
  );
  player.watch(() => {
    if (!selection || player.frame.cells === source) return;
    if (isPutDown) show(null);
    else select(selection.box);
    board.draw();
  });
  show(null);
  return {
    takesSwipes: () => true,
    press(cell) {
      player.pause();
      isPutDown = false;
      gesture = {
        from: cell,
        carried: selection && contains(selection.box, cell) ? selection : null,
      };
      if (!gesture.carried) show(null);
    },
    drag,
    release() {
      const [was, now] = [gesture?.carried, selection];
      leave();
      if (!was || !now) return;
      // A click inside lets go of it, as one outside does.
      if (was.box.x === now.box.x && was.box.y === now.box.y) show(null);
      else commit(now, was);
    },
    leave,
    putDown() {
      isPutDown = true;
      show(null);
    },
    reshape(change) {
      if (!selection) return;
      const { box, lifted, rest } = selection;
      const far = { x: box.x + box.width - 1, y: box.y + box.height - 1 };
      const next = change(Cells.ofPoints([box, far])).bounds;
      if (!fits(next, roomOf(player.setup))) return attempt(() => demandFit(next, player.setup));
      // Halves are rounded towards zero, so four turns end where they began.
      const x = box.x + Math.trunc((box.width - next.width) / 2);
      const y = box.y + Math.trunc((box.height - next.height) / 2);
      commit(carriedTo({ box: next, lifted: change(lifted), rest }, { x, y }));
    },
    selected: () => selection?.lifted,
    describe: () => (selection ? sentence.textContent : null),
  };
}
