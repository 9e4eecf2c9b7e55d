"""The pipeline, as the options of a command set it up."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, wraps
from hashlib import sha256
from inspect import Parameter, Signature, signature
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import replace

from timeloom import __version__
from timeloom.cli import options
from timeloom.cli.batch import Batch
from timeloom.document import DOCUMENT_DATE, Document
from timeloom.errors import UsageError
from timeloom.lang import DEFAULT, get_language_code, get_language_directory
from timeloom.methods.catalogue import find_method, require_extra
from timeloom.values import parse_date

if TYPE_CHECKING:
    from timeloom.pipeline import Pipeline

Only = Literal["times"]
Given = Literal["entities", "pairs"]
Command = Callable[..., None]
READING = ("date", "force_date", "lang", "locale", "encoding", "model", "terms", "workers")


@dataclass
class Annotator:
    """Raises UsageError for a wrong option as it is made, before any input is read."""

    date: options.Date = None
    force_date: options.ForceDate = None
    lang: options.Lang = None
    locale: options.Locale = None
    encoding: options.Encoding = None
    model: options.Model = None
    terms: options.Terms = None
    workers: options.Workers = 1
    method: options.Method = None
    wordnet: options.WordNet = None

    def __post_init__(self) -> None:
        if self.date is not None and self.force_date is not None:
            raise UsageError("--date and --force-date don't go together: pass one of them")
        date = self.date if self.force_date is None else self.force_date
        self.date = None if date is None else parse_date(date)
        self.force_date = self.force_date and self.date
        self.lang = self.lang and get_language_directory(get_language_code(self.lang)).name
        if self.method is not None and find_method(self.method) and not self.model:
            raise UsageError("--method needs --model DIR, as made by `timeloom train --method`")
        # Otherwise the model is loaded on first use, and never for input that is annotated.
        language = self.chosen_pipeline and self.chosen_pipeline.lang
        if self.model and self.lang not in (language, None):
            raise UsageError(f"--lang is {self.lang}, but {self.model} is a model for {language}")

    @property
    def chosen_pipeline(self) -> "Pipeline | None":
        """The pipeline, if an option says what it should be."""
        is_chosen = any(
            option is not None for option in (self.lang, self.locale, self.model, self.terms)
        )
        return self.pipeline if is_chosen else None

    @cached_property
    def pipeline(self) -> "Pipeline":
        from timeloom.pipeline import load

        if self.method and self.model:
            require_extra()
            from timeloom.methods.pipeline import MethodPipeline

            settings = self.lang, self.wordnet, self.locale, self.terms
            return MethodPipeline(self.method, self.model, *settings)
        return load(self.model or self.lang or DEFAULT, locale=self.locale, terms=self.terms)

    def list_inputs(self, paths: list[str]) -> list[str | Path]:
        """Returns every path that the command reads, and so must not replace."""
        return [*paths, *filter(None, (self.terms, self.model))]

    def hash_settings(self, *more: object) -> bytes:
        """Returns a digest of everything but a document itself that decides how it is annotated."""
        digest = sha256(
            repr((__version__, self.date, self.force_date, self.locale, *more)).encode()
        )
        files = sorted(self.pipeline.network.directory.iterdir())
        files += sorted(self.model.iterdir()) if self.method and self.model else []
        for file in filter(Path.is_file, [*files, *filter(None, [self.terms])]):
            digest.update(file.read_bytes())
        return digest.digest()

    def annotate(
        self,
        documents: Iterable[Document],
        batch: Batch,
        only: Only | None = None,
        given: Given | None = None,
    ) -> Iterator[Document]:
        """Yields `documents`, annotated anew."""
        return self.pipeline.pipe(
            (self._prepare_document(document, batch, given) for document in documents),
            only=only,
            given=given,
            workers=self.workers,
            on_error=batch.report_error,
        )

    def read(self, paths: list[str], batch: Batch) -> Iterator[Document]:
        """Yields the documents in `paths`, without annotating them."""
        documents = batch.read(paths, self.encoding, self.locale)
        if batch.needs_subprocess:
            from timeloom.formats.isolation import start_idle_process

            # The subprocess starts while the model loads, which such files always need.
            start_idle_process()
            _ = self.pipeline
        return documents

    def iter_documents(
        self, paths: list[str], batch: Batch, dates: bool = True
    ) -> Iterator[Document]:
        """Yields the documents in `paths`, annotated and counted."""
        return batch.track_documents(self.annotate_missing(self.read(paths, batch), batch), dates)

    def annotate_missing(self, documents: Iterable[Document], batch: Batch) -> Iterator[Document]:
        """Yields annotated documents unchanged, and annotates the others."""
        for annotated, run in groupby(documents, _is_annotated):
            if annotated:
                yield from (self._keep_annotations(document, batch) for document in run)
            else:
                yield from self.annotate(run, batch)

    def _prepare_document(self, document: Document, batch: Batch, given: Given | None) -> Document:
        from timeloom.segments import detect_language

        is_unspecified = not (document.lang or self.lang or self.model)
        # A mail's header line is always in English.
        text = document.text.partition("\n")[2] if document.message else document.text
        if is_unspecified and (lang := detect_language(text)) != DEFAULT:
            batch.report_note(document, f"read in the language that it seems to be in: {lang}")
            document = replace(document, lang=lang)
        if self.date:
            document = self._apply_date(document, batch)
        if given and not _is_annotated(document):
            batch.report_note(document, "has no events or times for --given to keep")
        # Its notes are about the annotations, which go.
        return replace(document, notes=()) if _is_annotated(document) and not given else document

    def _apply_date(self, document: Document, batch: Batch) -> Document:
        """Sets the option's date, unless it is --date and `document` states its own."""
        from timeloom.times.datelines import find_stated_date

        # An earlier run's --date is not something that the document states.
        stated = None if document.date_source == "given" else document.date
        if not stated:
            # The pipeline reports an unknown language, as a failure of that document alone.
            with suppress(UsageError):
                pipeline = self.pipeline.for_language(document.lang or self.pipeline.lang)
                stated = find_stated_date(pipeline.tagger, document)
            document = replace(document, date=stated, date_source="dateline")
        if stated and stated != self.date:
            if not self.force_date:
                batch.report_note(
                    document, f"keeps its own date, which --force-date replaces: {stated}"
                )
                return document
            batch.report_note(document, f"--force-date replaces its own date: {stated}")
        # A quotation is older than the mail around it, and an attachment is no newer.
        is_too_late = (self.date or "")[:10] > (document.latest_date or "9999")[:10]
        if not stated and not self.force_date and (document.quoted or is_too_late):
            batch.report_note(document, "is part of a mail, so it takes no date from --date")
            return replace(document, date_source=None)
        return replace(document, date=self.date, date_source="given")

    def _keep_annotations(self, document: Document, batch: Batch) -> Document:
        if not document.events:
            batch.report_note(
                document, "is annotated with times alone; `annotate` would find its events"
            )
        if not self.date or self.date == document.date:
            return document
        if document.date:
            batch.report_note(
                document, f"is annotated already, so it keeps its own date: {document.date}"
            )
            return document
        batch.report_note(
            document, "is annotated already; `annotate --date` would resolve its times anew"
        )
        return replace(document, date=self.date, date_source="given")


def add_annotator_options(*names: str) -> Callable[[Command], Command]:
    """Gives a command these fields of Annotator as options, in place of its `annotator`."""

    def wrap_command(command: Command) -> Command:
        @wraps(command)
        def run_command(**given: Any) -> None:
            command(annotator=Annotator(**{name: given.pop(name) for name in names}), **given)

        parameters, shared = dict(signature(command).parameters), signature(Annotator).parameters
        del parameters["annotator"]
        added = (shared[name].replace(kind=Parameter.KEYWORD_ONLY) for name in names)
        run_command.__signature__ = Signature([*parameters.values(), *added])  # type: ignore[attr-defined]
        return run_command

    return wrap_command


def _is_annotated(document: Document) -> bool:
    return bool(document.events) or any(time.id != DOCUMENT_DATE for time in document.times)
