"""A language's question patterns, words and wording, read from its data."""

import re
from functools import cache
from typing import TypeVar

import msgspec
from msgspec import Struct

from timeloom.errors import UsageError
from timeloom.lang import get_language_directory

File = TypeVar("File")


class Pattern(Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    example: str
    match: str
    relation: str | None = None
    ordinal: str | None = None
    # Whether its example is among those that help gives.
    is_shown: bool = False


class _Patterns(Struct, forbid_unknown_fields=True):
    rewrites: list[tuple[str, str]]
    patterns: list[Pattern]
    signals: dict[str, list[str]]
    time_signals: dict[str, list[str]]


class Meanings(Struct, forbid_unknown_fields=True):
    same: str
    near: str
    general: str
    opposed: str


class WordData(Struct, forbid_unknown_fields=True):
    derivations: list[tuple[str, str]]
    particles: list[str]
    doers: list[tuple[str, str]]
    classes: dict[str, str]
    counts: dict[str, int]
    numbers: dict[str, int]
    ordinals: dict[str, int]
    spans: dict[str, tuple[str, str]]
    types: dict[str, str]
    meanings: Meanings
    wordnet: bool = False
    compound_heads: str = ""
    # Regular expressions for the forms of words. One may use those before it.
    forms: dict[str, str] = {}


class WordingData(Struct, forbid_unknown_fields=True):
    months: list[str]
    numbers: list[str]
    units: dict[str, tuple[str, str]]
    parts: dict[str, str]
    phrases: dict[str, str]
    questions: dict[str, str]
    past_forms: dict[str, str]
    quotation: str = "“{}”"
    digit_group: str = ","
    spellings: list[tuple[str, str]] = []


class Language(Struct, frozen=True):
    """`language["auxiliary"]` is a class of words. The signals go from words to a relation."""

    code: str
    classes: dict[str, frozenset[str]]
    rewrites: list[tuple[re.Pattern[str], str]]
    patterns: list[tuple[re.Pattern[str], Pattern]]
    signals: dict[tuple[str, ...], str]
    time_signals: dict[tuple[str, ...], str]
    words: WordData
    wording: WordingData
    forms: dict[str, re.Pattern[str]]

    def __getitem__(self, name: str) -> frozenset[str]:
        return self.classes[name]

    def has_form(self, word: str, name: str) -> bool:
        """Whether a word has a form, such as "past" or "finite". A language may not say."""
        return name in self.forms and bool(self.forms[name].fullmatch(word))


@cache
def load_language(code: str) -> Language:
    words, file = read_data(code, "words", WordData), read_data(code, "patterns", _Patterns)
    classes = {name: frozenset(each.split()) for name, each in words.classes.items()}

    forms: dict[str, re.Pattern[str]] = {}

    def expanded(name: re.Match[str]) -> str:
        return f"(?:{forms[name[1]].pattern})" if name[1] in forms else _any_of(classes[name[1]])

    def compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
        return re.compile(re.sub(r"\{([a-z_]+)\}", expanded, pattern), flags)

    for name, pattern in words.forms.items():
        forms[name] = compiled(pattern)
    return Language(
        code,
        classes,
        [(compiled(old, re.IGNORECASE), new) for old, new in file.rewrites],
        [(compiled(pattern.match), pattern) for pattern in file.patterns],
        _by_phrase(file.signals),
        _by_phrase(file.time_signals),
        words,
        read_data(code, "wording", WordingData),
        forms,
    )


def read_data(code: str, name: str, type: type[File]) -> File:
    path = get_language_directory(code) / "questions" / f"{name}.toml"
    if not path.is_file():
        raise UsageError(f"questions can't be asked in {code!r}: it has no question patterns")
    return msgspec.toml.decode(path.read_bytes(), type=type)


def _any_of(words: frozenset[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words)))})"


def _by_phrase(table: dict[str, list[str]]) -> dict[tuple[str, ...], str]:
    """The longest phrases come first, so that "at the time of" is tried before "at the time"."""
    pairs = [(tuple(phrase.split()), name) for name, own in table.items() for phrase in own]
    return dict(sorted(pairs, key=lambda pair: -len(pair[0])))
