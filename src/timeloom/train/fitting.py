"""The training loop. It is seeded, and goes on from its last checkpoint."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from timeloom.train.examples import Example
from timeloom.train.learner import Learner
from timeloom.train.losses import step_loss
from timeloom.train.recipe import Schedule

_CHECKPOINT_SECONDS = 180
_WARM_UP = 0.06
Progress = Callable[[int, int, float], None]


def plan(
    schedule: Schedule, corpora: Mapping[str, Sequence[Example]], seed: int
) -> list[list[Example]]:
    """The examples of each step, with each corpus spread evenly over the run."""
    shuffle = random.Random(seed)
    placed = []
    for number, (name, passes) in enumerate(schedule.passes.items()):
        examples = corpora[name]
        rounds = (shuffle.sample(examples, len(examples)) for _ in range(int(passes) + 1))
        chosen = [each for one in rounds for each in one][: round(passes * len(examples))]
        until = schedule.others_until if number else 1.0
        placed += [
            ((place + shuffle.random()) / len(chosen) * until, each)
            for place, each in enumerate(chosen)
        ]
    steps: list[list[Example]] = []
    for _, example in sorted(placed, key=lambda pair: pair[0]):
        if not steps or sum(len(each.words) for each in steps[-1]) >= schedule.step_words:
            steps.append([])
        steps[-1].append(example)
    return steps


def fit(
    learner: Learner,
    schedule: Schedule,
    corpora: Mapping[str, Sequence[Example]],
    weights: Path,
    seed: int,
    progress: Progress,
) -> None:
    """Trains the learner and saves its weights."""
    steps = plan(schedule, corpora, seed)
    optimizer = _optimizer(learner)
    checkpoint = weights.with_suffix(".checkpoint")
    done = _resume(checkpoint, learner, optimizer) if checkpoint.exists() else 0
    saved = time.monotonic()
    learner.network.train()
    for number, examples in enumerate(steps[done:], start=done + 1):
        share = min(number / (_WARM_UP * len(steps)), (len(steps) + 1 - number) / len(steps))
        for group, rate in zip(
            optimizer.param_groups, (schedule.rate, schedule.head_rate), strict=True
        ):
            group["lr"] = rate * share
        # Seeding each step makes a resumed run the same as an unbroken one.
        progress(number, len(steps), _step(learner, optimizer, examples, seed * 10**7 + number))
        if time.monotonic() - saved > _CHECKPOINT_SECONDS:
            state = {"weights": learner.learned(), "optimizer": optimizer.state_dict()}
            save({**state, "done": number}, checkpoint)
            saved = time.monotonic()
    learner.network.eval()
    save(learner.learned(), weights)
    checkpoint.unlink(missing_ok=True)


def save(content: Any, path: Path) -> None:
    """A kill leaves the old file or the new one, never a part."""
    partial = path.with_name(path.name + ".partial")
    torch.save(content, partial)
    partial.replace(path)


def _step(
    learner: Learner, optimizer: torch.optim.Optimizer, examples: list[Example], seed: int
) -> float:
    torch.manual_seed(seed)
    with learner.precision():
        readings = learner.read([each.words for each in examples], random.Random(seed))
        loss = step_loss(learner, examples, readings)
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(learner.network.parameters(), 1.0)
    optimizer.step()
    optimizer.zero_grad()
    return loss.item()


def _optimizer(learner: Learner) -> torch.optim.Optimizer:
    pretrained: list[torch.Tensor] = []
    fresh: list[torch.Tensor] = []
    for name, parameter in learner.network.named_parameters():
        if parameter.requires_grad:
            inherited = name.startswith(("encoder.layers", "encoder.embeddings"))
            (pretrained if inherited else fresh).append(parameter)
    groups = [{"params": pretrained}, {"params": fresh}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)


def _resume(checkpoint: Path, learner: Learner, optimizer: torch.optim.Optimizer) -> int:
    state = torch.load(checkpoint, map_location=learner.device)
    learner.network.load_state_dict(state["weights"], strict=False)
    optimizer.load_state_dict(state["optimizer"])
    return int(state["done"])
