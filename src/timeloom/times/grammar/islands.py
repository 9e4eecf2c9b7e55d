"""Finds islands: runs of tokens in a grammar's vocabulary. Only these are parsed."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from timeloom.document import Span
from timeloom.times.grammar.compounds import CompoundSplitter
from timeloom.times.grammar.productions import Grammar
from timeloom.times.grammar.tokens import PUNCTUATION_MAP, TOKEN
from timeloom.unicode import normalize_unicode

# A year that ends a sentence and opens a line looks like a list number to the sentence splitter.
_WRAPPED_YEAR = re.compile(r"(?:1[789]|20)\d\d[.)]\s")


class IslandScanner:
    def __init__(self, grammar: Grammar) -> None:
        # Maps each word to whether it is a content word, as opposed to filler.
        self._vocabulary = {word: word not in grammar.filler for word in grammar.words}
        self._vocabulary |= {a: False for a, b in PUNCTUATION_MAP.items() if b in grammar.words}
        self._splitter = grammar.compounds and CompoundSplitter(grammar.words, grammar.compounds)
        self._classify_cached = lru_cache(maxsize=1 << 16)(self._classify_token)

    def find_islands(self, text: str, sentence_starts: Container[int]) -> Iterator[list[Span]]:
        """Yields the token spans of each island that has a content word."""
        for run in self._iter_runs(text):
            island: list[Span] = []
            for match in run:
                offset, parts = match.start(), self._split_token(match[0])
                if island and _is_boundary(text, island[-1][1], offset, sentence_starts):
                    yield island
                    island = []
                island += [(offset + a, offset + b) for a, b in parts] if parts else [match.span()]
            yield island

    def _iter_runs(self, text: str) -> Iterator[list[re.Match[str]]]:
        """Yields runs of known tokens. This is the hot loop, since it visits every token."""
        run: list[re.Match[str]] = []
        has_content, classify = False, self._classify_cached
        for match in TOKEN.finditer(text):
            if (is_content := classify(match[0])) is not None:
                run.append(match)
                has_content |= is_content
            elif run:
                if has_content:
                    yield run
                run, has_content = [], False
        if has_content:
            yield run

    def _classify_token(self, token: str) -> bool | None:
        """Returns True for a content word, False for filler, and None for an unknown token."""
        if parts := self._split_token(token):
            # A linking letter may be missing from the vocabulary.
            words = (normalize_unicode(token[start:end]).lower() for start, end in parts)
            return any(map(self._vocabulary.get, words))
        return "0" <= token[0] <= "9" or self._vocabulary.get(normalize_unicode(token).lower())

    def _split_token(self, token: str) -> tuple[Span, ...]:
        splitter = self._splitter
        return splitter.split(token) if splitter and token.lower() not in self._vocabulary else ()


def _is_boundary(text: str, end: int, start: int, sentence_starts: Container[int]) -> bool:
    """Requires a newline or a tab, since the sentence splitter may split after "Jan."."""
    if start - end < 2 and start not in sentence_starts:
        return False
    lines = text.count("\n", end, start)
    is_new_sentence = start in sentence_starts and not _WRAPPED_YEAR.match(text, start)
    return lines > 1 or (lines == 1 and is_new_sentence) or "\t" in text[end:start]
