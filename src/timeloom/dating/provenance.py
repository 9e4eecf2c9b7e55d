"""Tells from the links which mention dates each event, on what basis and how reliably."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from timeloom.document import DOCUMENT_DATE, DateBasis, Document, Event, Link, Time
from timeloom.reasoner.relations import ANCHOR_ORIGIN, CORRECTION_ORIGIN, HEADER_ORIGIN

_CONTAINING = frozenset(("STARTS_IN", "IS_INCLUDED", "INCLUDES", "BEGUN_BY", "BEGINS"))
_SENTENCE_BREAK = re.compile(r"[a-z\d)][.!?]\W*\s[A-Z]|\n\s*\n")
_DIGIT = re.compile(r"\d")
# A less confident anchor is a reading of the text even inside the event's clause.
_MIN_CONFIDENCES = {"stated": 0.93, "computed": 0.7}


class Provenance:
    def __init__(self, document: Document, links: Iterable[Link]) -> None:
        self._document = document
        self._times = {time.id: time for time in document.times}
        # By event or instance id: each link, with the id at its other end.
        self._links = defaultdict[str, list[tuple[str, Link]]](list)
        later = {instance.id for event in document.events for instance in event.instances[1:]}
        for link in links:
            ends = (link.source, link.source_instance), (link.target, link.target_instance)
            for (id, instance), (other, _) in (ends, ends[::-1]):
                key = instance if instance and instance in later else id
                self._links[key].append((other, link))

    def annotate(self, event: Event) -> Event:
        """Returns a dated event with `anchor`, `date_basis` and `date_confidence`."""
        instances = event.instances[:1] + tuple(
            replace(instance, anchor=next((id for id, _ in self._links[instance.id]), None))
            for instance in event.instances[1:]
        )
        links = self._links.get(event.id)
        if not links or not (event.when or event.earliest or event.latest or event.relative_days):
            return replace(event, anchor=None, date_basis=None, date_confidence=None)
        if event.relative_days and event.id == self._document.reference_event:
            return replace(event, anchor=None, date_basis="stated", date_confidence=None)
        anchor, link = min(links, key=self._rank_link)
        confidence, basis = link.confidence, self._get_basis(event, self._times.get(anchor), link)
        if link.relation.startswith("STARTS_IN_OR"):
            # Both bounds must hold.
            bounds = (other for _, other in links if other.relation.startswith("STARTS_IN_OR"))
            confidence = min(other.confidence or 1.0 for other in bounds)
        return replace(
            event, anchor=anchor, date_basis=basis, date_confidence=confidence, instances=instances
        )

    def _rank_link(self, item: tuple[str, Link]) -> tuple[float, ...]:
        other, link = item
        is_time = other in self._times or other == DOCUMENT_DATE
        return (
            link.origin != CORRECTION_ORIGIN,
            not (link.relation == "SAME_DAY" or (link.relation in _CONTAINING and is_time)),
            link.relation != "IDENTITY",
            not is_time,
            link.origin != ANCHOR_ORIGIN,
            -(link.confidence or 1.0),
        )

    def _get_basis(self, event: Event, time: Time | None, link: Link) -> DateBasis | None:
        if link.origin == CORRECTION_ORIGIN:
            return None
        if link.origin == HEADER_ORIGIN:
            return "stated"
        if not time or not self._is_in_clause(event, time):
            return "inferred"
        is_computed = time.offset or (time.anchor and not _DIGIT.search(time.text))
        basis: DateBasis = "computed" if is_computed else "stated"
        is_scored = link.origin == ANCHOR_ORIGIN and not link.source_instance
        is_doubtful = is_scored and (link.confidence or 1) < _MIN_CONFIDENCES[basis]
        return "inferred" if is_doubtful else basis

    def _is_in_clause(self, event: Event, time: Time) -> bool:
        """Whether `time` is in the event's clause or row, or in its sentence if it has none."""
        document = self._document
        if any(start <= time.start < end for start, end in event.clause):
            return True
        first, last = sorted((event.start, time.start))
        index = bisect(document.blocks, first, key=lambda block: block.start) - 1
        if index >= 0 and (block := document.blocks[index]).kind in ("list_item", "table_row"):
            return last < block.end
        return not _SENTENCE_BREAK.search(document.text, first, min(last, first + 1000))
