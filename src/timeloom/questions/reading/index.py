"""Which sentences have each word, in any of its forms."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache

from timeloom.questions.reading.vocabulary import Vocabulary

WORD = re.compile(r"\d+(?:[.,:/]\d+)+|(?:\w\.){2,6}|\w+")
# A regular form starts as its roots do, so it need not be lemmatised until they are wanted.
_OPENING = 2
_SHORTEST_SLIP = 5


class Index:
    def __init__(self, sentences: Iterable[str], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._postings = defaultdict[str, list[int]](list)
        for number, sentence in enumerate(sentences):
            for form in set(WORD.findall(sentence.lower())):
                self._postings[form].append(number)
        self._groups = defaultdict[str, list[str]](list)
        for form in self._postings:
            is_regular = form.isascii() and "." not in form and vocabulary.lemmas.is_regular(form)
            self._groups[form[:_OPENING] if is_regular else ""].append(form)
        self._forms = cache(self._forms_by_root)

    def with_roots(self, roots: Iterable[str]) -> set[int]:
        """The sentences that have a word with one of the roots. A phrase goes by its verb."""
        numbers: set[int] = set()
        for root in {own for each in roots for own in (each, each.partition("_")[0])}:
            for group in {"", root[:_OPENING]}.intersection(self._groups):
                for form in self._forms(group).get(root, ()):
                    numbers.update(self._postings[form])
        return numbers

    def respelled(self, word: str) -> str | None:
        """The documents' word that an unknown one is a slip for, as "Frakas" is for "Farkas"."""
        if len(word) < _SHORTEST_SLIP or not word.isalpha():
            return None
        if self.with_roots(self._vocabulary.roots(word)):
            return None
        near = sorted(
            own for own in self._postings if own[0] == word[0] and abs(len(own) - len(word)) < 2
        )
        shuffled = [own for own in near if sorted(own) == sorted(word)]
        close = get_close_matches(word, shuffled, 1, 0.7) or get_close_matches(word, near, 1, 0.9)
        return close[0] if close and not self._vocabulary.lemmas.is_known(word) else None

    def _forms_by_root(self, group: str) -> dict[str, list[str]]:
        forms = defaultdict(list)
        for form in self._groups[group]:
            for root in self._vocabulary.roots(form):
                forms[root].append(form)
        return forms
