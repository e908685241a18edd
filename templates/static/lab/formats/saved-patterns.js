// The reader's own patterns, in the browser's storage. docs/lab.md gives the format.

import { ensure, quote, t } from "../engine/words.js";

/** @typedef {{name: string, rle: string}} SavedPattern */

const KEY = "lifesim.patterns";
const VERSION = 1;

/** @type {(entry: any) => boolean} */
const isSaved = (entry) => typeof entry?.name === "string" && typeof entry.rle === "string";

export class SavedPatterns {
  /** @type {SavedPattern[]} */
  patterns = [];
  /** @type {?string} Why storage cannot be used. From then on, patterns are only in memory. */
  error = null;

  constructor() {
    this.#read();
  }

  /** @param {SavedPattern} pattern */
  add(pattern) {
    this.#read(); // another tab may have saved since
    ensure(
      this.patterns.every(({ name }) => name !== pattern.name),
      t("You already have a stamp named {name}. Choose another name.", {
        name: quote(pattern.name),
      }),
    );
    this.#write([...this.patterns, pattern]);
  }

  /** @param {string} name */
  remove(name) {
    this.#read();
    this.#write(this.patterns.filter((pattern) => pattern.name !== name));
  }

  #read() {
    this.#useStorage(() => {
      const stored = JSON.parse(localStorage.getItem(KEY) ?? '{"version":1,"patterns":[]}');
      const isReadable = stored?.version === VERSION && Array.isArray(stored.patterns);
      if (!isReadable || !stored.patterns.every(isSaved)) throw new SyntaxError("unknown format");
      this.patterns = stored.patterns;
    });
  }

  /** @param {SavedPattern[]} patterns */
  #write(patterns) {
    this.patterns = patterns;
    this.#useStorage(() =>
      localStorage.setItem(KEY, JSON.stringify({ version: VERSION, patterns })),
    );
  }

  /** @param {() => void} action */
  #useStorage(action) {
    if (this.error) return;
    try {
      action();
    } catch (error) {
      this.error =
        error instanceof SyntaxError
          ? t("The lab cannot read the patterns saved in this browser, and has left them alone.")
          : t("This browser’s storage is full or turned off.");
    }
  }
}
