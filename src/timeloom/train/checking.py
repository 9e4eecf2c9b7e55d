"""Quick figures for each head on labelled examples, to follow a run and to compare stages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor

from timeloom.model.labels import COLUMNS
from timeloom.train.examples import NO, Example
from timeloom.train.learner import Learner
from timeloom.train.losses import GROUPS, allowed, outputs

# For these, nearly every answer is "no", so F1 says more than accuracy.
_DETECTORS = ("event", "time", "signal", "linked", "same", "governs", "governed")


def check(learners: Sequence[Learner], examples: Iterable[Example]) -> dict[str, float]:
    """Accuracy or F1 in percent, for the learners' averaged scores."""
    counts: Counter[tuple[str, str]] = Counter()
    for example in examples:
        for name, right, found, wanted in _outcomes(learners, example):
            counts[name, "right"] += int((right & found & wanted).sum())
            counts[name, "all"] += int(found.sum() + wanted.sum())
    names = [name for name, part in counts if part == "all" and counts[name, part]]
    return {name: round(200 * counts[name, "right"] / counts[name, "all"], 1) for name in names}


@torch.no_grad()
def _outcomes(
    learners: Sequence[Learner], example: Example
) -> Iterator[tuple[str, Tensor, Tensor, Tensor]]:
    each = []
    for learner in learners:
        learner.network.eval()
        with learner.precision():
            (reading,) = learner.read([example.words])
            each.append(outputs(learner, example, reading))
    for group, heads in GROUPS.items():
        scores = torch.stack([one[group] for one in each]).mean(dim=0)
        for head in (head for head in heads if head in example.labels):
            masks = learner.tensor(example.labels[head])
            yield from _judged(head, scores[masks > 0, COLUMNS[head]].softmax(1), masks[masks > 0])
    if example.heads is not None:
        gold = learner.tensor(example.heads)
        sentences = learner.tensor(example.words.sentence_indices)
        arcs, _ = learner.network.syntax_head(reading.upper.float(), sentences)
        yield "arc", arcs.argmax(dim=1) == gold, gold >= 0, gold >= 0


def _judged(
    head: str, chances: Tensor, masks: Tensor
) -> Iterator[tuple[str, Tensor, Tensor, Tensor]]:
    answers = allowed(masks, chances.shape[1])
    if head in _DETECTORS:
        found, wanted = chances[:, 0] < 0.5, masks != NO
        yield head, found, found, wanted
        if chances.shape[1] > 2:
            best = chances[:, 1:].argmax(dim=1, keepdim=True) + 1
            yield f"{head} class", answers.gather(1, best)[:, 0], found, wanted
    else:
        right = answers.gather(1, chances.argmax(dim=1, keepdim=True))[:, 0]
        yield head, right, masks > 0, masks > 0
