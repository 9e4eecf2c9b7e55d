"""A language's words for road accidents. docs/scenes.md describes the file."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import msgspec

from timeloom.errors import UsageError
from timeloom.lang import get_language_directory
from timeloom.scene.template import Action, Approach

# What a participant's phrase is in a pattern, and one that is only ridden in, as in "by bike".
PARTY, RIDDEN = "@", "%"
_LONGEST_GAP = 7
_PLAIN_MARKS = str.maketrans("’‐‑", "'--", "\u00ad")


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Ways to tell an event. Two kinds tell none: `park`, and `avoid`, which names its victim."""

    type: Action | Literal["park", "avoid"]
    patterns: tuple[str, ...]
    # The subject is the victim.
    passive: bool = False
    noun: bool = False
    # The words can only be about traffic, so a person who does this has a vehicle.
    driving: bool = False
    # Several subjects do it to each other.
    mutual: bool = False
    # It comes after the accident, as driving on does.
    sequel: bool = False
    # The words suggest the event without saying so.
    assumed: bool = False
    approach: Approach | None = None
    # The only type of victim with which the words mean this.
    victim: str | None = None


# The types of rule that tell no event.
UNSHOWN = ("park", "avoid")


class _File(msgspec.Struct, forbid_unknown_fields=True):
    inverts: bool
    compounds_apart: bool
    road_name: str
    place: str
    aboard: list[str]
    aliases: dict[str, str]
    endings: dict[str, str]
    words: dict[str, str]
    nouns: dict[str, dict[str, str]]
    tables: dict[str, dict[str, str]]
    events: list[Rule]


class Noun(NamedTuple):
    """`group` is "thing", "rider" or "person", and `meaning` a type, or a person's gender."""

    group: str
    meaning: str
    # The name of its ending.
    form: str


@dataclass(frozen=True)
class Vocabulary:
    # Whether a subject may follow its verb, and whether "truck driver" is two words.
    inverts: bool
    compounds_apart: bool
    road_name: re.Pattern[str]
    place: re.Pattern[str]
    aboard: list[re.Pattern[str]]
    aliases: dict[str, re.Pattern[str]]
    rules: list[tuple[re.Pattern[str], Rule]]
    classes: dict[str, re.Pattern[str]]
    tables: dict[str, dict[str, re.Pattern[str]]]
    nouns: list[tuple[re.Pattern[str], str, str]]

    @staticmethod
    def spelled(form: str) -> str:
        """A word as the lists spell it, whatever its accents, hyphens and apostrophes."""
        return unicodedata.normalize("NFC", form).translate(_PLAIN_MARKS)

    def has(self, form: str, *classes: str) -> bool:
        return any(self.classes[name].fullmatch(form) for name in classes)

    def find(self, table: str, forms: Iterable[str]) -> str | None:
        """What the first of a table's entries that is among some words means."""
        text = f" {' '.join(forms)} "
        found = ((each.search(text), name) for name, each in self.tables[table].items())
        return min(((match.start(), name) for match, name in found if match), default=(0, None))[1]

    def ends_with(self, table: str, forms: Iterable[str]) -> bool:
        text = f" {' '.join(forms)} "
        starts = [at for at, character in enumerate(text) if character == " "]
        return any(
            each.fullmatch(text, at) for each in self.tables[table].values() for at in starts
        )

    def starting(self, table: str, forms: Iterable[str]) -> frozenset[str]:
        """What the table's entries that some words start with mean."""
        text = f" {' '.join(forms)} "
        return frozenset(name for name, each in self.tables[table].items() if each.match(text))

    def noun(self, form: str) -> Noun | None:
        if not self.has(form, "nobody"):
            for pattern, group, meaning in self.nouns:
                if match := pattern.fullmatch(form):
                    return Noun(group, meaning, match.lastgroup or "")
        return None


@cache
def load_vocabulary(lang: str) -> Vocabulary:
    if not (path := get_language_directory(lang) / "scene.toml").is_file():
        raise UsageError(f"scenes are not available in {lang!r}: it has no {path.name}")
    file = msgspec.toml.decode(path.read_bytes(), type=_File)
    words: dict[str, str] = {}
    for name, listed in file.words.items():
        words[name] = _any_of(listed, words)
    endings = "|".join(f"(?P<{name}>{ending})" for name, ending in file.endings.items())
    return Vocabulary(
        file.inverts,
        file.compounds_apart,
        re.compile(file.road_name, re.VERBOSE),
        re.compile(file.place, re.VERBOSE),
        [_compiled(pattern, words) for pattern in file.aboard],
        {word: _compiled(pattern, words) for word, pattern in file.aliases.items()},
        [(_compiled(pattern, words), rule) for rule in file.events for pattern in rule.patterns],
        {name: re.compile(pattern) for name, pattern in words.items()},
        {
            table: {name: re.compile(f" {_any_of(each, words)} ") for name, each in rows.items()}
            for table, rows in file.tables.items()
        },
        [
            (re.compile(f"{_any_of(listed, words)}(?:{endings})"), group, meaning)
            for group, rows in file.nouns.items()
            for meaning, listed in rows.items()
        ],
    )


def _any_of(listed: str, classes: Mapping[str, str]) -> str:
    pattern = "|".join(listed.split()).replace("*", r"\S*").replace("_", " ") or "(?!)"
    return "(?:" + re.sub(r"\{([a-z]+)\}", lambda match: classes[match[1]], pattern) + ")"


def _compiled(pattern: str, classes: Mapping[str, str]) -> re.Pattern[str]:
    """For words that each follow a space. The group `word` is where the event's own word is."""
    pieces, marked = [], "^" in pattern
    for piece in pattern.split():
        if piece == "~":
            stops = _any_of("{boundary} {motion} {impact} {infinitive}", classes)
            pieces.append(rf"(?: (?!{stops} )\S+(?= )){{0,{_LONGEST_GAP}}}?")
        elif piece.startswith("!"):
            pieces.append(f"(?! {_any_of(piece[1:], classes)} )")
        else:
            word = _any_of(piece.strip("^[]"), classes)
            word = re.sub(r"(?<!P)<(\w+)>", rf"(?P<\1>[{PARTY}{RIDDEN}])", word)
            word = word.replace(f"victim>[{PARTY}{RIDDEN}]", f"victim>{PARTY}")
            mark = "(?P<word>)" if piece.startswith("^") or not (marked or pieces) else ""
            pieces.append(f"(?: {mark}{word}(?= )){'?' if piece.startswith('[') else ''}")
    return re.compile("".join(pieces))
