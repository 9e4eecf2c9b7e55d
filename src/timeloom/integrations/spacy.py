"""A spaCy component: `nlp.add_pipe("timeloom")`.

spaCy imports this module into every program, so it loads and registers nothing until it is used.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, Literal

import msgspec
from spacy.language import Language
from spacy.tokens import Doc, Span

import timeloom
from timeloom.document import Event, Time

_DOC_FIELDS = ("date", "timeloom")
_EVENT_FIELDS = (
    *("when", "until", "earliest", "latest", "status", "attributed_to", "rank"),
    *("date_basis", "date_confidence", "relative_days", "importance"),
)
_TIME_FIELDS = ("value", "earliest", "latest")
_SPAN_FIELDS = tuple(dict.fromkeys(_EVENT_FIELDS + _TIME_FIELDS))
_Only = Literal["times"] | None


class Component:
    """Fills `doc.spans["events"]` and `doc.spans["times"]`, and reads `doc._.date`.

    `doc._.timeloom` has the whole annotation as plain values, which `DocBin` can store.
    """

    def __init__(self, model: str, date: str | None, locale: str | None, only: _Only) -> None:
        self._settings = model, date, locale, only
        self._pipeline, self._date, self._only = timeloom.load(model, locale=locale), date, only
        # A wrong setting fails here, and not at the first text.
        self._pipeline("", date, only=only)
        for name in _DOC_FIELDS:
            if not Doc.has_extension(name):
                Doc.set_extension(name, default=None)
        for name in _SPAN_FIELDS:
            if not Span.has_extension(name):
                Span.set_extension(
                    name, getter=partial(_get_field, name), setter=partial(_set_field, name)
                )

    def __reduce__(self) -> tuple[type, tuple[str | None, ...]]:
        # `nlp.pipe(n_process=2)` may pickle the component, and a loaded network can't be.
        return Component, self._settings

    def __call__(self, doc: Doc) -> Doc:
        document = self._pipeline(doc.text, doc._.date or self._date, only=self._only)
        doc._.timeloom = msgspec.to_builtins(document)
        spans = list(_iter_spans(doc, (*document.events, *document.times)))
        doc.spans["events"] = spans[: len(document.events)]
        doc.spans["times"] = spans[len(document.events) :]
        return doc


@Language.factory("timeloom", default_config=dict.fromkeys(("model", "date", "locale", "only")))
def make_component(
    nlp: Language, name: str, model: str | None, date: str | None, locale: str | None, only: _Only
) -> Component:
    """By default, the shipped model for the pipeline's language."""
    return Component(model or nlp.lang or "en", date, locale, only)


def _iter_spans(doc: Doc, mentions: Iterable[Event | Time]) -> Iterator[Span]:
    used_ranges = set()
    for mention in mentions:
        label, names = (
            (mention.class_, _EVENT_FIELDS)
            if isinstance(mention, Event)
            else (mention.type, _TIME_FIELDS)
        )
        span = doc.char_span(
            mention.start, mention.end, label, span_id=mention.id, alignment_mode="expand"
        )
        assert span is not None
        is_shared = (span.start, span.end) in used_ranges
        used_ranges.add((span.start, span.end))
        for name in _SPAN_FIELDS if is_shared else names:
            doc.user_data[_make_key(name, span, is_shared)] = getattr(mention, name, None)
        yield span


def _make_key(name: str, span: Span, by_id: bool) -> Any:
    """spaCy files a value under a span's characters, and "1939–1945" is one token with two times.

    So all but the first of the spans in one place have theirs under their id as well.
    """
    return "._.", f"{name} {span.id}" if by_id else name, span.start_char, span.end_char


def _find_key(name: str, span: Span) -> Any:
    return _make_key(name, span, _make_key(name, span, True) in span.doc.user_data)


def _get_field(name: str, span: Span) -> object:
    return span.doc.user_data.get(_find_key(name, span))


def _set_field(name: str, span: Span, value: object) -> None:
    span.doc.user_data[_find_key(name, span)] = value
