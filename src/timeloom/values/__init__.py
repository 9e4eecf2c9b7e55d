"""TimeML values: parsing, formatting, bounds on the time axis, and arithmetic."""

import re
from datetime import datetime

from timeloom.errors import UsageError
from timeloom.values.axis import format_timestamp
from timeloom.values.duration import Duration, parse_duration, shift_period
from timeloom.values.interval import Interval
from timeloom.values.notation import ZONE, format_period, parse_period
from timeloom.values.period import Period, floor_to_unit

__all__ = [
    "ZONE",
    "Duration",
    "Interval",
    "Period",
    "format_period",
    "format_timestamp",
    "get_covering_value",
    "get_value_bounds",
    "parse_date",
    "parse_duration",
    "parse_period",
    "shift_period",
    "shift_value",
]
# An XML date may have a zone suffix, which `fromisoformat` would parse as the time of day.
_DATE_ZONE_SUFFIX = re.compile(r"(?<=^\d{4}-\d\d-\d\d)(Z|[+-]\d\d(:?\d\d)?)$")


def get_value_bounds(value: str) -> Interval | None:
    """The bounds of a DATE or TIME value, or None if it is unbounded."""
    period = parse_period(value)
    known = period and period.get_known()
    return Interval(known.start, known.end) if known else None


def shift_value(value: str, offset: str) -> str | None:
    """`value` shifted by `offset` ("+P3W", "-P1Y"), or None if either is underspecified."""
    period, duration = parse_period(value), parse_duration(offset.lstrip("+-"))
    known = period and period.get_known()
    if not known or not duration or not duration.is_exact:
        return None
    result = format_period(shift_period(known, duration, -1 if offset.startswith("-") else 1))
    return None if result.startswith("X") else result


def get_covering_value(start: int, end: int) -> str | None:
    """The narrowest minute, hour, day, month, year or decade that contains [start, end)."""
    for unit in ("minute", "hour", "day", "month", "year", "decade"):
        period = Period(unit, floor_to_unit(start, unit))
        if end <= period.end:
            value = format_period(period)
            return None if value.startswith("X") else value
    return None


def parse_date(text: str) -> str:
    """Parses a document date into a TimeML value in local time, dropping any zone."""
    unzoned = _DATE_ZONE_SUFFIX.sub("", text.strip())
    try:
        # Rejects an ISO week, which would parse as its Monday.
        parsed = datetime.fromisoformat(unzoned.replace("W", "?"))
    except ValueError:
        expected = "one such as 2024-03-06 or 2024-03-06T14:30"
        raise UsageError(f"{text!r} is not a date: expected {expected}") from None
    if len(unzoned) <= len("2024-03-06"):
        return parsed.date().isoformat()
    precision = "seconds" if parsed.second else "minutes"
    return parsed.replace(tzinfo=None).isoformat(timespec=precision)
