"""Counts days from the reference event, for a story without calendar dates."""

from collections import defaultdict
from collections.abc import Iterable
from math import floor

from timeloom.document import UNREAL, Document, Link
from timeloom.values import parse_duration

_SAME_START = frozenset(("STARTS_IN", "IS_INCLUDED", "BEGUN_BY", "SAME_DAY", "IDENTITY"))


def compute_relative_days(document: Document, links: Iterable[Link]) -> dict[str, tuple[int, int]]:
    """Returns inclusive bounds by id, for the events and times that have both."""
    links = [link for link in links if link.kind == "TLINK"]
    unreal = {event.id for event in document.events if event.status in UNREAL}
    # By id: the mentions that start a known number of days from it.
    steps = defaultdict[str, list[tuple[str, float]]](list)
    for time in document.times:
        duration = parse_duration((time.offset or "").lstrip("+-"))
        if (
            time.anchor
            and time.offset
            and duration
            and duration.is_exact
            and time.anchor not in unreal
        ):
            length = -duration.days if time.offset.startswith("-") else duration.days
            steps[time.anchor].append((time.id, length))
    for link in links:
        if link.relation in _SAME_START and link.target not in unreal:
            steps[link.target].append((link.source, 0))
    days = {document.reference_event or "": 0.0}
    for id in (queue := list(days)):
        for other, length in steps[id]:
            if other not in days:
                days[other] = days[id] + length
                queue.append(other)
    # The hour of day 0 is unknown, so it is taken for noon.
    lows = {id: floor(day + 0.5) for id, day in days.items()}
    highs = dict(lows)
    for link in links:
        side = {"STARTS_IN_OR_AFTER": lows, "STARTS_IN_OR_BEFORE": highs}.get(link.relation)
        if side is not None and link.target in days:
            side.setdefault(link.source, lows[link.target])
    return {id: (low, highs[id]) for id, low in lows.items() if low <= highs.get(id, low - 1)}
