"""Plain text for a terminal or a pipe. Nothing from a document can act as a control code."""

import re
from collections.abc import Iterable, Iterator
from string import punctuation

from timeloom.citations import format_short_citation
from timeloom.collector import pause_garbage_collection
from timeloom.document import Document
from timeloom.printing import printable
from timeloom.timeline import Chronology, Conflict, Entry
from timeloom.views.dates import BETWEEN, INFERRED_LEGEND, INFERRED_MARK
from timeloom.views.listing import Listing, notes
from timeloom.views.rows import Row

_PLAIN, _BOLD, _DIM, _YELLOW, _CYAN = "", "1", "2", "33", "36"
_GUESSED = "~"
_WIDEST_DATE = 25
_NARROWEST_CLAUSE = 24
_Word = tuple[str, str]


@pause_garbage_collection()
def chronology_text(timeline: Chronology, width: int | None = None, color: bool = False) -> str:
    """A row for each clause of the timeline's view: its date, its words, notes and its source.

    Without `width`, each row is one line, which suits a pipe.
    """
    shown = Listing(timeline)
    if not (rows := shown.main):
        return "\n".join(["No events found.", *_describe_omitted(shown)])
    column = min(max(len(row.marked_date) for row in rows), _WIDEST_DATE)
    room = width and max(width - column - 3, _NARROWEST_CLAUSE)
    lines = [_paint(_heading(timeline.documents), _BOLD, color)]
    lines += [*map(printable, shown.describe_reference_events()), ""]
    entailed = timeline.entailed_steps([row.entries[0] for row in rows])
    for row, is_entailed in zip(rows, entailed, strict=True):
        clause = [_join(words, color) for words in _wrap(_words(row), room)]
        mark = " " if is_entailed else _paint(_GUESSED, _DIM, color)
        style = _CYAN if row.entries[0].when or row.entries[0].relative_days else _DIM
        date = _paint(printable(row.marked_date).ljust(column), style, color)
        if room and len(row.marked_date) > column:
            lines.append(date)
            date = " " * column
        lines.append(f"{date} {mark} {clause[0]}")
        lines += [" " * (column + 3) + rest for rest in clause[1:]]
    if legend := list(_legend(shown, not all(entailed))):
        lines += ["", *(_paint(line, _DIM, color) for line in legend)]
    return "\n".join(lines)


def conflicts_text(conflicts: Iterable[Conflict]) -> str:
    """Each conflict as the link that can't hold, with what forbids it below."""
    blocks = []
    for conflict in conflicts:
        name = f"{conflict.document.id}: " if conflict.document.id else ""
        lines = [printable(name + conflict.formatter.format_link(conflict.link))]
        for number, reason in enumerate(conflict.format_reasons()):
            lines.append(f"  {'and' if number else 'contradicts':>11} {printable(reason)}")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _heading(documents: tuple[Document, ...]) -> str:
    if len(documents) > 1:
        return f"{len(documents):,} documents"
    (document,) = documents
    date = f"written {document.date}" if document.date else "no date of writing"
    return printable(", ".join(filter(None, (document.id, date))))


def _describe_omitted(listing: Listing) -> Iterator[str]:
    parts = [f"{len(listing.rest):,} more, which are undated or only supposed"] * bool(listing.rest)
    parts += [listing.describe_background()] * bool(listing.background_count)
    if parts:
        yield f"Not shown: {', and '.join(parts)}. --all shows everything."


def _legend(listing: Listing, has_guesses: bool) -> Iterator[str]:
    if any(row.is_inferred for row in listing.main):
        yield f"{INFERRED_MARK}  {INFERRED_LEGEND}"
    if has_guesses:
        yield f"{_GUESSED}  a guess at the order: it may have started before the row above"
    if any(BETWEEN in row.date for row in listing.main):
        yield f"{BETWEEN} it started at some time between the two dates"
    yield from _describe_omitted(listing)
    if count := len(listing.timeline.conflicts):
        links = "1 link" if count == 1 else f"{count:,} links"
        yield f"Left out {links} that contradicted others: `timeloom check` shows why."


def _words(row: Row) -> list[_Word]:
    lead = row.entries[0]
    events = {word for entry in row.entries for word in entry.event.text.split()}
    words = [
        (word, _BOLD if word.strip(punctuation + "“”‘’") in events else _PLAIN)
        for word in printable(lead.clause).split()
    ]
    if remarks := notes(row):
        words += [(word, _YELLOW) for word in printable(f"[{'; '.join(remarks)}]").split()]
    sources = printable("; ".join(dict.fromkeys(map(_source, row.accounts))))
    return [*words, *((part, _DIM) for part in re.split("(?<=;) ", f"({sources})"))]


def _source(entry: Entry) -> str:
    return format_short_citation(entry.source, entry.place, entry.line)


def _wrap(words: list[_Word], room: int | None) -> list[list[_Word]]:
    if not room:
        return [words]
    lines: list[list[_Word]] = []
    used = room
    for word in words:
        if used + 1 + len(word[0]) > room:
            lines.append([])
            used = -1
        lines[-1].append(word)
        used += 1 + len(word[0])
    return lines


def _join(words: list[_Word], color: bool) -> str:
    return " ".join([_paint(text, style, color) for text, style in words])


def _paint(text: str, style: str, color: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if color and style else text
