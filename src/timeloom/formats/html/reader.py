"""Reads a web page whole and in order, with its navigation marked as boilerplate."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from timeloom.document import Document
from timeloom.formats.builder import EXPORT_CREATOR, log_skipped_export
from timeloom.formats.dates import get_locale_order, parse_date_field
from timeloom.formats.html.content import extract_paragraphs
from timeloom.formats.html.metadata import find_publication_date
from timeloom.formats.html.tree import parse_html
from timeloom.formats.paragraphs import build_text
from timeloom.formats.plain import MAX_TEXT_BYTES
from timeloom.formats.source import Source

_CHARSET = re.compile(
    r"""<meta[^>]+charset\s*=\s*["']?(?!utf|us-ascii|iso-8859-1\b)([\w-]+)""", re.I
)


def read(source: Source) -> Iterator[Document]:
    """Yields the page as one document, cited by paragraph."""
    if EXPORT_CREATOR in source.peek_text():
        return log_skipped_export(source)
    root = parse_html(source.use_declared_encoding(_CHARSET).read_text(MAX_TEXT_BYTES))
    date, notes = parse_date_field(find_publication_date(root), get_locale_order(source.locale))
    document = build_text(extract_paragraphs(root)).build_document(source)
    yield replace(document, date=date, date_source=date and "page metadata", notes=notes)
