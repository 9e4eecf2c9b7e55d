"""Equivalence classes of points, with the reason for each equality."""

from typing import Generic, TypeVar

Reason = TypeVar("Reason")


class EqualPoints(Generic[Reason]):
    """Union-find with undo. Each group has a proof tree, whose edges are its equalities."""

    def __init__(self) -> None:
        # The representative of each point's group.
        self.group: list[int] = []
        self._members: dict[int, list[int]] = {}
        self._parents: dict[int, tuple[int, Reason | None]] = {}

    def join(self, a: int, b: int, reason: Reason | None) -> None:
        """Moves the group of `a`, which should be the smaller, into that of `b`."""
        small, large = self.group[a], self.group[b]
        moved = self._members.setdefault(small, [small])
        self._members.setdefault(large, [large]).extend(moved)
        for point in moved:
            self.group[point] = large
        # Reverses the path from `a` to its root, then attaches `a` to `b`.
        parent = b, reason
        while (old := self._parents.get(a)) is not None:
            self._parents[a] = parent
            a, parent = old[0], (a, old[1])
        self._parents[a] = parent

    def split(self, small: int, large: int, a: int, b: int) -> None:
        """Undoes the last `join`, which moved the group `small` of `a` into `large` of `b`."""
        moved = self._members[small]
        del self._members[large][-len(moved) :]
        for point in moved:
            self.group[point] = small
        is_child_of_b = a in self._parents and self._parents[a][0] == b
        del self._parents[a if is_child_of_b else b]

    def explain(self, a: int, b: int) -> list[Reason]:
        """The reasons on the path between two equal points."""
        if a == b:
            return []
        up, down = self._get_root_path(a), self._get_root_path(b)
        while up and down and up[-1] is down[-1]:
            del up[-1], down[-1]
        return [reason for _, reason in up + down[::-1] if reason is not None]

    def _get_root_path(self, point: int) -> list[tuple[int, Reason | None]]:
        edges = []
        while (edge := self._parents.get(point)) is not None:
            edges.append(edge)
            point = edge[0]
        return edges
