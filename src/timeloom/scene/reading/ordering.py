"""The order of a report's events: the timeline's, where the wording and physics allow it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise, permutations

from timeloom.scene.reading.happenings import Happening
from timeloom.scene.reading.tellings import looks_back
from timeloom.scene.reading.vocabulary import Vocabulary
from timeloom.scene.template import MISHAPS

_CAUSES = ("overtake", "turn", "brake")
_Pair = tuple[Happening, Happening]


def in_order(
    happenings: Sequence[Happening], ranks: Mapping[int, int], words: Vocabulary
) -> list[Happening]:
    """`happenings` come in the order of the text. `ranks` has the timeline's events by word."""
    earlier: dict[Happening, set[Happening]] = {each: set() for each in happenings}
    for first, second in (*_as_worded(happenings, words), *_as_possible(happenings)):
        if first is not second and second not in earlier[first]:
            for each, own in earlier.items():
                if each is second or second in own:
                    own |= {first, *earlier[first]}

    def rank(happening: Happening) -> int:
        # A word that is no event of the timeline goes with the nearest one that is.
        word = happening.telling.word
        return ranks[min(ranks, key=lambda other: abs(other - word))] if ranks else 0

    ranked, ordered = sorted(happenings, key=rank), list[Happening]()

    def place(happening: Happening) -> None:
        if happening not in ordered:
            for each in filter(earlier[happening].__contains__, ranked):
                place(each)
            ordered.append(happening)

    for each in ranked:
        place(each)
    return ordered


def _as_worded(happenings: Sequence[Happening], words: Vocabulary) -> Iterator[_Pair]:
    """What "and", "then", "after" and "before" say of neighbours."""
    # Each is the first of a run of events that "and" joins.
    leaders = {each: each for each in happenings}
    for one, other in pairwise(happenings):
        first, second = one.telling, other.telling
        sense, own = _sense(other, words), _sense(one, words)
        if first.sentence is not second.sentence:
            if words.find("sequels", second.clause):
                yield one, other
        elif first.place == second.place and (one.type, other.type) == ("overturn", "leave_road"):
            # "Overturned in the ditch".
            yield other, one
        elif first.place == second.place or sense in ("and", "before"):
            leaders[other] = leaders[one]
            yield one, other
        elif own in ("after", "during") and second.opener <= first.place and not sense:
            yield one, other
        elif sense == "after" or (sense in ("during", "when") and one.type in MISHAPS):
            yield other, leaders[one]
        elif sense == "which" and one.type == "collide" and other.type in MISHAPS:
            yield (other, one) if looks_back(second.event) else (one, other)


def _sense(happening: Happening, words: Vocabulary) -> str | None:
    """Of the word that opens its clause."""
    telling = happening.telling
    return words.find("connectives", [telling.sentence.form(telling.opener)])


def _as_possible(happenings: Sequence[Happening]) -> Iterator[_Pair]:
    """A vehicle is driven before it is wrecked, and leaves the road before it ends beside it."""
    pairs = [(a, b) for a, b in permutations(happenings, 2) if a.actor in b.parties]
    for one, other in pairs:
        if one.telling.rule.sequel:
            if other.type in MISHAPS:
                yield other, one
        elif one.type == "drive" or (one.type in _CAUSES and other.type in MISHAPS):
            yield one, other
        elif one.type == "stop" and other.type == "collide":
            # One who is run into had stopped, and one who runs into another stops afterwards.
            if one.actor is other.victim:
                yield one, other
            elif all(one.actor is not each.victim for each in happenings):
                yield other, one
    for one, other in pairs:
        struck = other.victim if other.type == "collide" else None
        beside_road = struck is not None and struck.type in ("tree", "rock", "building")
        if one.type == "leave_road" and (beside_road or other.type == "overturn"):
            yield one, other
    for one, other in combinations(happenings, 2):
        # What a collision's parties are then said to do follows from it, unless it is told as past.
        follows = other.type in ("leave_road", "overturn") and other.actor in one.parties
        if one.type == "collide" and follows and not looks_back(other.telling.event):
            yield one, other
