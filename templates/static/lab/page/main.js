// The entry point. Puts the lab page together, and starts each widget that a page has.

import { Cells } from "../engine/cells.js";
import { clamp } from "../engine/geometry.js";
import { gridOf } from "../engine/setup.js";
import { t } from "../engine/words.js";
import { Catalogue } from "../formats/catalogue.js";
import { DEFAULT_STATE } from "../formats/link.js";
import { loadTools, Toolbox } from "../tools/toolbox.js";
import { Board } from "../view/board.js";
import { showChart } from "../view/chart.js";
import { all, onClick, part, setAvailable } from "../view/dom.js";
import { dismiss, listenForUse, report } from "../view/notice.js";
import { Player } from "../view/player.js";
import { showReadouts } from "../view/readouts.js";
import { jumpProgress, transport } from "../view/transport.js";
import { UndoStack } from "../view/undo.js";
import { showChallenge } from "../widgets/challenge.js";
import { showCircuit } from "../widgets/circuit.js";
import { markExercise, showRuleWidget } from "../widgets/exercises.js";
import { offerLiveRun, showEmbedded } from "../widgets/live.js";
import { stateIn, syncAddress } from "./address.js";
import { offerExports } from "./exports.js";
import { offerFullScreen } from "./full-screen.js";
import { offerImports } from "./imports.js";
import { showPatternMenu } from "./pattern-menu.js";
import { showSettings } from "./settings.js";
import { listenForShortcuts } from "./shortcuts.js";

// A taller or a flatter grid is centred in a stage of this shape.
const STAGE_RATIOS = { tallest: 1, flattest: 2 };
const ZOOM_STEP = 2;

/** @param {Board} board */
function showZoomButtons(board) {
  const { viewport } = board;
  onClick("zoom-in", () => board.zoom(ZOOM_STEP));
  onClick("zoom-out", () => board.zoom(1 / ZOOM_STEP));
  onClick("fit", () => board.fit());
  board.watch(() => {
    setAvailable(part("zoom-out"), viewport.canZoomOut);
    setAvailable(part("zoom-in"), viewport.canZoomIn);
    setAvailable(part("fit"), viewport.canZoomOut || !viewport.grid);
    part("fit").classList.toggle("is-following", viewport.follows);
  });
}

/** @type {(lab: HTMLElement, root: URL) => Promise<void>} */
async function showLab(lab, root) {
  const catalogue = new Catalogue(root);
  const [tools, loadError] = await Promise.all([
    loadTools(),
    catalogue.list().catch((error) => error),
  ]);
  lab.hidden = false;
  const stage = part("stage");
  const state =
    stateIn(location.href, t("This link is damaged, so the lab shows its default run.")) ??
    DEFAULT_STATE;
  const player = new Player(state, [stage, part("transport"), part("results")]);
  const edits = new UndoStack(player);
  const board = new Board(/** @type {HTMLCanvasElement} */ (part("grid")), player);
  part("transport").append(transport(player));
  stage.append(jumpProgress(player));
  listenForUse(lab);
  showReadouts(player, board);
  showChart(player);
  showPatternMenu(player, edits, catalogue);
  showSettings(player, edits);
  new Toolbox(tools, { player, edits, board }, catalogue);
  showZoomButtons(board);
  offerImports(player, edits);
  offerExports(player, catalogue, root);
  offerFullScreen(lab);
  syncAddress(player, edits);
  listenForShortcuts(lab, player);

  onClick("undo", () => edits.undo());
  onClick("redo", () => edits.redo());
  onClick("clear", () => edits.draw(Cells.NONE));
  onClick("dismiss", dismiss);
  player.watch(() => {
    setAvailable(part("undo"), edits.past.length > 0);
    setAvailable(part("redo"), edits.future.length > 0);
  });
  player.watchSetup((setup) => {
    const ratio = gridOf(setup) ? setup.width / setup.height : 1;
    stage.style.aspectRatio = `${clamp(ratio, STAGE_RATIOS.tallest, STAGE_RATIOS.flattest)}`;
  });
  if (loadError) report(loadError);
}

/** @param {URL} root the site's */
export function start(root) {
  for (const lab of all("#lab.lab")) showLab(lab, root);
  for (const host of all("[data-embedded]")) showEmbedded(host, root);
  all(".film-actions").forEach(offerLiveRun);
  all(".challenge[data-goal]").forEach(showChallenge);
  all("[data-circuit]").forEach(showCircuit);
  all("[data-rule-widget]").forEach(showRuleWidget);
  all("[data-exercise]").forEach(markExercise);
}
