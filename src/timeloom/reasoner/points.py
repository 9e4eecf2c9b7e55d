"""An incremental graph of `<` and `=` constraints between points that rejects contradictions.

Equal points are merged, and positions keep a topological order of the `<` edges. A constraint that
agrees with the order takes constant time. Any other starts a bidirectional search, and the side
that is exhausted first is repositioned, so the cost is that of the smaller side.
"""

from bisect import bisect
from collections.abc import Sequence
from heapq import heappop, heappush
from typing import Generic

from timeloom.reasoner.equality import EqualPoints, Reason

# Two points, and whether the first is before the second (True) or equal to it (False).
Constraint = tuple[int, int, bool]
# Each group of equal points, with its direct successors.
Order = list[tuple[int, tuple[int, ...]]]
# (near point, far point, reason)
_Edge = tuple[int, int, Reason | None]
# The edge by which a search reached each group.
_SearchTree = dict[int, _Edge[Reason] | None]
_UndoLog = list[tuple[int, ...]]
_POSITION_GAP = 1 << 40


class PointGraph(Generic[Reason]):
    """Time points as integers. Each constraint has a reason, which conflicts report."""

    def __init__(self) -> None:
        self._equal: EqualPoints[Reason] = EqualPoints()
        self.group = self._equal.group
        # These three are valid only for the representative of a group.
        self._position: list[int] = []
        self._outgoing: list[list[_Edge[Reason]]] = []
        self._incoming: list[list[_Edge[Reason]]] = []
        self._instants: list[int] = []
        self._point_by_instant: dict[int, int] = {}
        self._instant_by_point: dict[int, int] = {}

    def add_interval(self, neighbor: int | None = None, thirds: tuple[int, int] = (0, 3)) -> int:
        """Adds an interval and returns its start point. Its end is the next integer.

        It is positioned at `thirds` of the interval that starts at `neighbor`. This is only a hint,
        which saves the next constraint a search.
        """
        group, position = self.group, self._position
        start, origin, third = len(group), 0, _POSITION_GAP
        if neighbor is not None:
            origin = position[group[neighbor]]
            third = (position[group[neighbor + 1]] - origin) // 3 or 1
        group += (start, start + 1)
        position += (origin + thirds[0] * third, origin + thirds[1] * third)
        self._outgoing += ([(start, start + 1, None)], [])
        self._incoming += ([], [(start + 1, start, None)])
        return start

    def get_instant_point(self, instant: int) -> int:
        """The point of a calendar instant, created on first use. These are ordered implicitly."""
        if (known := self._point_by_instant.get(instant)) is not None:
            return known
        index = bisect(self._instants, instant)
        points = self._point_by_instant
        before = [points[other] for other in self._instants[max(index - 1, 0) : index]]
        after = [points[other] for other in self._instants[index : index + 1]]
        point = len(self.group)
        self.group.append(point)
        position = self._position
        position.append(position[self.group[before[0]]] + _POSITION_GAP if before else 0)
        self._outgoing.append([])
        self._incoming.append([])
        self.add([(p, point, True) for p in before] + [(point, p, True) for p in after], None)
        self._instants.insert(index, instant)
        self._point_by_instant[instant], self._instant_by_point[point] = point, instant
        return point

    def add(self, constraints: Sequence[Constraint], reason: Reason | None) -> list[Reason] | None:
        """Adds all of `constraints`, or none and returns the reasons that contradict them."""
        group, position = self.group, self._position
        undo_log: _UndoLog = []
        for a, b, strict in constraints:
            first, second = group[a], group[b]
            if strict:
                if position[first] >= position[second]:
                    conflict = self._search(b, a, move=True)
                    if conflict is not None:
                        return self._roll_back(conflict, reason, undo_log)
                self._outgoing[first].append((a, b, reason))
                self._incoming[second].append((b, a, reason))
                undo_log.append((first, second))
            elif first != second and (conflict := self._merge(a, b, reason, undo_log)) is not None:
                return self._roll_back(conflict, reason, undo_log)
        return None

    def compare(self, a: int, b: int) -> int | None:
        """-1, 0 or 1 if `a` must be before, at or after `b`, and None if they are unordered."""
        if self.group[a] == self.group[b]:
            return 0
        if self.explain(a, b) is None:
            return None
        return -1 if self._position[self.group[a]] < self._position[self.group[b]] else 1

    def explain(self, a: int, b: int) -> list[Reason] | None:
        """The reasons that order two points, or None if they are unordered."""
        if self._position[self.group[a]] > self._position[self.group[b]]:
            a, b = b, a
        return self._search(a, b, move=False)

    def find_bounding_instant(self, point: int, is_upper: bool) -> tuple[int, list[Reason]] | None:
        """The tightest upper or lower calendar bound on `point`, and the reasons for it."""
        instants = self._instants if is_upper else self._instants[::-1]

        def find_reasons(instant: int) -> list[Reason] | None:
            ends = point, self._point_by_instant[instant]
            return self._search(*(ends if is_upper else ends[::-1]), move=False)

        index = bisect(instants, False, key=lambda instant: find_reasons(instant) is not None)
        instant = instants[index] if index < len(instants) else None
        return None if instant is None else (instant, find_reasons(instant) or [])

    def get_topological_order(self) -> Order:
        group = self.group
        groups = [point for point, root in enumerate(group) if point == root]
        groups.sort(key=self._position.__getitem__)
        # Unlike lists, tuples of integers are not tracked by the garbage collector.
        return [(root, tuple([group[edge[1]] for edge in self._outgoing[root]])) for root in groups]

    def _search(self, source: int, target: int, move: bool) -> list[Reason] | None:
        """The reasons along a path. If there is none, `move` positions `target` before `source`."""
        group, position, instants = self.group, self._position, self._instant_by_point
        first, last = group[source], group[target]
        if first == last:
            return self._equal.explain(source, target)
        # Index 0 runs forwards from the source. Index 1 runs backwards, on negated positions.
        edges = self._outgoing, self._incoming
        queues = [(position[first], first)], [(-position[last], last)]
        limits = position[last], -position[first]
        trees: Sequence[_SearchTree[Reason]] = {first: None}, {last: None}
        visited: tuple[list[int], list[int]] = [], []
        work = [len(edges[0][first]), len(edges[1][last])]
        calendar_points: list[int | None] = [None, None]
        while True:
            side = work[0] > work[1]
            queue, tree, sign = queues[side], trees[side], -1 if side else 1
            point = heappop(queue)[1]
            visited[side].append(point)
            for edge in edges[side][point]:
                if (reached := group[edge[1]]) not in tree:
                    tree[reached] = edge
                    if reached in trees[not side]:
                        return self._collect_reasons(source, target, trees, reached, reached)
                    heappush(queue, (sign * position[reached], reached))
            if point in instants and calendar_points[side] is None:
                # Two calendar points are ordered by their instants, so the path between is skipped.
                calendar_points[side] = point
                early, late = calendar_points
                if early is not None and late is not None and instants[early] < instants[late]:
                    return self._collect_reasons(source, target, trees, early, late)
            # Searching until gap > count ** 2 amortizes repositioning (Dietz and Sleator).
            count = len(visited[side]) + 1
            gap = queue[0][0] - limits[side] if queue else count * (count + _POSITION_GAP)
            if gap > (count * count if move else 0):
                if move:
                    step = min(gap // count, _POSITION_GAP)
                    self._reposition(visited[side], limits[side], step, sign)
                return None
            work[side] += len(edges[side][queue[0][1]]) + 1

    def _reposition(self, points: list[int], target: int, step: int, sign: int) -> None:
        position = self._position
        for point in points:
            target += step
            if target > sign * position[point]:
                position[point] = sign * target

    def _merge(
        self, a: int, b: int, reason: Reason | None, undo_log: _UndoLog
    ) -> list[Reason] | None:
        group, position = self.group, self._position
        if position[group[a]] > position[group[b]]:
            a, b = b, a
        low, high = position[group[a]], position[group[b]]
        if low < high and (conflict := self._search(a, b, move=True)) is not None:
            return conflict
        # The position that did not change is consistent with the neighbors of both.
        merged_position = low if position[group[a]] == low else high
        if self._get_degree(group[a]) > self._get_degree(group[b]):
            a, b = b, a
        small, large = group[a], group[b]
        position[small] = position[large] = merged_position
        outgoing, incoming = self._outgoing[large], self._incoming[large]
        undo_log.append((small, large, a, b, len(outgoing), len(incoming)))
        self._equal.join(a, b, reason)
        outgoing += self._outgoing[small]
        incoming += self._incoming[small]
        return None

    def _get_degree(self, root: int) -> int:
        return len(self._outgoing[root]) + len(self._incoming[root])

    def _roll_back(self, path: list[Reason], reason: Reason | None, log: _UndoLog) -> list[Reason]:
        for first, second, *merge in reversed(log):
            if merge:
                a, b, outgoing_count, incoming_count = merge
                self._equal.split(first, second, a, b)
                self._position[first] = self._position[second]
                del self._outgoing[second][outgoing_count:], self._incoming[second][incoming_count:]
            else:
                self._outgoing[first].pop()
                self._incoming[second].pop()
        return [other for other in path if other is not reason]

    def _collect_reasons(
        self, source: int, target: int, trees: Sequence[_SearchTree[Reason]], early: int, late: int
    ) -> list[Reason]:
        steps = self._trace_edges(trees[0], early)[::-1]
        steps += [(early, late, None)] if early != late else []
        steps += [(far, near, reason) for near, far, reason in self._trace_edges(trees[1], late)]
        reasons: list[Reason] = []
        for start, end, reason in [*steps, (target, target, None)]:
            reasons += self._equal.explain(source, start)
            if reason is not None:
                reasons.append(reason)
            source = end
        return reasons

    def _trace_edges(self, tree: _SearchTree[Reason], root: int) -> list[_Edge[Reason]]:
        edges = []
        while (edge := tree[root]) is not None:
            edges.append(edge)
            root = self.group[edge[0]]
        return edges


def compute_reachable_masks(order: Order, masks: list[int]) -> tuple[list[int], list[int]]:
    """For each group, the union of `masks` over its ancestors, and over its descendants."""
    before, after = [0] * len(masks), [0] * len(masks)
    for root, successors in order:
        for successor in successors:
            before[successor] |= before[root] | masks[root]
    for root, successors in reversed(order):
        for successor in successors:
            after[root] |= after[successor] | masks[successor]
    return before, after
