"""Laokulrat's timegraph features: what the rest of a document's graph implies about a pair.

Edges are weighted by probabilities, so a path's relation is a distribution, not a label.
"""

import numpy as np

from timeloom.links import paths
from timeloom.links.analysis import Analysis
from timeloom.links.scores import INVERTED, PairScores
from timeloom.model.arrays import Floats, Ints
from timeloom.model.labels import LINK_LABELS
from timeloom.model.mentions import DATE, EVENT, TIME
from timeloom.reasoner.relations import TIMEML_RELATIONS, get_canonical_relation

RELATION_COUNT = len(TIMEML_RELATIONS)
_NEIGHBOURS = 4
_INVERTED = INVERTED[:RELATION_COUNT]
_COARSE_GROUPS = (
    ("BEFORE", "IBEFORE"),
    ("AFTER", "IAFTER"),
    ("INCLUDES", "BEGUN_BY", "ENDED_BY"),
    ("IS_INCLUDED", "BEGINS", "ENDS"),
    ("SIMULTANEOUS",),
)
_COARSE = np.array([[name in group for group in _COARSE_GROUPS] for name in LINK_LABELS], "float32")


def get_relation_probabilities(scored: PairScores, rows: Ints) -> Floats:
    """The pairs' probabilities over TimeML's relations."""
    probabilities = scored.get_probabilities("timeml", rows)[..., :RELATION_COUNT]
    probabilities /= np.einsum("...i->...", probabilities)[..., None] + 1e-9
    return probabilities


class Timegraph:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._scored = scored = analysis.scored
        # For each mention, its most probably linked mentions other than the date.
        is_in_text = scored.pairs[:, 0] > 0
        self._neighbours = paths.find_strongest_neighbours(
            scored.pairs[is_in_text], scored.linked[is_in_text], len(scored.mentions), _NEIGHBOURS
        )
        self._spans, self._confidence = self._estimate_spans()
        self._is_undated_time = np.isnan(self._spans[:, 0]) & (scored.mentions.kinds == TIME)
        self._attached = self._get_syntactic_relations()

    def compute_features(self, rows: Ints) -> Floats:
        """A row of features for each pair. The first columns are its local log-probabilities."""
        scored, kinds = self._scored, self._scored.mentions.kinds
        first, second = scored.pairs[rows].T
        date, local = np.zeros_like(first), get_relation_probabilities(scored, rows)
        before, after = self._get_edges(np.array([first, date]), np.array([date, second]))
        others = (scored.get_dialect_probabilities(rows)[:, 1:] @ _COARSE).swapaxes(0, 1)
        outward, via = self._pool_neighbours(np.array([first, second]), np.array([second, first]))
        gap = scored.mentions.sentences[second] - scored.mentions.sentences[first]
        flags = [
            *(kinds[first] == kind for kind in (DATE, EVENT, TIME)),
            kinds[second] == TIME,
            self._is_undated_time[first],
            self._is_undated_time[second],
            (gap == 0) & (first > 0),
            (gap > 1) & (first > 0),
            scored.linked[rows],
            np.log(scored.linked[rows] + 1e-3) / 3,
            local.max(axis=1),
        ]
        parts = [
            np.log(local + 1e-4),
            local,
            *others,
            before @ _COARSE[:RELATION_COUNT],
            after @ _COARSE[:RELATION_COUNT],
            paths.compose_relations(before, after),
            *(outward[0], via[0], outward[1], via[1]),
            self._compare_spans(first, second),
            self._attached[rows, None] == np.arange(RELATION_COUNT),
            np.array(flags).T,
        ]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def _get_edges(self, sources: Ints, targets: Ints) -> Floats:
        """The probabilities from each source to its target: zeros where the pair is unscored."""
        rows = self._scored.find_rows(sources, targets)
        edges = get_relation_probabilities(self._scored, rows) * (rows >= 0)[..., None]
        return np.where((sources > targets)[..., None], edges[..., _INVERTED], edges)

    def _pool_neighbours(self, source: Ints, target: Ints) -> tuple[Floats, Floats]:
        """Averages the relations to the other neighbours of `source`, and via them to `target`."""
        middles, strengths = self._neighbours[0][source], self._neighbours[1][source]
        strengths = (strengths * (middles != target[..., None]))[..., None]
        outward = self._get_edges(source[..., None], middles) * strengths
        via = paths.compose_relations(outward, self._get_edges(middles, target[..., None]))
        total = strengths.sum(axis=-2) + 0.5
        return outward.sum(axis=-2) / total @ _COARSE[:RELATION_COUNT], via.sum(axis=-2) / total

    def _estimate_spans(self) -> tuple[np.ndarray, Floats]:
        """Each mention's calendar bounds and their confidence. An event takes its best time's."""
        analysis, scored = self._analysis, self._scored
        spans = paths.get_calendar_spans(analysis.document, analysis.ids)
        confidence = (~np.isnan(spans[:, 0])).astype(np.float32)
        events, times, within = scored.within_times
        is_dated = confidence[times] > 0
        # Later assignments win, so each event ends with its likeliest time.
        order = np.flatnonzero(is_dated)[np.argsort(within[is_dated], kind="stable")]
        spans[events[order]], confidence[events[order]] = spans[times[order]], within[order]
        return spans, confidence

    def _compare_spans(self, first: Ints, second: Ints) -> Floats:
        relations = paths.compare_calendar_spans(self._spans[first], self._spans[second])
        return np.asarray(relations * (self._confidence[first] * self._confidence[second])[:, None])

    def _get_syntactic_relations(self) -> Ints:
        """For each pair, the index of the relation that the parse gives, or -1."""
        links = self._analysis.syntactic_links
        rows, backwards = self._analysis.find_rows((link.source, link.target) for link in links)
        names = [get_canonical_relation(link.relation) for link in links]
        labels = np.array([LINK_LABELS.index(name) for name in names], int)
        relations = np.full(len(self._scored.pairs), -1)
        relations[rows[rows >= 0]] = np.where(backwards, INVERTED[labels], labels)[rows >= 0]
        return relations
