// The small player: in place of a film after "Run it live", and in the page that other sites embed.

import { clamp } from "../engine/geometry.js";
import { joinSentences, t, tn, UserError } from "../engine/words.js";
import { DEFAULT_STATE, parseFields, readLink, writeLink } from "../formats/link.js";
import { Board } from "../view/board.js";
import { createElement, queryAll, setText } from "../view/dom.js";
import { listenToPointers } from "../view/grid-input.js";
import { Player } from "../view/player.js";
import { createJumpProgress, createTransport } from "../view/transport.js";

/** @import {Box} from "../engine/geometry.js" */
/** @import {State} from "../formats/link.js" */

// Unless its link gives a speed, a run is slowed or hurried to last about this long.
const SECONDS = { least: 8, most: 60 };
const SPEEDS = { least: 2, most: 60 };
const DOUBLE_TAP = { milliseconds: 500, pixels: 20 };

/** The state, at a speed that suits the run's length unless its link gives one.
 * @type {(state: State) => State} */
function withFittedSpeed(state) {
  if (state.speed !== DEFAULT_STATE.speed) return state;
  const { generations } = state.setup;
  const wanted = clamp(state.speed, generations / SECONDS.most, generations / SECONDS.least);
  return { ...state, speed: clamp(Math.round(wanted), SPEEDS.least, SPEEDS.most) };
}

/** Fill the stage with a live grid. The caller puts the returned text and controls in the page.
 * @param {HTMLElement} stage
 * @param {State} state */
export function createSmallPlayer(stage, state) {
  const player = new Player(state, [stage]);
  const canvas = createElement("canvas", {
    class: "live-grid",
    role: "img",
    "aria-label": t("The grid, running live"),
  });
  const numbers = createElement("p", { class: "live-numbers" });
  const verdict = createElement("p", { class: "live-verdict", role: "status" });
  stage.replaceChildren(canvas, createJumpProgress(player));
  const board = new Board(canvas, player);
  player.watch(() => {
    const { frame, run, outcome, error, setup } = player;
    const { population } = run.countsAt(frame.generation);
    setText(
      numbers,
      tn("Generation {generation}, {n} cell", "Generation {generation}, {n} cells", population, {
        generation: frame.generation,
      }),
    );
    const isDecided = outcome.cycle || frame.generation === setup.generations;
    setText(verdict, error || (isDecided ? outcome.verdict : ""));
  });
  return { player, board, numbers, verdict, controls: createTransport(player) };
}

/** Let the reader move and zoom. It plays unless the reader asks for less motion, or it was
 * opened to show one generation.
 * @type {(live: {player: Player, board: Board}, plays?: boolean) => void} */
function initViewing({ player, board }, plays = player.target === 0) {
  listenToPointers(board, () => ({ pans: true }));
  board.canvas.addEventListener("dblclick", () => board.fit());
  if (!plays || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  player.afterJump(() => player.play());
}

/** Update a link to the lab just before it is used. A drawing is too slow to encode in each frame.
 * @type {(link: HTMLAnchorElement, shown: {state: State}) => void} */
export function keepLabLinkCurrent(link, shown) {
  for (const type of ["pointerdown", "focus", "click"]) {
    link.addEventListener(type, () => {
      link.hash = writeLink(shown.state) ?? link.hash;
    });
  }
}

/** Ignore the second half of a double tap, which would press whatever took the button's place.
 * @type {(first: MouseEvent) => void} */
function ignoreSecondTap(first) {
  /** @param {MouseEvent} second */
  function ignore(second) {
    const isSoon = second.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds;
    const gap = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
    if (!isSoon || gap > DOUBLE_TAP.pixels || second.detail === 0) return;
    second.stopPropagation();
    second.preventDefault();
  }
  document.addEventListener("click", ignore, { capture: true, once: true });
}

/** The run in a host, at the generation that its film shows.
 * @type {(host: HTMLElement) => State} */
function stateOfFilm({ dataset }) {
  const state = readLink(String(dataset.lab));
  const generation = Number(dataset.generation ?? 0);
  // A slow gun's film goes on past the end of its run.
  const lastFilmed = dataset.film ? JSON.parse(dataset.film).last : 0;
  const generations = Math.max(state.setup.generations, generation, lastFilmed);
  return { ...state, setup: { ...state.setup, generations }, generation };
}

/** Show the window that the film shows, and move it as the film does.
 * @type {(host: HTMLElement, live: {player: Player, board: Board}) => void} */
function useFilmCamera({ dataset }, { player, board }) {
  if (!dataset.view) return;
  const { viewport } = board;
  const [x, y, width, height] = dataset.view.split(",").map(Number);
  const [right, down] = dataset.drift?.split(",").map(Number) ?? [0, 0];
  const { first = 0, last = 0 } = JSON.parse(dataset.film ?? "{}");
  /** @type {(generation: number) => Box} */
  const track = (generation) => {
    const [dx, dy] = [right, down].map((speed) => Math.floor(speed * (generation - first)));
    return { x: x + dx, y: y + dy, width, height };
  };
  // A camera that follows with no steady drift, or round a grid, keeps all the cells in view.
  viewport.follows = Boolean(dataset.drift) && Boolean(viewport.grid || !(right || down));
  viewport.track = viewport.follows ? null : track;
  viewport.closest = { width, height };
  viewport.show(track(player.frame.generation));
  // The run may outlast its film, and leave the window that was chosen for the film.
  player.watch(() => {
    const { generation, cells } = player.frame;
    if (!viewport.track || generation <= last || cells.isEmpty) return;
    if (cells.within(track(generation)).isEmpty) board.fit();
  });
}

/** @param {HTMLElement} host */
function goLive(host) {
  const [stage] = queryAll(".stage", host);
  const state = withFittedSpeed(stateOfFilm(host));
  const live = createSmallPlayer(stage, state);
  useFilmCamera(host, live);
  const words = createElement("div", {}, live.numbers, live.verdict);
  stage.after(createElement("div", { class: "live-bar" }, live.controls, words));
  host.classList.add("is-live");
  const { player } = live;
  player.watch(() => {
    host.dataset.generation = String(player.state.generation);
  });
  host.addEventListener("scrub", (event) => player.goTo(/** @type {CustomEvent} */ (event).detail));
  queryAll("[data-action=run]", live.controls)[0].focus();
  initViewing(live, !host.closest(".clock:not([data-playing])"));
  return player;
}

/** Add "Run it live" to a film's actions, in the fold under its figure.
 * @param {HTMLElement} actions */
export function initLiveButton(actions) {
  /** @type {(candidate: HTMLElement) => boolean} */
  const isSameFilm = (candidate) => candidate.dataset.folder === actions.dataset.folder;
  // A page may show one film twice.
  const place = queryAll(".film-actions").filter(isSameFilm).indexOf(actions);
  const host = queryAll(".player[data-lab]").filter(isSameFilm)[place];
  const link = /** @type {?HTMLAnchorElement} */ (actions.querySelector(".open-lab"));
  if (!host || !link) return;
  const button = createElement(
    "button",
    { type: "button", class: "button go-live" },
    t("Run it live"),
  );
  /** @type {?Player} */
  let player = null;
  button.addEventListener("click", (event) => {
    button.disabled = true;
    player = goLive(host);
    ignoreSecondTap(event);
  });
  link.before(button);
  keepLabLinkCurrent(link, {
    get state() {
      return player?.state ?? stateOfFilm(host);
    },
  });
}

/** @type {(host: HTMLElement, root: URL) => void} */
export function initEmbed(host, root) {
  const [[stage], [bar]] = [queryAll(".embed-stage", host), queryAll(".embed-bar", host)];
  const link = /** @type {HTMLAnchorElement} */ (host.querySelector(".embed-home"));
  const fragment = location.hash.slice(1);
  window.addEventListener("hashchange", () => location.reload());
  try {
    const live = createSmallPlayer(
      stage,
      withFittedSpeed(fragment ? readLink(fragment) : DEFAULT_STATE),
    );
    bar.prepend(live.controls);
    bar.before(live.numbers, live.verdict);
    // Whoever writes the frame's address can lead readers only to this site's own pages.
    const page = parseFields(fragment).get("page");
    const home = new URL(`./${page}`, root).href;
    if (page && home.startsWith(root.href)) link.href = home;
    else keepLabLinkCurrent(link, live.player);
    initViewing(live);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    stage.replaceChildren(
      createElement(
        "p",
        { role: "alert" },
        joinSentences(t("This player’s address is damaged."), error.message),
      ),
    );
  }
}
