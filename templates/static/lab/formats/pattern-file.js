// Reads a pattern file's text: which format it is, and what it declares.

import { Cells } from "../engine/cells.js";
import { centredOn, covers, fits, middle, ORIGIN } from "../engine/geometry.js";
import { MAX_SIDE, MIN_SIDE } from "../engine/limits.js";
import { ruleCode } from "../engine/rules.js";
import { allowedArea, centreCells, DEFAULT_SETUP, withDrawing } from "../engine/setup.js";
import { ensure, formatSize, joinSentences, quote, t, UserError } from "../engine/words.js";
import { isApgcode, readApgcode } from "./apgcode.js";
import { isComment, isProse, NO_PATTERN, ROW, withoutMarkup } from "./lines.js";
import { readPlaintext } from "./plaintext.js";
import { HEADER_START, readRle } from "./rle.js";

/** @import {Point, Size} from "../engine/geometry.js" */
/** @import {Credit, Setup} from "../engine/setup.js" */
/** @import {FileContents, Line} from "./lines.js" */
/** @typedef {object} Pattern
 * @property {Cells} cells counted from the corner
 * @property {Point} corner on its grid, or on the plane
 * @property {?(Size & {edges: string})} grid the grid that it declares
 * @property {string} rule
 * @property {Credit} credit
 * @property {number} [otherLine] where the text has another pattern, which was not read
 */

export const MAX_FILE_SIZE = 4_000_000;
export const TOO_LONG = t("The lab reads pattern files of up to 4 MB.");

/** @type {(format: string) => string} */
const convertAdvice = (format) =>
  t(
    "This is a {format} file. The lab reads RLE and plaintext, so save it as RLE with lifesim or Golly.",
    { format },
  );

/** Formats that the lab does not read: how a line of each starts, and what to tell the reader.
 * @type {[RegExp, string][]} */
const OTHER_FORMATS = [
  [/^#\s*Life\s*1\.05/i, convertAdvice("Life 1.05")],
  [/^#\s*Life\s*1\.06/i, convertAdvice("Life 1.06")],
  [/^\[M2\]/i, convertAdvice("macrocell")],
  [
    /^#MCell/i,
    t(
      "This is an MCell file, which Golly runs. If its rule is like B36/S23, save it there as RLE.",
    ),
  ],
  [
    /^(local g = golly|import golly|from glife)/i,
    t("This is a Golly script. Run it there, and save the pattern as RLE."),
  ],
  [/^<!doctype html/i, t("This is a web page. Copy the pattern’s RLE text instead.")],
  [/^\{\\rtf/, t("This is a rich text file. Save it as plain text.")],
];

/** @type {[RegExp, (values: {grid: string}) => string][]} */
const OTHER_GRIDS = [
  [/^[TP](0+(,\d+)?|\d+,0+)$/, (values) => t("The grid {grid} is an infinite tube.", values)],
  [/^T.*[+-]/, (values) => t("The grid {grid} is a shifted torus.", values)],
  [/^K/, (values) => t("The grid {grid} is a Klein bottle.", values)],
  [/^C/, (values) => t("The grid {grid} is a cross-surface.", values)],
  [/^S/, (values) => t("The grid {grid} is a sphere.", values)],
];

// A header within a line. Words after its numbers would make it a remark about a place.
const LATE_HEADER =
  /x\s*=\s*\d+[\s,;]*y\s*=\s*\d+(?!\d)[\s,;]*(?![\s,;])(?:$|(?:rule|h|v)\s*=|[\d\sbo.*]*[$!])/i;
const NOT_UTF8 = t("This is not UTF-8 text. Save it as plain text in UTF-8.");

/** Decode a file as UTF-8, or say why it cannot be.
 * @type {(bytes: Uint8Array) => string} */
export function decodeFile(bytes) {
  const isPacked = ["31,139,8", "80,75,3"].includes(bytes.subarray(0, 3).join());
  ensure(!isPacked, t("This is a compressed file. Unpack it first."));
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new UserError(NOT_UTF8);
  }
}

/** Parse the grid in a rule's suffix, such as T64,64.
 * @type {(suffix: string) => Size & {edges: string}} */
function parseGrid(suffix) {
  const code = suffix.toUpperCase().replace(/\s/g, "");
  const [, kind, across, down = across] = code.match(/^([TP])(\d+)(?:,(\d+))?$/) ?? [];
  const size = { width: Number(across), height: Number(down) };
  const other = OTHER_GRIDS.find(([shape]) => shape.test(code))?.[1];
  const values = { grid: quote(`:${suffix}`) };
  ensure(
    kind && !other,
    joinSentences(
      other?.(values) ?? t("The grid {grid} is not one the lab knows.", values),
      t("The lab has the plane, wrapped edges (:T) and dead edges (:P)."),
    ),
  );
  ensure(
    Object.values(size).every((side) => MIN_SIDE <= side && side <= MAX_SIDE),
    t("The file’s grid is {size}. In the lab a side is from {low} to {high}.", {
      size: formatSize(size),
      low: MIN_SIDE,
      high: MAX_SIDE,
    }),
  );
  return { ...size, edges: kind === "T" ? "wrap" : "dead" };
}

/** The index of the first line that is neither a comment nor prose, or -1.
 * @type {(lines: Line[]) => number} */
const firstRowIndex = (lines) =>
  lines.findIndex((line) => line.text && !isComment(line) && !isProse(line));

/** The first line with any text after this one.
 * @type {(lines: Line[], index: number) => Line} */
function nextText(lines, index) {
  let next = index + 1;
  while (lines[next]?.text === "") next++;
  return lines[next] ?? { number: 0, text: "" };
}

/** Whether a line holds rows of RLE, with no header.
 * @type {(line: Line) => boolean} */
const isRle = (line) =>
  /[\db$!]/.test(line.text) && !isComment(line) && !isProse(line) && !LATE_HEADER.test(line.text);

/** Read RLE whose header starts within a line. Lost line breaks may have joined its notes.
 * @type {(lines: Line[], index: number) => FileContents} */
function readRleWithinLine(lines, index) {
  const { number, text } = lines[index];
  const column = text.search(LATE_HEADER);
  const notes = text.slice(0, column).split(/\s(?=#(?:[NOCcr]|CXRLE)\s)/);
  return readRle(
    [...lines.slice(0, index), ...notes.map((note) => ({ number, text: note.trim() }))],
    [{ number, text: text.slice(column) }, ...lines.slice(index + 1)],
  );
}

/** Read the RLE under the first header, which may start within a line. Null if there is none.
 * @type {(lines: Line[]) => ?FileContents} */
function readWithHeader(lines) {
  let onOneLine = -1; // such RLE may only be quoted, in a remark about the pattern that follows
  for (const [index, { text }] of lines.entries()) {
    const format = OTHER_FORMATS.find(([start]) => start.test(text))?.[1];
    if (format) throw new UserError(format);
    if (HEADER_START.test(text)) return readRle(lines.slice(0, index), lines.slice(index));
    const column = text.search(LATE_HEADER);
    if (column < 0) continue;
    if (!text.includes("!", column) && isRle(nextText(lines, index))) {
      return readRleWithinLine(lines, index);
    }
    if (onOneLine < 0 && /[$!]/.test(text.slice(column))) onOneLine = index;
  }
  if (onOneLine < 0 || (isComment(lines[onOneLine]) && firstRowIndex(lines) >= 0)) return null;
  return readRleWithinLine(lines, onOneLine);
}

/** @type {(lines: Line[], indented: Line[]) => FileContents} */
function readWithoutHeader(lines, indented) {
  const index = firstRowIndex(lines);
  ensure(index >= 0, NO_PATTERN);
  const [above, first] = [lines.slice(0, index), lines[index]];
  return /[$!]/.test(first.text) || (isRle(first) && !ROW.test(nextText(lines, index).text))
    ? readRle(above, lines.slice(index))
    : readPlaintext(above, indented.slice(index));
}

/** @type {(text: string) => Pattern} */
export function readPattern(text) {
  ensure(!text.includes("\0"), NOT_UTF8);
  ensure(text.length <= MAX_FILE_SIZE, TOO_LONG);
  const texts = text.replace(/^\ufeff/, "").split(/\r\n|\r|\n/);
  const indented = withoutMarkup(texts.map((line, i) => ({ number: i + 1, text: line.trimEnd() })));
  const lines = indented.map((line) => ({ ...line, text: line.text.trimStart() }));
  const contents = isApgcode(text.trim())
    ? readApgcode(text.trim())
    : (readWithHeader(lines) ?? readWithoutHeader(lines, indented));
  const { credit, position, box, otherLine } = contents;
  const [, ruleText, suffix] = contents.rule.match(/^([^:]*):?(.*)$/) ?? [];
  const rule = ruleText ? ruleCode(ruleText) : DEFAULT_SETUP.rule;
  const grid = /^\s*([TP]0(,0)?)?$/i.test(suffix) ? null : parseGrid(suffix);
  const cells = Cells.ofSpans(contents.spans);
  ensure(grid || !cells.isEmpty, t("The pattern has no live cells."));
  if (!grid) return { cells, corner: position ?? ORIGIN, grid, rule, credit, otherLine };

  // As in Golly: Pos is measured from the grid's middle, or else the header's box is centred.
  const isUsable = box.width > 0 && box.height > 0 && fits(box, grid);
  const offset = position ?? centredOn(isUsable ? box : grid, ORIGIN);
  const centre = middle({ ...ORIGIN, ...grid });
  const corner = { x: centre.x + offset.x, y: centre.y + offset.y };
  ensure(
    cells.isEmpty || covers({ ...grid, x: -corner.x, y: -corner.y }, cells.bounds),
    t("The pattern is {size} cells, and runs off the file’s {grid} grid.", {
      size: formatSize(cells.bounds),
      grid: formatSize(grid),
    }),
  );
  return { cells, corner, grid, rule, credit, otherLine };
}

/** Start from a pattern: on its own grid, or else on the plane, as the command line does.
 * @type {(setup: Setup, pattern: Pattern) => Setup} */
export function withPatternFile(setup, { cells, corner, grid, rule, credit }) {
  const next = { ...setup, rule, ...(grid ?? { edges: "plane" }) };
  const place = { ...cells.bounds, x: cells.bounds.x + corner.x, y: cells.bounds.y + corner.y };
  const placed = covers(allowedArea(next), place)
    ? cells.placedAt(place)
    : centreCells(next, cells);
  return withDrawing(next, placed, credit);
}
