"""How long an event lasts, and how far apart two are. A length is as exact as its ends."""

from collections.abc import Iterator
from typing import NamedTuple

from timeloom.document import Event, Time
from timeloom.questions.inference.evidence import Step, Witness
from timeloom.questions.matching.happenings import Happening, Moment
from timeloom.questions.reading.library import Library
from timeloom.questions.reading.times import times_of
from timeloom.values import Duration, Period, get_value_bounds, parse_duration, parse_period
from timeloom.values.axis import DAY, HOUR, MINUTE, add_months, get_day_start, to_month_index
from timeloom.values.period import MONTHS, SECONDS, UNIT_RANKS

_CHAIN = 12
# Up to this many days, a span between two days is told in days.
_MOST_DAYS = 365
_SOME_DAY = get_day_start(2001)
_CONTAINING = ("IS_INCLUDED", "STARTS_IN")
_MEASURING = ("DURING", "DURING_INV", "SIMULTANEOUS")


class Measure(NamedTuple):
    length: Duration
    is_exact: bool
    steps: tuple[Step, ...]
    # The text's own words for it, where they say more: "more than two years".
    stated: str | None = None


def seconds_in(length: Duration) -> int:
    return length.add_to(_SOME_DAY) - _SOME_DAY


class Lengths:
    def __init__(self, library: Library, witness: Witness) -> None:
        self._library, self._witness = library, witness

    def of(self, happening: Happening, unit: str | None = None) -> Measure | None:
        """How long an event lasts: as the text says, or from its start to its end."""
        for moment in happening.moments:
            for time in self._durations(moment):
                if length := parse_duration(time.value):
                    steps = (
                        *self._witness.mention(moment),
                        *self._witness.anchors(moment.document, time),
                    )
                    stated = (
                        " ".join(time.text.split()) if time.mod or not length.is_exact else None
                    )
                    return _in_unit(Measure(length, not time.mod, steps, stated), unit)
        if happening.starts and happening.end:
            return self.between(happening.start, happening.end, unit)
        return None

    def between(self, early: Moment, late: Moment, unit: str | None = None) -> Measure | None:
        """The length from one moment to a later one."""
        steps = self._witness.dating(early, late)
        stated = self._by_offsets(early, late)
        if stated and (stated.is_exact or not (early.value and late.value)):
            return _in_unit(stated._replace(steps=(*steps, *stated.steps)), unit)
        if early.days and late.days and early.document is late.document:
            # Ranges of days are measured between their midpoints.
            day_count = (sum(late.days) - sum(early.days)) // 2
            is_exact = early.days[0] == early.days[1] and late.days[0] == late.days[1]
            if early.compare_days(late) == -1 or (is_exact and not day_count):
                return _in_unit(
                    Measure(Duration.from_count(day_count, "day"), is_exact, steps), unit
                )
        is_open = early.may_straddle_new_year(late)
        if not is_open and (span := length_between(self._dated(early), self._dated(late), unit)):
            return Measure(*span, (*steps, Step.at(late, "calendar")))
        return stated and _in_unit(stated._replace(steps=(*steps, *stated.steps)), unit)

    def _dated(self, moment: Moment) -> str | None:
        """Its value, unless that is only the nearest name for bounds that others give."""
        is_named = self._library.shelf(moment.document).nearest_time(moment.value, moment.place)
        span = get_value_bounds(moment.value or "")
        is_exact = span is None or span[:2] == (moment.low, moment.high)
        return moment.value if is_named or is_exact else None

    def _durations(self, moment: Moment) -> Iterator[Time]:
        """The lengths that an event's clause gives it, or that a person's link does."""
        if match := moment.match:
            sentence = match.sentence
            for time, top in times_of(sentence, match.found.words):
                preposition = sentence.preposition(top)
                is_marked = preposition in sentence.language["lasting"]
                if time.type == "DURATION" and (is_marked or not (preposition or time.offset)):
                    yield time
        shelf = self._library.shelf(moment.document)
        for link in shelf.links_of(moment.event.id) if moment.event else ():
            for other in map(shelf.mentions.get, (link.source, link.target)):
                is_stated = link.relation in _MEASURING and link.origin != "model"
                if is_stated and isinstance(other, Time) and other.type == "DURATION":
                    yield from [] if other.offset else [other]

    def _by_offsets(self, early: Moment, late: Moment) -> Measure | None:
        """The distance that offsets give, as "three weeks after the storm" does without a date."""
        if early.document is not late.document or early.is_end or late.is_end:
            return None
        origins = dict(self._origins(early))
        for name, own in self._origins(late):
            if name in origins and (own or origins[name]):
                path = [(time, 1) for time in own] + [(time, -1) for time in origins[name]]
                return self._summed(early, path)
        return None

    def _summed(self, early: Moment, path: list[tuple[Time, int]]) -> Measure | None:
        total = Duration(())
        for time, direction in path:
            offset = time.offset or ""
            length = parse_duration(offset.lstrip("+-"))
            if not length or direction * (-1 if offset.startswith("-") else 1) < 0:
                return None
            total += length
        steps = [step for time, _ in path for step in self._witness.anchors(early.document, time)]
        # "The following year" may be a day later, or nearly two years.
        is_exact = len(path) == 1 and total.is_exact and not path[0][0].mod
        is_exact &= UNIT_RANKS[total.unit] <= UNIT_RANKS["week"] or isinstance(
            self._anchor(early, path[0][0]), Event
        )
        return Measure(total, is_exact, tuple(steps))

    def _anchor(self, moment: Moment, time: Time) -> Event | Time | None:
        return self._library.shelf(moment.document).mentions.get(time.anchor or "")

    def _origins(self, moment: Moment) -> Iterator[tuple[str, list[Time]]]:
        """What a moment is counted from, step by step, each with the offsets on the way."""
        own, path = moment.subject, list[Time]()
        for _ in range(_CHAIN):
            if own is None:
                return
            yield own.id, list(path)
            if isinstance(own, Event):
                own = self._holder(moment, own)
            elif own.offset:
                path.append(own)
                own = self._anchor(moment, own)
            else:
                return

    def _holder(self, moment: Moment, event: Event) -> Time | None:
        """The time that an event's own clause puts it in, an offset before any other."""
        shelf = self._library.shelf(moment.document)
        links = [link for link in shelf.links_of(event.id) if link.relation in _CONTAINING]
        held = (shelf.mentions.get(link.target) for link in links if link.origin != "model")
        times = [time for time in held if isinstance(time, Time)]
        return min(times, key=lambda time: not time.offset, default=None)


def length_between(
    first: str | None, second: str | None, unit: str | None = None
) -> tuple[Duration, bool] | None:
    """From one value to a later one, in the coarser one's unit, and whether that is exact."""
    a, b = parse_period(first or ""), parse_period(second or "")
    if a and b and a.unknown != b.unknown:
        a, b = a.get_known(), b.get_known()
    if not a or not b or b.end <= a.start:
        return None
    coarse = max(a.unit, b.unit, key=UNIT_RANKS.__getitem__)
    if UNIT_RANKS[coarse] <= UNIT_RANKS["hour"]:
        length, is_exact = _clock_length(b.start - a.start), True
    elif a.unknown - {"year"} and not a.label == b.label == "weekday":
        return None
    elif UNIT_RANKS[coarse] <= UNIT_RANKS["day"]:
        length, is_exact = _day_length(a.to_unit("day").start, b.to_unit("day").start, unit), True
    elif UNIT_RANKS[coarse] > UNIT_RANKS["year"]:
        return None
    else:
        length, is_exact = _rough_length(a, b, coarse), False
    if not seconds_in(length) and not (a.unit == b.unit == "day"):
        return None
    measure = _in_unit(Measure(length, is_exact, ()), unit)
    return measure.length, measure.is_exact


def _clock_length(seconds: int) -> Duration:
    days, hours, minutes = seconds // DAY, seconds % DAY // HOUR, seconds % HOUR // MINUTE
    return _counted(day=days, hour=hours, minute=minutes, second=seconds % MINUTE)


def _day_length(start: int, end: int, unit: str | None) -> Duration:
    months = to_month_index(end) - to_month_index(start)
    months -= add_months(start, months) > end
    if unit in SECONDS or ((end - start) // DAY < _MOST_DAYS and unit is None) or not months:
        return Duration.from_count((end - start) // DAY, "day")
    rest = (end - add_months(start, months)) // DAY
    return _counted(year=months // 12, month=months % 12, day=rest)


def _rough_length(a: Period, b: Period, coarse: str) -> Duration:
    if coarse == "year":
        return Duration.from_count(b.year - a.year, "year")
    if coarse in ("week", "weekend"):
        week_count = (b.to_unit("week").start - a.to_unit("week").start) // SECONDS["week"]
        return Duration.from_count(week_count, "week")
    first, last = (to_month_index((own.start + own.end) // 2) for own in (a, b))
    return _counted(year=(last - first) // 12, month=(last - first) % 12)


def _counted(**counts: int) -> Duration:
    return Duration(tuple((count, unit) for unit, count in counts.items() if count > 0))


def _in_unit(measure: Measure, unit: str | None) -> Measure:
    """The length in the unit that was asked for, if that is not finer than is known."""
    length = measure.length
    if unit is None or unit not in (*SECONDS, *MONTHS) or not length.is_exact:
        return measure
    if unit in SECONDS and any(own in MONTHS for _, own in length.parts):
        return measure
    if unit in MONTHS and all(own in MONTHS for _, own in length.parts):
        whole, rest = divmod(sum((n or 0) * MONTHS[own] for n, own in length.parts), MONTHS[unit])
    else:
        whole, rest = divmod(seconds_in(length), SECONDS.get(unit) or MONTHS[unit] * 2_629_746)
    is_too_fine = not measure.is_exact and UNIT_RANKS[unit] < UNIT_RANKS[length.unit]
    if not whole or is_too_fine:
        return measure
    return measure._replace(
        length=Duration.from_count(whole, unit), is_exact=measure.is_exact and not rest
    )
