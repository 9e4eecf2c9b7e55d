"""Pairs events and times by their place in the text, and counts what agrees."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from timeloom.document import Event, Mention, Span, Time

M = TypeVar("M", bound=Mention)


class Counts(NamedTuple):
    """Precision is `right / found`, and recall is `recalled / gold`."""

    right: int
    found: int
    recalled: int
    gold: int


def pair_mentions(gold: Sequence[M], found: Sequence[M]) -> list[tuple[M, M]]:
    """Pairs each gold mention with the first free one that overlaps it."""
    waiting = sorted(found, key=_span, reverse=True)
    pairs = []
    for mention in sorted(gold, key=_span):
        while waiting and waiting[-1].end <= mention.start and _span(waiting[-1]) != _span(mention):
            waiting.pop()
        if waiting and (waiting[-1].start < mention.end or _span(waiting[-1]) == _span(mention)):
            pairs.append((mention, waiting.pop()))
    return pairs


def count_times(gold: Sequence[Time], found: Sequence[Time]) -> dict[str, Counts]:
    """Type and value are counted on overlapping spans, and values are compared as strings."""
    gold, found = _in_text(gold), _in_text(found)
    pairs = pair_mentions(gold, found)
    agreed = {
        "time_strict": sum(_span(a) == _span(b) for a, b in pairs),
        "time_relaxed": len(pairs),
        "time_type": sum(a.type == b.type for a, b in pairs),
        "time_value": sum(a.value == b.value for a, b in pairs),
    }
    return {name: Counts(n, len(found), n, len(gold)) for name, n in agreed.items()}


def count_events(gold: Sequence[Event], found: Sequence[Event]) -> dict[str, Counts]:
    """Everything is counted on overlapping spans."""
    gold, found = _in_text(gold), _in_text(found)
    pairs = pair_mentions(gold, found)
    agreed = {
        "event_span": len(pairs),
        "event_class": sum(a.class_ == b.class_ for a, b in pairs),
        "event_tense": sum(a.tense == b.tense for a, b in pairs),
        "event_aspect": sum(a.aspect == b.aspect for a, b in pairs),
    }
    return {name: Counts(n, len(found), n, len(gold)) for name, n in agreed.items()}


def _in_text(mentions: Sequence[M]) -> list[M]:
    return [mention for mention in mentions if mention.text.strip()]


def _span(mention: Mention) -> Span:
    """Where a mention is, without the white space that some files keep inside its tag."""
    start = mention.start + len(mention.text) - len(mention.text.lstrip())
    return start, start + len(mention.text.strip())
