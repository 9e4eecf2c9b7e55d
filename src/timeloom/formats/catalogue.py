"""The formats that Timeloom knows. A new one is a module with a `read` function and a line here."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import cast

from timeloom.document import Document
from timeloom.errors import InputError, cause_of
from timeloom.formats.checks import FormatError
from timeloom.formats.source import Source

# A reader raises the error that ends a file, and yields one that spoils a single document.
Reader = Callable[[Source], Iterator[Document | InputError]]


@dataclass(frozen=True)
class Format:
    """A kind of input file."""

    module: str
    suffixes: tuple[str, ...]
    # How such a file begins, for standard input and for names without a suffix.
    opening: str | None = None
    holds_annotations: bool = False
    holds_many: bool = False

    @property
    def is_isolated(self) -> bool:
        """The other readers stream text through memory-safe code, and need no subprocess."""
        return not self.holds_annotations and self.module != "plain"

    def load_reader(self) -> Reader:
        """Imported on first use, so that a run pays only for the libraries of its own inputs."""
        return cast(Reader, import_module(f"timeloom.formats.{self.module}").read)


STORE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
_MAIL_HEADER = r"(Received|Return-Path|Message-I[Dd]|MIME-Version|Delivered-To): "
FORMATS = (
    Format("html.reader", (".html", ".htm", ".xhtml"), r"(?i)<!DOCTYPE html|<html"),
    Format(
        "timeml.reader",
        (".tml", ".xml", ".te3input"),
        opening=r"<\?xml|<(!DOCTYPE )?TimeML",
        holds_annotations=True,
    ),
    Format(
        "jsonl",
        (".jsonl", ".ndjson", ".json"),
        opening=r'(\[\s*)?\{\s*"',
        holds_annotations=True,
        holds_many=True,
    ),
    Format("store", STORE_SUFFIXES, "SQLite format 3", holds_annotations=True, holds_many=True),
    Format("brat", (".ann",), holds_annotations=True),
    Format("pdf.reader", (".pdf",), "%PDF-"),
    Format("opendocument", (".odt",), r"(?s)PK\x03\x04.{0,40}mimetype.{0,40}opendocument\.text"),
    Format("word.reader", (".docx",), "PK\x03\x04"),
    Format("image", (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp")),
    Format("powerpoint", (".pptx",)),
    Format("rtf", (".rtf",), r"\{\\rtf"),
    Format(
        "mail.reader",
        (".eml", ".mbox", ".mbx"),
        opening=rf"From \S+ +\w{{3}} \w{{3}} |([\w-]+: .*\n([ \t].*\n)*)*{_MAIL_HEADER}",
        holds_many=True,
    ),
    Format("mail.outlook", (".msg",), holds_many=True),
    Format("invitations", (".ics", ".ical"), "(?i)BEGIN:VCALENDAR", holds_many=True),
    Format("archive", (".zip",), holds_many=True),
    Format("table", (".csv", ".tsv", ".xlsx", ".xls", ".ods"), holds_many=True),
    Format("markdown", (".md", ".markdown")),
    Format("plain", (".txt", ".text", ".log"), opening=""),
)
BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes}
_SAVE_AS = {".doc": ".docx", ".pages": ".docx", ".ppt": ".pptx", ".odp": ".pptx"}
_SAVE_AS |= {".pst": ".mbox", ".ost": ".mbox", ".heic": ".jpg"}


def read_source(source: Source) -> Iterator[Document | InputError]:
    """The documents of an input in any format, and what is wrong with it."""
    try:
        format = _detect_format(source)
    except InputError as error:
        yield error
        return
    if not format.is_isolated:
        yield from _run_reader(source)
    else:
        from timeloom.formats.isolation import read_isolated

        results = read_isolated(_run_reader, source)
        # A caller that stops at the first document would otherwise cost a new subprocess.
        yield from results if format.holds_many else list(results)


def _run_reader(source: Source) -> Iterator[Document | InputError]:
    try:
        yield from _detect_format(source).load_reader()(source)
    except FormatError as error:
        yield source.error(str(error))
    except InputError as error:
        yield error
    except (OSError, ImportError):
        raise
    except MemoryError as error:
        yield source.error(cause_of(error))
    except Exception as error:  # A library can raise anything at a damaged file.
        yield source.error(f"is damaged, or can't be read ({cause_of(error)})")


def get_suffix(file: PurePath) -> str:
    """The end of a name that says its type. "APW19980807.0261" and "Dr. Lee" have none."""
    return file.suffix.lower() if re.fullmatch(r"\.[A-Za-z]\w*", file.suffix) else ""


def _detect_format(source: Source) -> Format:
    """The format that a file's suffix names, or else the first that its opening fits."""
    if source.suffix in BY_SUFFIX:
        return BY_SUFFIX[source.suffix]
    if source.suffix:
        raise source.error(f"can't read {source.suffix} files; {_get_advice(source.suffix)}")
    opening = source.peek_text()
    return next(f for f in FORMATS if f.opening is not None and re.match(f.opening, opening))


def _get_advice(suffix: str) -> str:
    if suffix in (".7z", ".rar", ".tar", ".gz", ".tgz"):
        return "unpack it first"
    return f"save it as {_SAVE_AS.get(suffix, '.txt, .pdf, .docx, .html, .eml or .csv')}"
