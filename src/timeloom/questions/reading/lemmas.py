"""The lemma of a word: by a language's own rules where it has them, or else by a dictionary."""

import re
from collections.abc import Iterable

import msgspec

from timeloom.questions.reading.language import read_data

SHORTEST_ROOT = 3


class _File(msgspec.Struct, forbid_unknown_fields=True):
    plain: str
    paradigms: str
    rules: list[tuple[str, str]] = []
    inflections: list[tuple[str, str]] = []


class Lemmas:
    """`listed` are the words whose forms a language's `inflections` give.

    The dictionary is slow to load, so it is imported only when it is needed.
    """

    def __init__(self, lang: str, listed: Iterable[str]) -> None:
        self._lang, file = lang, read_data(lang, "lemmas", _File)
        self._rules = [(re.compile(pattern), lemma) for pattern, lemma in file.rules]
        listed = sorted(listed) if file.inflections else []
        self._table = {own: own for own in file.plain.split()}
        self._table |= {form: own for own in listed for form in rewritten(own, file.inflections)}
        self._table |= {own: own for own in listed}
        for own, *forms in map(str.split, file.paradigms.splitlines()):
            self._table |= dict.fromkeys([own, *forms], own)

    def of(self, word: str) -> str:
        # The dictionary can't take half of a surrogate pair.
        if "_" in word or not word.isprintable():
            return word
        if word in self._table:
            return self._table[word]
        if not self._rules:
            return self._looked_up(word).lower()
        for pattern, lemma in self._rules:
            if match := pattern.fullmatch(word):
                return match.expand(lemma)
        return word

    def is_regular(self, word: str) -> bool:
        """Whether only its ending can differ from its lemma's."""
        return word[0].isdigit() or (bool(self._rules) and word not in self._table)

    def is_known(self, word: str) -> bool:
        import simplemma

        return word.isprintable() and simplemma.is_known(word, lang=self._lang)

    def is_common(self, word: str) -> bool:
        """Whether a word is known, and is not one that always has a capital."""
        return self.is_known(word) and self._looked_up(word).islower()

    def _looked_up(self, word: str) -> str:
        import simplemma

        return simplemma.lemmatize(word, lang=self._lang)


def rewritten(word: str, rules: Iterable[tuple[str, str]]) -> list[str]:
    """The word with each ending that it has replaced by another."""
    made = (word.removesuffix(old) + new for old, new in rules if word.endswith(old))
    return [each for each in made if len(each) >= SHORTEST_ROOT]
