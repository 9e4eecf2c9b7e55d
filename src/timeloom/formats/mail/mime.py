"""Parses a mail in MIME format."""

import re
from collections.abc import Iterator
from email import message_from_bytes
from email.header import decode_header
from email.message import Message as Part
from email.policy import Compat32
from email.utils import collapse_rfc2231_value
from functools import partial
from mimetypes import guess_extension

from timeloom.document import Message
from timeloom.formats.charsets import decode_labeled
from timeloom.formats.checks import FormatError
from timeloom.formats.dates import get_locale_order
from timeloom.formats.mail.addresses import parse_mailbox, parse_mailboxes
from timeloom.formats.mail.documents import Attachment, Mail
from timeloom.formats.mail.timestamps import parse_timestamp
from timeloom.formats.source import Source

_MAIL_TYPES = ("message/rfc822", "message/global")
_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_METADATA_TYPE = re.compile(r".*-signature|text/(x-)?vcard|message/(delivery-status|disposition.*)")
_SUFFIXES = {"text/calendar": ".ics", "application/ics": ".ics", "application/octet-stream": ""}
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.I)
_MAX_HEADER_LENGTH = 4000
_MAX_RECIPIENTS_LENGTH = 100_000


class _RawHeaderPolicy(Compat32):
    """Leaves headers unparsed. The default policy takes quadratic time for each access."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value[
            : _MAX_RECIPIENTS_LENGTH if name.lower() in ("to", "cc") else _MAX_HEADER_LENGTH
        ]


def parse_parts(data: bytes) -> Part:
    """Returns the tree of a mail's parts."""
    try:
        return message_from_bytes(re.sub(rb"\r(?!\n)", b"\n", data), policy=_RawHeaderPolicy())
    except RecursionError:
        raise FormatError("has parts nested too deep to read") from None


def parse_mail(data: bytes, source: Source) -> Mail:
    """Parses the bytes of one mail. Raises FormatError if it is none, or is encrypted."""
    return _convert_mail(parse_parts(data), source)


def parse_headers(root: Part, source: Source) -> tuple[Message, tuple[str, ...]]:
    """Returns the metadata in the headers of `root`, and notes on an unreadable date."""
    sent, notes = parse_timestamp(_get_header(root, "Date"), get_locale_order(source.locale))
    lists = (value for name in ("To", "Cc", "Bcc") for value in root.get_all(name, ()))
    mailboxes = (mailbox for value in lists for mailbox in parse_mailboxes(_unfold_header(value)))
    recipients = (parse_mailbox(_decode_words(mailbox)) for mailbox in mailboxes)
    message = Message(
        sender=parse_mailbox(_get_header(root, "From")),
        recipients=tuple(dict.fromkeys(filter(None, recipients))),
        subject=_get_header(root, "Subject") or None,
        sent=sent,
    )
    return message, notes


def parse_content(root: Part, source: Source) -> tuple[list[str], list[Attachment]]:
    """Returns the renderings of the body of `root`, and its attachments."""
    if root.get_content_type() in _ENCRYPTED_TYPES:
        raise FormatError("is encrypted; save a decrypted copy")
    attachments: list[Attachment] = []
    for part in filter(_is_attachment, _iter_leaves(root)):
        attachment = _make_attachment(part, source)
        # An invitation is often both an alternative and a file.
        is_calendar = attachment.default_suffix == ".ics"
        if not (is_calendar and any(_is_copy(attachment, other) for other in attachments[-3:])):
            attachments.append(attachment)
    return _render_bodies(root, source), attachments


def render_html(markup: str) -> str:
    """Returns the visible lines of an HTML body, with ">" before each quoted one."""
    from timeloom.formats.html.content import flatten_html
    from timeloom.formats.html.tree import parse_html

    return flatten_html(parse_html(markup)) if markup.strip() else ""


def _convert_mail(root: Part, source: Source) -> Mail:
    if not any(name in root for name in ("From", "Date", "Subject", "To")):
        cause = "is not a mail: it has no From, To, Date or Subject header"
        raise FormatError(cause if len(root) or root.get_payload() else "is empty")
    message, notes = parse_headers(root, source)
    return Mail(message, *parse_content(root, source), notes)


def _get_header(part: Part, name: str) -> str:
    return _decode_words(_unfold_header(part.get(name, "")))


def _unfold_header(value: str) -> str:
    """The parser keeps non-ASCII bytes as surrogates."""
    data = value.encode(errors="surrogateescape")
    return " ".join((decode_labeled(data, "utf-8") or data.decode("cp1252", "replace")).split())


def _decode_words(value: str) -> str:
    """Decodes RFC 2047's encoded words."""

    def decode_match(match: re.Match[str]) -> str:
        try:
            pieces = decode_header(match[0])
        except Exception:  # Bad base64 raises an error that is not a ValueError.
            return match[0]
        return "".join(
            decode_labeled(data, charset or "ascii", "replace") or "" for data, charset in pieces
        )

    return " ".join(_ENCODED_WORDS.sub(decode_match, value).split())


def _list_children(part: Part) -> list[Part]:
    if part.get_content_maintype() != "multipart":
        return []
    if not part.is_multipart():
        # Its boundary is missing, so all of it is text.
        part.set_type("text/plain")
    return [child for child in part.get_payload() if isinstance(child, Part)]


def _iter_leaves(part: Part) -> Iterator[Part]:
    for child in _list_children(part):
        yield from _iter_leaves(child)
    if part.get_content_maintype() != "multipart":
        yield part


def _render_bodies(part: Part, source: Source) -> list[str]:
    """Returns one text for each choice among the alternatives in `part`."""
    children = (_render_bodies(child, source) for child in _list_children(part))
    renderings = list(filter(None, children))
    if part.get_content_type() == "multipart/alternative":
        return [body for bodies in renderings for body in bodies]
    if renderings:
        indices = (0, -1) if any(len(bodies) > 1 for bodies in renderings) else (0,)
        return ["\n\n".join(bodies[index] for bodies in renderings) for index in indices]
    body = _render_body(part, source) if _is_body(part) else ""
    return [body] if body.strip() else []


def _render_body(part: Part, source: Source) -> str:
    text = _decode_text(part) or source.decode(_get_bytes(part))
    if part.get_content_subtype() == "html":
        return render_html(text)
    if _get_parameter(part, "format") == "flowed":
        return _join_flowed_lines(text, _get_parameter(part, "delsp") == "yes")
    return text


def _join_flowed_lines(text: str, deletes_space: bool) -> str:
    """Joins the lines that end in a space, within one quotation depth (RFC 3676)."""
    pieces: list[str] = []
    open_depth = None
    for line in text.splitlines():
        depth = len(line) - len(content := line.lstrip(">"))
        content = content.removeprefix(" ")
        is_signature_mark = content == "-- "
        if depth != open_depth or is_signature_mark or not content:
            pieces.append(f"\n{'>' * depth} ")
        open_depth = depth if content.endswith(" ") and not is_signature_mark else None
        pieces.append(content[:-1] if deletes_space and open_depth is not None else content)
    return "".join(pieces)


def _get_parameter(part: Part, name: str) -> str:
    return collapse_rfc2231_value(part.get_param(name, "")).lower()


def _is_body(part: Part) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and part.get_content_disposition() != "attachment" and not part.get_filename()


def _is_attachment(part: Part) -> bool:
    """An image that the body displays is usually a logo."""
    is_embedded = part.get_content_maintype() == "image" and "Content-ID" in part
    if _is_body(part) or (is_embedded and part.get_content_disposition() != "attachment"):
        return False
    return not _METADATA_TYPE.fullmatch(part.get_content_type())


def _make_attachment(part: Part, source: Source) -> Attachment:
    media_type = part.get_content_type()
    name = _decode_words(_unfold_header(part.get_filename() or ""))
    if media_type in _MAIL_TYPES:
        return Attachment(name or "attachment.eml", partial(_parse_attached_mail, part, source))
    suffix = _SUFFIXES.get(media_type, guess_extension(media_type) or "")
    name = name or ("invitation.ics" if suffix == ".ics" else f"attachment{suffix}")
    if part.get_content_maintype() == "text" and part.get_content_charset():
        text = _decode_text(part)
        if text is not None:
            return Attachment(name, text.encode(), suffix, "utf-8")
    return Attachment(name, _get_bytes(part), suffix)


def _is_copy(first: Attachment, second: Attachment) -> bool:
    contents = [a.content.split() for a in (first, second) if isinstance(a.content, bytes)]
    return len(contents) == 2 and contents[0] == contents[1]


def _parse_attached_mail(part: Part, source: Source) -> Mail:
    inner = part.get_payload(0)
    assert isinstance(inner, Part)
    # The library takes a mail in base64, which RFC 6532 allows, for a body without headers.
    if not len(inner) and _get_header(part, "Content-Transfer-Encoding").lower() == "base64":
        inner["Content-Transfer-Encoding"] = "base64"
        inner = parse_parts(_get_bytes(inner))
    return _convert_mail(inner, source)


def _get_bytes(part: Part) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _decode_text(part: Part) -> str | None:
    """Returns None if the part names no charset, or is not in the one that it names."""
    charset = part.get_content_charset("us-ascii")
    # Clients label any text as ASCII, so its real encoding has to be detected.
    data = _get_bytes(part)
    return None if "ascii" in charset and not data.isascii() else decode_labeled(data, charset)
