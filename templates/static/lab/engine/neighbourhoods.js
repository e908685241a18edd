// The neighbourhoods that Alan Hensel's letters name, as in lifesim/core/neighbourhoods.py.
// A block is a number whose bit n is the nth of 3 x 3 cells, in reading order.

export const CENTRE = 4;

// Clockwise, with their bits.
const RING = Object.entries({ N: 1, NE: 2, E: 5, SE: 8, S: 7, SW: 6, W: 3, NW: 0 });
// Five to eight live neighbours have the letter of their three to no dead ones.
// biome-ignore format: a count to a line or two
const LIVE = [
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
function waysRound(count, live) {
  const ring = RING.map(([place]) => Number(live.split(" ").includes(place) === count <= 4));
  return [1, -1].flatMap((way) =>
    [0, 2, 4, 6].map((turn) =>
      RING.reduce((block, [, bit], at) => block | (ring[(turn + way * at) & 7] << bit), 0),
    ),
  );
}

/** By the number of live neighbours, then in the order of the alphabet. Each centre is dead. */
export const NEIGHBOURHOODS = Array.from({ length: 9 }, (_, count) =>
  Object.entries(LIVE[Math.min(count, 8 - count)]).map(([letter, live]) => ({
    count,
    letter,
    blocks: waysRound(count, live),
  })),
);

/** The name, such as 2a, of what surrounds a block's centre.
 * @param {number} block */
export function neighbourhoodName(block) {
  const found = NEIGHBOURHOODS.flat().find(({ blocks }) => blocks.includes(block & ~(1 << CENTRE)));
  return `${found?.count}${found?.letter}`;
}
