"""The value of one phrase by itself, and how it was worked out."""

from functools import cache
from pathlib import Path

from timeloom.document import DOCUMENT_DATE, Time
from timeloom.errors import InputError
from timeloom.times.grammar.finder import Expression
from timeloom.times.tagger import Tagger
from timeloom.values import parse_date

MAX_PHRASE_LENGTH = 1000


def normalize(
    phrase: str,
    lang: str = "en",
    date: str | None = None,
    locale: str | None = None,
    terms: Path | str | None = None,
) -> Time | None:
    """The time that a phrase names, or None if it names none. Of a range, it is the start.

    >>> normalize("last Friday", date="2024-06-10").value
    '2024-06-07'
    """
    readings = read_phrase(phrase, get_tagger(lang, locale, terms), date)
    return readings[0][1] if readings else None


def get_tagger(lang: str, locale: str | None, terms: Path | str | None) -> Tagger:
    """A tagger. One with terms is never kept, as its file may change."""
    return Tagger(lang, locale, terms) if terms else _get_cached_tagger(lang, locale)


def read_phrase(phrase: str, tagger: Tagger, date: str | None) -> list[tuple[Expression, Time]]:
    """Each time in a phrase, with the expression that it was worked out from."""
    if len(phrase) > MAX_PHRASE_LENGTH:
        raise InputError(
            f"the phrase has {len(phrase):,} characters and the limit is {MAX_PHRASE_LENGTH:,}: "
            "annotate a text that long"
        )
    return tagger.read_phrase(phrase, None if date is None else parse_date(str(date)))


def explain_time(expression: Expression, time: Time, date: str | None) -> dict[str, str]:
    """The rules, the meaning and the anchor that gave a time its value."""
    anchor = time.anchor or time.begin_point or time.end_point
    if anchor == DOCUMENT_DATE:
        anchor = f"the given date, {date}" if date else "the date, which is not given"
    elif time.offset and not anchor:
        anchor = "an event that has no date"
    return {
        "rules": ", ".join(expression.rules) or "a word of the vocabulary",
        "meaning": repr(expression.meaning),
        "anchor": anchor or "none is needed",
    }


@cache
def _get_cached_tagger(lang: str, locale: str | None) -> Tagger:
    return Tagger(lang, locale)
