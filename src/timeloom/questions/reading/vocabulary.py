"""How alike two words are: by lemma, by derivation, and by the language's lists of meanings."""

import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

from timeloom.questions.reading.language import Language, load_language
from timeloom.questions.reading.lemmas import SHORTEST_ROOT, Lemmas, rewritten

IDENTICAL, DERIVED, SAME, NEAR = 1.0, 0.95, 0.85, 0.75
# How well a compound and its last part match.
_PART = 0.9
_LONG_WORD, _LONGEST_WORD = 8, 40
_REMEMBERED = 200_000
# Before a root, it stands for any compound that ends in it.
_COMPOUND = "-"


class Vocabulary:
    """Its methods take words in lower case, or phrases such as "step_down"."""

    def __init__(self, language: Language) -> None:
        self.language = language
        meanings = language.words.meanings
        self._same, self._near = _fellows(meanings.same), _fellows(meanings.near)
        for general, *own in map(str.split, meanings.general.splitlines()):
            self._same.setdefault(general, set()).update(own)
            for word in own:
                self._same.setdefault(word, set()).add(general)
        self._heads = frozenset(language.words.compound_heads.split())
        self._openings = {head[:2] for head in self._heads}
        self._opposed = _fellows(meanings.opposed)
        listed = [*self._same, *self._near, *(w for own in language.classes.values() for w in own)]
        listed += [w for ends in language.words.spans.values() for w in " ".join(ends).split()]
        self.phrases = frozenset(word for word in listed if "_" in word)
        self.lemmas = Lemmas(language.code, {*self._same, *self._near, *self._heads})
        self.lemma = lru_cache(_REMEMBERED)(self.lemmas.of)
        self.roots = lru_cache(_REMEMBERED)(self._roots)
        self.relatives = lru_cache(_REMEMBERED)(self._relatives)

    def likeness(self, a: str, b: str) -> float:
        if a == b or self.lemma(a) == self.lemma(b):
            return IDENTICAL
        relatives = self.relatives(a)
        return max(relatives.get(root, 0.0) for root in self.roots(b))

    def unit(self, word: str) -> str:
        """The calendar's name for the unit that a word names."""
        lemma, units = self.lemma(word), self.language.wording.units
        return next((unit for unit, names in units.items() if lemma in names), lemma)

    def members(self, name: str) -> frozenset[str]:
        """The roots of the events that are of a kind, such as "protest"."""
        types = self.language.words.types
        own = [words for type, words in types.items() if self.likeness(type, name) >= SAME]
        return frozenset(" ".join(own).split()).union(self.relatives(name))

    def is_listed(self, word: str) -> bool:
        """Whether the lists of meanings have the word, and so know what it is not the same as."""
        return any(root in self._same for root in self.roots(word))

    def is_derived(self, word: str) -> bool:
        """Whether a noun is made from another word, as "inquiry" is."""
        if "deed" in self.language.forms:
            return self.language.has_form(word, "deed")
        made = rewritten(self.lemma(word), self.language.words.derivations)
        return any(map(self.lemmas.is_known, made))

    def familiarity(self, words: list[str]) -> int:
        """How many of some words are the language's. Those that its patterns use count twice."""
        own = self.language["auxiliary"] | self.language["asking"] | self.language["happen"]
        return sum(self.lemmas.is_known(word) + (word in own) for word in words)

    def common_words(self) -> list[str]:
        return sorted(word for word in self._near if "_" not in word)

    def are_opposed(self, a: str, b: str) -> bool:
        """Whether `a` and `b` are listed as opposites, or differ by a prefix such as "un"."""
        prefixes = self.language["negating_prefixes"]
        is_negated = any(a == prefix + b or b == prefix + a for prefix in prefixes)
        return is_negated or (a != b and b in self._opposed.get(a, ()))

    def deeds(self, word: str) -> list[str]:
        """The verbs that a noun such as "protesters" may name the doer of."""
        return rewritten(self.lemma(word), self.language.words.doers)

    def _roots(self, word: str) -> frozenset[str]:
        """Words that are derived from each other, such as "arrival" and "arrived", share one."""
        if "_" in word:
            return frozenset([word])
        lemma, words = self.lemma(word), self.language.words
        phrases = rewritten(lemma, ((each, f"_{each}") for each in words.particles))
        derived = rewritten(lemma, words.derivations)
        # A lemma may be wrong. Cutting a long word is safe.
        derived += rewritten(word, words.derivations) if len(word) >= _LONG_WORD else []
        if compound := self._compound(word):
            derived += ["".join(compound), _COMPOUND + compound[1]]
        return frozenset([word, lemma, _unmarked(word), *derived, *phrases])

    def _compound(self, word: str) -> tuple[str, str] | None:
        """The first part of a compound, and the lemma of its last: "buss" and "olycka"."""
        if self._heads and self.lemma(word) not in self._heads:
            for cut in range(SHORTEST_ROOT, min(len(word), _LONGEST_WORD) - SHORTEST_ROOT + 1):
                # Every form of a head starts as the head does, and that is quick to test.
                if word[cut : cut + 2] in self._openings and self.lemma(word[cut:]) in self._heads:
                    return word[:cut], self.lemma(word[cut:])
        return None

    def _relatives(self, word: str) -> dict[str, float]:
        """The roots that a word matches, each with how well."""
        roots = {root for root in self.roots(word) if root[:1] != _COMPOUND or root == word}
        found = {other: NEAR for root in roots for other in self._near.get(root, ())}
        # A car may be a police car, and that a car, but a police car is no sports car.
        found |= {_COMPOUND + root: _PART for root in roots & self._heads}
        found |= {compound[1]: _PART} if (compound := self._compound(word)) else {}
        found |= {other: SAME for root in roots for other in self._same.get(root, ())}
        return found | dict.fromkeys(roots, DERIVED)


@cache
def load_vocabulary(code: str) -> Vocabulary:
    return Vocabulary(load_language(code))


def _unmarked(word: str) -> str:
    """A word without its accents and full stops, which questions often lack."""
    letters = word if word.isascii() else unicodedata.normalize("NFD", word)
    return "".join(each for each in letters if each != "." and not unicodedata.combining(each))


def _fellows(lines: str) -> dict[str, set[str]]:
    """For each word, those that share a line with it."""
    found = defaultdict[str, set[str]](set)
    for line in lines.splitlines():
        for word in line.split():
            found[word].update(line.split())
    return dict(found)
