// Patterns that are pasted, dropped or opened.

import { gridOf } from "../engine/setup.js";
import { quoted, sentences, sizeText, t } from "../engine/words.js";
import {
  decode,
  MAX_FILE_SIZE,
  readPattern,
  TOO_LONG,
  withImport,
} from "../formats/pattern-file.js";
import { field, onClick, part } from "../view/dom.js";
import { attempt, tell, tellByTheGrid } from "../view/notice.js";
import { isTyping } from "./shortcuts.js";

/** @import {Player} from "../view/player.js" */
/** @import {UndoStack} from "../view/undo.js" */

/** @type {(player: Player, edits: UndoStack) => void} */
export function offerImports(player, edits) {
  /** @param {string} text */
  function load(text) {
    const pattern = readPattern(text);
    const setup = withImport(player.setup, pattern);
    edits.open(setup);
    const { name } = setup.credit;
    const at = { name: quoted(name), size: sizeText(setup), rule: setup.rule };
    const onGrid = name
      ? t("Loaded {name} on a {size} grid, with the rule {rule}.", at)
      : t("Loaded the pattern on a {size} grid, with the rule {rule}.", at);
    const onPlane = name
      ? t("Loaded {name} on the plane, with the rule {rule}.", at)
      : t("Loaded the pattern on the plane, with the rule {rule}.", at);
    const { otherLine } = pattern;
    const leftOut = otherLine
      ? t("Line {line} has another pattern, which was left out. Load it on its own.", {
          line: String(otherLine),
        })
      : "";
    tellByTheGrid(sentences(gridOf(setup) ? onGrid : onPlane, leftOut));
    part("stage").scrollIntoView({ block: "nearest" });
  }

  /** @param {File} file */
  function open(file) {
    if (file.size > MAX_FILE_SIZE) return tell(TOO_LONG);
    file.arrayBuffer().then(
      (bytes) => attempt(() => load(decode(new Uint8Array(bytes)))),
      () => tell(t("The browser could not read {name}.", { name: quoted(file.name) })),
    );
  }

  /** @type {(event: Event, data: ?DataTransfer) => void} */
  function receive(event, data) {
    if (!data || (isTyping(event) && data.files.length === 0)) return;
    event.preventDefault();
    if (data.files.length > 0) open(data.files[0]);
    else attempt(() => load(data.getData("text/plain")));
  }

  const chooser = field("file");
  onClick("load", () => attempt(() => load(field("text").value)));
  onClick("open", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) open(chooser.files[0]);
    chooser.value = ""; // or the same file could not be opened twice
  });
  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => receive(event, event.dataTransfer));
  player.watchSetup(({ credit: { name, author, comments } }) => {
    const lines = [name, author, ...comments].filter(Boolean);
    Object.assign(part("credit"), { textContent: lines.join("\n"), hidden: lines.length === 0 });
  });
}
