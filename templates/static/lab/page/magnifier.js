// Moves a challenge's camera between its whole window and a part large enough to draw in.

import { centredOn, covers, middle, padded } from "../engine/geometry.js";
import { t } from "../engine/words.js";
import { element, setAvailable, setText } from "../view/dom.js";

/** @import {Box, Point} from "../engine/geometry.js" */
/** @import {Bench} from "../view/grid-input.js" */

// A cell's side in CSS pixels: the least that a pointer can pick out, and what suits a finger.
const CELL = { least: 12, enlarged: 24 };

export class Magnifier {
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
