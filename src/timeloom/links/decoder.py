"""Greedy decoding of consistent links by descending confidence (Carsim's loop resolution)."""

from collections.abc import Iterable
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from timeloom.document import Link
from timeloom.reasoner import Reasoner
from timeloom.reasoner.relations import ANCHOR_RELATIONS


class Proposal(NamedTuple):
    """A pair to link, with its relations and their confidences, the best first."""

    source: str
    target: str
    options: list[tuple[str, float]]
    origin: str = "model"
    signal: str | None = None
    # Added to the confidence to order the queue.
    priority: float = 0.0


class Decoder:
    """Adds links to a reasoner. A rejected pair falls back to its next relation."""

    def __init__(self, reasoner: Reasoner) -> None:
        self.links: list[Link] = []
        self._reasoner = reasoner
        self._linked: set[frozenset[str]] = set()

    def add_links(self, links: Iterable[Link]) -> None:
        """Adds those of `links` that fit, the most confident first and IDENTITY last."""
        for link in sorted(
            links, key=lambda link: (link.relation == "IDENTITY", -(link.confidence or 1))
        ):
            # An anchor goes beside the pair's TimeML link, and any other link instead of it.
            is_anchor = link.relation in ANCHOR_RELATIONS
            pairs = set() if is_anchor else {frozenset((link.source, link.target))}
            if self._linked.isdisjoint(pairs) and self._reasoner.add(link) is None:
                self.links.append(link)
                self._linked |= pairs

    def run(self, proposals: Iterable[Proposal], min_confidence: float = 0.0) -> list[Link]:
        """Adds links for the pairs that have none yet. Returns all the links added so far."""
        queue = [(-p.options[0][1] - p.priority, index, 0, p) for index, p in enumerate(proposals)]
        heapify(queue)
        while queue:
            _, index, choice, proposal = heappop(queue)
            source, target, options, origin, signal, priority = proposal
            relation, confidence = options[choice][0], round(options[choice][1], 3)
            if confidence < min_confidence or (pair := frozenset((source, target))) in self._linked:
                continue
            link = Link("TLINK", source, target, relation, confidence, origin, signal)
            if self._reasoner.add(link) is None:
                self.links.append(link)
                self._linked.add(pair)
            elif choice + 1 < len(options):
                heappush(queue, (-options[choice + 1][1] - priority, index, choice + 1, proposal))
        return self.links
