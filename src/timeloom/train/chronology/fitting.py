"""The loss and the training loop of the chronology heads."""

import random
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from timeloom.model.labels import MENTION_COLUMNS, POINTERS, TARGET_CHANNELS
from timeloom.train.chronology.examples import Example
from timeloom.train.chronology.modules import MASKED, ChronologyHeads

Batch = dict[str, Tensor]
_BATCH_SIZE = 12
_WARM_UP = 0.05
_LOSS_WEIGHTS = {"within": 1.5, "after": 0.6, "before": 0.6, "until": 0.5, "first pass": 0.3}


def collate_examples(examples: Sequence[Example], device: torch.device) -> Batch:
    """Pads examples into one batch. `word_index` maps each passage's words into the windows."""
    windows = [window for example in examples for window in example.windows]
    batch = {
        name: pad_sequence([torch.from_numpy(window[column]) for window in windows], True)
        for column, name in enumerate(("layers", "word_features"))
    }
    for name, array in examples[0].arrays.items():
        shape = np.max([example.arrays[name].shape for example in examples], axis=0)
        padded = np.full((len(examples), *shape), -1 if name == "targets" else 0, array.dtype)
        for row, example in zip(padded, examples, strict=True):
            row[tuple(map(slice, example.arrays[name].shape))] = example.arrays[name]
        batch[name] = torch.from_numpy(padded)
    lengths = torch.tensor([len(layers) for layers, _ in windows])
    positions = (torch.arange(int(lengths.max())) < lengths[:, None]).flatten().nonzero()[:, 0]
    word_counts = [sum(len(layers) for layers, _ in example.windows) for example in examples]
    batch["word_index"] = pad_sequence(list(torch.split(positions, word_counts)), True)
    mention_counts = torch.tensor([len(example.arrays["starts"]) for example in examples])
    batch = {name: tensor.to(device) for name, tensor in batch.items()}
    return batch | {"window_lengths": lengths, "mention_counts": mention_counts}


def compute_losses(heads: ChronologyHeads, batch: Batch) -> dict[str, Tensor]:
    """Returns each head's summed negative log-likelihood."""
    words = heads.words(batch["layers"].float(), batch["word_features"], batch["window_lengths"])
    words = words.flatten(0, 1)[batch["word_index"]]
    positions = torch.arange(words.shape[1], device=words.device)
    spans = (batch["starts"][..., None] <= positions) & (positions < batch["ends"][..., None])
    vectors = spans / spans.sum(-1, keepdim=True).clamp(min=1) @ words
    names = ("features", "targets", "target_features", "neighbour_features")
    inputs = (batch[name].long() for name in names)
    mentions, targets, antecedents, first = heads.mentions(
        vectors, *inputs, batch["mention_counts"]
    )
    labels, target_labels = batch["mention_labels"], batch["target_labels"]

    losses = {"first pass": mentions.new_zeros(())}
    for column, name in enumerate(POINTERS):
        channels, none = TARGET_CHANNELS[name], mentions[..., column, None]
        right = torch.cat([labels[..., column, None], target_labels[..., channels].flatten(2)], -1)
        losses[name] = _marginalize(torch.cat([none, targets[..., channels].flatten(2)], -1), right)
        losses["first pass"] += _marginalize(F.pad(first[..., channels].flatten(2), (1, 0)), right)
    for name in ("importance", "status"):
        columns = MENTION_COLUMNS[name]
        losses[name] = _marginalize(mentions[..., columns], labels[..., columns])
    is_dated = target_labels[..., 0].any(-1, keepdim=True) & batch["is_complete"][..., None]
    repeated = F.binary_cross_entropy_with_logits(
        targets[..., -1], target_labels[..., -1].float(), reduction="none"
    )
    losses["repeated"] = (repeated * is_dated).sum()
    antecedents = antecedents + torch.full_like(antecedents[0], MASKED).triu()
    losses["coreference"] = _marginalize(antecedents, batch["antecedent_labels"])
    is_event = labels[..., MENTION_COLUMNS["importance"]].any(-1)
    reference = F.pad(mentions[..., -1].masked_fill(~is_event, MASKED), (1, 0))
    right = torch.cat([~labels[..., -1].any(-1, keepdim=True), labels[..., -1]], -1)
    losses["reference"] = _marginalize(reference, right & batch["is_complete"])
    return losses


def fit_heads(
    heads: ChronologyHeads,
    examples: Sequence[Example],
    epochs: int,
    learning_rate: float,
    seed: int,
    report: Callable[[int, int, float], None],
) -> None:
    """Trains `heads` in place, on a GPU if there is one."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(seed)
    generator = random.Random(seed)
    # Similar sizes share a batch, which saves padding.
    ordered = sorted(examples, key=lambda e: len(e.arrays["starts"]) * generator.uniform(0.7, 1.3))
    starts = range(0, len(ordered), _BATCH_SIZE)
    batches = [collate_examples(ordered[start : start + _BATCH_SIZE], device) for start in starts]
    steps = [batch for _ in range(epochs) for batch in generator.sample(batches, len(batches))]
    optimizer = torch.optim.AdamW(heads.to(device).train().parameters(), weight_decay=0.1)
    for number, batch in enumerate(steps, 1):
        progress = number / (len(steps) + 1)
        optimizer.param_groups[0]["lr"] = learning_rate * min(progress / _WARM_UP, 1 - progress)
        losses = compute_losses(heads, batch)
        weighted = [_LOSS_WEIGHTS.get(name, 1.0) * value for name, value in losses.items()]
        loss = torch.stack(weighted).sum() / _BATCH_SIZE
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(heads.parameters(), 20.0)
        optimizer.step()
        if number % len(batches) == 0:
            report(number, len(steps), loss.item())
    heads.cpu().eval()


def _marginalize(scores: Tensor, is_right: Tensor) -> Tensor:
    """Sums -log P(any right answer) over the rows that have a right answer."""
    losses = scores.logsumexp(-1) - scores.masked_fill(~is_right, MASKED).logsumexp(-1)
    return (losses * is_right.any(-1)).sum()
