"""Lapata and Lascarides's model: it learns from plain prose what connective joins two clauses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np
from msgspec import Struct
from sklearn.naive_bayes import MultinomialNB

from timeloom.document import Link
from timeloom.errors import UsageError
from timeloom.links.decoder import Decoder, Proposal
from timeloom.methods.clauses import clause_features
from timeloom.methods.linear import Linear, hashed, narrow
from timeloom.methods.method import Lesson, Method
from timeloom.methods.parsing import Parsed
from timeloom.methods.trees import DecisionTree, Node
from timeloom.reasoner import Reasoner

# What each says of the main clause, against the subordinate one.
CONNECTIVES = {
    **{"after": "AFTER", "once": "AFTER", "before": "BEFORE", "while": "IS_INCLUDED"},
    **{"when": "SIMULTANEOUS", "as": "SIMULTANEOUS", "until": "ENDED_BY", "since": "BEGUN_BY"},
}
SELECTED = "selected"
_PARTS = 5
_STATED = 0.9


class Sentence(NamedTuple):
    """The words that head two clauses, their connective or "", and their features by family."""

    main: int
    subordinate: int
    connective: str
    features: dict[str, list[str]]

    def named(self, families: Iterable[str]) -> list[str]:
        return [name for family in families for name in self.features[family]] or ["nothing"]


def sentences(text: Parsed) -> Iterator[Sentence]:
    """Each adverbial clause that has one of the connectives, or has no conjunction at all."""
    tree = text.tree
    for word in (word for word, role in enumerate(tree.deprels) if role == "advcl"):
        opening = [each for each in tree.get_children(word, "mark", "advmod") if each < word]
        marker = next((each for each in opening if tree.forms[each] in CONNECTIVES), None)
        # "As if" and "in order to" are not about time.
        if any(each != marker for each in tree.get_children(word, "mark")):
            continue
        main = tree.heads[word]
        own, above = clause_features(text, word, marker), clause_features(text, main)
        features = {
            family: [
                *(f"{family} main {value}" for value in above[family]),
                *(f"{family} subordinate {value}" for value in own[family]),
            ]
            for family in own
        }
        features["position"] = [f"subordinate first {word < main}"]
        yield Sentence(main, word, "" if marker is None else tree.forms[marker], features)


def marked_sentences(texts: Iterable[Parsed]) -> list[Sentence]:
    return [each for text in texts for each in sentences(text) if each.connective]


class Bayes(Struct, frozen=True):
    """Naive Bayes over some families of features, which is a linear classifier too."""

    families: list[str]
    linear: Linear

    @classmethod
    def fit(cls, examples: Sequence[Sentence], families: list[str]) -> Self:
        features = hashed(each.named(families) for each in examples)
        columns, labels = np.unique(features.indices), [each.connective for each in examples]
        fitted = MultinomialNB().fit(narrow(features, columns), labels)
        weights = fitted.feature_log_prob_.T.astype(np.float32)
        names = tuple(fitted.classes_.tolist())
        return cls(families, Linear(names, columns, weights, fitted.class_log_prior_))

    def predict(self, examples: Sequence[Sentence]) -> list[str]:
        return self.linear.predict([each.named(self.families) for each in examples])


class Connectives(Method, frozen=True):
    """A decision tree weighs the answers of a classifier for each family, and one for the best."""

    needs_links: ClassVar[bool] = False
    voters: dict[str, Bayes]
    tree: DecisionTree

    @classmethod
    def train(cls, lesson: Lesson) -> Self:
        examples = marked_sentences(lesson.work.each("finding connectives", lesson.texts))
        if len(examples) < _PARTS:
            raise UsageError(f"the texts have too few clauses with {', '.join(CONNECTIVES)}")
        parts = np.array_split(np.arange(len(examples)), _PARTS)
        splits = [
            (examples[: p[0]] + examples[p[-1] + 1 :], examples[p[0] : p[-1] + 1]) for p in parts
        ]
        ballots = {family: [family] for family in examples[0].features}
        ballots[SELECTED] = _selected(list(ballots), *splits[-1])
        votes = [
            vote
            for taught, held in lesson.work.each("training the voters", splits)
            for vote in _votes(_voters(taught, ballots), held)
        ]
        tree = DecisionTree.fit(votes, [each.connective for each in examples])
        return cls(_voters(examples, ballots), tree)

    def guess(self, examples: Sequence[Sentence]) -> list[Node]:
        return list(map(self.tree.decide, _votes(self.voters, examples)))

    def find(self, text: Parsed) -> list[Link]:
        """A clause without a connective is linked as if it had the likeliest."""
        events = text.event_at
        found = [each for each in sentences(text) if {each.main, each.subordinate} <= events.keys()]
        proposals = []
        for each, guess in zip(found, self.guess(found), strict=True):
            relation = CONNECTIVES[each.connective or guess.label]
            option = relation, _STATED if each.connective else guess.accuracy
            proposals.append(
                Proposal(events[each.main], events[each.subordinate], [option], "clause")
            )
        return Decoder(Reasoner(text.document)).run(proposals)


def _selected(families: list[str], taught: list[Sentence], held: list[Sentence]) -> list[str]:
    """Drops each family in turn, unless that loses accuracy on the held-out sentences."""

    def right(kept: list[str]) -> int:
        guesses = Bayes.fit(taught, kept).predict(held)
        return sum(each.connective == guess for each, guess in zip(held, guesses, strict=True))

    best = right(families)
    for family in families[::-1]:
        if (others := [each for each in families if each != family]) and right(others) > best:
            families, best = others, right(others)
    return families


def _voters(examples: Sequence[Sentence], ballots: dict[str, list[str]]) -> dict[str, Bayes]:
    return {name: Bayes.fit(examples, families) for name, families in ballots.items()}


def _votes(voters: dict[str, Bayes], examples: Sequence[Sentence]) -> list[tuple[str, ...]]:
    columns = ([f"{name}={each}" for each in own.predict(examples)] for name, own in voters.items())
    return list(zip(*columns, strict=True))
