"""The sentences of a timeline's documents: an index of their words, and trees on demand."""

import math
from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from timeloom.document import Document, Event, Link, Span, Time
from timeloom.lang import get_language_code, list_languages
from timeloom.model.network import Network
from timeloom.pipeline import Pipeline
from timeloom.questions.reading.index import WORD, Index
from timeloom.questions.reading.sentence import Sentence
from timeloom.questions.reading.vocabulary import load_vocabulary
from timeloom.segments import find_line_starts, split_sentences
from timeloom.values import get_value_bounds

# A longer sentence is read in parts.
_LONGEST = 1500
_STORY_REPORTING = 0.08
_TREES_KEPT = 4096


class Shelf:
    """One document, whose sentences have the `numbers` among those of the library."""

    def __init__(self, document: Document, lang: str, first: int) -> None:
        self.document, self.lang, self.spans = document, lang, list(_spans(document.text, lang))
        self.numbers = range(first, first + len(self.spans))

    def number_at(self, place: int) -> int:
        """The sentence that holds a character."""
        return self.numbers[max(bisect(self.spans, place, key=lambda span: span[0]) - 1, 0)]

    def span(self, number: int) -> Span:
        return self.spans[number - self.numbers.start]

    def line_at(self, place: int) -> int:
        return bisect(self._line_ends, place) + 1

    def mentions_in(self, span: Span) -> list[Event | Time]:
        first, last = (bisect_left(self._ordered, end, key=lambda own: own.start) for end in span)
        return self._ordered[first:last]

    def nearest_time(self, value: str | int | None, place: int) -> Time | None:
        """The nearest time that has a value, or that starts or ends at a second."""
        times = self._times.get(value, [])
        index = bisect(times, place, key=lambda time: time.start)
        near = times[max(index - 1, 0) : index + 1]
        return min(near, key=lambda time: abs(time.start - place), default=None)

    def links_of(self, id: str) -> list[Link]:
        return self._links.get(id, [])

    def has_given_links(self, event: Event) -> bool:
        """Whether a person, and not a model, has placed an event."""
        return any(
            own.kind == "TLINK" and own.confidence is None for own in self.links_of(event.id)
        )

    @cached_property
    def is_story(self) -> bool:
        """Whether it is likely to tell events in their order, as news does not."""
        events = self.document.events
        return sum(own.class_ == "REPORTING" for own in events) <= _STORY_REPORTING * len(events)

    @cached_property
    def mentions(self) -> dict[str, Event | Time]:
        return {own.id: own for own in self._ordered}

    @cached_property
    def _ordered(self) -> list[Event | Time]:
        mentions: list[Event | Time] = [*self.document.events, *self.document.times]
        return sorted((own for own in mentions if own.end > own.start), key=lambda own: own.start)

    @cached_property
    def _times(self) -> dict[str | int | None, list[Time]]:
        found = defaultdict[str | int | None, list[Time]](list)
        spans = {
            value: get_value_bounds(value) for value in {time.value for time in self.document.times}
        }
        for time in sorted(self.document.times, key=lambda time: time.start):
            for key in (time.value, *(spans[time.value] or ())[:2]):
                found[key].append(time)
        return found

    @cached_property
    def _line_ends(self) -> list[int]:
        return find_line_starts(self.document.text)

    @cached_property
    def _links(self) -> dict[str, list[Link]]:
        found = defaultdict(list)
        for link in self.document.links:
            found[link.source].append(link)
            found[link.target].append(link)
        return found


class Holders(NamedTuple):
    """The sentences that have a word, in order and as a set, and their documents."""

    ordered: list[int]
    numbers: set[int]
    shelves: set[Shelf]


class Library:
    """Sentences are numbered through all of the documents.

    Each is read in its own language, and the index has those in the pipeline's.
    """

    def __init__(self, documents: Sequence[Document], pipeline: Pipeline) -> None:
        self.network, self.vocabulary = pipeline.network, load_vocabulary(pipeline.lang)
        self._pipeline = pipeline
        self.shelves: list[Shelf] = []
        self.shelf_of: list[Shelf] = []
        for document in documents:
            shelf = Shelf(document, language_of(document, pipeline), len(self.shelf_of))
            self.shelves.append(shelf)
            self.shelf_of += [shelf] * len(shelf.spans)
        self._by_document = {id(shelf.document): shelf for shelf in self.shelves}
        self.sentence = lru_cache(_TREES_KEPT)(self._read)
        self.holding = lru_cache(256)(self._holding)

    def shelf(self, document: Document) -> Shelf:
        return self._by_document[id(document)]

    def network_for(self, shelf: Shelf) -> Network:
        return self._pipeline.for_language(shelf.lang).network

    def number(self, sentence: Sentence) -> int:
        return self.shelf(sentence.document).number_at(sentence.offset)

    def first_word(self, number: int) -> str:
        """A sentence's first word in lower case, which needs no parse."""
        shelf = self.shelf_of[number]
        word = WORD.search(shelf.document.text, *shelf.span(number))
        return word[0].lower() if word else ""

    def locate(self, document: Document, event: Event) -> tuple[Sentence, int] | None:
        """An event's sentence and word. Of two events on one word, only one has them."""
        if not (shelf := self.shelf(document)).spans:
            return None
        sentence = self.sentence(shelf.number_at(event.start))
        return next(((sentence, w) for w, own in sentence.events.items() if own is event), None)

    def earlier(self, sentence: Sentence, count: int) -> Iterator[Sentence]:
        """Some sentences before this one in its document, the nearest first."""
        number, first = self.number(sentence), self.shelf(sentence.document).numbers.start
        return map(self.sentence, range(number - 1, max(first, number - count) - 1, -1))

    def distance(self, term: str, number: int) -> int | None:
        """How many sentences away a word is in the same document. Those ahead count double."""
        numbers, own = self.holding(term).ordered, self.shelf_of[number].numbers
        index = bisect(numbers, number)
        near = [other for other in numbers[max(index - 1, 0) : index + 1] if other in own]
        return min((max(number - other, 2 * (other - number)) for other in near), default=None)

    def rarity(self, term: str) -> float:
        return math.log(2 + len(self.shelf_of) / (1 + len(self.holding(term).ordered)))

    def rarest(self, terms: Iterable[str]) -> Holders:
        """What holds the rarest of some words, or nothing if there are none."""
        term = max(terms, key=self.rarity, default=None)
        return self.holding(term) if term else Holders([], set(), set())

    def _holding(self, term: str) -> Holders:
        numbers = self.index.with_roots(self.vocabulary.roots(term))
        return Holders(sorted(numbers), numbers, set(map(self.shelf_of.__getitem__, numbers)))

    @cached_property
    def index(self) -> Index:
        texts = (
            own.document.text[slice(*span)] if own.lang == self._pipeline.lang else ""
            for own in self.shelves
            for span in own.spans
        )
        return Index(texts, self.vocabulary)

    def _read(self, number: int) -> Sentence:
        shelf = self.shelf_of[number]
        span = shelf.span(number)
        mentions = shelf.mentions_in(span)
        given = frozenset(
            own.id for own in mentions if isinstance(own, Event) and shelf.has_given_links(own)
        )
        network, vocabulary = self.network_for(shelf), load_vocabulary(shelf.lang)
        sentence = Sentence.read(network, vocabulary, shelf.document, span, mentions)
        return replace(sentence, given=given)


def language_of(document: Document, pipeline: Pipeline) -> str:
    """A document's language, or the pipeline's where it names none that can be read."""
    code = get_language_code(document.lang or pipeline.lang)
    return code if code in list_languages() else pipeline.lang


def _spans(text: str, lang: str) -> Iterator[Span]:
    for start, end in split_sentences(text, lang):
        while start < end:
            cut = end
            if end - start > _LONGEST:
                cut = text.rfind(" ", start, start + _LONGEST) + 1 or start + _LONGEST
            if WORD.search(text, start, cut):
                yield start, cut
            start = cut
