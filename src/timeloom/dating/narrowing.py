"""Narrows an anchored start to the part of its time that the words mean."""

from collections.abc import Iterator

from timeloom.document import DOCUMENT_DATE, Event, Time
from timeloom.events.tenses import is_past
from timeloom.reasoner import Reasoner
from timeloom.reasoner.intervals import shift_interval
from timeloom.values import Period, parse_period
from timeloom.values.axis import DAY
from timeloom.values.interval import Interval
from timeloom.values.period import floor_to_unit

_THIRDS = {"START": 0, "MID": 1, "END": 2}
# The unit that a third of a period is rounded outwards to.
_SUBUNITS = {"week": "day", "month": "day", "season": "month", "year": "month"}
_SUBUNITS |= {"decade": "year", "century": "year"}


def iter_narrowed_starts(reasoner: Reasoner) -> Iterator[tuple[str, Interval]]:
    """Yields event ids with intervals: for "late 2006", "about 15:15" and a past "this week"."""
    mentions, date = reasoner.mentions, reasoner.intervals.get(DOCUMENT_DATE)
    for link in reasoner.links:
        event, time = mentions.get(link.source), mentions.get(link.target)
        interval = reasoner.intervals.get(link.target)
        if link.relation != "STARTS_IN" or not interval:
            continue
        if not isinstance(event, Event) or not isinstance(time, Time):
            continue
        if part := _get_part(time):
            yield event.id, shift_interval(part._replace(zone=interval.zone), interval.shift)
        today_end = date and date.high + -date.high % DAY
        is_over = event.status == "actual" and is_past(event)
        if today_end and is_over and interval.low < today_end < interval.high:
            yield event.id, Interval(high=today_end)


def _get_part(time: Time) -> Interval | None:
    period = parse_period(time.value) if time.mod and time.type != "DURATION" else None
    if not period or period.unknown:
        return None
    if time.mod == "APPROX" and period.unit == "minute":
        return Interval(period.start, period.end, time.value)
    if time.mod not in _THIRDS or not (unit := _SUBUNITS.get(period.unit)):
        return None
    third, slack = (period.end - period.start) // 3, DAY * (unit != "day")
    low = period.start + _THIRDS[time.mod] * third
    last = Period(unit, floor_to_unit(low + third - 1 - slack, unit))
    return Interval(floor_to_unit(low + slack, unit), last.end)
