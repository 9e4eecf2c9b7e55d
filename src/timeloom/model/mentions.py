"""The mentions that links connect, and the pair head's hand-built features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from timeloom.document import Span
from timeloom.model.arrays import Ints
from timeloom.segments import Words, normalize_form

DATE, EVENT, TIME = range(3)

_WORD_BUCKETS = np.array([2, 3, 4, 6, 9, 14, 22, 35, 60, 120, 300])
_SENTENCE_BUCKETS = np.array([1, 2, 3, 5, 9])
# Each feature has a range of rows in one table. The first three come in both directions.
_SIZES = (2 * (len(_WORD_BUCKETS) + 1), 2 * (len(_SENTENCE_BUCKETS) + 1), 9, 4, 16)
_FIRST_ROWS = np.cumsum((0, *_SIZES[:-1]))
FEATURE_ROWS = sum(_SIZES)


@dataclass(frozen=True, slots=True)
class Mentions:
    """The document date at index 0, followed by the events and times in text order."""

    kinds: Ints
    starts: Ints
    ends: Ints
    sentences: Ints
    # See `index_stems`.
    stems: Ints
    # The index of each mention in `[date, *events, *times]`.
    origins: Ints

    @classmethod
    def from_spans(cls, words: Words, events: Sequence[Span], times: Sequence[Span]) -> Self:
        """`events` and `times` are ranges of words."""
        spans = np.array([(-1, 0), *events, *times], dtype=np.int64)
        kinds = np.repeat([DATE, EVENT, TIME], [1, len(events), len(times)])
        order = np.argsort(spans[:, 0], kind="stable")
        starts, ends = spans[order].T
        starts[0] = 0
        stems = index_stems(words, ends[1:] - 1)
        sentences = np.concatenate(([0], words.sentence_indices[starts[1:]]))
        return cls(kinds[order], starts, ends, sentences, np.array([-1, *stems]), order)

    def __len__(self) -> int:
        return len(self.kinds)

    def compute_features(self, pairs: Ints) -> Ints:
        """The feature table's rows for each pair, in both directions."""
        source, target = pairs.T, pairs.T[::-1]
        backwards = source > target
        is_in_text = (source != 0) & (target != 0)
        words = np.abs(self.starts[source] - self.starts[target]) * is_in_text
        sentences = self.sentences[source]
        gaps, position = np.abs(sentences - sentences[::-1]) * is_in_text, np.minimum(sentences, 3)
        features = (
            _WORD_BUCKETS.searchsorted(words, side="right") * 2 + backwards,
            _SENTENCE_BUCKETS.searchsorted(gaps, side="right") * 2 + backwards,
            self.kinds[source] * 3 + self.kinds[target],
            (self.stems[source] == self.stems[target]) * 2 + (np.abs(source - target) == 1),
            position * 4 + position[::-1],
        )
        rows: Ints = np.stack(features, axis=-1) + _FIRST_ROWS
        return rows


def index_stems(words: Words, indices: Ints) -> list[int]:
    """Returns equal numbers for words with the same prefix, such as "crash" and "crashed"."""
    numbers: dict[str, int] = {}
    stems = (normalize_form(words[index])[:4] for index in indices.tolist())
    return [numbers.setdefault(stem, len(numbers)) for stem in stems]
