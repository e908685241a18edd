// Plays a run, and jumps within it. The work is spread over animation frames, so the page responds.

import { Activity } from "../engine/activity.js";
import { clamp } from "../engine/geometry.js";
import { outcomeOf } from "../engine/outcome.js";
import { Run } from "../engine/run.js";
import { UserError } from "../engine/words.js";

/** @import {Cells} from "../engine/cells.js" */
/** @import {Outcome} from "../engine/outcome.js" */
/** @import {Frame} from "../engine/run.js" */
/** @import {Setup} from "../engine/setup.js" */
/** @import {State} from "../formats/link.js" */
/** @import {Scene} from "./painter.js" */

// Milliseconds of work in one frame.
const PLAY_BUDGET = 6;
const JUMP_BUDGET = 12;
// After a stall, carry on from here and do not race to catch up.
const LONGEST_FRAME = 100;
// A long jump stands aside for this long when a pointer goes down, so the click is answered first.
const CLICK_ALLOWANCE = 150;
const READINGS_A_SECOND = 15;

export class Player {
  playing = false;
  /** The generation that the player is moving to. */
  target = 0;
  /** The furthest generation that has been shown in this run. */
  reached = 0;
  /** How many times a new pattern has been opened, as opposed to an edit being made. */
  openCount = 0;
  /** Why the run can go no further, if it cannot. */
  error = "";
  /** @type {?number} How far along it is, from 0 to 1, in a jump that takes more than a frame. */
  progress = null;
  /** @type {?Activity} While the map is on. */
  activity = null;
  /** @type {?Run} The run without its flipped cells, while the two are compared. */
  original = null;
  /** @type {?Cells} That run's cells in the generation on show. */
  originalCells = null;
  /** @type {?Generator<void, void>} */
  #jump = null;
  /** @type {?{run: Run, reached: number, isMoving: boolean, outcome: Outcome}} */
  #cachedOutcome = null;
  #jumpStart = 0;
  #generationsDue = 0;
  #deadline = 0;
  #lastTick = 0;
  #lastPress = Number.NEGATIVE_INFINITY;
  #isScheduled = false;
  /** @type {Set<Element>} */
  #onScreen = new Set();
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** @param {State} state
   * @param {Element[]} displays it plays only while one of these is on screen */
  constructor(state, displays) {
    this.setup = state.setup;
    this.speed = state.speed;
    this.run = new Run(state.setup);
    /** @type {Frame} */
    this.frame = this.run.first;
    this.activity = state.activity ? new Activity() : null;
    this.#restart(state.generation);
    const observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) this.#onScreen.add(target);
        else this.#onScreen.delete(target);
      }
      this.#schedule();
    });
    for (const display of displays) observer.observe(display);
    document.addEventListener("pointerdown", () => {
      this.#lastPress = performance.now();
    });
    document.addEventListener("visibilitychange", () => this.#schedule());
  }

  /** @returns {State} */
  get state() {
    const generation = this.playing ? this.frame.generation : this.target;
    return { setup: this.setup, generation, speed: this.speed, activity: this.activity !== null };
  }

  /** @returns {Scene} */
  get scene() {
    return { ...this.frame, activity: this.activity, original: this.originalCells };
  }

  get isMoving() {
    return this.playing || this.frame.generation !== this.target;
  }

  /** What has become of the run, as far as the reader has seen it. */
  get outcome() {
    const { run, reached, isMoving } = this;
    if (
      this.#cachedOutcome?.run !== run ||
      this.#cachedOutcome.reached !== reached ||
      this.#cachedOutcome.isMoving !== isMoving
    ) {
      this.#cachedOutcome = { run, reached, isMoving, outcome: outcomeOf(run, reached, isMoving) };
    }
    return this.#cachedOutcome.outcome;
  }

  /** Call the listener now, and after every change.
   * @param {() => void} listener */
  watch(listener) {
    this.#listeners.add(listener);
    listener();
  }

  /** As `watch`, but in fast play only as often as a person can read. Laying out text and charts
   * in every frame would take time from the picture.
   * @param {() => void} listener */
  watchThrottled(listener) {
    let last = Number.NEGATIVE_INFINITY;
    this.watch(() => {
      const isFast = this.playing && this.speed > READINGS_A_SECOND;
      if (isFast && performance.now() - last < 1000 / READINGS_A_SECOND) return;
      last = performance.now();
      listener();
    });
  }

  /** Call the listener now, and whenever the setup is replaced.
   * @param {(setup: Setup) => void} listener */
  watchSetup(listener) {
    /** @type {?Setup} */
    let last = null;
    this.watch(() => {
      if (last !== this.setup) listener(this.setup);
      last = this.setup;
    });
  }

  /** Call the action once, as soon as no jump is under way.
   * @param {() => void} action */
  afterJump(action) {
    const check = () => {
      if (this.state.generation !== this.frame.generation) return;
      this.#listeners.delete(check);
      action();
    };
    this.watch(check);
  }

  /** Start a new run.
   * @param {Setup} setup */
  load(setup, generation = 0, isOpening = false) {
    this.setup = setup;
    this.run = new Run(setup);
    if (isOpening) this.openCount++;
    this.#restart(generation);
  }

  /** Go back to generation 0, and clear the chart and the verdict. */
  reset() {
    this.#restart(0);
  }

  /** Make the run longer or shorter, and keep what is known of it.
   * @param {number} generations */
  setLength(generations) {
    this.setup = { ...this.setup, generations };
    this.reached = Math.min(this.reached, generations);
    if (this.frame.generation > generations) this.#rewind();
    this.#setTarget(this.target);
  }

  /** @param {number} speed generations a second */
  setSpeed(speed) {
    this.speed = speed;
    this.#notify();
  }

  /** The map is counted from generation 0, so turning it on replays the run so far.
   * @param {boolean} isOn */
  showActivity(isOn) {
    this.activity = isOn ? new Activity() : null;
    this.error = "";
    if (isOn) this.#rewind();
    this.#setTarget(this.target);
  }

  /** @param {number} generation */
  goTo(generation) {
    this.playing = false;
    this.#setTarget(generation);
  }

  /** Stop here, whether it is playing or jumping. */
  pause() {
    this.goTo(this.frame.generation);
  }

  play() {
    if (this.frame.generation === this.setup.generations) this.#rewind();
    this.playing = true;
    this.#generationsDue = 0;
    this.#lastTick = performance.now();
    this.#setTarget(this.frame.generation);
  }

  /** @param {number} generation */
  #restart(generation) {
    this.original = this.setup.compares ? new Run({ ...this.setup, flip: [] }) : null;
    this.reached = 0;
    this.error = "";
    this.#rewind();
    this.goTo(generation);
  }

  #rewind() {
    this.frame = this.run.first;
    this.originalCells = this.original?.first.cells ?? null;
    this.activity &&= new Activity();
  }

  /** @param {number} generation */
  #setTarget(generation) {
    this.target = clamp(generation, 0, this.setup.generations);
    if (this.target <= (this.activity ? this.frame.generation / 2 : 0)) this.#rewind();
    this.#jumpStart = this.frame.generation;
    this.#jump = this.target === this.#jumpStart ? null : this.#jumpSteps();
    if (!this.#jump) this.progress = null;
    this.#notify();
  }

  /** Move to the target in small steps. With the activity map on, no generation is skipped. */
  *#jumpSteps() {
    while (this.frame.generation !== this.target) {
      const from = this.frame;
      const sign = Math.sign(this.target - from.generation);
      const generation = this.activity ? from.generation + sign : this.#computeAhead();
      const originalCells = this.original && (yield* this.original.cellsAt(generation));
      const to = yield* this.run.frameAt(generation);
      this.activity?.tally(sign > 0 ? to : from, sign);
      this.frame = to;
      this.originalCells = originalCells;
      this.reached = Math.max(this.reached, generation);
      if (generation !== this.target) yield;
    }
  }

  /** Work towards the target while this frame's time lasts, and return a generation to show. */
  #computeAhead() {
    const { run, original, target } = this;
    const known = () => Math.min(run.known, original?.known ?? run.known);
    while (known() < target - 1 && performance.now() < this.#deadline) {
      (original && original.known < run.known ? original : run).extend();
    }
    return Math.min(target, known() + 1);
  }

  /** @param {number} now */
  #tick(now) {
    if (this.progress !== null && now < this.#lastPress + CLICK_ALLOWANCE) return this.#schedule();
    if (this.playing && !this.#jump) {
      this.#generationsDue += (clamp(now - this.#lastTick, 0, LONGEST_FRAME) * this.speed) / 1000;
      const due = Math.max(0, Math.round(this.#generationsDue));
      this.#generationsDue -= due;
      this.#jumpStart = this.frame.generation;
      this.target = Math.min(this.#jumpStart + due, this.setup.generations);
      if (due > 0) this.#jump = this.#jumpSteps();
    }
    this.#lastTick = now;
    this.#work(this.playing ? PLAY_BUDGET : JUMP_BUDGET);
    if (this.frame.generation === this.setup.generations) this.playing = false;
    const share = (this.frame.generation - this.#jumpStart) / (this.target - this.#jumpStart);
    this.progress = this.#jump && !this.playing ? share : null;
    this.#notify();
  }

  /** @param {number} milliseconds */
  #work(milliseconds) {
    this.#deadline = performance.now() + milliseconds;
    try {
      while (this.#jump && performance.now() < this.#deadline) {
        if (this.#jump.next().done) this.#jump = null;
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.error = error.message;
      const last = Math.min(this.run.known, this.original?.known ?? this.run.known);
      this.goTo(this.activity ? this.frame.generation : last);
    }
  }

  #notify() {
    for (const listener of this.#listeners) listener();
    this.#schedule();
  }

  #schedule() {
    if (this.#isScheduled || !(this.playing || this.#jump)) return;
    this.#isScheduled = true;
    requestAnimationFrame((now) => {
      this.#isScheduled = false;
      // A jump goes on out of sight: the reader may have scrolled away to save its result.
      if (!this.playing || (this.#onScreen.size > 0 && !document.hidden)) this.#tick(now);
    });
  }
}
