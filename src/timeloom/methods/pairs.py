"""The pairs that a method labels, from many documents in one list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from msgspec.structs import replace

from timeloom.document import DOCUMENT_DATE, Document, Link
from timeloom.methods.parsing import Parsed
from timeloom.methods.validation import folds_of
from timeloom.reasoner.relations import INVERSE, SYNONYMS, TIMEML_RELATIONS

UNLINKED = "UNKNOWN"
SAME_SENTENCE, OTHER_SENTENCE = "E-E (SS)", "E-E (DS)"
EVENT_TIME, EVENT_DATE, TIME_TIME = "E-T (SS)", "E-T (DCT)", "T-T"
KINDS = SAME_SENTENCE, OTHER_SENTENCE, EVENT_TIME, EVENT_DATE, TIME_TIME
# Which classifier each of `KINDS` goes to.
SPLITS = {
    "two": ("E-E", "E-E", "E-T", "E-T", TIME_TIME),
    "three": ("E-E", "E-E", EVENT_TIME, EVENT_DATE, TIME_TIME),
    "four": KINDS,
}
MERGED = {name: name for name in TIMEML_RELATIONS} | SYNONYMS
# Setzer and Gaizauskas's five relations.
COARSE = {
    **{name: name for name in ("BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS")},
    **{"IBEFORE": "BEFORE", "IAFTER": "AFTER", "BEGUN_BY": "INCLUDES", "ENDED_BY": "INCLUDES"},
    **dict.fromkeys(("BEGINS", "ENDS"), "IS_INCLUDED"),
}
ORDERING = {name: coarse for name, coarse in COARSE.items() if coarse in ("BEFORE", "AFTER")}
# Text without sentence ends would otherwise have quadratically many pairs.
_MOST_PARTNERS = 40
_OPPOSITES = INVERSE | {
    "BEFORE-OR-OVERLAP": "OVERLAP-OR-AFTER",
    "OVERLAP-OR-AFTER": "BEFORE-OR-OVERLAP",
}


def opposite(relation: str) -> str:
    """The relation read backwards. As for the scorer, DURING is its own opposite."""
    return _OPPOSITES.get(relation, relation)


def inverted(link: Link) -> Link:
    return replace(
        link,
        source=link.target,
        target=link.source,
        relation=opposite(link.relation),
        source_instance=link.target_instance,
        target_instance=link.source_instance,
    )


def tlinks(document: Document) -> list[Link]:
    return [link for link in document.links if link.kind == "TLINK" and link.source != link.target]


def unlabelled(pairs: Iterable[tuple[str, str]], relation: str = "") -> list[Link]:
    return [Link("TLINK", source, target, relation) for source, target in pairs]


def relabelled(text: Parsed, names: Mapping[str, str]) -> list[Link]:
    """A document's TLINKs renamed, without those that get no name."""
    links = (link for link in tlinks(text.document) if link.relation in names)
    return [replace(link, relation=names[link.relation]) for link in links]


def merged_links(text: Parsed) -> list[Link]:
    """A document's TLINKs in the eleven relations."""
    return relabelled(text, MERGED)


def nearby(text: Parsed, reach: int) -> Iterator[tuple[str, str]]:
    """The pairs of mentions at most `reach` sentences apart, the earlier first."""
    ids = list(text.ranges)
    for place, first in enumerate(ids):
        for second in ids[place + 1 : place + 1 + _MOST_PARTNERS]:
            if text.sentences[second] - text.sentences[first] > reach:
                break
            yield first, second


class Pairs:
    """`links` read from an event to a time, whichever way they were given."""

    def __init__(self, texts: Sequence[Parsed], links: Iterable[Iterable[Link]]) -> None:
        self.texts = texts
        self._given = [list(own) for own in links]
        self.links = [
            [inverted(link) if _is_backwards(text, link) else link for link in own]
            for text, own in zip(texts, self._given, strict=True)
        ]
        self.rows = [slice(*ends) for ends in pairwise([0, *accumulate(map(len, self.links))])]

    def __iter__(self) -> Iterator[tuple[Parsed, Link]]:
        for text, links in zip(self.texts, self.links, strict=True):
            yield from ((text, link) for link in links)

    @cached_property
    def labels(self) -> np.ndarray:
        return np.array([link.relation for _, link in self], dtype=str)

    @cached_property
    def folds(self) -> np.ndarray:
        return folds_of(self.links)

    def groups(self, split: str) -> np.ndarray:
        groups: np.ndarray = np.array(SPLITS[split])[self._kinds]
        return groups

    def answers(self, labels: np.ndarray, chances: np.ndarray | None = None) -> list[list[Link]]:
        """Each document's links as they were given, newly labelled, without the unlinked."""
        sure = [None] * len(labels) if chances is None else chances.astype(float).round(3).tolist()
        names, found = labels.tolist(), []
        for given, turned, rows in zip(self._given, self.links, self.rows, strict=True):
            own = zip(given, turned, names[rows], sure[rows], strict=True)
            found.append(
                [
                    replace(link, relation=name if link is read else opposite(name), confidence=p)
                    for link, read, name, p in own
                    if name not in (UNLINKED, "")
                ]
            )
        return found

    @cached_property
    def _kinds(self) -> np.ndarray:
        return np.array([KINDS.index(_kind(text, link)) for text, link in self], dtype=int)


def _is_backwards(text: Parsed, link: Link) -> bool:
    return link.target in text.events and link.source not in text.events


def _kind(text: Parsed, link: Link) -> str:
    if link.source not in text.events:
        return TIME_TIME
    if link.target not in text.events:
        return EVENT_DATE if link.target == DOCUMENT_DATE else EVENT_TIME
    together = text.sentences[link.source] == text.sentences[link.target]
    return SAME_SENTENCE if together else OTHER_SENTENCE
