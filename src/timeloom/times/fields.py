"""Recurring calendar fields, and the period of one occurrence."""

from calendar import weekday
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from timeloom.times.holidays import find_holiday
from timeloom.values import Period, axis
from timeloom.values.axis import DAY, HOUR, MINUTE
from timeloom.values.notation import PLACEHOLDER_YEAR
from timeloom.values.period import DATE_FIELDS, DAYPARTS, MONTHS, SEASONS, get_daypart

Fields = dict[str, Any]
FIELD_VALUES: dict[str, Collection[Any]] = {
    "millennium": range(-9000, 9001, 1000),
    "century": range(-9900, 9901, 100),
    "decade": range(-9990, 9991, 10),
    "year": range(-9998, 10000),
    "short_decade": range(0, 91, 10),
    "short_year": range(100),
    "fiscal": range(1, 2),
    # The fiscal year ends in `year`, regardless of `named_by`.
    "ending": range(1, 2),
    "half": range(1, 3),
    "quarter": range(1, 5),
    "season": SEASONS,
    "month": range(1, 13),
    "easter": range(-70, 71),
    "week": range(1, 54),
    "day": range(1, 32),
    "weekday": range(1, 8),
    "weekend": range(1, 2),
    "part": tuple(DAYPARTS),
    "hour": range(25),
    "minute": range(60),
    "second": range(60),
    # `exact`: a.m. or p.m. is stated. `spoken`: it is inferred, as in "at three".
    "exact": range(1, 2),
    "spoken": range(1, 2),
    # A preference for a past (-1) or a future (1) occurrence.
    "lean": range(-1, 2, 2),
}
# The fields that recur once per cycle, longest cycle first.
_CYCLES = {
    None: {"millennium", "century", "decade", "year"},
    "century": {"short_decade", "short_year"},
    "year": {"half", "quarter", "season", "month", "easter", "holiday", "week"},
    "month": {"day"},
    "week": {"weekday", "weekend"},
}
UNKNOWN = Period("day", axis.get_day_start(PLACEHOLDER_YEAR, 1, 12), DATE_FIELDS)


@dataclass(frozen=True, slots=True)
class Calendar:
    """The calendar conventions of a locale or an organization."""

    # "month_first" or "day_first", for 03/04/2020.
    order: str | None = None
    country: str | None = None
    # The first month of the fiscal year, and whether that year is named for its start.
    fiscal_month: int = 1
    fiscal_named_by_start: bool = False
    # In a night, hours below this fall after midnight.
    night_ends: int = 5

    @property
    def fiscal_lead(self) -> int:
        """The offset in months from a calendar year to the fiscal year of the same number."""
        late = self.fiscal_month == 1 or self.fiscal_named_by_start
        return self.fiscal_month - (1 if late else 13)


def get_cycle(fields: Fields) -> str | None:
    """Returns the unit in which `fields` recur, or None if they identify one period."""
    return next((cycle for cycle, names in _CYCLES.items() if not names.isdisjoint(fields)), "day")


def merge_fields(first: Fields, second: Fields) -> Fields:
    """Returns the union of `first` and `second`. Raises ValueError on a conflict."""
    if any(first[name] != second[name] for name in first.keys() & second.keys()):
        raise ValueError
    return first | second


def has_weekday(fields: Fields) -> bool:
    """Returns whether `fields` is a full date that falls on its own `weekday`."""
    year = fields.get("year") or (fields.get("short_year", 0) + 50) % 100 + 1950
    is_complete = "weekday" in fields and get_cycle(fields) in (None, "century")
    return is_complete and weekday(year, fields["month"], fields["day"]) + 1 == fields["weekday"]


def locate_fields(fields: Fields, frame: Period, calendar: Calendar) -> Period:
    """Returns the occurrence of `fields` in the cycle that contains `frame`."""
    cycle = get_cycle(fields)
    period = _locate_in_century(fields, frame.to_unit(cycle or "century"))
    period = _locate_in_year(fields, period, calendar)
    if "day" in fields:
        period = _locate_in_month(period.to_unit("month"), fields["day"])
    elif period.unit == "week" and "weekend" in fields:
        period = Period("weekend", period.start + 5 * DAY, period.unknown)
    elif period.unit == "week" and "weekday" in fields:
        start = period.start + (fields["weekday"] - 1) * DAY
        period = Period("day", start, period.unknown, "weekday")
    return _locate_in_day(fields, period, calendar)


def _locate_in_century(fields: Fields, frame: Period) -> Period:
    for unit in ("year", "decade", "century", "millennium"):
        if unit in fields:
            return Period(unit, axis.get_day_start(fields[unit]))
        if f"short_{unit}" in fields:
            year = frame.year + fields[f"short_{unit}"]
            return Period(unit, axis.get_day_start(year), frame.unknown & {"year"})
    return frame


def _locate_in_year(fields: Fields, frame: Period, calendar: Calendar) -> Period:
    year, unknown = frame.year, frame.unknown & {"year"}
    if "month" in fields:
        year = PLACEHOLDER_YEAR if unknown else year
        return Period("month", axis.get_day_start(year, fields["month"]), unknown)
    if "season" in fields:
        first = year * 12 + 3 * SEASONS.index(fields["season"]) - 1
        return Period("season", axis.get_month_start(first), unknown)
    for unit in ("quarter", "half"):
        if unit in fields:
            month = (fields[unit] - 1) * MONTHS[unit] + 1
            return Period(unit, axis.get_day_start(year, month), unknown)
    if "week" in fields:
        start = axis.get_week_start(year, 1) + (fields["week"] - 1) * axis.WEEK
        if axis.to_iso_week(start)[0] == year:
            return Period("week", start, unknown)
        return frame.to_unit("month").step(6).to_unit("week")
    if "holiday" in fields or "easter" in fields:
        start_of_day = None if unknown else find_holiday(fields, year, calendar.country)
        return frame.to_unit("day") if start_of_day is None else Period("day", start_of_day)
    return frame


def _locate_in_month(month: Period, day: int) -> Period:
    first = axis.get_day_start(month.year) if "month" in month.unknown else month.start
    start = first + (day - 1) * DAY
    if start >= axis.add_months(first, 1):
        return Period("day", first, month.unknown | {"day"})
    return Period("day", start, month.unknown - {"day"})


def _locate_in_day(fields: Fields, frame: Period, calendar: Calendar) -> Period:
    if "hour" not in fields:
        return get_daypart(frame.to_unit("day"), fields["part"]) if "part" in fields else frame
    day, hour = frame.to_unit("day"), _resolve_hour(fields, calendar.night_ends)
    seconds = hour * HOUR + fields.get("minute", 0) * MINUTE + fields.get("second", 0)
    unit = "second" if "second" in fields else "minute"
    return Period(unit, day.start + seconds, day.unknown, day.label, "midnight" * (seconds == DAY))


def _resolve_hour(fields: Fields, night_ends: int) -> int:
    """Returns the hours since the named day began: 2 a.m. on Friday night is 26."""
    hour: int = fields["hour"]
    part = fields.get("part")
    if part == "NI" and (hour < night_ends or (hour == 12 and "exact" not in fields)):
        return 24 + hour % 12
    late = part in ("AF", "EV", "NI") or (not part and "spoken" in fields and hour < 7)
    return hour + 12 if late and hour < 12 and "exact" not in fields else hour
