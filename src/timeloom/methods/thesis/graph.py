"""The timegraph of the first stage's answers, with inference and time-time links (chapter 5)."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product
from typing import Literal, NamedTuple

import numpy as np

from timeloom.document import Link
from timeloom.links.paths import CALENDAR_RELATIONS, compare_calendar_spans, get_calendar_spans
from timeloom.methods.pairs import opposite
from timeloom.methods.parsing import Parsed
from timeloom.reasoner.interval_graph import CONSTRAINTS, IntervalGraph, get_allowed_relations
from timeloom.reasoner.relations import RELATIONS, build_composition_table

Inference = Literal["none", "partial", "full"]
NO_EDGE = -1
# The thesis's limit on a timegraph's relations.
_MOST_INFERRED = 10_000
# No document of the corpora has more. A longer one is taken in parts, so the cost stays linear.
_LINKS_AT_ONCE = 400


class Scheme(NamedTuple):
    """A list of labels, by number. `results[a, b]` are those that a and then b can give."""

    opposites: np.ndarray
    results: np.ndarray
    naming: dict[str, int]


@cache
def scheme_of(labels: tuple[str, ...]) -> Scheme:
    """Works out the thesis's composition table, for any labels, from their endpoints."""
    meanings = [get_allowed_relations(CONSTRAINTS.get(label, [None] * 4)) for label in labels]
    naming: dict[str, int] = {}
    for number in sorted(range(len(labels)), key=lambda n: (-len(meanings[n]), -n)):
        # The narrowest label names a relation. One that allows everything names none.
        if len(meanings[number]) < len(RELATIONS):
            naming |= dict.fromkeys(meanings[number], number)
    table, results = build_composition_table(), np.zeros((len(labels),) * 3, np.float32)
    for (a, first), (b, second) in product(enumerate(meanings), repeat=2):
        possible = set().union(*(table[steps] for steps in product(first, second)))
        if not {"BEFORE", "AFTER"} <= possible:
            results[a, b, [naming[name] for name in possible if name in naming]] = 1
    return Scheme(np.array([labels.index(opposite(label)) for label in labels]), results, naming)


class Graph:
    """`edges[x, y]` is the label from node x to node y. `ends` are the nodes of each link."""

    def __init__(
        self, text: Parsed, links: Sequence[Link], chances: np.ndarray, labels: tuple[str, ...]
    ) -> None:
        self.text, self.chances, self.labels = text, chances, labels
        self.scheme = scheme_of(labels)
        linked = {id for link in links for id in (link.source, link.target)}
        self.ids = sorted(linked, key=lambda id: (text.heads.get(id, -1), id))
        node = {id: number for number, id in enumerate(self.ids)}
        self.ends = np.array([(node[link.source], node[link.target]) for link in links])
        self.edges = np.full((len(node), len(node)), NO_EDGE)
        # A link has no answer if training saw none of its kind.
        self._answered = rows = np.flatnonzero(chances.any(axis=1))
        self._connect(self.ends[rows, 0], self.ends[rows, 1], chances[rows].argmax(axis=1))
        self.stated = self.edges != NO_EDGE
        # Every label of every edge. Only full inference gives an edge several.
        self.options = self._as_options()

    def densify(self, inference: Inference, time_time: bool) -> "Graph":
        if inference == "none":
            return self
        closure = islice(self._reasoned(time_time).iter_closure(), _MOST_INFERRED)
        naming = self.scheme.naming
        found = [(x, y, naming[name]) for x, name, y in closure if name in naming]
        inferred = np.array(found, dtype=int).reshape(-1, 3)
        self._connect(*inferred[~self.stated[inferred[:, 0], inferred[:, 1]]].T)
        self.options = self._as_options()
        if inference == "full":
            self.options |= self._ambiguous()
        return self

    def middles(self) -> tuple[np.ndarray, ...]:
        """The links, by number, and the nodes that are next to both ends of each."""
        joined = np.asarray(self.options.any(axis=2))
        return np.nonzero(joined[self.ends[:, 0]] & joined[self.ends[:, 1]])

    def _connect(self, sources: np.ndarray, targets: np.ndarray, labels: np.ndarray) -> None:
        self.edges[sources, targets] = labels
        self.edges[targets, sources] = self.scheme.opposites[labels]

    def _as_options(self) -> np.ndarray:
        options: np.ndarray = self.edges[..., None] == np.arange(len(self.labels))
        return options

    def _reasoned(self, time_time: bool) -> IntervalGraph[int, int]:
        """An answer that contradicts surer ones keeps its edge, but nothing follows from it."""
        graph: IntervalGraph[int, int] = IntervalGraph()
        if time_time:
            spans = get_calendar_spans(self.text.document, self.ids)
            dated = np.flatnonzero(~np.isnan(spans[:, 0]))
            first, second = dated[np.array(np.triu_indices(len(dated), 1))]
            for pair, order in np.argwhere(
                compare_calendar_spans(spans[first], spans[second])
            ).tolist():
                graph.add(int(first[pair]), CALENDAR_RELATIONS[order], int(second[pair]), NO_EDGE)
        best = self.chances.argmax(axis=1)
        surest = np.argsort(-self.chances.max(axis=1), kind="stable")
        for row in surest[: len(self._answered)].tolist():
            source, target = self.ends[row].tolist()
            graph.add(source, self.labels[best[row]], target, row)
        return graph

    def _ambiguous(self) -> np.ndarray:
        """For the pairs that are still apart: every result of two steps between them."""
        steps, found = self.options.astype(np.float32), np.zeros_like(self.options)
        present = np.flatnonzero(self.options.any(axis=(0, 1)))
        for first, second in product(present, repeat=2):
            if (results := self.scheme.results[first, second] > 0).any():
                found[steps[..., first] @ steps[..., second] > 0] |= results
        found[(self.edges != NO_EDGE) | np.eye(len(self.ids), dtype=bool)] = False
        return found


def graphs(
    text: Parsed, links: Sequence[Link], chances: np.ndarray, labels: tuple[str, ...]
) -> Iterator[tuple[np.ndarray, Graph]]:
    """A document's timegraph, or one for each stretch of a long one, with its links' numbers."""
    places = [max(text.heads.get(link.source, 0), text.heads.get(link.target, 0)) for link in links]
    order = np.argsort(places, kind="stable")
    for start in range(0, len(links), _LINKS_AT_ONCE):
        rows = order[start : start + _LINKS_AT_ONCE]
        yield rows, Graph(text, [links[row] for row in rows], chances[rows], labels)
