"""The categorical inputs of the chronology heads, for training and inference alike."""

from collections.abc import Sequence
from itertools import accumulate
from typing import get_args

import numpy as np

from timeloom.document import BlockKind, Document, Span, Time, TimeType
from timeloom.model.arrays import Ints
from timeloom.model.labels import COLUMNS, DEPENDENCIES, WORD_HEADS
from timeloom.model.mentions import index_stems
from timeloom.model.network import EncoderOutput
from timeloom.segments import Words
from timeloom.values import Period, parse_period
from timeloom.values.period import UNITS

# The first two mentions stand for the document date and the reference event.
DATE_INDEX, REFERENCE_INDEX, FIRST_MENTION = range(3)
_TIME_TYPES, _BLOCK_KINDS = get_args(TimeType), get_args(BlockKind)
_MAX_TREE_DEPTH = 6
_PERIOD_RELATIONS = 12
# The number of values of each feature. A group of features shares one embedding table.
WORD_FEATURE_SIZES = (1 + 2 * len(_TIME_TYPES), 3, 2 * len(_BLOCK_KINDS))
MENTION_FEATURE_SIZES = (7, 1 + len(UNITS), 4, 4, len(DEPENDENCIES), 4, *[_PERIOD_RELATIONS] * 3)
TARGET_FEATURE_SIZES = (21, 17 * 3, 21, 16, _PERIOD_RELATIONS, _PERIOD_RELATIONS)
NEIGHBOUR_FEATURE_SIZES = (17 * 2, 17 * 3)


def _build_buckets(*limits: int) -> Ints:
    """Returns a lookup table from a signed distance, offset by the last limit, to its bucket."""
    distances = np.arange(-limits[-1], limits[-1] + 1)
    buckets: Ints = np.sign(distances) * np.searchsorted(limits, abs(distances), side="right")
    return buckets + len(limits)


_INDEX_BUCKETS = _build_buckets(1, 2, 3, 4, 5, 6, 8, 11, 15, 20)
_SENTENCE_BUCKETS = _build_buckets(1, 2, 3, 4, 6, 8, 11, 15)
_WORD_BUCKETS = _build_buckets(2, 3, 4, 6, 9, 14, 22, 40, 80, 200)


def compute_word_features(document: Document, words: Words, time_spans: Sequence[Span]) -> Ints:
    """For each word: its time tag, the white space before it, and its block's kind."""
    features = np.zeros((len(words), len(WORD_FEATURE_SIZES)), dtype=np.int64)
    for time, (start, end) in zip(document.times, time_spans, strict=True):
        features[start:end, 0] = 1 + 2 * _TIME_TYPES.index(time.type)
        features[start, 0] += 1
    starts = np.array(words.starts)
    features[1:, 1] = starts[1:] > np.array(words.ends[:-1])
    for block in document.blocks:
        first, end = starts.searchsorted((block.start, block.end))
        features[first:end, 2] = 2 * _BLOCK_KINDS.index(block.kind)
        features[first : min(first + 1, end), 2] += 1
    features[words.breaks[:-1], 1] = 2
    return features + _get_offsets(WORD_FEATURE_SIZES)


class MentionTable:
    """A document's event candidates and times in text order, after the two special mentions."""

    def __init__(
        self,
        document: Document,
        words: Words,
        output: EncoderOutput,
        candidates: Sequence[int],
        time_spans: Sequence[Span],
    ) -> None:
        spans = np.array([(-1, 0), (-1, 0), *time_spans, *((w, w + 1) for w in candidates)])
        order = np.argsort(spans[:, 0], kind="stable")
        self.starts, self.ends = spans[order].T
        self.starts[:FIRST_MENTION] = 0
        # The index in `document.times`, or -1.
        self.time_indices = np.where(order < len(time_spans) + FIRST_MENTION, order - 2, -1)
        self.time_indices[:FIRST_MENTION] = -1
        self.is_target = self.time_indices >= 0
        self.is_target[:FIRST_MENTION] = True
        self.stems = np.array([-1, -2, *index_stems(words, self.ends[FIRST_MENTION:] - 1)])
        self.sentences = words.sentence_indices[self.starts]
        tags = output.scores[self.starts, COLUMNS["tag"]].argmax(axis=1)
        self.is_noun = (tags == WORD_HEADS["tag"].index("NOUN")) & ~self.is_target
        offsets = [words.starts[start] for start in self.starts.tolist()]
        self.blocks = np.searchsorted([b.start for b in document.blocks], offsets, side="right")
        self._target_counts = np.cumsum(self.is_target)
        self.parents, deprels = self._find_parents(output)
        times = [document.times[i] if i >= 0 else None for i in self.time_indices.tolist()]
        periods = [time and _get_period(time) for time in times]
        periods[DATE_INDEX] = parse_period(document.date or "")
        self._bounds = np.array([_get_comparable_bounds(period) for period in periods])
        self.is_dated = self._bounds[:, 0] > 0
        self._previous, self._next = self._find_dated_neighbours()
        everything = np.arange(len(self))
        features = np.array([*map(_describe_time, times, periods)])
        features[:FIRST_MENTION, 0] = 5, 6
        breaks = (np.diff(self.sentences, prepend=0) > 0) + 2 * (
            np.diff(self.blocks, prepend=0) > 0
        )
        anchors = (self._previous, self._next, np.full(len(self), DATE_INDEX))
        relations = [self._compare_periods(everything, anchor) for anchor in anchors]
        self.features = np.column_stack([features, deprels, breaks, *relations])
        self.features += _get_offsets(MENTION_FEATURE_SIZES)

    def __len__(self) -> int:
        return len(self.starts)

    def compute_inputs(self, indices: Ints) -> dict[str, Ints]:
        """Returns the features of the mentions at `indices`, and of their pairs."""
        targets = np.flatnonzero(self.is_target[indices])
        source, target, other = indices[:, None], indices[targets], indices[None, :]
        parent, stems = self.parents[source], self.stems
        sentences = _look_up(_SENTENCE_BUCKETS, self.sentences[other] - self.sentences[source])
        # A time's parent is the event candidate that it modifies.
        governor = self.parents[target]
        is_sibling = (governor == parent) & (parent >= 0)
        syntax = (governor == source) + 2 * is_sibling + 4 * (self.parents[governor] == source)
        syntax += 8 * ((governor == self.parents[parent]) & (governor >= 0))
        is_mention = target >= FIRST_MENTION
        counts = self._target_counts
        block_distance = np.minimum(abs(self.blocks[target] - self.blocks[source]), 2)
        target_features = [
            _look_up(_INDEX_BUCKETS, counts[target] - counts[source]) * is_mention,
            (sentences[:, targets] * 3 + block_distance) * is_mention,
            _look_up(_WORD_BUCKETS, self.starts[target] - self.starts[source]) * is_mention,
            syntax,
            self._compare_periods(target, self._previous[source]),
            self._compare_periods(target, self._next[source]),
        ]
        neighbour_features = [
            _look_up(_SENTENCE_BUCKETS, other - source) * 2 + (stems[other] == stems[source]),
            sentences * 3 + np.where(parent == other, 1, 2 * (self.parents[other] == source)),
        ]
        return {
            "features": self.features[indices],
            "targets": targets,
            "target_features": np.stack(target_features, -1) + _get_offsets(TARGET_FEATURE_SIZES),
            "neighbour_features": np.stack(neighbour_features, -1)
            + _get_offsets(NEIGHBOUR_FEATURE_SIZES),
        }

    def _find_parents(self, output: EncoderOutput) -> tuple[Ints, Ints]:
        """Returns each mention's nearest candidate ancestor or -1, and its own deprel."""
        candidate_at = np.full(len(output.heads), -1)
        candidate_at[self.starts[~self.is_target]] = np.flatnonzero(~self.is_target)
        parents, word, top = np.full(len(self), -1), self.starts, self.starts
        for _ in range(_MAX_TREE_DEPTH):
            word = output.heads[word]
            is_inside = (self.starts <= word) & (word < self.ends)
            top = np.where(is_inside, word, top)
            parents = np.where((parents < 0) & ~is_inside, candidate_at[word], parents)
        parents[:FIRST_MENTION] = -1
        # Index -1 must have no parent itself.
        return np.append(parents, -1), output.dependencies[top]

    def _find_dated_neighbours(self) -> tuple[Ints, Ints]:
        """Returns the nearest dated time on each side. REFERENCE_INDEX, undated, means none."""
        dated = np.flatnonzero(self.is_dated[FIRST_MENTION:]) + FIRST_MENTION
        padded, everything = np.append(dated, REFERENCE_INDEX), np.arange(len(self))
        return (
            padded[dated.searchsorted(everything) - 1],
            padded[dated.searchsorted(everything, side="right")],
        )

    def _compare_periods(self, first: Ints, second: Ints) -> Ints:
        """0 if incomparable; equal, inside or around; else by side and by the size of the gap."""
        axis, start, end = (self._bounds[first, column] for column in range(3))
        other_axis, other_start, other_end = (self._bounds[second, column] for column in range(3))
        gap = np.maximum(start - other_end, other_start - end)
        apart = 4 + 4 * (start > other_start) + (gap > 4e4) + (gap > 3e6) + (gap > 6e7)
        overlapping = 2 + np.sign((end - start) - (other_end - other_start))
        relations: Ints = np.where(gap < 0, overlapping, apart) * (axis == other_axis) * (axis > 0)
        return relations


def _get_period(time: Time) -> Period | None:
    return None if time.type in ("DURATION", "SET") else parse_period(time.value)


def _get_comparable_bounds(period: Period | None) -> tuple[int, int, int]:
    """Returns an axis, a start and an end. Only periods with equal unknown fields compare."""
    if period is None or (period.unknown - {"year"} and period.unit not in UNITS[:4]):
        return 0, 0, 0
    return 1 + len(period.unknown), period.start, period.end


def _describe_time(time: Time | None, period: Period | None) -> tuple[int, int, int, int]:
    unit, unknown = (1 + UNITS.index(period.unit), len(period.unknown)) if period else (0, 0)
    if time is None:
        return 0, unit, unknown, 0
    dependence = 1 + time.offset.startswith("-") if time.offset else 3 * bool(time.anchor)
    return 1 + _TIME_TYPES.index(time.type), unit, unknown, dependence


def _look_up(buckets: Ints, distances: Ints) -> Ints:
    return buckets.take(distances + len(buckets) // 2, mode="clip")


def _get_offsets(sizes: Sequence[int]) -> Ints:
    return np.array([0, *accumulate(sizes[:-1])])
