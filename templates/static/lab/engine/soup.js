// The soup of simulation.js, drawn 32 cells at a time. A million cells must not hold up a click.

import { seeded } from "../simulation.js";
import { Cells } from "./cells.js";

/** @import {Box} from "./geometry.js" */

/** Take `count` steps of xoshiro128**. Each gives a bit: 1 if its draw is at most `highest`.
 * @type {(memory: Int32Array, count: number, highest: number) => number} */
function drawWord(memory, count, highest) {
  let a = memory[0];
  let b = memory[1];
  let c = memory[2];
  let d = memory[3];
  let word = 0;
  for (let i = 0; i < count; i++) {
    const scaled = Math.imul(b, 5);
    const drawn = Math.imul((scaled << 7) | (scaled >>> 25), 9);
    // The borrow of highest - drawn, with no branch to mispredict.
    const isOver = ((~highest & drawn) | (~(highest ^ drawn) & (highest - drawn))) >>> 31;
    word |= (isOver ^ 1) << i;
    const shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = (d << 11) | (d >>> 21);
  }
  memory[0] = a;
  memory[1] = b;
  memory[2] = c;
  memory[3] = d;
  return word;
}

/** @type {(box: Box, density: number, seed: number) => Cells} */
export function soupIn(box, density, seed) {
  if (density === 0) return Cells.NONE;
  const [memory, highest] = [seeded(seed), (Math.ceil(density * 2 ** 32) - 1) | 0];
  return Cells.ofWords(box, (count) => drawWord(memory, count, highest));
}
