"""The chronology heads: a word encoder, a mention encoder, and pointers from mentions to times."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from timeloom.model import chronology_features as features
from timeloom.model.labels import MENTION_HEADS, TARGET_CHANNELS, count_labels

SIZE = 192
MASKED = -1e4
_MIX_SIZE, _PAIR_SIZE, _DEPTH = 64, 80, 2
_ATTENTION_HEADS, _KEY_SIZE = 4, 32
_CHANNELS = TARGET_CHANNELS["repeated"].stop
_DROPOUT = 0.2


class FeatureEmbedding(nn.Module):
    """Sums the embeddings of a group of categorical features."""

    def __init__(self, sizes: tuple[int, ...], size: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(sum(sizes), size) * 0.1)
        self._count = len(sizes)

    def forward(self, values: Tensor) -> Tensor:
        # On a GPU, the backward pass of a product is faster than that of a lookup.
        if values.is_cuda:
            one_hot = self.table.new_zeros(*values.shape[:-1], len(self.table))
            return one_hot.scatter_(-1, values, 1.0) @ self.table
        total = F.embedding(values[..., 0], self.table)
        for index in range(1, self._count):
            total = total + F.embedding(values[..., index], self.table)
        return total


class ResidualLstm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(SIZE)
        self.lstm = nn.LSTM(SIZE, SIZE // 2, batch_first=True, bidirectional=True)

    def forward(self, states: Tensor, lengths: Tensor | None) -> Tensor:
        inputs = F.dropout(self.norm(states), _DROPOUT, self.training)
        if lengths is None:
            outputs: Tensor = self.lstm(inputs)[0]
        else:
            packed = pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False)
            outputs = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        return states + 2 * outputs


class WordEncoder(nn.Module):
    """Projects one window of the encoder's lower and upper vectors, and mixes adjacent words."""

    def __init__(self, encoder_size: int) -> None:
        super().__init__()
        self.projection = nn.Linear(2 * encoder_size, SIZE)
        self.embedding = FeatureEmbedding(features.WORD_FEATURE_SIZES, SIZE)
        self.mix, self.mixed = nn.Linear(SIZE, 3 * _MIX_SIZE), nn.Linear(_MIX_SIZE, SIZE)

    def forward(self, layers: Tensor, values: Tensor, lengths: Tensor | None = None) -> Tensor:
        if self.training:  # A dropout mask for each word would cost more than the projection.
            layers = layers * F.dropout(torch.ones_like(layers[:, :1]), _DROPOUT)
        states: Tensor = self.projection(layers) + self.embedding(values)
        if lengths is not None:
            states = states * ~_mask_padding(states, lengths)[..., None]
        left, middle, right = self.mix(states).chunk(3, -1)
        middle = middle + F.pad(left, (0, 0, 1, 0))[:, :-1] + F.pad(right, (0, 0, 0, 1))[:, 1:]
        mixed: Tensor = self.mixed(F.relu(middle))
        return states + mixed


class MentionScorer(nn.Module):
    """Scores every mention of a segment, and its pairs with the times and the other mentions."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = FeatureEmbedding(features.MENTION_FEATURE_SIZES, SIZE)
        self.layers = nn.ModuleList(ResidualLstm() for _ in range(_DEPTH))
        self.norm = nn.LayerNorm(SIZE)
        self.source, self.target = (nn.Linear(SIZE, 2 * _PAIR_SIZE) for _ in range(2))
        self.target_embedding = FeatureEmbedding(features.TARGET_FEATURE_SIZES, _PAIR_SIZE)
        self.first_hidden = nn.Linear(_PAIR_SIZE, _PAIR_SIZE)
        self.first_output = nn.Linear(_PAIR_SIZE, _CHANNELS)
        # The last head scores coreference.
        heads = _ATTENTION_HEADS + 1
        self.query, self.key = (nn.Linear(SIZE, heads * _KEY_SIZE) for _ in range(2))
        self.neighbour_embedding = FeatureEmbedding(features.NEIGHBOUR_FEATURE_SIZES, heads)
        self.messages = nn.Linear(3 * (_ATTENTION_HEADS + 2), _PAIR_SIZE)
        self.second_hidden = nn.Linear(_PAIR_SIZE, _PAIR_SIZE)
        self.second_output = nn.Linear(_PAIR_SIZE, _CHANNELS)
        self.mention_hidden = nn.Linear(SIZE + _PAIR_SIZE, SIZE)
        self.mention_output = nn.Linear(SIZE, count_labels(MENTION_HEADS))

    def forward(
        self,
        vectors: Tensor,
        values: Tensor,
        targets: Tensor,
        target_values: Tensor,
        neighbour_values: Tensor,
        lengths: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Returns mention, target, antecedent and first-pass scores. `targets` is padded by -1."""
        states = vectors + self.embedding(values)
        for layer in self.layers:
            states = layer(states, lengths)
        states = F.dropout(self.norm(states), _DROPOUT, self.training)
        source, source_factor = self.source(states)[:, :, None].chunk(2, -1)
        gathered = states.gather(1, targets.clamp(min=0)[..., None].expand(-1, -1, SIZE))
        target, target_factor = self.target(gathered)[:, None].chunk(2, -1)
        pairs = source + target + source_factor * target_factor
        pairs = self.first_hidden(F.relu(pairs + self.target_embedding(target_values)))
        padding = (targets < 0)[:, None, :, None] * MASKED
        first = self.first_output(F.relu(pairs)) + padding

        query, key = (
            linear(states).unflatten(-1, (_ATTENTION_HEADS + 1, _KEY_SIZE)).transpose(1, 2)
            for linear in (self.query, self.key)
        )
        neighbours = query @ key.transpose(2, 3) * _KEY_SIZE**-0.5
        neighbours = neighbours + 4 * self.neighbour_embedding(neighbour_values).permute(0, 3, 1, 2)
        if lengths is not None:
            neighbours = neighbours + _mask_padding(states, lengths)[:, None, None] * MASKED

        # Each mention sees the first-pass pointers of those that it attends to: an event's
        # episode, its governor or its antecedent. A zero score stands for "none".
        scores = torch.stack([first[..., :2].logsumexp(-1), first[..., 2], first[..., 3]], -1)
        pointers = F.pad(scores, (0, 0, 1, 0)).softmax(2)[:, :, 1:]
        passed = neighbours[:, :-1].softmax(-1) @ pointers.flatten(2)[:, None]
        messages = [passed[:, head].view_as(pointers) for head in range(_ATTENTION_HEADS)]
        pairs = pairs + 2 * self.messages(torch.cat([*messages, pointers, pointers.cumsum(2)], -1))
        pairs = F.relu(self.second_hidden(F.dropout(F.relu(pairs), 0.1, self.training)))

        pooled = (pointers[:, :, None, :, 0] @ pairs)[:, :, 0]
        hidden = F.gelu(self.mention_hidden(torch.cat([states, pooled], -1)))
        mentions = self.mention_output(F.dropout(hidden, _DROPOUT, self.training))
        return mentions, first + self.second_output(pairs), neighbours[:, -1], first


class ChronologyHeads(nn.Module):
    def __init__(self, encoder_size: int) -> None:
        super().__init__()
        self.words, self.mentions = WordEncoder(encoder_size), MentionScorer()


def _mask_padding(states: Tensor, lengths: Tensor) -> Tensor:
    return (torch.arange(states.shape[1]) >= lengths[:, None]).to(states.device)
