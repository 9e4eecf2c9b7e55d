"""Parses XML, without entities or network access, into text and element spans."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from lxml import etree

from timeloom.formats.checks import FormatError
from timeloom.formats.source import Source

Element = etree._Element
# Editors re-encode files without updating "utf-8", so only other encodings are trusted.
_DECLARED_ENCODING = re.compile(
    r"""\A<\?xml[^>]*encoding\s*=\s*["'](?!utf|us-ascii)([\w.-]+)""", re.IGNORECASE
)


class ElementSpan(NamedTuple):
    """An element and the offsets of its content in the flattened text."""

    start: int
    end: int
    element: Element


def parse_xml(source: Source) -> Element:
    text = source.use_declared_encoding(_DECLARED_ENCODING).read_text().lstrip()
    if "<!ENTITY" in text:
        raise FormatError("declares XML entities, which are not read; write their text out")
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        # The default rejects text nodes over 10 MB.
        huge_tree=True,
    )
    try:
        root = etree.fromstring(text.encode(errors="surrogatepass"), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise FormatError("has tags nested too deep to read") from None
        raise FormatError(f"is not well-formed XML: {' '.join(error.msg.split())}") from None
    for entity in root.iter(etree.Entity):
        raise FormatError(f"uses the XML entity {entity.text}, which is not read; write it out")
    for element in root.iter("{*}*"):
        element.tag = element.tag.rpartition("}")[2]
    return root


def flatten_element(body: Element) -> tuple[str, list[ElementSpan]]:
    """The text of `body` without tags, and its elements in document order."""
    fragments, length = [], 0
    starts: dict[Element, int] = {}
    ends: dict[Element, int] = {}
    for event, element in etree.iterwalk(body, events=("start", "end")):
        (starts if event == "start" else ends)[element] = length
        fragment = element.text if event == "start" else None if element is body else element.tail
        fragments.append(fragment or "")
        length += len(fragment or "")
    spans = [ElementSpan(start, ends[element], element) for element, start in starts.items()]
    return "".join(fragments), spans


def iter_unused_ids(prefix: str, used: set[str]) -> Iterator[str]:
    """Yields ids such as e1 and e2 that are not in `used`."""
    return (id for number in count(1) if (id := f"{prefix}{number}") not in used)
