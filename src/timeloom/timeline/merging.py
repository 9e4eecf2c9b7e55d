"""Orders the entries of several documents against each other, by the calendar alone."""

from collections.abc import Sequence
from heapq import merge

from timeloom.reasoner.intervals import get_bounds
from timeloom.timeline.entries import Entry
from timeloom.values.interval import UNBOUNDED


def interleave(documents: Sequence[Sequence[Entry]], home: str) -> list[Entry]:
    """All entries by date, each document's in their own order. Undated documents come last."""
    keyed = [zip(_dates(entries, home), entries, strict=True) for entries in documents]
    return [entry for _, entry in merge(*keyed, key=lambda pair: pair[0])]


def _dates(entries: Sequence[Entry], home: str) -> list[int]:
    """An instant for each entry, inside its bounds and never before the last entry's."""
    bounds = [get_bounds(entry.event, home) for entry in entries]
    dates, date = [], -UNBOUNDED
    for interval in bounds:
        dates.append(date := max(date, interval.low))
    date = UNBOUNDED
    for index in reversed(range(len(entries))):
        low, high = bounds[index].low, bounds[index].high
        if dates[index] == -UNBOUNDED or (low == -UNBOUNDED and _leans_forward(entries, index)):
            dates[index] = min(date, high - 1)
        date = dates[index]
    return dates


def _leans_forward(entries: Sequence[Entry], index: int) -> bool:
    """Whether the text has an entry nearer to the next one than to the last."""
    if not 0 < index < len(entries) - 1:
        return False
    last, own, following = (entry.event.start for entry in entries[index - 1 : index + 2])
    return abs(following - own) < abs(own - last)
