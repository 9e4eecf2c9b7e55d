"""Propagates partial values such as `XXXX-03-04`, which have no calendar bounds."""

import re

from timeloom.dating.offsets import Containment
from timeloom.reasoner import Reasoner
from timeloom.reasoner.intervals import OUTSIDE_MODS
from timeloom.values import parse_period, shift_value

_UNSPECIFIED = re.compile(r"[-XWQHT:]*")
_WITHOUT_YEAR = re.compile(r"XXXX-\d\d.*")
# A leap year and the years on either side.
_SAMPLE_YEARS = (2003, 2004, 2005)


def find_partial_values(
    reasoner: Reasoner, contained: Containment, unreal: set[str]
) -> dict[str, str]:
    """The partial value that each event starts in, where it has one, by id."""
    undated = [
        time
        for time in reasoner.document.times
        if time.id not in reasoner.intervals
        and time.type != "SET"
        and time.mod not in OUTSIDE_MODS
        and not time.alternatives
    ]
    candidates = [
        (period.end - period.start + 10**10 * len(period.unknown), time.id, time.value)
        for time in undated
        if not _UNSPECIFIED.fullmatch(time.value) and (period := parse_period(time.value))
    ]
    values = {id: value for _, id, value in candidates}
    blocked = unreal | {time.id for time in reasoner.document.times} | reasoner.intervals.keys()
    # The most specific values go first, and are not replaced.
    for _, id, _ in sorted(candidates):
        _propagate_value(id, values, contained, blocked)
    for time in undated:
        value = time.offset and _shift_yearless(values.get(time.anchor or "", ""), time.offset)
        if value and time.id not in values:
            values[time.id] = value
            _propagate_value(time.id, values, contained, blocked)
    for link in reasoner.links:
        day = values.get(link.target, "").partition("T")[0]
        if link.relation == "SAME_DAY" and not _UNSPECIFIED.fullmatch(day):
            values.setdefault(link.source, day)
    return values


def _propagate_value(
    time: str, values: dict[str, str], contained: Containment, blocked: set[str]
) -> None:
    # Each id with whether it is fully contained in the time, and not only its start.
    stack = [(time, True)]
    while stack:
        container, is_contained = stack.pop()
        for id, relation in contained.get(container, ()):
            same_start = relation not in ("IS_INCLUDED", "ENDS", "STARTS_IN")
            if (is_contained or same_start) and id not in values and id not in blocked:
                values[id] = values[time]
                stack.append((id, is_contained and relation not in ("BEGUN_BY", "STARTS_IN")))


def _shift_yearless(value: str, offset: str) -> str | None:
    """Shifts a value without a year. Returns None if the result depends on the year."""
    if not _WITHOUT_YEAR.fullmatch(value):
        return None
    results = {(shift_value(f"{year}{value[4:]}", offset) or "")[4:] for year in _SAMPLE_YEARS}
    return f"XXXX{results.pop()}" if len(results) == 1 and "" not in results else None
