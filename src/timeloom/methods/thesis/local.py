"""The features of a pair alone (chapter 4): baseline, phrase structure and predicate-argument."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array

from timeloom.document import DOCUMENT_DATE, Link
from timeloom.links.paths import compare_calendar_spans, get_calendar_spans
from timeloom.methods.linear import hashed
from timeloom.methods.pairs import Pairs
from timeloom.methods.parsing import Parsed
from timeloom.methods.paths import Route, phrase_path, predicate_path, route

_WINDOW = 2
_SENSES = 2


def baseline(pairs: Pairs) -> csr_array:
    """An entity's own features are worked out once, however many pairs it is in."""
    matrix = hashed(_pair(text, link) for text, link in pairs)
    for end in ("source", "target"):
        places: dict[tuple[Parsed, str], int] = {}
        rows = [places.setdefault((text, getattr(link, end)), len(places)) for text, link in pairs]
        own = hashed((f"{end} {name}" for name in _entity(*each)) for each in places)
        matrix += own[np.array(rows, dtype=int)]
    return matrix


def phrase_structure(pairs: Pairs) -> csr_array:
    return hashed(_phrases(text, way) if way else () for text, way in _routes(pairs))


def predicate_argument(pairs: Pairs) -> csr_array:
    return hashed(_predicates(text, way) if way else () for text, way in _routes(pairs))


def _entity(text: Parsed, id: str) -> Iterator[str]:
    if id == DOCUMENT_DATE:
        yield from ("type=DATE", "function=CREATION_TIME")
        return
    tree, head, (start, end) = text.tree, text.heads[id], text.ranges[id]
    if event := text.events.get(id):
        yield from (f"class={event.class_}", f"tense={event.tense}", f"aspect={event.aspect}")
        yield from (f"modality={(event.modality or '').lower()}", f"polarity={event.polarity}")
    else:
        time = text.times[id]
        yield from (f"type={time.type}", f"value={time.value}", f"function={time.function}")
        yield f"relative={time.anchor is not None}"
    sentence = text.sentences[id]
    first, last = tree.words.breaks[sentence : sentence + 2]
    for word in range(max(first, start - _WINDOW), min(last, end + _WINDOW)):
        place = min(word - start, 0) + max(word - end + 1, 0)
        yield f"word{place}={tree.forms[word]}"
        yield from (f"tag{place}={tree.tags[word]}", f"lemma{place}={text.lemma(word)}")
    for sense in text.wordnet.senses(text.lemma(head), tree.tags[head])[:_SENSES]:
        yield from (f"synonym={word}" for word in sense.words)


def _pair(text: Parsed, link: Link) -> Iterator[str]:
    yield f"same sentence={text.sentences.get(link.source) == text.sentences.get(link.target)}"
    source, target = text.events.get(link.source), text.events.get(link.target)
    if source and target:
        for name in ("class_", "tense", "aspect"):
            first, second = getattr(source, name), getattr(target, name)
            yield from (f"{name} match={first == second}", f"{name}={first} {second}")
    elif not source:
        ends = link.source, link.target
        times = tuple(text.times[id] for id in ends if id != DOCUMENT_DATE)
        spans = get_calendar_spans(replace(text.document, times=times), ends)
        yield f"calendar={compare_calendar_spans(spans[:1], spans[1:])}"


def _routes(pairs: Pairs) -> Iterator[tuple[Parsed, Route | None]]:
    for text, link in pairs:
        together = text.sentences.get(link.source) == text.sentences.get(link.target)
        heads = text.heads
        yield text, route(text.tree, heads[link.source], heads[link.target]) if together else None


def _phrases(text: Parsed, way: Route) -> Iterator[str]:
    up, top, down = phrase_path(text.tree, way)
    steps = [*(f"{label}^" for label in up), top, *(f"{label}v" for label in down)]
    yield from (f"phrases={steps[start : start + 3]}" for start in range(len(steps) - 2))
    yield from (f"up={len(up)}", f"down={len(down)}")


def _predicates(text: Parsed, way: Route) -> Iterator[str]:
    words, edges = predicate_path(text.tree, way)
    lemmas = list(map(text.lemma, words))
    yield f"predicates={edges}"
    for edge, (left, right) in zip(edges, pairwise(lemmas), strict=True):
        yield from (f"vev={a} {edge} {b}" for a in (left, "*") for b in (right, "*"))
    for lemma, (left, right) in zip(lemmas[1:], pairwise(edges), strict=False):
        yield from (f"eve={a} {lemma} {b}" for a in (left, "*") for b in (right, "*"))
