"""One sentence of a text or a question, as the network reads it."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from msgspec import Struct

from timeloom.document import Document, Event, Span, Time
from timeloom.events.lexicon import Lexicon, load_lexicon
from timeloom.events.tree import NOUNS, Tree
from timeloom.model.network import Network
from timeloom.questions.reading.language import Language
from timeloom.questions.reading.vocabulary import Vocabulary
from timeloom.segments import split_words

_CONTENT = (*NOUNS, "VERB", "ADJ", "NUM", "ADV", "X")


class Sentence(Struct, frozen=True, eq=False, dict=True):
    """The tree is of the sentence alone, which starts at `offset` in the document's text."""

    document: Document
    offset: int
    tree: Tree
    vocabulary: Vocabulary
    events: dict[int, Event]
    # The words that the document or the network takes for events.
    eventful: frozenset[int]
    times: list[tuple[Time, Span]]
    # The ids of the events that a person has placed, whose dates are not doubted.
    given: frozenset[str] = frozenset()

    @classmethod
    def read(
        cls,
        network: Network,
        vocabulary: Vocabulary,
        document: Document,
        span: Span,
        mentions: Iterable[Event | Time],
    ) -> "Sentence":
        """`mentions` are the events and times inside the span, which must have a word."""
        offset, text = span[0], document.text[slice(*span)]
        words = split_words(text, [(0, len(text))], vocabulary.language.code)
        reading = network.encode(words)
        tree = Tree.from_encoder_output(words, reading)
        placed = [(own, words.find_range(own.start - offset, own.end - offset)) for own in mentions]
        events = {
            tree.find_span_head(*place): own for own, place in placed if isinstance(own, Event)
        }
        times = [(own, place) for own, place in placed if isinstance(own, Time)]
        eventful = frozenset(np.flatnonzero(network.detect_events(reading.scores)).tolist())
        return cls(document, offset, tree, vocabulary, events, eventful.union(events), times)

    def __len__(self) -> int:
        return len(self.tree.forms)

    @property
    def language(self) -> Language:
        return self.vocabulary.language

    @property
    def lexicon(self) -> Lexicon:
        return load_lexicon(self.language.code)

    @cached_property
    def timed(self) -> frozenset[int]:
        """The words of times."""
        return frozenset(word for _, place in self.times for word in range(*place))

    @cached_property
    def terms(self) -> list[str]:
        """Each word, or with its particle the phrase that it heads, such as "step_down"."""
        tree, vocabulary = self.tree, self.vocabulary
        terms = list(tree.forms)
        for word, form in enumerate(tree.forms):
            for other in (word + 1, *tree.get_children(word, "compound:prt")):
                phrase = f"{vocabulary.lemma(form)}_{tree.get_form(other)}"
                if phrase in vocabulary.phrases:
                    terms[word] = phrase
        return terms

    def spellings(self, word: int) -> set[str]:
        """A word, and each phrase that it may head."""
        tree = self.tree
        lemma, particles = (
            self.vocabulary.lemma(tree.forms[word]),
            self.language.words.particles,
        )
        own = tree.get_child_forms(word, "compound:prt", "advmod").intersection(particles)
        return {tree.forms[word], self.terms[word], *(f"{lemma}_{particle}" for particle in own)}

    def lemma(self, word: int) -> str:
        return self.vocabulary.lemma(self.terms[word])

    def is_a(self, word: int, *classes: str) -> bool:
        """Whether a word, as it stands or as its lemma, is in one of the language's classes."""
        language, names = self.language, (self.terms[word], self.lemma(word))
        return any(name in language[each] for each in classes for name in names)

    def has(self, word: int, name: str, *roles: str) -> bool:
        """Whether a word has a dependent of a class, in one of the roles or in any."""
        return any(self.is_a(child, name) for child in self.tree.get_children(word, *roles))

    def is_content(self, word: int) -> bool:
        tree = self.tree
        return (
            tree.tags[word] in _CONTENT
            and word not in self.timed
            and not self.ordinal(word)
            and tree.forms[word][0].isalnum()
            and (len(tree.forms[word]) > 1 or not tree.words[word].islower())
            and not self.is_a(word, "empty", "titles", "asking")
            and not (word and self.terms[word - 1].endswith(f"_{tree.forms[word]}"))
        )

    def is_name(self, word: int) -> bool:
        return self.tree.tags[word] == "PROPN" and not self.tree.words[word].islower()

    def ordinal(self, word: int) -> int | None:
        """The place that a word such as "second" gives, where -1 is the last."""
        is_verb = self.tree.tags[word] == "VERB" or self.tree.get_children(word, "nsubj", "aux")
        if is_verb or self.is_name(word) or word in self.timed:
            return None
        return self.language.words.ordinals.get(self.tree.forms[word])

    def names_event(self, word: int) -> bool:
        # What something is before, after or during is an event.
        is_anchor = self.signal(word) in ("before", "after", "during") and word not in self.timed
        return word in self.eventful or self.is_a(word, "happenings") or is_anchor

    def place(self, word: int) -> int:
        """Where a word starts in the document's text."""
        return self.offset + self.tree.words.starts[word]

    def preposition(self, word: int) -> str | None:
        tree = self.tree
        marks = [own for own in tree.get_children(word, "case", "mark") if own < word]
        if not marks and tree.deprels[word] in ("obl", "nmod"):
            # The parser may hang it on another part of a name.
            first = min(tree.iter_subtree(word))
            marks = [own for own in (first, first - 1) if own >= 0 and tree.tags[own] == "ADP"]
        return tree.forms[marks[0]] if marks else None

    def signal(self, word: int) -> str | None:
        """The relation that a word's preposition names, such as "until"."""
        return self.language.signals.get((self.preposition(word) or "",))

    def phrase(self, word: int) -> str:
        """A word with all that is below it, without the punctuation at its ends."""
        below = sorted(self.tree.iter_subtree(word))
        kept = [each for each in below if self.tree.tags[each] != "PUNCT"] or [word]
        return self.tree.get_text(kept[0], kept[-1] + 1)
