"""Trains the network that chooses the anchor and round of each context-dependent time."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from timeloom.corpora.time_values import read_time_passages
from timeloom.times.anchoring.ranker import Ranker
from timeloom.train.time_examples import Example, TaggedPassage, collect_examples, tag_passages

_EMBEDDING_SIZE, _HIDDEN_SIZE, _ENSEMBLE_SIZE = 32, 24, 3
# Divides the scores. Chosen on held-out documents, for calibration.
_TEMPERATURE = 1.3
_BATCH_SIZE, _EPOCHS, _FIRST_EPOCHS = 96, 9, 2
_LEARNING_RATE, _WEIGHT_DECAY = 9e-3, 0.5
# A word feature needs this many passages.
_MIN_WORD_COUNT = 6
_FEATURE_DROPOUT, _WORD_DROPOUT = 0.05, 0.3
# The share of examples that lose all their words, as a text in another language does.
_LANGUAGE_DROPOUT = 0.15


class _Network(nn.Module):
    """An ensemble whose members share no weights, stored side by side as one network."""

    def __init__(self, feature_count: int) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(
            feature_count, _ENSEMBLE_SIZE * _EMBEDDING_SIZE, mode="sum"
        )
        nn.init.normal_(self.embeddings.weight, std=0.03)
        shape = _ENSEMBLE_SIZE, _EMBEDDING_SIZE, _HIDDEN_SIZE
        self.hidden = nn.Parameter(torch.randn(shape) / _EMBEDDING_SIZE**0.5)
        self.bias = nn.Parameter(torch.zeros(_ENSEMBLE_SIZE, 1, _HIDDEN_SIZE))
        self.output = nn.Parameter(torch.randn(_ENSEMBLE_SIZE, _HIDDEN_SIZE, 1) / _HIDDEN_SIZE)

    def forward(
        self, rows: torch.Tensor, offsets: torch.Tensor, mask: torch.Tensor
    ) -> torch.Tensor:
        """Each member's log probabilities. The bags are the queries, then the candidates."""
        sums = self.embeddings(rows, offsets)
        queries = sums[: len(mask)].repeat_interleave(mask.sum(dim=1), dim=0)
        inputs = (sums[len(mask) :] + queries).relu().unflatten(1, (_ENSEMBLE_SIZE, -1))
        scores = (inputs.transpose(0, 1) @ self.hidden + self.bias).relu() @ self.output
        padded = torch.full((_ENSEMBLE_SIZE, *mask.shape), -1e4).masked_scatter(mask, scores)
        return padded.log_softmax(dim=-1)


def train_time_ranker(
    corpora: Path, output_path: Path, seed: int = 0, log: Callable[[str], object] = print
) -> None:
    """Trains on the training splits in `corpora`, and saves the weights as an .npz file."""
    passages = tag_passages(read_time_passages(corpora, "train"))
    np.savez_compressed(output_path, allow_pickle=False, **fit_ranker(passages, seed, log))


def fit_ranker(
    passages: Sequence[TaggedPassage], seed: int, log: Callable[[str], object]
) -> dict[str, np.ndarray]:
    """Fits on gold histories, and again with the histories that the first fit produces."""
    torch.manual_seed(seed)
    examples = list(collect_examples(passages, random.Random(seed)))
    first = Ranker(fit_network(examples, _FIRST_EPOCHS, seed, log))
    examples += collect_examples(passages, random.Random(seed), first)
    return fit_network(examples, _EPOCHS, seed, log)


def fit_network(
    examples: Sequence[Example], epochs: int, seed: int, log: Callable[[str], object]
) -> dict[str, np.ndarray]:
    """Maximizes the marginal likelihood of the candidates that have the gold value."""
    names = _select_features(examples)
    rows = {name: row for row, name in enumerate(names)}
    is_word = np.array([name.startswith("w") and name[:7] != "weekday" for name in names])
    encoded = [
        (_encode(example.queries, rows), _encode(example.candidates, rows)) for example in examples
    ]
    network, generator = _Network(len(names)), np.random.default_rng(seed)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    batch_count = -(-len(examples) // _BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _LEARNING_RATE, epochs * batch_count, pct_start=0.1
    )
    for epoch in range(epochs):
        total = 0.0
        for batch in np.array_split(generator.permutation(len(examples)), batch_count):
            # The query is one of its variants: with the encoder's tense, or without.
            queries = [encoded[i][0][generator.integers(len(encoded[i][0]))] for i in batch]
            bags = [*queries, *(bag for i in batch for bag in encoded[i][1])]
            counts = np.array([len(encoded[i][1]) for i in batch])
            mask = torch.from_numpy(np.arange(counts.max()) < counts[:, None])
            flat, lengths = np.concatenate(bags), np.array([len(bag) for bag in bags])
            owners = np.r_[: len(batch), np.arange(len(batch)).repeat(counts)].repeat(lengths)
            # A feature is dropped for a whole example, so that its candidates stay comparable.
            noise = generator.random(1 << 14)[(flat + 7919 * owners) % (1 << 14)]
            word_rates = np.where(
                generator.random(len(batch)) < _LANGUAGE_DROPOUT, 1, _WORD_DROPOUT
            )
            keep = noise >= np.where(is_word[flat], word_rates[owners], _FEATURE_DROPOUT)
            offsets = np.r_[0, keep.cumsum()][lengths.cumsum() - lengths]
            scores = network(torch.from_numpy(flat[keep]), torch.from_numpy(offsets), mask)
            is_gold = torch.tensor([flag for i in batch for flag in examples[i].is_gold])
            gold_mask = torch.zeros_like(mask).masked_scatter(mask, is_gold)
            losses = -scores.masked_fill(~gold_mask, -1e4).logsumexp(dim=-1)
            loss = (losses * torch.tensor([examples[i].weight for i in batch])).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item() / batch_count
        log(f"time ranker: epoch {epoch + 1}, {len(examples)} examples, loss {total:.3f}")
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    # Inference drops nothing, so each embedding is scaled by its probability of being kept.
    scales = np.where(is_word, 1 - _WORD_DROPOUT, 1 - _FEATURE_DROPOUT)
    scales[0] = 0
    return {
        "features": np.frombuffer("\0".join(names).encode(), np.uint8),
        "embeddings": (weights["embeddings.weight"] * scales[:, None]).astype(np.float16),
        "hidden": torch.block_diag(*network.hidden.detach()).numpy(),  # type: ignore[no-untyped-call]
        "bias": weights["bias"].ravel(),
        "output": weights["output"].ravel() / (_ENSEMBLE_SIZE * _TEMPERATURE),
    }


def _select_features(examples: Sequence[Example]) -> list[str]:
    """The vocabulary. Row 0 is reserved for padding."""
    by_passage: dict[str, set[str]] = {}
    for example in examples:
        by_passage.setdefault(example.passage_id, set()).update(
            *example.queries, *example.candidates
        )
    counts = Counter(name for names in by_passage.values() for name in names)
    frequent = (
        n for n, count in counts.items() if count >= (_MIN_WORD_COUNT if n[0] == "w" else 2)
    )
    return ["", *sorted(name for name in frequent if "\0" not in name)]


def _encode(bags: Iterable[Sequence[str]], rows: dict[str, int]) -> list[np.ndarray]:
    return [np.array([*filter(None, map(rows.get, bag))], dtype=np.int32) for bag in bags]
