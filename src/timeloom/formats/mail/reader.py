"""Single messages (`.eml`) and mailboxes (mbox)."""

import io
import re
from dataclasses import replace
from functools import partial

from timeloom.formats.mail.documents import Results, read_mail
from timeloom.formats.mail.mailbox import is_mailbox, split_mailbox_file
from timeloom.formats.mail.mime import parse_mail
from timeloom.formats.source import Source


def read(source: Source) -> Results:
    """Yields the documents of a message or of a mailbox."""
    head = source.stream.peek()
    if b"\0" in head[:4]:
        # An editor saved it as UTF-16.
        source = _replace_content(source, source.read_text().encode())
    elif re.match(rb"[^\r\n]*\r[^\n]", head):
        # Classic Mac OS ends a line with a carriage return.
        source = _replace_content(source, re.sub(rb"\r\n?", b"\n", source.read_bytes()))
    if not is_mailbox(source):
        data = source.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
        yield from read_mail(partial(parse_mail, data, source), source)
        return
    for number, data in enumerate(split_mailbox_file(source), 1):
        part = source.make_part(str(number), f"message {number}")
        yield from read_mail(partial(parse_mail, data, part), part)


def _replace_content(source: Source, data: bytes) -> Source:
    return replace(source, stream=io.BufferedReader(io.BytesIO(data)))
