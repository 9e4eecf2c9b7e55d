"""Durations, their TimeML notation, and shifting a period by one."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from timeloom.values import axis
from timeloom.values.period import DATE_FIELDS, MONTHS, SECONDS, UNIT_RANKS, Period

_DATE_CODES = {"Y": "year", "Q": "quarter", "M": "month", "W": "week", "D": "day"}
_DATE_CODES |= {"L": "millennium", "ML": "millennium", "C": "century", "CE": "century"}
_DATE_CODES |= {"E": "decade", "DE": "decade"}
_CLOCK_CODES = {"H": "hour", "M": "minute", "S": "second"}
# Of two codes for one unit, the later is written.
_UNIT_CODES = {unit: code for code, unit in (*_DATE_CODES.items(), *_CLOCK_CODES.items())}
_MAX_DIGITS = 12
_MICROSECONDS = 10**6
_PART = rf"(\d{{1,{_MAX_DIGITS}}}(?:\.\d{{1,9}})?|X)(ML|CE|DE|[A-SU-Z])"
_DURATION = re.compile(rf"P(?P<date>(?:{_PART}){{0,6}})(?:T(?P<clock>(?:{_PART}){{1,3}}))?")
# For each unit: the unit in which its fractions are counted, and the conversion ratio.
_SUBUNITS = {
    "millennium": ("year", 1000), "century": ("year", 100), "decade": ("year", 10),
    "year": ("month", 12), "half": ("month", 6), "quarter": ("month", 3), "season": ("month", 3),
    "month": ("day", 30), "week": ("day", 7), "day": ("hour", 24), "hour": ("minute", 60),
    "minute": ("second", 60),
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Duration:
    """(count, unit) parts from coarse to fine. A count of None is unspecified (TimeML's X)."""

    parts: tuple[tuple[int | None, str], ...]
    # The sub-second remainder. It is formatted, but ignored in arithmetic on the axis.
    microseconds: int = 0

    @classmethod
    def from_count(cls, count: Fraction | int | None, unit: str) -> "Duration":
        """Builds a duration of whole units: 1.5 hours becomes 1 hour and 30 minutes."""
        unit = {"weekend": "week", "daypart": "day"}.get(unit, unit)
        if count is None:
            return cls(((None, "month" if unit in ("season", "half") else unit),))
        if unit in ("season", "half") or UNIT_RANKS[unit] > UNIT_RANKS["year"]:
            return cls.from_count(count * _SUBUNITS[unit][1], _SUBUNITS[unit][0])
        if not count % 1:
            return cls(((int(count), unit),))
        if unit == "second":
            return cls(((int(count), unit),), int(count % 1 * _MICROSECONDS))
        subunit, ratio = _SUBUNITS[unit]
        rest = (count % 1) * ratio
        fraction = cls.from_count(rest if rest < 1 else round(rest), subunit)
        return cls(((int(count), unit),)) + fraction if count >= 1 else fraction

    @property
    def unit(self) -> str:
        """The finest unit."""
        return self.parts[-1][1]

    @property
    def is_exact(self) -> bool:
        return all(count is not None for count, _ in self.parts)

    @property
    def days(self) -> float:
        """The approximate length in days, with 365 in a year and 30 in a further month."""
        years, months = divmod(sum((n or 0) * MONTHS.get(unit, 0) for n, unit in self.parts), 12)
        seconds = sum((count or 0) * SECONDS.get(unit, 0) for count, unit in self.parts)
        return 365 * years + 30 * months + seconds / axis.DAY

    @property
    def is_writable(self) -> bool:
        """Whether its notation parses again: no count is negative or over `_MAX_DIGITS` long."""
        return all(0 <= (count or 0) < 10**_MAX_DIGITS for count, _ in self.parts)

    def __add__(self, other: "Duration") -> "Duration":
        if not isinstance(other, Duration):
            return NotImplemented
        counts: dict[str, int | None] = {}
        carry, microseconds = divmod(self.microseconds + other.microseconds, _MICROSECONDS)
        for count, unit in self.parts + other.parts + ((1, "second"),) * carry:
            total = counts.get(unit, 0)
            counts[unit] = None if total is None or count is None else total + count
        if len(counts) > 1 and "week" in counts:
            # TimeML cannot combine weeks with other units.
            weeks = counts.pop("week")
            rest = Duration(tuple((count, unit) for unit, count in counts.items()), microseconds)
            return rest + Duration.from_count(weeks and weeks * 7, "day")
        units = sorted(counts, key=UNIT_RANKS.__getitem__, reverse=True)
        return Duration(tuple((counts[unit], unit) for unit in units), microseconds)

    def __str__(self) -> str:
        date = clock = ""
        for count, unit in self.parts:
            decimals = f".{self.microseconds:06}".rstrip(".0") if unit == "second" else ""
            part = f"{'X' if count is None else f'{count}{decimals}'}{_UNIT_CODES[unit]}"
            if UNIT_RANKS[unit] <= UNIT_RANKS["hour"]:
                clock += part
            else:
                date += part
        return f"P{date}T{clock}" if clock else f"P{date}"

    def add_to(self, seconds: int, sign: int = 1) -> int:
        """The instant `seconds` plus `sign` times this duration. An unspecified count is zero."""
        for count, unit in self.parts:
            if unit in MONTHS:
                seconds = axis.add_months(seconds, sign * (count or 0) * MONTHS[unit])
            else:
                seconds += sign * (count or 0) * SECONDS[unit]
        return seconds


def parse_duration(value: str) -> Duration | None:
    """Parses a DURATION value. Returns None if it is invalid."""
    if not (match := _DURATION.fullmatch(value)):
        return None
    duration = Duration(())
    for designators, codes in ((match["date"], _DATE_CODES), (match["clock"] or "", _CLOCK_CODES)):
        for count, code in re.findall(_PART, designators):
            if code not in codes:
                return None
            duration += Duration.from_count(None if count == "X" else Fraction(count), codes[code])
    return duration if duration.parts and duration.is_writable else None


def shift_period(period: Period, duration: Duration, sign: int) -> Period:
    """`period` shifted by `sign` times `duration`.

    The result has the duration's unit (weeks give a day), but is never finer than `period`.
    """
    unit = {"week": "day", "hour": "minute"}.get(duration.unit)
    unit = unit or ("year" if UNIT_RANKS[duration.unit] > UNIT_RANKS["year"] else duration.unit)
    if not duration.is_exact:
        return Period("day", period.start, DATE_FIELDS).to_unit("day" if unit in SECONDS else unit)
    if period.unit == "daypart" and UNIT_RANKS[unit] < UNIT_RANKS["day"]:
        unit = "day"
    elif UNIT_RANKS[period.unit] > UNIT_RANKS[unit]:
        unit = period.unit
        if unit == "weekend":
            return shift_period(period.to_unit("week"), duration, sign)
    # Shifts from the midpoint: ten days after an unknown day in May is most likely in May.
    is_coarse = UNIT_RANKS[period.unit] > UNIT_RANKS[duration.unit]
    use_midpoint = is_coarse or period.unit in ("week", "season")
    origin = (period.start + period.end) // 2 if use_midpoint else period.start
    target = Period("second", duration.add_to(origin, sign), period.unknown).to_unit(unit)
    if period.unknown & {"month", "day"} and UNIT_RANKS[unit] < UNIT_RANKS["year"]:
        return replace(target, unknown=period.unknown | {"day"})
    return target
