"""The calendar intervals of a document's times."""

import re
from collections import Counter
from functools import lru_cache

from timeloom.document import DOCUMENT_DATE, Document, Event, Time
from timeloom.headers import split_zone
from timeloom.values import get_value_bounds, parse_period
from timeloom.values.axis import HOUR, MINUTE, get_day_start
from timeloom.values.interval import UNBOUNDED, Interval

# With these mods, a time is not contained in its value.
OUTSIDE_MODS = frozenset({"BEFORE", "AFTER", "ON_OR_BEFORE", "ON_OR_AFTER", "APPROX"})
_ZONE = re.compile(r"([+-])(\d\d):(\d\d)")
_TIMESTAMP = re.compile(r"(-?\d{4,6})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(.*)")


def get_time_intervals(document: Document, default_zone: str) -> dict[str, Interval]:
    """The interval of `t0` and of each time that has one, by id, in `default_zone`."""
    pairs = ((time.id, _get_time_interval(time, default_zone)) for time in document.times)
    intervals = {id: interval for id, interval in pairs if interval}
    if document.date and (bounds := get_value_bounds(document.date)):
        # The creation time is an instant within the date, so the interval is not whole.
        zone = get_document_zone(document)
        interval = bounds._replace(value=document.date, zone=zone)
        intervals[DOCUMENT_DATE] = shift_interval(interval, get_zone_offset(zone, default_zone))
    elif bounds := get_value_bounds((document.latest_date or "")[: len("2024-03-06")]):
        intervals[DOCUMENT_DATE] = Interval(high=bounds.high)
    for time in document.times:
        first, last = intervals.get(time.begin_point or ""), intervals.get(time.end_point or "")
        if time.type == "DURATION" and first and last and first.low < last.high:
            intervals.setdefault(time.id, Interval(first.low, last.high))
    return intervals


def get_bounds(dated: Event | Time, default_zone: str = "") -> Interval:
    """The seconds [earliest, latest + 1), in `default_zone` or else in local time.

    Timestamps do not sort as strings: "-0043" is less than "-0299".
    """
    first, last = parse_timestamp(dated.earliest), parse_timestamp(dated.latest)
    return Interval(
        first[0] + get_zone_offset(first[1], default_zone) if first else -UNBOUNDED,
        last[0] + get_zone_offset(last[1], default_zone) + 1 if last else UNBOUNDED,
    )


def get_document_zone(document: Document) -> str:
    """Returns the zone of the document's date, which only a mail's header gives, or ""."""
    value, zone = split_zone((document.message and document.message.sent) or "")
    return zone if "T" in (document.date or "") and value.startswith(document.date or "") else ""


def get_default_zone(*documents: Document) -> str:
    """The most frequent zone, which is assumed for times without one, or ""."""
    zones = (z for d in documents for z in (get_document_zone(d), *(time.zone for time in d.times)))
    return next((zone for zone, _ in Counter(filter(None, zones)).most_common(1)), "")


def get_zone_offset(zone: str, default_zone: str) -> int:
    """The seconds to add to a local time in `zone` to convert it to `default_zone`."""
    return _parse_utc_offset(default_zone) - _parse_utc_offset(zone) if zone and default_zone else 0


@lru_cache(maxsize=4096)
def parse_timestamp(timestamp: str | None) -> tuple[int, str] | None:
    """Parses an `earliest` or `latest` into (local seconds, zone)."""
    if not (match := _TIMESTAMP.fullmatch(timestamp or "")):
        return None
    year, month, day, hour, minute, second = map(int, match.groups()[:6])
    try:
        return get_day_start(year, month, day) + hour * HOUR + minute * MINUTE + second, match[7]
    except ValueError:
        return None


def _parse_utc_offset(zone: str) -> int:
    match = _ZONE.fullmatch(zone)
    return int(f"{match[1]}1") * (int(match[2]) * HOUR + int(match[3]) * MINUTE) if match else 0


def _get_time_interval(time: Time, default_zone: str) -> Interval | None:
    if time.alternatives or time.type == "SET":
        return None
    value_bounds = None if time.type == "DURATION" else get_value_bounds(time.value)
    first, last = parse_timestamp(time.earliest), parse_timestamp(time.latest)
    if value_bounds and time.mod in OUTSIDE_MODS:
        low, high = _apply_mod(value_bounds.low, value_bounds.high, time.mod)
    elif first or last:
        low, high = first[0] if first else -UNBOUNDED, last[0] + 1 if last else UNBOUNDED
    elif value_bounds:
        low, high = value_bounds.low, value_bounds.high
    else:
        return None
    if low >= high:
        return None
    period = parse_period(time.value)
    exact = Interval(low, high) == value_bounds and period is not None and not period.unknown
    # "Two hours later" can have a whole day as its value, and is a moment of that day.
    whole = exact and not time.mod and "T" not in (time.offset or "")
    zone = time.zone or ""
    shift = get_zone_offset(zone, default_zone)
    return shift_interval(Interval(low, high, time.value if exact else None, whole, zone), shift)


def shift_interval(interval: Interval, shift: int) -> Interval:
    """Converts a local interval to the document's zone."""
    if not shift:
        return interval
    low, high = (end if abs(end) == UNBOUNDED else end + shift for end in interval[:2])
    return interval._replace(low=low, high=high, shift=shift)


def _apply_mod(low: int, high: int, mod: str) -> tuple[int, int]:
    margin = max(high - low, HOUR)
    return {
        "BEFORE": (-UNBOUNDED, low),
        "ON_OR_BEFORE": (-UNBOUNDED, high),
        "AFTER": (high, UNBOUNDED),
        "ON_OR_AFTER": (low, UNBOUNDED),
        "APPROX": (low - margin, high + margin),
    }[mod]
