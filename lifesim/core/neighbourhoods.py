"""The 512 blocks of 3 x 3 cells, and the 51 neighbourhoods that Alan Hensel's letters name.

A *block* is a number whose bit n is the nth of its cells in reading order. A *neighbourhood* is
the eight outer cells, however they are turned or mirrored. The letters are as in Golly's help.
"""

from typing import NamedTuple

BLOCKS = range(512)
CENTRE = 1 << 4

_RING = {"N": 1, "NE": 2, "E": 5, "SE": 8, "S": 7, "SW": 6, "W": 3, "NW": 0}  # clockwise, to bits
# Five to eight live neighbours have the letter of their three to no dead ones.
_LIVE = {
    0: {"": ""},
    1: {"c": "NW", "e": "N"},
    2: {"a": "NW N", "c": "NW NE", "e": "N W", "i": "N S", "k": "N SE", "n": "NW SE"},
    3: {
        "a": "W NW N", "c": "SW NW NE", "e": "W N E", "i": "NW N NE", "j": "W N NE",
        "k": "W N SE", "n": "NW N SW", "q": "NW N SE", "r": "NW N S", "y": "NW NE S",
    },
    4: {
        "a": "W NW N NE", "c": "NW NE SE SW", "e": "N E S W", "i": "W NW NE E", "j": "W N E SW",
        "k": "NW N E SW", "n": "NW N NE SW", "q": "W NW N SE", "r": "W NW N E", "t": "NW N NE S",
        "w": "SW W N NE", "y": "NW NE S SW", "z": "NW N S SE",
    },
}  # fmt: skip


class Neighbourhood(NamedTuple):
    """One of the 51, such as 2a. Those of 0 and of 8 neighbours have no letter."""

    neighbours: int
    letter: str
    blocks: tuple[int, ...]  # each orientation, with a dead centre; the first is the one to draw

    def __str__(self) -> str:
        return f"{self.neighbours}{self.letter}"


def _orientations(count: int, live: str) -> tuple[int, ...]:
    """Return the distinct blocks that a ring of neighbours makes when turned and mirrored.

    `live` names the live neighbours by their compass points, or the dead ones if count is over 4.
    """
    ring = [(point in live.split()) == (count <= 4) for point in _RING]
    blocks = (
        sum(ring[(turn + direction * index) % 8] << bit for index, bit in enumerate(_RING.values()))
        for direction in (1, -1)
        for turn in range(0, 8, 2)
    )
    return tuple(dict.fromkeys(blocks))


# By the number of live neighbours, then in the order of the alphabet.
NEIGHBOURHOODS = [
    [
        Neighbourhood(count, letter, _orientations(count, live))
        for letter, live in _LIVE[min(count, 8 - count)].items()
    ]
    for count in range(9)
]
