"""A language's word lists for negation, modality and reporting, from its events.toml."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import msgspec

from timeloom.lang import get_language_directory

_MIN_STEM_LENGTH = 4


class _LexiconFile(msgspec.Struct, forbid_unknown_fields=True):
    endings: list[tuple[str, str]]
    suffixes: str
    unnamed_source: str
    words: dict[str, str]
    prepositions: dict[str, str]
    connectives: dict[str, str]
    governors: dict[str, str]
    modifiers: dict[str, str]
    verbs_of_nouns: dict[str, str]
    definite_endings: str = ""
    verb_second: bool = False
    tenses: list[tuple[str, str]] = []


@dataclass(frozen=True)
class Lexicon:
    """`lexicon["negator"]` is a word class. The mappings go from a word to its label."""

    classes: dict[str, frozenset[str]]
    prepositions: dict[str, str]
    connectives: dict[str, str]
    modifiers: dict[str, str]
    verbs_of_nouns: dict[str, list[str]]
    suffixes: list[str]
    unnamed_source: str
    definite_endings: tuple[str, ...]
    verb_second: bool
    tenses: list[tuple[re.Pattern[str], list[str]]]

    def __getitem__(self, name: str) -> frozenset[str]:
        return self.classes[name]

    def match_preposition(self, forms: list[str], word: int) -> str:
        """The listed preposition that ends at `word`, or else that word's form."""
        phrases = ("_".join(forms[max(word - back, 0) : word + 1]) for back in (2, 1))
        return next((phrase for phrase in phrases if phrase in self.prepositions), forms[word])

    def is_event_noun(self, noun: str) -> bool:
        """Whether a noun is listed as an event, or is a compound that ends in one that is."""
        parts = (noun[start:] for start in range(len(noun)) if start not in (1, 2))
        return noun in self["event_word"] or not self["event_noun"].isdisjoint(parts)

    def is_record(self, form: str, tag: str) -> bool:
        """Whether a word is an ordinal or a superlative, such as "first" or "largest"."""
        is_superlative = tag == "ADJ" and form.endswith((*self["record_ending"],))
        return is_superlative or form in self["record"]

    def get_stems(self, form: str) -> set[str]:
        """The form and its stems. Related words such as "arrival" and "arrived" share one."""
        stems = (form.removesuffix(suffix) for suffix in self.suffixes)
        return {form, *(stem for stem in stems if len(stem) >= _MIN_STEM_LENGTH)}


def join_phrases(particles: Iterable[str], form: str) -> set[str]:
    """The keys of `form` with each of `particles`. A phrasal verb's has the form `off+call`."""
    return {f"{particle}+{form}" for particle in particles}


@cache
def load_lexicon(lang: str) -> Lexicon:
    path = get_language_directory(lang) / "events.toml"
    data = msgspec.toml.decode(path.read_bytes(), type=_LexiconFile)
    classes = {name: frozenset(words.split()) for name, words in data.words.items()}
    for name, words in data.governors.items():
        classes[name] = frozenset(_inflect_words(words.split(), data.endings))
    return Lexicon(
        classes,
        prepositions=_invert_table(data.prepositions),
        connectives=_invert_table(data.connectives),
        modifiers=_invert_table(data.modifiers),
        verbs_of_nouns={noun: verbs.split() for noun, verbs in data.verbs_of_nouns.items()},
        suffixes=data.suffixes.split(),
        unnamed_source=data.unnamed_source,
        definite_endings=tuple(data.definite_endings.split()),
        verb_second=data.verb_second,
        tenses=[(re.compile(pattern), names.split()) for pattern, names in data.tenses],
    )


def _inflect_words(words: list[str], endings: list[tuple[str, str]]) -> list[str]:
    rules = [(re.compile(pattern), ending) for pattern, ending in endings]
    return words + [rule.sub(ending, word, count=1) for rule, ending in rules for word in words]


def _invert_table(table: dict[str, str]) -> dict[str, str]:
    return {word: label for label, words in table.items() for word in words.split()}
