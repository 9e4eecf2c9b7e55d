"""Linear classifiers over hashed features, trained by LIBLINEAR."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Literal, NamedTuple, Self

import numpy as np
import sklearn
from msgspec import Struct
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

WIDTH = 2**26
Kind = Literal["maxent", "svm"]
# The tolerance is LIBLINEAR's own default for its dual solvers.
SOLVER = {"dual": True, "tol": 0.1, "max_iter": 100, "random_state": 0}


class Learner(NamedTuple):
    """`cost` is LIBLINEAR's C. A label's examples weigh its rarity to the power `balance`."""

    kind: Kind = "maxent"
    cost: float = 0.1
    balance: float = 0.0


class Examples(NamedTuple):
    """Each group of rows has a classifier of its own. Rows labelled "" are only asked about."""

    features: csr_array
    labels: np.ndarray
    groups: np.ndarray
    folds: np.ndarray

    def where(self, kept: np.ndarray) -> "Examples":
        return Examples(*(part[kept] for part in self))

    def compact(self) -> "Examples":
        """Without the columns that no row uses."""
        return self._replace(features=narrow(self.features, np.unique(self.features.indices)))

    def by_group(self) -> Iterator[tuple[str, np.ndarray]]:
        return ((group, self.groups == group) for group in np.unique(self.groups).tolist())


class Linear(Struct, frozen=True):
    """Each label against the rest. `columns` are the features that training saw."""

    labels: tuple[str, ...]
    columns: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    def __post_init__(self) -> None:
        if not self.columns.size or self.weights.shape != (self.columns.size, len(self.labels)):
            raise ValueError("the weights do not fit the features and labels")

    @classmethod
    def fit(cls, features: csr_array, labels: np.ndarray, learner: Learner) -> Self:
        columns = np.unique(features.indices)
        names = tuple(np.unique(labels).tolist())
        return cls(names, columns, *_solve(narrow(features, columns), labels, names, learner))

    @classmethod
    def fit_named(cls, rows: Sequence[list[str]], labels: Sequence[str], learner: Learner) -> Self:
        """Without any examples, every answer is the empty string."""
        return cls.fit(hashed(rows or [["nothing"]]), np.array(labels or [""]), learner)

    def scores(self, features: csr_array) -> np.ndarray:
        scores: np.ndarray = narrow(features, self.columns) @ self.weights + self.bias
        return scores

    def predict(self, rows: Iterable[Iterable[str]]) -> list[str]:
        return [self.labels[best] for best in self.scores(hashed(rows)).argmax(axis=1)]


class Classifiers(Struct, frozen=True):
    """One classifier for each group of examples, answering in one list of labels."""

    labels: tuple[str, ...]
    models: dict[str, Linear]

    @classmethod
    def fit(cls, examples: Examples, names: Sequence[str], learners: Mapping[str, Learner]) -> Self:
        examples = examples.where(examples.labels != "")
        models = {
            group: Linear.fit(examples.features[rows], examples.labels[rows], learners[group])
            for group, rows in examples.by_group()
        }
        return cls(tuple(names), models)

    def get_probabilities(self, features: csr_array, groups: np.ndarray) -> np.ndarray:
        """A row is all zeros if training had no example of its group."""
        chances = np.zeros((len(groups), len(self.labels)), np.float32)
        for group, model in self.models.items():
            rows = np.flatnonzero(groups == group)
            columns = np.array(list(map(self.labels.index, model.labels)))
            chances[np.ix_(rows, columns)] = _normalised(model.scores(features[rows]))
        return chances


def hashed(rows: Iterable[Iterable[str]]) -> csr_array:
    """Rows of feature names as rows of ones."""
    hasher = FeatureHasher(WIDTH, input_type="string", dtype=np.float32, alternate_sign=False)
    # The hasher refuses an empty list of rows.
    matrix = csr_array(hasher.transform(_then_empty(rows)))[:-1]
    matrix.data[:] = 1
    return matrix


def _then_empty(rows: Iterable[Iterable[str]]) -> Iterator[Iterable[str]]:
    yield from rows
    yield ()


def union(matrices: Iterable[csr_array]) -> csr_array:
    return reduce(csr_array.maximum, matrices)


def narrow(features: csr_array, columns: np.ndarray) -> csr_array:
    """The given columns alone, numbered from zero. There is at least one."""
    places = np.searchsorted(columns, features.indices).clip(max=len(columns) - 1)
    data = features.data * (columns[places] == features.indices)
    shape = features.shape[0], len(columns)
    return csr_array((data, places.astype(np.int32), features.indptr.astype(np.int32)), shape)


def best_of(chances: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """The likeliest label of each row, or "" where none has a chance."""
    return np.where(chances.any(axis=1), np.array(names)[chances.argmax(axis=1)], "")


def held_out(
    examples: Examples, held: np.ndarray, names: Sequence[str], learner: Learner
) -> np.ndarray:
    """The probabilities of the `held` rows, learned from the others. Features are `compact`."""
    chances = np.zeros((held.sum(), len(names)), np.float32)
    taught = ~held & (examples.labels != "")
    if held.any() and (seen := np.unique(examples.labels[taught]).tolist()):
        weights, bias = _solve(examples.features[taught], examples.labels[taught], seen, learner)
        scores = examples.features[held] @ weights + bias
        chances[:, list(map(names.index, seen))] = _normalised(scores)
    return chances


def _solve(
    features: csr_array, labels: np.ndarray, names: Sequence[str], learner: Learner
) -> tuple[np.ndarray, np.ndarray]:
    weights = np.zeros((features.shape[1], len(names)), np.float32)
    bias = np.zeros(len(names), np.float32)
    if learner.kind == "svm":
        solver = LinearSVC(C=learner.cost, **SOLVER)
    else:
        solver = LogisticRegression(C=learner.cost, solver="liblinear", **SOLVER)
    _, label_of, counts = np.unique(labels, return_inverse=True, return_counts=True)
    importance = (counts.max() / counts[label_of]) ** learner.balance
    features = features.astype(np.float64)
    unchecked = sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
    with unchecked, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for column, name in enumerate(names if len(names) > 1 else ()):
            solver.fit(features, labels == name, importance)
            weights[:, column], bias[column] = solver.coef_[0], solver.intercept_[0]
    return weights, bias


def _normalised(scores: np.ndarray) -> np.ndarray:
    """LIBLINEAR's probabilities: each label's own, scaled to sum to one."""
    chances: np.ndarray = expit(scores) + 1e-12
    chances /= chances.sum(axis=1, keepdims=True)
    return chances
