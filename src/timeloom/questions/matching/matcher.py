"""Finds the words of the documents that tell the event that a question describes."""

from collections.abc import Callable, Iterable, Iterator
from heapq import nlargest

from msgspec import Struct
from msgspec.structs import replace

from timeloom.events.tree import NOUNS
from timeloom.questions.matching.fit import Fit
from timeloom.questions.matching.paraphrase import Paraphrases
from timeloom.questions.reading.descriptions import Description
from timeloom.questions.reading.frames import (
    Frame,
    Phase,
    frame_of,
    frames_of,
    introduced,
    is_predicate,
)
from timeloom.questions.reading.library import Library, Shelf
from timeloom.questions.reading.reference import pronouns_for
from timeloom.questions.reading.sentence import Sentence
from timeloom.questions.reading.times import has_range, times_of
from timeloom.questions.reading.vocabulary import DERIVED, NEAR, SAME

# The most sentences that are parsed for an event's own word, its synonyms and its paraphrases.
_SENTENCES, _SYNONYM_SENTENCES, _PARAPHRASE_SENTENCES = 16, 6, 4
_PARAPHRASE = 0.6
# The less alike the predicates, the more of the participants must agree.
_LEAST_COVERAGE = ((DERIVED, 0.45), (SAME, 0.55), (NEAR, 0.75), (_PARAPHRASE, 0.85))
# Matches this near to the best are as good as it.
_MARGIN = 0.12
_SLACK = 0.15
# A match that has this much of the participants does not depend on another mention.
_SOUND = 0.6
LOOSE = "loose match"


class Match(Struct, frozen=True):
    """`found` in the text is what `asked` in the question tells. `means` says how that is known."""

    asked: Frame
    found: Frame
    score: float
    means: str
    phase: Phase | None

    @property
    def sentence(self) -> Sentence:
        return self.found.sentence

    @property
    def ordinal(self) -> int | None:
        """The place that the text gives the event, as in "the first train ran"."""
        sentence, tree = self.sentence, self.sentence.tree
        tops = [*self.found.words, *(slot.top for slot in self.found.slots)]
        words = [child for top in tops for child in tree.get_children(top, "amod", "advmod")]
        return next(filter(None, map(sentence.ordinal, words)), None)


class Matcher:
    """`dropped` has the identities of the events that a person has struck out."""

    def __init__(self, library: Library, dropped: set[int]) -> None:
        self._dropped = dropped
        self._library, self._vocabulary = library, library.vocabulary
        self._paraphrases = Paraphrases(library.network, library.vocabulary)

    def find(self, description: Description, loosely: bool = False) -> list[Match]:
        """The best matches, the best first, of the reading that fits best.

        `loosely` is for an event that the question takes for granted: a poorer match will do.
        """
        searches: list[Callable[[Frame], list[Match]]] = [self._by_words, self._by_paraphrase]
        searches += [self._by_loose_words] if loosely else []
        for search in searches:
            # "Who started the firm" is not answered by any mention of a firm.
            readings = [list(filter(_tells_event, search(own))) for own in description.frames]
            if readings := [own for own in readings if own]:
                best = max(enumerate(readings), key=lambda pair: _worth(*pair))[1]
                phase = best[0].asked.phase
                merged = [
                    own for each in (best, *readings) for own in each if own.asked.phase == phase
                ]
                distinct = {(id(own.sentence), own.found.words[-1]): own for own in merged[::-1]}
                return _best(list(distinct.values())[::-1])
        return []

    def ends_of(self, frame: Frame) -> list[Match]:
        """The events that open and close one that lasts: "admitted" and "discharged"."""
        spans, roots = self._vocabulary.language.words.spans, self._vocabulary.roots(frame.term)
        ends = next((spans[root] for root in sorted(roots) if root in spans), ("", ""))
        phases: tuple[Phase, Phase] = "start", "end"
        matches = []
        for phase, verbs in zip(phases, ends, strict=True):
            terms = dict.fromkeys(verbs.split(), SAME)
            own = self._matches(frame, terms, False)
            matches += _best(
                [replace(each, phase=phase) for each in own if _is_predicate(each.found)]
            )
        return matches

    def _by_words(self, frame: Frame, loosely: bool = False) -> list[Match]:
        return self._matches(frame, self._vocabulary.relatives(frame.term), loosely)

    def _by_loose_words(self, frame: Frame) -> list[Match]:
        return [replace(match, means=LOOSE) for match in self._by_words(frame, loosely=True)]

    def _matches(self, asked: Frame, relatives: dict[str, float], loosely: bool) -> list[Match]:
        matches, contested = [], set()
        for sentence, word, likeness in self._candidates(asked, relatives):
            frames = list(frames_of(sentence, word))
            if loosely or not any(slot.role != "other" for slot in asked.slots if slot.words):
                is_plain = not frames[0].carriers and not sentence.names_event(word)
                frames += filter(None, [introduced(sentence, word)] * is_plain)
            for found in frames:
                coverage = Fit(self._library, asked, found, loosely).coverage()
                if match := self._match(asked, found, likeness, coverage, loosely):
                    matches += [(match, coverage or 0), *self._resumed(match)]
                elif coverage is None and likeness >= DERIVED:
                    contested.add(id(sentence.document))
        # A bare "the arrest" is the one that the text has told of, which was someone else's.
        sound = {id(own.sentence.document) for own, coverage in matches if coverage >= _SOUND}
        return [own for own, _ in matches if id(own.sentence.document) not in contested - sound]

    def _candidates(
        self, asked: Frame, relatives: dict[str, float]
    ) -> Iterator[tuple[Sentence, int, float]]:
        """The words that are like the question's predicate, each with how much."""
        library, vocabulary = self._library, self._vocabulary
        close = library.index.with_roots(root for root, own in relatives.items() if own >= DERIVED)
        distant = library.index.with_roots(relatives) - close
        for shelves in self._naming(asked):
            close, distant = (
                {number for number in own if library.shelf_of[number] in shelves}
                for own in (close, distant)
            )
        numbers = self._likeliest(asked, close, _SENTENCES)
        for number in sorted(numbers + self._likeliest(asked, distant, _SYNONYM_SENTENCES)):
            sentence = library.sentence(number)
            for word in range(len(sentence)):
                roots = (r for form in sentence.spellings(word) for r in vocabulary.roots(form))
                likeness = max(relatives.get(root, 0.0) for root in roots)
                if likeness and sentence.is_content(word):
                    own = vocabulary.likeness(asked.term, sentence.terms[word])
                    yield sentence, word, max(likeness, own)

    def _naming(self, asked: Frame) -> Iterator[set[Shelf]]:
        """For each name, the documents that have a part of it or its initials. No other can fit."""
        question = asked.sentence
        for slot in asked.slots:
            words = [question.tree.words[word] for word in slot.words]
            is_plain = not any(question.is_a(w, "persons", "bodies") for w in slot.words)
            if any(map(question.is_name, slot.words)) and is_plain and not words[0].isupper():
                terms = [question.terms[word] for word in slot.words]
                terms.append("".join(term[0] for term in terms))
                if not any(map(self._vocabulary.is_listed, terms)):
                    yield set().union(*(self._library.holding(term).shelves for term in terms))

    def _resumed(self, match: Match) -> Iterator[tuple[Match, float]]:
        """What a pronoun goes on to say of the match: "It lasted three days"."""
        if match.sentence.tree.tags[match.found.head] in NOUNS:
            for sentence, word in pronouns_for(self._library, match.sentence, match.found.head):
                for found in frames_of(sentence, word):
                    if found.carriers:
                        yield replace(match, found=found, phase=found.phase, means="pronoun"), 0

    def _by_paraphrase(self, asked: Frame) -> list[Match]:
        library, question = self._library, asked.sentence
        terms = [question.terms[word] for word in asked.slot_words]
        numbers = library.rarest(terms).numbers
        is_noun, matches = question.tree.tags[asked.head] == "NOUN", []
        for number in self._likeliest(asked, numbers, _PARAPHRASE_SENTENCES):
            sentence = library.sentence(number)
            for found in (frame_of(sentence, word) for word in sentence.events):
                coverage = Fit(library, asked, found).coverage()
                if match := self._match(asked, found, _PARAPHRASE, coverage):
                    means = self._paraphrases.means(asked.term, found.term, is_noun)
                    matches += [replace(match, means=means)] if means else []
        return matches

    def _likeliest(self, frame: Frame, numbers: Iterable[int], count: int) -> list[int]:
        """The sentences that have most of the question's rare words in them or around them."""
        library, question = self._library, frame.sentence
        own = frame.slot_words
        clues = [
            (library.holding(term), library.rarity(term) * (1.0 if word in own else 0.3))
            for word, term in enumerate(question.terms)
            if word != frame.head and (question.is_content(word) or word in question.timed)
        ]

        def promise(number: int) -> float:
            shelf = library.shelf_of[number]
            return sum(
                weight * (1.0 if number in held.numbers else 0.6 if shelf in held.shelves else 0.0)
                for held, weight in clues
            )

        return sorted(nlargest(count, sorted(numbers), key=promise))

    def _match(
        self,
        asked: Frame,
        found: Frame,
        likeness: float,
        coverage: float | None,
        loosely: bool = False,
    ) -> Match | None:
        sentence = found.sentence
        least = next(share for floor, share in _LEAST_COVERAGE if likeness >= floor)
        # The end of "the siege of Karsk" is told as "the siege ended".
        is_brief = found.phase and not found.slot_words
        least -= _SLACK * bool(loosely or is_brief)
        if coverage is None or coverage < least or (not asked.slot_words and likeness < SAME):
            return None
        if any(id(sentence.events.get(own)) in self._dropped for own in found.words):
            return None
        score = likeness * (0.4 + 0.6 * coverage) + 0.2 * self._in_context(asked, sentence)
        means = "lemma" if likeness > DERIVED else "derivation" if likeness > SAME else "synonym"
        return Match(asked, found, score, means, found.phase)

    def _in_context(self, asked: Frame, sentence: Sentence) -> float:
        """The share of the whole question's words that the sentence's document has."""
        library, question = self._library, asked.sentence
        shelf = library.shelf(sentence.document)
        terms = [term for word, term in enumerate(question.terms) if question.is_content(word)]
        return sum(shelf in library.holding(term).shelves for term in terms) / len(terms)


def _is_predicate(frame: Frame) -> bool:
    return is_predicate(frame.sentence, frame.head) or frame.head in frame.sentence.eventful


def _tells_event(match: Match) -> bool:
    # A mail's header line is matched by its parts, in `messages.py`.
    if match.sentence.document.message and not match.sentence.offset:
        return False
    found, sentence = match.found, match.sentence
    if _is_predicate(found) or sentence.names_event(found.head) or match.phase:
        return True
    if match.asked.phase:
        return has_range(sentence, found.words)
    is_deed = sentence.tree.tags[found.head] == "NOUN" and sentence.vocabulary.is_derived(
        found.term
    )
    return bool(is_deed or found.carriers or times_of(sentence, [found.head]))


def _worth(place: int, matches: list[Match]) -> float:
    """How good a reading's best match is. The likelier readings have a start."""

    def worth(match: Match) -> float:
        is_idle = not match.found.carriers and not _is_predicate(match.found)
        lacks_phase = match.asked.phase and not match.phase and not match.found.is_verb
        return match.score - _MARGIN * (place + 2 * bool(is_idle or lacks_phase))

    return max(map(worth, matches))


def _is_outdone(match: Match, leader: Match) -> bool:
    is_other_word = match.means == "synonym" and match.found.term != leader.found.term
    return is_other_word and match.found.is_verb and not match.phase and match.score < leader.score


def _best(matches: list[Match]) -> list[Match]:
    """Those near the best. A mention of a start or an end is often brief, and gets more room."""
    matches.sort(key=lambda match: -match.score)
    # Of two synonyms in one sentence, the one that fits worse most often tells another event.
    leaders = {id(match.sentence): match for match in matches[::-1]}
    matches = [own for own in matches if not _is_outdone(own, leaders[id(own.sentence)])]
    return [
        match
        for match in matches
        if match.score
        >= matches[0].score - _MARGIN * (3.5 if match.phase and match.means != "synonym" else 1)
    ]
