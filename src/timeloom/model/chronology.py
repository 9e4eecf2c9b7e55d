"""Runs the chronology heads over segments of bounded size, so that the cost is linear."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from timeloom.document import Document, Span, Time
from timeloom.model.arrays import Floats, Ints, compute_odds, softmax
from timeloom.model.chronology_features import FIRST_MENTION, MentionTable, compute_word_features
from timeloom.model.labels import MENTION_COLUMNS, POINTERS, TARGET_CHANNELS
from timeloom.model.network import EncoderOutput, Network, WordVectors
from timeloom.segments import Words
from timeloom.values import Duration, parse_duration

# A segment scores this many mentions, and reads these many before and after them as context.
_SEGMENT_SIZE, _LEFT_CONTEXT, _RIGHT_CONTEXT = 96, 28, 10
# How many times from before the left context are added to a segment.
_EARLIER_TIMES = 5
_TOP_K = 4


class Pointers(NamedTuple):
    """Each mention's likeliest answers, best first: a mention index and a channel of the head."""

    targets: NDArray[np.int32]
    channels: NDArray[np.int8]
    probabilities: Floats


@dataclass(frozen=True)
class ChronologyScores:
    """Probabilities with a row for each mention of `table`."""

    table: MentionTable
    importance: Floats
    status: Floats
    reference: Floats
    # By head: those of `POINTERS`, "repeated" and "antecedent".
    pointers: dict[str, Pointers]
    # The id of each mention, or "" for a candidate that is no event, and the inverse mapping.
    ids: list[str] = field(default_factory=list)
    indices: dict[str, int] = field(default_factory=dict)
    # The mentions that a row's timestamp dates.
    timestamped: set[int] = field(default_factory=set)


def get_duration(time: Time) -> Duration | None:
    """Returns the exact length by which a time may lie away from an anchor."""
    duration = parse_duration((time.offset or time.value * (time.type == "DURATION")).lstrip("+-"))
    return duration if duration and duration.is_exact else None


def encode_mentions(
    network: Network, document: Document, words: Words, forced: Sequence[Span]
) -> tuple[EncoderOutput, MentionTable]:
    """Runs the encoder. The words of `forced` are event candidates whatever their scores."""
    time_spans = [words.find_range(time.start, time.end) for time in document.times]
    # The name before a life span in brackets stands for the birth and the death.
    names = [(s - 2, s - 1) for s, _ in time_spans if s > 1 and words[s - 1] == "("]
    features = compute_word_features(document, words, time_spans)
    output = network.encode(words, [*time_spans, *names, *forced], features)
    is_candidate = output.is_candidate.copy()
    for spans, value in ((names, True), (time_spans, False), (forced, True)):
        for start, end in spans:
            is_candidate[start:end] = value
    candidates = np.flatnonzero(is_candidate).tolist()
    return output, MentionTable(document, words, output, candidates, time_spans)


def score_mentions(network: Network, table: MentionTable, vectors: WordVectors) -> ChronologyScores:
    """Scores each mention within its segment."""
    mention_parts, pointer_parts = [], defaultdict(list)
    for indices, core in _iter_segments(table):
        inputs = table.compute_inputs(indices)
        mentions = indices[FIRST_MENTION:]
        pooled = np.zeros((len(indices), vectors.rows.shape[1]), np.float32)
        pooled[FIRST_MENTION:] = vectors.pool_spans(table.starts[mentions], table.ends[mentions])
        scores, targets, antecedents = network.run_graph("mentions", vectors=pooled, **inputs)
        is_event = ~table.is_target[indices]
        reference = compute_odds(scores[:, -1]) * is_event
        scores[:, -1] = reference / (1 + reference.sum())
        mention_parts.append(scores[core])
        target_indices = indices[inputs["targets"]]
        for column, (name, channels) in enumerate(POINTERS.items()):
            options = targets[core, :, TARGET_CHANNELS[name]].reshape(len(scores[core]), -1)
            probabilities = softmax(np.column_stack([scores[core, column], options]))[:, 1:]
            pointer_parts[name].append(_select_top(probabilities, target_indices, len(channels)))
        odds = compute_odds(targets[core, :, -1])
        pointer_parts["repeated"].append(_select_top(odds / (1 + odds), target_indices, 1))
        # Mention 0 stands for "no antecedent".
        is_earlier = np.tri(len(indices), k=-1, dtype=bool)[core]
        earlier = softmax(np.where(is_earlier, antecedents[core], -np.inf))
        pointer_parts["antecedent"].append(_select_top(earlier * is_event, indices, 1))
    scores = np.concatenate(mention_parts)
    importance = softmax(scores[:, MENTION_COLUMNS["importance"]])
    status = softmax(scores[:, MENTION_COLUMNS["status"]])
    pointers = {name: _join_pointers(parts) for name, parts in pointer_parts.items()}
    return ChronologyScores(table, importance, status, scores[:, -1], pointers)


def _join_pointers(parts: list[Pointers]) -> Pointers:
    return Pointers(*map(np.concatenate, zip(*parts, strict=True)))


def _iter_segments(table: MentionTable) -> Iterator[tuple[Ints, slice]]:
    """Yields each segment's mention indices, and the slice of them that it scores."""
    count = max(1, round(len(table) / _SEGMENT_SIZE - 0.25))
    cuts = np.linspace(0, len(table), count + 1).astype(int).tolist()
    times = np.flatnonzero(table.is_target)[FIRST_MENTION:]
    opening = times[table.is_dated[times]][:1]
    # By stem, the last time that modifies a mention before the segment: "the crash on 4 March".
    dated_stems: dict[int, list[int]] = {}
    indexed = 0
    for start, end in pairwise(cuts):
        first = max(start - _LEFT_CONTEXT, 0)
        earlier = times[: times.searchsorted(first)]
        for time in earlier[indexed:].tolist():
            if (parent := int(table.parents[time])) >= 0 and table.is_dated[time]:
                dated_stems[int(table.stems[parent])] = [parent, time]
        indexed = len(earlier)
        stems = dict.fromkeys(table.stems[start:end][table.is_noun[start:end]].tolist())
        recalled = [index for stem in stems for index in dated_stems.get(stem, ())]
        context = [0, 1, *opening[opening < first], *earlier[-_EARLIER_TIMES:], *recalled[:8]]
        indices = np.union1d(context, np.arange(first, min(end + _RIGHT_CONTEXT, len(table))))
        offset = int(indices.searchsorted(start))
        yield indices, slice(offset, offset + end - start)


def _select_top(probabilities: Floats, targets: Ints, channel_count: int) -> Pointers:
    if (missing := _TOP_K - probabilities.shape[1]) > 0:
        probabilities = np.pad(probabilities, ((0, 0), (0, missing)))
    best = np.argsort(-probabilities, axis=1)[:, :_TOP_K]
    positions, channels = np.divmod(best, channel_count)
    indices = targets.take(positions, mode="clip").astype(np.int32)
    return Pointers(indices, channels.astype(np.int8), np.take_along_axis(probabilities, best, 1))
