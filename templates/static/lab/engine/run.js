// One run's history: its counts, its cycle, and the cells of any generation, in bounded memory.
//
// Slow methods are generators that yield after each step. The caller can spread the work over
// frames, and can drop it at any yield without harm.

import { appendTo } from "./cells.js";
import { ORIGIN } from "./geometry.js";
import { Grid } from "./grid.js";
import { MAX_TILES, TOO_LARGE } from "./limits.js";
import { Plane } from "./plane.js";
import { parseRule } from "./rules.js";
import { gridOf, startOf } from "./setup.js";
import { joinSentences, t, UserError } from "./words.js";

/** @import {Cells} from "./cells.js" */
/** @import {Point} from "./geometry.js" */
/** @import {Setup} from "./setup.js" */
/** @typedef {Grid | Plane} Universe */
/** @typedef {{population: number, births: number, deaths: number}} Counts */
/** @typedef {{start: number, period: number, shift: Point}} Cycle The shift is that of a period. */
/** @typedef {{generation: number, cells: Cells, before: Cells}} Frame */

const CHECKPOINT_BYTES = 32 * 2 ** 20;
const FIRST_INTERVAL = 64;
const RECENT_GENERATIONS = 16;

export class Run {
  /** @type {?Cycle} */
  cycle = null;
  /** The first generation with a live cell on a grid's border. */
  edgeContact = Number.POSITIVE_INFINITY;
  /** The memory that the checkpoints' cells take. */
  checkpointBytes = 0;
  /** @type {Counts[]} */
  #counts = [];
  /** @type {Map<number, number[]>} The generations that had each hash. */
  #generationsByHash = new Map();
  /** @type {Cells[]} Every #interval-th generation. */
  #checkpoints = [];
  #interval = FIRST_INTERVAL;
  /** @type {Map<number, Cells>} */
  #recent = new Map();
  /** One universe computes new generations, and another replays earlier ones.
   * @type {?{universe: Universe, generation: number}} */
  #leadState = null;
  /** @type {?{universe: Universe, generation: number}} */
  #replay = null;
  #steps = this.#computeSteps();
  #hash;
  #maxCheckpointBytes;

  /** @param {Setup} setup
   * @param {{hash?: (universe: Universe) => number, checkpointBytes?: number}} options */
  constructor(
    setup,
    { hash = (universe) => universe.hash(), checkpointBytes = CHECKPOINT_BYTES } = {},
  ) {
    this.setup = setup;
    this.isUnbounded = gridOf(setup) === null;
    this.#hash = hash;
    this.#maxCheckpointBytes = checkpointBytes;
    const cells = startOf(setup);
    this.#counts.push({ population: cells.population, births: 0, deaths: 0 });
    /** @type {Frame} */
    this.first = { generation: 0, cells, before: cells };
  }

  /** The universe that computes new generations. It is built lazily, so an edit shows at once. */
  get #lead() {
    if (!this.#leadState) {
      this.#leadState = { universe: this.#universeOf(this.first.cells), generation: 0 };
      this.#record(this.#hash(this.#leadState.universe));
    }
    return this.#leadState;
  }

  /** The last generation that needs no new work. Once the run repeats, all are known. */
  get known() {
    return this.cycle ? Number.POSITIVE_INFINITY : this.#counts.length - 1;
  }

  /** @param {number} generation one that is known */
  countsAt(generation) {
    return this.#counts[this.#equivalentGeneration(generation)];
  }

  /** Do about one step's work towards the first generation that is not known. */
  extend() {
    if (this.#lead.generation === this.known && this.#lead.universe.tiles > MAX_TILES) {
      throw new UserError(
        joinSentences(
          TOO_LARGE,
          t("The run stops at generation {generation}, and your start is kept.", {
            generation: this.known,
          }),
        ),
      );
    }
    this.#steps.next();
  }

  /** @param {number} generation
   * @returns {Generator<void, Frame>} */
  *frameAt(generation) {
    if (generation === 0) return this.first;
    const before = yield* this.cellsAt(generation - 1);
    return { generation, cells: yield* this.cellsAt(generation), before };
  }

  /** @param {number} generation
   * @returns {Generator<void, Cells>} */
  *cellsAt(generation) {
    while (this.known < generation) yield this.extend();
    const same = this.#equivalentGeneration(generation);
    const cells = yield* this.#loadCells(same);
    if (!this.cycle) return cells;
    const laps = (generation - same) / this.cycle.period;
    return cells.shifted(laps * this.cycle.shift.x, laps * this.cycle.shift.y);
  }

  /** The earliest generation with the same shape, births and deaths.
   * @param {number} generation */
  #equivalentGeneration(generation) {
    if (!this.cycle || generation <= this.cycle.start) return generation;
    const { start, period } = this.cycle;
    return start + 1 + ((generation - start - 1) % period);
  }

  /** @type {(cells: Cells) => Universe} */
  #universeOf(cells) {
    const [grid, rule] = [gridOf(this.setup), parseRule(this.setup.rule)];
    return grid ? new Grid(cells, rule, grid, this.setup.edges === "wrap") : new Plane(cells, rule);
  }

  /** @returns {Generator<void, void>} */
  *#computeSteps() {
    const lead = this.#lead;
    while (!this.cycle) {
      const { births, deaths } = lead.universe.advance();
      const population = this.#counts[lead.generation++].population + births - deaths;
      const hash = this.#hash(lead.universe);
      const candidates = this.#generationsByHash.get(hash);
      const cycle = candidates ? yield* this.#findCycle(candidates) : null;
      this.#counts.push({ population, births, deaths });
      this.#record(hash);
      this.cycle = cycle;
      if (cycle) this.#generationsByHash.clear();
      yield;
    }
  }

  /** Compare the cells with those of earlier generations that had the same hash.
   * @param {number[]} candidates
   * @returns {Generator<void, ?Cycle>} */
  *#findCycle(candidates) {
    const { generation } = this.#lead;
    const now = yield* this.#loadCells(generation);
    for (const start of candidates) {
      const then = yield* this.#loadCells(start);
      const moved = { x: now.bounds.x - then.bounds.x, y: now.bounds.y - then.bounds.y };
      const shift = this.isUnbounded ? moved : ORIGIN;
      if (then.shifted(shift.x, shift.y).xor(now).isEmpty) {
        return { start, period: generation - start, shift };
      }
    }
    return null;
  }

  /** @type {(hash: number) => void} */
  #record(hash) {
    const { universe, generation } = this.#lead;
    appendTo(this.#generationsByHash, hash, generation);
    if (generation < this.edgeContact && universe.touchesEdge) this.edgeContact = generation;
    if (generation % this.#interval > 0) return;
    const cells = universe.cells();
    this.#checkpoints.push(cells);
    this.checkpointBytes += cells.words.byteLength;
    if (this.checkpointBytes <= this.#maxCheckpointBytes) return;
    this.#checkpoints = this.#checkpoints.filter((_, i) => i % 2 === 0);
    this.#interval *= 2;
    this.checkpointBytes = this.#checkpoints.reduce((sum, kept) => sum + kept.words.byteLength, 0);
  }

  /** Replay from the nearest checkpoint, unless the cells are at hand.
   * @param {number} generation one that the front has been to
   * @returns {Generator<void, Cells>} */
  *#loadCells(generation) {
    if (generation === this.#lead.generation) this.#cacheCells(this.#lead);
    while (!this.#recent.has(generation)) {
      const since = generation % this.#interval;
      const lag = generation - (this.#replay?.generation ?? Number.POSITIVE_INFINITY);
      if (this.#replay && lag > 0 && lag <= since + 1) {
        this.#replay.universe.advance();
        this.#replay.generation++;
      } else {
        const checkpoint = this.#checkpoints[(generation - since) / this.#interval];
        this.#replay = { universe: this.#universeOf(checkpoint), generation: generation - since };
      }
      // The last few are kept as well, for a reader who goes on stepping back.
      if (generation - this.#replay.generation < RECENT_GENERATIONS / 2) {
        this.#cacheCells(this.#replay);
      }
      if (!this.#recent.has(generation)) yield;
    }
    return /** @type {Cells} */ (this.#recent.get(generation));
  }

  /** @param {{universe: Universe, generation: number}} place */
  #cacheCells({ universe, generation }) {
    if (!this.#recent.has(generation)) this.#recent.set(generation, universe.cells());
    const [oldest] = this.#recent.keys();
    if (this.#recent.size > RECENT_GENERATIONS) this.#recent.delete(oldest);
  }
}
