// A set of live cells, anywhere on the plane: one bit a cell, in tiles of 32 x 32.

import { ORIGIN } from "./geometry.js";
import { MAX_TILES, TOO_LARGE } from "./limits.js";
import { UserError } from "./words.js";

/** @import {Box, Point, Size} from "./geometry.js" */
/** @typedef {Point & {length: number}} Span Live cells side by side. */

export const TILE = 32;
const KEYS_ACROSS = 2 ** 17;

/** The key of the tile that holds a cell. Keys sort in reading order.
 * @type {(x: number, y: number) => number} */
export const keyAt = (x, y) => (y >> 5) * KEYS_ACROSS + (x >> 5);

/** @type {(key: number) => number} */
export const topOf = (key) => Math.round(key / KEYS_ACROSS) << 5;

/** @type {(key: number) => number} */
export const leftOf = (key) => (key - Math.round(key / KEYS_ACROSS) * KEYS_ACROSS) << 5;

/** @type {(word: number) => number} */
export const lowestBit = (word) => 31 - Math.clz32(word & ~(word - 1));

/** @type {(word: number) => number} */
function bitCount(word) {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Add a value to the list that a map has under a key, or start that list.
 * @type {<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value) => void} */
export function appendTo(map, key, value) {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

/** Gathers live cells in any order. */
class Builder {
  /** @type {Map<number, number>} */
  tiles = new Map();
  words = new Int32Array(4 * TILE);

  constructor(maxTiles = Number.POSITIVE_INFINITY) {
    this.maxTiles = maxTiles;
  }

  /** Add up to 32 cells of a row. The word's lowest bit is the cell at x.
   * @type {(x: number, y: number, word: number) => void} */
  add(x, y, word) {
    const shift = x & 31;
    this.#addAligned(x, y, word << shift);
    if (shift) this.#addAligned(x + TILE, y, word >>> (TILE - shift));
  }

  /** @type {(x: number, y: number, word: number) => void} */
  #addAligned(x, y, word) {
    if (word === 0) return;
    const key = keyAt(x, y);
    const start = this.tiles.get(key) ?? this.#newTile(key);
    this.words[start + (y & 31)] |= word;
  }

  /** @param {number} key */
  #newTile(key) {
    if (this.tiles.size >= this.maxTiles) throw new UserError(TOO_LARGE);
    const start = this.tiles.size * TILE;
    if (start === this.words.length) {
      const full = this.words;
      this.words = new Int32Array(2 * start);
      this.words.set(full);
    }
    this.tiles.set(key, start);
    return start;
  }

  finish() {
    return new Cells(this.tiles, this.words.slice(0, this.tiles.size * TILE));
  }
}

/** An immutable set of live cells. Each operation returns a new set. */
export class Cells {
  static NONE = new Cells(new Map(), new Int32Array(0));
  /** @type {?Box} */
  #bounds = null;

  /** @param {Map<number, number>} tiles where each tile's 32 rows start. No tile is empty.
   * @param {Int32Array} words a row in each, with the leftmost cell in the lowest bit */
  constructor(tiles, words) {
    this.tiles = tiles;
    this.words = words;
  }

  /** Throws as soon as the spans need more than MAX_TILES.
   * @param {Iterable<Span>} spans */
  static ofSpans(spans) {
    const builder = new Builder(MAX_TILES);
    for (const { x, y, length } of spans) {
      for (let done = 0; done < length; done += TILE) {
        builder.add(x + done, y, -1 >>> Math.max(0, TILE - length + done));
      }
    }
    return builder.finish();
  }

  /** @param {Iterable<Point>} points */
  static ofPoints(points) {
    const builder = new Builder();
    for (const { x, y } of points) builder.add(x, y, 1);
    return builder.finish();
  }

  /** @param {string[]} rows such as ".O." */
  static ofRows(rows) {
    const states = Uint8Array.from(rows.join(""), (letter) => Number(letter === "O"));
    return Cells.ofGrid(states, rows[0].length);
  }

  /** @param {Uint8Array} grid as simulation.js has it
   * @param {number} width */
  static ofGrid(grid, width) {
    let done = 0;
    return Cells.ofWords({ ...ORIGIN, width, height: grid.length / width }, (count) => {
      const first = done;
      let word = 0;
      for (let i = 0; i < count; i++) word |= grid[first + i] << i;
      done += count;
      return word;
    });
  }

  /** @param {Box} box
   * @param {(count: number) => number} next gives the next cells in reading order, as bits */
  static ofWords({ x, y, width, height }, next) {
    const builder = new Builder();
    for (let down = 0; down < height; down++) {
      for (let right = 0; right < width; right += TILE) {
        builder.add(x + right, y + down, next(Math.min(TILE, width - right)));
      }
    }
    return builder.finish();
  }

  /** @param {Size} size of a grid that holds every cell */
  toGrid({ width, height }) {
    const grid = new Uint8Array(width * height);
    this.eachCell((x, y) => {
      grid[y * width + x] = 1;
    });
    return grid;
  }

  get isEmpty() {
    return this.tiles.size === 0;
  }

  get population() {
    let count = 0;
    for (let i = 0; i < this.words.length; i++) count += bitCount(this.words[i]);
    return count;
  }

  /** The smallest box that holds every cell. */
  get bounds() {
    this.#bounds ??= this.isEmpty ? { ...ORIGIN, width: 0, height: 0 } : this.#measure();
    return this.#bounds;
  }

  #measure() {
    let [left, top, right, bottom] = [2 ** 30, 2 ** 30, -(2 ** 30), -(2 ** 30)];
    this.eachTile((x, y, start) => {
      if (x >= left && x + TILE <= right && y >= top && y + TILE <= bottom) return;
      let columns = 0;
      let rows = 0;
      for (let i = 0; i < TILE; i++) {
        columns |= this.words[start + i];
        if (this.words[start + i]) rows |= 1 << i;
      }
      left = Math.min(left, x + lowestBit(columns));
      right = Math.max(right, x + TILE - Math.clz32(columns));
      top = Math.min(top, y + lowestBit(rows));
      bottom = Math.max(bottom, y + TILE - Math.clz32(rows));
    });
    return { x: left, y: top, width: right - left, height: bottom - top };
  }

  /** The row of a tile that holds a cell.
   * @type {(x: number, y: number) => number} */
  #wordAt(x, y) {
    const start = this.tiles.get(keyAt(x, y));
    return start === undefined ? 0 : this.words[start + (y & 31)];
  }

  /** 1 if the cell is alive.
   * @param {Point} cell */
  at({ x, y }) {
    return (this.#wordAt(x, y) >>> (x & 31)) & 1;
  }

  /** @param {(left: number, top: number, start: number) => void} visit */
  eachTile(visit) {
    this.tiles.forEach((start, key) => {
      visit(leftOf(key), topOf(key), start);
    });
  }

  /** @param {(x: number, y: number, word: number) => void} visit */
  #eachWord(visit) {
    this.eachTile((x, y, start) => {
      for (let i = 0; i < TILE; i++) {
        if (this.words[start + i]) visit(x, y + i, this.words[start + i]);
      }
    });
  }

  /** @param {(x: number, y: number) => void} visit */
  eachCell(visit) {
    this.#eachWord((x, y, word) => {
      for (let rest = word; rest; rest &= rest - 1) visit(x + lowestBit(rest), y);
    });
  }

  /** The stretches of live cells in each row, in reading order.
   * @returns {Generator<Span>} */
  *spans() {
    /** @type {Map<number, number[]>} */
    const bands = new Map();
    for (const key of Float64Array.from(this.tiles.keys()).sort()) {
      appendTo(bands, topOf(key), leftOf(key));
    }
    for (const [top, lefts] of bands) {
      for (let y = top; y < top + TILE; y++) {
        let span = null;
        for (const left of lefts) {
          for (let rest = this.#wordAt(left, y); rest; rest &= rest - 1) {
            const x = left + lowestBit(rest);
            if (span && span.x + span.length === x) span.length++;
            else {
              if (span) yield span;
              span = { x, y, length: 1 };
            }
          }
        }
        if (span) yield span;
      }
    }
  }

  /** @param {Cells} other
   * @param {(own: number, others: number) => number} operation on 32 cells at a time */
  #combined(other, operation) {
    const builder = new Builder();
    for (const key of new Set([...this.tiles.keys(), ...other.tiles.keys()])) {
      const [x, y, own, others] = [
        leftOf(key),
        topOf(key),
        this.tiles.get(key),
        other.tiles.get(key),
      ];
      for (let i = 0; i < TILE; i++) {
        const word = own === undefined ? 0 : this.words[own + i];
        builder.add(x, y + i, operation(word, others === undefined ? 0 : other.words[others + i]));
      }
    }
    return builder.finish();
  }

  /** @type {(other: Cells) => Cells} */
  plus(other) {
    return this.#combined(other, (a, b) => a | b);
  }

  /** @type {(other: Cells) => Cells} */
  minus(other) {
    return this.#combined(other, (a, b) => a & ~b);
  }

  /** The cells that are alive in just one of the two.
   * @type {(other: Cells) => Cells} */
  xor(other) {
    return this.#combined(other, (a, b) => a ^ b);
  }

  /** @type {(box: Box) => Cells} */
  within(box) {
    const builder = new Builder();
    /** @type {(count: number) => number} */
    const firstBits = (count) => (count <= 0 ? 0 : -1 >>> Math.max(0, TILE - count));
    this.#eachWord((x, y, word) => {
      if (y < box.y || y >= box.y + box.height) return;
      builder.add(x, y, word & firstBits(box.x + box.width - x) & ~firstBits(box.x - x));
    });
    return builder.finish();
  }

  /** @type {(right: number, down: number) => Cells} */
  shifted(right, down) {
    if (right === 0 && down === 0) return this;
    const builder = new Builder();
    this.#eachWord((x, y, word) => builder.add(x + right, y + down, word));
    return builder.finish();
  }

  /** Move the cells so that their bounds have this top left corner.
   * @type {(corner: Point) => Cells} */
  placedAt({ x, y }) {
    return this.shifted(x - this.bounds.x, y - this.bounds.y);
  }

  /** @type {(move: (x: number, y: number) => Point) => Cells} */
  mapped(move) {
    const builder = new Builder();
    this.eachCell((x, y) => {
      const to = move(x, y);
      builder.add(to.x, to.y, 1);
    });
    return builder.finish();
  }

  /** A quarter turn clockwise, about the origin. */
  turned() {
    return this.mapped((x, y) => ({ x: -y, y: x }));
  }

  /** Mirror left and right, about the origin. */
  mirrored() {
    return this.mapped((x, y) => ({ x: -x, y }));
  }
}
