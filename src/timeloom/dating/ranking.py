"""A total order of event starts that is consistent with the graph and close to the soft scores.

Dated events are sorted by date, and each undated event takes the date of its neighbours in score
order. The outliers that then contradict the graph are moved by the minimum distance.
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise
from math import inf

from timeloom.document import Link
from timeloom.reasoner.points import Order, PointGraph, compute_reachable_masks
from timeloom.values.axis import DAY

# An event counts as dated if its start is known to within a year.
_MAX_DATED_WIDTH = 366 * DAY
# The number of dated events on each side that determine an undated event's position.
_NEIGHBOURS = 3
# The number of dated events that distinguishes a flashback from an outlier.
_MIN_RUN_LENGTH = 2
# Inversions are counted between this many buckets of the order, which bounds the cost.
_BUCKET_COUNT = 512


def rank_starts(
    graph: PointGraph[Link],
    starts: Sequence[int],
    bounds: Sequence[tuple[int, int]],
    scores: Sequence[float],
) -> list[int]:
    """The rank of each event, given its point in the graph, its bounds and its soft score."""
    members = defaultdict(list)
    preferred = _sort_by_date(bounds, scores)
    for index, event in enumerate(preferred):
        members[graph.group[starts[event]]].append(index)
    indices = {group: items[(len(items) - 1) // 2] for group, items in members.items()}
    order, size = graph.get_topological_order(), len(graph.group)
    inliers = _find_inliers(order, size, indices, len(preferred))
    ranks = [0] * len(preferred)
    groups = _sort_groups(order, size, _compute_priorities(order, size, indices, inliers))
    for rank, index in enumerate(index for group in groups for index in members[group]):
        ranks[preferred[index]] = rank
    return ranks


def _sort_by_date(bounds: Sequence[tuple[int, int]], scores: Sequence[float]) -> list[int]:
    by_score = sorted(range(len(scores)), key=scores.__getitem__)
    dated: list[int] = []
    dates: list[int] = []
    for event in by_score:
        low, high = bounds[event]
        if high - low <= _MAX_DATED_WIDTH:
            # "In 1990" after "in May 1990" stays after it.
            dates.append(dates[-1] if dates and low <= dates[-1] < high else low)
            dated.append(event)
    if not dated:
        return by_score
    keys, dated_count = dict(zip(dated, dates, strict=True)), 0
    runs = _find_runs(dates)
    for event in by_score:
        if event in keys:
            dated_count += 1
            continue
        sides = [index for index in (dated_count - 1, dated_count) if 0 <= index < len(dated)]
        run = runs[min((abs(scores[dated[index]] - scores[event]), index) for index in sides)[1]]
        earlier = dates[max(dated_count - _NEIGHBOURS, run.start) : dated_count]
        later = dates[dated_count : min(dated_count + _NEIGHBOURS, run.stop)]
        keys[event] = _choose_date(earlier, later, *bounds[event])
    return sorted(by_score, key=keys.__getitem__)


def _find_runs(dates: list[int]) -> list[range]:
    """The run of each date. A run ends where the dates jump back for `_MIN_RUN_LENGTH`."""
    size = _MIN_RUN_LENGTH
    breaks = [
        index
        for index in range(2, len(dates) - 1)
        if max(dates[index : index + size]) < min(dates[max(index - size, 0) : index])
    ]
    runs = [range(*ends) for ends in pairwise([0, *breaks, len(dates)])]
    return [run for run in runs for _ in run]


def _choose_date(earlier: list[int], later: list[int], low: int, high: int) -> int:
    """The neighbouring date with the fewest inversions, within [low, high) if possible."""
    if (dates := earlier + later) == sorted(dates):
        return earlier[-1] if earlier else later[0]

    def compute_cost(date: int) -> tuple[bool, int]:
        count = sum(other > date for other in earlier) + sum(other < date for other in later)
        return not low <= date < high, count

    return min(earlier[::-1] + later, key=compute_cost)


def _find_inliers(order: Order, size: int, indices: dict[int, int], total: int) -> set[int]:
    """The groups whose indices are consistent with the graph, after dropping outliers."""
    count = min(_BUCKET_COUNT, total)
    buckets = {group: index * count // total for group, index in indices.items()}
    while True:
        masks = [0] * size
        for group, bucket in buckets.items():
            masks[group] = 1 << bucket
        before, after = compute_reachable_masks(order, masks)
        too_early = {g: (before[g] >> bucket + 1).bit_count() for g, bucket in buckets.items()}
        too_late = {g: (after[g] & masks[g] - 1).bit_count() for g in buckets}
        # One side at a time: with the events that are too late gone, none is too early.
        inversions = max(too_late, too_early, key=lambda side: max(side.values(), default=0))
        worst = max(inversions.values(), default=0)
        buckets = {g: bucket for g, bucket in buckets.items() if inversions[g] <= worst // 2}
        if worst <= 1:
            return set(buckets)


def _compute_priorities(
    order: Order, size: int, indices: dict[int, int], inliers: set[int]
) -> dict[int, tuple[float, int]]:
    """Each group's index, clamped between those of the inliers before and after it."""
    floor, ceiling = [-inf] * size, [inf] * size
    if len(inliers) < len(indices):
        for group, successors in order:
            limit = indices[group] + 0.25 if group in inliers else floor[group]
            for later in successors:
                floor[later] = max(floor[later], limit)
        for group, successors in reversed(order):
            for later in successors:
                limit = indices[later] - 0.25 if later in inliers else ceiling[later]
                ceiling[group] = min(ceiling[group], limit)
    return {
        group: (max(floor[group], min(index, ceiling[group])), index)
        for group, index in indices.items()
    }


def _sort_groups(order: Order, size: int, priorities: dict[int, tuple[float, int]]) -> list[int]:
    """The groups in `priorities`, in topological order with the lowest priority first."""
    edges, in_degree = dict(order), [0] * size
    for _, targets in order:
        for later in targets:
            in_degree[later] += 1
    sources = [group for group, _ in order if not in_degree[group]]
    ready = [(priorities[group], group) for group in sources if group in priorities]
    others = [group for group in sources if group not in priorities]
    heapify(ready)
    result = []
    while others or ready:
        if others:
            group = others.pop()
        else:
            result.append(group := heappop(ready)[1])
        for later in edges[group]:
            in_degree[later] -= 1
            if not in_degree[later] and later in priorities:
                heappush(ready, (priorities[later], later))
            elif not in_degree[later]:
                others.append(later)
    return result
