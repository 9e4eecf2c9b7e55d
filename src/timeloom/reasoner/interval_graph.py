"""Named intervals over a graph of their endpoints."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from timeloom.reasoner.equality import Reason
from timeloom.reasoner.points import Constraint, PointGraph, compute_reachable_masks
from timeloom.reasoner.relations import COMPARISONS, INVERSE, SYNONYMS

Name = TypeVar("Name", bound=Hashable)
# Like `Comparisons`, with None for an unconstrained comparison.
PartialComparisons = tuple[int | None, int | None, int | None, int | None]
# The endpoints of the four comparisons: 0 is a start and 1 an end.
ENDS = (0, 0), (0, 1), (1, 0), (1, 1)

# The constraints of each label. Any other label, such as VAGUE, has none.
CONSTRAINTS: dict[str, PartialComparisons] = {
    **COMPARISONS,
    **{synonym: COMPARISONS[name] for synonym, name in SYNONYMS.items()},
    "OVERLAP": (None, -1, 1, None),
    "BEFORE-OR-OVERLAP": (None, -1, None, None),
    "OVERLAP-OR-AFTER": (None, None, 1, None),
    "STARTS_BEFORE": (-1, -1, None, None),
    "STARTS_AFTER": (1, None, 1, None),
    "STARTS_IN": (1, -1, 1, None),
    "STARTS_IN_OR_AFTER": (1, None, 1, None),
    "STARTS_IN_OR_BEFORE": (None, -1, None, None),
}


def get_allowed_relations(known: Sequence[int | None]) -> frozenset[str]:
    """The Allen relations that are consistent with the `known` comparisons."""
    return frozenset(
        name
        for name, comparisons in COMPARISONS.items()
        if all(sign in (None, expected) for sign, expected in zip(known, comparisons, strict=True))
    )


def simplify_paths(paths: Iterable[list[Reason]]) -> list[Reason]:
    """The distinct links on `paths`, without those that a path traverses and then backtracks."""
    links: dict[int, Reason] = {}
    for path in paths:
        kept: list[Reason] = []
        for link in path:
            if kept and kept[-1] is link:
                kept.pop()
            else:
                kept.append(link)
        links |= {id(link): link for link in kept}
    return list(links.values())


def _minimize_comparisons(comparisons: PartialComparisons) -> tuple[tuple[int, int, int], ...]:
    """The smallest equivalent subset, as (endpoint of x, endpoint of y, sign) triples."""
    kept = list(comparisons)
    for index in sorted(range(4), key=lambda index: (comparisons[index] == 0, index in (1, 2))):
        without = [None if other == index else sign for other, sign in enumerate(kept)]
        if get_allowed_relations(without) == get_allowed_relations(comparisons):
            kept = without
    return tuple((x, y, sign) for (x, y), sign in zip(ENDS, kept, strict=True) if sign is not None)


def _get_initial_thirds(relation: str) -> tuple[int, int]:
    """The start and end of an x that has `relation` to the interval (0, 3)."""
    ss, se, es, ee = COMPARISONS[relation]
    return (-2, 0, 1, 3, 4)[ss + se + 2], (-1, 0, 2, 3, 5)[es + ee + 2]


ESSENTIAL = {label: _minimize_comparisons(signs) for label, signs in CONSTRAINTS.items()}
_INITIAL_THIRDS = {
    label: (_get_initial_thirds(name), _get_initial_thirds(INVERSE[name]))
    for label, comparisons in CONSTRAINTS.items()
    for name in [min(get_allowed_relations(comparisons))]
}


class IntervalGraph(Generic[Name, Reason]):
    """An incremental graph of interval relations that rejects contradictions."""

    def __init__(self) -> None:
        self.points: PointGraph[Reason] = PointGraph()
        self._starts: dict[Name, int] = {}

    def get_start_point(self, name: Name) -> int:
        """The start point of an interval, created on first use. Its end is the next integer."""
        if (point := self._starts.get(name)) is None:
            point = self._starts[name] = self.points.add_interval()
        return point

    def build_constraints(self, x: Name, relation: str, y: Name) -> list[Constraint]:
        if relation not in ESSENTIAL:
            return []
        starts = self._starts
        a, b = starts.get(x), starts.get(y)
        if a is None:
            b = self.get_start_point(y)
            a = starts.setdefault(x, self.points.add_interval(b, _INITIAL_THIRDS[relation][0]))
        elif b is None:
            b = starts[y] = self.points.add_interval(a, _INITIAL_THIRDS[relation][1])
        return [
            (b + j, a + i, True) if sign > 0 else (a + i, b + j, sign < 0)
            for i, j, sign in ESSENTIAL[relation]
        ]

    def add(self, x: Name, relation: str, y: Name, reason: Reason) -> list[Reason] | None:
        """Adds `x relation y`, or changes nothing and returns the reasons that contradict it."""
        conflict = self.points.add(self.build_constraints(x, relation, y), reason)
        return conflict and simplify_paths([conflict])

    def entails(self, x: Name, relation: str, y: Name) -> bool:
        """Whether `x relation y` must hold. A label without constraints is never entailed."""
        a, b = self.get_start_point(x), self.get_start_point(y)
        return relation in ESSENTIAL and all(
            self.points.compare(a + i, b + j) == sign for i, j, sign in ESSENTIAL[relation]
        )

    def get_possible_relations(self, x: Name, y: Name) -> frozenset[str]:
        """The relations between `x` and `y` that are consistent with the graph."""
        a, b = self.get_start_point(x), self.get_start_point(y)
        return get_allowed_relations([self.points.compare(a + i, b + j) for i, j in ENDS])

    def explain(self, x: Name, y: Name) -> list[Reason]:
        """The reasons that exclude every other relation between `x` and `y`."""
        a, b = self.get_start_point(x), self.get_start_point(y)
        ss, se, es, ee = (self.points.compare(a + i, b + j) for i, j in ENDS)
        minimal = _minimize_comparisons((ss, se, es, ee))
        paths = [self.points.explain(a + i, b + j) for i, j, _ in minimal]
        return simplify_paths(filter(None, paths))

    def iter_closure(self) -> Iterator[tuple[Name, str, Name]]:
        """Yields each pair with exactly one possible relation, once. The count can be quadratic."""
        names, group = list(self._starts), self.points.group
        # Bitmasks of the intervals whose start or end is at, before or after each group.
        endpoint_masks = [[0] * len(group), [0] * len(group)]
        for bit, start in enumerate(self._starts.values()):
            endpoint_masks[0][group[start]] |= 1 << bit
            endpoint_masks[1][group[start + 1]] |= 1 << bit
        order = self.points.get_topological_order()
        by_sign = [(masks, *compute_reachable_masks(order, masks)) for masks in endpoint_masks]
        for bit, (name, start) in enumerate(self._starts.items()):
            for relation in COMPARISONS:
                others = -2 << bit
                for i, j, sign in ESSENTIAL[relation]:
                    others &= by_sign[j][sign][group[start + i]]
                if others:
                    digits = zip(names, bin(others)[:1:-1], strict=False)
                    yield from [(name, relation, other) for other, digit in digits if digit == "1"]
