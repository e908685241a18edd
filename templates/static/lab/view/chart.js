// The population chart, which is also the timeline.

import { clamp } from "../engine/geometry.js";
import { totalsOf } from "../engine/outcome.js";
import { describeOutcome } from "../engine/verdicts.js";
import { formatNumber, t } from "../engine/words.js";
import { labElement, preventTextSelection, setText } from "./dom.js";

/** @import {Run} from "../engine/run.js" */
/** @import {Player} from "./player.js" */

// The plot's width and height in its own units, as in its viewBox.
const UNITS = 1000;
const COLUMNS = 400;

/** A round number at or above the peak, whose half is whole too.
 * @type {(peak: number) => number} */
function axisTop(peak) {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(peak)) - 1);
  const tops = [2, 4, 6, 8, 10, 16, 20, 30, 40, 60, 80, 100].map((top) => top * unit);
  return Number(tops.find((top) => top >= peak));
}

/** The SVG path of the population. Each column keeps its extremes, so a long run loses no spike.
 * @type {(player: Player, run: Run, top: number) => string} */
function curvePath({ reached, setup }, run, top) {
  const stride = Math.max(1, Math.ceil(setup.generations / COLUMNS));
  const points = [];
  for (let first = 0; first <= reached; first += stride) {
    let [low, high] = [first, first];
    for (let at = first; at < first + stride && at <= reached; at++) {
      const { population } = run.countsAt(at);
      if (population < run.countsAt(low).population) low = at;
      if (population > run.countsAt(high).population) high = at;
    }
    points.push(Math.min(low, high), Math.max(low, high));
  }
  const places = [...points, reached].map((generation) => {
    const x = (UNITS * generation) / (setup.generations || 1);
    const y = UNITS * (1 - run.countsAt(generation).population / top);
    return `${x.toFixed(1)} ${y.toFixed(1)}`;
  });
  return `M${places.join("L")}`;
}

/** @type {(player: Player, generation: number) => string} */
const percentAlong = ({ setup }, generation) => `${(100 * generation) / (setup.generations || 1)}%`;

/** @param {Player} player */
function drawHistory(player) {
  const { run, original, reached, setup } = player;
  const top = axisTop(
    Math.max(totalsOf(run, reached).peak, original ? totalsOf(original, reached).peak : 0),
  );
  labElement("curve").setAttribute("d", curvePath(player, run, top));
  labElement("original-curve").setAttribute(
    "d",
    original ? curvePath(player, original, top) : "M0 0",
  );
  setText(labElement("y-top"), formatNumber(top));
  setText(labElement("y-middle"), formatNumber(top / 2));
  setText(labElement("x-end"), formatNumber(setup.generations));
  const band = labElement("cycle");
  const { cycle, settledAt } = player.outcome;
  const start = cycle?.start ?? settledAt;
  band.hidden = start === null;
  if (start === null) return;
  band.style.left = percentAlong(player, start);
  setText(band.children[0], describeOutcome(player.outcome).band);
}

/** @type {(timeline: HTMLElement, player: Player) => void} */
function listenToTimeline(timeline, player) {
  /** @param {PointerEvent} event */
  function seekTo({ clientX }) {
    const { left, width } = timeline.getBoundingClientRect();
    player.goTo(Math.round(clamp((clientX - left) / width, 0, 1) * player.setup.generations));
  }
  preventTextSelection(timeline);
  timeline.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    timeline.setPointerCapture(event.pointerId);
    // A finger may only be scrolling the page, so it counts once it moves along or lifts.
    if (event.pointerType !== "touch") seekTo(event);
  });
  for (const type of /** @type {const} */ (["pointermove", "pointerup"])) {
    timeline.addEventListener(type, (event) => {
      const isScrolling =
        event.pointerType === "touch" && Math.abs(event.movementY) > Math.abs(event.movementX);
      if (timeline.hasPointerCapture(event.pointerId) && !isScrolling) seekTo(event);
    });
  }
  timeline.addEventListener("keydown", (event) => {
    const { generations } = player.setup;
    const page = Math.ceil(generations / 10);
    const distance = {
      ArrowLeft: -1,
      ArrowDown: -1,
      ArrowRight: 1,
      ArrowUp: 1,
      PageDown: -page,
      PageUp: page,
      Home: -generations,
      End: generations,
    }[event.key];
    if (distance === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    player.goTo(player.state.generation + distance);
  });
}

/** @param {Player} player */
export function initChart(player) {
  const timeline = labElement("timeline");
  listenToTimeline(timeline, player);
  /** @type {unknown[]} */
  let lastInputs = [];
  player.watchThrottled(() => {
    const { run, reached, setup, frame } = player;
    const history = [run, reached, setup];
    if (history.some((value, i) => value !== lastInputs[i])) drawHistory(player);
    lastInputs = history;
    labElement("playhead").style.left = percentAlong(player, frame.generation);
    timeline.setAttribute("aria-valuemax", String(setup.generations));
    timeline.setAttribute("aria-valuenow", String(frame.generation));
    const { population } = run.countsAt(frame.generation);
    const position = t("Generation {generation}, population {population}", {
      generation: frame.generation,
      population,
    });
    timeline.setAttribute("aria-valuetext", position);
  });
}
