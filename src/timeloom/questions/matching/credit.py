"""What a word of the question earns from an event of the text, and by what reference."""

from bisect import bisect_left, bisect_right
from itertools import islice

from timeloom.questions.reading.frames import Frame, Slot
from timeloom.questions.reading.library import Library
from timeloom.questions.reading.reference import (
    antecedents,
    are_opposite,
    introductions,
    is_pronoun,
    narrator,
    sex_of,
    topic,
)
from timeloom.questions.reading.sentence import Sentence
from timeloom.questions.reading.vocabulary import SAME

# What a word of the question earns by where the text has it.
IN_FRAME, BY_PRONOUN, _IN_SENTENCE, _BY_OTHER_NOUN, NEARBY, _IN_DOCUMENT = (
    1.0, 0.9, 0.7, 0.65, 0.55, 0.4,
)  # fmt: skip
_NEARBY_SENTENCES = 2
_ANTECEDENTS = 4
RIVALS = {"agent": "patient", "patient": "agent"}


class Credit:
    def __init__(self, library: Library, question: Sentence, found: Frame) -> None:
        self._library, self._question, self._found = library, question, found
        self._text, self._number = found.sentence, library.number(found.sentence)

    def distance(self, term: str) -> int | None:
        """How many sentences from the event a word is, if the document has it."""
        return self._library.distance(term, self._number)

    def comes_later(self, word: int) -> bool:
        """Whether the document has a word of the question only after the event's sentence."""
        numbers = self._library.holding(self._question.terms[word]).ordered
        first = bisect_left(numbers, self._library.shelf_of[self._number].numbers.start)
        return first == bisect_right(numbers, self._number)

    def of(self, slot: Slot, word: int) -> float:
        found, text = self._found, self._text
        if likeness := self.alike(word, text, [*found.slot_words, *found.words]):
            return IN_FRAME * likeness
        credit = max((self.by_reference(slot, word, other) for other in found.slots), default=0)
        if likeness := self.alike(word, text, list(range(len(text)))):
            return max(credit, _IN_SENTENCE * likeness)
        distance = self.distance(self._question.terms[word])
        if distance is None:
            return credit
        return max(credit, NEARBY if distance <= _NEARBY_SENTENCES else _IN_DOCUMENT)

    def by_reference(self, slot: Slot, word: int, other: Slot) -> float:
        """The credit for a word that the text has a pronoun or another noun for."""
        text = self._text
        if RIVALS.get(slot.role) == other.role and not text.is_a(self._found.head, "mutual"):
            return 0.0
        if is_pronoun(text, other.top):
            return self._by_pronoun(word, other.top)
        is_core = "other" not in (slot.role, other.role)
        return _BY_OTHER_NOUN * (is_core and self.may_corefer(slot, other) and word == slot.top)

    def _by_pronoun(self, word: int, pronoun: int) -> float:
        question, text, library = self._question, self._text, self._library
        is_known = self.distance(question.terms[word]) is not None
        if question.is_a(word, "speakers"):
            return BY_PRONOUN * text.is_a(pronoun, "speaker_pronouns")
        if text.is_a(pronoun, "plural_speakers"):
            return _BY_OTHER_NOUN * (is_known or question.is_a(word, "anyone", "bodies"))
        if (credit := self._by_antecedent(word, pronoun)) is not None:
            return credit
        if text.is_a(pronoun, "thing_pronouns"):
            # After "someone stole the bag", "it" may be the theft.
            near = (text, *library.earlier(text, 1))
            is_event = any(self.alike(word, own, list(own.events)) for own in near)
            return _BY_OTHER_NOUN * (is_event or question.is_a(word, "bodies"))
        # A life is told of "she" for pages after its first sentence.
        opening, nouns = topic(library, text) or (text, [])
        is_topic = self.alike(word, opening, nouns[:_ANTECEDENTS])
        is_new = question.is_a(word, "persons") and not is_known
        is_anyone = is_new or question.is_a(word, "anyone")
        is_one = text.is_a(pronoun, "person_pronouns")
        return _BY_OTHER_NOUN * bool((is_one and is_topic) or is_anyone)

    def _by_antecedent(self, word: int, pronoun: int) -> float | None:
        """The credit, where the text shows that a pronoun does or does not stand for a word."""
        question, text, library = self._question, self._text, self._library
        sex = sex_of(text, pronoun)
        # Who writes "I" is no "he" or "she".
        writer = sex and narrator(library, text)
        is_writer = writer and self.alike(word, writer[0], described(*writer))
        if is_writer or are_opposite(sex, sex_of(question, word)):
            return 0.0
        nouns = islice(antecedents(library, text, pronoun), _ANTECEDENTS)
        for rank, (sentence, noun) in enumerate(nouns):
            words, form = described(sentence, noun), sentence.tree.forms[noun]
            known = introductions(library, form, text) if sentence.is_name(noun) else ()
            if self.alike(word, sentence, words) or question.lemma(word) in known:
                return _BY_OTHER_NOUN if rank else BY_PRONOUN
            are_names = question.is_name(word) and any(map(sentence.is_name, words))
            if are_names and sex and sex_of(sentence, noun):
                # After "his sister Ann", "she" is no one further back.
                return 0.0
        return None

    def may_corefer(self, slot: Slot, other: Slot) -> bool:
        """Whether one has a name where the other has a noun that may stand for it."""
        (named, name), (plain, noun) = sorted(
            [(self._question, slot.top), (self._text, other.top)],
            key=lambda pair: not pair[0].is_name(pair[1]),
        )
        is_owned = self._text.tree.get_children(other.top, "nmod:poss")
        if self._question.is_a(slot.top, "whoever") and self._text.is_a(other.top, "anyone"):
            # "The patient" is the "man", unless the text has a patient too.
            return not is_owned and self.distance(self._question.terms[slot.top]) is None
        if not named.is_name(name) or plain.is_name(noun):
            return False
        if self.distance(named.terms[name]) is None:
            return False
        known = introductions(self._library, named.tree.forms[name], self._text)
        if any(plain.vocabulary.likeness(plain.terms[noun], own) >= SAME for own in known):
            return True
        if plain.has(noun, "indefinite", "det"):
            return False
        # "The landlord" is not Harlow, if Harlow is the tenant.
        if plain.is_a(noun, "persons"):
            # Nor is "her mother" Mrs Roy, unless the text has said so.
            if is_owned and plain is self._text:
                return False
            is_told = self.distance(plain.terms[noun]) is not None
            return plain.is_a(noun, "anyone") or (is_told and not known)
        return plain.is_a(noun, "bodies")

    def alike(self, word: int, sentence: Sentence, others: list[int]) -> float:
        term, likeness = self._question.terms[word], sentence.vocabulary.likeness
        best = max((likeness(term, sentence.terms[other]) for other in others), default=0.0)
        return best if best >= SAME else 0.0


def described(sentence: Sentence, noun: int) -> list[int]:
    """A noun with the words that stand right by it and describe it."""
    tree = sentence.tree
    parts = tree.get_children(noun, "amod", "compound", "flat", "nummod", "appos")
    parts += [each for part in parts for each in tree.get_children(part, "flat", "compound")]
    return [word for word in (noun, *parts) if sentence.is_content(word)]
