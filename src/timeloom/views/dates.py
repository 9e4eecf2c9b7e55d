"""What is known of an entry's date, in a few characters."""

import re
from functools import lru_cache

from timeloom.reasoner.intervals import parse_timestamp
from timeloom.timeline import Entry
from timeloom.values import format_period, get_value_bounds
from timeloom.values.axis import DAY
from timeloom.values.period import Period, floor_to_unit

UNDATED = "undated"
BETWEEN = ".."
INFERRED_MARK = "*"
INFERRED_LEGEND = "inferred from the context: the text does not state this date"
_CLOCK_ONLY = "XXXX-XX-XXT"
_UNITS = ("year", "month", "day")
PARTS = {
    "WI": "winter", "SP": "spring", "SU": "summer", "FA": "autumn", "WE": "weekend",
    "MO": "morning", "MI": "midday", "AF": "afternoon", "EV": "evening", "NI": "night",
    "DT": "daytime",
}  # fmt: skip
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_REWRITES = [
    (re.compile(r"^(\d{3})X?$"), r"\g<1>0s"),
    (re.compile(r"^(\d\d)$"), r"\1XX"),
    (re.compile(r"^XXXX-XX-XXT"), ""),
    (re.compile(r"(?<=[\dX])T"), " "),
    (re.compile(r"(?<![\d:])(?<=[ ])(\d\d)$"), r"\1h"),
]
_NAMED = re.compile(rf"-?\b({'|'.join(PARTS)})$")
_WEEKDAY = re.compile(r"^XXXX-WXX-([1-7])")


def date_label(entry: Entry) -> str:
    """A value, a stretch that the entry lasts, the bounds of its start, or "undated"."""
    if is_relative(entry):
        low, high = entry.relative_days or (0, 0)
        days = f"day {low}" if low == high else f"day {low}{BETWEEN}{high}"
        return f"{days} {readable(entry.when)}" if entry.when else days
    # A person's bounds are shown even within a day, or the next export would lose them.
    start = _start_label(entry.when, entry.earliest, entry.latest, 0 if entry.edit.dating else DAY)
    if not entry.until:
        return start or UNDATED
    until = readable(entry.until)
    return f"{start} to {until}" if entry.when and BETWEEN not in start else f"until {until}"


def format_marked_date(entry: Entry) -> str:
    """Returns `date_label(entry)`, with `INFERRED_MARK` after an inferred date."""
    return date_label(entry) + INFERRED_MARK * (entry.date_basis == "inferred")


def is_relative(entry: Entry) -> bool:
    """Whether `entry` is shown in days from the reference event. A calendar date wins."""
    has_date = entry.when and not entry.when.startswith(_CLOCK_ONLY)
    return bool(entry.relative_days and not (has_date or (entry.earliest and entry.latest)))


@lru_cache(maxsize=4096)
def readable(value: str) -> str:
    """A TimeML value with its codes spelled out: "1902 summer", "1990s", "2024-03-04 14:30"."""
    for pattern, replacement in _REWRITES:
        value = pattern.sub(replacement, value)
    value = _WEEKDAY.sub(lambda match: _WEEKDAYS[int(match[1]) - 1], value)
    return " ".join(_NAMED.sub(lambda match: f" {PARTS[match[1]]}", value).split())


@lru_cache(maxsize=4096)
def _start_label(when: str | None, earliest: str | None, latest: str | None, least: int) -> str:
    first, last = parse_timestamp(earliest), parse_timestamp(latest)
    if when:
        span = get_value_bounds(when)
        # A year or a month is often only the nearest name for much tighter bounds.
        width = span.high - span.low if span else 0
        loose = span and first and last and width > max(least, last[0] + 1 - first[0])
        if not loose:
            return readable(when) + (first[1] if first and ":" in when else "")
    # The largest unit that both bounds are edges of.
    edges = ([first[0]] if first else []) + ([last[0] + 1] if last else [])
    unit = next(
        (u for u in _UNITS if all(floor_to_unit(edge, u) == edge for edge in edges)), "minute"
    )
    early, late = (bound and _bound_label(*bound, unit) for bound in (first, last))
    if early and late:
        return early if early == late else f"{early}{BETWEEN}{late}"
    return f"{early} or later" if early else f"by {late}" if late else ""


def _bound_label(instant: int, zone: str, unit: str) -> str:
    value = readable(format_period(Period(unit, floor_to_unit(instant, unit))))
    return value + zone if unit == "minute" else value
