// The choice of tool, and the buttons that move the camera.

import { all, field, onClick, part, setAvailable } from "../view/dom.js";
import { drawTool } from "./draw-tool.js";
import { flipTool } from "./flip-tool.js";
import { listenToKeys } from "./grid-keys.js";
import { listenToPointers } from "./grid-pointers.js";
import { selectTool } from "./select-tool.js";
import { stampMenu } from "./stamp-menu.js";
import { stampTool } from "./stamp-tool.js";
import { whyTool } from "./why-tool.js";

/** @import {Cells} from "../engine/cells.js" */
/** @import {Point} from "../engine/geometry.js" */
/** @import {Catalogue} from "../formats/catalogue.js" */
/** @import {Board} from "../view/board.js" */
/** @import {Player} from "../view/player.js" */
/** @import {UndoStack} from "./undo.js" */
/** @typedef {{player: Player, edits: UndoStack, board: Board}} Bench */
/** A tool sets the board's sketch or marks, and its caller draws the board.
 * @typedef {object} Tool
 * @property {(cell: Point) => void} [hover]
 * @property {(cell: Point) => void} [press]
 * @property {(cell: Point) => void} [drag] the cell may be outside the grid
 * @property {() => void} [release]
 * @property {() => void} [leave] the pointer has gone, or its gesture was called off
 * @property {() => void} [putDown] another tool is taken
 * @property {(change: (cells: Cells) => Cells) => void} [reshape] turn or flip what it holds
 * @property {() => Cells | undefined} [selected]
 * @property {() => ?string} [describe] more for a screen reader to say about the cursor's cell
 * @property {() => boolean} [takesSwipes] whether a finger drags at once, and not the page
 * @property {boolean} [pans]
 */

const ZOOM_STEP = 2;

/** @param {Board} board */
function showCamera(board) {
  const { viewport } = board;
  onClick("zoom-in", () => board.zoom(ZOOM_STEP));
  onClick("zoom-out", () => board.zoom(1 / ZOOM_STEP));
  onClick("fit", () => board.fit());
  board.watch(() => {
    const canZoomOut = viewport.scale > 1.001 * viewport.leastScale;
    setAvailable(field("zoom-out"), canZoomOut);
    setAvailable(field("zoom-in"), viewport.scale < 0.999 * viewport.mostScale);
    setAvailable(field("fit"), canZoomOut || !viewport.grid);
    part("fit").classList.toggle("is-following", viewport.follows);
  });
}

/** @type {(bench: Bench, catalogue: Catalogue) => void} */
export function showToolbox(bench, catalogue) {
  const { board, player } = bench;
  const { viewport } = board;
  const stamps = stampMenu(player, catalogue, () => tools.select.selected?.());
  /** @type {Record<string, Tool>} */
  const tools = {
    draw: drawTool(bench),
    stamp: stampTool(bench, stamps),
    select: selectTool(bench, (cells) => {
      stamps.holdCopy(cells);
      all("[value=stamp]", part("tools"))[0].click();
      board.canvas.focus({ preventScroll: true });
    }),
    why: whyTool(bench),
    flip: flipTool(bench),
    move: { pans: true, takesSwipes: () => viewport.scale > 1.001 * viewport.leastScale },
  };
  let tool = tools.draw;
  function takeTool() {
    const name = String(all(":checked", part("tools"))[0].getAttribute("value"));
    tool.leave?.();
    for (const each of Object.values(tools)) each.putDown?.();
    tool = tools[name];
    for (const panel of all("[data-tool]")) panel.hidden = panel.dataset.tool !== name;
    board.canvas.classList.toggle("pans", Boolean(tool.pans));
    board.draw();
  }

  const turn = () => tool.reshape?.((cells) => cells.turned());
  const flip = () => tool.reshape?.((cells) => cells.mirrored());
  for (const name of ["turn", "select-turn"]) onClick(name, turn);
  for (const name of ["flip", "select-flip"]) onClick(name, flip);
  part("tools").addEventListener("change", takeTool);
  // Coming back to the page, a browser may restore the last choice without a change event.
  window.addEventListener("pageshow", takeTool);
  takeTool();
  showCamera(board);
  listenToPointers(board, () => tool);
  listenToKeys(bench, () => tool, part("cursor"));
}
