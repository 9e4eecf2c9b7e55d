"""Shortens the row of an event that has another date than the main event of its clause."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import takewhile

from timeloom.timeline import Entry
from timeloom.timeline.entries import join_spans

# Enough for a subject and its auxiliary: "the firms who traded", "that was later set".
_LEADING_WORDS = re.compile(r"(?:[^\s,;:(]+\s+){0,3}\S*\Z")
_MAX_LEAD_LENGTH = 60
_PHRASE_END = re.compile(r"[,;:]\s|\Z")


def extract_excerpt(entries: Sequence[Entry], others: Sequence[Entry]) -> str:
    """Returns the part of the clause of `entries` that tells them and none of `others`.

    Returns the whole clause if no such part exists.
    """
    lead = entries[0]
    text = lead.document.text
    start = min(entry.event.start for entry in entries)
    end = max(entry.event.end for entry in entries)
    span = next((span for span in lead.spans if span[0] <= start and end <= span[1]), None)
    events = [other.event for other in others]
    if span is None or any(start <= event.start < end for event in events):
        return lead.clause
    low = max([span[0], *(event.end for event in events if event.end <= start)])
    high = min([span[1], *(event.start for event in events if event.start >= end)])
    first = bisect_left(lead.document.times, low, key=lambda time: time.start)
    for time in takewhile(lambda time: time.end <= high, lead.document.times[first : first + 8]):
        if time.id == lead.anchor:
            start, end = min(start, time.start), max(end, time.end)
    words = _LEADING_WORDS.search(text, max(low, start - _MAX_LEAD_LENGTH), start)
    stop = _PHRASE_END.search(text, end, high)
    assert words and stop
    # Without punctuation, the words before the next event are its subject.
    start, end = words.start(), stop.start() if stop[0] or high == span[1] else end
    prefix, suffix = "…" * (start > lead.spans[0][0]), "…" * (end < lead.spans[-1][1])
    return f"{prefix}{join_spans(text, [(start, end)])}{suffix}"
