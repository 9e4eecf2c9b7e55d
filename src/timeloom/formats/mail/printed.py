"""Mails that were printed to PDF, pasted into Word or saved as text: a document for each."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from timeloom.document import Document, Place, Span
from timeloom.formats.builder import TextBuilder
from timeloom.formats.dates import get_locale_order
from timeloom.formats.mail.documents import finish_document, start_document
from timeloom.formats.mail.fields import Lines
from timeloom.formats.mail.headings import parse_heading, strip_quote_marks
from timeloom.formats.mail.quotes import Section, group_lines, make_sections
from timeloom.formats.source import Source

# The mailbox's owner and the subject can stand above the first message.
_MAX_LINES_ABOVE = 12


def split_printed_messages(document: Document, source: Source) -> list[Document]:
    """Returns the messages of a document that opens as a mail, or else the document itself."""
    raw_lines = document.text.splitlines(keepends=True)
    first = _find_first_heading(list(map(strip_quote_marks, raw_lines[: 5 * _MAX_LINES_ABOVE])))
    # Plain text has no page headers, so anything above the heading makes it another kind of text.
    if first is None or (not document.places and any(map(str.strip, raw_lines[:first]))):
        return [document]
    lines = list(map(strip_quote_marks, raw_lines))
    groups = group_lines([(0, "")] * first + lines[first:], is_printed=True)
    senders = [heading.sender or "" for heading, _ in groups if heading]
    # A memo has such a heading too.
    if len(senders) < 2 and not (document.places and any("@" in sender for sender in senders)):
        return [document]
    sections = make_sections(
        [heading for heading, _ in groups], Section(), get_locale_order(source.locale)
    )
    starts = [0, *accumulate(map(len, raw_lines))]
    places = document.places or [Place(start, f"line {n}") for n, start in enumerate(starts, 1)]
    ends = [start + len(line.rstrip()) for start, line in zip(starts, raw_lines, strict=False)]
    spans = [(end - len(line), end) for end, (_, line) in zip(ends, lines, strict=True)]
    parts = [
        (section, heading, [index for index in indices if index >= first and lines[index][1]])
        for section, (heading, indices) in zip(sections, groups, strict=True)
    ]
    # The first part has text only if the file opens with a quotation, which it answers.
    parts = [part for part in parts if part[0].message or part[2]]
    messages: list[Document] = []
    for number, (section, heading, indices) in enumerate(parts, 1):
        citation = heading and places[_find_place(places, spans[heading.end - 1][0])].label
        builder = start_document(section.message, [], citation)
        builder.add_block("\n".join(section.lines), citation or "")
        _copy_lines(builder, document, places, [(index, spans[index]) for index in indices])
        if number == 1:
            # A quoted message can be skipped, which the file's own notes must not be.
            section.notes = (*document.notes, *section.notes)
            builder.add_block(document.text[: starts[first]], places[0].label, "boilerplate")
        part = source.make_part(str(number), f"message {number}") if len(parts) > 1 else source
        messages.append(finish_document(builder, section, part, is_quoted=number > 1))
    return messages or [document]


def _find_first_heading(lines: Lines) -> int | None:
    """Returns None if prose comes first: a statement that quotes a mail goes on after it."""
    for index, (_, line) in enumerate(lines[: _MAX_LINES_ABOVE + 2]):
        if (heading := parse_heading(lines, index)) and heading.sent:
            return index
        if line.endswith(tuple(".!?:")):
            break
    return None


def _find_place(places: Sequence[Place], offset: int) -> int:
    return max(0, bisect(places, offset, key=lambda place: place.start) - 1)


def _copy_lines(
    builder: TextBuilder, document: Document, places: Sequence[Place], lines: list[tuple[int, Span]]
) -> None:
    """Copies indexed lines of `document`, with its own citations and kinds of block."""
    previous_index, previous_block = -2, None
    for line_index, (start, end) in lines:
        block_index = bisect(document.blocks, start, key=lambda block: block.start) - 1
        block = document.blocks[block_index] if block_index >= 0 else None
        if line_index != previous_index + 1 or block is not previous_block:
            builder.start_block(block.kind if block else None, block.label if block else None)
        previous_index, previous_block = line_index, block
        separator, index = "\n", _find_place(places, start)
        # A line can continue on the next page.
        while start < end:
            stop = min(places[index + 1].start, end) if index + 1 < len(places) else end
            builder.append_text(text := document.text[start:stop], places[index].label, separator)
            separator, start, index = text[len(text.rstrip()) :], stop, index + 1
