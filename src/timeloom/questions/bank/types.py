"""Grows kinds of event, such as forms of protest, from a few words (Thelen and Riloff, 2002)."""

from collections import defaultdict
from math import log2

from timeloom.events.tree import ROOT
from timeloom.questions.reading.sentence import Sentence
from timeloom.questions.reading.vocabulary import Vocabulary

_ROUNDS, _POOL, _ADDED = 3, 20, 2
# A small corpus has few patterns, so a word needs several, and each must be mostly right.
_LEAST_PATTERNS, _LEAST_PRECISION = 3, 0.5


class Contexts:
    """A pattern is a word that an event has above or below it, with the role between them."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._extracted = defaultdict[tuple[str, ...], set[str]](set)

    def add(self, sentence: Sentence) -> None:
        tree = sentence.tree
        for word, event in sentence.events.items():
            if event.class_ != "OCCURRENCE" or sentence.is_a(word, "performs", "befalls"):
                continue
            ties = [("below", child, child) for child in tree.get_children(word)]
            ties += [("above", word, tree.heads[word])] * (tree.heads[word] != ROOT)
            for side, dependent, other in ties:
                if sentence.is_content(other) and not sentence.is_name(other):
                    role = tree.deprels[dependent], sentence.preposition(dependent) or ""
                    self._extracted[side, *role, sentence.lemma(other)].add(sentence.lemma(word))

    def grown(self) -> dict[str, set[str]]:
        """Each kind's lemmas: its seeds, and those that its best patterns also extract."""
        types = {
            name: set(own.split()) for name, own in self._vocabulary.language.words.types.items()
        }
        for round in range(_ROUNDS):
            for members in types.values():
                taken = set().union(*types.values())
                members.update(self._best_words(members, taken, _POOL + round))
        return types

    def _best_words(self, members: set[str], taken: set[str], pool: int) -> list[str]:
        hits = {own: len(words & members) for own, words in self._extracted.items()}

        def rlogf(pattern: tuple[str, ...]) -> float:
            return hits[pattern] / len(self._extracted[pattern]) * log2(hits[pattern])

        good = [
            pattern
            for pattern, words in self._extracted.items()
            if hits[pattern] > 1
            and hits[pattern] >= _LEAST_PRECISION * len(words)
            and words - taken
        ]
        logs = defaultdict(list)
        for pattern in sorted(good, key=rlogf, reverse=True)[:pool]:
            for word in sorted(self._extracted[pattern] - taken):
                logs[word].append(log2(hits[pattern] + 1))
        words = [word for word, own in logs.items() if len(own) >= _LEAST_PATTERNS]
        return sorted(words, key=lambda word: -sum(logs[word]) / len(logs[word]))[:_ADDED]
