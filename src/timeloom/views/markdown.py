"""A chronology as Markdown."""

import re
from collections.abc import Iterable, Iterator

from timeloom.formats.builder import EXPORT_CREATOR
from timeloom.printing import printable
from timeloom.views.listing import Listing
from timeloom.views.report import Cell, sections

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


def export(listing: Listing) -> bytes:
    """A heading and a table for each section."""
    lines = [f"<!-- {EXPORT_CREATOR} -->", f"# {_text(listing.title)}", "", f"{listing.summary()}."]
    for section in sections(listing):
        lines += ["", f"## {section.heading}", "", _text(section.lead), ""]
        lines += _table(section.columns, ([_cell(cell) for cell in row] for row in section.rows))
    return "\n".join([*lines, ""]).encode()


def _table(columns: Iterable[str], rows: Iterable[list[str]]) -> Iterator[str]:
    names = list(columns)
    return (f"| {' | '.join(row)} |" for row in (names, ["---"] * len(names), *rows))


def _cell(cell: Cell) -> str:
    return " ".join(filter(None, (_text(cell.text), cell.aside and f"*({_text(cell.aside)})*")))


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))
