"""The time tagger: a language's grammar, a locale and the user's own terms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from timeloom import lang as languages
from timeloom.document import DOCUMENT_DATE, Block, Span, Time
from timeloom.errors import UsageError
from timeloom.model.timex_scores import TimexClassifier
from timeloom.times.anchoring.attributes import build_times, detect_date_order
from timeloom.times.anchoring.evaluate import get_anchor_type
from timeloom.times.anchoring.features import TextFeatures
from timeloom.times.anchoring.resolver import Resolver
from timeloom.times.fields import Calendar
from timeloom.times.grammar.examples import check_terms
from timeloom.times.grammar.finder import Expression, Finder
from timeloom.times.grammar.productions import Grammar
from timeloom.times.grammar.rules import FiscalYear, Locale, RuleSource, find_locale
from timeloom.values import Period, parse_period


class Tagger:
    """Finds time expressions (`find`), and then gives them values (`anchor`)."""

    def __init__(
        self, lang: str = "en", locale: str | None = None, terms: Path | str | None = None
    ) -> None:
        user_rules = RuleSource(Path(terms), is_builtin=False) if terms else None
        grammar = Grammar([user_rules, *_load_sources(lang)]) if user_rules else _load_grammar(lang)
        self.grammar, self._finder = grammar, Finder(grammar)
        fiscal_year = (user_rules and user_rules.file.fiscal_year) or FiscalYear(1)
        self._calendar = _build_calendar(grammar, locale, fiscal_year)
        self._cache: dict[str, tuple[object, Resolver]] = {}
        if user_rules:
            check_terms(user_rules, self.grammar, self.read)

    def has_locale(self, locale: str | None) -> bool:
        """Whether a locale is one of the language's own."""
        return bool(locale and find_locale(locale, self.grammar.locales))

    def find(
        self,
        text: str,
        sentences: Sequence[Span],
        classifier: TimexClassifier | None = None,
        blocks: Sequence[Block] = (),
    ) -> list[Expression]:
        """The time expressions of a text, in order. `anchor` may call `classifier` for tense."""
        expressions = self._finder.find(text, sentences, classifier, blocks)
        kept = [other for other in expressions if get_anchor_type(other.meaning) != "birth"]
        if len(kept) == len(expressions):
            return expressions
        # An age is a time only in a text that gives a date of birth.
        births = TextFeatures(text, expressions, self.grammar.contexts, None).find_births()
        return expressions if births else kept

    def anchor(
        self,
        text: str,
        expressions: Sequence[Expression],
        date: str | None,
        events: Mapping[str, tuple[str, str]] | None = None,
        blocks: Sequence[Block] | None = None,
    ) -> tuple[Time, ...]:
        """The expressions as times t1, t2 and so on.

        `events` maps the id of a time with an offset ("three weeks after the storm", "two days
        later") to the id and value of the event that it counts from. `blocks` are detected if None.
        A repeated call with other `events` reuses the features and the unaffected decisions.
        """
        arguments = text, tuple(expressions), date, blocks
        # Popped while in use, because a resolver has state and threads may share a tagger.
        last_arguments, resolver = self._cache.pop("last", (None, None))
        if not resolver or arguments != last_arguments:
            resolver = Resolver(*self.prepare_resolution(*arguments), is_phrase=False)
        times = build_times(resolver, events or {}, self._find_zones(text, expressions))
        self._cache["last"] = arguments, resolver
        return times

    def prepare_resolution(
        self,
        text: str,
        expressions: Sequence[Expression],
        date: str | None,
        blocks: Sequence[Block] | None = None,
    ) -> tuple[TextFeatures, Period | None, Calendar]:
        """The arguments of a `Resolver` for a text."""
        order = self._calendar.order or detect_date_order(expressions)
        features = TextFeatures(text, expressions, self.grammar.contexts, blocks)
        return features, parse_period(date) if date else None, replace(self._calendar, order=order)

    def read(self, text: str, date: str | None) -> list[tuple[Expression, Time]]:
        """Both steps without a classifier, for a short text that is taken as one sentence."""
        expressions = self.find(text, [(0, len(text))])
        return list(zip(expressions, self.anchor(text, expressions, date), strict=True))

    def read_phrase(self, phrase: str, date: str | None) -> list[tuple[Expression, Time]]:
        """The times of a phrase by itself, with the date as the time in focus too."""
        expressions = self._finder.parse_phrase(phrase)
        resolver = Resolver(*self.prepare_resolution(phrase, expressions, date), is_phrase=True)
        return list(zip(expressions, build_times(resolver, {}), strict=True))

    def notes(self, times: Sequence[Time], date: str | None) -> list[str]:
        """A line for each thing that the text leaves open and an option would settle."""
        lines = []
        relative = (t for t in times if t.anchor == DOCUMENT_DATE and t.value.startswith("XXXX"))
        if date is None and (time := next(relative, None)):
            lines.append(f"no date is given or stated: --date would resolve {_quote_text(time)}")
        if time := next((time for time in times if time.alternatives), None):
            readings = " or ".join(time.alternatives)
            lines.append(f"{_quote_text(time)} may be {readings}: --locale would settle it")
        return lines

    def _find_zones(self, text: str, expressions: Sequence[Expression]) -> list[tuple[int, str]]:
        """The offset and zone of each statement such as "all times are UTC"."""
        context = self.grammar.contexts.get("zone-statement")
        has_clock = any("hour" in getattr(other.meaning, "fields", ()) for other in expressions)
        pattern = context.compile()[1] if context and has_clock else None
        zones = []
        for match in pattern.finditer(text) if pattern else ():
            # The grammar parses a zone only after a clock time.
            probe = self._finder.parse_phrase(f"12:00 {text[match.end() : match.end() + 30]}")
            if probe and (zone := probe[0].meaning.zone):
                zones.append((match.start(), zone))
        return zones


def _quote_text(time: Time) -> str:
    return f'"{" ".join(time.text.split())}"'


@cache
def _load_sources(lang: str) -> list[RuleSource]:
    directory = languages.get_language_directory(lang) / "times"
    return [RuleSource(path) for path in sorted(directory.glob("*.toml"))]


@cache
def _load_grammar(lang: str) -> Grammar:
    return Grammar(_load_sources(lang))


def _build_calendar(grammar: Grammar, locale: str | None, fiscal: FiscalYear) -> Calendar:
    calendar = Calendar(None, None, fiscal.starts, fiscal.named_by == "start")
    calendar = replace(calendar, night_ends=grammar.night_ends or calendar.night_ends)
    if locale is None:
        return calendar
    for locales in _iter_locales(grammar):
        if name := find_locale(locale, locales):
            return replace(calendar, order=locales[name].order, country=name.partition("-")[2])
    choices = ", ".join(dict.fromkeys(chain.from_iterable(_iter_locales(grammar))))
    raise UsageError(f"unsupported locale {locale!r}: choose from {choices}")


def _iter_locales(grammar: Grammar) -> Iterator[Mapping[str, Locale]]:
    """A grammar's own locales, and then all others: one locale serves a mixed collection."""
    yield grammar.locales
    for lang in languages.list_languages():
        for source in _load_sources(lang):
            yield source.file.locales
