// A challenge: a small lab that checks the reader's drawing against a goal.

import { Cells } from "../engine/cells.js";
import { centredOn, covers, middle, padded } from "../engine/geometry.js";
import { judge } from "../engine/goal.js";
import { DEFAULT_SETUP, gridOf, startOf, withDrawing } from "../engine/setup.js";
import { Refusal, sentences, t } from "../engine/words.js";
import { DEFAULT_STATE, readLink, writeLink } from "../formats/link.js";
import { createTool as createDrawTool } from "../tools/draw.js";
import { button, element, setAvailable, setText } from "../view/dom.js";
import { listenToKeys, listenToPointers } from "../view/grid-input.js";
import { UndoStack } from "../view/undo.js";
import { leadToTheLab, smallPlayer } from "./live.js";

/** @import {Box, Point} from "../engine/geometry.js" */
/** @import {Setup} from "../engine/setup.js" */
/** @import {Bench, GridHandlers} from "../view/grid-input.js" */

const BLANK = withDrawing({ ...DEFAULT_SETUP, edges: "plane" }, Cells.NONE);
const [SMALLEST_WINDOW, MARGIN] = [12, 3];
const SPEED = 8;
const SLICE_MILLISECONDS = 12;
const INVITATION = t("Click or tap cells to draw. Run your drawing to watch it, then check it.");
const INVITATION_TO_ENLARGE = t("Click or tap where you want to draw, and the grid comes closer.");
// A cell's side in CSS pixels: the least that a pointer can pick out, and what suits a finger.
const CELL = { least: 12, enlarged: 24 };

/** Moves the camera between the whole window and a part that is large enough to draw in. */
class Magnifier {
  toggle = element("button", { type: "button", class: "button" }, t("Enlarge"));
  #board;

  /** @param {Bench} bench
   * @param {Box} home the whole window */
  constructor({ player, board }, home) {
    this.#board = board;
    const { viewport } = board;
    viewport.closest = home;
    this.#show(home);
    const showsAll = () => covers(padded(viewport.view, 0.5), home);
    let [drawingView, isRunning] = [home, false];
    this.toggle.addEventListener("click", () => {
      if (isRunning) return;
      if (showsAll()) this.enlarge(middle(home));
      else this.#show(home);
    });
    board.watch(() => {
      if (isRunning || player.frame.generation > 0) return;
      drawingView = viewport.view;
      setText(this.toggle, showsAll() ? t("Enlarge") : t("Show all"));
      this.toggle.hidden = showsAll() && board.canvas.clientWidth >= home.width * CELL.enlarged;
    });
    // The camera follows a run, and then comes back to where the reader drew.
    player.watch(() => {
      if (isRunning === player.frame.generation > 0) return;
      isRunning = !isRunning;
      setAvailable(this.toggle, !isRunning);
      viewport.follows = isRunning;
      viewport.show(isRunning ? home : drawingView);
      viewport.follow(player.frame.cells.bounds);
      board.draw();
    });
  }

  get isTooFar() {
    return this.#board.viewport.scale < CELL.least * devicePixelRatio;
  }

  /** @param {Point} cell */
  enlarge(cell) {
    const { clientWidth, clientHeight } = this.#board.canvas;
    const [width, height] = [clientWidth, clientHeight].map((side) =>
      Math.max(1, Math.floor(side / CELL.enlarged)),
    );
    this.#show(centredOn({ width, height }, cell));
  }

  /** @param {Box} box */
  #show(box) {
    this.#board.viewport.show(box);
    this.#board.draw();
  }
}

/** The box in which the reader draws: the grid, or on the plane the start with a margin.
 * @type {(setup: Setup) => Box} */
function windowOn(setup) {
  const start = padded(startOf(setup).bounds, MARGIN);
  const least = Math.max(SMALLEST_WINDOW, Math.ceil(0.75 * Math.max(start.width, start.height)));
  const [width, height] = [start.width, start.height].map((side) => Math.max(side, least));
  return gridOf(setup) ?? centredOn({ width, height }, middle(start));
}

/** Keep the drawing in this browser, as a link, and bring back the one from last time.
 * @type {(bench: Bench, key: string) => void} */
function keepDrawing({ player, edits }, key) {
  const given = startOf(player.setup);
  /** A browser may forbid storage, or have no room. The challenge works without it.
   * @param {() => void} use */
  function withStorage(use) {
    try {
      use();
    } catch (error) {
      if (!(error instanceof DOMException || error instanceof Refusal)) throw error;
    }
  }
  withStorage(() => {
    const kept = localStorage.getItem(key);
    if (kept) edits.apply(readLink(kept).setup);
  });
  player.watchSetup((setup) => {
    const isUnchanged = startOf(setup).toggled(given).isEmpty;
    const link = isUnchanged ? null : writeLink({ ...DEFAULT_STATE, setup });
    withStorage(() => (link ? localStorage.setItem(key, link) : localStorage.removeItem(key)));
  });
}

/** The Draw tool, except that a click during a run only goes back to the drawing.
 * @type {(bench: Bench) => GridHandlers} */
function drawingTool(bench) {
  const tool = createDrawTool(bench);
  const { player } = bench;
  return {
    ...tool,
    press: (cell) => (player.frame.generation ? player.goTo(0) : tool.press?.(cell)),
  };
}

/** @param {HTMLElement} host */
export function showChallenge(host) {
  const goal = JSON.parse(host.dataset.goal ?? "{}");
  if (goal.adds) goal.adds.setup = readLink(goal.adds.lab).setup;
  const { setup } = host.dataset.lab ? readLink(host.dataset.lab) : { setup: BLANK };
  const [home, stage] = [windowOn(setup), element("div", { class: "challenge-stage" })];
  const { player, board, numbers, controls } = smallPlayer(stage, {
    ...DEFAULT_STATE,
    setup,
    speed: SPEED,
  });
  const bench = { player, board, edits: new UndoStack(player) };
  const lens = new Magnifier(bench, home);
  const result = element("p", { class: "challenge-result", role: "status" });
  const cursor = element("p", { class: "visually-hidden", "aria-live": "polite" });
  let isInviting = true;

  /** @type {(message: string, isSolved?: boolean) => void} */
  function say(message, isSolved = false) {
    isInviting = false;
    setText(result, message);
    host.classList.toggle("is-solved", isSolved);
  }

  async function check() {
    const checked = player.setup;
    const work = judge(checked, goal, startOf(setup));
    say(t("Checking…"));
    try {
      while (checked === player.setup) {
        const deadline = performance.now() + SLICE_MILLISECONDS;
        let step = work.next();
        while (!step.done && performance.now() < deadline) step = work.next();
        if (step.done) return say(step.value.message, step.value.isMet);
        await new Promise((resume) => setTimeout(resume));
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(sentences(t("It could not be checked."), error.message));
    }
  }

  const undo = button(t("Undo"), () => bench.edits.undo());
  const again = button(t("Start again"), () => bench.edits.apply(setup));
  const checker = button(t("Check"), check, { class: "button challenge-check" });
  const panel = element(
    "div",
    { class: "challenge-panel" },
    controls,
    numbers,
    element("div", { class: "challenge-buttons" }, checker, undo, again, lens.toggle),
    result,
  );
  const lab = element("div", { class: "challenge-lab" }, stage, panel, cursor);
  const link = /** @type {?HTMLAnchorElement} */ (host.querySelector("a.open-lab"));
  host.append(lab);
  if (link) {
    panel.append(link);
    leadToTheLab(link, player);
  }

  stage.style.aspectRatio = `${home.width} / ${home.height}`;
  stage.style.setProperty("--across", String(home.width));
  Object.assign(board.canvas, { tabIndex: 0 });
  board.canvas.setAttribute("role", "application");
  board.canvas.setAttribute(
    "aria-label",
    t("Your drawing. Arrow keys move the cursor, and Space changes a cell."),
  );
  const tool = drawingTool(bench);
  listenToPointers(board, () => ({
    ...tool,
    press: (cell) =>
      lens.isTooFar && !player.frame.generation ? lens.enlarge(cell) : tool.press?.(cell),
  }));
  listenToKeys(bench, () => tool, cursor);
  keepDrawing(bench, `lifesim-challenge ${host.dataset.lab} ${host.dataset.goal}`);
  function invite() {
    say(lens.isTooFar ? INVITATION_TO_ENLARGE : INVITATION);
    isInviting = true;
  }
  player.watchSetup(invite);
  board.watch(() => {
    if (isInviting && player.frame.generation === 0) invite();
  });
  player.watch(() => setAvailable(undo, bench.edits.past.length > 0));
}
