"""JSON Lines: one document a line. A `.json` file can also hold one document, or a list of them."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from timeloom.document import DOCUMENT_DATE, FORMAT, Document, Event, Mention, Time
from timeloom.errors import InputError
from timeloom.formats.checks import DefectLog, FormatError, check_length, remove_dangling_references
from timeloom.formats.source import Source
from timeloom.formats.times import fill_bounds, parse_document_date
from timeloom.headers import list_timestamps
from timeloom.reasoner.intervals import parse_timestamp
from timeloom.values import ZONE

_MULTILINE_JSON = re.compile(r'\[\s*[{\]]|\{[ \t]*\r?\n\s*"')
_NATIVE_KEYS = (
    *("origin", "quoted", "places", "blocks", "reference_event"),
    *("message", "appointment", "latest_date"),
)
_MentionT = TypeVar("_MentionT", bound=Mention)


def encode(document: Document) -> bytes:
    line = msgspec.json.encode(document)
    # JSON allows these three unescaped, but many programs treat them as line breaks.
    for end in "\x85\u2028\u2029":
        line = line.replace(end.encode(), b"\\u%04x" % ord(end))
    return line + b"\n"


def decode(line: str, default_id: str) -> Document:
    """Parses one line. Raises FormatError if it is not a valid document."""
    return _convert_document(_decode_json(line), default_id)


def read(source: Source) -> Iterator[Document | InputError]:
    """Yields a document or an error for each line."""
    if _MULTILINE_JSON.match(source.peek_text()):
        yield from _read_json(source)
        return
    is_empty = True
    for number, line in enumerate(source.iter_lines(), 1):
        if isinstance(line, InputError):
            yield line
        elif not line.strip():
            continue
        else:
            try:
                yield decode(line, f"{source.id}-{number}")
            except FormatError as error:
                yield source.error(str(error), number)
        is_empty = False
    if is_empty:
        raise source.error("is empty")


def _read_json(source: Source) -> Iterator[Document | InputError]:
    try:
        content = _decode_json(source.read_text())
    except FormatError as error:
        raise source.error(f"{error}; expected one document a line, or one list") from None
    if content == []:
        raise source.error("is empty")
    for number, fields in enumerate(content if isinstance(content, list) else [content], 1):
        try:
            yield _convert_document(fields, f"{source.id}-{number}")
        except FormatError as error:
            yield source.error(f"document {number}: {error}")


def _decode_json(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except RecursionError:
        raise FormatError("has lists or objects nested too deep to read") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        raise FormatError(f"is not valid JSON: {cause}") from None


def _convert_document(fields: Any, default_id: str) -> Document:
    if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
        raise FormatError('has no text: expected an object such as {"text": "She left."}')
    # Tables exported as JSON have null or "" for a missing value, and integer ids.
    fields = {
        key: value for key, value in fields.items() if key == "text" or value not in (None, "")
    }
    # Records without "format" come from other programs, where these keys mean other things.
    if "format" not in fields:
        foreign = (
            _NATIVE_KEYS if isinstance(fields.get("author"), str) else (*_NATIVE_KEYS, "author")
        )
        fields = {key: value for key, value in fields.items() if key not in foreign}
    if type(fields.setdefault("id", default_id)) is int:
        fields["id"] = str(fields["id"])
    if fields.get("format", FORMAT) != FORMAT:
        raise FormatError(f"is in format {fields['format']!r}, and this version reads {FORMAT}")
    try:
        return _validate_document(msgspec.convert(fields, Document, strict=False))
    except msgspec.ValidationError as error:
        raise FormatError(f"is not a document: {error}") from None


def _validate_document(document: Document) -> Document:
    check_length(len(document.text))
    ids: set[str] = set()
    for mention in (*document.times, *document.events, *document.signals):
        _check_span(mention, document.text)
        if mention.id in ids or not mention.id:
            raise FormatError(f"the id {mention.id!r} is empty or used twice")
        if mention.id == DOCUMENT_DATE and not isinstance(mention, Time):
            raise FormatError(f"the id {DOCUMENT_DATE!r} is kept for the document's date")
        if isinstance(mention, Time | Event):
            _check_bounds(mention)
        ids.add(mention.id)
    _check_blocks(document)
    for timestamp in filter(None, list_timestamps(document)):
        parse_document_date(timestamp)
    document = replace(
        document,
        date=document.date and parse_document_date(document.date),
        places=tuple(sorted(document.places, key=lambda location: location.start)),
        times=_sort_mentions(tuple(map(fill_bounds, document.times))),
        events=_sort_mentions(document.events),
        signals=_sort_mentions(document.signals),
    )
    return remove_dangling_references(document, DefectLog())


def _check_span(mention: Mention, text: str) -> None:
    clause = mention.clause if isinstance(mention, Event) else ()
    for start, end in ((mention.start, mention.end), *clause):
        if not 0 <= start <= end <= len(text):
            raise FormatError(
                f"{mention.id} is at {start}:{end}, but the text has {len(text)} characters"
            )
    if (actual := text[mention.start : mention.end]) != mention.text:
        raise FormatError(
            f"{mention.id} is {mention.text[:40]!r}, but the text at {mention.start}:{mention.end}"
            f" is {actual[:40]!r}; offsets count code points"
        )


def _check_blocks(document: Document) -> None:
    previous_end = 0
    for block in document.blocks:
        if not previous_end <= block.start <= block.end <= len(document.text):
            raise FormatError(
                f"has a block at {block.start}:{block.end}: expected sorted, disjoint blocks"
                f" within the text's {len(document.text)} characters"
            )
        previous_end = block.end


def _check_bounds(mention: Time | Event) -> None:
    for bound in (mention.earliest, mention.latest):
        if bound is not None and not parse_timestamp(bound):
            raise FormatError(
                f"{mention.id} has the bound {bound[:40]!r}: expected one like 2024-03-06T00:00:00"
            )
    if isinstance(mention, Time) and mention.zone and not re.fullmatch(ZONE, mention.zone):
        raise FormatError(
            f"{mention.id} has the zone {mention.zone[:40]!r}: expected one like +01:00"
        )


def _sort_mentions(mentions: tuple[_MentionT, ...]) -> tuple[_MentionT, ...]:
    return tuple(sorted(mentions, key=lambda mention: mention.start))
