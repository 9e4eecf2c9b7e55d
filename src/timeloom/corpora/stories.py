"""Model-labelled stories that come with a language, for one that has no corpus of links.

The notation is explained at the top of each language's stories.txt.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from pathlib import Path
from typing import NamedTuple

from timeloom.corpora import labelled as sets
from timeloom.corpora.labelled import Judgement, Labelled, Mark
from timeloom.corpora.splits import Split
from timeloom.corpora.timed import time_marks
from timeloom.document import DOCUMENT_DATE, Document, Event, Time
from timeloom.lang import get_language_directory
from timeloom.model.labels import WORD_HEADS
from timeloom.segments import split_sentences

_LABEL = re.compile(r"(?:\[(?P<time>[^]]+)]|(?P<event>\w+))/(?:(\d+)(?:-(\d+))?(=)?|\?)")
_DEV_EVERY = 10
_NOW = 50
_WITHIN = ("IS_INCLUDED", "SIMULTANEOUS")
_ALLOWED = {
    "BEFORE": sets.PRECEDES,
    "AFTER": sets.FOLLOWS,
    "INCLUDES": sets.AROUND,
    "IS_INCLUDED": sets.INSIDE,
    "SIMULTANEOUS": sets.COINCIDES,
}


class _Stretch(NamedTuple):
    id: str
    first: int
    last: int

    def relation(self, other: "_Stretch") -> str | None:
        """None for two that overlap in part, which TimeML can't say."""
        if self.last < other.first or other.last < self.first:
            return "BEFORE" if self.first < other.first else "AFTER"
        holds = self.first <= other.first and other.last <= self.last
        if other.first <= self.first and self.last <= other.last:
            return "SIMULTANEOUS" if holds else "IS_INCLUDED"
        return "INCLUDES" if holds else None


def read_swedish_stories(_: Path, split: Split) -> Iterator[Labelled]:
    return read_stories("sv", split)


def read_stories(lang: str, split: Split) -> Iterator[Labelled]:
    lines = (get_language_directory(lang) / "stories.txt").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate((each for each in lines if each and each[0] != "#"), 1):
        if split == ("train" if number % _DEV_EVERY else "dev"):
            yield story(f"story-{number}", line, lang)


def story(name: str, line: str, lang: str) -> Labelled:
    """A line of the notation, as a document with the relations of all that it places."""
    text, done, events, times, placed, chains = "", 0, [], [], [], defaultdict(set)
    for match in _LABEL.finditer(line):
        text, done = text + line[done : match.start()], match.end()
        words = match["time"] or match["event"]
        id = f"{'t' if match['time'] else 'e'}{len(text) + 1}"
        mention = id, len(text), len(text) + len(words), words
        if match["time"]:
            times.append(Time(*mention, "DATE", "XXXX"))
        else:
            events.append(Event(*mention))
        text += words
        if match[3]:
            placed.append(_Stretch(id, int(match[3]), int(match[4] or match[3])))
        if match[5]:
            chains[match[3]].add(id)
    text += line[done:]
    document = Document(id=name, lang=lang, text=text, events=tuple(events), times=tuple(times))
    return Labelled(
        document,
        complete=frozenset({"event", "linked", "same"}),
        dialects=_dialects(placed),
        chains=tuple(map(frozenset, chains.values())),
        marks=tuple(_marks(document, placed)),
    )


def _marks(document: Document, placed: list[_Stretch]) -> Iterator[Mark]:
    """The stories give no class, tense or aspect, but do say which way each time points."""
    for event in document.events:
        yield Mark("event", event.start, event.end, WORD_HEADS["event"][1:])
        yield from (Mark(head, event.start, event.end, ()) for head in ("tense", "aspect"))
    yield from time_marks(document, split_sentences(document.text, document.lang or ""))
    stretches = {each.id: each for each in placed}
    for time in document.times:
        yield Mark("time", time.start, time.end, ("YES",))
        if own := stretches.get(time.id):
            way = "PAST" if own.last < _NOW else "FUTURE" if own.first > _NOW else "PRESENT"
            yield Mark("direction", time.start, time.end, (way,))


def _dialects(placed: list[_Stretch]) -> dict[str, list[Judgement]]:
    now = _Stretch(DOCUMENT_DATE, _NOW, _NOW)
    pairs = [(a, b, name) for a, b in combinations([*placed, now], 2) if (name := _relation(a, b))]
    dense = [Judgement(a.id, b.id, _ALLOWED[name]) for a, b, name in pairs]
    events = [each for each in placed if each.id[0] == "e"]
    starts = (sets.STARTS_BEFORE, sets.STARTS_WITH, sets.STARTS_AFTER)
    linked = _worth_a_link(placed)
    return {
        "timeml": [
            Judgement(a.id, b.id, frozenset({name}))
            for a, b, name in pairs
            if {(a.id, b.id), (b.id, a.id)} & linked
        ],
        "matres": [
            Judgement(a.id, b.id, starts[(a.first > b.first) - (a.first < b.first) + 1])
            for a, b in combinations(events, 2)
        ],
        **dict.fromkeys(("narrative", "discourse", "reference", "storyline"), dense),
    }


def _relation(a: _Stretch, b: _Stretch) -> str | None:
    """An event and a time with the same numbers: the time holds it."""
    name = a.relation(b)
    if name == "SIMULTANEOUS" and a.id[0] != b.id[0]:
        return "IS_INCLUDED" if a.id[0] == "e" else "INCLUDES"
    return name


def _worth_a_link(placed: list[_Stretch]) -> set[tuple[str, str]]:
    """Neighbours in the text or in time, the date, and each time with its nearest event."""
    events = [each for each in placed if each.id[0] == "e"]
    moments = sorted((each for each in events if each.first == each.last), key=lambda e: e.first)
    links = {(a.id, b.id) for order in (events, moments) for a, b in pairwise(order)}
    links |= {(each.id, DOCUMENT_DATE) for each in events}
    for time in (each for each in placed if each.id[0] == "t"):
        if inside := [each for each in events if each.relation(time) in _WITHIN]:
            nearest = min(inside, key=lambda each: abs(int(each.id[1:]) - int(time.id[1:])))
            links.add((nearest.id, time.id))
    return links
