"""Splits a compound word into words of the grammar's vocabulary."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise

from timeloom.document import Span
from timeloom.times.grammar.rules import Compounds
from timeloom.unicode import INNER_MARKS, normalize_unicode

_MAX_WORD_LENGTH = 80
_LETTER = re.compile(f".[{INNER_MARKS}]*")


class CompoundSplitter:
    """Splits "tisdagskväll" into "tisdag", "s" and "kväll"."""

    def __init__(self, words: Collection[str], compounds: Compounds) -> None:
        self._unsplittable = set(compounds.whole.split())
        vocabulary = {word for word in words if word[1:] and word.isalpha()}
        self._parts = vocabulary.union(compounds.letters.split()) - self._unsplittable
        self._prefixes = {part[:end] for part in self._parts for end in range(1, len(part) + 1)}
        self.split = lru_cache(maxsize=65536)(self._split_word)

    def _split_word(self, token: str) -> tuple[Span, ...]:
        """Returns the spans of the parts of `token`, or () unless all are in the vocabulary."""
        word = normalize_unicode(token).lower()
        is_candidate = len(word) <= _MAX_WORD_LENGTH and word not in self._unsplittable
        if not is_candidate or not (boundaries := self._find_boundaries(word)):
            return ()
        # A letter may be written as several characters.
        offsets = [letter.start() for letter in _LETTER.finditer(token)] + [len(token)]
        if len(offsets) != len(word) + 1:
            return ()
        return tuple((offsets[a], offsets[b]) for a, b in pairwise(boundaries))

    def _find_boundaries(self, word: str) -> tuple[int, ...] | None:
        """Returns the split of `word` with the fewest parts, and then the shortest last part."""
        best: dict[int, tuple[int, ...]] = {0: (0,)}
        for start in range(len(word)):
            end = start + 1
            while start in best and end <= len(word) and word[start:end] in self._prefixes:
                boundaries = (*best[start], end)
                if word[start:end] in self._parts:
                    best[end] = min(boundaries, best.get(end, boundaries), key=len)
                end += 1
        return best.get(len(word))
