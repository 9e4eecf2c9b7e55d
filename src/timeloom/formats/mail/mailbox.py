"""The messages of an mbox file, which can be a pipe. The standard library's needs a path."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise

from timeloom.formats.source import MAX_BYTES, Source

# RFC 4155 has an address and a stamp, which programs write in many ways or leave out.
_SEPARATOR = re.compile(rb"(\xef\xbb\xbf)?From ((-|\S+@\S+)?\s*$|(?=.*\d:\d\d).*\b\d{4}\b)")
_ESCAPED = re.compile(rb">+From ")
# Not every program escapes a line of the body that starts with "From ".
_HEADER = re.compile(rb"[\w-]+:|>From ")
_MAX_SEPARATOR_LENGTH = 200


def is_mailbox(source: Source) -> bool:
    """Whether the input opens with a separator."""
    return bool(
        _SEPARATOR.match(source.stream.peek().lstrip()[:_MAX_SEPARATOR_LENGTH].partition(b"\n")[0])
    )


def split_mailbox_file(source: Source) -> Iterator[bytes]:
    """Yields each message, with its ">From " lines unescaped."""
    message = bytearray()
    lines = iter(partial(source.stream.readline, MAX_BYTES // 10), b"")
    for line, following in pairwise(chain(lines, [b""])):
        if _SEPARATOR.match(line[:_MAX_SEPARATOR_LENGTH]) and (
            _HEADER.match(following) or not message
        ):
            if message:
                yield bytes(message)
            message.clear()
        # Some exports repeat the separator, escaped, above the headers.
        elif message or (line.strip() and not _ESCAPED.match(line)):
            message += line[1:] if _ESCAPED.match(line) else line
        if len(message) > MAX_BYTES:
            raise source.error(f"has a message that is larger than {MAX_BYTES // 10**6} MB")
    yield bytes(message)
