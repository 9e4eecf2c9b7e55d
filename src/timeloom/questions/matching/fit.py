"""How well the participants of a question's event fit those of an event in the text."""

from functools import cached_property

from timeloom.events.tree import SUBJECTS
from timeloom.questions.matching.credit import (
    BY_PRONOUN,
    IN_FRAME,
    NEARBY,
    RIVALS,
    Credit,
    described,
)
from timeloom.questions.reading.frames import Frame, Slot
from timeloom.questions.reading.library import Library
from timeloom.questions.reading.reference import antecedents, are_opposite, is_pronoun, sex_of
from timeloom.questions.reading.sentence import Sentence

_CORE_WEIGHT = 2.0
_HUMAN = ("persons", "person_pronouns", "speaker_pronouns")


class Fit:
    """Compares a frame of the question with one of the text.

    `loosely` allows for a wrong parse: a participant may be anywhere in the sentence.
    """

    def __init__(self, library: Library, asked: Frame, found: Frame, loosely: bool = False) -> None:
        self._loosely = loosely
        self._library, self._asked, self._found = library, asked, found
        self._question, self._text = asked.sentence, found.sentence
        self._credit = Credit(library, asked.sentence, found)
        self._slots = [slot for slot in asked.slots if slot.words]

    def coverage(self) -> float | None:
        """The share of the question's words that the text bears out, or None if it differs."""
        total = earned = 0.0
        for slot in self._slots:
            credits = [self._credit.of(slot, word) for word in slot.words]
            if any(self._abbreviates(slot, other) for other in self._found.slots):
                credits = [IN_FRAME] * len(credits)
            elif self._differs(slot, credits):
                return None
            weight = 1.0 if slot.role == "other" else _CORE_WEIGHT
            for word, credit in zip(slot.words, credits, strict=True):
                share = weight if word == slot.top else 1.0
                total, earned = total + share, earned + share * credit
        for slot in self._asked.slots:
            if self._question.is_a(slot.top, "person_pronouns") and slot.role != "other":
                if (agreement := self._for_person(slot)) is None:
                    return None
                total, earned = total + 1, earned + agreement
        return earned / total if total else 1.0

    @cached_property
    def unclaimed(self) -> list[Slot]:
        """The text's slots that the question does not name."""
        slots, claimed = self._found.slots, set()
        for own, word in ((each, word) for each in self._slots for word in each.words):
            # In "reply to the council's letter", the council is not the one who replies.
            if own.role == "other" and self._question.tree.deprels[word] == "nmod:poss":
                continue
            fits = [
                (
                    self._credit.alike(word, self._text, self._core(slot)),
                    RIVALS.get(own.role) != slot.role,
                )
                for slot in slots
            ]
            claimed |= {number for number, fit in enumerate(fits) if fit[0] and fit == max(fits)}
        return [slot for number, slot in enumerate(slots) if number not in claimed]

    def _abbreviates(self, slot: Slot, other: Slot) -> bool:
        """Whether one is the other's initials, as "US" is."""
        sides = [
            [sentence.tree.words[word] for word in own.words]
            for sentence, own in ((self._question, slot), (self._text, other))
        ]
        short, long = sorted(sides, key=len)
        initials = "".join(word[0] for word in long).upper()
        return len(long) > 1 and [word.replace(".", "") for word in short] == [initials]

    def _for_person(self, slot: Slot) -> float | None:
        """The credit for a question's "she", which is not the text's "it"."""
        text = self._text
        others = [own for own in self.unclaimed if own.role not in ("other", RIVALS.get(slot.role))]
        if others and all(self._is_someone_else(slot.top, own.top) for own in others):
            return None
        if any(text.is_name(own.top) or text.is_a(own.top, *_HUMAN) for own in others):
            return IN_FRAME
        return None if any(text.is_a(own.top, "it") for own in others) else NEARBY

    def _is_someone_else(self, pronoun: int, noun: int) -> bool:
        """Whether the question's "he" can't be a noun: it is neither "Ms Roy" nor "his father"."""
        text, sex = self._text, sex_of(self._question, pronoun)
        is_relative = text.is_a(noun, "persons", "female", "male") and any(
            is_pronoun(text, own) and sex_of(text, own) == sex
            for own in text.tree.get_children(noun, "nmod:poss")
        )
        return is_relative or are_opposite(sex, sex_of(text, noun))

    def _differs(self, slot: Slot, credits: list[float]) -> bool:
        """Whether the text tells of another participant than the question does."""
        question = self._question
        for word, credit in zip(slot.words, credits, strict=True):
            is_needed = word == slot.top and slot.role != "other"
            # A first name that the text lacks does not make another person.
            is_part = any(
                question.is_name(w) and own
                for w, own in zip(slot.words, credits, strict=True)
                if abs(w - word) == 1
            )
            is_name = question.is_name(word) and not is_part
            if credit < IN_FRAME and self._is_contradicted(word):
                return True
            if not credit and (is_name or (is_needed and not max(credits))):
                return True
        # "Kim and Lee resigned" takes both.
        joined = [slot.top, *question.tree.get_children(slot.top, "conj")]
        told = [own for w, own in zip(slot.words, credits, strict=True) if w in joined]
        is_and = any(question.is_a(w, "and") for w in question.tree.iter_subtree(slot.top))
        if is_and and slot.role != "other" and IN_FRAME in told and min(told) <= NEARBY:
            return True
        core = self._core(slot, question)
        same = [
            other
            for other in self._found.slots
            if any(self._credit.alike(word, self._text, self._core(other)) for word in core)
        ]
        if same:
            return all(self._is_swapped(slot, other) or self._clash(slot, other) for other in same)
        if max(credits) >= BY_PRONOUN or (self._loosely and self._is_free(slot)):
            return False
        return any(self._is_rival(slot, other) for other in self.unclaimed)

    def _is_contradicted(self, word: int) -> bool:
        """Whether the text has a word's opposite on the same noun: "a pain in the left knee"."""
        question, text = self._question, self._text
        return any(
            text.vocabulary.are_opposed(question.terms[word], text.terms[each])
            and self._credit.alike(question.tree.heads[word], text, _get_modified_nouns(text, each))
            for each in self._found.slot_words
            if text.tree.deprels[each] == "amod"
        )

    def _is_free(self, slot: Slot) -> bool:
        """Whether the sentence has the slot's noun, and not as a participant of another verb."""
        text = self._text
        own = [word for word in range(len(text)) if self._credit.alike(slot.top, text, [word])]
        governing = {*self._found.words, text.tree.heads[self._found.head]}
        return any(
            text.tree.deprels[word] not in (*SUBJECTS, "obj") or text.tree.heads[word] in governing
            for word in own
        )

    def _is_swapped(self, slot: Slot, other: Slot) -> bool:
        is_same_verb = self._question.lemma(self._asked.head) == self._text.lemma(self._found.head)
        is_mutual = self._text.is_a(self._found.head, "mutual")
        return is_same_verb and not is_mutual and RIVALS.get(slot.role) == other.role

    def _clash(self, slot: Slot, other: Slot) -> bool:
        """Whether they are two of a kind: "Anna Berg" and "Erik Berg", "left" and "right knee"."""
        question, text = self._question, self._text
        asked, told = described(question, slot.top), described(text, other.top)
        missing = [word for word in asked if not self._credit.alike(word, text, list(other.words))]
        extra = [
            each for each in told if not any(self._credit.alike(w, text, [each]) for w in asked)
        ]
        if are_opposite(sex_of(question, slot.top), sex_of(text, other.top)):
            return True
        return any(
            text.vocabulary.are_opposed(question.terms[word], text.terms[each])
            or (
                (text.tree.tags[each], text.tree.deprels[each]) == ("NOUN", "compound")
                and self._is_foreign(word, slot)
            )
            or question.tree.tags[word] == text.tree.tags[each] == "NUM"
            or (question.is_name(word) and text.is_name(each) and len(asked) == len(told))
            for word in missing
            for each in extra
        )

    def _is_foreign(self, word: int, slot: Slot) -> bool:
        """Whether a word that describes a common noun is nowhere in the document."""
        question = self._question
        is_absent = self._credit.distance(question.terms[word]) is None
        return is_absent and word != slot.top and not question.is_name(slot.top)

    def _is_rival(self, slot: Slot, other: Slot) -> bool:
        """Whether the text has someone or something else in the slot's place."""
        question, text = self._question, self._text
        if "other" in (slot.role, other.role):
            are_names = question.is_name(slot.top) and text.is_name(other.top)
            same_place = slot.preposition is not None and slot.preposition == other.preposition
            return same_place and (are_names or not self._credit.of(slot, slot.top))
        language = text.language
        is_misread = other.preposition not in (None, *language["of"], *language["agent_mark"])
        if RIVALS.get(slot.role) == other.role or is_misread:
            return False
        if is_pronoun(text, other.top):
            first = next(antecedents(self._library, text, other.top), None)
            are_names = (
                first is not None and first[0].is_name(first[1]) and question.is_name(slot.top)
            )
            is_one = text.is_a(other.top, "person_pronouns", "speaker_pronouns")
            # "They married" is not about someone whom the text names only later.
            is_later = question.is_name(slot.top) and self._credit.comes_later(slot.top)
            return bool(are_names or is_one or is_later) and not self._credit.by_reference(
                slot, slot.top, other
            )
        return bool(other.words) and not self._credit.may_corefer(slot, other)

    def _core(self, slot: Slot, sentence: Sentence | None = None) -> list[int]:
        """The words that say who or what a slot is, apart from those that only describe it."""
        sentence = sentence or self._text
        tree = sentence.tree
        nouns = [slot.top, *tree.get_children(slot.top, "appos", "conj")]
        parts = [
            part
            for noun in nouns
            for part in tree.get_children(noun, "flat", "compound")
            if sentence.is_name(noun)
        ]
        return [word for word in (*nouns, *parts) if word in slot.words]


def _get_modified_nouns(sentence: Sentence, adjective: int) -> list[int]:
    """Returns the head of `adjective`, with the head of the compound that it may be part of."""
    tree = sentence.tree
    noun = tree.heads[adjective]
    return [noun, tree.heads[noun]] if tree.deprels[noun] == "compound" else [noun]
