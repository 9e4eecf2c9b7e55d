"""What a timegraph says about each of its links (tables 5.2, 5.3 and 6.1)."""

from collections.abc import Iterator
from zlib import crc32

import numpy as np

from timeloom.document import DOCUMENT_DATE
from timeloom.links.paths import compute_two_step_paths, find_strongest_neighbours
from timeloom.methods.linear import WIDTH
from timeloom.methods.thesis.graph import NO_EDGE, Graph

LENGTHS = (2, 3, 4)
PATH_FAMILIES = ("OP", "GP", "EVE", "VEV")
PROBABILITY_FAMILIES = ("output", "possible paths", "inference results")
# Inference makes longer paths too many to list, so they go through this many neighbours a step.
_BRANCHES = {3: 12, 4: 6}
_LEAST_CHANCE = 0.01
_PRIME = np.uint64(0x9E3779B97F4A7C15)

# A family with its length of path, or 0; then the links, the columns and the values.
Block = tuple[tuple[str, int], np.ndarray, np.ndarray, np.ndarray]


def graph_features(graph: Graph) -> Iterator[Block]:
    """A link may have a feature several times. It counts once."""
    attributes = _attributes(graph)
    yield from _adjacent(graph, attributes)
    for length in LENGTHS:
        rows, nodes, steps = _short_paths(graph) if length == 2 else _long_paths(graph, length)
        yield _ones("OP", length, rows, *steps.T)
        for place in range(length):
            yield _ones("GP", length, rows, *np.where(np.arange(length) == place, -1, steps).T)
        for attribute in attributes[:2, nodes]:
            for place in range(length):
                step, node = steps[:, place], attribute[:, place]
                yield _ones("VEV", length, rows, node, step, attribute[:, place + 1])
                if place:
                    yield _ones("EVE", length, rows, steps[:, place - 1], node, step)
    yield from _probabilities(graph)


def _attributes(graph: Graph) -> np.ndarray:
    """For each node, as numbers: its tense or type, its tag, and its lemma."""
    text, rows = graph.text, []
    for id in graph.ids:
        if id == DOCUMENT_DATE:
            rows.append(("type DATE", id, id))
        else:
            event, head = text.events.get(id), text.heads[id]
            kind = event.tense if event else f"type {text.times[id].type}"
            rows.append((kind, text.tree.tags[head], text.lemma(head)))
    return np.array([[crc32(ascii(name).encode()) for name in row] for row in rows]).T


def _adjacent(graph: Graph, attributes: np.ndarray) -> Iterator[Block]:
    for side, (own, other) in enumerate((graph.ends.T, graph.ends.T[::-1])):
        around = graph.options[own]
        around[np.arange(len(own)), other] = False
        rows, nodes, labels = np.nonzero(around)
        for attribute in attributes[:2]:
            yield _ones("ADJ", 0, rows, side, labels, attribute[nodes])
        # After inference, the lemmas of all neighbours would be those of the whole document.
        near = graph.stated[own[rows], nodes]
        yield _ones("ADJ", 0, rows[near], side, labels[near], attributes[2, nodes[near]])


def _short_paths(graph: Graph) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every path of two edges: its link, its nodes and its labels."""
    sources, targets = graph.ends.T
    rows, middles = graph.middles()
    nodes = np.stack([sources[rows], middles, targets[rows]], axis=1)
    first, second = (graph.options[nodes[:, place], nodes[:, place + 1]] for place in (0, 1))
    paths, *steps = np.nonzero(first[:, :, None] & second[:, None, :])
    return rows[paths], nodes[paths], np.stack(steps, axis=1)


def _long_paths(graph: Graph, length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same for longer paths, which prefer stated edges, and then those to nearby words."""
    pairs = np.argwhere(np.triu(graph.edges != NO_EDGE))
    weights = graph.stated[*pairs.T] + 1 / (1 + np.diff(pairs)[:, 0])
    neighbours, strengths = find_strongest_neighbours(
        pairs, weights, len(graph.ids), _BRANCHES[length]
    )
    # Grown from the source, and by one step from the target.
    rows, nodes = np.arange(len(graph.ends)), graph.ends
    for grown in (*[-2] * (length - 2), -1):
        paths, branches = np.nonzero(strengths[nodes[:, grown]])
        added = neighbours[nodes[paths, grown], branches]
        fresh = (nodes[paths] != added[:, None]).all(axis=1)
        rows, nodes = rows[paths[fresh]], np.insert(nodes[paths[fresh]], -1, added[fresh], axis=1)
    steps = graph.edges[nodes[:, :-1], nodes[:, 1:]]
    whole = (steps != NO_EDGE).all(axis=1)
    return rows[whole], nodes[whole], steps[whole]


def _probabilities(graph: Graph) -> Iterator[Block]:
    """An inferred edge is sure of its label. A link's paths are averaged."""
    sources, targets = graph.ends.T
    edges = graph.options / graph.options.sum(axis=2, keepdims=True, dtype=np.float32).clip(1)
    edges[sources, targets] = graph.chances
    edges[targets, sources] = graph.chances[:, graph.scheme.opposites]
    rows, middles = graph.middles()
    each = compute_two_step_paths(edges[sources[rows], middles], edges[middles, targets[rows]])
    paths = np.zeros((len(sources), each.shape[1]), np.float32)
    present, starts, counts = np.unique(rows, return_index=True, return_counts=True)
    paths[present] = np.add.reduceat(each, starts) / counts[:, None]
    results = paths @ graph.scheme.results.reshape(paths.shape[1], -1)
    for family, values in zip(PROBABILITY_FAMILIES, (graph.chances, paths, results), strict=True):
        kept = np.nonzero(values > _LEAST_CHANCE)
        yield (family, 0), kept[0], _columns(family, kept[1]), values[kept]


def _ones(family: str, length: int, rows: np.ndarray, *parts: np.ndarray | int) -> Block:
    return (family, length), rows, _columns(family, *parts), np.ones(len(rows), np.float32)


def _columns(family: str, *parts: np.ndarray | int) -> np.ndarray:
    """Hashes tuples of numbers, as `hashed` does strings."""
    codes = np.array([crc32(family.encode())], np.uint64)
    for part in parts:
        codes = (codes + np.asarray(part).astype(np.uint64)) * _PRIME
        codes ^= codes >> np.uint64(32)
    return (codes % np.uint64(WIDTH)).astype(np.int64)
