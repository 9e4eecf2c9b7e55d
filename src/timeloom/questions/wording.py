"""Dates, lengths and events in a language's words."""

import re

from timeloom.questions.matching.happenings import Moment
from timeloom.questions.reading.language import Language
from timeloom.values import Duration, Period, format_period, get_value_bounds, parse_period
from timeloom.values.axis import DAY, format_clock, to_civil_date
from timeloom.values.interval import UNBOUNDED
from timeloom.values.period import floor_to_unit
from timeloom.views.dates import readable

# The most events or phrases that an answer lists.
LISTED = 5


class Wording:
    def __init__(self, language: Language) -> None:
        self._data = language.wording

    def __call__(self, phrase: str, **parts: object) -> str:
        return self._data.phrases[phrase].format(**parts)

    def plain(self, answer: object) -> str:
        """An answer as a sentence."""
        text = self("plain", answer=answer)
        return text[:1].upper() + text[1:]

    def of(self, phrase: str, moment: Moment) -> str:
        """A phrase about one event."""
        return self(phrase, event=self.event(moment))

    def event(self, moment: Moment) -> str:
        return self.quoted(moment.word)

    def named(self, moment: Moment) -> str:
        """An event, with its date if it has one."""
        return (
            f"{self.event(moment)} ({self.when(moment)})" if moment.is_dated else self.event(moment)
        )

    def dated(self, *moments: Moment) -> str:
        return "; ".join(self("dated", event=self.event(m), when=self.when(m)) for m in moments)

    def quoted(self, words: str) -> str:
        return self._data.quotation.format(" ".join(words.split()))

    def date(self, value: str) -> str:
        """ "17 February 2021". What has no plain name is written as the chronology writes it."""
        period = parse_period(value)
        if period is None or period.label or period.unknown - {"year"} or value.startswith("BC"):
            return self._spelled(value)
        whole, code = value[:-3], value[-2:]
        if code in self._data.parts and not period.unknown:
            return self("part", part=self._data.parts[code], whole=self.date(whole))
        year, month, day = to_civil_date(period.start)
        names = {"month": self._data.months[month - 1], "year": "" if period.unknown else year}
        if period.unit == "month":
            return self("month", **names).strip()
        written = self("day", day=day, **names).strip()
        if period.unit in ("hour", "minute", "second") and not period.part:
            return self("clock", day=written, clock=format_clock(period.start)[:5])
        return written if period.unit == "day" else self._spelled(value)

    def on(self, value: str) -> str:
        """A date with its preposition."""
        period = parse_period(value)
        if value.startswith("XXXX-XX-XXT"):
            return self("at_clock", date=self.date(value))
        is_day = period is not None and period.end - period.start <= DAY
        return self("on_day" if is_day else "in_period", date=self.date(value))

    def when(self, moment: Moment) -> str | None:
        """All that is known of a moment's date."""
        phrase = self._format_date(moment)
        return phrase and self.mark_inferred(phrase, moment)

    def mark_inferred(self, phrase: str, moment: Moment) -> str:
        return self("inferred", when=phrase) if moment.is_inferred else phrase

    def _format_date(self, moment: Moment) -> str | None:
        if days := moment.days:
            return self(
                "on_relative_day" if days[0] == days[1] else "between_days",
                first=days[0],
                last=days[1],
            )
        if (entry := moment.entry) and not (moment.value or entry.earliest or entry.latest):
            # "Before it was written" orders events, and is no date.
            return None
        span = get_value_bounds(moment.value) if moment.value else None
        is_loose = span and span.high - span.low > max(DAY, moment.high - moment.low)
        if moment.value and not (is_loose and not moment.is_stated):
            return self.on(moment.value)
        edges = [edge for edge in (moment.low, moment.high) if abs(edge) != UNBOUNDED]
        units = (
            u for u in ("year", "month") if all(floor_to_unit(edge, u) == edge for edge in edges)
        )
        unit = next(units, "day")

        def date(instant: int) -> str:
            return self.date(format_period(Period(unit, floor_to_unit(instant, unit))))

        if len(edges) == 2:
            return self("between_dates", first=date(moment.low), last=date(moment.high - 1))
        if moment.low != -UNBOUNDED:
            return self("from_date", date=date(moment.low))
        return self("by_date", date=date(moment.high - 1)) if edges else None

    def length(self, length: Duration) -> str:
        parts = []
        for count, unit in length.parts:
            names = self._data.units.get(unit, (unit, unit))
            number = self("some") if count is None else self._number(count)
            parts.append(f"{number} {names[count != 1]}")
        return ", ".join(parts)

    def _number(self, count: int) -> str:
        digits = f"{count:,}".replace(",", self._data.digit_group)
        return self._data.numbers[count] if count < len(self._data.numbers) else digits

    def _spelled(self, value: str) -> str:
        for pattern, replacement in self._data.spellings:
            value = re.sub(pattern, replacement, value)
        return value if self._data.spellings else readable(value)
