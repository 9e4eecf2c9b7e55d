"""Which documents are held out, under whichever corpus's name they appear."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import msgspec

from timeloom.errors import UsageError

Split = Literal["train", "dev", "test"]


class _NeverTrain(msgspec.Struct):
    dev: list[str]
    timebank_dense_test: list[str]
    copies_in_other_corpora: dict[str, list[str]]
    wikiwars_dev: list[str]
    tweets_dev: list[str]
    eventstoryline_dev_topics: list[str]


class _File(msgspec.Struct):
    never_train: _NeverTrain
    duplicates: list[str]


@dataclass(frozen=True)
class Splits:
    """The contents of `splits.json`."""

    dev: frozenset[str]
    test: frozenset[str]
    unused: frozenset[str]
    dev_topics: frozenset[str]

    @classmethod
    def read(cls, corpora: Path) -> Self:
        path = corpora / "splits.json"
        try:
            file = msgspec.json.decode(path.read_bytes(), type=_File)
        except (OSError, msgspec.DecodeError) as error:
            raise UsageError(f"{corpora} is not a folder of corpora: {error}") from error
        never = file.never_train
        dev = frozenset(never.dev + never.wikiwars_dev + never.tweets_dev)
        copies = {name for names in never.copies_in_other_corpora.values() for name in names}
        return cls(
            dev=dev,
            test=frozenset(never.timebank_dense_test),
            unused=frozenset(copies.union(file.duplicates) - dev),
            dev_topics=frozenset(never.eventstoryline_dev_topics),
        )

    def of(self, name: str, otherwise: Split = "train") -> Split | None:
        """The split of a document, or None for a copy that no split uses."""
        if name in self.unused:
            return None
        return "dev" if name in self.dev else "test" if name in self.test else otherwise
