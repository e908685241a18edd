// Why a cell lives or dies: its neighbours, and the clause of the rule that applies.

import { contains, modulo } from "./geometry.js";
import { CENTRE, neighbourhoodName } from "./rules.js";
import { joinSentences, listAlternatives, t, tn } from "./words.js";

/** @import {Cells} from "./cells.js" */
/** @import {Box, Point} from "./geometry.js" */
/** @import {Rule} from "./rules.js" */

/** A cell and its eight neighbours, row by row. Those beyond a dead edge are null.
 * @type {(cell: Point, grid: ?Box, wrap: boolean) => (?Point)[]} */
export function neighbourhoodOf(cell, grid, wrap) {
  return Array.from({ length: 9 }, (_, i) => {
    const place = { x: cell.x + (i % 3) - 1, y: cell.y + Math.floor(i / 3) - 1 };
    if (!grid || contains(grid, place)) return place;
    return wrap ? { x: modulo(place.x, grid.width), y: modulo(place.y, grid.height) } : null;
  });
}

/** @type {(cells: Cells, places: (?Point)[]) => number[]} */
export const statesAt = (cells, places) => places.map((place) => (place ? cells.at(place) : 0));

/** @type {(alive: number, next: number, name: string, rule: Rule) => string} */
function letterClause(alive, next, name, rule) {
  const at = { name, half: rule.code.split("/")[alive] };
  if (alive) {
    return next
      ? t("It survives: its neighbourhood is {name}, which {half} includes.", at)
      : t("It dies: its neighbourhood is {name}, which {half} leaves out.", at);
  }
  return next
    ? t("It is born: its neighbourhood is {name}, which {half} includes.", at)
    : t("It stays dead: its neighbourhood is {name}, which {half} leaves out.", at);
}

/** @type {(alive: number, next: number, count: number, counts: number[]) => string} */
function countClause(alive, next, count, counts) {
  const allowedCounts = [...counts.keys()].filter((neighbours) => counts[neighbours]);
  const at = { counts: listAlternatives(allowedCounts.map(String)) };
  if (allowedCounts.length === 0) {
    return alive
      ? t("It dies: this rule has no survival.")
      : t("It stays dead: this rule has no birth.");
  }
  if (!alive) {
    return next
      ? t("It is born: birth needs {counts}.", at)
      : t("It stays dead: birth needs {counts}.", at);
  }
  if (next) return t("It survives: survival needs {counts}.", at);
  if (count < allowedCounts[0]) return t("It dies of isolation: survival needs {counts}.", at);
  if (count > allowedCounts[allowedCounts.length - 1]) {
    return t("It dies of crowding: survival needs {counts}.", at);
  }
  return t("It dies: survival needs {counts}.", at);
}

/** The next state of the middle one of nine cells, and the reason in words, which name it `cell`.
 * @type {(cells: number[], rule: Rule, cell: string) => {next: number, why: string}} */
export function explainCell(cells, rule, cell) {
  const block = cells.reduce((bits, state, at) => bits | (state << at), 0);
  const [alive, next] = [cells[CENTRE], rule.table[block]];
  const count = cells.reduce((sum, cell) => sum + cell) - alive;
  const facts = alive
    ? tn(
        "{cell} is alive and has {n} live neighbour.",
        "{cell} is alive and has {n} live neighbours.",
        count,
        { cell },
      )
    : tn(
        "{cell} is dead and has {n} live neighbour.",
        "{cell} is dead and has {n} live neighbours.",
        count,
        { cell },
      );
  const clause = rule.counts
    ? countClause(alive, next, count, rule.counts[alive ? "survival" : "birth"])
    : letterClause(alive, next, neighbourhoodName(block), rule);
  return { next, why: joinSentences(facts, clause) };
}

/** A grid's rows and columns are counted from 1, at the top left. The plane has no first row.
 * @type {(cell: Point, grid: ?Box) => string} */
export const cellName = ({ x, y }, grid) =>
  grid
    ? t("Row {row}, column {column}", { row: y + 1, column: x + 1 })
    : t("The cell at x = {x}, y = {y}", { x, y });
