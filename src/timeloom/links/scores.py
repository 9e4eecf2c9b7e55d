"""The network's scores for the pairs of one document."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from timeloom.model.arrays import Floats, Ints, Packed, from_fixed_point
from timeloom.model.labels import COLUMNS, DIALECTS, LINK_LABELS
from timeloom.model.mentions import EVENT, TIME, Mentions
from timeloom.reasoner.relations import COMPARISONS, INVERSE, TIMEML_RELATIONS

# The column permutation that converts a row for x-y into one for y-x.
INVERTED = np.array([LINK_LABELS.index(INVERSE.get(name, name)) for name in LINK_LABELS])
# For each label, -1, 0 or 1 as x starts before, with or after y.
START_SIGNS = np.array([*(COMPARISONS[name][0] for name in TIMEML_RELATIONS), 0], np.float32)
_WITHIN = [LINK_LABELS.index(name) for name in ("IS_INCLUDED", "BEGINS", "ENDS", "SIMULTANEOUS")]
# The corpora that label time containment for every event.
_DATING_DIALECTS = ("reference", "storyline")


@dataclass(frozen=True)
class PairScores:
    """`pairs` are sorted, the lower index first; `table` has a row for each."""

    mentions: Mentions
    pairs: Ints
    table: Packed

    def get_probabilities(self, head: str, rows: Ints | slice = slice(None)) -> Floats:
        return from_fixed_point(self.table[rows, COLUMNS[head]])

    def get_dialect_probabilities(self, rows: Ints) -> Floats:
        """For each pair, a row of probabilities from each dialect's output."""
        values = from_fixed_point(self.table[rows, : COLUMNS[DIALECTS[-1]].stop])
        return values.reshape(len(rows), len(DIALECTS), len(LINK_LABELS))

    @cached_property
    def linked(self) -> Floats:
        """For each pair, the probability that an annotator would link it."""
        return self.get_probabilities("linked")[:, 1]

    def find_rows(self, sources: Ints, targets: Ints) -> Ints:
        """The row of each pair, in either order, or -1 where it was not scored."""
        keys = np.minimum(sources, targets) * len(self.mentions) + np.maximum(sources, targets)
        rows = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        return np.where(self._keys[rows] == keys, rows, -1)

    @cached_property
    def between_events(self) -> Ints:
        first, second = self.mentions.kinds[self.pairs.T]
        return np.flatnonzero((first == EVENT) & (second == EVENT))

    @cached_property
    def within_times(self) -> tuple[Ints, Ints, Floats]:
        """Events, times, and the probability that each event lies within its time."""
        first, second = self.mentions.kinds[self.pairs.T]
        rows = np.flatnonzero(first * second == EVENT * TIME)
        backwards = first[rows] == TIME
        mean = np.mean([self.get_probabilities(name, rows) for name in _DATING_DIALECTS], axis=0)
        within = np.where(backwards, mean[:, INVERTED[_WITHIN]].sum(1), mean[:, _WITHIN].sum(1))
        events, times = np.where(backwards, self.pairs[rows].T[::-1], self.pairs[rows].T)
        return events, times, within

    @cached_property
    def _keys(self) -> Ints:
        return self.pairs[:, 0] * len(self.mentions) + self.pairs[:, 1]
