"""Pairs with their features, as the detectors learn from them and label them."""

from collections.abc import Collection, Iterable

from timeloom.document import Link, LinkKind
from timeloom.methods.clauses import clause_words
from timeloom.methods.linear import Linear
from timeloom.methods.pairs import UNLINKED
from timeloom.methods.parsing import Parsed
from timeloom.methods.words import WORDS

Case = tuple[str, str, list[str]]


def clause_signals(text: Parsed, word: int) -> set[str]:
    return {text.tree.forms[each] for each in clause_words(text.tree, word)} & WORDS["signals"]


def taught(
    documents: Iterable[tuple[Iterable[Case], Iterable[Link]]],
) -> tuple[list[list[str]], list[str]]:
    """The features and the label of each case, from each document's cases and links."""
    rows, labels = [], []
    for cases, links in documents:
        gold = {(link.source, link.target): link.relation for link in links}
        for source, target, features in cases:
            rows.append(features)
            labels.append(gold.get((source, target), UNLINKED))
    return rows, labels


def classified(
    classifier: Linear, cases: list[Case], kind: LinkKind, relations: Collection[str]
) -> list[Link]:
    labels = classifier.predict([features for *_, features in cases])
    return [
        Link(kind, source, target, label)
        for (source, target, _), label in zip(cases, labels, strict=True)
        if label in relations
    ]
