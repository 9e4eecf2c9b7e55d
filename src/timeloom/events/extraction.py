"""Runs the encoder on a document that has its times, and finds its events."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from timeloom.document import DOCUMENT_DATE, Document, Event, Span
from timeloom.events.extents import find_lexicon_nouns, get_event_extents
from timeloom.events.lexicon import Lexicon
from timeloom.events.tenses import get_allowed_tenses
from timeloom.events.timestamped_rows import (
    apply_timestamps,
    iter_life_spans,
    iter_timestamped_rows,
)
from timeloom.events.tree import Tree
from timeloom.model.arrays import Floats
from timeloom.model.chronology import ChronologyScores, encode_mentions, score_mentions
from timeloom.model.chronology_features import DATE_INDEX, REFERENCE_INDEX
from timeloom.model.directory import Thresholds
from timeloom.model.labels import COLUMNS, DEPENDENCIES, WORD_HEADS
from timeloom.model.network import EncoderOutput, Network, WordVectors
from timeloom.segments import Words

_PARTS_OF_SPEECH = {"VERB": "VERB", "AUX": "VERB", "NOUN": "NOUN", "PROPN": "NOUN"}
_PARTS_OF_SPEECH |= {"ADJ": "ADJECTIVE", "ADP": "PREPOSITION"}


@dataclass(frozen=True)
class Encoding:
    """What later stages need of the encoder pass. Spans are word ranges."""

    tree: Tree
    vectors: WordVectors
    time_spans: list[Span]
    signal_words: list[int]
    # For each event: the words that the pair head reads, its head word, and its probability.
    event_spans: list[Span]
    event_words: list[int]
    event_probabilities: Floats
    # None if the model lacks the chronology heads.
    chronology: ChronologyScores | None


def extract_events(
    network: Network,
    lexicon: Lexicon,
    document: Document,
    words: Words,
    are_given: bool,
    use_heads: bool,
) -> tuple[Document, Encoding]:
    """Adds the events, unless they `are_given`. `use_heads` runs the chronology heads."""
    time_spans = [words.find_range(time.start, time.end) for time in document.times]
    spans = [words.find_range(event.start, event.end) for event in document.events]
    nouns = [] if are_given else find_lexicon_nouns(words, lexicon)
    forced = [*spans, *((noun, noun + 1) for noun in nouns)]
    scores = None
    if use_heads and network.settings.heads:
        rows = [*iter_timestamped_rows(document, words), *iter_life_spans(document, words)]
        forced += [(row.first_word, row.first_word + 1) for row in rows]
        output, table = encode_mentions(network, document, words, forced)
        scores = score_mentions(network, table, output.row_vectors)
        apply_timestamps(document, rows, scores)
        _share_coordinated_dates(scores, output)
        _promote_dated_rows(scores, network.settings.thresholds)
    else:
        output = network.encode(words, time_spans + forced)
    tree, extents = Tree.from_encoder_output(words, output), spans
    probabilities = np.ones(len(spans), np.float32)
    if not are_given:
        indices = _find_event_words(network, output, tree, time_spans, nouns, scores)
        extent_of = get_event_extents(tree, lexicon, indices, time_spans)
        document = replace(document, events=_build_events(output, tree, lexicon, extent_of))
        spans, extents = [(word, word + 1) for word in extent_of], list(extent_of.values())
        probabilities = 1 - output.get_probabilities("event")[list(extent_of), 0]
    event_words = [tree.find_span_head(*extent) for extent in extents]
    if scores:
        document = _apply_scores(document, scores, event_words, network)
    is_signal = output.get_probabilities("signal")[:, 1] > network.settings.thresholds.signal
    signals = np.flatnonzero(is_signal).tolist()
    return document, Encoding(
        tree, output.vectors, time_spans, signals, spans, event_words, probabilities, scores
    )


def _share_coordinated_dates(scores: ChronologyScores, output: EncoderOutput) -> None:
    """In "was arrested and charged in 1990", the first verb takes the pointers of the second."""
    starts, is_event = scores.table.starts, ~scores.table.is_target
    is_conjunct = output.dependencies[starts[1:]] == DEPENDENCIES.index("conj")
    is_pair = is_conjunct & (np.diff(starts) == 2) & (output.heads[starts[1:]] == starts[:-1])
    within = scores.pointers["within"]
    is_weaker = within.probabilities[:-1, 0] < within.probabilities[1:, 0] / 2
    first = np.flatnonzero(is_pair & is_weaker & is_event[1:] & is_event[:-1])
    for array in within:
        array[first] = array[first + 1]


def _promote_dated_rows(scores: ChronologyScores, thresholds: Thresholds) -> None:
    """Makes a row of the likeliest candidate that each time dates within its sentence."""
    table, is_row = scores.table, 1 - scores.importance[:, 0]
    within = scores.pointers["within"]
    targets, probabilities = within.targets[:, 0], within.probabilities[:, 0]
    is_dated = (probabilities > 0.7) & (table.sentences[targets] == table.sentences)
    indices = np.flatnonzero(is_dated & (table.time_indices[targets] >= 0) & ~table.is_target)
    best = {targets[index]: index for index in indices[np.argsort(is_row[indices])]}
    for index in (index for index in best.values() if is_row[index] >= thresholds.dated_row):
        scores.importance[index, 0] = min(scores.importance[index, 0], 0.99 - thresholds.row)


def _find_event_words(
    network: Network,
    output: EncoderOutput,
    tree: Tree,
    time_spans: list[Span],
    nouns: list[int],
    scores: ChronologyScores | None,
) -> list[int]:
    """Returns TimeML's events, and the triggers of rows that are none by its guidelines."""
    is_event = network.detect_events(output.scores)
    is_event[[noun for noun in nouns if tree.tags[noun] == "NOUN"]] = True
    for start, end in time_spans:
        is_event[start:end] = False
    if scores:
        is_row = 1 - scores.importance[:, 0] >= network.settings.thresholds.row_event
        is_event[scores.table.starts[is_row & ~scores.table.is_target]] = True
    indices: list[int] = np.flatnonzero(is_event).tolist()
    return [index for index in indices if any(map(str.isalnum, tree.forms[index]))]


def _build_events(
    output: EncoderOutput, tree: Tree, lexicon: Lexicon, extents: dict[int, Span]
) -> tuple[Event, ...]:
    scores = output.scores[list(extents)]
    for row, word in enumerate(extents if lexicon.tenses else ()):
        if allowed := get_allowed_tenses(tree, lexicon, word):
            scores[row, COLUMNS["tense"]][~np.isin(WORD_HEADS["tense"], allowed)] = -np.inf
    classes = scores[:, COLUMNS["event"]][:, 1:].argmax(axis=1) + 1
    tenses, aspects = (scores[:, COLUMNS[head]].argmax(axis=1) for head in ("tense", "aspect"))
    rows = zip(extents, classes.tolist(), tenses.tolist(), aspects.tolist(), strict=True)
    return tuple(
        Event(
            f"e{number}",
            *(span := tree.get_character_span(*extents[word])),
            tree.words.text[slice(*span)],
            class_=WORD_HEADS["event"][class_],
            tense=WORD_HEADS["tense"][tense],
            aspect=WORD_HEADS["aspect"][aspect],
            pos=_PARTS_OF_SPEECH.get(tree.tags[word], "OTHER"),
        )
        for number, (word, class_, tense, aspect) in enumerate(rows, 1)
    )


def _apply_scores(
    document: Document, scores: ChronologyScores, event_words: list[int], network: Network
) -> Document:
    """Names the mentions of `scores`, and sets each importance and the reference event."""
    thresholds, table = network.settings.thresholds, scores.table
    candidates = np.flatnonzero(~table.is_target)
    indices = candidates.take(table.starts[candidates].searchsorted(event_words), mode="clip")
    scores.ids[:] = [document.times[i].id if i >= 0 else "" for i in table.time_indices.tolist()]
    scores.indices.update((id, index) for index, id in enumerate(scores.ids) if id)
    events = []
    for event, index in zip(document.events, indices.tolist(), strict=True):
        scores.ids[index], scores.indices[event.id] = event.id, index
        background, minor, key = scores.importance[index].tolist()
        if 1 - background < thresholds.row:
            events.append(replace(event, importance="background"))
        else:
            is_key = key / (key + minor) * (1 - background) >= thresholds.key_row
            events.append(replace(event, importance="key" if is_key else "minor"))
    best = max(indices.tolist(), key=scores.reference.__getitem__, default=0)
    targets, _, probabilities = scores.pointers["within"]
    on_day_zero = probabilities[indices][targets[indices] == REFERENCE_INDEX].sum()
    has_reference = scores.reference[best] >= thresholds.reference_event or on_day_zero >= 1.5
    reference = scores.ids[best] if has_reference else ""
    scores.ids[:2] = DOCUMENT_DATE, reference
    scores.indices[DOCUMENT_DATE], table.sentences[DATE_INDEX] = DATE_INDEX, -1
    return replace(document, events=tuple(events), reference_event=reference or None)
