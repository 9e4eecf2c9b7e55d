"""Removes a block's timestamp or marker from the words of its entries."""

import re
from bisect import bisect

from timeloom.document import Block, Document, Event, Span
from timeloom.times.timestamps import iter_timestamps

_PADDING = " \t\r\n|–—:"
_MARKER = re.compile(r"(?:#{1,6}|[-*+•◦▪]|\d{1,3}\.|\[\d{1,3}\]|\(?(?:\d{1,2}|[a-z]|[ivx]+)\))\s+")


def remove_markup(document: Document, event: Event, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """Returns `spans` without the timestamp that dates `event`, or else without "2." or "##"."""
    index = bisect(document.blocks, event.start, key=lambda block: block.start) - 1
    stamp = _find_markup(document, document.blocks[index], event) if index >= 0 else None
    if stamp is None or stamp[0] <= event.start < stamp[1]:
        return spans
    if spans[0][0] >= stamp[1]:
        return spans
    text, remaining = document.text, []
    for start, end in spans:
        for low, high in ((start, min(end, stamp[0])), (max(start, stamp[1]), end)):
            words = text[low:high]
            if any(map(str.isalnum, words)):
                low += len(words) - len(words.lstrip(_PADDING))
                remaining.append((low, high - len(words) + len(words.rstrip(_PADDING))))
    return tuple(remaining) or spans


def _find_markup(document: Document, block: Block, event: Event) -> Span | None:
    """Returns the span of the timestamp or the marker, with the separator after it."""
    is_row = block.kind in ("list_item", "table_row")
    for stamp in iter_timestamps(document, block) if is_row else ():
        if any(time.id == event.anchor or time.value == event.when for time in stamp.times):
            return stamp.span
    marker = _MARKER.match(document.text, block.start)
    return marker.span() if marker else None
