"""Lets trained networks label text: teachers for a student, or a model for its own rehearsal."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from timeloom.document import Span
from timeloom.links.candidates import get_candidate_pairs
from timeloom.model.labels import COLUMNS, PAIR_HEADS
from timeloom.model.mentions import Mentions
from timeloom.train.examples import Example
from timeloom.train.learner import Learner, Reading

# Lower than at run time, so that the student also learns the links of doubtful events.
_EVENT_CHANCE = 0.3


@torch.no_grad()
def teach(teachers: Sequence[Learner], examples: Sequence[Example]) -> list[Example]:
    """The examples with the teachers' averaged scores, over the entities that they find.

    The last teacher also parses those that have no trees.
    """
    readings = []
    for teacher in teachers:
        with teacher.precision():
            readings.append(teacher.read([example.words for example in examples]))
    taught = []
    for example, *own in zip(examples, *readings, strict=True):
        views = list(zip(teachers, own, strict=True))
        if example.heads is None:
            example = _parsed(teachers[-1], example, own[-1])
        time = _mean([each.network.time_head(reading.lower.float()) for each, reading in views])
        word = _mean([each.network.word_head(reading.upper.float()) for each, reading in views])
        in_time = (time[:, COLUMNS["time"]].argmax(dim=1) == 1).numpy()
        is_event = word[:, COLUMNS["event"]].softmax(dim=1)[:, 0].numpy() < 1 - _EVENT_CHANCE
        events = [(place, place + 1) for place in np.flatnonzero(is_event & ~in_time).tolist()]
        entities = Mentions.from_spans(example.words, events, _runs(in_time))
        pairs = get_candidate_pairs(entities)
        pair = _mean([each.pair_scores(reading, entities, pairs) for each, reading in views])
        groups = {"time": time, "word": word, "pair": pair}
        scores = {name: each.half().numpy() for name, each in groups.items()}
        labels = {head: each for head, each in example.labels.items() if head not in PAIR_HEADS}
        taught.append(
            replace(example, entities=entities, pairs=pairs, labels=labels, scores=scores)
        )
    return taught


@torch.no_grad()
def with_own_syntax(learner: Learner, example: Example) -> Example:
    """Labels an example with the learner's parse, so that further training does not undo it."""
    with learner.precision():
        (reading,) = learner.read([example.words])
    return _parsed(learner, example, reading)


def _parsed(parser: Learner, example: Example, reading: Reading) -> Example:
    vectors, sentences = reading.upper.float(), parser.tensor(example.words.sentence_indices)
    arcs, names = parser.network.syntax_head(vectors, sentences)
    tags = parser.network.word_head(vectors)[:, COLUMNS["tag"]]
    heads, tag, dependency = (each.argmax(dim=1).cpu().numpy() for each in (arcs, tags, names))
    labels = {**example.labels, "tag": 1 << tag, "dependency": 1 << dependency}
    return replace(example, heads=heads, labels=labels)


def _mean(scores: list[torch.Tensor]) -> torch.Tensor:
    return torch.stack(scores).mean(dim=0).cpu()


def _runs(flags: np.ndarray) -> list[Span]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
