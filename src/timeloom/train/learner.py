"""A network with its tokenizer, run on examples."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Self

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from timeloom.errors import UsageError
from timeloom.model.arrays import Ints
from timeloom.model.directory import Architecture
from timeloom.model.mentions import Mentions
from timeloom.model.windows import Window, WindowSplitter
from timeloom.segments import Words
from timeloom.train.modules import Network
from timeloom.train.vocabulary import keep_spacing, pruned

# oneDNN compiles a kernel for each new shape, so a step's length is rounded up to one it has seen.
_LENGTH_STEP = 32


@dataclass
class Reading:
    """The encoder's output for the words of one text."""

    lower: Tensor
    upper: Tensor
    windows: list[Window]


class Learner:
    def __init__(self, architecture: Architecture) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            base = AutoModel.from_pretrained(architecture.base)
            backend = AutoTokenizer.from_pretrained(architecture.base).backend_tokenizer
        except OSError as error:
            cause = str(error).splitlines()[0]
            raise UsageError(f"can't load the base model {architecture.base}: {cause}") from error
        self.architecture = architecture
        self.tokenizer = Tokenizer.from_str(backend.to_str())
        keep_spacing(self.tokenizer)
        self.cutter = WindowSplitter(self.tokenizer, architecture.window)
        self.network = Network(
            base, architecture.depth, architecture.time_depth, architecture.pair_size
        )
        if architecture.frozen:
            encoder = self.network.encoder
            for part in (encoder.embeddings, encoder.shapes, encoder.layers[: architecture.frozen]):
                part.requires_grad_(False)
            self._lighten(encoder.layers[: architecture.frozen])
        self.network.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def frozen(self) -> Self:
        """The learner, made ready to label text and unfit for more training."""
        self._lighten(self.network.encoder.layers)
        return self

    def prune(self, pieces: Sequence[str]) -> None:
        """Drops all other word pieces, after training."""
        tables = self.network.encoder.embeddings
        self.tokenizer, tables.word_embeddings = pruned(
            self.tokenizer, tables.word_embeddings, pieces
        )
        self.cutter = WindowSplitter(self.tokenizer, self.architecture.window)

    def _lighten(self, part: torch.nn.Module) -> None:
        """Stores weights that will not change again in the precision that they are used in."""
        for module in part.modules():
            if isinstance(module, torch.nn.Linear) and _has_bfloat16(self.device.type):
                module.to(torch.bfloat16)

    @property
    def device(self) -> torch.device:
        return self.network.pair_head.date.device

    def precision(self) -> torch.autocast:
        kind = self.device.type
        return torch.autocast(kind, dtype=torch.bfloat16, enabled=_has_bfloat16(kind))

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self.device)

    def learned(self) -> dict[str, Tensor]:
        """The weights that training changes."""
        parameters = self.network.named_parameters()
        return {name: each.detach() for name, each in parameters if each.requires_grad}

    def load(self, path: Path) -> None:
        """Takes over saved weights. Those of layers past this network's depth are passed over."""
        self.network.load_state_dict(torch.load(path, map_location="cpu"), strict=False)

    def read(self, texts: list[Words], shuffle: random.Random | None = None) -> list[Reading]:
        """Encodes every window of the texts at once. `shuffle` moves the windows' edges."""
        cut = [
            list(self.cutter.iter_windows(words, shuffle.uniform(0.3, 1.3) if shuffle else 1.0))
            for words in texts
        ]
        windows = [window for each in cut for window in each]
        lengths = [len(window.input_ids) for window in windows]
        offsets = [0, *accumulate(lengths)]
        lengths.append(_LENGTH_STEP - offsets[-1] % _LENGTH_STEP)
        filler = np.zeros(lengths[-1], dtype=np.int64)
        inputs = (
            [*(window.input_ids for window in windows), filler],
            [*(window.shapes for window in windows), filler],
            [np.arange(length) for length in lengths],
        )
        network = self.network
        states = network.encoder.embed(*(self.tensor(np.concatenate(each)) for each in inputs))
        lower = network.encoder.run(states, network.lower, lengths)
        upper = network.encoder.run(lower, network.upper, lengths)
        firsts = self.tensor(
            np.concatenate(
                [each.word_offsets + at for each, at in zip(windows, offsets, strict=False)]
            )
        )
        sizes = [len(words) for words in texts]
        parts = zip(
            torch.split(lower[firsts], sizes), torch.split(upper[firsts], sizes), cut, strict=True
        )
        return [Reading(*part) for part in parts]

    def pair_scores(self, reading: Reading, entities: Mentions, pairs: Ints) -> Tensor:
        """An entity's vector is the mean of its words' vectors."""
        starts, ends = self.tensor(entities.starts[1:]), self.tensor(entities.ends[1:])
        sums = torch.nn.functional.pad(reading.upper.float().cumsum(dim=0), (0, 0, 1, 0))
        vectors = (sums[ends] - sums[starts]) / (ends - starts)[:, None]
        features = self.tensor(entities.compute_features(pairs))
        # Every text has its own number of pairs, which would make bfloat16 compile anew each time.
        with torch.autocast(self.device.type, enabled=False):
            scores: Tensor = self.network.pair_head(vectors, self.tensor(pairs), features)
        return scores


@cache
def _has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
