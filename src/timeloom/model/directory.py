"""The files of a model directory, and the settings that were tuned with its weights."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import msgspec

from timeloom.errors import UsageError

SHIPPED = Path(__file__).parent / "weights"
SETTINGS = "model.json"
TOKENIZER = "tokenizer.json"
GRAPH_STAGE = "graph.npz"
CHRONOLOGY_HEADS = ("anchor", "importance", "status", "coreference")
MODEL_FORMAT = 1


class Architecture(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`base` is a BERT or RoBERTa model's name on huggingface.co, or its directory."""

    base: str
    depth: int
    time_depth: int
    pair_size: int
    window: int
    # In training, the embeddings and this many layers keep their pretrained weights.
    frozen: int = 0


class Thresholds(msgspec.Struct, frozen=True):
    """The minimum probability of each kind of prediction. docs/model.md describes them."""

    event: float = 0.4
    signal: float = 0.3
    link: float = 0.2
    subordination: float = 0.4
    row: float = 0.66
    dated_row: float = 0.3
    row_event: float = 0.66
    key_row: float = 0.3
    reference_event: float = 0.3
    stated: float = 0.15
    anchor: float = 0.45
    bounds: float = 0.35
    bound: float = 0.6
    date: float = 0.55
    until: float = 0.5
    repeated: float = 0.5
    offset: float = 0.4
    antecedent: float = 0.45
    verb_antecedent: float = 0.6
    actual: float = 0.7
    non_fact: float = 0.65
    # The slope and intercept that map an anchor's log-odds to those of its confidence.
    calibration: tuple[float, float] = (1.0, 0.0)


class Settings(msgspec.Struct, frozen=True):
    lang: str
    architecture: Architecture
    thresholds: Thresholds = Thresholds()
    # The training corpora, which a model fine-tuned from this one inherits.
    corpora: tuple[str, ...] = ()
    # The optional heads that the directory has. A model from 0.2.0 has none.
    heads: tuple[str, ...] = ()
    format: int = MODEL_FORMAT

    @classmethod
    def read(cls, directory: Path) -> Self:
        try:
            settings = msgspec.json.decode((directory / SETTINGS).read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError) as error:
            raise UsageError(f"{directory} is not a Timeloom model: {SETTINGS}: {error}") from error
        if settings.format != MODEL_FORMAT:
            raise UsageError(f"{directory} has model format {settings.format}; upgrade Timeloom")
        return settings

    def write(self, directory: Path) -> None:
        (directory / SETTINGS).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")


@contextmanager
def wrap_load_error(path: Path) -> Iterator[Path]:
    """Raises UsageError for a file that fails to load. The libraries' errors share no base."""
    try:
        yield path
    except Exception as error:
        cause = str(error).partition("\n")[0] if path.exists() else "it is missing"
        raise UsageError(f"can't load {path}: {cause}") from error


def find_model(name: str | Path) -> Path:
    """The directory of a shipped language, or `name` itself if it is a directory."""
    languages = sorted(path.name for path in SHIPPED.iterdir() if path.is_dir())
    if name in languages:
        return SHIPPED / name
    if not Path(name).is_dir():
        raise UsageError(
            f"no model {str(name)!r}: give a language ({', '.join(languages)}) or a model's folder"
        )
    return Path(name)
