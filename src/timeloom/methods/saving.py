"""A trained method as one JSON file. Arrays are in NumPy's format, in base 64. Nothing is code."""

from base64 import b64decode
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np

from timeloom.errors import UsageError
from timeloom.formats.writing import open_atomic
from timeloom.methods.catalogue import find_method
from timeloom.methods.method import Method

FILE = "method.json"
FORMAT = 1


class Saved(msgspec.Struct, frozen=True):
    """`parser` is the language or the folder of the model whose syntax the method learned on."""

    name: str
    parser: str
    method: msgspec.Raw
    format: int = FORMAT

    @classmethod
    def of(cls, name: str, parser: str, method: Method) -> Self:
        return cls(name, parser, msgspec.Raw(msgspec.json.encode(method, enc_hook=_packed)))

    def write(self, folder: Path) -> None:
        with open_atomic(folder / FILE) as stream:
            stream.write(msgspec.json.encode(self))


def read_method(name: str, folder: Path) -> tuple[Method, str]:
    """The method in a folder, and its parser."""
    kind = find_method(name).load()
    try:
        saved = msgspec.json.decode((folder / FILE).read_bytes(), type=Saved)
        if saved.format != FORMAT:
            raise UsageError(f"{folder} has format {saved.format}; train it again")
        if saved.name != name:
            raise UsageError(f"{folder} holds the method {saved.name!r}, not {name!r}")
        return msgspec.json.decode(saved.method, type=kind, dec_hook=_unpacked), saved.parser
    except (OSError, EOFError, msgspec.DecodeError) as error:
        raise UsageError(f"{folder} was not made by `timeloom train --method`: {error}") from error


def _packed(array: np.ndarray) -> bytes:
    np.save(stream := BytesIO(), array, allow_pickle=False)
    return stream.getvalue()


def _unpacked(_: type, written: Any) -> Any:
    return np.load(BytesIO(b64decode(written)), allow_pickle=False)
