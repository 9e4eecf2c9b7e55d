"""Timegraph features as a matrix for each family and length of path, to choose among."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from timeloom.methods.linear import WIDTH, union
from timeloom.methods.pairs import Pairs
from timeloom.methods.thesis.graph import Inference, graphs
from timeloom.methods.thesis.graph_features import (
    LENGTHS,
    PATH_FAMILIES,
    PROBABILITY_FAMILIES,
    graph_features,
)

Blocks = dict[tuple[str, int], csr_array]
_NAMES = (
    *((family, 0) for family in ("ADJ", *PROBABILITY_FAMILIES)),
    *((family, length) for family in PATH_FAMILIES for length in LENGTHS),
)


def timegraph_blocks(
    pairs: Pairs, chances: np.ndarray, labels: tuple[str, ...], inference: Inference, times: bool
) -> Blocks:
    """`chances` are the first stage's, and `times` adds the time-time links."""
    keys, values = defaultdict(list), defaultdict(list)
    for text, links, own in zip(pairs.texts, pairs.links, pairs.rows, strict=True):
        for numbers, graph in graphs(text, links, chances[own], labels):
            for name, rows, columns, amounts in graph_features(graph.densify(inference, times)):
                keys[name].append((own.start + numbers[rows]) * WIDTH + columns)
                values[name].append(amounts)
    return {name: _matrix(keys[name], values[name], len(chances)) for name in _NAMES}


def chosen_features(blocks: Blocks, families: Sequence[str], longest_path: int) -> csr_array:
    """A link's binary features are scaled to a length of one.

    Inference gives a link hundreds, which at full weight would drown its own few dozen.
    """
    counted = [csr_array(blocks["ADJ", 0].shape, dtype=np.float32)]
    real: list[csr_array] = []
    for (family, length), matrix in blocks.items():
        if family in families and length <= longest_path:
            (real if family in PROBABILITY_FAMILIES else counted).append(matrix)
    scaled = union(counted).copy()
    sizes = np.diff(scaled.indptr)
    scaled.data /= np.sqrt(np.repeat(sizes, sizes))
    return union([scaled, *real])


def _matrix(keys: list[np.ndarray], values: list[np.ndarray], count: int) -> csr_array:
    distinct, firsts = np.unique(np.concatenate([np.empty(0, int), *keys]), return_index=True)
    data = np.concatenate([np.empty(0, np.float32), *values], dtype=np.float32)[firsts]
    starts = np.searchsorted(distinct, np.arange(count + 1) * WIDTH).astype(np.int32)
    return csr_array((data, (distinct % WIDTH).astype(np.int32), starts), (count, WIDTH))
