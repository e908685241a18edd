// Parses the rules that the lab runs, as lifesim/core/rule.py does, and names those that it cannot.
//
// A block is a number whose bit n is the nth of 3 x 3 cells, in reading order.

import { RULES } from "../simulation.js";
import { ensure, joinSentences, listAlternatives, quote, t, UserError } from "./words.js";

export const CENTRE = 4;

// The eight neighbours clockwise, each with its bit in a block.
const RING = Object.entries({ N: 1, NE: 2, E: 5, SE: 8, S: 7, SW: 6, W: 3, NW: 0 });
// The live neighbours that each of Hensel's letters stands for, as in core/neighbourhoods.py.
// Five to eight live neighbours have the letter of their three to no dead ones.
// biome-ignore format: a count to a line or two
const LETTER_SHAPES = [
  { "": "" },
  { c: "NW", e: "N" },
  { a: "NW N", c: "NW NE", e: "N W", i: "N S", k: "N SE", n: "NW SE" },
  { a: "W NW N", c: "SW NW NE", e: "W N E", i: "NW N NE", j: "W N NE",
    k: "W N SE", n: "NW N SW", q: "NW N SE", r: "NW N S", y: "NW NE S" },
  { a: "W NW N NE", c: "NW NE SE SW", e: "N E S W", i: "W NW NE E", j: "W N E SW",
    k: "NW N E SW", n: "NW N NE SW", q: "W NW N SE", r: "W NW N E", t: "NW N NE S",
    w: "SW W N NE", y: "NW NE S SW", z: "NW N S SE" },
];

/** The eight rotations and reflections of a neighbourhood, as blocks.
 * @type {(count: number, live: string) => number[]} */
function symmetriesOf(count, live) {
  const ring = RING.map(([place]) => Number(live.split(" ").includes(place) === count <= 4));
  return [1, -1].flatMap((way) =>
    [0, 2, 4, 6].map((turn) =>
      RING.reduce((block, [, bit], values) => block | (ring[(turn + way * values) & 7] << bit), 0),
    ),
  );
}

/** By the number of live neighbours, then in the order of the alphabet. Each centre is dead. */
const NEIGHBOURHOODS = Array.from({ length: 9 }, (_, count) =>
  Object.entries(LETTER_SHAPES[Math.min(count, 8 - count)]).map(([letter, live]) => ({
    count,
    letter,
    blocks: symmetriesOf(count, live),
  })),
);

/** The name, such as 2a, of what surrounds a block's centre.
 * @param {number} block */
export function neighbourhoodName(block) {
  const found = NEIGHBOURHOODS.flat().find(({ blocks }) => blocks.includes(block & ~(1 << CENTRE)));
  return `${found?.count}${found?.letter}`;
}

/** @typedef {object} Rule
 * @property {string} code as Golly writes it
 * @property {Uint8Array} table for each block of 3 x 3 cells, the next state of its centre
 * @property {?{birth: number[], survival: number[]}} counts as simulation.js has a rule, or null
 *   if the arrangement of the neighbours matters too */

/** @type {Record<string, string>} */
const NAMES = {
  ...RULES,
  tlife: "B3/S2-i34q",
  thighlife: "B36/S2-i34q",
  tdrylife: "B37/S2-i34q",
  justfriends: "B2-a/S12",
  leaplife: "B2n3/S23-q",
  snowflakes: "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
};

const HALF = "(?:[0-8]-?[aceijknqrtwyz]*)*";
const [BIRTH, SURVIVAL] = [`(?<birth>${HALF})`, `(?<survival>${HALF})`];
const NOTATIONS = [
  `b(?!$)${BIRTH}(?:/s?|s|$)${SURVIVAL}`,
  `s(?!$)${SURVIVAL}(?:/b?|b|$)${BIRTH}`,
  `${SURVIVAL}/b?${BIRTH}`,
  `${BIRTH}/s${SURVIVAL}`,
].map((pattern) => new RegExp(`^${pattern}$`));

/** @type {[RegExp, (values: {rule: string}) => string][]} */
const OTHER_KINDS = [
  [
    /^[bs]?(\d[-a-z\d]*)?\/[bs]?(\d[-a-z\d]*)?\/[cg]?\d+$/,
    (values) => t("The rule {rule} is a multi-state Generations rule.", values),
  ],
  [/^[bs]?[\d/][-a-z\d/]*h$/, (values) => t("The rule {rule} uses a hexagonal grid.", values)],
  [
    /^[bs]?\d*\/?[bs]?\d*v$/,
    (values) => t("The rule {rule} uses the von Neumann neighbourhood.", values),
  ],
  [/^r\d+,c\d+/, (values) => t("The rule {rule} is a Larger than Life rule.", values)],
  [/^map[a-z\d+/=]{6,}$/, (values) => t("The rule {rule} is a MAP rule.", values)],
];

// Golly's suffixes add states that only mark cells.
const MARKED = /(\S)\s*(history|super)\s*$/i;

/** How many states a rule such as LifeHistory or B36/S23Super has. 0 for any other.
 * @param {string} text */
export function markedStateCount(text) {
  const suffix = text.match(MARKED)?.[2].toLowerCase();
  if (!suffix) return 0;
  return suffix === "super" ? 26 : 7;
}

/** @type {(kind: string) => UserError} */
const unsupportedRule = (kind) =>
  new UserError(joinSentences(kind, t("The lab cannot run it, so try it in Golly.")));

/** Parse the birth or survival half of a code into the neighbourhoods of each count.
 * A count that is repeated pools its letters.
 * @param {string} half */
function parseHalf(half) {
  return NEIGHBOURHOODS.map((neighbourhoods, count) => {
    const mentions = half.match(new RegExp(`${count}\\D*`, "g"));
    if (!mentions) return [];
    const letters = [...mentions.join("").replace(/\d/g, "")];
    const known = neighbourhoods.map(({ letter }) => letter);
    const unknownLetter = letters.find((letter) => letter !== "-" && !known.includes(letter));
    const values = { name: `${count}${unknownLetter}`, count, letters: listAlternatives(known) };
    ensure(
      !unknownLetter,
      known[0]
        ? t("There is no neighbourhood {name}: the letter after {count} must be {letters}.", values)
        : t("There is no neighbourhood {name}: {count} takes no letter.", values),
    );
    const isInverse = letters.includes("-") || letters.length === 0;
    return neighbourhoods.filter(({ letter }) => letters.includes(letter) !== isInverse);
  });
}

/** Half a code as Golly writes it, with a minus sign only where that is shorter.
 * @param {ReturnType<typeof parseHalf>} chosen */
function formatHalf(chosen) {
  const terms = chosen.map((listed, count) => {
    const rest = NEIGHBOURHOODS[count].filter((neighbourhood) => !listed.includes(neighbourhood));
    const [letters, others] = [listed, rest].map((group) =>
      group.map(({ letter }) => letter).join(""),
    );
    if (listed.length === 0) return "";
    if (rest.length === 0) return count;
    return letters.length > others.length + 1 ? `${count}-${others}` : `${count}${letters}`;
  });
  return terms.join("");
}

/** Parse a rule's name, or its code in any notation.
 * @type {(text: string) => Rule} */
export function parseRule(text) {
  const normalized = text
    .replace(MARKED, "$1")
    .toLowerCase()
    .replace(/\s/g, "")
    .replaceAll("_", "/");
  const name = normalized.replace(/[^a-z\d]/g, "");
  const notation = Object.hasOwn(NAMES, name) ? NAMES[name].toLowerCase() : normalized;
  const found = NOTATIONS.map((pattern) => notation.match(pattern)?.groups).find(Boolean);
  const values = { rule: quote(text) };
  if (!found) {
    const kind = OTHER_KINDS.find(([shape]) => shape.test(normalized))?.[1];
    if (kind) throw unsupportedRule(kind(values));
    throw new UserError(
      t(
        "The rule {rule} is not one the lab knows. If it has a code like B36/S23, write that.",
        values,
      ),
    );
  }
  if (found.birth.includes("0")) {
    throw unsupportedRule(t("The rule {rule} has B0, a birth with no neighbours.", values));
  }
  const halves = [found.birth, found.survival].map(parseHalf);
  const table = new Uint8Array(512);
  for (const [alive, half] of halves.entries()) {
    for (const block of half.flat().flatMap(({ blocks }) => blocks)) {
      table[block | (alive << CENTRE)] = 1;
    }
  }
  const code = `B${halves.map(formatHalf).join("/S")}`;
  const [birth, survival] = halves.map((half) => half.map((listed) => Number(listed.length > 0)));
  return { code, table, counts: /[a-z]/.test(code) ? null : { birth, survival } };
}

/** @type {(text: string) => string} */
export const ruleCode = (text) => parseRule(text).code;

export const LIFE = parseRule("B3/S23");
