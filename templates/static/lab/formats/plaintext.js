// Reads plaintext: a picture in dots and Os, under comments that start with "!".

import { ensure, t, UserError } from "../engine/words.js";
import {
  createCredit,
  createSpan,
  isComment,
  isProse,
  notesMatching,
  ROW,
  rejectRowInProse,
  rejectRuleInNotes,
  unexpectedCharacter,
} from "./lines.js";

/** @import {Span} from "../engine/cells.js" */
/** @import {FileContents, Line} from "./lines.js" */

/** Remove the indent that the rows share. In a picture with no dots, spaces are dead cells.
 * @type {(rows: Line[]) => string[]} */
function normalizeRows(rows) {
  const texts = rows.map(({ text }) => text.replaceAll("\xa0", " "));
  const drawn = texts.filter(Boolean);
  let indent = drawn[0].slice(0, drawn[0].search(/\S/));
  for (const text of drawn) while (!text.startsWith(indent)) indent = indent.slice(0, -1);
  const hasDots = drawn.some((text) => text.includes("."));
  if (!hasDots) return texts.map((text) => text.slice(indent.length).replaceAll(" ", "."));
  const haveEqualLength = new Set(drawn.map((text) => text.trimStart().length)).size === 1;
  return texts.map((text) => (haveEqualLength ? text.trimStart() : text.slice(indent.length)));
}

/** @type {(rows: Line[]) => Generator<Span>} */
function* spansOf(rows) {
  for (const [y, row] of normalizeRows(rows).entries()) {
    if (/\s/.test(row)) {
      throw new UserError(
        t("Line {line} has a space among its cells. Use “.” for dead.", {
          line: String(rows[y].number),
        }),
      );
    }
    const [letter] = row.match(/[^.Oo*]/u) ?? [];
    if (letter) {
      throw new UserError(
        t(
          "Line {line} has {letter}, which is not part of a plaintext pattern.",
          unexpectedCharacter(rows[y], letter),
        ),
      );
    }
    for (const live of row.matchAll(/[Oo*]+/g)) yield createSpan(live.index, y, live[0].length);
  }
}

/** Split lines into the rows of the picture, and the prose below them.
 * @type {(lines: Line[]) => Line[][]} */
function splitPicture(lines) {
  const end = lines.findIndex(isProse);
  if (end < 0) return [lines, []];
  const below = lines.slice(end);
  const later = below.find(({ text }) => ROW.test(text));
  ensure(
    !later,
    t("Line {line}: text stands between rows, which go on at line {later}. Keep one picture.", {
      line: String(below[0].number),
      later: String(later?.number),
    }),
  );
  rejectRowInProse(below[0], 0);
  return [lines.slice(0, end), below];
}

/** @param {Line[]} above
 * @param {Line[]} lines with their indents, from the first row on
 * @returns {FileContents} */
export function readPlaintext(above, lines) {
  const [rows, below] = splitPicture(lines.filter((line) => !isComment(line)));
  rejectRowInProse(above.at(-1), -1);
  const notes = [...above, ...lines.filter(isComment), ...below];
  notes.sort((a, b) => a.number - b.number);
  const [rule = ""] = notesMatching(notes, /^[!#]\s*Rule\s*:(.*)/i);
  if (!rule) rejectRuleInNotes(notes, "!Rule: B36/S23");
  const credit = createCredit(
    notesMatching(notes, /^[!#]\s*Name\s*:(.*)/i),
    notesMatching(notes, /^[!#]\s*Author\s*:(.*)/i),
    notesMatching(notes, /^(?![!#]\s*(?:Name|Author|Rule)\s*:)[!#]*(.*)/i),
  );
  return { spans: spansOf(rows), rule, credit, position: null, box: { width: 0, height: 0 } };
}
