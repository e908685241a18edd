// Exports a run: as a link, embed code, RLE, PNG or CSV, and as a command.

import { padded } from "../engine/geometry.js";
import { ruleOf } from "../engine/rules.js";
import { DEFAULT_SETUP, gridOf } from "../engine/setup.js";
import { demand, sentences, t } from "../engine/words.js";
import { writeLink } from "../formats/link.js";
import { runRle } from "../formats/rle.js";
import { contextOf, element, field, onClick, part } from "../view/dom.js";
import { attempt, tell } from "../view/notice.js";
import { Painter, shrinkFor } from "../view/painter.js";

/** @import {Setup} from "../engine/setup.js" */
/** @import {Catalogue} from "../formats/catalogue.js" */
/** @import {State} from "../formats/link.js" */
/** @import {Player} from "../view/player.js" */

const PNG_MARGIN = 4;
const PNG_SIDE = 1024;
const DOWNLOAD_MILLISECONDS = 60_000;

/** Whether simulation.js can repeat the run. It knows no plane, flips or Hensel's letters.
 * @type {(setup: Setup) => boolean} */
const isForTheModel = ({ edges, flip, rule }) =>
  edges !== "plane" && flip.length === 0 && ruleOf(rule).counts !== null;

/** The command that repeats a run. Each flag and its value share a span, so they stay on one line.
 * @type {(setup: Setup) => (Node | string)[]} */
function command(setup) {
  const { pattern, width, height, density, seed, edges, rule, generations, flip } = setup;
  const words = [`--pattern ${pattern}`];
  if (pattern === "soup" || gridOf(setup)) {
    words.push(`--size ${width === height ? width : `${width}x${height}`}`);
  }
  if (pattern === "soup") words.push(`--density ${density}`, `--seed ${seed}`);
  words.push(`--edges ${edges}`);
  if (rule !== DEFAULT_SETUP.rule) words.push(`--rule ${rule}`);
  words.push(`--generations ${generations}`, ...flip.map(({ x, y }) => `--flip=${x},${y}`));
  const program = isForTheModel(setup) ? "node simulation.js" : "lifesim run";
  return [program, ...words.flatMap((word) => [" ", element("span", {}, word)])];
}

/** @type {(address: URL) => boolean} */
const isLocal = ({ protocol, hostname }) =>
  protocol === "file:" || ["localhost", "127.0.0.1", "[::1]"].includes(hostname);

/** @type {(page: URL | string, state: State) => string} */
function addressOf(page, state) {
  const link = writeLink(state);
  demand(link, t("This drawing is too large for a link. Save it as RLE instead."));
  return new URL(`#${link}`, page).href;
}

/** @type {(root: URL, state: State, title: string) => string} */
function snippet(root, state, title) {
  const page = part("copy-embed").dataset.page ?? "index.html"; // the one in this language
  const src = addressOf(new URL(`embed/${page}`, root), state);
  const size = { width: "420", height: "500", style: "max-width: 100%; border: 0" };
  return element("iframe", {
    src,
    title: t("{title}, in the Game of Life", { title }),
    ...size,
    loading: "lazy",
  }).outerHTML;
}

/** @type {(player: Player) => string} */
function csv({ run, reached }) {
  const rows = Array.from({ length: reached + 1 }, (_, generation) => {
    const { population, births, deaths } = run.countsAt(generation);
    return `${generation},${population},${births},${deaths}\n`;
  });
  return `generation,population,births,deaths\n${rows.join("")}`;
}

/** Draw the whole grid, or all the cells on the plane, at a whole number of pixels to a cell.
 * @type {(player: Player) => HTMLCanvasElement} */
function picture({ setup, scene }) {
  const painter = new Painter();
  const box = gridOf(setup) ?? padded(scene.cells.plus(scene.before).bounds, PNG_MARGIN);
  painter.paint(scene, box, shrinkFor(box, PNG_SIDE));
  const source = painter.canvas;
  const scale = Math.floor(PNG_SIDE / Math.max(source.width, source.height)) || 1;
  const size = { width: source.width * scale, height: source.height * scale };
  const canvas = Object.assign(element("canvas"), size);
  const context = contextOf(canvas);
  context.imageSmoothingEnabled = false;
  context.drawImage(source, 0, 0, size.width, size.height);
  return canvas;
}

/** @type {(name: string, href: string) => void} */
const download = (name, href) => element("a", { href, download: name }).click();

/** @type {(name: string, text: string) => void} */
function saveText(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  download(name, href);
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/** @type {(text: string, done: string, more?: string) => Promise<void>} */
async function copy(text, done, more = "") {
  try {
    await navigator.clipboard.writeText(text);
    tell(sentences(done, more));
  } catch {
    // Pages served over plain HTTP have no clipboard, and a reader may refuse it.
    field("text").value = text;
    field("text").focus();
    field("text").select();
    const message = t(
      "This browser will not let the lab copy. The text is selected for you to copy.",
    );
    tell(sentences(message, more), field("text").closest("[data-notices]"));
  }
}

/** @type {(player: Player, catalogue: Catalogue, root: URL) => void} */
export function offerExports(player, catalogue, root) {
  function title() {
    const { pattern, seed, cells, credit } = player.setup;
    if (cells) return credit.name || t("Drawing");
    return pattern === "soup"
      ? t("Soup {seed}", { seed: String(seed) })
      : catalogue.titleOf(pattern);
  }
  function stem() {
    const { pattern, cells } = player.setup;
    const words = title()
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [pattern];
    return cells || pattern === "soup" ? words.join("-").slice(0, 60) : pattern;
  }
  const frameName = () => `${stem()}-generation-${player.frame.generation}`;
  function rle() {
    const { setup, frame } = player;
    const credit =
      catalogue.entries.find(({ key }) => key === setup.pattern)?.credit ?? setup.credit;
    const age = frame.generation ? [`Generation ${frame.generation}.`] : [];
    return runRle(setup, frame.cells, { ...credit, comments: [...credit.comments, ...age] });
  }
  /** Handle a button's click once any jump has ended, so that the target generation is saved.
   * @type {(name: string, action: () => void) => void} */
  const onArrival = (name, action) =>
    onClick(name, () => {
      const isWaiting = player.progress !== null;
      if (isWaiting) tell(t("Waiting for generation {generation}…", { generation: player.target }));
      player.onArrival(isWaiting ? () => attempt(action) : action);
    });

  const caveat = isLocal(root)
    ? t("This address works only on this computer. Copy it again once the site is online.")
    : "";
  onClick("copy-link", () =>
    attempt(() => copy(addressOf(location.href, player.state), t("The link is copied."), caveat)),
  );
  onClick("copy-embed", () =>
    attempt(() =>
      copy(snippet(root, player.state, title()), t("The player’s HTML is copied."), caveat),
    ),
  );
  onArrival("copy-rle", () => copy(rle(), t("The RLE is copied.")));
  onArrival("save-rle", () => saveText(`${frameName()}.rle`, rle()));
  onArrival("save-csv", () => saveText(`${stem()}-population.csv`, csv(player)));
  // toBlob waits for the page to be idle, which can take seconds.
  onArrival("save-png", () => download(`${frameName()}.png`, picture(player).toDataURL()));
  player.watchSetup((setup) => {
    part("reproduce").hidden = setup.cells !== null;
    part("by-model").hidden = !isForTheModel(setup);
    part("by-lifesim").hidden = isForTheModel(setup);
    part("command").replaceChildren(...command(setup));
  });
}
