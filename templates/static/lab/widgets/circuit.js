// Runs the circuits of a figure, and lets the reader switch their inputs.

import { Circuit } from "../engine/circuit.js";
import { t } from "../engine/words.js";
import { queryAll, setText } from "../view/dom.js";

const LEAST_SPEED = 45; // generations a second
const LONGEST_WAIT = 10; // seconds for a change to cross a large circuit
const LONGEST_FRAME = 100; // milliseconds: a slow device falls behind rather than leaps

/** One output's picture. */
class Panel {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.circuit = new Circuit(JSON.parse(root.dataset.panel ?? ""));
    this.path = queryAll(".circuit-cells", root)[0];
    this.label = queryAll(".is-output", root)[0];
  }

  /** @type {(name: string, value: number) => void} */
  set(name, value) {
    this.circuit.set(name, value);
    for (const label of queryAll(".is-input", this.root)) {
      if (label.dataset.name === name) showBit(label, value);
    }
  }

  draw() {
    let path = "";
    for (const { x, y, length } of this.circuit.cells.spans()) {
      path += `M${x} ${y}h${length}v1h-${length}z`;
    }
    this.path.setAttribute("d", path);
    showBit(this.label, this.circuit.output);
  }
}

/** @type {(holder: HTMLElement, bit: number) => void} */
const showBit = (holder, bit) => setText(queryAll("b", holder)[0], String(bit));

/** @type {(button: HTMLElement) => number} */
const bitOf = (button) => Number(button.getAttribute("aria-checked") === "true");

/** @type {(panels: Panel[], numberName?: string) => string} */
function statusOf(panels, numberName) {
  if (!panels.every(({ circuit }) => circuit.isSettled)) return t("The change is on its way…");
  const bits = panels.map(({ circuit }) => circuit.output);
  const readings = panels.map(({ label }, i) => `${label.dataset.name} = ${bits[i]}`).join(", ");
  const number = Number.parseInt(bits.join(""), 2);
  return numberName
    ? t("{readings}, so {name} = {number}", { readings, name: numberName, number })
    : readings;
}

/** @param {HTMLElement} figure */
export function initCircuit(figure) {
  const panels = queryAll("[data-panel]", figure).map((root) => new Panel(root));
  const switches = queryAll(".circuit-switch", figure);
  const [controls, pause, status] = ["controls", "pause", "status"].map(
    (name) => queryAll(`.circuit-${name}`, figure)[0],
  );
  const delay = Math.max(...panels.map(({ circuit }) => circuit.delay));
  const speed = Math.max(LEAST_SPEED, delay / LONGEST_WAIT);
  let isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  let [isInView, request, generationsDue] = [false, 0, 0];

  function draw() {
    for (const panel of panels) panel.draw();
    setText(status, statusOf(panels, figure.dataset.circuit));
  }

  /** @type {(before: number, now: number) => void} */
  function frame(before, now) {
    generationsDue += (Math.min(now - before, LONGEST_FRAME) * speed) / 1000;
    for (; generationsDue >= 1; generationsDue--) {
      for (const { circuit } of panels) circuit.advance();
    }
    draw();
    request = requestAnimationFrame((later) => frame(now, later));
  }

  function updatePlayback() {
    cancelAnimationFrame(request);
    pause.title = pause.ariaLabel = isPlaying ? t("Pause") : t("Play");
    pause.toggleAttribute("data-playing", isPlaying);
    if (isPlaying && isInView) request = requestAnimationFrame((now) => frame(now, now));
  }

  /** While paused, a switch goes straight to its result.
   * @param {HTMLElement} button */
  function flip(button) {
    const bit = 1 - bitOf(button);
    button.setAttribute("aria-checked", String(bit === 1));
    showBit(button, bit);
    for (const panel of panels) {
      panel.set(button.dataset.name ?? "", bit);
      while (!isPlaying && !panel.circuit.isSettled) panel.circuit.advance();
    }
    for (const row of queryAll("[data-row]", figure)) {
      if (row.dataset.row === switches.map(bitOf).join("")) {
        row.setAttribute("aria-current", "true");
      } else row.removeAttribute("aria-current");
    }
    draw();
  }

  for (const button of switches) button.addEventListener("click", () => flip(button));
  pause.addEventListener("click", () => {
    isPlaying = !isPlaying;
    updatePlayback();
  });
  new IntersectionObserver((entries) => {
    isInView = entries[entries.length - 1].isIntersecting;
    updatePlayback();
  }).observe(figure);
  controls.hidden = false;
  draw();
}
