"""Finds the files under some paths and reads them as documents."""

import io
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, cast

from timeloom.document import Document
from timeloom.errors import InputError, UsageError, cause_of
from timeloom.formats.catalogue import BY_SUFFIX, STORE_SUFFIXES, get_suffix, read_source
from timeloom.formats.mail.repeats import deduplicate_quotes
from timeloom.formats.source import PeekableStream, Source, check_encoding

STANDARD_STREAM = Path("-")
# Hidden files, and the metadata of file managers and office programs.
_METADATA_NAME = re.compile(r"\.|~\$|(Thumbs\.db|desktop\.ini|__MACOSX)$", re.IGNORECASE)
# A store is read only when it is named: in a directory, it usually repeats the files around it.
_STORE_NAME = re.compile(
    rf".*({'|'.join(map(re.escape, STORE_SUFFIXES))})(-wal|-shm|-journal)?", re.IGNORECASE
)
_BRAT_SETTINGS = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")


def read(
    *paths: str | Path,
    encoding: str | None = None,
    locale: str | None = None,
    annotations_only: bool = False,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Document]:
    """Lazily yields the documents in files, in directories and on standard input ("-").

    A directory's files come in path order, and quoted mails come last. `annotations_only` skips
    the files whose format holds no annotations, such as a corpus's README. A failed input raises
    InputError; with `on_error`, that function gets the error and reading continues. `locale`
    disambiguates a date such as 03/04/2024 in a header or a column. It is safe from threads.
    """
    handle_error = (lambda _, error: on_error(error)) if on_error else None
    pairs = read_files(find_files(paths, annotations_only), encoding, locale, handle_error)
    return (document for _, document in pairs)


def read_files(
    files: list[Path],
    encoding: str | None = None,
    locale: str | None = None,
    on_error: Callable[[Path, InputError], None] | None = None,
) -> Iterator[tuple[Path | None, Document]]:
    """As `read`, but pairs each document with its file, which is None for standard input."""
    if encoding is not None:
        check_encoding(encoding)
    return deduplicate_quotes(_iter_documents(files, encoding, locale, on_error))


def parse_path(path: str | Path) -> Path:
    """Rejects "", which is an unset shell variable but which `Path` takes for "."."""
    if path == "":
        raise UsageError("a path is empty: expected a file, a folder or -")
    return Path(path)


def find_files(paths: Iterable[str | Path], annotations_only: bool = False) -> list[Path]:
    """Returns the distinct files under `paths`. A directory without files is returned itself."""
    files: dict[str, Path] = {}
    for path in map(parse_path, paths):
        is_directory = path != STANDARD_STREAM and os.path.isdir(path)  # noqa: PTH112 (never raises)
        children = sorted(_walk_directory(path, annotations_only)) if is_directory else []
        for file in children or [path]:
            files.setdefault(os.path.realpath(file), file)
    # A text with a brat annotation file is read through that file.
    annotated = {file.with_suffix(".txt") for file in files.values() if file.suffix == ".ann"}
    return [file for file in files.values() if file not in annotated]


def count_documents(files: list[Path]) -> int | None:
    """Returns the number of documents in `files`, or None if their suffixes do not determine it."""
    formats = [BY_SUFFIX.get(get_suffix(file)) for file in files]
    return len(formats) if all(format and not format.holds_many for format in formats) else None


def is_ignored_name(name: str) -> bool:
    """Whether a file of this name is skipped in a directory or an archive."""
    return bool(_METADATA_NAME.match(name) or _STORE_NAME.fullmatch(name)) or name in _BRAT_SETTINGS


def _walk_directory(directory: Path, annotations_only: bool) -> Iterator[Path]:
    errors: list[OSError] = []
    visited: set[str] = set()
    for parent, subdirectories, names in os.walk(
        directory, onerror=errors.append, followlinks=True
    ):
        # A symbolic link can lead to a visited directory, or to an ancestor of `directory`.
        real_path = os.path.realpath(parent)
        if real_path in visited or Path(real_path) in Path(os.path.realpath(directory)).parents:
            subdirectories.clear()
            continue
        visited.add(real_path)
        subdirectories[:] = sorted(n for n in subdirectories if not _METADATA_NAME.match(n))
        for file in (Path(parent, name) for name in names if not is_ignored_name(name)):
            format = BY_SUFFIX.get(get_suffix(file))
            if not annotations_only or (format and format.holds_annotations):
                yield file
    # Opening these fails again, which reports them in path order.
    yield from (Path(error.filename) for error in errors)


def _iter_documents(
    files: list[Path],
    encoding: str | None,
    locale: str | None,
    on_error: Callable[[Path, InputError], None] | None,
) -> Iterator[tuple[Path | None, Document]]:
    stem_counts, origins = Counter(map(_get_stem, files)), _get_unique_names(files)
    for file in files:
        path = None if file == STANDARD_STREAM else file
        id = _get_stem(file) if stem_counts[_get_stem(file)] == 1 else file.as_posix()
        name = escape_file_name(str(file)) if path else "standard input"
        make_source = partial(
            Source,
            name,
            escape_file_name(id),
            get_suffix(file),
            encoding=encoding,
            locale=locale,
            origin=escape_file_name(origins[file]) if path else None,
            path=path,
        )
        for result in _read_file(file, name, make_source):
            if isinstance(result, Document):
                yield path, result
            elif on_error:
                on_error(file, result)
            else:
                raise result


def _get_unique_names(files: list[Path]) -> dict[Path, str]:
    """Returns the shortest unique tail of each path, so that a citation shows no more of it."""
    names: dict[Path, str] = {}
    for length in count(1):
        tails = {f: Path(*f.parts[-length:]).as_posix() for f in files if f not in names}
        if not tails:
            break
        counts = Counter(tails.values())
        names |= {
            f: tail for f, tail in tails.items() if counts[tail] == 1 or len(f.parts) <= length
        }
    return names


def _read_file(
    file: Path, name: str, make_source: Callable[..., Source]
) -> Iterator[Document | InputError]:
    try:
        with _open_file(file) as stream:
            buffered = stream if stream.seekable() else io.BufferedReader(PeekableStream(stream))
            size = 0 if file == STANDARD_STREAM else file.stat().st_size
            yield from read_source(make_source(buffered, size=size))
    except IsADirectoryError:
        yield InputError(f"{name}: is a folder with no files to read")
    except OSError as error:
        yield InputError(f"{name}: {cause_of(error)}")


def _open_file(file: Path) -> AbstractContextManager["io.BufferedReader[Any]"]:
    if get_suffix(file) in STORE_SUFFIXES and os.access(file, os.R_OK) and file.is_file():
        # Closing a file releases every lock that this process has on it, SQLite's too.
        return io.BufferedReader(io.BytesIO())
    if file != STANDARD_STREAM:
        return file.open("rb")
    if sys.stdin is None:
        raise OSError("is closed")
    return nullcontext(cast(io.BufferedReader, sys.stdin.buffer))


def _get_stem(file: Path) -> str:
    if file == STANDARD_STREAM:
        return "stdin"
    return file.stem if get_suffix(file) else file.name


def escape_file_name(name: str) -> str:
    """Escapes the undecodable bytes of a file name, which JSON and XML cannot represent."""
    return os.fsencode(name).decode(errors="backslashreplace")
