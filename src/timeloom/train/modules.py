"""The network in torch: one encoder, and every head on its single pass."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from timeloom.model.labels import (
    DEPENDENCIES,
    DIALECTS,
    GOVERNING,
    LINK_LABELS,
    TIME_HEADS,
    WORD_HEADS,
    count_labels,
)
from timeloom.model.mentions import FEATURE_ROWS
from timeloom.model.windows import SHAPE_COUNT
from timeloom.reasoner.relations import COMPARISONS, INVERSE, TIMEML_RELATIONS

_DROPOUT = 0.1
_ARC_REACH = 20


class Encoder(nn.Module):
    """The first layers of a BERT or RoBERTa model, run on windows laid end to end, unpadded."""

    def __init__(self, base: Any, depth: int) -> None:
        super().__init__()
        self.embeddings = base.embeddings
        self.layers = base.encoder.layer[:depth]
        self.size: int = base.config.hidden_size
        self.attention_heads: int = base.config.num_attention_heads
        # RoBERTa counts positions from after its padding index.
        self.first_position = getattr(base.embeddings, "padding_idx", -1) + 1
        self.shapes = nn.Embedding(SHAPE_COUNT, self.size)
        nn.init.zeros_(self.shapes.weight)

    def embed(self, pieces: Tensor, shapes: Tensor, positions: Tensor) -> Tensor:
        tables = self.embeddings
        states = tables.word_embeddings(pieces) + tables.token_type_embeddings.weight[0]
        states = states + tables.position_embeddings(positions + self.first_position)
        embedded: Tensor = tables.dropout(tables.LayerNorm(states + self.shapes(shapes)))
        return embedded

    def run(self, states: Tensor, layers: slice, lengths: Sequence[int] | None = None) -> Tensor:
        """`lengths` are those of the windows, where there are several."""
        for layer in self.layers[layers]:
            attention = layer.attention.self
            parts = attention.query(states), attention.key(states), attention.value(states)
            if lengths is None:
                context = self._attend(*parts)
            else:
                windows = zip(*(part.split(lengths) for part in parts), strict=True)
                context = torch.cat([self._attend(*window) for window in windows])
            states = layer.attention.output(context, states)
            states = layer.output(layer.intermediate(states), states)
        return states

    def _attend(self, *parts: Tensor) -> Tensor:
        share = self.size // self.attention_heads
        shape = (-1, self.attention_heads, share)
        query, key, value = (part.reshape(shape).transpose(0, 1) for part in parts)
        # On a processor, the backward pass of this takes a third of the fused kernel's time.
        weights: Tensor = (query * share**-0.5 @ key.transpose(1, 2)).softmax(dim=-1)
        return (weights @ value).transpose(0, 1).reshape(-1, self.size)


class SyntaxHead(nn.Module):
    """Scores each word of a sentence as the head of each other, and names the dependency."""

    def __init__(self, size: int, inner: int = 128) -> None:
        super().__init__()
        self.deprels = nn.Linear(size, 4 * inner)
        self.bilinear = nn.Linear(inner, inner)
        self.distance = nn.Embedding(2 * _ARC_REACH + 1, 1)
        self.naming = nn.Linear(inner, len(DEPENDENCIES))
        nn.init.zeros_(self.distance.weight)

    def forward(
        self, words: Tensor, sentences: Tensor, heads: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Scores for arcs, and for the dependency on the given head or else the best one."""
        child, parent, naming_child, naming_parent = self.deprels(words).chunk(4, dim=-1)
        arcs = self.bilinear(F.gelu(child)) @ F.gelu(parent).T
        places = torch.ones_like(sentences).cumsum(0)
        steps = (places[None] - places[:, None]).clamp(-_ARC_REACH, _ARC_REACH) + _ARC_REACH
        arcs = arcs.float() + self.distance.weight[:, 0][steps]
        apart = sentences[None] != sentences[:, None]
        arcs = arcs.masked_fill(apart, -1e4)
        if heads is None:
            # A root is its own head, and only a sentence's likeliest word may be one.
            own = steps == _ARC_REACH
            rootness = (arcs.log_softmax(dim=-1) * own).sum(dim=-1)
            beaten = rootness < rootness[None].masked_fill(apart, -1e4).amax(dim=-1)
            arcs = arcs + own * torch.where(beaten, -1e4, 1e4)[:, None]
        chosen = arcs.argmax(dim=-1) if heads is None else heads
        return arcs, self.naming(F.gelu(naming_child + naming_parent[chosen]))


class PairHead(nn.Module):
    """Scores pairs of entities, reading each pair in both directions."""

    def __init__(self, size: int, inner: int) -> None:
        super().__init__()
        self.date = nn.Parameter(torch.zeros(1, size))
        self.source, self.target = nn.Linear(size, inner), nn.Linear(size, inner)
        self.asking, self.answering = nn.Linear(size, inner // 2), nn.Linear(size, inner // 2)
        self.product = nn.Linear(inner // 2, inner)
        self.features = nn.Embedding(FEATURE_ROWS, inner)
        self.dropout = nn.Dropout(_DROPOUT)
        self.sizes = (4 * 3, len(DIALECTS) * len(LINK_LABELS), 2 + 2, len(GOVERNING))
        self.output = nn.Linear(inner, sum(self.sizes))
        nn.init.normal_(self.features.weight, std=0.1)
        nn.init.zeros_(self.output.weight)
        self.endpoints = nn.Buffer(_endpoint_table(), persistent=False)
        inverse = [LINK_LABELS.index(INVERSE.get(name, name)) for name in LINK_LABELS]
        self.inverse = nn.Buffer(torch.tensor(inverse), persistent=False)

    def forward(self, vectors: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        """`vectors` leaves out the document's date, which is entity 0 in `pairs`."""
        vectors = torch.cat([self.date.to(vectors.dtype), vectors])
        sources, targets = pairs.T, pairs.T.flip(0)
        product = self.asking(vectors)[sources] * self.answering(vectors)[targets]
        hidden = self.source(vectors)[sources] + self.target(vectors)[targets]
        hidden = hidden + self.product(product) + self.features(features).sum(dim=2)
        scores = self.output(self.dropout(F.gelu(hidden))).float()
        comparisons, dialects, symmetric, governs = scores.split(self.sizes, dim=-1)
        links = dialects.reshape(2, -1, len(DIALECTS), len(LINK_LABELS))
        links = links + (comparisons @ self.endpoints)[:, :, None]
        agreed = (links[0] + links[1][..., self.inverse]).flatten(1) / 2
        return torch.cat([agreed, symmetric.mean(dim=0), governs[0], governs[1]], dim=-1)


def _endpoint_table() -> Tensor:
    """Sums the scores of four three-way comparisons into a score for each relation."""
    table = torch.zeros(4 * 3, len(LINK_LABELS))
    for column, name in enumerate(TIMEML_RELATIONS):
        for place, sign in enumerate(COMPARISONS[name]):
            table[3 * place + sign + 1, column] = 1
    return table


class Network(nn.Module):
    """`time_depth` is how many layers lie under the time heads."""

    def __init__(self, base: Any, depth: int, time_depth: int, pair_size: int) -> None:
        super().__init__()
        self.encoder = Encoder(base, depth)
        self.lower, self.upper = slice(time_depth), slice(time_depth, None)
        size = self.encoder.size
        self.time_head = _two_layers(size, count_labels(TIME_HEADS))
        self.word_head = _two_layers(size, count_labels(WORD_HEADS))
        self.syntax_head = SyntaxHead(size)
        self.pair_head = PairHead(size, pair_size)


def _two_layers(size: int, outputs: int, inner: int = 256) -> nn.Module:
    return nn.Sequential(
        nn.Linear(size, inner), nn.GELU(), nn.Dropout(_DROPOUT), nn.Linear(inner, outputs)
    )
