"""What a long run is doing, and the results that it keeps for the next run."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile

import numpy as np

from timeloom import __version__
from timeloom.formats.writing import open_atomic

T = TypeVar("T")
_UNREADABLE = OSError, EOFError, ValueError, BadZipFile


@dataclass
class Work:
    """Without a `folder`, nothing is kept."""

    folder: Path | None = None
    doing: str = "starting"

    def each(self, doing: str, items: Sequence[T]) -> Iterator[T]:
        """The items, counted as they go by."""
        for number, item in enumerate(items, 1):
            self.doing = f"{doing}: {number:,} of {len(items):,}"
            yield item

    def recall(
        self, inputs: Iterable[object], compute: Callable[[], Sequence[np.ndarray]]
    ) -> Sequence[np.ndarray]:
        """The arrays that `compute` makes of `inputs`, which must be all that it depends on."""
        if self.folder is None:
            return compute()
        path = self.folder / f"{digest((__version__, *inputs))}.npz"
        # What is missing or damaged is worked out again.
        with suppress(*_UNREADABLE), path.open("rb") as file, np.load(file) as kept:
            return list(kept.values())
        arrays = compute()
        with open_atomic(path) as stream:
            np.savez(stream, *arrays)
        return arrays


def digest(parts: Iterable[object]) -> str:
    """A name for some bytes, arrays, and values whose `repr` tells them apart."""
    whole = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            part = part.tobytes()
        whole.update(
            hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()
        )
    return whole.hexdigest()[:32]


def digest_files(paths: Iterable[Path]) -> str:
    return digest(path.read_bytes() for path in sorted(paths))
