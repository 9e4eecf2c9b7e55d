"""A soft order of event starts, for the events that no date or link orders."""

from collections.abc import Sequence

import numpy as np

from timeloom.document import Event
from timeloom.links.analysis import Analysis
from timeloom.links.scores import START_SIGNS, PairScores
from timeloom.model.arrays import Floats

_DIALECTS = ("matres", "reference")
_ITERATIONS = 30
# The weight of reading order in each pair, and at most in each sentence's position.
_PAIR_PRIOR, _SENTENCE_PRIOR = 0.05, 2.0


def compute_expected_signs(scored: PairScores) -> Floats:
    """For each pair, from -1 where the first surely starts earlier, to 1."""
    signs = [scored.get_probabilities(name) @ START_SIGNS for name in _DIALECTS]
    mean: Floats = np.mean(signs, axis=0)
    return mean


def estimate_start_order(analysis: Analysis, events: Sequence[Event]) -> list[float]:
    """Returns positions whose differences fit the pairs' signs, with a reading-order prior."""
    scored = analysis.scored
    count, sentences = len(scored.mentions), scored.mentions.sentences
    signs = compute_expected_signs(scored) - _PAIR_PRIOR * (scored.pairs[:, 0] > 0)
    first, second = scored.pairs.T.ravel(), scored.pairs.T[::-1].ravel()
    # The document date stays at zero.
    weights = (np.arange(count) > 0) / (np.bincount(first, minlength=count) + 1e-6)
    targets = np.bincount(first, np.concatenate([signs, -signs]), count)
    positions = np.zeros(count)
    # Least squares by Jacobi's method.
    for _ in range(_ITERATIONS):
        positions = (np.bincount(first, positions[second], count) + targets) * weights
    # Pairs are local, so reading order carries the long range as far as they agree with it.
    rows = scored.between_events
    across = signs[rows[np.diff(sentences[scored.pairs[rows]])[:, 0] > 0]]
    agreement = max(-across.sum() / (np.abs(across).sum() + 1), 0)
    positions += _SENTENCE_PRIOR * agreement**3 * sentences
    return [float(positions[analysis.index[event.id]]) for event in events]
