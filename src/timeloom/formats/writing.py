"""Writes documents to files atomically."""

import errno
import os
import re
import stat
import sys
import unicodedata
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from timeloom.document import Document
from timeloom.errors import TimeloomError, UsageError, cause_of
from timeloom.formats import jsonl
from timeloom.formats.catalogue import STORE_SUFFIXES
from timeloom.formats.reading import STANDARD_STREAM, find_files, parse_path

OUTPUT_FORMATS = ("jsonl", "timeml", "brat", "store")
_FORMAT_BY_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
_FORMAT_BY_SUFFIX |= {".tml": "timeml", ".xml": "timeml"} | dict.fromkeys(STORE_SUFFIXES, "store")
# Names that a common file system rejects, hides, or treats as a directory or a device.
_UNSAFE_NAME = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|^[.~ -]|^$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)
_MAX_NAME_BYTES = 200


def write(
    documents: Document | Iterable[Document],
    path: str | Path,
    *,
    to: str | None = None,
    inputs: Iterable[str | Path] = (),
) -> None:
    """Writes documents to a file, to a store, to a directory, or to standard output ("-").

    `to` is "jsonl", "timeml", "brat" or "store", and the path's suffix says which by default. No
    file is replaced that is one of `inputs` or lies in one. Each document is written as it arrives.
    """
    documents = [documents] if isinstance(documents, Document) else documents
    path = parse_path(path)
    format = get_output_format(path, to)
    if format == "store":
        from timeloom.formats.store import open_store

        check_not_input(inputs, [path])
        with open_store(path) as store:
            deque(store.update((None, document) for document in documents), maxlen=0)
    elif format == "brat":
        _write_brat_directory(documents, path, inputs)
    elif format == "jsonl":
        with open_atomic(path, inputs) as stream:
            for document in documents:
                stream.write(jsonl.encode(document))
                stream.flush()
    elif path == STANDARD_STREAM or _FORMAT_BY_SUFFIX.get(path.suffix.lower()) == "timeml":
        _write_timeml_file(iter(documents), path, inputs)
    else:
        from timeloom.formats.timeml.writer import encode

        _write_directory(documents, path, inputs, {".tml": encode})


@contextmanager
def open_atomic(path: Path, inputs: Iterable[str | Path] = ()) -> Iterator[BinaryIO]:
    """A stream that replaces the file at `path` only if the block exits without an error."""
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        return
    check_not_input(inputs, [path])
    if path.is_dir():
        raise UsageError(f"{path} is a folder: expected the name of a file to write")
    try:
        # A device or a pipe can't be replaced, only written to.
        is_special = path.exists() and not path.is_file()
        with path.open("wb") if is_special else _open_replacement(path) as stream:
            yield stream
    except OSError as error:
        # A write error, such as ENOSPC, has no filename.
        error.filename = error.filename or str(path)
        raise


@contextmanager
def _open_replacement(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".timeloom-{os.urandom(6).hex()}.part")
    try:
        with _create_temporary(temporary, path) as stream:
            if target.exists():
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
        temporary.replace(target)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _create_temporary(temporary: Path, path: Path) -> BinaryIO:
    try:
        temporary.parent.mkdir(parents=True, exist_ok=True)
        return temporary.open("xb")
    except FileExistsError:
        raise UsageError(f"can't write {path}: a part of its path is a file") from None
    except OSError as error:
        error_type = TimeloomError if error.errno in (errno.ENOSPC, errno.EDQUOT) else UsageError
        raise error_type(f"can't write {path}: {cause_of(error)}") from None


def get_output_format(path: Path, to: str | None) -> str:
    """The format from `to` or the path's suffix. Raises UsageError if they disagree."""
    implied = _FORMAT_BY_SUFFIX.get(path.suffix.lower())
    if to is None and path.suffix and not implied:
        raise UsageError(
            f"can't tell a format from {path.name!r}: end it in .jsonl, .db or .tml, or pass --to"
        )
    if to is not None and to not in OUTPUT_FORMATS:
        raise UsageError(f"can't write {to!r}: expected one of {', '.join(OUTPUT_FORMATS)}")
    if to and implied and to != implied:
        raise UsageError(f"{path.name!r} is a name for {implied}, but the format asked for is {to}")
    if to in ("brat", "store") and path == STANDARD_STREAM:
        raise UsageError(f"{to} can't go to standard output: pass -o")
    return to or implied or "jsonl"


def _write_timeml_file(
    documents: Iterator[Document], path: Path, inputs: Iterable[str | Path]
) -> None:
    from timeloom.formats.timeml.writer import encode

    with open_atomic(path, inputs) as stream:
        first = next(documents, None)
        if first is None or next(documents, None) is not None:
            raise UsageError("a TimeML file holds exactly one document: write to a folder (-o DIR)")
        stream.write(encode(first))


def _write_brat_directory(
    documents: Iterable[Document], directory: Path, inputs: Iterable[str | Path]
) -> None:
    from timeloom.formats import brat

    encoders = {".txt": lambda document: document.text.encode(), ".ann": brat.encode}
    _write_directory(documents, directory, inputs, encoders)
    if not (config_path := directory / "annotation.conf").exists():
        with open_atomic(config_path) as stream:
            stream.write(brat.build_configuration())


def _write_directory(
    documents: Iterable[Document],
    directory: Path,
    inputs: Iterable[str | Path],
    encoders: Mapping[str, Callable[[Document], bytes]],
) -> None:
    """Writes one file for each document and each suffix in `encoders`."""
    if directory.exists() and not directory.is_dir():
        raise UsageError(f"{directory} is a file: expected a folder")
    outputs = [file for file in directory.glob("*") if file.suffix.lower() in encoders]
    check_not_input(inputs, outputs)
    name_counts: Counter[str] = Counter()
    for document in documents:
        name = _allocate_file_name(document.id, name_counts)
        # A text must not replace an old one unless its annotations can be written too.
        with ExitStack() as files:
            for suffix, encode in encoders.items():
                stream = files.enter_context(open_atomic(directory / f"{name}{suffix}"))
                stream.write(encode(document))
                stream.flush()


def _allocate_file_name(id: str, name_counts: Counter[str]) -> str:
    """A safe file name that is unique under case folding and Unicode normalization."""
    name = stem = _UNSAFE_NAME.sub("_", id).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    while name_counts[_fold_name(name)]:
        name_counts[_fold_name(stem)] += 1
        name = f"{stem}-{name_counts[_fold_name(stem)]}"
    name_counts[_fold_name(name)] = 1
    return name


def _fold_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def check_not_input(inputs: Iterable[str | Path], outputs: list[Path]) -> None:
    """Raises UsageError if one of `outputs` is the same file as one of `inputs`."""
    existing = {file_id: path for path in outputs if (file_id := _get_file_id(path))}
    files = find_files(inputs) if existing else []
    for file in files + [file.with_suffix(".txt") for file in files if file.suffix == ".ann"]:
        if (file_id := _get_file_id(file)) in existing:
            path = existing[file_id]
            raise UsageError(f"{path} is an input, and is never replaced: write elsewhere")


def _get_file_id(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.fstat(0) if path == STANDARD_STREAM else path.stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None
