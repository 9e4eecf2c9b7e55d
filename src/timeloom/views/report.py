"""The sections of a chronology that is handed over, for Word and Markdown alike."""

from collections.abc import Iterator
from typing import NamedTuple

from timeloom.timeline import Entry
from timeloom.views.dates import INFERRED_LEGEND, INFERRED_MARK, format_marked_date
from timeloom.views.listing import Listing, citations, notes
from timeloom.views.rows import Row


class Cell(NamedTuple):
    """A text, and a remark on it that is set in italics."""

    text: str
    aside: str = ""


class Section(NamedTuple):
    """A table. `columns` has each column's share of the width, by its name."""

    heading: str
    lead: str
    columns: dict[str, float]
    rows: list[list[Cell]]


_LEGEND = (
    "Two dates joined by “..” mean that it started at some time between them. "
    "The order of entries whose dates overlap is a best guess."
)
_ENTRIES = {"No.": 0.07, "Date": 0.16, "What happened": 0.45, "Source": 0.32}


def sections(listing: Listing) -> Iterator[Section]:
    """Conflicts, the main entries, the others and the sources. An empty section is left out."""
    if conflicts := listing.conflicts():
        rows = [
            [*map(Cell, (f"C{number}", format_marked_date(each), each.clause, _backing(each)))]
            for number, versions in enumerate(conflicts, 1)
            for each in versions
        ]
        lead = "The sources disagree on these dates, unless they tell of different occasions."
        yield Section("Conflicts", lead, _ENTRIES, rows)
    if listing.main:
        legend = [*listing.describe_reference_events(), _LEGEND]
        if any(row.is_inferred for row in listing.rows):
            legend.append(f"A date with {INFERRED_MARK} is {INFERRED_LEGEND}.")
        yield Section("Entries", " ".join(legend), _ENTRIES, _rows(listing.main, 1))
    if listing.rest:
        lead = "These have no date of their own, or are only supposed."
        yield Section("Other entries", lead, _ENTRIES, _rows(listing.rest, len(listing.main) + 1))
    if sources := [list(map(Cell, source)) for source in listing.sources()]:
        lead = "Words such as “yesterday” are counted from the date of writing."
        yield Section("Sources", lead, {"Source": 0.5, "Written": 0.25, "By": 0.25}, sources)


def _backing(entry: Entry) -> str:
    """The sources that give an entry's own date."""
    against = {id(each) for each in entry.disputed_by}
    agreeing = (each for each in (entry, *entry.also) if id(each) not in against)
    return "; ".join(dict.fromkeys(each.citation for each in agreeing))


def _rows(rows: list[Row], first: int) -> list[list[Cell]]:
    return [
        [
            Cell(str(number)),
            Cell(row.marked_date),
            Cell(row.entries[0].clause, "; ".join(notes(row))),
            Cell("; ".join(citations(row))),
        ]
        for number, row in enumerate(rows, first)
    ]
