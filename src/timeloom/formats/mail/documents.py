"""Builds the documents of a mail, whatever file format it came from."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from msgspec import structs

from timeloom.blocks import detect_blocks
from timeloom.document import BlockKind, Document, Message
from timeloom.errors import InputError
from timeloom.formats.builder import TextBuilder
from timeloom.formats.catalogue import get_suffix, read_source
from timeloom.formats.checks import FormatError, check_length
from timeloom.formats.dates import get_locale_order
from timeloom.formats.mail.quotes import Section, split_body
from timeloom.formats.source import MAX_DEPTH, Source
from timeloom.headers import format_header, split_mailbox

_SIGNATURE = re.compile(r"^--\n((?:.*\n){0,11}.*)\Z", re.MULTILINE)
_DEVICE_LINE = re.compile(r"^((?:Sent from my|Get Outlook for) .{1,40})$", re.MULTILINE)
_SENTENCE = re.compile(r"\b[a-zà-ÿ]+ \S+[.!?](\s|$)")
_DISCLAIMER = re.compile(
    r"(?=.*\b(intended (only |solely )?(for|recipient)|receiv.{1,50}in error))"
    r".{0,60}?\b(this|the information (contained )?in this) (e-?mail|message|communication)\b"
    r".*\b(confidential|privileged)",
    re.IGNORECASE | re.DOTALL,
)
_MAX_DISCLAIMER_LENGTH = 2000
_WORD = re.compile(r"[^\W_]+")
Results = Iterator[Document | InputError]


@dataclass
class Attachment:
    """`content` is a file's bytes, or a function that parses an attached mail."""

    name: str
    content: "bytes | Callable[[], Mail]"
    # The suffix of its media type, for a name that has none.
    default_suffix: str = ""
    encoding: str | None = None


@dataclass
class Mail:
    """A parsed mail. `bodies` are alternative renderings, with ">" before each quoted line."""

    message: Message
    bodies: list[str]
    attachments: list[Attachment] = field(default_factory=list)
    notes: tuple[str, ...] = ()


def read_mail(parse: Callable[[], Mail], source: Source) -> Results:
    """Yields the mail that `parse` returns, the messages that it quotes and its attachments."""
    try:
        if source.depth > MAX_DEPTH:
            raise source.error(f"is nested in more than {MAX_DEPTH} mails or archives")
        mail = parse()
        yield from _iter_messages(mail, source)
        yield from _iter_attachments(mail, source)
    except InputError as error:
        yield error
    except FormatError as error:
        yield source.error(str(error))
    # The standard library's parser raises these for malformed headers.
    except (RecursionError, LookupError, AttributeError, ValueError, TypeError, OverflowError):
        yield source.error("is a damaged mail")


def start_document(
    message: Message | None, attachment_names: list[str], citation: str | None = None
) -> TextBuilder:
    """Returns a builder that holds the header line and the subject of `message`."""
    builder = TextBuilder()
    if message:
        header = format_header(message, attachment_names)
        builder.add_block(header, citation or "header", "boilerplate")
        if subject := message.subject:
            # The builder would skip a subject of invisible characters, and shift the blocks.
            is_visible = any(map(str.isprintable, subject.replace(" ", "")))
            builder.add_block(subject if is_visible else "–", citation or "subject", "paragraph")
    return builder


def finish_document(
    builder: TextBuilder, section: Section, source: Source, is_quoted: bool
) -> Document:
    """Returns the text of `builder` with the metadata of `section`."""
    message = section.message
    date = message and message.sent and message.sent[: len("2024-03-06T14:30")]
    name, address = split_mailbox((message and message.sender) or "")
    return structs.replace(
        builder.build_document(source),
        date=date or None,
        date_source="mail header" if date else None,
        author=name or address or None,
        quoted=is_quoted,
        message=message,
        notes=section.notes,
    )


def _iter_messages(mail: Mail, source: Source) -> Iterator[Document]:
    outer, *quoted = _split_bodies(mail, get_locale_order(source.locale))
    names = [attachment.name for attachment in mail.attachments]
    yield _build_document(outer, source, names, is_quoted=False)
    # Numbering those without text last keeps the ids of the others.
    with_text = [section for section in quoted if any(section.lines)]
    without_text = [s for s in quoted if not any(s.lines) and s.message and s.message.sender]
    for number, section in enumerate([*with_text, *without_text], 1):
        part = source.make_part(f"quote{number}", f"quoted message {number}")
        yield _build_document(section, part, [], is_quoted=True)


def _split_bodies(mail: Mail, order: str | None) -> list[Section]:
    """Splits the first body, and adds each paragraph that only another rendering has."""
    first_body, *other_bodies = mail.bodies or [""]
    check_length(len(first_body))
    sections = split_body(first_body, Section(mail.message, mail.notes), order)
    known_words = set(_WORD.findall(first_body.lower())) if other_bodies else set()
    for body in other_bodies:
        check_length(len(body))
        words = set(_WORD.findall(body.lower()))
        if not _has_new_words(words, known_words):
            continue
        for index, section in enumerate(split_body(body, Section(mail.message), order)):
            section.lines = [
                line
                for paragraph in "\n".join(section.lines).split("\n\n")
                if _has_new_words(set(_WORD.findall(paragraph.lower())), known_words)
                for line in ("", *paragraph.split("\n"))
            ]
            if not index:
                sections[0].lines += section.lines
            elif section.lines:
                sections.append(section)
        known_words |= words
    return sections


def _has_new_words(words: set[str], known_words: set[str]) -> bool:
    """One new word can be an artifact of rendering, unless it is a number."""
    new_words = words - known_words
    return len(new_words) > 1 or any(map(str.isdigit, new_words))


def _build_document(
    section: Section, source: Source, attachment_names: list[str], is_quoted: bool
) -> Document:
    builder = start_document(section.message, attachment_names)
    paragraphs = (pair for pair in _iter_paragraphs(section.lines) if pair[0].strip())
    for number, (text, kind) in enumerate(paragraphs, 1):
        builder.add_block(text, f"para. {number}", kind)
    return finish_document(builder, section, source, is_quoted)


def _iter_paragraphs(lines: list[str]) -> Iterator[tuple[str, BlockKind | None]]:
    """Yields each paragraph, with the kind "boilerplate" for a signature or a legal footer."""
    body, *signature = _SIGNATURE.split("\n".join(lines).strip())
    for paragraph in re.split(r"\n{2,}", body):
        for index, text in enumerate(_DEVICE_LINE.split(paragraph)):
            is_device_line = index % 2 and not _SENTENCE.search(text)
            yield text, "boilerplate" if is_device_line or _is_disclaimer(text) else None
    # People also write "--" above a list or between two points, or go on below their signature.
    for text in re.split(r"\n{2,}|\n--\n", signature[0]) if signature else ():
        is_content = _SENTENCE.search(text) or any(
            block.kind == "list_item" for block in detect_blocks(text)
        )
        yield text, None if is_content and not _is_disclaimer(text) else "boilerplate"


def _is_disclaimer(text: str) -> bool:
    return len(text) <= _MAX_DISCLAIMER_LENGTH and bool(_DISCLAIMER.match(text))


def _iter_attachments(mail: Mail, source: Source) -> Results:
    used_ids: set[str] = set()
    for attachment in mail.attachments:
        ids = (f"{attachment.name}-{n}" if n > 1 else attachment.name for n in count(1))
        used_ids.add(id := next(id for id in ids if id not in used_ids))
        part = replace(source.make_part(id, f"attachment {id}"), depth=source.depth + 1)
        if isinstance(attachment.content, bytes):
            results = read_source(
                replace(
                    part,
                    suffix=get_suffix(Path(attachment.name)) or attachment.default_suffix,
                    stream=io.BufferedReader(io.BytesIO(attachment.content)),
                    encoding=attachment.encoding or source.encoding,
                )
            )
        else:
            results = read_mail(attachment.content, part)
        for result in results:
            if isinstance(result, Document) and not (result.date or result.latest_date):
                result = structs.replace(result, latest_date=mail.message.sent)
            yield result
