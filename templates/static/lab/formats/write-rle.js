// Writes RLE.

import { gridOf } from "../engine/setup.js";

/** @import {Cells} from "../engine/cells.js" */
/** @import {Box} from "../engine/geometry.js" */
/** @import {Credit, Setup} from "../engine/setup.js" */

const LINE_LENGTH = 70;

/** @type {(cells: Cells, box: Box) => string} */
function body(cells, box) {
  const lines = [""];
  /** @type {(count: number, tag: string) => void} */
  function put(count, tag) {
    if (count === 0) return;
    const text = count > 1 ? `${count}${tag}` : tag;
    if (lines[lines.length - 1].length + text.length > LINE_LENGTH) lines.push("");
    lines[lines.length - 1] += text;
  }
  let [atX, atY] = [box.x, box.y];
  for (const { x, y, length } of cells.spans()) {
    put(y - atY, "$");
    put(x - (y > atY ? box.x : atX), "b");
    put(length, "o");
    [atX, atY] = [x + length, y];
  }
  put(1, "!");
  return `${lines.join("\n")}\n`;
}

/** @type {(credit: Credit) => string} */
const notes = ({ name, author, comments }) =>
  [["N", name], ["O", author], ...comments.map((comment) => ["C", comment])]
    .map(([tag, text]) => (text ? `#${tag} ${text.replace(/[\r\n]/g, " ")}\n` : ""))
    .join("");

/** Write only the cells, with no position, grid or credit.
 * @type {(cells: Cells, rule?: string) => string} */
export function patternRle(cells, rule) {
  const { width, height } = cells.bounds;
  return `x = ${width}, y = ${height}${rule ? `, rule = ${rule}` : ""}\n${body(cells, cells.bounds)}`;
}

/** Write cells with their position or grid, their rule and their credit.
 * On a grid, a header with the whole grid's size makes Golly keep the cells in their places.
 * @type {(setup: Setup, cells: Cells, credit: Credit) => string} */
export function runRle(setup, cells, credit) {
  const [grid, { x, y }] = [gridOf(setup), cells.bounds];
  if (!grid) return `#CXRLE Pos=${x},${y}\n${notes(credit)}${patternRle(cells, setup.rule)}`;
  const { width, height, rule, edges } = setup;
  const suffix = `${edges === "wrap" ? "T" : "P"}${width},${height}`;
  return `${notes(credit)}x = ${width}, y = ${height}, rule = ${rule}:${suffix}\n${body(cells, grid)}`;
}
