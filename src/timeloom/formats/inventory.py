"""Tells which files have been removed from the directories that a run reads."""

import os
from collections.abc import Iterable
from pathlib import Path

from timeloom.errors import InputError
from timeloom.formats.reading import STANDARD_STREAM, escape_file_name, find_files, parse_path

_EMPTY_CAUSES = (": is empty", ": has no text")
_MAX_BLANK_BYTES = 4096


class Inventory:
    """The `files` under the paths of a run, and the `failed_parts` whose content is unknown.

    A part is named as in a citation, such as ", mail/1.eml". The whole file is "".
    """

    def __init__(self, paths: Iterable[str | Path] = (), annotations_only: bool = False) -> None:
        roots = list(map(parse_path, paths))
        self.files = find_files(roots, annotations_only)
        self.failed_parts: dict[Path, set[str]] = {}
        self._directories = {
            Path(os.path.realpath(root))
            for root in roots
            if root != STANDARD_STREAM and _is_readable_directory(root)
        }

    def record_failure(self, file: Path, error: InputError) -> None:
        """An empty file is a failed input too, but it is known to hold no documents."""
        if not str(error).endswith(_EMPTY_CAUSES) and not _is_blank(file):
            part = str(error).removeprefix(escape_file_name(str(file))).partition(": ")[0]
            self.failed_parts.setdefault(file, set()).add(part if part.startswith(", ") else "")

    def is_removed(self, path: Path) -> bool:
        """Whether the absolute `path` is certainly absent from a directory of this run."""
        if self._directories.isdisjoint(path.parents) or may_exist(path):
            return False
        # Behind a dangling link or a directory without permissions, the file may still exist.
        return _is_readable_directory(next(filter(may_exist, path.parents)))

    def get_link_path(self, file: Path) -> Path | None:
        """Returns the absolute path of `file` within its directory, if that has a link in it."""
        for parent in reversed(file.parents) if self._directories else ():
            if (real_parent := Path(os.path.realpath(parent))) in self._directories:
                path = real_parent / file.relative_to(parent)
                return None if path == Path(os.path.realpath(file)) else path
        return None


def may_exist(path: Path) -> bool:
    """Unlike `os.path.lexists`, does not report a file as absent after an I/O error."""
    try:
        os.lstat(path)
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return True


def _is_readable_directory(path: Path) -> bool:
    # A network drive can refuse a listing that the permission bits allow.
    try:
        with os.scandir(path) as entries:
            next(entries, None)
    except OSError:
        return False
    return True


def _is_blank(file: Path) -> bool:
    try:
        is_small = file.is_file() and file.stat().st_size <= _MAX_BLANK_BYTES
        return is_small and not file.read_bytes().strip()
    except OSError:
        return False
