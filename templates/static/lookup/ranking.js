// What a query finds, best first. MiniSearch matches and scores. This says what a word is.

/**
 * @typedef {[kind: string, anchor: string, title: string, text: string, more: string]} IndexRow
 * @typedef {[path: string, language: string, rows: IndexRow[]]} IndexedPage
 * @typedef {object} Findable
 * @property {number} id
 * @property {string} kind "section", "term", or the name of a page's template
 * @property {string} address below the site's root
 * @property {string} language
 * @property {string} page the title of the page that it is on
 * @property {string} title
 * @property {string} names what else it goes by: its folder, and a pattern's apgcode, family and finder
 * @property {string} text
 * @typedef {Findable & {excerpt: string[]}} Found every second piece of the excerpt is a match
 */

/** @type {(pages: IndexedPage[], language: string) => Promise<(query: string) => Found[]>} */
// biome-ignore lint/correctness/noUnusedVariables: box.js calls it
var lifesimRanking = async (pages, language) => {
  const MOST = 40;
  const [BEFORE, EXCERPT] = [30, 160]; // characters
  /** @type {Record<string, number>} */
  const WEIGHTS = { pattern: 1.5, term: 1.4, page: 1.3, run: 0.7, timelapse: 0.7 };
  const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]/u;
  // Invisible marks belong to their word, except the zero-width space and the Persian half-space.
  const WORD =
    /(?:[\p{L}\p{M}\p{N}_]|(?![\u200b\u200c])\p{Cf}|(?<=\p{Nd})[.,\u00a0\u202f](?=\p{Nd}{3}))+/gu;
  const HALF_SPACE = "\u200c";
  const segmenter = Intl.Segmenter && new Intl.Segmenter(undefined, { granularity: "word" });

  /** Each word, and where it starts. @type {(text: string) => [string, number][]} */
  const placedWords = (text) =>
    [...text.matchAll(WORD)].flatMap(({ 0: run, index }) =>
      segmenter && UNSPACED.test(run)
        ? [...segmenter.segment(run)].map((it) => [it.segment, index + it.index])
        : [/** @type {[string, number]} */ ([run, index])],
    );

  /** Without case, accents, a number's separators or the Arabic article. @param {string} word */
  const folded = (word) =>
    /^\w+$/.test(word)
      ? word.toLowerCase()
      : lifesimWords
          .withPlainDigits(lifesimWords.foldForSearch(word))
          .replace(/[., ]/g, "")
          .replace(/^(?:[وبكف]?ال|لل)(?=...)/, "")
          .normalize("NFC");

  /** @param {string} text */
  const wordsOf = (text) => placedWords(text).flatMap(([word]) => folded(word) || []);

  /** Readers often leave out a half-space, so a word that has one is also indexed without it.
   * @param {string} text */
  function wordsToIndex(text) {
    const compounds = text.split(/\s/).filter((word) => word.includes(HALF_SPACE));
    return [...wordsOf(text), ...wordsOf(compounds.join(" ").replaceAll(HALF_SPACE, ""))];
  }

  /** @type {Findable[]} */
  const all = [];
  for (const [path, language, rows] of pages) {
    const steps = path.split("/");
    for (const [kind, anchor, title, text, more] of rows) {
      const file = steps.map(encodeURIComponent).join("/");
      const address = anchor ? `${file}#${encodeURIComponent(anchor)}` : file;
      const names = anchor ? "" : `${steps.at(-2) ?? ""} ${more}`;
      all.push({ id: all.length, kind, address, language, page: rows[0][2], title, names, text });
    }
  }

  const MiniSearch = Reflect.get(globalThis, "MiniSearch");
  const engine = new MiniSearch({
    fields: ["title", "names", "text"],
    tokenize: wordsToIndex,
    processTerm: (/** @type {string} */ word) => word,
    searchOptions: {
      tokenize: (/** @type {string} */ word) => [word],
      boost: { title: 6, names: 3 },
      weights: { prefix: 0.5, fuzzy: 0.45 },
    },
  });
  await engine.addAllAsync(all, { chunkSize: 200 });

  // A number or an apgcode that is one character off is another one, and no slip.
  /** @param {string} word */
  const mayBeMistyped = (word) => word.length > 2 && !/\d/.test(word);

  /** To MiniSearch, two letters in the wrong order are two slips. @param {string} word */
  const swapsOf = (word) =>
    [...word.slice(1)].map((next, at) => word.slice(0, at) + next + word[at] + word.slice(at + 2));

  /** In many languages a plural is one letter longer. @param {string} word */
  const singularOf = (word) => (/^\D{3,}s$|^\D{7,}$/.test(word) ? [word.slice(0, -1)] : []);

  /** A word may be unfinished, but "period 3" does not ask for period 30. @param {string} word */
  const asTyped = (word) => ({
    combineWith: "OR",
    queries: [{ queries: [word], prefix: /\D/.test(word) }, ...singularOf(word)],
  });

  /** @param {string} word */
  const withOneSlip = (word) =>
    mayBeMistyped(word)
      ? {
          combineWith: "OR",
          queries: [{ queries: [word], prefix: true, fuzzy: 1 }, ...swapsOf(word)],
        }
      : asTyped(word);

  /** @typedef {{id: number, score: number, terms: string[]}} Match */

  /** @type {string[]} */
  const plainTexts = [];

  /** Its words in a row, each with a space after it if its script has them. @param {string} text */
  const plain = (text) =>
    wordsOf(text)
      .map((it) => (UNSPACED.test(it) ? it : `${it} `))
      .join("");

  /** @param {Findable} it */
  function plainTextOf({ id, title, text, names }) {
    plainTexts[id] ??= ` ${plain(`${title}\n${text}\n${names}`)}`;
    return plainTexts[id];
  }

  /** Favours a title that is what was asked for, the words in a row, and the reader's language.
   * @type {(words: string[], queryFor: (word: string) => object) => Match[]} */
  function matches(words, queryFor) {
    const phrase = ` ${plain(words.join(" "))}`;
    /** @type {Match[]} */
    const found = engine.search({ combineWith: "AND", queries: words.map(queryFor) });
    for (const match of found.slice(0, 500)) {
      const it = all[match.id];
      const title = wordsOf(it.title);
      const matched = title.filter((word) => match.terms.includes(word)).length;
      const share = Math.min(matched, words.length) / (title.length || 1);
      const isOurLanguage = it.language.split("-")[0] === language.split("-")[0];
      match.score *= (WEIGHTS[it.kind] ?? 1) * (1 + 2 * share ** 2) * (isOurLanguage ? 1.5 : 1);
      if (title.join(" ") === words.join(" ")) match.score *= 2;
      if (words.length > 1 && plainTextOf(it).includes(phrase)) match.score *= 4;
    }
    return found.sort((one, other) => other.score - one.score);
  }

  /** German joins words, and Chinese may be cut into other words in a query than in a sentence.
   * @type {(words: string[]) => Match[]} */
  function insideWords(words) {
    if (!words.every((it) => UNSPACED.test(it) || (it.length > 3 && !/\d/.test(it)))) return [];
    return all
      .map(plainTextOf)
      .map((text, id) => ({ id, terms: words, places: words.map((it) => text.indexOf(it)) }))
      .filter(({ places }) => !places.includes(-1))
      .map((it) => ({ ...it, score: -Math.max(...it.places) }))
      .sort((one, other) => other.score - one.score);
  }

  /** @type {(text: string, terms: string[]) => string[]} */
  function excerptOf(text, terms) {
    const words = placedWords(text);
    /** @type {(word: string) => boolean} */
    const isHit = (word) => terms.some((it) => word === it || (it[3] && word.includes(it)));
    const hits = words.filter(([word]) => isHit(folded(word)));
    const first = hits[0]?.[1] ?? 0;
    let at = first < 2 * BEFORE ? 0 : (words.find(([, it]) => it >= first - BEFORE)?.[1] ?? 0);
    const end = words.find(([, it]) => it >= at + EXCERPT)?.[1] ?? text.length;
    const pieces = [at ? "… " : ""];
    for (const [word, start] of hits.filter(([, it]) => it < end)) {
      pieces.push(pieces.pop() + text.slice(at, start), word, "");
      at = start + word.length;
    }
    return [...pieces.slice(0, -1), pieces.at(-1) + text.slice(at, end) + (text[end] ? "…" : "")];
  }

  return (query) => {
    const words = [...new Set(wordsOf(query))];
    if (!words.length) return [];
    let found = matches(words, asTyped);
    if (found.length < MOST) {
      const known = new Set(found.map((it) => it.id));
      found.push(...insideWords(words).filter((it) => !known.has(it.id)));
    }
    // Only now, or "rake" would find every "make" and "take".
    if (!found.length) found = matches(words, withOneSlip);
    return found
      .slice(0, MOST)
      .map(({ id, terms }) => ({ ...all[id], excerpt: excerptOf(all[id].text, terms) }));
  };
};
