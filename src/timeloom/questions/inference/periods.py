"""What a time in a question means for an event of some document."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache

from timeloom.document import Document, Time
from timeloom.pipeline import Pipeline
from timeloom.questions.matching.happenings import Moment, writing_time
from timeloom.values import Period, format_period, get_value_bounds, parse_period
from timeloom.values.axis import DAY, WEEK, to_civil_date
from timeloom.values.interval import Interval


class Periods:
    """A question's "Thursday" is the document's own, and its "today" is the document's date."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._times = lru_cache(256)(self._read)

    def seconds(self, question: str, time: Time, moment: Moment) -> Interval | None:
        """The seconds that a time of the question covers, if that can be known."""
        if time.alternatives:
            return None
        if span := get_value_bounds(time.value):
            return span
        return next(filter(None, self._readings(question, time, moment)), None)

    def _readings(self, question: str, time: Time, moment: Moment) -> Iterator[Interval | None]:
        document = moment.document
        now = writing_time(document)
        if time.value.endswith("_REF"):
            ends = now and {
                "PAST": Interval(high=now.high),
                "FUTURE": Interval(low=now.low),
                "PRESENT": now,
            }
            yield ends[time.value.removesuffix("_REF")] if ends else None
            return
        period = parse_period(time.value)
        # A book has thousands of times, and few values.
        fits = cache(lambda value: period and _fits(period, value))
        words = time.text.lower().split()
        alike = [
            own for own in document.times if fits(own.value) or own.text.lower().split() == words
        ]
        alike.sort(key=lambda own: abs(own.start - moment.place))
        yield from (get_value_bounds(own.value) for own in alike)
        if period and period.unknown == {"year"} and moment.high - moment.low <= 366 * DAY:
            yield get_value_bounds(f"{to_civil_date(moment.low)[0]:04}{time.value[4:]}")
        if (
            period
            and period.unit in ("hour", "minute", "daypart")
            and moment.high - moment.low <= DAY
        ):
            day = format_period(Period("day", moment.low - moment.low % DAY))
            yield get_value_bounds(f"{day}T{time.value.partition('T')[2]}")
        if document.date:
            dated = self._times(question, document.date)
            yield next(
                (get_value_bounds(own.value) for own in dated if own.start == time.start), None
            )

    def _read(self, question: str, date: str) -> tuple[Time, ...]:
        return self._pipeline(Document(text=question, date=date), only="times").times


def _fits(partial: Period, value: str) -> bool:
    """Whether a full value is the one that "4 March" or "Thursday" may name."""
    period = parse_period(value)
    if period is None or period.unknown or period.unit != partial.unit:
        return False
    if partial.label == "weekday":
        return period.start % WEEK == partial.start % WEEK
    written = format_period(replace(period, unknown=partial.unknown))
    return partial.unknown == {"year"} and written == format_period(partial)
