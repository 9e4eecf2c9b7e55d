"""What a step of training minimises: partial labels, and a teacher's scores."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from timeloom.model.labels import COLUMNS, DIALECTS, PAIR_HEADS, TIME_HEADS, WORD_HEADS
from timeloom.model.mentions import EVENT, TIME
from timeloom.train.examples import Example
from timeloom.train.learner import Learner, Reading

GROUPS = {"time": TIME_HEADS, "word": WORD_HEADS, "pair": PAIR_HEADS}
_TEMPERATURE = 2.0
_UNTAUGHT = ("signal", "tag")
# A head's weight, and its usual number of labels in a step. Heads whose labels are nearly all
# "no" weigh more, since their mean loss is small.
_WEIGHTS: Mapping[str, tuple[float, int]] = {
    **dict.fromkeys(DIALECTS, (0.3, 100)),
    "timeml": (1.0, 60),
    "matres": (0.6, 70),
    "dense": (0.5, 250),
    "narrative": (0.3, 800),
    "reference": (0.7, 150),
    "linked": (1.0, 800),
    "same": (2.0, 500),
    "governs": (1.5, 500),
    "governed": (1.5, 500),
    "event": (4.0, 550),
    "tense": (0.3, 65),
    "aspect": (0.3, 65),
    "time": (3.0, 550),
    "direction": (0.2, 15),
    "signal": (2.0, 550),
    "tag": (0.5, 550),
    "arc": (1.0, 550),
    "dependency": (0.5, 550),
}
# Beside a teacher, a text's own machine-made labels count for this much.
_MACHINE_LABELS = 0.3


def outputs(learner: Learner, example: Example, reading: Reading) -> dict[str, Tensor]:
    """The scores of each group of heads."""
    return {
        "time": learner.network.time_head(reading.lower).float(),
        "word": learner.network.word_head(reading.upper).float(),
        "pair": learner.pair_scores(reading, example.entities, example.pairs),
    }


def step_loss(learner: Learner, examples: list[Example], readings: list[Reading]) -> Tensor:
    labelled: dict[str, list[Tensor]] = defaultdict(list)
    taught: dict[str, list[Tensor]] = defaultdict(list)
    for example, reading in zip(examples, readings, strict=True):
        scores = outputs(learner, example, reading)
        own = _label_losses(learner, example, scores), _syntax_losses(learner, example, reading)
        weights = defaultdict(lambda: 1.0, example.weights)
        for head, losses in chain(*own):
            if weight := weights[head] * (_MACHINE_LABELS if example.scores else 1.0):
                labelled[head].append(losses * weight)
        for head, losses in _teacher_losses(learner, example, scores):
            if weights[head]:
                taught[head].append(losses * weights[head])
    total = readings[0].upper.sum() * 0
    for head, parts in labelled.items():
        weight, usual = _WEIGHTS[head]
        losses = torch.cat(parts)
        # Between a sum and a mean: a long text counts for more, yet can't swamp the step.
        total = total + weight * losses.sum() / (usual * max(len(losses), 1)) ** 0.5
    for head, parts in taught.items():
        losses = torch.cat(parts)
        total = total + _WEIGHTS[head][0] * losses.sum() / max(len(losses), 1)
    return total


def allowed(masks: Tensor, count: int) -> Tensor:
    """Bit masks as rows of booleans."""
    return (masks[:, None] >> torch.arange(count, device=masks.device) & 1).bool()


def _partial_loss(scores: Tensor, masks: Tensor) -> Tensor:
    """Minus the log of the probability that goes to the allowed answers."""
    scores, masks = scores[masks > 0].float(), masks[masks > 0]
    right = scores.masked_fill(~allowed(masks, scores.shape[1]), -1e4)
    return scores.logsumexp(dim=1) - right.logsumexp(dim=1)


def _label_losses(
    learner: Learner, example: Example, scores: dict[str, Tensor]
) -> Iterator[tuple[str, Tensor]]:
    for group, heads in GROUPS.items():
        for head in heads:
            if head in example.labels:
                masks = learner.tensor(example.labels[head])
                yield head, _partial_loss(scores[group][:, COLUMNS[head]], masks)


def _syntax_losses(
    learner: Learner, example: Example, reading: Reading
) -> Iterator[tuple[str, Tensor]]:
    if example.heads is None:
        return
    heads = learner.tensor(example.heads)
    sentences = learner.tensor(example.words.sentence_indices)
    arcs, names = learner.network.syntax_head(reading.upper, sentences, heads.clamp(min=0))
    yield "arc", F.cross_entropy(arcs[heads >= 0], heads[heads >= 0], reduction="none")
    yield "dependency", _partial_loss(names, learner.tensor(example.labels["dependency"]))


def _teacher_losses(
    learner: Learner, example: Example, scores: dict[str, Tensor]
) -> Iterator[tuple[str, Tensor]]:
    if not example.scores:
        return
    for group, heads in GROUPS.items():
        ours, theirs = scores[group], learner.tensor(example.scores[group]).float()
        for head in heads:
            if head not in _UNTAUGHT:
                wanted = (theirs[:, COLUMNS[head]] / _TEMPERATURE).log_softmax(dim=1)
                given = (ours[:, COLUMNS[head]] / _TEMPERATURE).log_softmax(dim=1)
                losses = F.kl_div(given, wanted, reduction="none", log_target=True).sum(dim=1)
                yield head, _TEMPERATURE**2 * _relevant(learner, example, head, losses, theirs)


def _relevant(
    learner: Learner, example: Example, head: str, losses: Tensor, theirs: Tensor
) -> Tensor:
    """The losses at the places where a head's answer is used."""
    entities = example.entities
    if head in ("tense", "aspect", "direction"):
        kind = TIME if head == "direction" else EVENT
        spans = zip(entities.starts, entities.ends, entities.kinds, strict=True)
        places = [place for a, b, each in spans if each == kind for place in range(a, b)]
        return losses[learner.tensor(np.array(places, dtype=np.int64))]
    if head == "timeml" and len(losses):
        # Most of the student's small capacity should go to the pairs that will become links.
        weights = theirs[:, COLUMNS["linked"]].softmax(dim=1)[:, 1] + 0.05
        return 2 * losses * weights / weights.mean()
    if head in ("same", "governs", "governed", "matres", "discourse"):
        return losses[learner.tensor((entities.kinds[example.pairs] == EVENT).all(axis=1))]
    return losses
