"""The time axis: whole seconds from 0001-01-01T00:00:00, proleptic Gregorian, negative before.

Years are astronomical: 0 is 1 BC. The calendar repeats every 400 years, so years outside the range
of `datetime.date` are mapped into the first cycle.
"""

from datetime import date

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
_CYCLE_YEARS = 400
_CYCLE = 146_097 * DAY


def get_day_start(year: int, month: int = 1, day: int = 1) -> int:
    """Raises ValueError if the date does not exist."""
    cycles, offset = divmod(year - 1, _CYCLE_YEARS)
    return cycles * _CYCLE + (date(offset + 1, month, day).toordinal() - 1) * DAY


def get_week_start(year: int, week: int) -> int:
    """Raises ValueError if the ISO week does not exist."""
    cycles, offset = divmod(year - 1, _CYCLE_YEARS)
    return cycles * _CYCLE + (date.fromisocalendar(offset + 1, week, 1).toordinal() - 1) * DAY


def to_civil_date(seconds: int) -> tuple[int, int, int]:
    """The (year, month, day) of an instant."""
    years, day = _to_first_cycle(seconds)
    return years + day.year, day.month, day.day


def to_iso_week(seconds: int) -> tuple[int, int, int]:
    """The ISO (year, week, weekday) of an instant. Monday is 1."""
    years, day = _to_first_cycle(seconds)
    year, week, weekday = day.isocalendar()
    return years + year, week, weekday


def to_month_index(seconds: int) -> int:
    """The number of months from January of year 0 to an instant."""
    year, month, _ = to_civil_date(seconds)
    return year * 12 + month - 1


def get_month_start(index: int) -> int:
    """The inverse of `to_month_index`."""
    return get_day_start(index // 12, index % 12 + 1)


def add_months(seconds: int, months: int) -> int:
    """Keeps the day and time of day, clamping the day to the target month's length."""
    index = to_month_index(seconds)
    day_offset = (seconds - get_month_start(index)) // DAY * DAY
    last_day = get_month_start(index + months + 1) - DAY
    return min(get_month_start(index + months) + day_offset, last_day) + seconds % DAY


def format_timestamp(seconds: int) -> str:
    """An instant in ISO 8601. Years before AD 1 are astronomical: 44 BC is `-0043`."""
    year, month, day = to_civil_date(seconds)
    sign = "-" if year < 0 else ""
    return f"{sign}{abs(year):04}-{month:02}-{day:02}T{format_clock(seconds)}"


def format_clock(seconds: int) -> str:
    """The time of day as `hh:mm:ss`."""
    return f"{seconds % DAY // HOUR:02}:{seconds % HOUR // MINUTE:02}:{seconds % MINUTE:02}"


def _to_first_cycle(seconds: int) -> tuple[int, date]:
    cycles, offset = divmod(seconds, _CYCLE)
    return cycles * _CYCLE_YEARS, date.fromordinal(offset // DAY + 1)
