"""What a clause says, reduced to what can be compared across documents."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from unicodedata import category

import msgspec

from timeloom.lang import get_language_code, get_language_directory, list_languages
from timeloom.timeline.entries import Entry

_TOKEN = r"\d+(?:[.,/-]\d+)*\w*|\w+|[,;:()–]"
_BREAK = ","
_Classes = dict[str, frozenset[str]]


class Gist(NamedTuple):
    """Who did what to what, in the active voice and without its times."""

    verb: str
    subject: tuple[str, ...]
    object: tuple[str, ...]
    # Every other word that means something. One that says which way has its preposition.
    details: frozenset[str]
    contrasts: frozenset[str]
    # The details that are names or numbers.
    names: frozenset[str]
    # Whether the subject could be any of many, as "a man" and "the company" could.
    vague: bool
    habitual: bool
    # Such as "Ms", which is no part of a name.
    titles: frozenset[str]

    def agrees_with(self, other: "Gist") -> bool:
        """Whether one says all that the other says, of the same subject and object."""
        if (self.verb, self.contrasts) != (other.verb, other.contrasts):
            return False
        if self.titles and other.titles and self.titles != other.titles:
            return False
        names = self.names & other.names
        return (
            (self.details <= other.details or other.details <= self.details)
            and _same_thing(self.subject, other.subject, names, self.names | other.names)
            and _same_thing(self.object, other.object, names, self.names | other.names)
        )


@dataclass
class _Phrase:
    preposition: str = ""
    vague: bool = False
    words: list[str] = field(default_factory=list)


def gist_of(entry: Entry, own: str) -> Gist | None:
    """The gist of a verb's clause. `own` is a word that no other document has."""
    classes = _classes(get_language_code(entry.document.lang))
    event = entry.event
    if not classes or event.pos != "VERB":
        return None
    tokens = list(_tokens(entry, classes))
    sides = [[word for at, word in tokens if at < event.start]]
    sides.append([word for at, word in tokens if at >= event.end])
    named = [[n for word in side for n in _resolved(word, entry, own, classes)] for side in sides]
    before, after = _phrases(named[0], own, classes), _phrases(named[1], "", classes)
    subject = next((each for each in reversed(before) if not each.preposition), _Phrase())
    object = after[0] if after and not after[0].preposition else _Phrase()
    if event.aspect != "PROGRESSIVE" and classes["passive"] & {w.lower() for w in sides[0][-3:]}:
        agents = (each for each in after if each.preposition in classes["agent"])
        subject, object = next(agents, _Phrase()), subject
        subject.preposition = ""
    actor = subject if subject.words else object
    # A bare "police said" could go on in any way.
    if not actor.words or (event.class_ == "REPORTING" and not object.words):
        return None
    details = {
        f"{phrase.preposition} {word}"
        if phrase.preposition in classes["directions"]
        else word: word
        for phrase in (*before, *after)
        for word in phrase.words
    }
    details |= {sign: sign for sign in entry.clause if category(sign) == "Sc"}
    written = [word for side in named for word in side]
    marked = {word.lower() for word in written if not word[0].islower()} - classes["vague"]
    every = {word.lower() for word in (*written, event.text)}
    return Gist(
        _past(event.text.lower(), classes),
        tuple(subject.words),
        tuple(object.words),
        frozenset(details),
        classes["contrast"] & every,
        frozenset(detail for detail, word in details.items() if word in marked),
        actor.vague or actor.words[-1] in classes["vague"],
        bool(classes["habitual"] & every),
        classes["titles"] & every,
    )


def _past(verb: str, classes: _Classes) -> str:
    """ "Took" for "taken", so that a passive or a perfect agrees with a simple past."""
    pairs = (pair.partition(":") for pair in classes["participles"])
    return next((past for participle, _, past in pairs if participle == verb), verb)


@cache
def _classes(lang: str) -> _Classes:
    """Empty for a language without these words, whose documents are then never merged."""
    if (
        lang not in list_languages()
        or not (path := get_language_directory(lang) / "merging.toml").exists()
    ):
        return {}
    lists = msgspec.toml.decode(path.read_bytes(), type=dict[str, str])
    return defaultdict(frozenset, {name: frozenset(own.split()) for name, own in lists.items()})


def _tokens(entry: Entry, classes: _Classes) -> Iterator[tuple[int, str]]:
    """The clause's words and where they start, with a break in place of a date or a stop."""
    times = entry.document.times
    token = re.compile("|".join((*sorted(classes["clitics"]), _TOKEN)))
    for span in entry.spans:
        for match in token.finditer(entry.document.text, *span):
            index = bisect(times, match.start(), key=lambda time: time.start) - 1
            dated = index >= 0 and match.start() < times[index].end
            word = match[0].replace("’", "'")
            if (dated and times[index].type in ("DATE", "TIME")) or word in ",;:()–":
                yield match.start(), _BREAK
            elif word not in classes["genitive"]:
                yield match.start(), word.replace(",", "")


def _resolved(word: str, entry: Entry, own: str, classes: _Classes) -> list[str]:
    lower, author = word.lower(), entry.document.author
    if author and lower in classes["writer"]:
        return author.replace(",", " ").split() or [own]
    # "US" is a country.
    if lower in classes["writers"] and not word.isupper():
        return [f"{lower}:{author}" if author else own]
    return [own] if lower in classes["pronouns"] | classes["writer"] else [word]


def _phrases(words: list[str], own: str, classes: _Classes) -> list[_Phrase]:
    phrases = [_Phrase()]
    for word in map(str.lower, words):
        if word in classes["prepositions"] or word in classes["directions"]:
            phrases.append(_Phrase(word))
        elif word == _BREAK or word in classes["joints"]:
            phrases.append(_Phrase())
        elif word in classes["articles"] or word in classes["indefinite"]:
            phrases += [_Phrase()] if phrases[-1].words else []
            phrases[-1].vague = word in classes["indefinite"]
        elif word in classes["possessives"] and own:
            # Before the verb, "his lawyer" has its owner in another clause.
            phrases[-1].words.append(own)
        elif not any(word in classes[name] for name in ("empty", "passive", "contrast", "titles")):
            phrases[-1].words.append(word)
    return [phrase for phrase in phrases if phrase.words]


def _same_thing(
    a: tuple[str, ...], b: tuple[str, ...], shared: frozenset[str], names: frozenset[str]
) -> bool:
    """ "Smith" is "Ann Smith", and "Acme" is "Acme Foods". Neither is "Smith's lawyer"."""
    short, long = sorted((a, b), key=len)
    if not short:
        # "The lease was signed" leaves out who signed it.
        return True
    if short == long[-len(short) :]:
        return True
    is_name = shared.issuperset(short) and names.issuperset(long)
    # "Invoice 12" is an invoice.
    is_numbered = long[-1][0].isdigit() and short[-1] == long[-2:][0]
    return (is_name and short == long[: len(short)]) or is_numbered
