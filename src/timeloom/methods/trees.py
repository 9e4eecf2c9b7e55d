"""Decision trees over named features. scikit-learn's CART stands in for C4.5 and C5.0."""

from collections.abc import Collection, Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct
from sklearn.feature_extraction import DictVectorizer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier

# The bits that a split must gain for each example, the strictest first so that it wins a tie.
_PRUNING = (0.03, 0.01, 0.003, 0.001)
_PARTS = 4
_DEEPEST = 40


class Node(Struct, frozen=True, omit_defaults=True):
    """`accuracy` is the share of the node's examples that have its label, smoothed."""

    label: str
    accuracy: float
    feature: str = ""
    present: "Node | None" = None
    absent: "Node | None" = None


class DecisionTree(Struct, frozen=True):
    """`accuracy` is on held-out examples. With too few to hold any out, the label is empty."""

    root: Node
    accuracy: float

    @classmethod
    def fit(cls, rows: Sequence[Collection[str]], labels: Sequence[str]) -> Self:
        if len(rows) < _PARTS:
            return cls(Node("", 0.0), 0.0)
        names = DictVectorizer(dtype=np.float32)
        features = names.fit_transform(dict.fromkeys(row, 1) for row in rows)
        tree = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=2, max_depth=_DEEPEST, random_state=0
        )
        # Unshuffled, so that a document's examples stay together.
        search = GridSearchCV(tree, {"ccp_alpha": _PRUNING}, cv=KFold(_PARTS))
        search.fit(features, np.array(labels))
        root = _node(search.best_estimator_, names.feature_names_, 0)
        return cls(root, float(search.best_score_))

    def decide(self, features: Collection[str]) -> Node:
        node = self.root
        while below := node.present if node.feature in features else node.absent:
            node = below
        return node


def smoothed(right: float, tried: float) -> float:
    """Laplace's estimate of an accuracy."""
    return round((right + 1) / (tried + 2), 4)


def _node(fitted: Any, names: list[str], number: int) -> Node:
    tree = fitted.tree_
    shares, count = tree.value[number, 0], int(tree.n_node_samples[number])
    answer = str(fitted.classes_[shares.argmax()]), smoothed(float(shares.max()) * count, count)
    if tree.children_left[number] < 0:
        return Node(*answer)
    present = _node(fitted, names, tree.children_right[number])
    absent = _node(fitted, names, tree.children_left[number])
    return Node(*answer, names[tree.feature[number]], present, absent)
