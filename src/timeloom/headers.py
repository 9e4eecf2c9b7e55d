"""The blocks that open the text of a mail or an appointment, and that describe it as an event."""

import re
from bisect import bisect

from timeloom.document import Block, Document, Event, Message, Span

MESSAGE_PREFIX = "Email"
_MAX_LISTED_NAMES = 3
_ZONE = re.compile(r"(?:Z|[+-]\d\d:\d\d)$")
_MAILBOX = re.compile(r"(.*?) ?<([^<>]*)>")
_PERSONAL_ADDRESS = re.compile(r"([^\W\d_]{2,})[._](?:[^\W\d_][._])?([^\W\d_]{2,})@.*")
_REPLY_PREFIX = re.compile(
    r"(?:\[[^]]{1,30}\] ?)?(?:re|fwd?|sv|vb|vs|vl|aw|wg|tr|rv|enc|res|antw|odp|pd|r|i|ynt|ilt"
    r"|回复|答复|转发|отв)(?:\[\d+\])?\s*[:：]",
    re.IGNORECASE,
)


def split_mailbox(mailbox: str) -> tuple[str, str]:
    """Returns the name and the address in "Ann Lee <ann@example.com>". Either may be empty."""
    if match := _MAILBOX.fullmatch(mailbox):
        return match[1], match[2]
    return ("", mailbox) if "@" in mailbox and " " not in mailbox else (mailbox, "")


def get_display_name(mailbox: str) -> str:
    """Returns the name of `mailbox`, or the one that an address such as ann.lee@… spells."""
    name, address = split_mailbox(mailbox)
    if not name and (match := _PERSONAL_ADDRESS.fullmatch(address)):
        return f"{match[1]} {match[2]}".title()
    return name or address


def is_reply_subject(subject: str) -> bool:
    """Whether `subject` was written for an earlier mail, which this one answers or forwards."""
    return bool(_REPLY_PREFIX.match(subject))


def format_header(message: Message, attachment_names: list[str]) -> str:
    """Returns the line that opens a mail's text. The subject follows it as a second block."""
    header = MESSAGE_PREFIX
    if message.sender:
        header += f" from {get_display_name(message.sender)}"
    if message.recipients:
        header += f" to {_join_names(list(map(get_display_name, message.recipients)))}"
    if attachment_names:
        header += f", attaching {_join_names(attachment_names)}"
    return header + ":" * bool(message.subject)


def get_header_blocks(document: Document) -> tuple[Block, ...]:
    """Returns a mail's header line and subject, or an appointment's title and time, if any."""
    if document.message and document.text.startswith(MESSAGE_PREFIX):
        return document.blocks[: 1 + bool(document.message.subject)]
    return document.blocks[:2] if document.appointment else ()


def is_header_event(document: Document, event: Event) -> bool:
    """Whether `event` is the sending of a mail, or an appointment."""
    return event.start == 0 and bool(get_header_blocks(document))


def split_zone(timestamp: str) -> tuple[str, str]:
    """Returns the local part of an ISO 8601 `timestamp`, and its zone or ""."""
    match = _ZONE.search(timestamp, len("2024-03-06T"))
    return (
        (timestamp[: match.start()], match[0].replace("Z", "+00:00")) if match else (timestamp, "")
    )


def get_body_start(document: Document) -> int:
    """Returns the offset at which the header blocks end."""
    return max((block.end for block in get_header_blocks(document)), default=0)


def mask_body_spans(document: Document, spans: list[Span]) -> list[bool]:
    """Returns for each of `spans` whether it starts outside a mail's header and footers."""
    if not document.message:
        return [True] * len(spans)
    header = get_header_blocks(document)
    body = document.blocks[len(header) :]
    footers = [
        block
        for block in body
        if block.kind == "boilerplate"
        and any(map(str.isalnum, document.text[block.start : block.end]))
    ]
    # Without a body, the subject is the message.
    blocks = [*(header if len(footers) < len(body) else header[:1]), *footers]
    edges = [edge for block in blocks for edge in (block.start, block.end)]
    return [bisect(edges, start) % 2 == 0 for start, _ in spans]


def list_timestamps(document: Document) -> list[str | None]:
    """Returns the ISO 8601 values in the metadata of `document`."""
    timestamps = [document.latest_date, document.message.sent if document.message else None]
    if appointment := document.appointment:
        timestamps += [appointment.start, appointment.end]
    return timestamps


def _join_names(names: list[str]) -> str:
    if len(names) > _MAX_LISTED_NAMES + 1:
        names = [*names[:_MAX_LISTED_NAMES], f"{len(names) - _MAX_LISTED_NAMES} others"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
