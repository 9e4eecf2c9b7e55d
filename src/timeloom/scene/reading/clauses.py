"""Who a verb is about, and whether it happened.

The neighbouring words decide where they can. The tree decides the rest, if its answer is possible.
"""

from collections.abc import Collection
from functools import cache
from typing import Literal

from timeloom.events.tree import NOUNS, Tree
from timeloom.scene.reading.phrases import Sentence
from timeloom.scene.reading.vocabulary import Vocabulary

Standing = Literal["told", "certain", "attempted", "denied"]
_IN_GROUP = ("auxiliary", "adverb", "negator", "infinitive", "attempt", "averting", "doubt")


class Clauses:
    """Places are those of a sentence's items. Patterns found `verbs`, `nouns` and `objects`."""

    def __init__(
        self,
        sentence: Sentence,
        tree: Tree,
        words: Vocabulary,
        verbs: Collection[int],
        nouns: Collection[int],
        objects: Collection[int],
    ) -> None:
        self._sentence, self._items, self._tree, self._words = sentence, sentence.items, tree, words
        self._verbs, self._nouns, self._objects = verbs, nouns, objects
        # Each answer depends on all those to its left.
        self._is_object = cache(self._follows_its_verb)

    def has(self, place: int, *classes: str) -> bool:
        return self._words.has(self._sentence.form(place), *classes)

    def subjects(self, verb: int, mutual: bool) -> list[int]:
        """The subject, with those that "and" joins to it."""
        if (last := self._subject(verb)) is None:
            return []
        found = [last]
        while self.has(found[0] - 1, "joiner") and (other := self._listed_before(found[0] - 1)):
            governed = not self._is_bare(other[0]) or self._is_object(other[0])
            if self._sentence.form(found[0] - 1) == "," and len(found) == 1:
                break
            if governed and not mutual:
                break
            found.insert(0, other[0])
        while self.has(found[-1] + 1, "joiner") and self._phrase_at(found[-1] + 2):
            if found[-1] > verb and not mutual:
                break
            found.append(found[-1] + 2)
        return found

    def opener(self, verb: int) -> int:
        """The word that opens a verb's clause, or -1."""
        place = verb - 1
        while place >= 0 and not self._opens(place):
            if self._is_verb(place) and place < self._group_start(verb):
                return -1
            place -= 1
        return place

    def extent(self, word: int, end: int) -> tuple[int, int]:
        """The stretch around an event's words that is about that event alone."""
        while word > 0 and not self._opens(word - 1) and word - 1 not in self._verbs:
            word -= 1
        while end < len(self._items) and not self._opens(end) and end not in self._verbs:
            end += 1
        return word, end

    def standing(self, word: int, end: int, is_noun: bool) -> Standing:
        """By the words next to it. "Could not avoid hitting" is certain."""
        start = self._group_start(self._noun_start(word) if is_noun else word)
        inverted = self._words.inverts and self._is_nominal(start - 1)
        if inverted and self.has(start - 2, "auxiliary", "attempt"):
            start = self._group_start(start - 1)
        if self._words.inverts:
            while self.has(end, "adverb", "negator") or (
                self._phrase_at(end) and self.has(end + 1, "negator")
            ):
                end += 1
        group = self._sentence.forms(start - 1, end)
        denials = sum(self._words.has(form, "negator", "averting") for form in group)
        denials += bool(self._words.find("denials", group))
        doubted = self._words.find("doubts", group) or self._is_condition(self.opener(word))
        if denials == 1 or doubted:
            return "denied"
        before = self._sentence.forms(start - 3, word)
        tried = any(self.has(place, "attempt") for place in range(start, word))
        if tried or self._words.find("attempts", before):
            return "attempted"
        return "certain" if denials else "told"

    def _is_condition(self, opener: int) -> bool:
        # Swedish "om" is also a preposition, and a part of "köra om".
        is_preposition = self._items[opener].tag == "ADP" and not self._phrase_at(opener + 1)
        return self.has(opener, "condition") and not (is_preposition or opener - 1 in self._verbs)

    def _subject(self, verb: int) -> int | None:
        start = self._group_start(verb)
        left, infinite = start - 1, any(self.has(at, "infinitive") for at in range(start, verb))
        if self._is_bare(left) and (infinite or not self._is_object(left)):
            return left
        if self.has(left, "relative"):
            return self._antecedent(left)
        after = self._inverted(start, verb) if self._words.inverts and not infinite else None
        joined = self.has(left, "conjunction") or self.has(left, "connective")
        if after is not None and not (self.has(left, "conjunction") and start == verb):
            return after
        if joined or (infinite and self._is_verb(left)):
            return self._shared(left + 1, verb)
        opener, waiting = self.opener(verb), self._waiting(start)
        if self.has(opener, "relative") and (waiting is None or waiting < opener):
            return self._antecedent(opener)
        if waiting is not None:
            return waiting
        return own if (own := self._by_tree(verb)) is not None else self._shared(start, verb)

    def _group_start(self, verb: int) -> int:
        while verb > 0 and verb - 1 not in self._verbs and not self._phrase_at(verb - 1):
            listed = self.has(verb - 1, *_IN_GROUP)
            tagged = self._items[verb - 1].tag in ("AUX", "ADV") and not self._opens(verb - 1)
            # "På" in "höll på att", or "about" in "was about to".
            linking = self.has(verb, "infinitive", "linker") and self.has(verb - 1, "linker")
            if not (listed or tagged or linking):
                break
            verb -= 1
        return verb

    def _inverted(self, start: int, verb: int) -> int | None:
        """The subject that follows the finite verb, as in "sedan voltade bilen"."""
        place = verb + 1
        while self.has(place, "adverb", "negator") or self._is_modifier(place):
            place += 1
        finite = not any(self.has(at, "auxiliary") for at in range(start, verb))
        if not finite or not self._is_bare(place) or self._items[place].ridden:
            return None
        # "Mannen i bilen körde en Volvo" has its subject already.
        waiting = self._waiting(start)
        return None if waiting is not None and not self._is_fronted(waiting) else place

    def _is_fronted(self, place: int) -> bool:
        return not self._phrase_at(place) and self._items[place].tag != "PRON"

    def _waiting(self, end: int) -> int | None:
        """The nearest noun to the left that can be a subject, and has no verb of its own yet."""
        for place in reversed(range(end)):
            if not self._is_bare(place) or self._is_object(place) or self._has_verb(place, end):
                continue
            appended = self._sentence.form(place - 1) == "," and self._is_bare(place - 2)
            if not appended and not self._is_modifier(place):
                return place
        return None

    def _has_verb(self, noun: int, end: int) -> bool:
        if self._words.inverts and self._is_verb(self._noun_start(noun) - 1):
            return True
        for place in range(noun + 1, end):
            if self.has(place, "relative") or (place == noun + 1 and self._phrase_at(place)):
                return False
            if self._is_verb(place):
                return not self.has(place, "participle")
        return False

    def _antecedent(self, relative: int) -> int | None:
        place = relative - 1 - (self._sentence.form(relative - 1) == ",")
        if self._phrase_at(place):
            return place
        # As in "a car with a trailer that overturned".
        earlier = (at for at in range(place, -1, -1) if self._phrase_at(at))
        return next(earlier, None)

    def _shared(self, end: int, verb: int) -> int | None:
        """The subject of the verb before, or else the one that comes later."""
        verbs = [place for place in range(end) if self._is_verb(place) and place != verb]
        if not verbs:
            if (waiting := self._waiting(end)) is not None:
                return waiting
            later = range(verb + 1, len(self._items))
            return next((place for place in later if self._is_bare(place)), None)
        head = self._item_of(self._tree.heads[self._items[verb].end - 1])
        aside = self.has(self.opener(verbs[-1]), "relative", "connective")
        outer = self._subject(head) if aside and head is not None and head in verbs else None
        return outer if outer is not None and self._phrase_at(outer) else self._subject(verbs[-1])

    def _by_tree(self, verb: int) -> int | None:
        word = self._tree.get_subject(self._items[verb].end - 1)
        place = None if word is None else self._item_of(word)
        return place if place is not None and self._is_bare(place) else None

    def _item_of(self, word: int) -> int | None:
        places = (at for at, item in enumerate(self._items) if item.first <= word < item.end)
        return next(places, None)

    def _listed_before(self, joiner: int) -> list[int]:
        """The phrase before an "and" or a comma, past a "with a trailer"."""
        if self._phrase_at(joiner - 1):
            return [joiner - 1]
        start = self._noun_start(joiner - 1)
        attached = self.has(start - 1, "preposition") and self._phrase_at(start - 2)
        return [start - 2] if attached else []

    def _opens(self, place: int) -> bool:
        if not self.has(place, "connective") or not self.has(place, "preposition"):
            return self.has(place, "boundary", "connective")
        # "Vid omkörningen" ties two events together, and "vid infarten" does not.
        governs = any(self._noun_start(noun) == place + 1 for noun in self._nouns)
        return governs or self.has(place + 1, "infinitive")

    def _phrase_at(self, place: int) -> bool:
        phrase = self._items[place].phrase if 0 <= place < len(self._items) else None
        return phrase is not None and not phrase.owns

    def _is_verb(self, place: int) -> bool:
        if not 0 <= place < len(self._items):
            return False
        tagged = self._items[place].tag in ("VERB", "AUX") and not self._opens(place)
        return tagged or place in self._verbs or self.has(place, "motion", "auxiliary")

    def _is_nominal(self, place: int) -> bool:
        if not 0 <= place < len(self._items) or self._is_verb(place) or self._opens(place):
            return False
        tagged = self._items[place].tag in (*NOUNS, "PRON")
        return self._phrase_at(place) or (tagged and not self.has(place, "adverb", "impact"))

    def _is_modifier(self, place: int) -> bool:
        if not 0 <= place < len(self._items) or self._phrase_at(place) or place in self._verbs:
            return False
        item = self._items[place]
        in_name = item.tag in NOUNS and self._words.compounds_apart and self._is_nominal(place + 1)
        described = item.tag in ("DET", "ADJ", "NUM") or self.has(place, "indefinite", "definite")
        return in_name or described or item.phrase is not None

    def _noun_start(self, place: int) -> int:
        while self._is_modifier(place - 1) and (
            not self._phrase_at(place) or self._items[place - 1].phrase
        ):
            place -= 1
        return place

    def _is_bare(self, place: int) -> bool:
        """A noun that no preposition governs, and that no pattern has taken as its object."""
        if not self._is_nominal(place) or place in self._objects:
            return False
        before = self._noun_start(place) - 1
        tagged = before >= 0 and self._items[before].tag == "ADP" and not self._opens(before)
        return not (tagged or self.has(before, "preposition"))

    def _follows_its_verb(self, place: int) -> bool:
        before = self._noun_start(place) - 1
        if not self._is_verb(before) or self.has(before, "auxiliary", "reporting", "attempt"):
            return False
        return not self._words.inverts or self._inverted(before, before) != place
