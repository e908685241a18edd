// The step of one tile of the plane: 32 x 32 cells, a row at a time.
//
// A tile is a stretch of one large array, with a half for even and a half for odd generations.
// A step overwrites the older half, and corrects its totals only for the rows that change.

import { lowestBit } from "./cells.js";

/** @import {Rule as Counts} from "../simulation.js" */
/** @import {Rule} from "./rules.js" */

// A half is its 32 rows, and then these. Columns and sets of rows are bit masks.
const [ROW_BELOW, LIVE_ROWS, WEST_COLUMN, EAST_COLUMN, POPULATION, SUM] = [32, 33, 34, 35, 36, 37];
/** The cells that are alive in both halves. */
const SURVIVORS = 38;
/** The rows that the step from this half must work out. */
const DUE = 39;
/** The same half of the 3 x 3 tiles around, row by row. A missing tile is 0, which stays empty. */
const LINKS = 40;
const [X, Y, WEIGHT, HALF] = [49, 50, 51, 64];
// V8 does not fold an exported constant into its code, so each module has its own.
export const FIELDS = {
  LIVE_ROWS,
  WEST_COLUMN,
  EAST_COLUMN,
  POPULATION,
  SUM,
  SURVIVORS,
  DUE,
  LINKS,
  X,
  Y,
  WEIGHT,
  HALF,
};

// What touches the tile in hand, and its next rows. The corners are bits: NW, NE, SW and SE.
const BORDER = new Int32Array(5);
const [NORTH, SOUTH, WEST, EAST, CORNERS] = [0, 1, 2, 3, 4];
const NEXT_ROWS = new Int32Array(32);

// A remembered step is the half before it, the half after it, and the border.
const [AFTER, ITS_BORDER, ENTRY] = [DUE, 2 * DUE, 2 * DUE + BORDER.length];
const SLOT_BITS = 11;
// A lone glider is as quick to work out as to look up.
const FEWEST_ROWS_REMEMBERED = 9;

// A sum adds ACROSS^x DOWN^y over the live cells, so moving them only multiplies it.
// ACROSS leaves 1 when divided by 128, so the low seven bits of a row's sum count its cells.
const [ACROSS, DOWN] = [0x2c1b3c81, 0x297a2d3b];

/** The cells in a row's sum, or in the difference of two.
 * @type {(sum: number) => number} */
const countIn = (sum) => (sum << 25) >> 25;

/** Raises an odd base to any whole power, in 32-bit arithmetic, where the powers repeat after 2^30.
 * @type {(base: number) => (exponent: number) => number} */
function powersOf(base) {
  // A table for each ten bits of the exponent.
  const table = new Int32Array(3 * 1024).fill(1);
  for (let i = 1, factor = base; i < table.length; i++) {
    const next = Math.imul(table[i - 1], factor);
    if (i % 1024) table[i] = next;
    else factor = next;
  }
  return (n) =>
    Math.imul(
      Math.imul(table[n & 1023], table[1024 | ((n >> 10) & 1023)]),
      table[2048 | ((n >> 20) & 1023)],
    );
}

const [acrossTo, downTo] = [ACROSS, DOWN].map(powersOf);

/** What a sum is multiplied by when its cells move.
 * @type {(right: number, down: number) => number} */
export const weightOf = (right, down) => Math.imul(acrossTo(right), downTo(down));

const ROW_WEIGHTS = Int32Array.from({ length: 32 }, (_, y) => weightOf(0, y));
const UPPER_HALF = weightOf(16, 0);
const HALF_SUMS = new Int32Array(2 ** 16);
const HALF_COUNTS = new Uint8Array(2 ** 16);
for (let bits = 1; bits < HALF_SUMS.length; bits++) {
  HALF_SUMS[bits] = Math.imul(HALF_SUMS[bits >> 1], ACROSS) + (bits & 1);
  HALF_COUNTS[bits] = countIn(HALF_SUMS[bits]);
}

/** @type {(row: number) => number} */
const rowSum = (row) =>
  (HALF_SUMS[row & 0xffff] + Math.imul(HALF_SUMS[row >>> 16], UPPER_HALF)) | 0;

/** @type {(row: number) => number} */
const countOf = (row) => HALF_COUNTS[row & 0xffff] + HALF_COUNTS[row >>> 16];

/** @type {(hash: number, word: number) => number} */
const mixed = (hash, word) => Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1 | 0);

/** 1 unless the word is 0, with no branch to mispredict.
 * @type {(word: number) => number} */
export const isAny = (word) => (word | (0 - word)) >>> 31;

/** The next row under any B/S rule, from the four bits of each cell's 3 x 3 total.
 * @type {(rule: Counts, alive: number, ones: number, twos: number, fours: number,
 *   eights: number) => number} */
function nextRow({ birth, survival }, alive, ones, twos, fours, eights) {
  let next = 0;
  for (let total = 1; total <= 9; total++) {
    const lives = (total < 9 && birth[total] ? ~alive : 0) | (survival[total - 1] ? alive : 0);
    if (lives === 0) continue;
    const low = (total & 1 ? ones : ~ones) & (total & 2 ? twos : ~twos);
    next |= lives & low & (total & 4 ? fours : ~fours) & (total & 8 ? eights : ~eights);
  }
  return next;
}

/** @type {(words: Int32Array, half: number) => void} */
function readBorder(words, half) {
  const links = half + LINKS;
  BORDER[NORTH] = words[words[links + 1] + 31];
  BORDER[SOUTH] = words[words[links + 7]];
  BORDER[WEST] = words[words[links + 3] + EAST_COLUMN];
  BORDER[EAST] = words[words[links + 5] + WEST_COLUMN];
  BORDER[CORNERS] =
    (words[words[links] + 31] >>> 31) |
    ((words[words[links + 2] + 31] & 1) << 1) |
    ((words[words[links + 6]] >>> 31) << 2) |
    ((words[words[links + 8]] & 1) << 3);
}

/** The low and the high bit of three bits' sum, in each of 32 places.
 * @type {(a: number, b: number, c: number) => number} */
const lowOf = (a, b, c) => a ^ b ^ c;
/** @type {(a: number, b: number, c: number) => number} */
const highOf = (a, b, c) => (a & b) | (c & (a ^ b));

/** Work out NEXT_ROWS, from the first row that is due to the last. Returns those that are new.
 * @type {(words: Int32Array, from: number, rule: ?Counts) => number} */
function workOut(words, from, rule) {
  const to = from ^ HALF;
  const first = lowestBit(words[from + DUE]);
  const last = 31 - Math.clz32(words[from + DUE]);
  const corners = BORDER[CORNERS];
  words[from + ROW_BELOW] = BORDER[SOUTH];
  // The cells beside the row in hand are the lowest bits of these.
  let west = ((BORDER[WEST] << 1) | (corners & 1)) >> first;
  let east = ((BORDER[EAST] << 1) | ((corners >> 1) & 1)) >> first;
  // Each cell added to the two beside it, for the row above and for this one.
  let row = first ? words[from + first - 1] : BORDER[NORTH];
  let upperLow = lowOf((row << 1) | (west & 1), row, (row >>> 1) | (east << 31));
  let upperHigh = highOf((row << 1) | (west & 1), row, (row >>> 1) | (east << 31));
  row = words[from + first];
  west = BORDER[WEST] >>> first;
  east = BORDER[EAST] >>> first;
  let low = lowOf((row << 1) | (west & 1), row, (row >>> 1) | (east << 31));
  let high = highOf((row << 1) | (west & 1), row, (row >>> 1) | (east << 31));
  west = (west >>> 1) | (((corners >> 2) << 31) >>> first);
  east = (east >>> 1) | (((corners >> 3) << 31) >>> first);
  let changed = 0;
  for (let y = first; y <= last; y++) {
    const below = words[(from | y) + 1];
    const left = (below << 1) | (west & 1);
    const right = (below >>> 1) | (east << 31);
    const lowerLow = lowOf(left, below, right);
    const lowerHigh = highOf(left, below, right);
    const ones = lowOf(upperLow, low, lowerLow);
    const carry = highOf(upperLow, low, lowerLow);
    const pairs = lowOf(upperHigh, high, lowerHigh);
    const pairsCarry = highOf(upperHigh, high, lowerHigh);
    const twos = pairs ^ carry;
    const fours = pairsCarry ^ (pairs & carry);
    // Under Life a total of three lives, and a total of four stays as it is.
    const next = rule
      ? nextRow(rule, row, ones, twos, fours, pairsCarry & pairs & carry) | 0
      : (twos ^ fours) & ((twos & ones) | (row & ~(twos | ones)));
    NEXT_ROWS[y & 31] = next;
    changed |= isAny(next ^ words[to | y]) << y;
    upperLow = low;
    upperHigh = high;
    low = lowerLow;
    high = lowerHigh;
    row = below;
    west >>= 1;
    east >>= 1;
  }
  return changed;
}

// The rows from the one above a tile to the one below it, each as seen from the west and the east.
const [FROM_WEST, ROWS, FROM_EAST] = [0, 1, 2].map(() => new Int32Array(34));

/** As `workOut`, a cell at a time, for a rule that counts cannot decide.
 * @type {(words: Int32Array, from: number, table: Uint8Array) => number} */
function lookUp(words, from, table) {
  const first = lowestBit(words[from + DUE]);
  const last = 31 - Math.clz32(words[from + DUE]);
  for (let y = first - 1; y <= last + 1; y++) {
    const isInside = y >= 0 && y < 32;
    const corners = BORDER[CORNERS] >> (y < 0 ? 0 : 2);
    const row = isInside ? words[from + y] : BORDER[y < 0 ? NORTH : SOUTH];
    FROM_WEST[y + 1] = (row << 1) | ((isInside ? BORDER[WEST] >> y : corners) & 1);
    ROWS[y + 1] = row;
    FROM_EAST[y + 1] = (row >>> 1) | ((isInside ? BORDER[EAST] >> y : corners >> 1) << 31);
  }
  let changed = 0;
  for (let y = first; y <= last; y++) {
    let near = 0;
    for (let at = y; at < y + 3; at++) near |= FROM_WEST[at] | ROWS[at] | FROM_EAST[at];
    let next = 0;
    for (; near; near &= near - 1) {
      const x = lowestBit(near);
      next |= table[threeAt(x, y) | (threeAt(x, y + 1) << 3) | (threeAt(x, y + 2) << 6)] << x;
    }
    NEXT_ROWS[y] = next;
    changed |= isAny(next ^ words[(from ^ HALF) | y]) << y;
  }
  return changed;
}

/** A cell of ROWS and the two beside it, as three bits.
 * @type {(x: number, at: number) => number} */
const threeAt = (x, at) =>
  x > 0 && x < 31
    ? (ROWS[at] >> (x - 1)) & 7
    : ((FROM_WEST[at] >> x) & 1) | (((ROWS[at] >> x) & 1) << 1) | (((FROM_EAST[at] >> x) & 1) << 2);

/** Store the changed ones of NEXT_ROWS in a half, and correct its totals.
 * @type {(words: Int32Array, to: number, changed: number) => void} */
function keep(words, to, changed) {
  let live = words[to + LIVE_ROWS] & ~changed;
  let west = 0;
  let east = 0;
  let population = 0;
  let survivors = 0;
  let sum = 0;
  for (let rest = changed; rest; ) {
    const y = 31 - Math.clz32(rest);
    const bit = 1 << y;
    const row = NEXT_ROWS[y & 31];
    const old = words[to | y];
    const alive = words[(to ^ HALF) | y];
    const gain = (rowSum(row) - rowSum(old)) | 0;
    words[to | y] = row;
    rest ^= bit;
    live |= isAny(row) << y;
    west |= ((row ^ old) & 1) << y;
    east |= ((row ^ old) >> 31) & bit;
    population = (population + countIn(gain)) | 0;
    survivors = (survivors + countOf(row & alive) - countOf(old & alive)) | 0;
    sum = (sum + Math.imul(gain, ROW_WEIGHTS[y & 31])) | 0;
  }
  words[to + LIVE_ROWS] = live;
  words[to + WEST_COLUMN] ^= west;
  words[to + EAST_COLUMN] ^= east;
  words[to + POPULATION] += population;
  words[to + SURVIVORS] += survivors;
  words[to + SUM] += sum;
}

/** Put rows in a new tile, as if a step from nothing had made them.
 * @type {(words: Int32Array, half: number, rows: Int32Array) => void} */
export function fill(words, half, rows) {
  NEXT_ROWS.set(rows);
  keep(words, half, -1);
}

/** Steps tiles. A step that comes up twice is remembered, so a stream of gliders costs little. */
export class Stepper {
  #sighted = new Int32Array(2 ** SLOT_BITS);
  #memory = new Int32Array(ENTRY * 2 ** SLOT_BITS);
  /** Null for Life, which has a shorter way. */
  #counts;
  /** Null for a B/S rule. */
  #table;

  /** @param {Rule} rule */
  constructor(rule) {
    this.#counts = rule.code === "B3/S23" ? null : rule.counts;
    this.#table = rule.counts ? null : rule.table;
  }

  /** Returns the rows that it changed in the other half.
   * @type {(words: Int32Array, from: number) => number} */
  step(words, from) {
    readBorder(words, from);
    const due = words[from + DUE];
    const isSmall = Math.clz32(due) + lowestBit(due) > 32 - FEWEST_ROWS_REMEMBERED;
    const changed = isSmall ? this.#work(words, from) : this.#recallOrWork(words, from);
    words[from + SURVIVORS] = words[(from ^ HALF) + SURVIVORS];
    return changed;
  }

  /** @type {(words: Int32Array, from: number) => number} */
  #work(words, from) {
    const changed = this.#table
      ? lookUp(words, from, this.#table)
      : workOut(words, from, this.#counts);
    if (changed) keep(words, from ^ HALF, changed);
    return changed;
  }

  /** @type {(words: Int32Array, from: number) => number} */
  #recallOrWork(words, from) {
    let hash = mixed(0, words[from + SUM]);
    for (let i = 0; i < BORDER.length; i++) hash = mixed(hash, BORDER[i]);
    const slot = hash >>> (32 - SLOT_BITS);
    const isKnown = this.#sighted[slot] === hash;
    const entry = slot * ENTRY;
    if (isKnown && this.#holds(words, from, entry)) return this.#recall(words, from, entry);
    const changed = this.#work(words, from);
    if (isKnown) this.#remember(words, from, entry);
    this.#sighted[slot] = hash;
    return changed;
  }

  /** @type {(words: Int32Array, from: number, entry: number) => void} */
  #remember(words, from, entry) {
    const memory = this.#memory;
    for (let i = 0; i < AFTER; i++) {
      memory[entry + i] = words[from + i];
      memory[entry + AFTER + i] = words[(from ^ HALF) + i];
    }
    for (let i = 0; i < BORDER.length; i++) memory[entry + ITS_BORDER + i] = BORDER[i];
  }

  /** Whether the remembered step is from just these cells.
   * @type {(words: Int32Array, from: number, entry: number) => boolean} */
  #holds(words, from, entry) {
    const memory = this.#memory;
    const live = words[from + LIVE_ROWS];
    let mismatch = live ^ memory[entry + LIVE_ROWS];
    for (let i = 0; i < BORDER.length; i++) mismatch |= BORDER[i] ^ memory[entry + ITS_BORDER + i];
    for (let y = 31 - Math.clz32(live), first = lowestBit(live | (1 << 31)); y >= first; y--) {
      mismatch |= words[from | y] ^ memory[entry + y];
    }
    return mismatch === 0;
  }

  /** @type {(words: Int32Array, from: number, entry: number) => number} */
  #recall(words, from, entry) {
    const memory = this.#memory;
    const to = from ^ HALF;
    const due = words[from + DUE];
    let changed = 0;
    for (let y = 31 - Math.clz32(due), first = lowestBit(due); y >= first; y--) {
      const row = memory[entry + AFTER + y];
      changed |= isAny(row ^ words[to | y]) << y;
      words[to | y] = row;
    }
    for (let i = LIVE_ROWS; i < AFTER; i++) words[to + i] = memory[entry + AFTER + i];
    return changed;
  }
}
