// What comes along when a pattern is copied from a forum, a chat or the Lexicon.
// As in lifesim/patterns/pastes.py: tests/data/reader-cases.json holds the two alike.

import { demand, quoted, t } from "../engine/words.js";

/** @typedef {{number: number, text: string}} Line */

/** A row of a picture. */
export const ROW = /^[.Oo*\s]+$/;

const QUOTED = /^(?:\s*>)+/;
const MARKUP =
  /(?:```|~~~)[`~]*(?:[a-z]+$)?|`|\[\/?code(?:=\w*)?\]|<\/?(?:code|pre)>|code:\s*select all/i;
const ROW_WITH_A_SLIP = /^(?:[.O* ]*.?[.O* ]*|[.Oo*Xx0]+|.*\.{4}.*|\.\S*|\S*[O*]\.+[O*]\S*)$/;
const ROW_END = /^\$|[\w.*$]\$/; // and not a price
const RLE_ROW = /^([\d\sboBO.*$]*)(?:!|$)/;
// "Boo!" and "1970." would pass for RLE too, but are words.
const NO_WORD = /\$|\d[\s.]*[boBO*]|[bo]{8}|^o[bo]*$/;
const CELLS_IN_A_WORD = /^(?=..)\.*[O*][.O*]*$/;
// A header, rows of RLE, or a row of a picture. A line of stars alone is only an ornament.
const PATTERN_LINE =
  /^x\s*=\s*\d+[\s,;]*y\s*=|[bo]\d*\$\d*[bo]|^[\dbo]*\do[\dbo]*!|^(?=.*O|.*\.\*|.*\*\.)[.O*]{2,}$/;
const OTHER_RULE =
  /\brule\s*(?:=|:(?=\s*[bs]?\d*\/))\s*(?!\s|(?:b3\/?s23|23\/3|life)(?:history|super)?(?![\w:/-]))/i;
// LifeViewer's commands, which may take several lines. A wiki's [[link]] has no space in it.
const VIEWER_SCRIPT = /\[\[(?:\s+(?!\]\])(?:"[^"\n]*"|(?:(?!\]\])\S)+))+\s*(?:\]\])? */g;

/** @type {(line: Line) => boolean} */
export const isComment = ({ text }) => /^\s*[#!]/.test(text);

/** Whether a line outside the pattern that is being read belongs to another one.
 * @type {(line: Line) => boolean} */
export const isPatternLine = (line) => !isComment(line) && PATTERN_LINE.test(line.text);

/** Remove each line's leading ">" signs, and split it at code fences and forum tags.
 * @type {(lines: Line[]) => Line[]} */
export const withoutMarkup = (lines) =>
  lines.flatMap(({ number, text }) => {
    const line = { number, text: text.replace(QUOTED, "") };
    const pieces = line.text.split(MARKUP);
    if (isComment(line) || pieces.length === 1) return line;
    return pieces
      .filter((piece) => piece.trim())
      .map((piece) => ({ number, text: piece.trimEnd() }));
  });

/** Remove LifeViewer's commands from comments, and drop the comments that are left empty.
 * @type {(remarks: string[]) => string[]} */
export const withoutScripts = (remarks) =>
  remarks
    .join("\n")
    .replace(VIEWER_SCRIPT, "")
    .split("\n")
    .map((text) => text.trim())
    .filter(Boolean);

/** Whether a line is a title or a remark. A row with a typo is not, as skipping it would lose cells.
 * @param {Line} line */
export function isProse(line) {
  const text = line.text.trim();
  if (ROW_END.test(text) || ROW.test(text) || ROW_WITH_A_SLIP.test(text.slice(0, 200)))
    return false;
  const row = text.match(RLE_ROW);
  return row ? !NO_WORD.test(row[1]) : text.includes(" ") || !/\d[bo]|[bo]\d/.test(text);
}

/** Refuse prose beside a picture if its first word (0) or its last (-1) may be a row.
 * @type {(beside: Line | undefined, word: number) => void} */
export function demandNoRow(beside, word) {
  if (!beside || isComment(beside)) return;
  const cells = beside.text.trim().split(/\s+/).at(word) ?? "";
  demand(
    !CELLS_IN_A_WORD.test(cells),
    t(
      "Line {line}: {cells} may be a row of the picture. Give it a line of its own, or remove it.",
      { line: String(beside.number), cells: quoted(cells) },
    ),
  );
}

/** Refuse notes that give a rule, for a pattern that would otherwise run under Life.
 * @type {(notes: Line[], proper: string) => void} */
export function demandNoRule(notes, proper) {
  const note = notes.find(({ text }) => OTHER_RULE.test(text));
  demand(
    !note,
    t(
      "Line {line} gives a rule, but not as a header does. Write a line like {example} just above the rows, or remove it.",
      { line: String(note?.number), example: quoted(proper) },
    ),
  );
}
