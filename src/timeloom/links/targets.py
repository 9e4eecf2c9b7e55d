"""The times that can anchor an event, and the probability that it starts between two of them."""

from typing import NamedTuple

from timeloom.document import DOCUMENT_DATE, Document
from timeloom.reasoner.intervals import get_time_intervals
from timeloom.reasoner.relative_days import compute_relative_days
from timeloom.values import parse_period
from timeloom.values.axis import DAY
from timeloom.values.interval import UNBOUNDED


class Target(NamedTuple):
    """An anchor's bounds. Those on different axes can't be compared; "" is the calendar."""

    id: str
    axis: str
    low: int = -UNBOUNDED
    high: int = UNBOUNDED
    confidence: float = 1.0
    relation: str = "STARTS_IN"


Options = list[tuple[Target, float]]


class StartDistribution(NamedTuple):
    """`after` and `before` are conditional on `elsewhere`: that no time contains the start."""

    within: Options
    after: Options
    before: Options
    elsewhere: float

    def sum_probabilities(self, low: Target, high: Target) -> tuple[float, float]:
        """Returns the probability that the start is inside a range, and that it is outside."""
        axis, start, end = low.axis, low.low, high.high
        inside = outside = 0.0
        for option, probability in self.within:
            if option.axis != axis or option.high <= start or end <= option.low:
                outside += probability
            elif start <= option.low and option.high <= end:
                inside += probability
        after, before = ([o for o in side if o[0].axis == axis] for side in self[1:3])
        excluded = sum(p for t, p in after if t.low >= end) + sum(
            p for t, p in before if t.high <= start
        )
        for first, p in after if low.id else [(low, 1.0)]:
            for last, q in before if high.id else [(high, 1.0)]:
                # The same time on both sides would contain the start, which `within` has scored.
                if start <= first.low and last.high <= end and first[2:4] != last[2:4]:
                    inside += self.elsewhere * p * q
        return inside, outside + self.elsewhere * min(excluded, 1)


def build_targets(document: Document) -> dict[str, list[Target]]:
    """By id, each usable anchor as it is written, and widened to its day."""
    intervals = get_time_intervals(document, "")
    targets = []
    if date := intervals.get(DOCUMENT_DATE):
        # The document date stands for the moment of writing, and what happens that day need not.
        relation = "SAME_DAY" if date.high - date.low >= DAY else "STARTS_IN"
        targets.append(Target(DOCUMENT_DATE, "", date.low, date.high, relation=relation))
    days = compute_relative_days(document, ())
    if reference := document.reference_event:
        targets.append(Target(reference, "relative", 0, DAY, relation="SAME_DAY"))
    for time in document.times:
        period, confidence = parse_period(time.value), time.confidence or 1.0
        if time.id in intervals:
            targets.append(Target(time.id, "", *intervals[time.id][:2], confidence))
        elif time.id in days:
            targets.append(
                Target(time.id, "relative", days[time.id][0] * DAY, (days[time.id][0] + 1) * DAY)
            )
        elif time.anchor and time.offset:
            targets.append(Target(time.id, time.id, 0, DAY))
        elif period and time.type != "SET":
            axis = time.id if time.alternatives else str(sorted(period.unknown))
            targets.append(Target(time.id, axis, period.start, period.end))
    return {target.id: [target, _widen_to_day(target)] for target in targets}


def _widen_to_day(target: Target) -> Target:
    low = target.low - target.low % DAY
    is_clock_time = target.high - target.low < DAY and target.high <= low + DAY
    return (
        target._replace(low=low, high=low + DAY, relation="SAME_DAY") if is_clock_time else target
    )
