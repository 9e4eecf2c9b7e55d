"""The object that users call, and the options of a run."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, get_args

from msgspec.structs import replace
from threadpoolctl import ThreadpoolController

from timeloom.collector import pause_garbage_collection
from timeloom.document import DOCUMENT_DATE, MAX_CHARACTERS, Document
from timeloom.errors import InputError, UsageError
from timeloom.lang import get_language_code
from timeloom.links.graph_stage import GraphStage
from timeloom.model.directory import find_model
from timeloom.model.network import Network
from timeloom.pipeline.stages import EVENT_STAGES, TIME_STAGES, Context, Given
from timeloom.pipeline.workers import iter_results
from timeloom.times import Tagger
from timeloom.times.datelines import find_stated_date
from timeloom.values import parse_date

Only = Literal["times"]
Date = str | datetime.date | None


def load(
    name: str | Path = "en", *, locale: str | None = None, terms: Path | None = None
) -> "Pipeline":
    """The pipeline for a language, or for the model in a directory. It needs no network."""
    return Pipeline(find_model(name), locale, terms)


class Pipeline:
    """Call it on a text, or stream many through `pipe`. Make one with `timeloom.load`."""

    def __init__(self, directory: Path, locale: str | None, terms: Path | None) -> None:
        # How a worker makes its own: the class, and its arguments.
        self._constructor: tuple[Any, ...] = type(self), directory, locale, terms
        self.network = Network(directory)
        self._graph_stage, self._event_stages = GraphStage(directory), EVENT_STAGES
        self.lang = self.network.settings.lang
        self.tagger = Tagger(self.lang, locale, terms)
        self._locale = locale
        self._others: dict[str, Pipeline] = {}

    def __call__(
        self,
        text: str | Document,
        date: Date = None,
        *,
        only: Only | None = None,
        given: Given | None = None,
    ) -> Document:
        """The text's times, events and links.

        `date` is when it was written, and outranks a date that it states. `only="times"` stops
        after the times. `given` keeps a document's own entities, or its linked pairs too. A
        document whose `lang` is another is read by that language's shipped model.
        """
        _check_choices(only, given)
        if isinstance(text, Document) and text.lang and get_language_code(text.lang) != self.lang:
            return self._get_document_pipeline(text)(text, date, only=only, given=given)
        source = self._prepare_document(text, _format_date(date), given)
        pairs = _get_linked_pairs(source) if given == "pairs" else None
        context = Context(self.network, self._graph_stage, self.tagger, given, pairs)
        # The date's own mention in the text is not one more time to link.
        times = tuple(time for time in source.times if time.id != DOCUMENT_DATE)
        signals = () if pairs is None else source.signals
        document = replace(source, times=times, signals=signals, links=(), reference_event=None)
        for stage in TIME_STAGES:
            document = stage(document, context)
        if not only:
            # These products are small. BLAS's other threads would spin, and starve other workers.
            with _get_thread_pools().limit(limits=1, user_api="blas"), pause_garbage_collection():
                for stage in self._event_stages:
                    document = stage(document, context)
        if given:
            return replace(document, times=source.times)
        # Only None draws the advice to pass --date, which is not for the parts of a mail.
        is_part = document.quoted or document.latest_date
        notes = self.tagger.notes(document.times, document.date or ("" if is_part else None))
        return replace(document, notes=tuple(dict.fromkeys((*document.notes, *notes))))

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        date: Date = None,
        only: Only | None = None,
        given: Given | None = None,
        workers: int = 1,
        on_error: Callable[[InputError], None] | None = None,
    ) -> Iterator[Document]:
        """Annotates texts as they come, in order. With `on_error`, a failed one is passed over."""
        _check_choices(only, given)
        if isinstance(texts, str | Document):
            raise UsageError("pipe takes several texts: call the pipeline itself for one")
        if workers < 1:
            raise UsageError(f"workers is {workers}: expected 1 or more")
        call: Callable[..., Document] = (
            self if workers == 1 else partial(_run_in_worker, self._constructor)
        )
        work = partial(call, date=_format_date(date), only=only, given=given)
        return iter_results(work, texts, workers, on_error)

    def for_language(self, lang: str) -> "Pipeline":
        """This pipeline, or the shipped one for another language, with the locale if it has it."""
        if (code := get_language_code(lang)) == self.lang:
            return self
        if code not in self._others:
            locale = self._locale if Tagger(code).has_locale(self._locale) else None
            self._others[code] = self._load_language(code, locale)
        return self._others[code]

    def _load_language(self, lang: str, locale: str | None) -> "Pipeline":
        return load(lang, locale=locale)

    def _get_document_pipeline(self, document: Document) -> "Pipeline":
        try:
            return self.for_language(document.lang or self.lang)
        except UsageError as error:
            raise InputError(f"{document.id or 'the text'}: {error}") from error

    def _prepare_document(
        self, text: str | Document, date: str | None, given: Given | None
    ) -> Document:
        if not isinstance(text, str | Document):
            raise UsageError(f"expected a text or a Document, not {type(text).__name__}")
        document = Document(text=text) if isinstance(text, str) else text
        name = document.id or "the text"
        if len(document.text) > MAX_CHARACTERS:
            raise InputError(f"{name}: is longer than the limit of {MAX_CHARACTERS:,} characters")
        if not given:
            # What an earlier run left open is said again if it still is.
            earlier = self.tagger.notes(document.times, document.date)
            notes = tuple(note for note in document.notes if note not in earlier)
            document = replace(document, times=(), events=(), notes=notes)
        else:
            events = tuple(
                replace(event, importance=None, instances=()) if event.importance else event
                for event in document.events
            )
            document = replace(document, events=events)
        if date:
            document = replace(document, date=date, date_source="given")
        elif not document.date and (stated := find_stated_date(self.tagger, document)):
            document = replace(document, date=stated, date_source="dateline")
        return replace(document, lang=self.lang)


@cache
def _get_thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _check_choices(only: Only | None, given: Given | None) -> None:
    for name, choice, valid in (("only", only, get_args(Only)), ("given", given, get_args(Given))):
        if choice is not None and choice not in valid:
            raise UsageError(f"{name} is {choice!r}: choose from {', '.join(valid)}")
    if only and given:
        raise UsageError("only and given don't go together: given entities have their times")


def _format_date(date: Date) -> str | None:
    return None if date is None else parse_date(str(date))


def _get_linked_pairs(document: Document) -> list[tuple[str, str]]:
    known = {DOCUMENT_DATE, *(mention.id for mention in (*document.events, *document.times))}
    pairs = ((link.source, link.target) for link in document.links if link.kind == "TLINK")
    return [(a, b) for a, b in pairs if a != b and a in known and b in known]


@cache
def _get_pipeline(kind: Callable[..., Pipeline], *arguments: object) -> Pipeline:
    return kind(*arguments)


def _run_in_worker(constructor: tuple[Any, ...], text: str | Document, **options: Any) -> Document:
    return _get_pipeline(*constructor)(text, **options)
