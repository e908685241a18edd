"""Rules: which neighbourhoods give birth, and which let a cell survive."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lifesim.core.neighbourhoods import CENTRE, NEIGHBOURHOODS, Neighbourhood
from lifesim.errors import LifesimError


@dataclass(frozen=True, repr=False)
class Rule:
    """A table of 512 bits, one for each block of 3 x 3 cells: is its centre alive next?

    A block fares the same however it is turned or mirrored, and an empty one stays empty.
    """

    table: int

    def lives(self, block: int) -> bool:
        """The table's entry. Bit n of a block is its nth cell, in reading order."""
        return bool(self.table >> block & 1)

    def live_neighbourhoods(self, neighbours: int, alive: bool) -> list[Neighbourhood]:
        """The neighbourhoods of this count that leave a live cell, or a dead one, alive."""
        return [
            it for it in NEIGHBOURHOODS[neighbours] if self.lives(it.blocks[0] | CENTRE * alive)
        ]

    @property
    def is_totalistic(self) -> bool:
        """Whether only the number of live neighbours matters, as in B3/S23."""
        return not _LETTER.search(str(self))

    def __str__(self) -> str:
        return _code_of(self)

    def __repr__(self) -> str:
        return f"Rule({self})"


# Names are matched on their letters and digits alone, so "Day & Night" is "daynight".
NAMED_RULES = {
    "life": "B3/S23",
    "conwayslife": "B3/S23",
    "highlife": "B36/S23",
    "seeds": "B2/S",
    "daynight": "B3678/S34678",
    "dayandnight": "B3678/S34678",
    "lifewithoutdeath": "B3/S012345678",
    "replicator": "B1357/S1357",
    "diamoeba": "B35678/S5678",
    "2x2": "B36/S125",
    "34life": "B34/S34",
    "maze": "B3/S12345",
    "morley": "B368/S245",
}

# The teaching files know the names above, and not these.
NAMED_ISOTROPIC_RULES = {
    "tlife": "B3/S2-i34q",
    "thighlife": "B36/S2-i34q",
    "tdrylife": "B37/S2-i34q",
    "justfriends": "B2-a/S12",
    "leaplife": "B2n3/S23-q",
    "snowflakes": "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
}

_LETTER = re.compile("[aceijknqrtwyz]")
_HALF = rf"(?:[0-8]-?{_LETTER.pattern}*)*"
_BIRTH, _SURVIVAL = f"(?P<birth>{_HALF})", f"(?P<survival>{_HALF})"
_SPELLINGS = (
    f"b{_BIRTH}(?:/s?|s|(?<!b)$){_SURVIVAL}",
    f"s{_SURVIVAL}(?:/b?|b|(?<!s)$){_BIRTH}",
    f"{_SURVIVAL}/b?{_BIRTH}",
    f"{_BIRTH}/s{_SURVIVAL}",
)

# Golly's suffixes add states that only mark cells: the odd ones are alive, and the even ones dead.
_MARKED_STATES = {"history": 7, "super": 26}
_MARKED = re.compile(rf"(?<=.)(?:{'|'.join(_MARKED_STATES)})$")

_LETTERED = r"(?:\d[-ac-gi-rt-z]*)*+"  # other families have other letters
_OTHER_FAMILIES = (
    (rf"[bsg]?{_LETTERED}/[bs]?{_LETTERED}/[bscg]?\d+[hv]?", "a multi-state (Generations) rule"),
    (r"r\d+,c\d+.*", "a Larger than Life rule"),
    (rf"[bs]?{_LETTERED}/?[bs]?{_LETTERED}h", "a rule for a hexagonal grid"),
    (r"[bs\d/]+v", "a rule for the von Neumann neighbourhood"),
    (r"map[a-z\d+/=]{6,}", "a MAP rule, which need not treat all directions alike"),
    (r"w\d+", "a one-dimensional rule"),
)


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Rule:
    """Read B3/S23, b3s23, S23/B3, 23/3 (survival first), B2-a/S12 or a name such as HighLife."""
    code = _MARKED.sub("", "".join(text.split()).lower()).replace("_", "/")
    names = NAMED_RULES | NAMED_ISOTROPIC_RULES
    code = names.get(re.sub("[^a-z0-9]", "", code), code).lower()
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling, code):
            if "0" in match["birth"]:
                raise _refusal(text, "a B0 rule, in which empty space comes alive")
            return Rule(_table(match["birth"], text) | _table(match["survival"], text) << CENTRE)
    if re.fullmatch(r"[bs]?\d*/?[bs]?\d*", code):
        raise LifesimError(
            f"cannot read the rule {text!r}: write it like B36/S23, with counts from 0 to 8"
        )
    for shape, family in _OTHER_FAMILIES:
        if re.fullmatch(shape, code):
            raise _refusal(text, family)
    if re.fullmatch(r"[bs]\d[-a-z\d]*/[-a-z\d]*", code):
        raise LifesimError(
            f"cannot read the rule {text[:60]!r}: write it like B2-a/S12, where a count "
            "from 0 to 8 may be followed by letters from aceijknqrtwyz, or by - and such letters"
        )
    for name in NAMED_RULES:
        if code in _slips(name):
            raise LifesimError(f"unknown rule {text!r}; did you mean {name!r}?")
    raise LifesimError(
        f"{text[:60]!r} is not a rule that lifesim knows; if it has a code like B36/S23, "
        "write that, or else try it in Golly"
    )


def marked_states(text: str) -> int:
    """How many states a rule such as LifeHistory or B36/S23Super has. 0 for any other."""
    suffix = _MARKED.search("".join(text.split()).lower())
    return _MARKED_STATES[suffix[0]] if suffix else 0


def _slips(name: str) -> set[str]:
    """The name with a letter dropped, doubled or swapped with the next.

    A letter added or changed is no slip: that is how other rules get names, such as tlife.
    """
    cuts = [(name[:at], name[at], name[at + 1 :]) for at in range(len(name)) if name[at].isalpha()]
    return {
        head + slip
        for head, letter, tail in cuts
        for slip in (tail, letter * 2 + tail, tail[:1] + letter + tail[1:])
    }


def _refusal(text: str, family: str) -> LifesimError:
    return LifesimError(f"{text[:60]!r} is {family}; lifesim cannot run it, so try it in Golly")


def _table(half: str, text: str) -> int:
    """The blocks with a dead centre that half a code lists. A repeated count pools its letters."""
    listed: dict[int, str] = {}
    for digit, letters in re.findall(r"(\d)(\D*)", half):
        listed[int(digit)] = listed.get(int(digit), "") + letters
    table = 0
    for count, letters in listed.items():
        known = [it.letter for it in NEIGHBOURHOODS[count]]
        if wrong := [letter for letter in letters if letter not in ("-", *known)]:
            raise LifesimError(
                f"cannot read the rule {text[:60]!r}: there is no neighbourhood {count}{wrong[0]}; "
                f"{count} takes {'the letters ' + ', '.join(known) if known[0] else 'no letter'}"
            )
        is_inverse = "-" in letters or not letters
        for it in NEIGHBOURHOODS[count]:
            if (it.letter in set(letters)) != is_inverse:
                table |= sum(1 << block for block in it.blocks)
    return table


@lru_cache(maxsize=256)
def _code_of(rule: Rule) -> str:
    """As Golly writes it: letters in order, and a minus sign only where that is shorter."""
    halves = ["", ""]
    for alive in (False, True):
        for count, every in enumerate(NEIGHBOURHOODS):
            if chosen := rule.live_neighbourhoods(count, alive):
                letters = "".join(it.letter for it in chosen)
                others = "".join(it.letter for it in every if it not in chosen)
                halves[alive] += f"{count}{others and min(letters, '-' + others, key=len)}"
    return "B{}/S{}".format(*halves)


LIFE = parse_rule("B3/S23")
