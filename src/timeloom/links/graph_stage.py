"""The graph stage: a second classifier that corrects and calibrates the pair scores."""

from functools import cached_property
from pathlib import Path

import numpy as np

from timeloom.links.analysis import Analysis
from timeloom.links.timegraph import RELATION_COUNT, Timegraph
from timeloom.model.arrays import Floats, Ints, softmax
from timeloom.model.directory import GRAPH_STAGE, wrap_load_error

# Below this probability, the network alone never links a pair.
MIN_LINK_PROBABILITY = 0.04
_BATCH_SIZE = 1024


class GraphStage:
    """One hidden layer plus a linear skip connection, with weights in the model directory."""

    def __init__(self, directory: Path) -> None:
        self._path = directory / GRAPH_STAGE

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        with wrap_load_error(self._path), np.load(self._path) as arrays:
            return dict(arrays)

    def score_rows(self, analysis: Analysis, rows: Ints) -> tuple[Floats, Floats]:
        """For each pair: the probabilities of its relations, and of the value of linking it."""
        graph, weights = Timegraph(analysis), self._weights
        batches = []
        for batch in np.array_split(rows, len(rows) // _BATCH_SIZE + 1):
            features = graph.compute_features(batch)
            hidden = np.tanh(features @ weights["hidden"] + weights["hidden_bias"])
            batches.append(features @ weights["direct"] + hidden @ weights["output"])
        scores = np.concatenate(batches) + weights["bias"]
        return softmax(scores[:, :RELATION_COUNT]), softmax(scores[:, RELATION_COUNT:])
