"""Gives every event its dates and its rank."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import filterfalse

from msgspec.structs import replace

from timeloom.dating.narrowing import iter_narrowed_starts
from timeloom.dating.offsets import find_distances, group_by_container, propagate_distances
from timeloom.dating.partial import find_partial_values
from timeloom.dating.provenance import Provenance
from timeloom.dating.ranking import rank_starts
from timeloom.document import Document, Event, Link
from timeloom.errors import UsageError
from timeloom.events.lexicon import load_lexicon
from timeloom.lang import list_languages
from timeloom.reasoner import Conflict, Reasoner
from timeloom.reasoner.propagation import BoundPropagator, get_interval_value
from timeloom.reasoner.relations import ANCHOR_ORIGIN
from timeloom.reasoner.relative_days import compute_relative_days
from timeloom.values import format_timestamp
from timeloom.values.axis import DAY
from timeloom.values.interval import UNBOUNDED, Interval

# A guess between two dates would squeeze out a third that the text never gave. So a link with a
# lower confidence helps to order events, and dates none.
MIN_DATING_CONFIDENCE = 0.7
# Day 0 ranks after the calendar dates of a story that has both, since those are its history.
_DAY_ZERO = 20_000 * 365 * DAY
_Formatted = tuple[str | None, str | None, str | None]


def is_dating_link(link: Link) -> bool:
    """Whether a link is confident enough to date an event or to support an answer."""
    confidence = 1 if link.confidence is None or link.origin == ANCHOR_ORIGIN else link.confidence
    return confidence >= MIN_DATING_CONFIDENCE


def date_events(document: Document, order: Sequence[float] | None = None) -> Document:
    """Returns the document with the dates and the `rank` of every event.

    `order` has a score for each event's start, lower for earlier; the default is reading order.
    Links that contradict more confident ones are not used.
    """
    return date_by_own_links(Reasoner(document), order)[0]


def date_by_own_links(
    reasoner: Reasoner, order: Sequence[float] | None
) -> tuple[Document, list[Conflict]]:
    """Like `date_events` for a new reasoner's document. Also returns the rejected links."""
    links = reasoner.document.links
    # The pair head learned from news, where most events share a day. It only orders events that
    # the chronology heads have rated.
    is_rated = any(event.importance for event in reasoner.document.events)

    def is_used(link: Link) -> bool:
        return is_dating_link(link) and not (is_rated and link.origin == "model")

    conflicts = reasoner.add_all(filter(is_used, links))
    dates = EventDates(reasoner)
    conflicts += reasoner.add_all(filterfalse(is_used, links))
    return dates.apply(order, {}), conflicts


class EventDates:
    """The dates that follow from the reasoner's current links. They are added to its graph."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner, self._links = reasoner, list(reasoner.links)
        for event in reasoner.document.events:
            # The propagator needs a point for every instance, linked or not.
            for number in range(2, len(event.instances) + 1):
                reasoner.graph.get_start_point(f"{event.id}#{number}")
        self._bounds, contents = BoundPropagator(reasoner), group_by_container(reasoner)
        for id, interval in list(iter_narrowed_starts(reasoner)):
            start = reasoner.graph.get_start_point(id)
            self._bounds.confine(start, start, interval)
        self._bounds.propagate()
        distances = find_distances(reasoner, contents, self._bounds.unreal)
        propagate_distances(self._bounds, distances)
        self._partial = find_partial_values(reasoner, contents, self._bounds.unreal)
        # The end points that the text states, each with the id of what ends it, if anything.
        self._ends = {distance.last: "" for distance in distances if distance.is_duration}
        self._ends |= _find_stated_ends(reasoner)
        events, get_point = reasoner.document.events, reasoner.graph.get_start_point
        self._starts = {event.id: get_point(event.id) for event in events}

    def get_value(self, id: str) -> str | None:
        """Returns the most specific value that an event is known to start in."""
        if id in self._bounds.unreal or id not in self._starts:
            return None
        return self._format_point(self._starts[id])[0] or self._partial.get(id)

    def apply(
        self, order: Sequence[float] | None, estimates: Mapping[str, tuple[int, int]]
    ) -> Document:
        """Returns the dated document. `estimates` and links added since only affect ranks."""
        document = self._reasoner.document
        if order is None:
            order = [event.start for event in document.events]
        if len(order) != len(document.events):
            raise UsageError(f"order has {len(order)} scores for {len(document.events)} events")
        starts = [self._starts[event.id] for event in document.events]
        bounds = [self._bounds.get_bounds(start)[:2] for start in starts]
        reference = document.reference_event
        is_relative = reference is not None and not self.get_value(reference)
        days = compute_relative_days(document, self._links) if is_relative else {}
        for index, event in enumerate(document.events):
            (low, high), estimate = bounds[index], estimates.get(event.id)
            if event.id in days and low == -UNBOUNDED:
                first, last = days[event.id]
                bounds[index] = _DAY_ZERO + first * DAY, _DAY_ZERO + (last + 1) * DAY
            elif estimate and low < estimate[1] and estimate[0] < high:
                bounds[index] = max(low, estimate[0]), min(high, estimate[1])
        ranks = rank_starts(self._reasoner.graph.points, starts, bounds, order)
        provenance = Provenance(document, self._links)
        events = (
            provenance.annotate(self._date_event(event, rank, days.get(event.id)))
            for event, rank in zip(document.events, ranks, strict=True)
        )
        return replace(document, events=tuple(events))

    def _date_event(self, event: Event, rank: int, days: tuple[int, int] | None) -> Event:
        start, when, until = self._starts[event.id], self.get_value(event.id), None
        _, earliest, latest = self._format_point(start)
        if start + 1 in self._ends and event.id not in self._bounds.unreal:
            until = self._format_point(start + 1)[0] or self._partial.get(self._ends[start + 1])
        instances = list(event.instances)
        for index, instance in enumerate(instances[1:], 1):
            name = f"{event.id}#{index + 1}"
            value, low, high = self._format_point(self._reasoner.graph.get_start_point(name))
            value = when and (value or self._partial.get(name))
            instances[index] = replace(instance, when=value, earliest=low, latest=high)
        return replace(
            event,
            when=when,
            until=None if until == when else until,
            earliest=earliest,
            latest=latest,
            rank=rank,
            relative_days=None if when else days,
            instances=tuple(instances),
        )

    def _format_point(self, point: int) -> _Formatted:
        return _format_bounds(*self._bounds.get_bounds(point))


@lru_cache(maxsize=4096)
def _format_bounds(low: int, high: int, first: Interval, last: Interval) -> _Formatted:
    """Returns the value that contains two bounds, and the bounds as timestamps."""
    return (
        get_interval_value(low, high, first, last),
        None if low == -UNBOUNDED else format_timestamp(low - first.shift) + first.zone,
        None if high == UNBOUNDED else format_timestamp(high - 1 - last.shift) + last.zone,
    )


def _find_stated_ends(reasoner: Reasoner) -> dict[int, str]:
    document, ends = reasoner.document, {}
    # "By May" bounds an event, and does not say how long it lasted.
    lang = document.lang if document.signals and document.lang in list_languages() else None
    words = load_lexicon(lang)["deadline"] if lang else ()
    signals = {signal.id for signal in document.signals if signal.text.lower() in words}
    deadlines = {link.target for link in reasoner.links if link.signal in signals}
    for link in reasoner.links:
        if link.relation in ("ENDED_BY", "ENDS") and link.target not in deadlines:
            event, end = reasoner.get_node_names(link)[:: 1 if link.relation == "ENDED_BY" else -1]
            ends[reasoner.graph.get_start_point(event) + 1] = end
    return ends
