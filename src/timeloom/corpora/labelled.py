"""A document together with what its labels can teach."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from timeloom.document import Document, Span
from timeloom.model.labels import VAGUE
from timeloom.reasoner.relations import COMPARISONS, TIMEML_RELATIONS, get_canonical_relation


class Judgement(NamedTuple):
    """That the relation from `source` to `target` is one of `relations`."""

    source: str
    target: str
    relations: frozenset[str]


class Token(NamedTuple):
    """A word of a treebank. `head` is the start of the word that it depends on."""

    start: int
    end: int
    tag: str
    head: int
    dependency: str
    lemma: str = ""
    features: str = ""
    # The treebank's own, finer tag.
    own_tag: str = ""


class Mark(NamedTuple):
    """That a head's answer for some characters is one of `answers`, or unknown without any."""

    head: str
    start: int
    end: int
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Labelled:
    """`complete` names the heads for which a missing label means "no" and not "unknown"."""

    document: Document
    complete: frozenset[str] = frozenset()
    dialects: Mapping[str, list[Judgement]] = field(default_factory=dict)
    # Sets of mentions of one event.
    chains: tuple[frozenset[str], ...] = ()
    sentences: list[Span] | None = None
    tokens: tuple[Token, ...] = ()
    # These outrank what the document says.
    marks: tuple[Mark, ...] = ()


def _where(**wanted: int) -> frozenset[str]:
    order = ("starts", "start_end", "end_start", "ends")
    return frozenset(
        name
        for name in TIMEML_RELATIONS
        if all(COMPARISONS[name][order.index(place)] == sign for place, sign in wanted.items())
    )


# What coarser corpora's labels say about endpoints.
STARTS_BEFORE, STARTS_WITH, STARTS_AFTER = (_where(starts=sign) for sign in (-1, 0, 1))
PRECEDES = _where(end_start=-1) | _where(end_start=0)
FOLLOWS = _where(start_end=1) | _where(start_end=0)
SHARES_TIME = _where(start_end=-1, end_start=1)
COINCIDES = _where(starts=0, ends=0)
INSIDE = SHARES_TIME - STARTS_BEFORE - _where(ends=1) - COINCIDES
AROUND = SHARES_TIME - INSIDE - COINCIDES
UNKNOWN = frozenset({VAGUE})
WITHIN = INSIDE | COINCIDES
NOT_WITHIN = PRECEDES | FOLLOWS | AROUND | UNKNOWN


def timeml_judgements(document: Document) -> list[Judgement]:
    """A document's own TLINKs."""
    return [
        Judgement(link.source, link.target, frozenset({get_canonical_relation(link.relation)}))
        for link in document.links
        if link.kind == "TLINK"
        and get_canonical_relation(link.relation) in (*TIMEML_RELATIONS, VAGUE)
    ]


_NO_SPACE_BEFORE = {*",.;:!?)]%'", "''", "'s", "'m", "'d", "'ll", "'re", "'ve", "n't"}
_NO_SPACE_AFTER = {*"([$", "``"}
_GLUED = {*"-/"}


def join_tokens(sentences: Iterable[Iterable[str]]) -> tuple[str, list[list[Span]]]:
    """Text as it was probably written, and where each token of each sentence lies in it."""
    text, places = "", []
    for sentence in sentences:
        spans = []
        for space, token in _spaced(sentence):
            text += space if text else ""
            spans.append((len(text), len(text) + len(token)))
            text += token
        places.append(spans)
    return text, places


def _spaced(tokens: Iterable[str]) -> Iterator[tuple[str, str]]:
    space, quoted = "\n\n", False
    for token in tokens:
        quoted ^= token == '"'
        closes = token in _NO_SPACE_BEFORE or token in _GLUED or (token == '"' and not quoted)
        yield "" if closes and space == " " else space, token
        opens = token in _NO_SPACE_AFTER or token in _GLUED or (token == '"' and quoted)
        space = "" if opens else " "


def sentence_spans(places: list[list[Span]]) -> list[Span]:
    """The sentences of a text that `join_tokens` made."""
    return [(spans[0][0], spans[-1][1]) for spans in places if spans]
