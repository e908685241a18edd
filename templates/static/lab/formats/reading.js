// What the readers of RLE and plaintext share. Sizes are checked before memory is taken.

import { MAX_REACH } from "../engine/limits.js";
import { quoted, Refusal, t } from "../engine/words.js";
import { withoutScripts } from "./pastes.js";

/** @import {Span} from "../engine/cells.js" */
/** @import {Point, Size} from "../engine/geometry.js" */
/** @import {Credit} from "../engine/setup.js" */
/** @import {Line} from "./pastes.js" */
/** @typedef {object} Reading The contents of a file, before its rule and grid are parsed.
 * @property {Iterable<Span>} spans
 * @property {string} rule as it is written, with its grid
 * @property {Credit} credit
 * @property {?Point} position on Golly's plane
 * @property {Size} box the size in its header
 * @property {number} [otherLine] where the text has another pattern, which was not read
 */

export const NO_PATTERN = t("No pattern found: there is no RLE or plaintext in this text.");

/** The values for a message about an unexpected character.
 * @type {(line: Line, letter: string) => {line: string, letter: string}} */
export const stray = (line, letter) => ({ line: String(line.number), letter: quoted(letter) });

/** Make a span, or throw if it lies past the lab's reach.
 * @type {(x: number, y: number, length: number) => Span} */
export function span(x, y, length) {
  if (Math.max(x + length, y + 1) <= 2 * MAX_REACH) return { x, y, length };
  throw new Refusal(
    t("The pattern is over {width} cells across, more than the lab holds.", {
      width: 2 * MAX_REACH,
    }),
  );
}

/** The first group of `tag` in each note that matches it.
 * @type {(notes: Line[], tag: RegExp) => string[]} */
export const tagged = (notes, tag) =>
  notes.map(({ text }) => text.trim().match(tag)?.[1].trim() ?? "").filter(Boolean);

/** @type {(names: string[], authors: string[], comments: string[]) => Credit} */
export function creditOf(names, authors, comments) {
  const [name = "", ...more] = withoutScripts(names);
  const author = withoutScripts(authors).join(", ");
  return { name, author, comments: [...more, ...withoutScripts(comments)] };
}
