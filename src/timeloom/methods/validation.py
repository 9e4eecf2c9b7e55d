"""Ten-fold cross-validation by document, with a search for each classifier's cost."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from timeloom.methods.linear import SOLVER, Examples, Learner, best_of, held_out
from timeloom.methods.work import Work

FOLDS = 10
COSTS = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)


def folds_of(documents: Sequence[Sized]) -> np.ndarray:
    """The fold of each item of each document. As in the thesis, a fold is every tenth document."""
    return np.repeat(np.arange(len(documents)) % FOLDS, list(map(len, documents)))


class Validated(NamedTuple):
    """Each example's probabilities from a classifier that never saw its fold."""

    chances: np.ndarray
    learners: dict[str, Learner]


@dataclass(frozen=True)
class Trial:
    """With `search`, each group's cost moves along `COSTS` for as long as its accuracy rises."""

    labels: Sequence[str]
    learners: Mapping[str, Learner]
    search: bool
    work: Work

    def run(self, examples: Examples) -> Validated:
        return self._recalled(_contents(examples), lambda: [examples])

    def run_views(self, view: Callable[[int], Examples], inputs: Iterable[object]) -> Validated:
        """The same where features differ with the fold held out. They follow from `inputs`."""
        folds = range(FOLDS)
        return self._recalled(inputs, lambda: list(map(view, self.work.each("timegraphs", folds))))

    def nested(self, examples: Examples, chances: np.ndarray) -> np.ndarray:
        """For each fold, the validated `chances` as they would be had the others not seen it.

        A second stage that trained on `chances` themselves could read the held-out fold's labels
        back from them, and would seem a point or two better than it is.
        """

        def compute() -> list[np.ndarray]:
            nested = np.stack([chances] * FOLDS)
            for group, rows in examples.by_group():
                own, numbers = examples.where(rows).compact(), np.flatnonzero(rows)
                for first, second in combinations(range(FOLDS), 2):
                    held = np.isin(own.folds, (first, second))
                    other = first + second - own.folds[held]
                    learned = held_out(own, held, self.labels, self.learners[group])
                    nested[other, numbers[held]] = learned
            return [nested]

        return self.work.recall((*_contents(examples), *self._settings(), "nested"), compute)[0]

    def _recalled(self, inputs: Iterable[object], views: Callable[[], list[Examples]]) -> Validated:
        arrays = self.work.recall((*inputs, *self._settings()), lambda: self._validate(views()))
        chances, groups, costs = arrays
        chosen = zip(groups.tolist(), costs.tolist(), strict=True)
        learners = {group: self.learners[group]._replace(cost=cost) for group, cost in chosen}
        return Validated(chances, learners)

    def _settings(self) -> tuple[object, ...]:
        return self.labels, sorted(self.learners.items()), self.search and COSTS, SOLVER

    def _validate(self, views: list[Examples]) -> list[np.ndarray]:
        chances, costs = np.zeros((len(views[0].labels), len(self.labels)), np.float32), {}
        for group, rows in views[0].by_group():
            own = [view.where(rows).compact() for view in views]
            costs[group], chances[rows] = self._climb(own, group)
        return [chances, np.array(list(costs), dtype=str), np.array(list(costs.values()))]

    def _climb(self, views: list[Examples], group: str) -> tuple[float, np.ndarray]:
        def right(chances: np.ndarray) -> int:
            return int((best_of(chances, self.labels) == views[0].labels).sum())

        cost = start = self.learners[group].cost
        best = self._out_of_fold(views, group, cost)
        for step in (-1, 1) if self.search else ():
            while 0 <= (place := COSTS.index(cost) + step) < len(COSTS):
                if right(tried := self._out_of_fold(views, group, COSTS[place])) <= right(best):
                    break
                cost, best = COSTS[place], tried
            if cost != start:
                break
        return cost, best

    def _out_of_fold(self, views: list[Examples], group: str, cost: float) -> np.ndarray:
        learner, folds = self.learners[group]._replace(cost=cost), views[0].folds
        chances = np.zeros((len(folds), len(self.labels)), np.float32)
        for fold in self.work.each(f"folds of {group} at cost {cost}", np.unique(folds).tolist()):
            held = folds == fold
            chances[held] = held_out(views[fold % len(views)], held, self.labels, learner)
        return chances


def _contents(examples: Examples) -> tuple[np.ndarray, ...]:
    matrix, *columns = examples
    return matrix.data, matrix.indices, matrix.indptr, *columns
