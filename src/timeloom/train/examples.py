"""Turns labelled documents into the arrays that training reads.

A label is a bit mask of the answers that are right, so a corpus can teach just what it knows.
Zero means unknown.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from timeloom.corpora import Labelled
from timeloom.corpora.labelled import SHARES_TIME, UNKNOWN, Token
from timeloom.document import DOCUMENT_DATE, Mention, Span
from timeloom.lang import get_language_code
from timeloom.links.candidates import get_candidate_pairs
from timeloom.model.arrays import Ints
from timeloom.model.labels import DEPENDENCIES, GOVERNING, HEADS
from timeloom.model.mentions import EVENT, Mentions
from timeloom.reasoner.relations import INVERSE
from timeloom.segments import Words, split_sentences, split_words
from timeloom.values import get_value_bounds

Pair = tuple[int, int]
NO, YES = 1, 2
# Past this, a "time" is a whole clause ("two days after the army had crossed the river").
_LONGEST_TIME = 7
_MOST_PAIRS_PER_DIALECT = 1500


@dataclass
class Example:
    name: str
    words: Words
    entities: Mentions
    pairs: Ints
    labels: dict[str, Ints]
    # The word that each word depends on, itself for a root, and -1 where unknown.
    heads: Ints | None = None
    # A teacher's scores for the groups "time", "word" and "pair".
    scores: dict[str, NDArray[np.float16]] = field(default_factory=dict)
    # Heads for which it counts more or less than usual, with the factor.
    weights: tuple[tuple[str, float], ...] = ()


def mask(head: str, answers: Iterable[str]) -> int:
    return sum(1 << HEADS[head].index(answer) for answer in set(answers) if answer in HEADS[head])


def make_example(labelled: Labelled) -> Example | None:
    """None for a document without words."""
    document, lang = labelled.document, get_language_code(labelled.document.lang)
    sentences = labelled.sentences or split_sentences(document.text, lang)
    words = split_words(document.text, sentences, lang)
    if not len(words):
        return None
    entities = Mentions.from_spans(
        words, _ranges(words, document.events), _ranges(words, document.times)
    )
    ids = [DOCUMENT_DATE, *(each.id for each in (*document.events, *document.times))]
    index = {ids[origin]: place for place, origin in enumerate(entities.origins)}
    by_head = _pair_labels(labelled, entities, index)
    pairs = sorted({pair for known in by_head.values() for pair in known})
    labels = _word_labels(labelled, words) | {
        head: np.array([known.get(pair, 0) for pair in pairs], dtype=np.int64)
        for head, known in by_head.items()
        if known
    }
    example = Example(document.id, words, entities, np.array(pairs, int).reshape(-1, 2), labels)
    if labelled.tokens:
        _add_syntax(example, labelled.tokens)
    return example


def _ranges(words: Words, mentions: Iterable[Mention]) -> list[Span]:
    return [words.find_range(mention.start, mention.end) for mention in mentions]


def _word_labels(labelled: Labelled, words: Words) -> dict[str, Ints]:
    document, complete = labelled.document, labelled.complete
    labels: dict[str, Ints] = defaultdict(lambda: np.zeros(len(words), dtype=np.int64))
    for head in sorted(complete & {"event", "time", "signal"}):
        labels[head][:] = NO
    for event in document.events if "event" in complete else ():
        last = words.find_range(event.start, event.end)[1] - 1
        labels["event"][last] = mask("event", [event.class_])
        labels["tense"][last] = mask("tense", [event.tense])
        labels["aspect"][last] = mask("aspect", [event.aspect])
    for start, end in _ranges(words, document.signals if "signal" in complete else ()):
        labels["signal"][start:end] = YES
    today = get_value_bounds((document.date or "")[:10])
    for time in document.times if "time" in complete else ():
        start, end = words.find_range(time.start, time.end)
        labels["time"][start:end] = YES if end - start <= _LONGEST_TIME else 0
        if today and (span := get_value_bounds(time.value)):
            way = "PAST" if span[1] <= today[0] else "FUTURE" if span[0] >= today[1] else "PRESENT"
            labels["direction"][start:end] = mask("direction", [way])
    for head, start, end, answers in labelled.marks:
        labels[head][slice(*words.find_range(start, end))] = mask(head, answers)
    return dict(labels)


def _pair_labels(
    labelled: Labelled, entities: Mentions, index: dict[str, int]
) -> dict[str, dict[Pair, int]]:
    labels = {name: _dialect_labels(labelled, name, index) for name in labelled.dialects}
    if not labelled.complete & {"linked", "governs", "same"}:
        return labels
    candidates: list[Pair] = [(a, b) for a, b in get_candidate_pairs(entities).tolist()]
    events = [pair for pair in candidates if (entities.kinds[list(pair)] == EVENT).all()]
    if "linked" in labelled.complete:
        labels["linked"] = {pair: YES if pair in labels["timeml"] else NO for pair in candidates}
    if "governs" in labelled.complete:
        labels["governs"], labels["governed"] = _governing_labels(labelled, events, index)
    labels["same"] = _coreference_labels(labelled, entities, events, index, labels)
    return labels


def _dialect_labels(labelled: Labelled, dialect: str, index: dict[str, int]) -> dict[Pair, int]:
    known = {}
    for source, target, relations in labelled.dialects[dialect]:
        a, b = index.get(source), index.get(target)
        if a is not None and b is not None and a != b:
            forwards = relations if a < b else {INVERSE.get(name, name) for name in relations}
            known[min(a, b), max(a, b)] = mask(dialect, forwards)
    step = -(-len(known) // _MOST_PAIRS_PER_DIALECT) or 1
    return dict(list(known.items())[::step])


def _governing_labels(
    labelled: Labelled, events: list[Pair], index: dict[str, int]
) -> tuple[dict[Pair, int], dict[Pair, int]]:
    forwards, backwards = dict.fromkeys(events, NO), dict.fromkeys(events, NO)
    for link in labelled.document.links:
        if link.relation in GOVERNING and {link.source, link.target} <= index.keys():
            a, b = index[link.source], index[link.target]
            known = forwards if a < b else backwards
            known[min(a, b), max(a, b)] = mask("governs", [link.relation])
    return forwards, backwards


def _coreference_labels(
    labelled: Labelled,
    entities: Mentions,
    events: list[Pair],
    index: dict[str, int],
    labels: dict[str, dict[Pair, int]],
) -> dict[Pair, int]:
    # TimeBank marks only some identities, so "no" needs a reason: another word, or another time.
    together = mask("timeml", SHARES_TIME | UNKNOWN)
    apart = {
        pair
        for dialect in labelled.dialects
        for pair, answers in labels[dialect].items()
        if not answers & together
    }
    same = {
        (a, b): NO
        for a, b in events
        if "same" in labelled.complete or (a, b) in apart or entities.stems[a] != entities.stems[b]
    }
    reporting = {each.id for each in labelled.document.events if each.class_ == "REPORTING"}
    for chain in labelled.chains:
        members = sorted(index[each] for each in (chain - reporting) & index.keys())
        for a, b in combinations(members, 2):
            # Within a sentence, TimeBank also calls "made" and "offer" identical.
            loose = (
                "same" not in labelled.complete and entities.sentences[a] == entities.sentences[b]
            )
            if entities.kinds[a] == entities.kinds[b] == EVENT and not loose:
                same[a, b] = YES
    return same


def _add_syntax(example: Example, tokens: Iterable[Token]) -> None:
    words = example.words
    heads = np.full(len(words), -1)
    tags, dependencies = np.zeros((2, len(words)), dtype=np.int64)
    for token in tokens:
        first, end = words.find_range(token.start, token.end)
        head = words.find_range(token.head, token.head + 1)[0]
        name = token.dependency
        if words.starts[first] != token.start or (head == first and name != "root"):
            continue
        # Where we split a word further than the treebank does, its parts hang on the first.
        tags[first:end] = mask("tag", [token.tag])
        heads[first:end], dependencies[first:end] = first, mask("dependency", ["flat"])
        name = next(each for each in (name, name.split(":")[0], "dep") if each in DEPENDENCIES)
        heads[first], dependencies[first] = head, mask("dependency", [name])
    example.heads = heads
    example.labels |= {"tag": tags, "dependency": dependencies}
