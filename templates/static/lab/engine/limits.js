// The lab's limits. docs/lab.md lists them, and the build links only to runs within them.

import { t } from "./words.js";

export const MIN_SIDE = 3;
export const MAX_SIDE = 512;
/** The side of a soup on the plane. */
export const MAX_SOUP_SIDE = 2048;
export const MAX_GENERATIONS = 100_000;
/** Tiles of 32 x 32 cells that hold a live one. */
export const MAX_TILES = 16_384;
/** How far from the origin a start may reach. */
export const MAX_REACH = 1_000_000;

export const TOO_LARGE = t(
  "The pattern is more than the lab holds: live cells in over {tiles} squares of 32 × 32.",
  { tiles: MAX_TILES },
);
