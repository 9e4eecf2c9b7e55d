"""ZIP archives, whose members are read like the files of a directory. None is written to disk."""

import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from timeloom.document import Document
from timeloom.errors import InputError
from timeloom.formats.catalogue import get_suffix, read_source
from timeloom.formats.reading import is_ignored_name
from timeloom.formats.source import MAX_BYTES, Source

MAX_MEMBER_COUNT = 50_000
# Attachments count as a level too, because each archive in a mail has its own size limit.
MAX_ARCHIVE_DEPTH = 3
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_ZIP_ERRORS = (BadZipFile, NotImplementedError, ValueError, EOFError, OSError, zlib.error)


def read(source: Source) -> Iterator[Document | InputError]:
    """Yields the documents of each member, in path order."""
    return _ArchiveReader().read(source)


class _ArchiveReader:
    """Reads an archive and those nested in it, within limits that they share."""

    def __init__(self) -> None:
        self._remaining_bytes, self._remaining_count = MAX_BYTES, MAX_MEMBER_COUNT

    def read(self, source: Source) -> Iterator[Document | InputError]:
        try:
            archive, members = self._open_archive(source)
        except InputError as error:
            yield error
            return
        for name, member in members:
            suffix = get_suffix(PurePosixPath(name))
            part = replace(source.make_part(name, name), suffix=suffix, depth=source.depth + 1)
            try:
                part = replace(part, stream=_extract_member(archive, member, part))
            except InputError as error:
                yield error
                continue
            yield from self.read(part) if suffix == ".zip" else read_source(part)

    def _open_archive(self, source: Source) -> tuple[ZipFile, list[tuple[str, ZipInfo]]]:
        if source.depth > MAX_ARCHIVE_DEPTH:
            raise source.error(
                f"is nested in more than {MAX_ARCHIVE_DEPTH} archives or mails; unpack it first"
            )
        data = source.read_bytes()
        try:
            archive = ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise source.error(
                "is damaged, or is not a ZIP archive" if data else "is empty"
            ) from None
        named = sorted(
            ((_get_name(m), m) for m in archive.infolist()), key=lambda pair: pair[0].split("/")
        )
        members = [(name, member) for name, member in named if not _is_skipped(name)]
        size = sum(member.file_size for _, member in members)
        if not members:
            raise source.error("is empty")
        if size > self._remaining_bytes or len(members) > self._remaining_count:
            raise source.error(
                f"unpacks to more than {MAX_BYTES // 10**6} MB or {MAX_MEMBER_COUNT:,} files, "
                "counting the archives around it; unpack it first"
            )
        self._remaining_bytes -= size
        self._remaining_count -= len(members)
        return archive, members


def _get_name(member: ZipInfo) -> str:
    """macOS writes names in UTF-8 without the flag, which the library then decodes as CP437."""
    name = member.filename.replace("\\", "/")
    with suppress(UnicodeError):
        return name if member.flag_bits & _UTF8_FLAG else name.encode("cp437").decode()
    return name


def _is_skipped(name: str) -> bool:
    parts = (part for part in name.split("/") if part not in (".", ".."))
    return name.endswith("/") or any(map(is_ignored_name, parts))


def _extract_member(
    archive: ZipFile, member: ZipInfo, part: Source
) -> "io.BufferedReader[io.BytesIO]":
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise part.error("is encrypted; unpack the archive with its password")
    try:
        with archive.open(member) as stream:
            # The size bounds the decompression, whatever the member really holds.
            return io.BufferedReader(io.BytesIO(stream.read(member.file_size)))
    except _ZIP_ERRORS as error:
        raise part.error(f"can't be unpacked ({error})") from None
