"""The rows as every export shows them: with their citations, and the main ones set apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from timeloom.timeline import Chronology, Entry
from timeloom.views.dates import is_relative
from timeloom.views.rows import Row, rows_of

# A chronology of one document, or of this many rows, can be read as a whole.
_SHORT = 30


@dataclass(frozen=True)
class Listing:
    """The rows of a timeline that its `view` shows."""

    timeline: Chronology
    title: str = "Chronology"

    @cached_property
    def all_rows(self) -> list[Row]:
        """The rows with the background rows."""
        return rows_of(self.timeline)

    @cached_property
    def rows(self) -> list[Row]:
        return list(filter(self.shows, self.all_rows))

    def shows(self, row: Row) -> bool:
        return row.is_in_view(self.timeline.view or "default")

    @cached_property
    def main(self) -> list[Row]:
        """The rows to lead with. All are main where there is little to read."""
        is_short = len(self.timeline.documents) < 2 or len(self.rows) <= _SHORT
        if is_short or self.timeline.view == "all":
            return self.rows
        return list(filter(matters, self.rows)) or self.rows

    @cached_property
    def rest(self) -> list[Row]:
        return [] if self.main is self.rows else [row for row in self.rows if not matters(row)]

    @property
    def background_count(self) -> int:
        """The number of background rows that the view leaves out."""
        return len(self.all_rows) - len(self.rows)

    def describe_background(self) -> str:
        count = self.background_count
        return f"{count:,} background {'row' if count == 1 else 'rows'}"

    def describe_reference_events(self) -> list[str]:
        """Returns a line that names day 0 for each document with a row in relative days."""
        leads = (row.entries[0] for row in self.rows)
        documents = {id(lead.document) for lead in leads if is_relative(lead)}
        return [
            f"Day 0 is {_quote_event(entry)} ({entry.citation})."
            for entry in self.timeline.accounts
            if id(entry.document) in documents and entry.is_reference
        ]

    def sources(self) -> Iterator[tuple[str, str, str]]:
        """The name, date and author of each document that a row cites."""
        cited = {id(entry.document) for row in self.rows for entry in row.accounts}
        for document in self.timeline.documents:
            if id(document) in cited:
                date = (document.date or "undated").replace("T", " ")
                yield document.origin or document.id, date, document.author or ""

    def conflicts(self) -> list[list[Entry]]:
        """The accounts of each event whose sources disagree on its date."""
        if not any(entry.disputed_by for entry in self.timeline.accounts):
            return []
        whole = {entry.key: entry for entry in self.timeline.accounts if entry.also}
        found: dict[frozenset[str], list[Entry]] = {}
        for entry in (entry for row in self.rows for entry in row.entries if entry.disputed_by):
            versions = [entry, *(whole.get(each.key, each) for each in entry.disputed_by)]
            found.setdefault(frozenset(each.key for each in versions), versions)
        return list(found.values())

    def summary(self) -> str:
        """How many entries and documents there are."""
        rows, documents = len(self.rows), len(self.timeline.documents)
        omitted = f", without {self.describe_background()}" if self.background_count else ""
        return (
            f"{rows:,} {'entry' if rows == 1 else 'entries'} from "
            f"{documents:,} {'document' if documents == 1 else 'documents'}{omitted}"
        )


def _quote_event(entry: Entry) -> str:
    """The words of a dropped entry stay out of every export."""
    word = f"“{entry.event.text}”"
    return word if entry.edit.action == "drop" else f"{word} in “{entry.clause}”"


def matters(row: Row) -> bool:
    """Whether it is a main row: by its rating, or without one by its date and its sources."""
    lead, edit = row.entries[0], row.edit
    if edit.is_correction or edit.note or edit.label:
        return True
    if row.importance:
        return row.importance != "background"
    if row.disputed or any(other.key != lead.key for other in row.accounts):
        return True
    return lead.is_dated and lead.status != "hypothetical"


def citations(row: Row) -> list[str]:
    """Where each source tells it."""
    return list(dict.fromkeys(entry.citation for entry in row.accounts))


def notes(row: Row) -> list[str]:
    """The row's notes, and a person's own."""
    return [*row.notes, *filter(None, [row.edit.note])]
