"""Documents with their syntax. Our network stands in for the papers' parsers and taggers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from timeloom.document import DOCUMENT_DATE, Document, Event, Span, Time
from timeloom.events.lexicon import Lexicon, load_lexicon
from timeloom.events.tree import Tree
from timeloom.lang.wordnet import WordNet
from timeloom.methods.work import Work, digest_files
from timeloom.model.labels import DEPENDENCIES, WORD_HEADS
from timeloom.model.network import Network
from timeloom.segments import Words, split_sentences, split_words

_GUESSED = ("tag", "event", "tense", "aspect")


@dataclass(frozen=True, eq=False)
class Parsed:
    """`guesses` has the network's event class, tense and aspect for each word."""

    document: Document
    tree: Tree
    guesses: dict[str, list[str]]
    lexicon: Lexicon
    wordnet: WordNet

    @cached_property
    def events(self) -> dict[str, Event]:
        """By id, in the order of the text."""
        return {each.id: each for each in sorted(self.document.events, key=lambda each: each.start)}

    @cached_property
    def times(self) -> dict[str, Time]:
        """Without the document's date, which some corpora mark in the text."""
        return {time.id: time for time in self.document.times if time.id != DOCUMENT_DATE}

    @cached_property
    def ranges(self) -> dict[str, Span]:
        """The words of each event and time, in the order of the text."""
        mentions = sorted((*self.document.events, *self.times.values()), key=lambda m: m.start)
        return {each.id: self.tree.words.find_range(each.start, each.end) for each in mentions}

    @cached_property
    def heads(self) -> dict[str, int]:
        """The word by which each event and time hangs in its tree."""
        return {id: self.tree.find_span_head(*words) for id, words in self.ranges.items()}

    @cached_property
    def sentences(self) -> dict[str, int]:
        return {id: int(self.tree.words.sentence_indices[word]) for id, word in self.heads.items()}

    @cached_property
    def event_at(self) -> dict[int, str]:
        return {self.heads[id]: id for id in self.events}

    @cached_property
    def times_by_sentence(self) -> dict[int, list[str]]:
        found = defaultdict(list)
        for id in self.times:
            found[self.sentences[id]].append(id)
        return dict(found)

    def lemma(self, word: int) -> str:
        return self.wordnet.lemma(self.tree.forms[word], self.tree.tags[word])

    def forms(self, id: str) -> list[str]:
        return self.tree.forms[slice(*self.ranges[id])]

    def between(self, first: str, second: str) -> list[str]:
        """The words that lie between two mentions."""
        earlier, later = sorted((self.ranges[first], self.ranges[second]))
        return self.tree.forms[earlier[1] : later[0]]


class Parser:
    def __init__(self, network: Network, wordnet: WordNet, work: Work) -> None:
        self.network, self.wordnet, self.work = network, wordnet, work
        self.lang = network.settings.lang

    def __call__(self, document: Document) -> Parsed:
        words = split_words(document.text, split_sentences(document.text, self.lang), self.lang)
        inputs = (self.fingerprint, document.text, words.starts, words.breaks)
        heads, roles, *best = self.work.recall(inputs, lambda: self._read(words))
        guesses = {
            name: [WORD_HEADS[name][label] for label in labels.tolist()]
            for name, labels in zip(_GUESSED, best, strict=True)
        }
        named = [DEPENDENCIES[role] for role in roles.tolist()]
        tree = Tree(words, guesses.pop("tag"), heads.tolist(), named)
        return Parsed(document, tree, guesses, load_lexicon(self.lang), self.wordnet)

    def all(self, documents: Sequence[Document]) -> list[Parsed]:
        return list(map(self, self.work.each("parsing", documents)))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the weights, so that nothing that others made is recalled."""
        return digest_files(self.network.directory.glob("*.onnx")) if self.work.folder else ""

    def _read(self, words: Words) -> list[np.ndarray]:
        if not len(words):
            return [np.empty(0, np.int32)] * (2 + len(_GUESSED))
        reading = self.network.encode(words)
        arrays = (reading.heads, reading.dependencies, *map(reading.predict_labels, _GUESSED))
        return [each.astype(np.int32) for each in arrays]
