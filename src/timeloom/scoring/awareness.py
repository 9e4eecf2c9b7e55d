"""Temporal awareness (UzZaman and Allen): each side's links against the other's closure."""

from collections.abc import Hashable, Mapping

from timeloom.document import DOCUMENT_DATE, Document
from timeloom.reasoner import index_later_instances
from timeloom.reasoner.interval_graph import IntervalGraph
from timeloom.reasoner.relations import ANCHOR_RELATIONS, INVERSE, get_canonical_relation
from timeloom.scoring.entities import Counts, pair_mentions

_Triple = tuple[Hashable, str, Hashable]


class _Side:
    """One annotation's links, reduced greedily in file order."""

    def __init__(self, triples: list[_Triple]) -> None:
        self.graph: IntervalGraph[Hashable, _Triple] = IntervalGraph()
        self.stated = {*triples, *((y, INVERSE.get(r, r), x) for x, r, y in triples)}
        self.reduced: list[_Triple] = []
        for triple in triples:
            # A link that contradicts earlier ones stays out of the graph, but still counts.
            if not self.graph.entails(*triple):
                self.graph.add(*triple, triple)
                self.reduced.append(triple)

    def supported(self, other: "_Side") -> int:
        return sum(link in self.stated or self.graph.entails(*link) for link in other.reduced)


def count_awareness(gold: Document, found: Document) -> Counts:
    """Events and times are matched by their place in the text, not by their ids."""
    pairs = [*pair_mentions(gold.events, found.events), *pair_mentions(gold.times, found.times)]
    names: dict[str, Hashable] = {m.id: ("found", m.id) for m in (*found.events, *found.times)}
    names |= {ours.id: theirs.id for theirs, ours in pairs} | {DOCUMENT_DATE: DOCUMENT_DATE}
    truth, guess = _Side(_triples(gold, {})), _Side(_triples(found, names))
    return Counts(
        truth.supported(guess), len(guess.reduced), guess.supported(truth), len(truth.reduced)
    )


def _triples(document: Document, names: Mapping[str, Hashable]) -> list[_Triple]:
    repeats = index_later_instances(document)
    return [
        (
            (names.get(link.source, link.source), repeats.get(link.source_instance)),
            get_canonical_relation(link.relation),
            (names.get(link.target, link.target), repeats.get(link.target_instance)),
        )
        for link in document.links
        if link.kind == "TLINK" and link.relation not in ANCHOR_RELATIONS
    ]
