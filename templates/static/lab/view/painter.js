// Colours a box of cells, with the colours in theme.css. A pixel is a cell, or a block of them.

import { keyAt, leftOf, lowestBit, TILE, topOf } from "../engine/cells.js";
import { context2d, createElement } from "./dom.js";

/** @import {Activity} from "../engine/activity.js" */
/** @import {Cells} from "../engine/cells.js" */
/** @import {Box, Size} from "../engine/geometry.js" */
/** @typedef {object} Scene
 * @property {Cells} cells
 * @property {Cells} before
 * @property {number} [generation]
 * @property {?Activity} [activity] shown in the cells' place, once there is any
 * @property {?Cells} [original] what to show their differences from
 */

const RAMP_STEPS = 256;
// A pixel that stands for this many live cells is ink, however large its block.
const MAX_COUNTED = 512;
// Cells are counted in squares of up to half a tile's side.
const MAX_HALVINGS = 4;

/** @type {(name: string) => string} */
export const themeColour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Pixels that run evenly through the colours, from the first to the last.
 * @type {(colours: string[], count: number) => Int32Array} */
function gradient(colours, count) {
  const stops = colours.map((hex) =>
    [1, 3, 5].map((i) => Number.parseInt(hex.slice(i, i + 2), 16)),
  );
  const bytes = new Uint8ClampedArray(4 * count).fill(255);
  for (let i = 0; i < count; i++) {
    const at = (i * (stops.length - 1)) / (count - 1);
    const [low, high] = [stops[Math.floor(at)], stops[Math.ceil(at)]];
    bytes.set(
      low.map((value, channel) => value + (high[channel] - value) * (at % 1)),
      4 * i,
    );
  }
  return new Int32Array(bytes.buffer);
}

/** @type {Int32Array[]} */
const COUNT_TABLES = [];

/** For any 16 cells, the count in each stretch of this length, in twice as many bits. So adding
 * those of a few rows counts several squares at once.
 * @type {(side: number) => Int32Array} */
function countTable(side) {
  if (COUNT_TABLES[side]) return COUNT_TABLES[side];
  const table = new Int32Array(2 ** 16);
  for (let cells = 1; cells < table.length; cells++) {
    table[cells] = table[cells & (cells - 1)] + (1 << (2 * (lowestBit(cells) & -side)));
  }
  COUNT_TABLES[side] = table;
  return table;
}

/** Turn counts into colours. Any past the last shade get that one.
 * @type {(pixels: Int32Array, shades: Int32Array) => void} */
function applyShades(pixels, shades) {
  const last = shades.length - 1;
  for (let i = 0; i < pixels.length; i++) pixels[i] = shades[Math.min(last, pixels[i])];
}

/** The whole blocks of cells that a view touches. As integers, they keep the loops over them fast.
 * @type {(view: Box, block: number) => Box} */
function roundToBlocks({ x, y, width, height }, block) {
  const [left, top] = [x, y].map((start) => (block * Math.floor(start / block)) | 0);
  const [right, bottom] = [x + width, y + height].map(
    (end) => (block * Math.ceil(end / block)) | 0,
  );
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** How many times to halve a box, for it to fit in a square of pixels.
 * @type {(size: Size, side: number) => number} */
export const halvingsToFit = ({ width, height }, side) =>
  Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / side)));

export class Painter {
  #image = new ImageData(1, 1);
  #pixels = new Int32Array(0);
  #box = { x: 0, y: 0, width: 1, height: 1 };
  #shrink = 0;
  #width = 1;
  #states = gradient(["paper", "born", "died", "ink"].map(themeColour), 4);
  #ramp = gradient(themeColour("activity-ramp").split(/\s*,\s*/), RAMP_STEPS);
  #greys = gradient(["paper", "ink"].map(themeColour), RAMP_STEPS);

  constructor(canvas = createElement("canvas")) {
    this.canvas = canvas;
  }

  /** Paint a view, and return the box that was painted: the view, grown to whole pixels.
   * @param {Scene} scene
   * @param {Box} view
   * @param {number} shrink a pixel is 2 to this power cells across */
  paint({ cells, before, generation, activity, original }, view, shrink) {
    const box = roundToBlocks(view, 2 ** shrink);
    const [width, height] = [box.width, box.height].map((side) => Math.max(1, side >> shrink));
    if (this.#image.width !== width || this.#image.height !== height || this.#pixels.length === 0) {
      this.#image = new ImageData(width, height);
      this.#pixels = new Int32Array(this.#image.data.buffer);
      Object.assign(this.canvas, { width, height });
    }
    this.#box = box;
    this.#shrink = shrink | 0;
    this.#width = width;
    const [paper, born, died, ink] = this.#states;
    if (activity && generation) this.#paintActivity(activity);
    else if (original) {
      this.#pixels.fill(paper);
      this.#paintCells(cells, original, -1, died);
      this.#paintCells(original, cells, 0, ink);
      this.#paintCells(cells, original, 0, born);
    } else if (shrink > 0) this.#paintDensity(cells);
    else {
      this.#pixels.fill(paper);
      this.#paintCells(before, cells, 0, died);
      this.#paintCells(cells, before, 0, born);
      this.#paintCells(cells, before, -1, ink);
    }
    context2d(this.canvas).putImageData(this.#image, 0, 0);
    return box;
  }

  /** Visit the tiles in view, each with its place in the box.
   * @type {(cells: Cells, visit: (left: number, top: number, start: number) => void) => void} */
  #eachTile(cells, visit) {
    const { x, y, width, height } = this.#box;
    cells.eachTile((left, top, start) => {
      if (left > x - TILE && left < x + width && top > y - TILE && top < y + height) {
        visit(left - x, top - y, start);
      }
    });
  }

  /** Colour the cells that are (-1) or are not (0) in another set too.
   * @type {(cells: Cells, other: Cells, shared: number, colour: number) => void} */
  #paintCells(cells, other, shared, colour) {
    this.#eachTile(cells, (left, top, start) => {
      const { x, y, width, height } = this.#box;
      const pixels = this.#pixels;
      const otherStart = other.tiles.get(keyAt(x + left, y + top));
      const inView = (-1 << Math.max(0, 0 - left)) & (-1 >>> Math.max(0, left + TILE - width));
      for (let i = Math.max(0, 0 - top); i < Math.min(TILE, height - top); i++) {
        let rest = cells.words[start + i] & inView;
        if (rest === 0) continue;
        rest &= ~((otherStart === undefined ? 0 : other.words[otherStart + i]) ^ shared);
        const row = ((top + i) >> this.#shrink) * this.#width;
        for (; rest; rest &= rest - 1) {
          pixels[row + ((left + lowestBit(rest)) >> this.#shrink)] = colour;
        }
      }
    });
  }

  /** Shade each pixel by its count: half dark for one live cell, and ink for a half full block.
   * @param {Cells} cells */
  #paintDensity(cells) {
    const most = Math.min(4 ** this.#shrink / 2, MAX_COUNTED);
    const shades = new Int32Array(2 * most + 1).map((_, count) => {
      const darkness = count === 0 ? 0 : Math.min(1, 0.5 + count / most / 2);
      return this.#greys[Math.floor(darkness * (RAMP_STEPS - 1))];
    });
    // A pixel that is counted in one go can be coloured at once.
    const atOnce = this.#shrink <= MAX_HALVINGS ? shades : null;
    this.#pixels.fill(atOnce ? shades[0] : 0);
    this.#eachTile(cells, (left, top, start) => this.#countTile(cells, start, left, top, atOnce));
    if (!atOnce) applyShades(this.#pixels, shades);
  }

  /** Colour a tile's pixels, or with no shades add its cells to them.
   * @type {(cells: Cells, start: number, left: number, top: number, shades: ?Int32Array) => void} */
  #countTile({ words }, start, left, top, shades) {
    const pixels = this.#pixels;
    const shrink = this.#shrink;
    const side = 1 << Math.min(shrink, MAX_HALVINGS);
    const table = countTable(side);
    const lane = (-1 >>> (32 - 2 * side)) | 0;
    const first = Math.max(0, 0 - left);
    const right = Math.min(TILE, this.#box.width - left);
    const bottom = Math.min(TILE, this.#box.height - top);
    for (let y = Math.max(0, 0 - top); y < bottom; y += side) {
      const row = ((top + y) >> shrink) * this.#width;
      let west = 0;
      let east = 0;
      for (let i = start + y; i < start + y + side; i++) {
        west = (west + table[words[i] & 0xffff]) | 0;
        east = (east + table[words[i] >>> 16]) | 0;
      }
      for (let x = first; x < right && west | east; x += side) {
        const count = ((x < 16 ? west : east) >> (x << 1)) & lane;
        const at = (row + ((left + x) >> shrink)) | 0;
        pixels[at] = shades ? shades[count] : pixels[at] + count;
      }
    }
  }

  /** Paint the activity on a square-root scale, as the build does. A block shows its busiest cell.
   * @param {Activity} activity */
  #paintActivity(activity) {
    const { width, height, x: boxX, y: boxY } = this.#box;
    const [pixels, shrink, across] = [this.#pixels.fill(0), this.#shrink, this.#width];
    for (const [key, counts] of activity.tiles) {
      const left = leftOf(key) - boxX;
      const top = topOf(key) - boxY;
      for (let y = Math.max(0, top); y < Math.min(top + TILE, height); y++) {
        for (let x = Math.max(0, left); x < Math.min(left + TILE, width); x++) {
          const at = (y >> shrink) * across + (x >> shrink);
          pixels[at] = Math.max(pixels[at], counts[(y - top) * TILE + x - left]);
        }
      }
    }
    const { top } = activity.scale;
    const shades = new Int32Array(top + 1).map(
      (_, changes) => this.#ramp[Math.round(Math.sqrt(changes / top) * (RAMP_STEPS - 1))],
    );
    applyShades(pixels, shades);
  }
}
