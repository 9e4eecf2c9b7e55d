"""Splits a text into sentences and words, as offsets into the unaltered text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import msgspec
import numpy as np
from numpy.typing import NDArray
from sentencex import get_sentence_boundaries

from timeloom.document import Span
from timeloom.lang import DEFAULT, get_language_code, get_language_directory, list_languages
from timeloom.unicode import INNER_MARKS, normalize_unicode

_LETTER = rf"[\w{INNER_MARKS}]"
_URL = r"https?://\S{1,500}"
_WORD_PATTERNS = (
    r"(?:[^\W\d_]\.){2,6}",
    r"\d{1,20}(?:[.,:/]\d{1,20}){1,6}",
    rf"{_LETTER}{{1,100}}",
    r"-{2,9}|\.{2,9}|``|''",
    r"[^\s\u200b\ufeff]",
)
# Hard-wrapped prose fills its lines. A shorter line before a capital is a heading or an item.
_SHORT_LINE = r"(?m)^[^\n]{1,50}(?<![,\s])[ \t]*\n(?=[ \t]*(?:[A-Z]|[-*•] ))"
_LIST_ITEM = r"\n(?=[ \t]*(?:[-*•] |\d[\d/.:-]{5,}\d\b|[A-Z][a-z]{1,9}: ))"
# A line of a log, "4 June 2024: Ann left", unless a preposition leads into it.
_DATED_LINE = (
    r"\n(?<! on\n)(?<! on \n)(?<! of\n)(?<! of \n)(?=[ \t]*"
    r"(?:\d\d?\w{0,2} [^\W\d]{3,9}\.?|[A-Z][a-z]{2,8}\.? \d\d?\w{0,2},) \d{4}(?::| [-–—]) )"
)
_MAX_ABBREVIATION_LENGTH = 12
# Language detection reads this many characters, and needs this many distinct common words.
_SAMPLE_LENGTH, _MIN_COMMON_WORDS = 4000, 2


class _RulesFile(msgspec.Struct, forbid_unknown_fields=True):
    capitals: str
    clitics: list[str]
    ends: list[str]
    continuations: list[tuple[str, str]]
    open_ends: str
    common: str


class _Rules:
    """A language's segments.toml, compiled."""

    def __init__(self, lang: str) -> None:
        path = get_language_directory(lang) / "segments.toml"
        data = msgspec.toml.decode(path.read_bytes(), type=_RulesFile)
        self.word = re.compile("|".join((_URL, *data.clitics, *_WORD_PATTERNS)), re.IGNORECASE)
        self.short_line = re.compile(_SHORT_LINE.replace("A-Z", data.capitals))
        list_item = _LIST_ITEM.replace("A-Z", data.capitals)
        self.ends = [*map(re.compile, (list_item, _DATED_LINE, *data.ends))]
        self.continuations = [(re.compile(f"{a}$"), re.compile(b)) for a, b in data.continuations]
        self.open_end = re.compile(rf"\b(?:{'|'.join(data.open_ends.split())})\s*$")
        self.common_words = frozenset(data.common.split())


@cache
def _load_rules(lang: str) -> _Rules:
    """Falls back to the default language, as an annotated document may be in any language."""
    code = get_language_code(lang)
    return _Rules(code if code in list_languages() else DEFAULT)


@dataclass(frozen=True, slots=True)
class Words:
    """The words of a text. Sentence `i` is the words from `breaks[i]` up to `breaks[i + 1]`."""

    text: str
    starts: list[int]
    ends: list[int]
    breaks: list[int]
    sentence_indices: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]]

    def get_forms(self) -> list[str]:
        """The normalized form of each word."""
        # The cache deduplicates the strings of a long text.
        text, form = self.text, cache(normalize_form)
        return [form(text[start:end]) for start, end in zip(self.starts, self.ends, strict=True)]

    def find_range(self, start: int, end: int) -> Span:
        """The range of words that overlap the characters [start, end), or the nearest word."""
        first = min(bisect_right(self.ends, start), len(self) - 1)
        return first, max(bisect_left(self.starts, end), first + 1)


def normalize_form(word: str) -> str:
    """The word in lower case and NFC."""
    return normalize_unicode(word).lower() or word


def split_sentences(text: str, lang: str = DEFAULT) -> list[Span]:
    """The character spans of the sentences, without surrounding whitespace."""
    # Normalizes line endings without changing the length, so that offsets stay valid.
    normalized = text.replace("\r\n\r\n", "\n\n  ").replace("\r\n", " \n").replace("\r", "\n")
    normalized = normalized.encode(errors="replace").decode()  # The splitter rejects surrogates.
    sentences: list[Span] = []
    for start, end in _iter_fragments(normalized, lang):
        fragment = normalized[start:end]
        if not (stripped := fragment.strip()):
            continue
        start += len(fragment) - len(fragment.lstrip())
        end = start + len(stripped)
        if sentences and _is_continuation(normalized, sentences[-1][1], start, _load_rules(lang)):
            start = sentences.pop()[0]
        sentences.append((start, end))
    return sentences


def split_words(text: str, sentences: list[Span], lang: str = DEFAULT) -> Words:
    starts: list[int] = []
    ends: list[int] = []
    breaks, word = [0], _load_rules(lang).word
    for start, end in sentences:
        for match in word.finditer(text, start, end):
            starts.append(match.start())
            ends.append(match.end())
        if len(starts) > breaks[-1]:
            breaks.append(len(starts))
    sentence_indices = np.repeat(np.arange(len(breaks) - 1, dtype=np.int64), np.diff(breaks))
    return Words(text, starts, ends, breaks, sentence_indices)


def find_line_starts(text: str) -> list[int]:
    """The offset of each line after the first."""
    return [match.end() for match in re.finditer(r"\r\n?|\n", text)]


def detect_language(text: str) -> str:
    """The language with clearly the most common words in the text, or else the default."""
    words = _load_rules(DEFAULT).word.findall(normalize_unicode(text[:_SAMPLE_LENGTH]).lower())
    common = {lang: _load_rules(lang).common_words for lang in list_languages()}
    counts = {lang: sum(word in common[lang] for word in words) for lang in common}
    best = max(counts, key=counts.__getitem__)
    has_enough = len(common[best].intersection(words)) >= _MIN_COMMON_WORDS
    return best if has_enough and counts[best] > 2 * counts[DEFAULT] else DEFAULT


def _iter_fragments(text: str, lang: str) -> Iterator[Span]:
    rules = _load_rules(lang)
    breaks = {match.end() for rule in rules.ends for match in rule.finditer(text)}
    breaks.update(
        match.end()
        for match in rules.short_line.finditer(text)
        if not rules.open_end.search(match[0])
    )
    ends = {fragment["end_index"] for fragment in get_sentence_boundaries(lang, text)}
    return pairwise([0, *sorted(ends | breaks | {len(text)})])


def _is_continuation(text: str, end: int, start: int, rules: _Rules) -> bool:
    window_start = max(0, end - _MAX_ABBREVIATION_LENGTH)
    return text.count("\n", end, start) < 2 and any(
        after.match(text, start) and before.search(text, window_start, end)
        for before, after in rules.continuations
    )
