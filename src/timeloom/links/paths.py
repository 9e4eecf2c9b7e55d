"""Timegraph path operations, shared by the graph stage and the thesis's system."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from timeloom.document import DOCUMENT_DATE, Document
from timeloom.model.arrays import Floats, Ints
from timeloom.reasoner.relations import TIMEML_RELATIONS, build_composition_table
from timeloom.values import get_value_bounds

CALENDAR_RELATIONS = ("BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS")


def find_strongest_neighbours(
    pairs: Ints, weights: Floats, count: int, limit: int
) -> tuple[Ints, Floats]:
    """The top `limit` neighbours of each of `count` nodes by weight, padded with zeros."""
    weights = np.tile(weights, 2)
    owners, others = pairs.T.ravel(), pairs.T[::-1].ravel()
    order = np.lexsort((-weights, owners))
    ranks = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    kept, ranks = order[ranks < limit], ranks[ranks < limit]
    table = np.zeros((count, limit), np.int64)
    strengths = np.zeros((count, limit), np.float32)
    table[owners[kept], ranks], strengths[owners[kept], ranks] = others[kept], weights[kept]
    return table, strengths


def compute_two_step_paths(first: Floats, second: Floats) -> Floats:
    """The joint probability of each two consecutive relations, assuming independence."""
    steps = first[..., :, None] * second[..., None, :]
    return steps.reshape(*steps.shape[:-2], first.shape[-1] * second.shape[-1])


def compose_relations(first: Floats, second: Floats) -> Floats:
    return np.asarray(compute_two_step_paths(first, second) @ _build_composition_matrix())


@cache
def _build_composition_matrix() -> Floats:
    """Maps each two relations to their composition, where that is a single relation."""
    table = build_composition_table()
    steps = [(first, second) for first in TIMEML_RELATIONS for second in TIMEML_RELATIONS]
    rows = [[table[pair] == {name} for name in TIMEML_RELATIONS] for pair in steps]
    return np.array(rows, dtype=np.float32)


def get_calendar_spans(document: Document, ids: Sequence[str]) -> np.ndarray:
    """The calendar bounds of each of `ids`, or NaN if it has none."""
    values = {time.id: time.value for time in document.times}
    values[DOCUMENT_DATE] = document.date or ""
    bounds = (id in values and get_value_bounds(values[id]) for id in ids)
    return np.array([span[:2] if span else (np.nan, np.nan) for span in bounds], dtype=np.float64)


def compare_calendar_spans(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A mask over `CALENDAR_RELATIONS` for each two spans: the time-time connection."""
    (a, b), (c, d) = first.T, second.T
    same = (a == c) & (b == d)
    includes, is_included = (a <= c) & (d <= b) & ~same, (c <= a) & (b <= d) & ~same
    return np.stack([b <= c, d <= a, includes, is_included, same], axis=1)
