// The fields that set up a run.

import { MIN_SIDE } from "../engine/limits.js";
import { ruleCode } from "../engine/rules.js";
import {
  longestSide,
  readDensity,
  readGenerations,
  readSeed,
  readSide,
  resized,
  withEdges,
  withPattern,
} from "../engine/setup.js";
import { point, readingsOf, t, withPlainDigits } from "../engine/words.js";
import { all, field, onClick, part } from "../view/dom.js";
import { attempt } from "../view/notice.js";

/** @import {Setup} from "../engine/setup.js" */
/** @import {Player} from "../view/player.js" */
/** @import {UndoStack} from "../view/undo.js" */

// New seeds are short enough to read out to a class.
const NEW_SEEDS = 1_000_000;

/** Convert a number as the reader typed it to the form that a link has. Of the two readings
 * of "1.256", the one that `suits` the field is taken.
 * @type {(text: string, suits: (number: number) => boolean) => string} */
const typed = (text, suits) =>
  String(
    readingsOf(
      withPlainDigits(text)
        .replace(/[\s'’٬]/g, "")
        .replace("٫", point),
    ).find(suits),
  );

/** @param {Setup} setup */
function withTypedSize(setup) {
  const height = readSide(field("rows").value, setup.edges);
  const width = field("square").checked ? height : readSide(field("columns").value, setup.edges);
  return resized(setup, { width, height });
}

/** What each field does to the setup.
 * @type {Record<string, (setup: Setup, text: string) => Setup>} */
const CHANGES = {
  edges: withEdges,
  density: (setup, text) => ({
    ...setup,
    density: readDensity(typed(text, (number) => number <= 1)),
  }),
  seed: (setup, text) => ({ ...setup, seed: readSeed(text) }),
  rows: withTypedSize,
  columns: withTypedSize,
  rule: (setup, text) => ({ ...setup, rule: ruleCode(text) }),
  "rule-name": (setup, name) => ({ ...setup, rule: ruleCode(name) }),
};

/** @param {Setup} setup */
function fillFields({ pattern, edges, density, seed, width, height, rule, generations }) {
  const names = all("option:enabled", part("rule-name")).map((option) => option.textContent);
  const values = {
    edges,
    density: String(density).replace(".", point),
    seed,
    rule,
    generations,
    rows: height,
    columns: width,
    "rule-name": names.find((name) => ruleCode(name) === rule) ?? "",
  };
  for (const [name, value] of Object.entries(values)) {
    field(name).value = String(value);
    field(name).removeAttribute("aria-invalid");
  }
  field("density").disabled = pattern !== "soup";
  field("seed").disabled = pattern !== "soup";
  if (width !== height) field("square").checked = false;
  const hasSize = edges !== "plane" || pattern === "soup";
  field("square").disabled = !hasSize;
  for (const name of ["rows", "columns"]) {
    Object.assign(field(name), { min: MIN_SIDE, max: longestSide(edges), disabled: !hasSize });
    if (!hasSize) field(name).value = "";
  }
  field("columns").disabled ||= field("square").checked;
}

/** Refused text stays in its box, to be corrected. A menu goes back to the value in force.
 * @type {(player: Player, name: string, action: (text: string) => void) => void} */
function onChange(player, name, action) {
  const input = field(name);
  input.addEventListener("change", () => {
    if (attempt(() => action(input.value.trim()))) return;
    if (input.matches("select")) fillFields(player.setup);
    else input.setAttribute("aria-invalid", "true");
  });
}

/** @param {Player} player */
function showSpeed(player) {
  const menu = field("speed");
  onChange(player, "speed", (text) => player.setSpeed(Number(text)));
  let shown = 0;
  player.watch(() => {
    if (shown === player.speed) return;
    shown = player.speed;
    // A link may ask for a speed that is not on the menu.
    if (!menu.querySelector(`[value="${shown}"]`))
      menu.append(new Option(t("{speed}/s", { speed: shown }), `${shown}`));
    menu.value = String(shown);
  });
}

/** @type {(player: Player, edits: UndoStack) => void} */
export function showSettings(player, edits) {
  field("square").checked = true;

  for (const [name, change] of Object.entries(CHANGES)) {
    onChange(player, name, (text) => {
      const setup = change(player.setup, text);
      if (setup.rule === player.setup.rule) edits.open(setup);
      else edits.apply(setup);
    });
  }
  onChange(player, "generations", (text) =>
    player.setLength(readGenerations(typed(text, Number.isInteger))),
  );
  field("square").addEventListener("change", () => {
    const { setup } = player;
    if (field("square").checked && setup.width !== setup.height) {
      attempt(() => edits.apply(withTypedSize(setup)));
    }
    fillFields(player.setup);
  });
  onClick("new-soup", () => {
    const seed = Math.floor(Math.random() * NEW_SEEDS);
    attempt(() => edits.open({ ...withPattern(player.setup, "soup"), seed }));
  });

  player.watchSetup(fillFields);
  showSpeed(player);
}
