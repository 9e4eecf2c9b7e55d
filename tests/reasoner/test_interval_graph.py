import random
from itertools import combinations, pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from timeloom.reasoner import points
from timeloom.reasoner.interval_graph import CONSTRAINTS, IntervalGraph, get_allowed_relations
from timeloom.reasoner.relations import INVERSE, RELATIONS, compute_relation

ARRANGEMENTS = {
    tuple(compute_relation(x, y) for x, y in product(arrangement, repeat=2))
    for arrangement in product(combinations(range(6), 2), repeat=3)
}
names = st.integers(0, 2)
links = st.tuples(names, st.sampled_from([*CONSTRAINTS, "VAGUE"]), names)


def find_arrangements(links):
    arrangements = ARRANGEMENTS
    for x, label, y in links:
        allowed = get_allowed_relations(CONSTRAINTS.get(label, [None] * 4))
        arrangements = [
            arrangement for arrangement in arrangements if arrangement[3 * x + y] in allowed
        ]
    return arrangements


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(links, max_size=7))
def test_agrees_with_brute_force(candidates):
    graph, accepted = IntervalGraph(), []
    for link in candidates:
        conflict = graph.add(*link, link)
        assert (conflict is None) == bool(find_arrangements([*accepted, link]))
        if conflict is None:
            accepted.append(link)
        else:
            assert not find_arrangements([*conflict, link])
    closure = set(graph.iter_closure())
    for x, y in combinations(range(3), 2):
        possible = {arrangement[3 * x + y] for arrangement in find_arrangements(accepted)}
        assert graph.get_possible_relations(x, y) == possible
        assert {
            arrangement[3 * x + y] for arrangement in find_arrangements(graph.explain(x, y))
        } == possible
        for name in RELATIONS:
            assert graph.entails(x, name, y) == (possible == {name})
            assert bool({(x, name, y), (y, INVERSE[name], x)} & closure) == (possible == {name})


def is_satisfiable(constraints, size):
    """Longest-path relaxation, which diverges on a cycle through `<`."""
    level = [0] * size
    for _ in range(size + 1):
        before = list(level)
        for a, b, strict in constraints:
            level[b] = max(level[b], level[a] + strict)
            if not strict:
                level[a] = level[b]
        if level == before:
            return True
    return False


@pytest.mark.parametrize("step", [2, 1 << 40])
@pytest.mark.parametrize("seed", range(15))
def test_constraint_batches_are_atomic(seed, step, monkeypatch):
    monkeypatch.setattr(points, "_POSITION_GAP", step)
    rng, graph = random.Random(seed), points.PointGraph()
    initial = [(start, start + 1, True) for start in (graph.add_interval() for _ in range(8))]
    calendar = {instant: graph.get_instant_point(instant) for instant in rng.sample(range(5), 5)}
    initial += [(calendar[a], calendar[b], True) for a, b in pairwise(range(5))]
    accepted = list(initial)
    for _ in range(40):
        batch = [(*rng.sample(range(21), 2), rng.random() < 0.6) for _ in range(3)]
        conflict = graph.add(batch, batch)
        assert (conflict is None) == is_satisfiable(accepted + batch, 21)
        if conflict is None:
            accepted += batch
        else:
            assert not is_satisfiable(
                [*initial, *batch, *(c for other in conflict for c in other)], 21
            )


@pytest.mark.parametrize("reorder", [list, reversed, lambda x: random.Random(0).sample(x, len(x))])
@pytest.mark.parametrize("containment_first", [True, False])
def test_long_chains_take_few_steps_in_any_order(reorder, containment_first, monkeypatch):
    steps, pop = [], points.heappop
    monkeypatch.setattr(points, "heappop", lambda queue: steps.append(1) or pop(queue))
    size, graph = 2000, IntervalGraph()
    chain = list(reorder([(i, "BEFORE", i + 1) for i in range(size)]))
    containment = [(i, "IS_INCLUDED", "container") for i in range(size)]
    for link in containment + chain if containment_first else chain + containment:
        assert graph.add(*link, link) is None
    assert len(steps) < 60 * size
    assert graph.add(0, "AFTER", size, None) == sorted(chain)
