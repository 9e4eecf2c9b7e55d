"""Carsim's ordering: five decision trees and two rules propose links, and scores resolve loops.

No feature is a word, so trees that learned on one language can order another.
"""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Self

from timeloom.document import Link
from timeloom.links.decoder import Decoder, Proposal
from timeloom.methods.method import Lesson, Method, graph_of
from timeloom.methods.pairs import COARSE
from timeloom.methods.parsing import Parsed
from timeloom.methods.trees import DecisionTree, smoothed
from timeloom.model.labels import VAGUE
from timeloom.reasoner import Reasoner

# For each tree: how many events in a row it sees, and which two of them it relates.
WINDOWS = ((2, 0, 1), (3, 0, 1), (3, 1, 2), (3, 0, 2), (4, 0, 3))
_SENSES = ("before", "after", "later", "when", "continuing")
_TOKEN_BANDS = (1, 3, 6, 10)
_MOST_SENTENCES, _MOST_MARKS = 5, 6
_TENSE_REACH = 3


class Carsim(Method, frozen=True):
    english_only: ClassVar[bool] = False
    trees: list[DecisionTree]
    # How often each rule agreed with the training data.
    rule_scores: dict[str, float]

    @classmethod
    def train(cls, lesson: Lesson) -> Self:
        golds = [(text, _Gold(text)) for text in lesson.texts]
        trees = []
        for window in lesson.work.each("growing trees", WINDOWS):
            cases = [
                (features, label)
                for text, gold in golds
                for first, second, features in _cases(text, *window)
                if (label := gold.relation(first, second))
            ]
            trees.append(DecisionTree.fit([row for row, _ in cases], [label for _, label in cases]))
        outcomes: dict[str, list[bool]] = {"tense": [], "identity": []}
        for text, gold in golds:
            for rule, first, relation, second in _rules(text):
                if label := gold.relation(first, second):
                    outcomes[rule].append(label == relation)
        return cls(trees, {rule: smoothed(sum(own), len(own)) for rule, own in outcomes.items()})

    def find(self, text: Parsed) -> list[Link]:
        proposals = [
            Proposal(first, second, [(relation, self.rule_scores[rule])], "rule")
            for rule, first, relation, second in _rules(text)
        ]
        for tree, window in zip(self.trees, WINDOWS, strict=True):
            for first, second, features in _cases(text, *window):
                if (leaf := tree.decide(features)).label in COARSE:
                    option = leaf.label, leaf.accuracy * tree.accuracy
                    proposals.append(Proposal(first, second, [option], "tree"))
        return Decoder(Reasoner(text.document)).run(proposals)


class _Gold:
    def __init__(self, text: Parsed) -> None:
        links = text.document.links
        self._graph = graph_of(links)
        self._vague = {frozenset((a.source, a.target)) for a in links if a.relation == VAGUE}

    def relation(self, first: str, second: str) -> str | None:
        """VAGUE only where a link says so: most corpora leave most pairs unlinked."""
        names = {COARSE.get(name) for name in self._graph.get_possible_relations(first, second)}
        if len(names) == 1:
            return names.pop()
        return VAGUE if frozenset((first, second)) in self._vague else None


def _cases(text: Parsed, size: int, left: int, right: int) -> Iterator[tuple[str, str, set[str]]]:
    """A tree's pairs with their features. A time anchors the story anew, so none spans one."""
    mentions = list(text.ranges)
    for start in range(len(mentions) - size + 1):
        if all(id in text.events for id in mentions[start : start + size]):
            events = mentions[start : start + size]
            yield events[left], events[right], set(_features(text, events, left, right))


def _features(text: Parsed, events: Sequence[str], left: int, right: int) -> Iterator[str]:
    for place, id in enumerate(events):
        event = text.events[id]
        yield from (f"tense {place}={event.tense}", f"aspect {place}={event.aspect}")
        yield f"structure {place}={_structure(text, text.heads[id])}"
    spans = {(left, right), *((place, place + 1) for place in range(len(events) - 1))}
    for first, second in spans:
        gaps = _between(text, events[first], events[second])
        yield from (f"{first}-{second} {name}" for name in gaps)


def _structure(text: Parsed, word: int) -> str:
    tree = text.tree
    form = "INF" if text.guesses["tense"][word] == "INFINITIVE" else "FIN"
    auxiliaries = tree.get_child_forms(word, "aux", "aux:pass")
    if tree.get_children(word, "cop"):
        return f"VB_GR_COP_{form}"
    if tree.tags[word] not in ("VERB", "AUX"):
        return "NOUN" if tree.tags[word] in ("NOUN", "PROPN") else "UNKNOWN"
    if auxiliaries & (text.lexicon["modal"] | text.lexicon["future"]):
        return f"VB_GR_MOD_{form}"
    return "VB_GR" if auxiliaries else f"VB_{form}"


def _between(text: Parsed, first: str, second: str) -> Iterator[str]:
    words = text.between(first, second)
    senses = [sense for sense in _SENSES if not text.lexicon[f"signal_{sense}"].isdisjoint(words)]
    marks = sum(not any(map(str.isalnum, word)) for word in words)
    yield f"signal={'several' if len(senses) > 1 else ''.join(senses)}"
    yield f"tokens={sum(len(words) >= band for band in _TOKEN_BANDS)}"
    yield f"sentences={min(text.sentences[second] - text.sentences[first], _MOST_SENTENCES)}"
    yield f"punctuation={min(marks, _MOST_MARKS)}"


def _rules(text: Parsed) -> Iterator[tuple[str, str, str, str]]:
    """The past comes before the present, and a report tells of only one accident."""
    events, accident = list(text.events.values()), None
    for place, event in enumerate(events):
        for earlier in events[max(place - _TENSE_REACH, 0) : place]:
            if {earlier.tense, event.tense} == {"PAST", "PRESENT"}:
                yield "tense", earlier.id, "BEFORE" if event.tense != "PAST" else "AFTER", event.id
        if event.text.lower().endswith(tuple(text.lexicon["sole_event"])):
            if accident:
                yield "identity", accident, "SIMULTANEOUS", event.id
            accident = event.id
