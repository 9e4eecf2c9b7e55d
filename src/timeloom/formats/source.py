"""An open input, and its bytes as text."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from timeloom.document import MAX_CHARACTERS
from timeloom.errors import InputError, UsageError
from timeloom.formats.charsets import get_codec_name

if TYPE_CHECKING:
    from zipfile import ZipFile

# Room for the longest text with all its annotations.
MAX_BYTES = 40 * MAX_CHARACTERS
# How deep an input may be nested in mails and archives.
MAX_DEPTH = 10
# Left to choose among all encodings, the detector reads Swedish as Polish.
_DETECTED_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_STARTS_AS_ASCII = re.compile(rb"(\xef\xbb\xbf)?[\t-\r -~]{8}")
_SIGNATURE_BYTES = 12
_CHUNK_BYTES = 2**20
_MAX_NUL_FRACTION = 0.01
_BOM = "\ufeff"
# Office wraps an encrypted file in the container of its older formats.
_COMPOUND_FILE_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Source:
    """A file or standard input. `name` is for messages, and `id` for documents that have none."""

    name: str
    id: str
    suffix: str
    stream: "io.BufferedReader[Any]"
    encoding: str | None = None
    locale: str | None = None
    # What a citation calls it.
    origin: str | None = None
    # None for standard input and for an attachment.
    path: Path | None = None
    # How many mails and archives it is nested in.
    depth: int = 0
    # In bytes, or 0 if it is unknown.
    size: int = 0

    def make_part(self, id: str, label: str) -> "Source":
        """Returns a part of this input, such as one message of a mailbox."""
        name, origin = f"{self.name}, {label}", f"{self.origin or self.id}, {label}"
        return replace(self, name=name, id=f"{self.id}/{id}", origin=origin, path=None, size=0)

    def use_declared_encoding(self, declaration: re.Pattern[str]) -> "Source":
        """Returns the input with the encoding that the first group of `declaration` names."""
        declared, head = declaration.search(self.peek_text()), self.stream.peek()
        # A byte order mark or a zero byte at the start says more than the declaration.
        if self.encoding or not declared or not head[:4].isascii() or b"\0" in head[:4]:
            return self
        if not (encoding := get_codec_name(declared[1])):
            raise self.error(f"{declared[1]!r} is not an encoding; pass --encoding")
        return replace(self, encoding=encoding)

    def error(self, cause: str, line: int | None = None) -> InputError:
        """Returns the error for this input, or for its `line`."""
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {cause}")

    def peek_text(self) -> str:
        """Returns the first ASCII characters after any white space, without consuming them."""
        # Dropping zero bytes makes UTF-16 and UTF-32 look like any other encoding.
        return self.stream.peek().replace(b"\0", b"").decode("ascii", "ignore").lstrip()

    def read_bytes(self, max_bytes: int = MAX_BYTES) -> bytes:
        """Returns the whole input. Raises InputError if it exceeds `max_bytes`."""
        too_large = self.error(f"is larger than {max_bytes // 10**6} MB; split it into documents")
        if self.size > max_bytes:
            raise too_large
        # One large read would allocate `max_bytes` at once.
        buffer = io.BytesIO()
        while chunk := self.stream.read(_CHUNK_BYTES):
            buffer.write(chunk)
            if buffer.tell() > max_bytes:
                raise too_large
        return buffer.getvalue()

    def read_archive(self) -> bytes:
        """Returns an office file's bytes, if that ZIP archive unpacks within `MAX_BYTES`."""
        from zipfile import BadZipFile, ZipFile

        if (data := self.read_bytes()).startswith(_COMPOUND_FILE_SIGNATURE):
            raise self.error("is encrypted, or in an older format; save a copy without a password")
        try:
            size = sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist())
        except (BadZipFile, NotImplementedError, ValueError):
            raise self.error(
                "is damaged, or is not an office file" if data else "is empty"
            ) from None
        if size > MAX_BYTES:
            raise self.error(f"unpacks to more than {MAX_BYTES // 10**6} MB; split it")
        return data

    def read_text(self, max_bytes: int = MAX_BYTES) -> str:
        """Returns the decoded input, with its line ends unchanged."""
        text = self.decode(self.read_bytes(max_bytes))
        if not text or text.isspace():
            raise self.error("is empty")
        return text

    def iter_lines(self) -> Iterator[str | InputError]:
        """Yields each line as it arrives, or its decoding error."""
        head = self.stream.peek()
        if b"\0" in head and not _STARTS_AS_ASCII.match(head):
            # Binary, which is one error, or UTF-16, where a newline's byte can be half a character.
            yield from self.read_text().split("\n")
            return
        for number, data in enumerate(iter(lambda: self.stream.readline(MAX_BYTES), b""), 1):
            if len(data) == MAX_BYTES:
                raise self.error(f"is longer than {MAX_BYTES // 10**6} MB", number)
            try:
                yield self.decode(data, number)
            except InputError as error:
                yield error

    def decode(self, data: bytes, line: int | None = None) -> str:
        """Decodes `data`, which is the input or its `line`."""
        if not (encoding := self.encoding or _detect_encoding(data)):
            cause = "is binary, or not in UTF-8, UTF-16 or Windows-1252 (then pass --encoding)"
            raise self.error(cause, line)
        try:
            text = data.decode(encoding)
        except UnicodeError as error:
            raise self.error(f"is not in {encoding} ({error}); check --encoding", line) from None
        if _is_binary(text):
            raise self.error("is binary, not text (or it needs --encoding)", line)
        return text.removeprefix(_BOM)


class PeekableStream(io.RawIOBase):
    """A pipe whose first read waits for enough bytes to tell the format by, and no longer."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream, self._min_bytes = stream, _SIGNATURE_BYTES

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = b""
        while more := self._stream.read1(len(buffer) - len(data)):
            data += more
            if len(data.strip()) >= self._min_bytes:
                break
        self._min_bytes = 0
        buffer[: len(data)] = data
        return len(data)


def read_member(archive: "ZipFile", name: str) -> bytes:
    """Returns the member `name`, decompressed only up to its declared size."""
    with archive.open(name) as stream:
        return stream.read(archive.getinfo(name).file_size)


def _detect_encoding(data: bytes) -> str | None:
    # The detector is statistical, and takes valid UTF-8 with colour codes in it for Windows-1252.
    with suppress(UnicodeDecodeError):
        if not _is_binary(data.decode()):
            return "utf-8"
    from charset_normalizer import from_bytes

    # Any short text can pass for Chinese in UTF-16. Real UTF-16 has a BOM or zero bytes.
    is_wide = b"\0" in data or data.startswith((b"\xff\xfe", b"\xfe\xff"))
    candidates = [name for name in _DETECTED_ENCODINGS if is_wide or "16" not in name]
    match = from_bytes(data, cp_isolation=candidates, preemptive_behaviour=False).best()
    return match.encoding if match else None


def _is_binary(text: str) -> bool:
    """Exports from databases leave a NUL here and there in what is still text."""
    return text.count("\0") > max(1, len(text) * _MAX_NUL_FRACTION)


def check_encoding(encoding: str) -> None:
    """Raises UsageError unless the name is that of a text encoding."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise UsageError(
            f"{encoding!r} is not an encoding: expected one such as utf-8, latin-1 or cp1250"
        ) from None
