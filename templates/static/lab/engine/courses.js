// Whether things that move in straight lines can ever meet. As in lifesim/core/courses.py.

import { appendTo } from "./cells.js";

/** @import {Box, Point} from "./geometry.js" */
/** @typedef {{box: Box, period: number, shift: Point}} Course The box holds every phase. */

/** Objects with this many dead cells between them cannot affect each other. */
export const GAP = 2;
const COMPASS = [-1, 0, 1]
  .flatMap((x) => [-1, 0, 1].map((y) => ({ x, y })))
  .filter(({ x, y }) => x || y);

/** @type {(course: Course) => boolean} */
export const moves = ({ shift }) => Boolean(shift.x || shift.y);

/** How far a box reaches in a direction.
 * @type {(box: Box, way: Point) => number} */
const reach = ({ x, y, width, height }, way) =>
  way.x * (way.x > 0 ? x + width - 1 : x) + way.y * (way.y > 0 ? y + height - 1 : y);

/** Two things never meet if a line parts them and their drift does not lead back across it.
 * @type {(these: Course[], those: Course[]) => boolean} each all of one velocity */
function groupsMayMeet(these, those) {
  const [[ours], [theirs]] = [these, those];
  const x = ours.shift.x * theirs.period - theirs.shift.x * ours.period;
  const y = ours.shift.y * theirs.period - theirs.shift.y * ours.period;
  const ways = [...COMPASS, { x: y, y: -x }, { x: -y, y: x }].filter(
    (way) => way.x * x + way.y * y >= 0,
  );
  const fronts = those.map(({ box }) => ways.map((way) => reach(box, way)));
  const farthest = fronts.reduce((most, front) =>
    most.map((distance, i) => Math.max(distance, front[i])),
  );
  return these.some(({ box }) => {
    const back = ways.map(
      (way) => -reach(box, { x: -way.x, y: -way.y }) - GAP * (Math.abs(way.x) + Math.abs(way.y)),
    );
    /** @type {(front: number[]) => boolean} */
    const isClearOf = (front) => front.some((distance, i) => back[i] > distance);
    return !isClearOf(farthest) && !fronts.every(isClearOf);
  });
}

/** Whether any two objects of different velocities may ever touch.
 * @param {Course[]} courses */
export function mayMeet(courses) {
  /** @type {Map<string, Course[]>} */
  const byVelocity = new Map();
  for (const course of courses) {
    const key = `${course.shift.x / course.period},${course.shift.y / course.period}`;
    appendTo(byVelocity, key, course);
  }
  const groups = [...byVelocity.values()];
  return groups.some(
    (these) =>
      moves(these[0]) && groups.some((those) => these !== those && groupsMayMeet(these, those)),
  );
}
