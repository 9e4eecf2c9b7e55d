"""Plain text: one document a file, unless it is a thread of mails."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from timeloom.blocks import detect_blocks
from timeloom.document import MAX_CHARACTERS, Document
from timeloom.formats.checks import check_length
from timeloom.formats.source import Source

# No encoding takes more than four bytes a character. One more character is the byte order mark.
MAX_TEXT_BYTES = 4 * (MAX_CHARACTERS + 1)
# This check avoids importing the mail reader for other texts.
_OPENS_AS_MAIL = re.compile(r"\s*(From|Från|Fra|Von|De|Van|Da)\s?:")


def read(source: Source) -> Iterator[Document]:
    """Yields the file as one document, or each message of the thread that it holds."""
    if _OPENS_AS_MAIL.match((document := read_text_document(source)).text):
        from timeloom.formats.mail.printed import split_printed_messages

        yield from split_printed_messages(document, source)
    else:
        yield replace(document, blocks=detect_blocks(document.text))


def read_text_document(source: Source) -> Document:
    """Returns the file's text unchanged."""
    text = source.read_text(MAX_TEXT_BYTES)
    check_length(len(text))
    return Document(id=source.id, origin=source.origin, text=text)
