"""The accuracies in Barzilay's lecture."""

from collections.abc import Sequence
from statistics import mode

import numpy as np

from timeloom.methods.lecture import anchors, connectives, today
from timeloom.methods.measures import accuracy, mcnemar
from timeloom.methods.method import Lesson
from timeloom.methods.tables import Ours
from timeloom.methods.tables.lab import Lab
from timeloom.methods.trees import DecisionTree
from timeloom.methods.validation import FOLDS, folds_of

# The right labels, and each system's answers by the name of its row.
_Trial = tuple[Sequence[str], dict[str, Sequence[str]]]


def accuracies(lab: Lab) -> Ours:
    rows: dict[str, list[float]] = {}
    notes = []
    for gold, systems in (_today(lab), *_mani(lab), _connectives(lab)):
        name, commonest = next(iter(systems)), mode(gold)
        answers = {name: systems[name], f"{name}, majority": [commonest] * len(gold), **systems}
        outcomes = {row: np.array(own) == np.array(gold) for row, own in answers.items()}
        rows |= {row: [accuracy(own)] for row, own in outcomes.items()}
        claim = f"{name} ({len(gold):,} examples) beats always saying {commonest!r}"
        notes.append(mcnemar(claim, outcomes[name], outcomes[f"{name}, majority"]))
    return Ours(rows, notes)


def _today(lab: Lab) -> _Trial:
    """Ten folds of documents."""
    by_text = list(map(today.labelled_uses, lab.texts("today")))
    examples = list(zip((each for own in by_text for each in own), folds_of(by_text), strict=True))
    trees = [
        DecisionTree.fit(*zip(*(each for each, own in examples if own != fold), strict=True))
        for fold in range(FOLDS)
    ]
    answers = [trees[fold].decide(features).label for (features, _), fold in examples]
    return [label for (_, label), _ in examples], {"Today": answers}


def _mani(lab: Lab) -> list[_Trial]:
    """The corpus's own split."""
    texts = lab.texts("tdg")
    method = anchors.Anchors.train(Lesson(texts, texts, "", lab.work))
    held = [(text, anchors.clauses(text)) for text in lab.texts("tdg-held-out")]
    labels = [each for text, own in held for each in anchors.derived_labels(text, own)]
    rows = [clause.features for _, own in held for clause in own]
    trees = {"Anchors": method.relations, "Moves": method.moves}
    return [
        ([each[task] for each in labels], {name: [tree.decide(row).label for row in rows]})
        for task, (name, tree) in enumerate(trees.items())
    ]


def _connectives(lab: Lab) -> _Trial:
    """A tenth of the prose is held out."""
    texts = lab.texts("prose")
    taught = [text for number, text in enumerate(texts) if number % FOLDS]
    method = connectives.Connectives.train(Lesson(taught, taught, "", lab.work))
    held = connectives.marked_sentences(texts[::FOLDS])
    answers: dict[str, Sequence[str]] = {"Connectives": [leaf.label for leaf in method.guess(held)]}
    answers |= {f"Connectives, {name}": own.predict(held) for name, own in method.voters.items()}
    return [each.connective for each in held], answers
