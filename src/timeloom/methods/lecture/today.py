"""Mani and Wilson's classifier for whether "today" is the day of writing, or just "nowadays"."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import ClassVar, Self

from msgspec.structs import replace

from timeloom.document import Document, Link, Time
from timeloom.errors import UsageError
from timeloom.formats.times import fill_bounds
from timeloom.methods.method import Lesson, Method
from timeloom.methods.parsing import Parsed
from timeloom.methods.trees import DecisionTree
from timeloom.methods.words import WORDS

GENERIC, SPECIFIC = "generic", "specific"
_YEAR = re.compile(r"(?:19|20)\d\d")
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_QUOTES = {'"': None, "“": True, "``": True, "”": False, "''": False}


def uses(text: Parsed) -> Iterator[tuple[int, set[str]]]:
    """Each word "today", with its features."""
    tree, breaks = text.tree, text.tree.words.breaks
    for start, end in pairwise(breaks):
        forms, quoted = tree.forms[start:end], False
        shared = set(WORDS["today_cues"].intersection(forms))
        shared.add(f"a year={any(map(_YEAR.fullmatch, forms))}")
        shared.add(f"a weekday={any(map(_WEEKDAY.fullmatch, forms))}")
        for word, form in enumerate(forms, start):
            if form in _QUOTES:
                quoted = not quoted if _QUOTES[form] is None else bool(_QUOTES[form])
            elif form == "today":
                before = tree.tags[word - 1] if word > start else ""
                after = tree.tags[word + 1] if word + 1 < end else ""
                yield word, {*shared, f"before={before}", f"after={after}", f"quoted={quoted}"}


def labelled_uses(text: Parsed) -> list[tuple[set[str], str]]:
    """A use is specific if annotators gave it a date. Otherwise it is PRESENT_REF, or no time."""
    times = text.times.values()
    dated = {w for t in times if t.value != "PRESENT_REF" for w in range(*text.ranges[t.id])}
    return [(features, SPECIFIC if word in dated else GENERIC) for word, features in uses(text)]


class Today(Method, frozen=True):
    """Revises the values of times, and keeps the default pipeline's links."""

    needs_links: ClassVar[bool] = False
    tree: DecisionTree

    @classmethod
    def train(cls, lesson: Lesson) -> Self:
        examples = [each for text in lesson.texts for each in labelled_uses(text)]
        tree = DecisionTree.fit([row for row, _ in examples], [label for _, label in examples])
        if not tree.root.label:
            raise UsageError('the texts have too few uses of "today" to learn from')
        return cls(tree)

    def annotate(self, text: Parsed, pairs: list[Link] | None) -> Document:
        labels = {(word, word + 1): self.tree.decide(own).label for word, own in uses(text)}
        document = text.document
        times = (
            _revised(each, labels.get(text.ranges[each.id]), document) for each in document.times
        )
        return replace(document, times=tuple(times))


def _revised(time: Time, label: str | None, document: Document) -> Time:
    if label is None or (label == GENERIC) == (time.value == "PRESENT_REF"):
        return time
    day = (document.date or "XXXX-XX-XX")[: len("XXXX-XX-XX")]
    value = "PRESENT_REF" if label == GENERIC else day
    return fill_bounds(replace(time, value=value, earliest=None, latest=None))
