"""A small network that scores the candidate values of a time expression."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, chain
from pathlib import Path

import numpy as np

from timeloom.model.arrays import Floats, softmax

WEIGHTS_PATH = Path(__file__).with_name("ranker.npz")


class Ranker:
    """Summed feature embeddings, two ReLU layers, and a softmax over the candidates."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        names = arrays["features"].tobytes().decode().split("\0")
        self._rows = {name: row for row, name in enumerate(names)}
        self._embeddings, self._hidden, self._bias, self._output = (
            arrays[name].astype(np.float32) for name in ("embeddings", "hidden", "bias", "output")
        )

    def predict(self, query: Sequence[str], candidates: Sequence[Sequence[str]]) -> list[float]:
        """The probability of each candidate. The features in `query` apply to all of them."""
        # Row 0 is all zeros: it keeps each group non-empty, as `reduceat` requires.
        groups = [[0, *filter(None, map(self._rows.get, group))] for group in (query, *candidates)]
        offsets = [0, *accumulate(map(len, groups[:-1]))]
        sums: Floats = np.add.reduceat(self._embeddings[list(chain(*groups))], offsets)
        hidden = np.maximum(np.maximum(sums[1:] + sums[0], 0) @ self._hidden + self._bias, 0)
        probabilities: list[float] = softmax(hidden @ self._output).tolist()
        return probabilities


@cache
def load_ranker(path: Path = WEIGHTS_PATH) -> Ranker:
    with np.load(path) as arrays:
        return Ranker(arrays)
