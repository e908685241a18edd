// How many times each cell has changed.

import { keyAt, TILE } from "./cells.js";
import { MAX_TILES } from "./limits.js";
import { ensure, t } from "./words.js";

/** @import {Frame} from "./run.js" */

// A few cells, such as a blinker's, change without end. The scale stops short of them.
const TOP_SHARE = 0.97;

export class Activity {
  /** @type {Map<number, Int32Array>} The counts of each tile's cells, row by row. */
  tiles = new Map();
  /** How many cells have changed at least this many times. */
  #atLeast = [0];

  /** Add one step's changes, or take them off again.
   * @param {Frame} frame
   * @param {number} sign */
  tally({ cells, before }, sign) {
    const changes = cells.xor(before);
    const newKeys = [...changes.tiles.keys()].filter((key) => !this.tiles.has(key));
    ensure(
      this.tiles.size + newKeys.length <= MAX_TILES,
      t("The activity map covers as much as the lab can hold. Turn it off to go further."),
    );
    for (const key of newKeys) this.tiles.set(key, new Int32Array(TILE * TILE));
    changes.eachCell((x, y) => {
      const counts = /** @type {Int32Array} */ (this.tiles.get(keyAt(x, y)));
      const at = (y & 31) * TILE + (x & 31);
      const crossed = sign > 0 ? ++counts[at] : counts[at]--;
      this.#atLeast[crossed] = (this.#atLeast[crossed] ?? 0) + sign;
    });
  }

  /** The count at the dark end of the scale, and whether any cell is past it. */
  get scale() {
    const changed = this.#atLeast[1] ?? 0;
    const above = changed - Math.ceil(TOP_SHARE * (changed - 1));
    let top = 1;
    while (changed > 0 && this.#atLeast[top + 1] >= above) top++;
    return { top, isPassed: this.#atLeast[top + 1] > 0 };
  }
}
