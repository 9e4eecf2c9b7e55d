"""Propagates calendar bounds on event endpoints along the links.

This is more conservative than the reasoner. No bound propagates through a dated time (two events
that each lasted "through 1990" are unrelated), through a recurring time, or from a non-actual event
to an actual one.
"""

from collections import defaultdict
from heapq import heappop, heappush
from itertools import count

from timeloom.document import UNREAL, Link
from timeloom.reasoner import Reasoner
from timeloom.reasoner.conflict import IMPLIED
from timeloom.reasoner.interval_graph import CONSTRAINTS, ENDS, ESSENTIAL
from timeloom.values import get_covering_value, get_value_bounds
from timeloom.values.interval import UNBOUNDED, Interval

_UNKNOWN = Interval()


class _BoundQueue:
    """Lower bounds, which propagate forward; or negated upper bounds, which propagate backward."""

    def __init__(self, size: int) -> None:
        self.limits = [-UNBOUNDED] * size
        self.origins = [_UNKNOWN] * size
        self.edges: dict[int, list[int]] = defaultdict(list)
        self._heap: list[tuple[int, int, int]] = []
        self._counter = count()

    def tighten(self, point: int, limit: int, origin: Interval) -> None:
        if limit > self.limits[point]:
            self.limits[point], self.origins[point] = limit, origin
            if point in self.edges:
                heappush(self._heap, (-limit, next(self._counter), point))

    def propagate(self, max_steps: int) -> None:
        # The tightest bound is popped first, so each point is expanded once.
        while self._heap and max_steps:
            limit, _, point = heappop(self._heap)
            if -limit == self.limits[point]:
                max_steps -= 1
                for other in self.edges[point]:
                    self.tighten(other, -limit, self.origins[point])


# (queue, point, limit, origin)
_Limit = tuple[_BoundQueue, int, int, Interval]


class BoundPropagator:
    """The calendar bounds of each point in a reasoner's graph."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner = reasoner
        document, start = reasoner.document, reasoner.graph.get_start_point
        self.unreal = {event.id for event in document.events if event.status in UNREAL}
        anchors = [time.anchor for time in document.times if time.anchor]
        starts = [start(id) for id in dict.fromkeys((*reasoner.mentions, *anchors))]
        size = len(reasoner.graph.points.group)
        self._low, self._high = _BoundQueue(size), _BoundQueue(size)
        for point in starts:
            self._low.edges[point].append(point + 1)
            self._high.edges[point + 1].append(point)
        recurring = {time.id for time in document.times if time.type == "SET"}
        limits = []
        for link in reasoner.links:
            if link.relation in CONSTRAINTS and recurring.isdisjoint((link.source, link.target)):
                limits += self._add_link(link)
        for side, point, limit, origin in limits:
            side.tighten(point, limit, origin)
        for id, interval in reasoner.intervals.items():
            self._narrow(start(id), start(id) + 1, interval)
        self.propagate()

    def propagate(self, max_steps: int = UNBOUNDED) -> None:
        """Propagates new bounds to a fixed point, or for at most `max_steps` points."""
        self._low.propagate(max_steps)
        self._high.propagate(max_steps)

    def confine(self, first: int, last: int, interval: Interval) -> bool:
        """Narrows the points `first` to `last`. Returns False if redundant or contradictory."""
        if interval.low <= self._low.limits[first] and -interval.high <= self._high.limits[last]:
            return False
        if not self._reasoner.confine(first, last, interval):
            return False
        self._narrow(first, last, interval)
        return True

    def get_bounds(self, point: int) -> tuple[int, int, Interval, Interval]:
        """A point's lower and upper bound, and the intervals that they came from."""
        low, high = self._low, self._high
        return low.limits[point], -high.limits[point], low.origins[point], high.origins[point]

    def _narrow(self, first: int, last: int, interval: Interval) -> None:
        self._low.tighten(first, interval.low, interval)
        self._high.tighten(last, -interval.high, interval)

    def _add_link(self, link: Link) -> list[_Limit]:
        """Returns the bounds from a link to a dated time. Adds any other link as edges."""
        x, y = map(self._reasoner.graph.get_start_point, self._reasoner.get_node_names(link))
        dated = self._reasoner.intervals
        if link.source in dated and link.target in dated:
            return []
        if link.source in dated or link.target in dated:
            start, id, sign = (y, link.source, -1) if link.source in dated else (x, link.target, 1)
            return self._get_limits(start, link, dated[id], sign)
        forward = link.source not in self.unreal or link.target in self.unreal
        backward = link.target not in self.unreal or link.source in self.unreal
        for i, j, sign in ESSENTIAL[link.relation]:
            for side, direction in ((self._low, sign), (self._high, -sign)):
                if forward and direction <= 0:
                    side.edges[x + i].append(y + j)
                if backward and direction >= 0:
                    side.edges[y + j].append(x + i)
        return []

    def _get_limits(self, start: int, link: Link, time: Interval, direction: int) -> list[_Limit]:
        limits = []
        for end, is_low, is_outside in _TIME_BOUNDS[link.relation, direction]:
            # "Two days later" than something in 1990 can still be in 1990.
            is_outside = is_outside and time.is_whole and link.origin != IMPLIED
            low, high = (time.high, time.low) if is_outside else (time.low, time.high)
            side, limit = (self._low, low) if is_low else (self._high, -high)
            limits.append((side, start + end, limit, time))
        return limits


def get_interval_value(low: int, high: int, first: Interval, last: Interval) -> str | None:
    """The narrowest value containing [low, high): a calendar unit, or an origin's own value."""
    if low == -UNBOUNDED or high == UNBOUNDED:
        return None
    covering = get_covering_value(low - first.shift, high - first.shift)
    candidates = [
        (time.high - time.low, time.value)
        for time in (first, last)
        if time.value and time.low <= low and high <= time.high
    ]
    if covering and (span := get_value_bounds(covering)):
        candidates.append((span.high - span.low, covering))
    return min(candidates, key=lambda pair: pair[0])[1] if candidates else None


def _get_time_bounds(relation: str, direction: int) -> list[tuple[int, bool, bool]]:
    """The bounds on an interval linked to a time: (endpoint, is lower, is outside the time)."""
    signs = {
        ends[::direction]: sign * direction
        for ends, sign in zip(ENDS, CONSTRAINTS[relation], strict=True)
        if sign is not None
    }
    before, after = signs.get((1, 0)) == -1, signs.get((0, 1)) == 1
    # What starts as a time ends need not start in it, nor what ends as it starts end in it.
    lows = [end for end in (0, 1) if signs.get((end, 0), -1) >= end or signs.get((end, 1)) == 1]
    highs = [end for end in (0, 1) if signs.get((end, 1), 1) < end or signs.get((end, 0)) == -1]
    highs += [1] if signs.get((1, 0)) == 0 else []
    return [(end, True, after) for end in lows] + [(end, False, before) for end in highs]


_TIME_BOUNDS = {
    (relation, direction): _get_time_bounds(relation, direction)
    for relation in CONSTRAINTS
    for direction in (1, -1)
}
