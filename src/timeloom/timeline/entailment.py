"""What the links and the calendar entail about events and times, in one document or across two."""

from collections.abc import Iterator
from dataclasses import dataclass

from timeloom.document import Link
from timeloom.reasoner import Reasoner
from timeloom.reasoner.interval_graph import ENDS, get_allowed_relations
from timeloom.reasoner.intervals import get_zone_offset
from timeloom.values.interval import UNBOUNDED


@dataclass(frozen=True, slots=True)
class Relation:
    """The relations still possible, of Allen's thirteen, and the links that rule out the rest."""

    possible: frozenset[str]
    links: tuple[Link, ...]
    # Each link in the words of the text.
    words: tuple[str, ...]

    def __contains__(self, relation: object) -> bool:
        return relation in self.possible

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.possible))

    def __len__(self) -> int:
        return len(self.possible)

    def __str__(self) -> str:
        said = (
            "any relation"
            if self.possible == get_allowed_relations([None] * 4)
            else " or ".join(self)
        )
        return f"{said}, because {'; '.join(self.words)}" if self.words else said


def relation_of(first: Reasoner, x: str, second: Reasoner, y: str, home: str) -> Relation:
    """What `x` can be to `y`. Two documents' clocks are compared in the zone `home`."""
    if first is second:
        links = [(first, link) for link in first.graph.explain(x, y)]
        possible = first.graph.get_possible_relations(x, y)
    else:
        possible, links = _across(first, x, second, y, home)
    words = tuple(reasoner.formatter.format_link(link) for reasoner, link in links)
    return Relation(possible, tuple(link for _, link in links), words)


def _across(
    first: Reasoner, x: str, second: Reasoner, y: str, home: str
) -> tuple[frozenset[str], list[tuple[Reasoner, Link]]]:
    a, b = first.graph.get_start_point(x), second.graph.get_start_point(y)
    signs: list[int | None] = []
    links: dict[int, tuple[Reasoner, Link]] = {}
    for i, j in ENDS:
        before = _apart(first, a + i, second, b + j, home)
        after = _apart(second, b + j, first, a + i, home)
        signs.append(-1 if before is not None else 1 if after is not None else None)
        links |= {id(pair[1]): pair for pair in before or after or ()}
    return get_allowed_relations(signs), list(links.values())


def _apart(
    first: Reasoner, early: int, second: Reasoner, late: int, home: str
) -> list[tuple[Reasoner, Link]] | None:
    """The links that put one document's point before another's, if any do."""
    high, why_high = first.graph.points.find_bounding_instant(early, True) or (UNBOUNDED, [])
    low, why_low = second.graph.points.find_bounding_instant(late, False) or (-UNBOUNDED, [])
    if high + get_zone_offset(first.zone, home) > low + get_zone_offset(second.zone, home):
        return None
    return [(first, link) for link in why_high] + [(second, link) for link in why_low]


def after_their_predecessors(reasoner: Reasoner, places: list[tuple[int, str]]) -> Iterator[int]:
    """The places whose event can't start before that of the place just above it."""
    points = reasoner.graph.points
    groups = {place: points.group[reasoner.graph.get_start_point(name)] for place, name in places}
    last_at = {group: place for place, group in groups.items()}
    last_before = [-1] * len(points.group)
    for group, laters in points.get_topological_order():
        last = max(last_before[group], last_at.get(group, -1))
        for later in laters:
            last_before[later] = max(last_before[later], last)
    for place, group in groups.items():
        if last_before[group] == place - 1 or groups.get(place - 1) == group:
            yield place
