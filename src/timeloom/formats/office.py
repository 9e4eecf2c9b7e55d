"""Parses the XML parts of office files within the size limits."""

from typing import Any
from zipfile import ZipFile

from lxml import etree

from timeloom.formats.checks import FormatError
from timeloom.formats.source import read_member

# The tree takes a few hundred bytes for each element, however small the file is.
_MAX_ELEMENTS = 5_000_000


def parse_part(archive: ZipFile, name: str) -> Any:
    """Returns the root element of the member `name`. Entities are never resolved."""
    data = read_member(archive, name)
    if data.count(b"<") - data.count(b"</") > _MAX_ELEMENTS:
        raise FormatError(f"has more than {_MAX_ELEMENTS:,} XML elements; split it")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise FormatError("has tags nested too deep to read; save it as text") from None
        raise
