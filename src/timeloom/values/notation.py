"""Parses and formats periods as TimeML values."""

import re
from functools import lru_cache

from timeloom.values import axis
from timeloom.values.axis import DAY, HOUR, MINUTE
from timeloom.values.period import DAYPARTS, MONTHS, SEASONS, UNIT_RANKS, Period, get_daypart

# A leap year, so that 29 February of an unknown year is valid.
PLACEHOLDER_YEAR = 2000
# A UTC offset, as in `Time.zone` and the suffix of a bound.
ZONE = r"[+-](?:[01][0-9]|2[0-3]):[0-5][0-9]"
_VALUE = re.compile(
    r"""(?P<era>BC|FY)?(?P<year>\d{1,4}X{0,3}|XXXX)
    (?:-(?: (?P<season>WI|SP|SU|FA) | (?P<part>[QH])(?P<index>[1-4X])
          | W(?P<week>\d\d?|XX)(?:-(?P<weekday>[1-7]|WE))?
          | (?P<month>\d\d|XX)(?:-(?P<day>\d\d|XX))? ))?
    (?:T(?: (?P<daypart>MO|MI|AF|EV|NI|DT)
          | (?P<hour>\d\d|XX)(?::(?P<minute>\d\d|XX)(?::(?P<second>\d\d|XX)(?:\.\d+)?)?)?
            (?:Z|[+-]\d\d(?::?\d\d)?)? ))?""",
    re.VERBOSE | re.ASCII,
)
_YEAR_UNITS = ("millennium", "century", "decade", "year")


@lru_cache(maxsize=4096)
def parse_period(value: str) -> Period | None:
    """Parses a DATE or TIME value. Returns None if it is invalid."""
    if not (match := _VALUE.fullmatch(value)):
        return None
    try:
        return _parse_clock(_parse_date_part(match), match)
    except ValueError:
        return None


def format_period(period: Period) -> str:
    unit = period.unit
    if UNIT_RANKS[unit] >= UNIT_RANKS["day"]:
        return _format_date(period)
    time = period.part if unit == "daypart" else axis.format_clock(period.start)
    digits = {"hour": 2, "minute": 5}.get(unit, 8)
    if period.part == "midnight":
        period, time = period.to_unit("day"), "24:00:00"
    return f"{_format_date(period)}T{time[:digits]}"


def _format_date(period: Period) -> str:
    unit, unknown = period.unit, period.unknown
    year, month, day = axis.to_civil_date(period.start)
    if period.label.startswith("FY"):
        return period.label
    if unit in ("week", "weekend") or (period.label == "weekday" and unknown):
        year, week, weekday = axis.to_iso_week(period.start)
        suffix = {"week": "", "weekend": "-WE"}.get(unit, f"-{weekday}")
        return f"{_format_year(year, period)}-W{'XX' if unknown else f'{week:02}'}{suffix}"
    value = _format_year(period.year, period)
    if unit in _YEAR_UNITS:
        return value if value == "XXXX" else value[: len(value) - 3 + _YEAR_UNITS.index(unit)]
    if unit == "season":
        return f"{value}-{SEASONS[month % 12 // 3]}"
    if unit in ("quarter", "half"):
        index = "X" if "month" in unknown else (month - 1) // MONTHS[unit] + 1
        return f"{value}-{unit[0].upper()}{index}"
    value += "-XX" if "month" in unknown else f"-{month:02}"
    return value if unit == "month" else value + ("-XX" if "day" in unknown else f"-{day:02}")


def _format_year(year: int, period: Period) -> str:
    if period.unit in _YEAR_UNITS[:3]:
        # Century BC03 spans 399 to 300 BC, and century 00 starts at year 0.
        era, number = ("", year) if year >= 0 else ("BC", -year - 1)
    else:
        era, number = ("", year) if year > 0 else ("BC", 1 - year)
    return "XXXX" if "year" in period.unknown or number > 9999 else f"{era}{number:04}"


def _parse_date_part(match: re.Match[str]) -> Period:
    digits = match["year"].rstrip("X")
    if digits and len(digits) < 4:
        if len(match["year"]) not in (len(digits), 4) or match["hour"] or match["daypart"]:
            raise ValueError
        years = 10 ** (4 - len(digits))
        first_year = -(int(digits) + 1) * years if match["era"] == "BC" else int(digits) * years
        return Period(_YEAR_UNITS[len(digits) - 1], axis.get_day_start(first_year))
    if len(match["year"]) != 4 or digits == "0000":
        raise ValueError
    year = int(digits or PLACEHOLDER_YEAR)
    year = 1 - year if digits and match["era"] == "BC" else year
    unknown = {field for field in ("year", "month", "day") if "X" in (match[field] or "")}
    if match["era"] == "FY":
        # The start of a fiscal year depends on the organization.
        return Period("year", axis.get_day_start(year), frozenset({"year"}), match[0])
    if match["week"]:
        return _parse_week(year, match, unknown)
    if match["season"]:
        start = axis.get_month_start(year * 12 + 3 * SEASONS.index(match["season"]) - 1)
        return Period("season", start, frozenset(unknown))
    if match["part"]:
        unit = "quarter" if match["part"] == "Q" else "half"
        month = (_parse_field(match["index"]) - 1) * MONTHS[unit] + 1
        unknown |= {"month"} if match["index"] == "X" else set()
        return Period(unit, axis.get_day_start(year, month), frozenset(unknown))
    unit = "day" if match["day"] else "month" if match["month"] else "year"
    start = axis.get_day_start(year, _parse_field(match["month"]), _parse_field(match["day"]))
    return Period(unit, start, frozenset(unknown))


def _parse_week(year: int, match: re.Match[str], unknown: set[str]) -> Period:
    is_unknown = match["week"] == "XX"
    start = axis.get_week_start(year, 2 if is_unknown else int(match["week"]))
    fields = frozenset(unknown | {"month", "day"} if is_unknown else unknown)
    if not match["weekday"]:
        return Period("week", start, fields)
    if match["weekday"] == "WE":
        return Period("weekend", start + 5 * DAY, fields)
    return Period("day", start + (int(match["weekday"]) - 1) * DAY, fields, "weekday")


def _parse_clock(day: Period, match: re.Match[str]) -> Period:
    if not match["daypart"] and match["hour"] in (None, "XX"):
        return day
    if day.unit != "day":
        raise ValueError
    if match["daypart"] in DAYPARTS:
        return get_daypart(day, match["daypart"])
    unit, seconds = "hour", 0
    for field, size, limit in (("hour", HOUR, 24), ("minute", MINUTE, 59), ("second", 1, 59)):
        if match[field] in (None, "XX"):
            break
        unit, seconds = field, seconds + int(match[field]) * size
        if int(match[field]) > limit or seconds > DAY:
            raise ValueError
    return Period(unit, day.start + seconds, day.unknown, day.label, "midnight" * (seconds == DAY))


def _parse_field(digits: str | None) -> int:
    return 1 if digits is None or "X" in digits else int(digits)
