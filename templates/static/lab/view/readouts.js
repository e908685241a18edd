// The lab page's numbers and verdict, and the key to the grid's colours.

import { MAX_GENERATIONS } from "../engine/limits.js";
import { outcomeOf, totalsOf } from "../engine/outcome.js";
import { formatNumber, formatSize, joinSentences, t, tn } from "../engine/words.js";
import { labElement, labInput, onClick, setText } from "./dom.js";
import { showNoticeByGrid } from "./notice.js";

/** @import {Board} from "./board.js" */
/** @import {Player} from "./player.js" */

const LOOK_FURTHER_FACTOR = 10;
const AT_THE_EDGE = t(
  "Cells have reached the edge, so the edge may decide their fate. Choose “None” for the edges to see the pattern’s own.",
);

/** @type {(player: Player) => boolean} */
const endsUndecided = ({ reached, setup, outcome }) =>
  reached === setup.generations && !outcome.cycle && outcome.settledAt === null;

/** @type {(player: Player) => string} */
function summaryText(player) {
  const { run, reached, setup } = player;
  const { initial, peak, peakGeneration, births, deaths } = totalsOf(run, reached);
  if (reached === 0) return tn("It starts with {n} cell.", "It starts with {n} cells.", initial);
  const hasTouchedEdge = setup.pattern !== "soup" && run.edgeContact < reached;
  const isAtLimit = reached >= MAX_GENERATIONS && endsUndecided(player);
  const counts = {
    births: tn("{n} birth", "{n} births", births),
    deaths: tn("{n} death", "{n} deaths", deaths),
  };
  return joinSentences(
    peak > initial
      ? tn(
          "It starts with {n} cell and peaks at {peak} in generation {generation}.",
          "It starts with {n} cells and peaks at {peak} in generation {generation}.",
          initial,
          { peak, generation: peakGeneration },
        )
      : tn(
          "It starts with {n} cell and has never had more.",
          "It starts with {n} cells and has never had more.",
          initial,
        ),
    t("By generation {generation}: {births}, {deaths}.", { generation: reached, ...counts }),
    hasTouchedEdge ? AT_THE_EDGE : "",
    isAtLimit
      ? t("The lab stops looking for a repeat at {most} generations.", { most: MAX_GENERATIONS })
      : "",
  );
}

/** @type {(player: Player) => string} */
function comparisonText({ original, originalCells, frame, reached, isMoving }) {
  if (!original || !originalCells) return "";
  const differing = frame.cells.xor(originalCells).population;
  const { population } = original.countsAt(frame.generation);
  const { verdict } = outcomeOf(original, reached, isMoving);
  return joinSentences(
    differing
      ? tn("The two runs differ in {n} cell.", "The two runs differ in {n} cells.", differing)
      : t("The two runs are the same, and will stay so."),
    tn(
      "The original (dashed) has {n} cell. {verdict}.",
      "The original (dashed) has {n} cells. {verdict}.",
      population,
      { verdict },
    ),
  );
}

/** @type {(player: Player, board: Board) => void} */
function showKey({ activity, original }, { block }) {
  const showsCells = !activity && !original;
  labElement("key").hidden = !showsCells || block > 1;
  labElement("shade-key").hidden = !showsCells || block === 1;
  setText(
    labElement("shade-key"),
    t("A dot is {size} cells", { size: formatSize({ width: block, height: block }) }),
  );
  labElement("difference-key").hidden = Boolean(activity || !original);
  labElement("scale").hidden = !activity;
}

/** @type {(player: Player, board: Board) => void} */
export function initReadouts(player, board) {
  board.watch(() => showKey(player, board));
  const activitySwitch = labInput("activity");
  activitySwitch.addEventListener("change", () => player.showActivity(activitySwitch.checked));
  onClick("longer", () => {
    player.setLength(
      Math.min(MAX_GENERATIONS, LOOK_FURTHER_FACTOR * (player.setup.generations || 1)),
    );
    player.goTo(player.setup.generations);
    labElement("timeline").focus({ preventScroll: true });
  });
  let shownError = "";
  player.watchThrottled(() => {
    const { frame, run, activity, error, reached } = player;
    const numbers = { generation: frame.generation, ...run.countsAt(frame.generation) };
    for (const [name, number] of Object.entries(numbers)) {
      setText(labElement(name), formatNumber(number));
    }
    setText(labElement("verdict"), player.outcome.verdict);
    setText(labElement("summary"), summaryText(player));
    setText(labElement("comparison"), comparisonText(player));
    labElement("longer").hidden = !endsUndecided(player) || reached === MAX_GENERATIONS;
    activitySwitch.checked = activity !== null;
    if (activity) {
      const { top, isPassed } = activity.scale;
      setText(
        labElement("scale-top"),
        isPassed ? t("{count}+ changes", { count: top }) : tn("{n} change", "{n} changes", top),
      );
    }
    if (error && error !== shownError) showNoticeByGrid(error);
    shownError = error;
  });
}
