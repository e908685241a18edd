// The stamps to choose from: the catalogue's patterns and the reader's own.

import { Cells } from "../engine/cells.js";
import { ORIGIN } from "../engine/geometry.js";
import { unwrapped } from "../engine/setup.js";
import { demand, quoted, sentences, t } from "../engine/words.js";
import { readPattern } from "../formats/read-pattern.js";
import { SavedPatterns } from "../formats/saved-patterns.js";
import { patternRle } from "../formats/write-rle.js";
import { element, field, onClick, optionGroups, part } from "../view/dom.js";
import { attempt, report, tell } from "../view/notice.js";
import { Painter, shrinkFor } from "../view/painter.js";

/** @import {Catalogue} from "../formats/catalogue.js" */
/** @import {Player} from "../view/player.js" */
/** @typedef {object} Stamps
 * @property {Cells} held the chosen stamp, as the reader has turned it
 * @property {(cells: Cells) => void} hold
 * @property {(cells: Cells) => void} holdCopy put a copied region on the menu, and choose it
 * @property {() => void} onChange
 */

const [OWN, COPY, FIRST] = ["own:", "copy:", "glider"];
const PREVIEW_SIDE = 64;

/** @type {(player: Player, catalogue: Catalogue, selected: () => Cells | undefined) => Stamps} */
export function stampMenu(player, catalogue, selected) {
  const menu = field("stamp");
  const painter = new Painter(/** @type {HTMLCanvasElement} */ (part("stamp-preview")));
  const saved = new SavedPatterns();
  let copied = Cells.NONE;
  let heldChoice = FIRST;
  /** @type {Stamps} */
  const stamps = {
    held: Cells.NONE,
    hold(picture) {
      const cells = picture.placedAt(ORIGIN);
      stamps.held = cells;
      heldChoice = menu.value;
      part("delete").hidden = !heldChoice.startsWith(OWN);
      painter.paint({ cells, before: cells }, cells.bounds, shrinkFor(cells.bounds, PREVIEW_SIDE));
      stamps.onChange();
    },
    holdCopy(cells) {
      copied = cells;
      list(COPY);
    },
    onChange() {},
  };

  async function choose() {
    const choice = menu.value || FIRST;
    const own = saved.patterns.find(({ name }) => OWN + name === choice);
    if (own || choice === COPY) return stamps.hold(own ? readPattern(own.rle).cells : copied);
    const cells = await catalogue.cellsOf(choice);
    if (choice === (menu.value || FIRST)) stamps.hold(cells);
  }

  /** @param {string} choice */
  function list(choice) {
    const own = saved.patterns.map(({ name }) => new Option(name, OWN + name));
    if (!copied.isEmpty) own.unshift(new Option(t("What you copied"), COPY));
    menu.replaceChildren(...optionGroups(catalogue.entries));
    if (own.length > 0) menu.prepend(element("optgroup", { label: t("Your own") }, ...own));
    menu.value = choice;
    choose().catch(report);
  }

  function keep() {
    const name = field("name").value.trim();
    const region = selected();
    const cells = region ?? unwrapped(player.setup, player.frame.cells);
    demand(name, t("Give the stamp a name."));
    demand(
      !cells.isEmpty,
      region
        ? t("The selection has no live cells to save.")
        : t("The grid has no live cells to save."),
    );
    saved.add({ name, rle: patternRle(cells) });
    list(OWN + name);
    field("name").value = "";
    const named = { name: quoted(name) };
    if (saved.fault)
      tell(sentences(saved.fault, t("{name} is a stamp until you leave this page.", named)));
    else tell(t("{name} is saved in this browser. Choose the Stamp tool to use it.", named));
  }

  menu.addEventListener("change", () =>
    choose().catch((error) => {
      menu.value = heldChoice;
      report(error);
    }),
  );
  onClick("delete", () => {
    const name = menu.value.slice(OWN.length);
    if (!confirm(t("Delete the stamp {name}?", { name: quoted(name) }))) return;
    saved.remove(name);
    list(FIRST);
    menu.focus();
  });
  part("keep").addEventListener("submit", (event) => {
    event.preventDefault();
    player.onArrival(() => attempt(keep));
  });
  list(FIRST);
  return stamps;
}
