"""Outlook's `.msg` files: mails, meeting requests and appointments."""

import io
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from msgspec.structs import replace
from olefile import OleFileIO, isOleFile
from oxmsg.domain.encodings import encoding_from_codepage
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from timeloom.document import Message
from timeloom.formats.charsets import decode_labeled
from timeloom.formats.checks import FormatError, check_length
from timeloom.formats.mail import mime
from timeloom.formats.mail.addresses import parse_mailbox, parse_mailboxes
from timeloom.formats.mail.documents import Attachment, Mail, Results, read_mail
from timeloom.formats.source import Source

# Property ids, from Microsoft's [MS-OXPROPS].
_CLASS, _SUBJECT, _TRANSPORT_HEADERS = 0x001A, 0x0037, 0x007D
_SUBMIT_TIME, _DELIVERY_TIME, _START_DATE, _END_DATE = 0x0039, 0x0E06, 0x0060, 0x0061
_BODY, _COMPRESSED_RTF, _HTML = 0x1000, 0x1009, 0x1013
_INTERNET_CODEPAGE, _MESSAGE_CODEPAGE, _FLAGS = 0x3FDE, 0x3FFD, 0x0E07
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)
_DISPLAY_NAME, _RECIPIENT_ADDRESSES, _DISPLAY_TO = 0x3001, (0x39FE, 0x3003), 0x0E04
_ATTACHMENT_DATA, _FILE_NAMES, _MEDIA_TYPE = 0x3701, (0x3707, 0x3704, 0x3001), 0x370E
_CONTENT_ID, _ATTACHMENT_FLAGS, _HIDDEN = 0x3712, 0x3714, 0x7FFE
_UNSENT_FLAG, _RENDERED_IN_BODY_FLAG = 8, 4
# The sizes of the header of the property stream, from [MS-OXMSG].
_ROOT_HEADER_BYTES, _EMBEDDED_HEADER_BYTES, _CHILD_HEADER_BYTES = 32, 24, 8
# Outlook writes the years 1601 and 4501 for no date.
_VALID_YEARS = range(1602, 4500)


class _Item:
    """A message, recipient or attachment. The library's own classes fail on one bad string."""

    def __init__(self, storage: Storage, header_size: int, charset: str = "cp1252") -> None:
        self.storage, self.properties = storage, Properties(storage, header_size)
        self._streams = {stream.name.upper(): stream.bytes_ for stream in storage.streams}
        self.charset = self.get_charset(_MESSAGE_CODEPAGE) or charset

    def get_charset(self, id: int) -> str | None:
        try:
            codepage = self.properties.int_prop_value(id)
            return encoding_from_codepage(codepage) if codepage else None
        except Exception:  # The library has error classes of its own for unknown code pages.
            return None

    def get_bytes(self, id: int, type: int = 0x0102) -> bytes:
        return self._streams.get(f"__SUBSTG1.0_{id:04X}{type:04X}", b"")

    def get_text(self, *ids: int, charset: str | None = None) -> str:
        """Returns the first of the string properties `ids` that is not blank."""
        for id in ids:
            text = self.get_bytes(id, 0x001F).decode("utf-16-le", "replace")
            text = text or self.decode_text(self.get_bytes(id, 0x001E), charset)
            if text := text.replace("\0", "").strip():
                return text
        return ""

    def decode_text(self, data: bytes, charset: str | None) -> str:
        text = charset and decode_labeled(data, charset)
        return text or decode_labeled(data, self.charset, "replace") or ""

    def get_time(self, *ids: int) -> datetime | None:
        for id in ids:
            try:
                moment = self.properties.date_prop_value(id)
            except OverflowError:
                continue
            if moment and moment.year in _VALID_YEARS:
                return moment
        return None

    def get_mailbox(self, name_ids: tuple[int, ...], address_ids: tuple[int, ...]) -> str | None:
        """An Exchange address, which has no "@", is left out."""
        address = next((text for id in address_ids if "@" in (text := self.get_text(id))), "")
        name = self.get_text(*name_ids)
        return parse_mailbox(f"{name} <{address}>" if address else name)

    def iter_children(self, storages: Iterator[Storage]) -> Iterator["_Item"]:
        return (_Item(storage, _CHILD_HEADER_BYTES, self.charset) for storage in storages)


def read(source: Source) -> Results:
    """Yields the message, the messages that it quotes and its attachments."""
    if not isOleFile(data=(data := source.read_bytes()).ljust(2048)):
        raise source.error("is not an Outlook message" if data else "is empty")
    try:
        with OleFileIO(io.BytesIO(data)) as file:
            storage = Storage.from_ole(file)
    except OSError:
        raise source.error("is a damaged Outlook message") from None
    yield from read_mail(partial(_convert_mail, storage, _ROOT_HEADER_BYTES, source), source)


def _convert_mail(storage: Storage, header_size: int, source: Source) -> Mail:
    if not any(stream.name == "__properties_version1.0" for stream in storage.streams):
        raise FormatError("is not an Outlook message")
    item = _Item(storage, header_size)
    message = _get_message(item, source)
    mail = Mail(message, _list_bodies(item))
    if not item.get_time(_SUBMIT_TIME, _DELIVERY_TIME) and not message.sent:
        mail.notes = ("has no time of sending, and may be a draft",)
    for child in item.iter_children(storage.iter_attachment_storages()):
        _add_attachment(mail, child, item.get_text(_CLASS), source)
    if invitation := _make_invitation(item):
        mail.attachments.append(invitation)
    return mail


def _get_message(item: _Item, source: Source) -> Message:
    """Only the transport headers have the sender's zone. The properties are in UTC, written "Z"."""
    # Exchange puts a line that is no header first.
    headers = item.get_text(_TRANSPORT_HEADERS).removeprefix(
        "Microsoft Mail Internet Headers Version 2.0"
    )
    message, _ = mime.parse_headers(mime.parse_parts(headers.lstrip().encode()), source)
    is_draft = (item.properties.int_prop_value(_FLAGS) or 0) & _UNSENT_FLAG
    moment = item.get_time(_SUBMIT_TIME) or (None if is_draft else item.get_time(_DELIVERY_TIME))
    children = item.iter_children(item.storage.iter_recipient_storages())
    mailboxes = (child.get_mailbox((_DISPLAY_NAME,), _RECIPIENT_ADDRESSES) for child in children)
    recipients = tuple(dict.fromkeys(filter(None, mailboxes)))
    return replace(
        message,
        sender=message.sender or item.get_mailbox(_SENDER_NAMES, _SENDER_ADDRESSES),
        recipients=recipients or message.recipients or parse_mailboxes(item.get_text(_DISPLAY_TO)),
        subject=" ".join(item.get_text(_SUBJECT).split()) or message.subject,
        sent=message.sent or (f"{moment:%Y-%m-%dT%H:%M:%S}Z" if moment else None),
    )


def _list_bodies(item: _Item) -> list[str]:
    charset = item.get_charset(_INTERNET_CODEPAGE)
    markup = item.decode_text(item.get_bytes(_HTML), charset) or item.get_text(
        _HTML, charset=charset
    )
    bodies = [item.get_text(_BODY, charset=charset), mime.render_html(markup.replace("\0", ""))]
    if not any(bodies) and (compressed := item.get_bytes(_COMPRESSED_RTF)):
        from compressed_rtf import decompress
        from striprtf.striprtf import rtf_to_text

        # The second field of the header is the uncompressed size.
        check_length(int.from_bytes(compressed[4:8], "little") // 4)
        bodies = [rtf_to_text(decompress(compressed).decode("latin-1"), errors="replace")]
    return [body.replace("\0", "") for body in bodies if body.strip()]


def _add_attachment(mail: Mail, item: _Item, message_class: str, source: Source) -> None:
    name, data = item.get_text(*_FILE_NAMES) or "attachment", item.get_bytes(_ATTACHMENT_DATA)
    embedded = next((s for s in item.storage.storages if s.name.endswith("3701000D")), None)
    if embedded:
        parse = partial(_convert_mail, embedded, _EMBEDDED_HEADER_BYTES, source)
        mail.attachments.append(Attachment(name, parse))
    elif message_class.lower().endswith(".multipartsigned"):
        # The one attachment of a signed mail is its whole MIME content.
        bodies, attachments = mime.parse_content(mime.parse_parts(data), source)
        mail.bodies += bodies
        mail.attachments += attachments
    elif message_class.lower().endswith(".smime") and not mail.bodies:
        raise FormatError("is encrypted; save a decrypted copy")
    elif not _is_embedded_image(item):
        mail.attachments.append(Attachment(name, data))


def _is_embedded_image(item: _Item) -> bool:
    flags = item.properties.int_prop_value(_ATTACHMENT_FLAGS) or 0
    is_displayed = flags & _RENDERED_IN_BODY_FLAG or item.properties.int_prop_value(_HIDDEN)
    return bool(is_displayed and item.get_text(_CONTENT_ID)) and "image" in item.get_text(
        _MEDIA_TYPE
    )


def _make_invitation(item: _Item) -> Attachment | None:
    """Returns the meeting of a meeting request or an appointment as an iCalendar attachment."""
    message_class = item.get_text(_CLASS).lower()
    is_meeting = message_class.startswith(("ipm.appointment", "ipm.schedule.meeting"))
    if not is_meeting or not (start := item.get_time(_START_DATE)):
        return None
    from icalendar import Calendar, Event

    event, calendar = Event(), Calendar()
    event.add("summary", item.get_text(_SUBJECT))
    event.add("dtstart", start)
    event.add("dtend", item.get_time(_END_DATE) or start)
    event.add("status", "CANCELLED" if message_class.endswith(".canceled") else "CONFIRMED")
    calendar.add_component(event)
    return Attachment("invitation.ics", calendar.to_ical(), encoding="utf-8")
