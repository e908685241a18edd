// The soup of simulation.js, drawn 32 cells at a time. A million cells must not hold up a click.

import { seeded } from "../simulation.js";
import { Cells } from "./cells.js";

/** @import {Box} from "./geometry.js" */

/** Take `count` steps of xoshiro128**. Each gives a bit: 1 if its draw is at most `highest`.
 * @type {(state: Int32Array, count: number, highest: number) => number} */
function randomBits(state, count, highest) {
  let a = state[0];
  let b = state[1];
  let c = state[2];
  let d = state[3];
  let word = 0;
  for (let i = 0; i < count; i++) {
    const scaled = Math.imul(b, 5);
    const random = Math.imul((scaled << 7) | (scaled >>> 25), 9);
    // The borrow of highest - drawn, with no branch to mispredict.
    const isOver = ((~highest & random) | (~(highest ^ random) & (highest - random))) >>> 31;
    word |= (isOver ^ 1) << i;
    const shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = (d << 11) | (d >>> 21);
  }
  state[0] = a;
  state[1] = b;
  state[2] = c;
  state[3] = d;
  return word;
}

/** @type {(box: Box, density: number, seed: number) => Cells} */
export function createSoup(box, density, seed) {
  if (density === 0) return Cells.NONE;
  const [state, highest] = [seeded(seed), (Math.ceil(density * 2 ** 32) - 1) | 0];
  return Cells.ofWords(box, (count) => randomBits(state, count, highest));
}
