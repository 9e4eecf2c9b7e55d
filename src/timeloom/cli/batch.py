"""A run over many inputs, which goes on when one of them fails."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from timeloom.cli.failures import FAILED_INPUT
from timeloom.cli.messages import progress, say
from timeloom.document import Document
from timeloom.errors import InputError
from timeloom.formats.catalogue import BY_SUFFIX, get_suffix
from timeloom.formats.checks import UNREAD_PAGES
from timeloom.formats.inventory import Inventory
from timeloom.formats.reading import count_documents, read_files

# A note that applies to thousands of documents is shown for this many, and then counted.
_MAX_NOTES_SHOWN = 3
# These sources of a date need no note.
_EXPECTED_DATE_SOURCES = (None, "given", "mail header", "date column")


class Batch:
    """Counts the documents that are done and the inputs that failed, and prints their notes."""

    def __init__(self, every_note: bool) -> None:
        self._max_notes = math.inf if every_note else _MAX_NOTES_SHOWN
        self.done = self.failed = self.skipped = 0
        self.needs_subprocess = False
        self._total: int | None = None
        self._notes: Counter[str] = Counter()

    def read(
        self,
        paths: list[str],
        encoding: str | None,
        locale: str | None = None,
        annotations_only: bool = False,
    ) -> Iterator[Document]:
        """Yields the documents in `paths`, and reports the inputs that fail."""
        pairs = self.read_files(Inventory(paths, annotations_only), encoding, locale)
        return (document for _, document in pairs)

    def read_files(
        self, inventory: Inventory, encoding: str | None, locale: str | None
    ) -> Iterator[tuple[Path | None, Document]]:
        """As `read`, but pairs each document with its file and records failures in `inventory`."""

        def handle_error(file: Path, error: InputError) -> None:
            inventory.record_failure(file, error)
            self.report_error(error)

        self._total = count_documents(inventory.files)
        formats = (BY_SUFFIX.get(get_suffix(file)) for file in inventory.files)
        self.needs_subprocess = any(format and format.is_isolated for format in formats)
        return read_files(inventory.files, encoding, locale, handle_error)

    def report_error(self, error: InputError) -> None:
        """Reports a failed input."""
        self.failed += 1
        say(f"error: {error}")

    def report_note(self, document: Document, note: str) -> None:
        """Prints a note on a document. What comes before any colon is the note's kind."""
        kind = note.partition(": ")[0]
        # Each file that was read only in part must be named.
        self._notes[kind] += kind != UNREAD_PAGES
        if self._notes[kind] <= self._max_notes:
            say(f"{document.id}: {note}")

    def track_documents(
        self, documents: Iterable[Document], dates: bool = True
    ) -> Iterator[Document]:
        """Yields and counts `documents`. If there are none, ends the run before any output."""
        previous_count = self.done
        for document in documents:
            self.count(document, dates)
            yield document
        if self.done == previous_count:
            raise typer.Exit(FAILED_INPUT)

    def count(self, document: Document, dates: bool = True) -> None:
        """Counts a finished document, and prints its notes."""
        if dates and document.date and document.date_source not in _EXPECTED_DATE_SOURCES:
            self.report_note(
                document, f"took the date from its {document.date_source}: {document.date}"
            )
        for note in document.notes:
            self.report_note(document, note)
        self.done += 1

    def describe(self) -> str:
        """Returns the progress line."""
        total = f" of {self._total:,}" if self._total else ""
        return f"{self.done + self.failed + self.skipped:,}{total} documents done"

    def finish(self) -> None:
        """Prints the counts of the notes that were not shown."""
        for kind, count in self._notes.items():
            if count > self._max_notes:
                say(f"and {count - _MAX_NOTES_SHOWN:,} more: {kind}")

    def exit_if_failed(self) -> None:
        """Ends the command with status 1 if any input failed."""
        if self.failed:
            raise typer.Exit(FAILED_INPUT)


@contextmanager
def open_batch(every_note: bool = False) -> Iterator[Batch]:
    """A batch that shows its progress while the block runs."""
    batch = Batch(every_note)
    with progress(batch.describe):
        yield batch
    batch.finish()
