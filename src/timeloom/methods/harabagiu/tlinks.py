"""Method 1 ties a verb to its temporal arguments, and method 2 relates nearby verbs."""

import re
from collections.abc import Iterator, Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from timeloom.document import Link
from timeloom.methods.clauses import clause_features, clause_words, modified_event
from timeloom.methods.harabagiu.cases import Case, classified, clause_signals, taught
from timeloom.methods.linear import Learner, Linear
from timeloom.methods.pairs import inverted, nearby, tlinks
from timeloom.methods.parsing import Parsed
from timeloom.methods.trees import DecisionTree
from timeloom.methods.words import WORDS
from timeloom.reasoner.relations import TIMEML_RELATIONS, get_canonical_relation

_TRANSITIONS = re.compile(rf"\b(?:{'|'.join(sorted(WORDS['transitions']))})\b".replace("_", " "))
# Most pairs are unlinked, and without weights the classifier would link next to none.
_LEARNER = Learner("svm", 0.01, balance=0.5)


class ToTimes(Struct, frozen=True):
    tree: DecisionTree

    @classmethod
    def fit(cls, texts: Sequence[Parsed]) -> Self:
        cases = ((_arguments(text), _both_ways(text)) for text in texts)
        return cls(DecisionTree.fit(*taught(cases)))

    def find(self, text: Parsed) -> list[Link]:
        leaves = ((verb, time, self.tree.decide(own)) for verb, time, own in _arguments(text))
        return [
            Link("TLINK", verb, time, leaf.label, leaf.accuracy)
            for verb, time, leaf in leaves
            if leaf.label in TIMEML_RELATIONS
        ]


class BetweenEvents(Struct, frozen=True):
    classifier: Linear

    @classmethod
    def fit(cls, texts: Sequence[Parsed]) -> Self:
        cases = ((_verb_pairs(text), _both_ways(text)) for text in texts)
        return cls(Linear.fit_named(*taught(cases), _LEARNER))

    def find(self, text: Parsed) -> list[Link]:
        return classified(self.classifier, list(_verb_pairs(text)), "TLINK", TIMEML_RELATIONS)


def _both_ways(text: Parsed) -> list[Link]:
    links = [
        replace(link, relation=get_canonical_relation(link.relation))
        for link in tlinks(text.document)
    ]
    return [*map(inverted, links), *links]


def _arguments(text: Parsed) -> Iterator[Case]:
    tree = text.tree
    for time in text.times:
        if not (found := modified_event(text, time)):
            continue
        verb, argument = found
        word, words = text.heads[verb], sorted(tree.iter_subtree(argument))
        first, last = tree.forms[words[0]], tree.forms[words[-1]]
        features = [
            f"lemma={text.lemma(word)}",
            f"tense={text.events[verb].tense}",
            f"begins={first if first in WORDS['signals'] else ''}",
            f"ends={last if last in WORDS['signals'] else ''}",
            *(f"signal={signal}" for signal in clause_signals(text, word)),
            *(
                f"within {2**power}"
                for power in range(5)
                if len(text.between(verb, time)) < 2**power
            ),
            f"follows={argument > word}",
            *WORDS["relative_words"].intersection(tree.forms[each] for each in words),
        ]
        yield verb, time, features


def _verb_pairs(text: Parsed) -> Iterator[Case]:
    verbs = {id: word for word, id in text.event_at.items() if text.tree.tags[word] == "VERB"}
    own = {id: list(_verb(text, word)) for id, word in verbs.items()}
    for first, second in nearby(text, reach=1):
        if first in verbs and second in verbs:
            between = text.between(first, second)
            features = [
                *(f"first {name}" for name in own[first]),
                *(f"second {name}" for name in own[second]),
                *(f"between={signal}" for signal in WORDS["signals"].intersection(between)),
                f"distance={len(between).bit_length()}",
                f"same sentence={text.sentences[first] == text.sentences[second]}",
            ]
            yield first, second, features


def _verb(text: Parsed, word: int) -> Iterator[str]:
    tree = text.tree
    for family, values in clause_features(text, word).items():
        yield from (f"{family}={value}" for value in values)
    yield f"position={tree.deprels[word]}"
    yield from (f"signal={signal}" for signal in clause_signals(text, word))
    opening = (tree.forms[each] for each in sorted(clause_words(tree, word)) if each < word)
    yield from (f"transition={each}" for each in _TRANSITIONS.findall(" ".join(opening)))
