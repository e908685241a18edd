// Reads an apgcode, such as xs4_33: strips five cells tall, with a letter for each column.

import { createSpan } from "./lines.js";

/** @import {Span} from "../engine/cells.js" */
/** @import {FileContents} from "./lines.js" */

const STRIP = 5;

/** @type {(text: string) => boolean} */
export const isApgcode = (text) =>
  /^x[spq]\d+_[0-9a-z]+$/i.test(text) && !/y/i.test(text.replace(/y./gi, ""));

/** The live cells, one span each.
 * @type {(code: string) => Generator<Span>} */
function* spansOf(code) {
  const strips = code.split("_")[1].match(/(?:y.|[^z])*z?/g) ?? [];
  for (const [number, strip] of strips.entries()) {
    for (let row = 0; row < STRIP; row++) {
      let x = 0;
      for (const token of strip.match(/y.|[^z]/g) ?? []) {
        const digit = Number.parseInt(token.slice(-1), 36);
        if (token[0] === "y") x += 4 + digit;
        else if (token === "w" || token === "x") x += token === "w" ? 2 : 3;
        else if ((digit >> row) & 1) yield createSpan(x++, STRIP * number + row, 1);
        else x++;
      }
    }
  }
}

/** @type {(text: string) => FileContents} */
export function readApgcode(text) {
  const name = text.toLowerCase();
  const credit = { name, author: "", comments: [] };
  return { spans: spansOf(name), rule: "", credit, position: null, box: { width: 0, height: 0 } };
}
