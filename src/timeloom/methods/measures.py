"""The papers' measures, and tests of whether two systems differ."""

from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from timeloom.document import Link
from timeloom.methods.method import graph_of
from timeloom.methods.pairs import COARSE, Pairs
from timeloom.methods.parsing import Parsed
from timeloom.reasoner.relations import INVERSE
from timeloom.scoring.awareness import count_awareness


class Scores(NamedTuple):
    """Percentages, in the thesis's order."""

    f1: float
    precision: float
    recall: float

    @classmethod
    def of(cls, right: float, found: float, recalled: float, gold: float) -> "Scores":
        precision, recall = 100 * right / max(found, 1), 100 * recalled / max(gold, 1)
        return cls(2 * precision * recall / (precision + recall or 1), precision, recall)

    @classmethod
    def of_sets(cls, gold: Set[object], found: Set[object]) -> "Scores":
        return cls.of(len(gold & found), len(found), len(gold & found), len(gold))


def awareness(texts: Sequence[Parsed], found: Iterable[Iterable[Link]]) -> Scores:
    """TempEval-3's graph-based score of each document's links."""
    counts = [
        count_awareness(text.document, replace(text.document, links=tuple(links)))
        for text, links in zip(texts, found, strict=True)
    ]
    return Scores.of(*np.sum(counts, axis=0).tolist())


def scored(pairs: Pairs, answers: np.ndarray) -> Scores:
    return awareness(pairs.texts, pairs.answers(answers))


def setzer_gaizauskas(text: Parsed, found: Iterable[Link]) -> Scores:
    """The overlap of the closed sets of simultaneous, before and includes, between events."""
    return Scores.of_sets(_closed(text, text.document.links), _closed(text, found))


def _closed(text: Parsed, links: Iterable[Link]) -> set[tuple[str, str, str]]:
    """Each pair of events once, in the order of their ids."""
    closure = graph_of(links).iter_closure()
    return {
        (x, COARSE[name], y) if x < y else (y, INVERSE[COARSE[name]], x)
        for x, name, y in closure
        if x in text.events and y in text.events and name in COARSE
    }


def accuracy(right: np.ndarray) -> float:
    return 100 * float(right.sum()) / max(len(right), 1)


def label_f1(gold: np.ndarray, found: np.ndarray, label: str) -> float:
    right = int(((gold == label) & (found == label)).sum())
    return Scores.of(right, (found == label).sum(), right, (gold == label).sum()).f1


def mcnemar(claim: str, better: np.ndarray, worse: np.ndarray) -> str:
    """The exact two-tailed test, in words, from which examples each of two systems got right."""
    from scipy.stats import binomtest

    gained, lost = int((better & ~worse).sum()), int((worse & ~better).sum())
    p = binomtest(gained, gained + lost).pvalue if gained + lost else 1.0
    verdict = "not significant" if p >= 0.05 else "holds" if gained > lost else "the reverse holds"
    return f"{claim}: {gained} gained, {lost} lost, McNemar's p = {p:.2g}: {verdict}."
