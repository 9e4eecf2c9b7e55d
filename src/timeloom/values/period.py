"""Calendar periods that TimeML can express: a day, a week, a season, an evening."""

from dataclasses import dataclass, replace

from timeloom.values import axis
from timeloom.values.axis import DAY, HOUR, MINUTE, WEEK

# From fine to coarse.
UNITS = (
    "second", "minute", "hour", "daypart", "day", "weekend", "week", "month",
    "season", "quarter", "half", "year", "decade", "century", "millennium",
)  # fmt: skip
UNIT_RANKS = {unit: rank for rank, unit in enumerate(UNITS)}
SECONDS = {"second": 1, "minute": MINUTE, "hour": HOUR, "day": DAY, "week": WEEK}
MONTHS = {
    "month": 1, "season": 3, "quarter": 3, "half": 6,
    "year": 12, "decade": 120, "century": 1200, "millennium": 12000,
}  # fmt: skip
# Northern meteorological seasons. A winter has the year of its January.
SEASONS = ("WI", "SP", "SU", "FA")
# First and last hour. A night belongs to the day on which it starts.
DAYPARTS = {
    "MO": (0, 12), "MI": (11, 14), "AF": (12, 18), "EV": (17, 24), "NI": (18, 30), "DT": (6, 18),
}  # fmt: skip
DATE_FIELDS = frozenset({"year", "month", "day"})


@dataclass(frozen=True, slots=True)
class Period:
    """One calendar `unit` from `start`.

    The fields in `unknown` are formatted as X, and `start` has placeholders for them. `label` is
    "weekday" for a day given as a weekday, or the full value of a fiscal period. `part` is the
    daypart's code, or "midnight" for the minute that is formatted as 24:00.
    """

    unit: str
    start: int
    unknown: frozenset[str] = frozenset()
    label: str = ""
    part: str = ""

    @property
    def end(self) -> int:
        """The first second after the period."""
        if self.unit in MONTHS:
            return axis.add_months(self.start, MONTHS[self.unit])
        if self.unit == "daypart":
            return self.start - self.start % DAY + DAYPARTS[self.part][1] * HOUR
        return self.start + (2 * DAY if self.unit == "weekend" else SECONDS[self.unit])

    @property
    def year(self) -> int:
        """The year in the period's TimeML value."""
        return axis.to_civil_date(self.start + 31 * DAY if self.unit == "season" else self.start)[0]

    def to_unit(self, unit: str) -> "Period":
        """The `unit` that contains `start`. Fields finer than the current unit become unknown."""
        if unit == self.unit:
            return self
        unknown, rank = self.unknown, UNIT_RANKS[self.unit]
        if UNIT_RANKS[unit] < rank:
            unknown |= {field for field in DATE_FIELDS if rank > UNIT_RANKS[field]}
        # A week belongs to the month and the year of its Thursday.
        offset = {"week": 3 * DAY, "season": 31 * DAY}.get(self.unit, 0) if unit in MONTHS else 0
        offset -= self.part == "midnight"
        if unit in ("week", "weekend") and "day" in unknown:
            # The placeholder for an unknown week must not straddle a month or year boundary.
            offset = floor_to_unit(self.start, "month") + 14 * DAY - self.start
        label = "weekday" if self.label == "weekday" and unit == "day" else ""
        return Period(unit, floor_to_unit(self.start + offset, unit), unknown, label)

    def step(self, count: int) -> "Period":
        """The period `count` units later."""
        if self.unit in MONTHS:
            return replace(self, start=axis.add_months(self.start, count * MONTHS[self.unit]))
        length = {"weekend": WEEK, "daypart": DAY}.get(self.unit) or SECONDS[self.unit]
        return replace(self, start=self.start + count * length)

    def get_known(self) -> "Period | None":
        """The narrowest fully specified period that contains this one."""
        if not self.unknown:
            return self
        if "year" in self.unknown:
            return None
        unit = "year" if "month" in self.unknown else "month"
        if UNIT_RANKS[self.unit] >= UNIT_RANKS[unit]:
            return replace(self, unknown=frozenset())
        return Period(unit, floor_to_unit(self.start + (self.unit == "season") * 31 * DAY, unit))


def floor_to_unit(seconds: int, unit: str) -> int:
    """The start of the `unit` that contains an instant; for "weekend", that of its week."""
    if unit in MONTHS:
        month_offset = unit == "season"
        index = axis.to_month_index(seconds) + month_offset
        return axis.get_month_start(index - index % MONTHS[unit] - month_offset)
    if unit == "weekend":
        return seconds - seconds % WEEK + 5 * DAY
    return seconds - seconds % SECONDS[unit]


def get_daypart(day: Period, code: str) -> Period:
    start = floor_to_unit(day.start, "day") + DAYPARTS[code][0] * HOUR
    return Period("daypart", start, day.unknown, day.label, code)
