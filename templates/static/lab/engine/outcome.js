// What has become of a run by some generation.

import { settlingOf } from "./settling.js";
import { describeOutcome } from "./verdicts.js";

/** @import {Cycle, Run} from "./run.js" */
/** @typedef {object} Outcome
 * @property {"open" | "died" | "still" | "oscillates" | "moves" | "settles" | "fleet"} ending
 * @property {?Cycle} cycle if it has closed by then
 * @property {boolean} moves whether the cycle is a spaceship's
 * @property {?number} settledAt on the plane with no cycle: since when the population is periodic,
 *   if no collision lies ahead
 * @property {string} verdict
 */

/** How the run stands at generation `last`. With `isPlaying`, settling is checked less often.
 * @type {(run: Run, last: number, isPlaying?: boolean) => Outcome} */
export function outcomeOf(run, last, isPlaying = false) {
  const cycle = run.cycle && run.cycle.start + run.cycle.period <= last ? run.cycle : null;
  const moves = Boolean(cycle?.shift.x || cycle?.shift.y);
  const settled = run.isUnbounded && !cycle ? settlingOf(run, last, isPlaying) : null;
  /** @type {Outcome["ending"]} */
  let ending = "open";
  if (settled) ending = settled.isFleet ? "fleet" : "settles";
  else if (moves) ending = "moves";
  else if (cycle && cycle.period > 1) ending = "oscillates";
  else if (cycle) ending = run.countsAt(last).population ? "still" : "died";
  const facts = { ending, cycle, moves, settledAt: settled?.start ?? null };
  return { ...facts, verdict: describeOutcome(facts).verdict };
}

/** The first and the peak population, and all the births and deaths, up to generation `last`.
 * @type {(run: Run, last: number) => Record<string, number>} */
export function totalsOf(run, last) {
  const initial = run.countsAt(0).population;
  let [peak, peakGeneration, births, deaths] = [initial, 0, 0, 0];
  for (let generation = 1; generation <= last; generation++) {
    const counts = run.countsAt(generation);
    births += counts.births;
    deaths += counts.deaths;
    if (counts.population > peak) [peak, peakGeneration] = [counts.population, generation];
  }
  return { initial, peak, peakGeneration, births, deaths };
}
