"""Rules: which neighbourhoods give birth, and which let a cell survive."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lifesim.core.neighbourhoods import CENTRE, NEIGHBOURHOODS, Neighbourhood
from lifesim.errors import LifesimError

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
_NOTATIONS = (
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


@dataclass(frozen=True, repr=False)
class Rule:
    """A table of 512 bits, one for each block of 3 x 3 cells: is its centre alive next?

    A block fares the same however it is turned or mirrored, and an empty one stays empty.
    """

    table: int

    def lives(self, block: int) -> bool:
        """Return whether the block's centre is alive next. Bit n is its nth cell, by rows."""
        return bool(self.table >> block & 1)

    def live_neighbourhoods(self, neighbours: int, alive: bool) -> list[Neighbourhood]:
        """Return the neighbourhoods of this count that leave a live, or a dead, centre alive."""
        centre = CENTRE if alive else 0
        return [
            neighbourhood
            for neighbourhood in NEIGHBOURHOODS[neighbours]
            if self.lives(neighbourhood.blocks[0] | centre)
        ]

    @property
    def is_totalistic(self) -> bool:
        """Whether only the number of live neighbours matters, as in B3/S23."""
        return not _LETTER.search(str(self))

    def __str__(self) -> str:
        return _format_rule(self)

    def __repr__(self) -> str:
        return f"Rule({self})"


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Rule:
    """Read B3/S23, b3s23, S23/B3, 23/3 (survival first), B2-a/S12 or a name such as HighLife."""
    code = _MARKED.sub("", "".join(text.split()).lower()).replace("_", "/")
    names = NAMED_RULES | NAMED_ISOTROPIC_RULES
    code = names.get(re.sub("[^a-z0-9]", "", code), code).lower()
    for notation in _NOTATIONS:
        if match := re.fullmatch(notation, code):
            if "0" in match["birth"]:
                raise _unsupported_error(text, "a B0 rule, in which empty space comes alive")
            births = _parse_half(match["birth"], text)
            survivals = _parse_half(match["survival"], text)
            return Rule(births | survivals << CENTRE)  # a live centre adds CENTRE to a block
    if re.fullmatch(r"[bs]?\d*/?[bs]?\d*", code):
        raise LifesimError(
            f"cannot read the rule {text!r}: write it like B36/S23, with counts from 0 to 8"
        )
    for shape, family in _OTHER_FAMILIES:
        if re.fullmatch(shape, code):
            raise _unsupported_error(text, family)
    if re.fullmatch(r"[bs]\d[-a-z\d]*/[-a-z\d]*", code):
        raise LifesimError(
            f"cannot read the rule {text[:60]!r}: write it like B2-a/S12, where a count "
            "from 0 to 8 may be followed by letters from aceijknqrtwyz, or by - and such letters"
        )
    for name in NAMED_RULES:
        if code in _typos(name):
            raise LifesimError(f"unknown rule {text!r}; did you mean {name!r}?")
    raise LifesimError(
        f"{text[:60]!r} is not a rule that lifesim knows; if it has a code like B36/S23, "
        "write that, or else try it in Golly"
    )


def marked_states(text: str) -> int:
    """Return how many states a rule such as LifeHistory or B36/S23Super has, or else 0."""
    suffix = _MARKED.search("".join(text.split()).lower())
    return _MARKED_STATES[suffix[0]] if suffix else 0


def _typos(name: str) -> set[str]:
    """Return the name with each letter dropped, doubled or swapped with the next.

    A letter added or changed is no typo: that is how other rules get names, such as tlife.
    """
    typos = set()
    for index, letter in enumerate(name):
        if letter.isalpha():
            head, tail = name[:index], name[index + 1 :]
            typos.add(head + tail)
            typos.add(head + letter * 2 + tail)
            typos.add(head + tail[:1] + letter + tail[1:])
    return typos


def _unsupported_error(text: str, family: str) -> LifesimError:
    return LifesimError(f"{text[:60]!r} is {family}; lifesim cannot run it, so try it in Golly")


def _parse_half(half: str, text: str) -> int:
    """Return a bit for each block, with a dead centre, that the B or S half of a code lists.

    A count that is given twice has the letters of both.
    """
    letters_by_count: dict[int, str] = {}
    for digit, letters in re.findall(r"(\d)(\D*)", half):
        letters_by_count[int(digit)] = letters_by_count.get(int(digit), "") + letters
    table = 0
    for count, letters in letters_by_count.items():
        known = [neighbourhood.letter for neighbourhood in NEIGHBOURHOODS[count]]
        if wrong := [letter for letter in letters if letter not in ("-", *known)]:
            allowed = f"the letters {', '.join(known)}" if known[0] else "no letter"
            raise LifesimError(
                f"cannot read the rule {text[:60]!r}: there is no neighbourhood {count}{wrong[0]}; "
                f"{count} takes {allowed}"
            )
        is_inverse = "-" in letters or not letters
        for neighbourhood in NEIGHBOURHOODS[count]:
            if (neighbourhood.letter in set(letters)) != is_inverse:
                table |= sum(1 << block for block in neighbourhood.blocks)
    return table


@lru_cache(maxsize=256)
def _format_rule(rule: Rule) -> str:
    return f"B{_format_half(rule, alive=False)}/S{_format_half(rule, alive=True)}"


def _format_half(rule: Rule, alive: bool) -> str:
    """Write half a code as Golly does: letters in order, and a minus only where that is shorter."""
    half = ""
    for count, neighbourhoods in enumerate(NEIGHBOURHOODS):
        live = rule.live_neighbourhoods(count, alive)
        if not live:
            continue
        half += str(count)
        if others := [other for other in neighbourhoods if other not in live]:
            included = "".join(neighbourhood.letter for neighbourhood in live)
            excluded = "".join(neighbourhood.letter for neighbourhood in others)
            half += min(included, f"-{excluded}", key=len)
    return half


LIFE = parse_rule("B3/S23")
