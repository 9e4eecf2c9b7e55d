"""Selects the pairs to score: a bounded number for each mention, so the cost is linear."""

from collections.abc import Iterable

import numpy as np

from timeloom.model.arrays import Ints
from timeloom.model.mentions import EVENT, TIME, Mentions

# Beyond the `_CLOSEST`, a neighbour must be within `_NEARBY_SENTENCES`.
_NEIGHBOURS, _CLOSEST = 5, 3
_NEARBY_SENTENCES = 2
# Long-range pairs connect distant parts of a text.
_LONG_RANGE_OFFSETS = (17,)
_TIMES_BACK, _TIMES_AHEAD = 2, 1
_EARLIER_MENTIONS = 1


def get_candidate_pairs(mentions: Mentions) -> Ints:
    """Sorted pairs of mention indices, the lower first."""
    indices, sentences, stems = np.arange(1, len(mentions)), mentions.sentences, mentions.stems
    events, times = (np.flatnonzero(mentions.kinds == kind) for kind in (EVENT, TIME))
    near, later = _pair_by_offsets(indices, range(1, _NEIGHBOURS + 1))
    is_near = (later - near <= _CLOSEST) | (sentences[later] - sentences[near] <= _NEARBY_SENTENCES)
    by_stem = events[np.argsort(stems[events], kind="stable")]
    first_use, next_use = _pair_by_offsets(by_stem, range(1, _EARLIER_MENTIONS + 1))
    has_same_stem = stems[first_use] == stems[next_use]
    groups = [
        (np.zeros_like(indices), indices),
        (near[is_near], later[is_near]),
        (first_use[has_same_stem], next_use[has_same_stem]),
        _pair_by_offsets(events, _LONG_RANGE_OFFSETS),
        # News often refers back to its first event and its first time.
        *((events, np.full_like(events, first)) for first in (*events[:1], *times[:1])),
    ]
    if len(times):
        nearby = times.searchsorted(events)[:, None] + np.arange(-_TIMES_BACK, _TIMES_AHEAD)
        groups.append((events.repeat(nearby.shape[1]), times.take(nearby.ravel(), mode="clip")))
    return deduplicate_pairs(np.concatenate(groups, axis=1).T, len(mentions))


def deduplicate_pairs(pairs: Ints, count: int) -> Ints:
    """Sorts and deduplicates pairs of indices below `count`, and drops self-pairs."""
    low, high = np.minimum(*pairs.T), np.maximum(*pairs.T)
    return np.stack(np.divmod(np.unique((low * count + high)[low != high]), count), axis=1)


def _pair_by_offsets(indices: Ints, offsets: Iterable[int]) -> tuple[Ints, Ints]:
    """Pairs each element of `indices` with those that follow it at each of `offsets`."""
    groups = [(indices[:-offset], indices[offset:]) for offset in offsets]
    earlier, later = map(np.concatenate, zip(*groups, strict=True))
    return earlier, later
