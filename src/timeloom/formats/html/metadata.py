"""Finds the publication date that a page's markup declares."""

import json
import re
from collections.abc import Iterator
from typing import Any

_PUBLICATION_FIELD = re.compile(
    r"article:published_time|datepublished|(dc|dcterms)\.(date(\.issued)?|issued)"
    r"|date|pub(lish|lication)?[-_]?date|citation_(publication_)?date",
    re.I,
)
# In order of preference. A WebSite, an Organization or a Comment has a date of its own.
_SCHEMA_TYPES = (re.compile(r"Article|Posting|Report"), re.compile(r"Page|^$"))


def find_publication_date(root: Any) -> str:
    """Returns the date as written, or "" if the markup declares none or several."""
    for dates in _find_candidates(root):
        if dates := [date for date in dates if date]:
            return dates[0] if len({date[:10] for date in dates}) == 1 else ""
    return ""


def _find_candidates(root: Any) -> Iterator[list[str]]:
    """Yields the dates from each kind of declaration, most reliable first."""
    fields = [
        element
        for element in root.iter("meta", "time")
        if "pubdate" in element.attrib
        or any(
            _PUBLICATION_FIELD.fullmatch(element.get(name, ""))
            for name in ("property", "name", "itemprop")
        )
    ]
    head_fields = [field for field in fields if field.getparent().tag == "head"]
    # Editors write the time of saving as a plain "date", so a specific name outranks it.
    head_fields.sort(key=lambda field: field.get("name", "").lower() in ("date", "dc.date"))
    yield [field.get("content", "") for field in head_fields[:1]]
    nodes = list(_iter_linked_data(root))
    for pattern in _SCHEMA_TYPES:
        yield [
            node["datePublished"]
            for node in nodes
            if isinstance(node.get("datePublished"), str)
            and pattern.search(str(node.get("@type", "")))
        ]
    yield [field.get("content") or field.get("datetime") or "" for field in fields]
    if len(root.xpath("//article[not(ancestor::article or ancestor::aside)]")) == 1:
        yield [str(date) for date in root.xpath("//article//header//time/@datetime")]


def _iter_linked_data(root: Any) -> Iterator[dict[str, Any]]:
    """Yields the JSON-LD nodes that describe the page itself."""
    for script in root.xpath("//script[@type='application/ld+json']/text()"):
        try:
            pending = [json.loads(script, strict=False)]
        except (ValueError, RecursionError):
            continue
        for node in pending:
            if isinstance(node, list):
                pending += node
            elif isinstance(node, dict):
                pending += [node.get("@graph"), node.get("mainEntity")]
                yield node
