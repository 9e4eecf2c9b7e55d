"""Propagates bounds across stated distances: "two days after the storm", "for three years"."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from timeloom.document import Event, Time
from timeloom.reasoner import Reasoner
from timeloom.reasoner.intervals import OUTSIDE_MODS, shift_interval
from timeloom.reasoner.propagation import BoundPropagator, get_interval_value
from timeloom.reasoner.relations import INVERSE, get_canonical_relation
from timeloom.values import format_timestamp, get_value_bounds, parse_duration, shift_value
from timeloom.values.axis import DAY
from timeloom.values.interval import UNBOUNDED, Interval

# The relations under which the source starts within, or with, the target.
STARTS_IN = frozenset({"STARTS_IN", "IS_INCLUDED", "SIMULTANEOUS", "BEGINS", "BEGUN_BY", "ENDS"})
# Contradictory distances would tighten the bounds indefinitely.
_MAX_ROUNDS = 12
# Enough steps to reach the next anchor, so that a chain of offsets takes one round.
_LOCAL_STEPS = 32
Containment = dict[str, list[tuple[str, str]]]


class Distance(NamedTuple):
    """The points `first` to `last` are at `offset` from the point `source`."""

    source: int
    offset: str
    first: int
    last: int
    is_duration: bool = False


def group_by_container(reasoner: Reasoner) -> Containment:
    """Maps each event or time to the (id, relation) of those that start within it."""
    groups = defaultdict(list)
    for link in reasoner.links:
        x, y = reasoner.get_node_names(link)
        relation = get_canonical_relation(link.relation)
        if relation in STARTS_IN:
            groups[y].append((x, relation))
        if INVERSE.get(relation) in STARTS_IN:
            groups[x].append((y, INVERSE[relation]))
    return groups


def find_distances(reasoner: Reasoner, contained: Containment, unreal: set[str]) -> list[Distance]:
    """Each distance that the document states, in both directions."""
    start, mentions = reasoner.graph.get_start_point, reasoner.mentions
    distances: list[Distance] = []
    for time in reasoner.document.times:
        pairs = contained.get(time.id, ())
        members = [pair for pair in pairs if isinstance(mentions.get(pair[0]), Event)]
        if time.offset:
            actual = [id for id, _ in members if id not in unreal]
            distances += _iter_offset_distances(reasoner, time, time.offset, actual, unreal)
        elif time.type == "DURATION" and not time.mod:
            for first in (start(id) for id, relation in members if relation == "SIMULTANEOUS"):
                distances.append(Distance(first, f"+{time.value}", first + 1, first + 1, True))
                distances.append(Distance(first + 1, f"-{time.value}", first, first, True))
    for link in reasoner.links:
        if link.relation == "SAME_DAY" and link.target not in unreal:
            point = start(link.source)
            distances.append(Distance(start(link.target), "+P0D", point, point))
    return distances


def propagate_distances(bounds: BoundPropagator, distances: list[Distance]) -> None:
    """Narrows `bounds` by `distances`, skipping any that contradicts the links."""
    seen: dict[Distance, tuple[int, int]] = {}
    for _ in range(_MAX_ROUNDS):
        changed = False
        # Offsets mostly point back in the text, but what they imply in reverse points forward.
        for distance in distances + distances[::-1]:
            source = bounds.get_bounds(distance.source)
            if seen.get(distance, (-UNBOUNDED, UNBOUNDED)) != source[:2]:
                seen[distance] = source[:2]
                if bounds.confine(distance.first, distance.last, _add_offset(*source, distance)):
                    bounds.propagate(_LOCAL_STEPS)
                    changed = True
        if not changed:
            return
        bounds.propagate()


def _iter_offset_distances(
    reasoner: Reasoner, time: Time, offset: str, members: list[str], unreal: set[str]
) -> Iterator[Distance]:
    if not time.anchor or time.mod in OUTSIDE_MODS or time.mod in ("MORE_THAN", "LESS_THAN"):
        return
    start = reasoner.graph.get_start_point
    point, anchor = start(time.id), start(time.anchor)
    if time.id not in reasoner.intervals and time.anchor not in unreal:
        yield Distance(anchor, offset, point, point + 1)
    if time.anchor not in reasoner.intervals:
        inverse = ("+" if offset.startswith("-") else "-") + offset.lstrip("+-")
        last = anchor + (not isinstance(reasoner.mentions.get(time.anchor), Event))
        for source in [point] if time.id in reasoner.intervals else map(start, members):
            yield Distance(source, inverse, anchor, last)


def _add_offset(
    low: int, high: int, first: Interval, last: Interval, distance: Distance
) -> Interval:
    origin = last if low == -UNBOUNDED else first
    value = get_interval_value(low, high, first, last)
    if value and get_value_bounds(value) == Interval(low - origin.shift, high - origin.shift):
        duration = parse_duration(distance.offset.lstrip("+-"))
        # Eight months from some day of 1990 may end in either year.
        if duration and (not distance.is_duration or duration.add_to(low + DAY) >= high):
            result = shift_value(value, distance.offset)
            if result and (span := get_value_bounds(result)):
                return shift_interval(span._replace(value=result, zone=origin.zone), origin.shift)
    early = _shift_instant(low - origin.shift, distance.offset) if low != -UNBOUNDED else None
    late = _shift_instant(high - origin.shift - 1, distance.offset) if high != UNBOUNDED else None
    low, high = early.low if early else -UNBOUNDED, late.high if late else UNBOUNDED
    return shift_interval(Interval(low, high, zone=origin.zone), origin.shift)


def _shift_instant(instant: int, offset: str) -> Interval | None:
    """The bounds of `instant` shifted by `offset`, at the precision of the offset's unit."""
    result = shift_value(format_timestamp(instant)[:-3], offset)
    return get_value_bounds(result) if result else None
