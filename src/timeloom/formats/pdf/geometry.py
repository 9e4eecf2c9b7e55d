"""Positioned text on a page. Coordinates increase rightwards and upwards."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

# The share of a line's height by which the centers of one row's fragments can differ.
_ROW_TOLERANCE = 0.45


class Fragment(NamedTuple):
    """A run of words on one line, with no wide gap in it."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    # The superscript that precedes the text, as a footnote's number does.
    mark: str = ""
    # Whether it is a whole table row, with its cells joined.
    is_row: bool = False
    # Whether nothing continues it, as for a form field's value.
    ends_block: bool = False
    # The right edge of its column, on a page that has several.
    column_right: float | None = None

    @property
    def center(self) -> float:
        return self.bottom + self.height / 2


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


@dataclass
class Page:
    """A page, turned so that its text is upright."""

    number: int
    label: str
    box: Box
    fragments: list[Fragment]
    # The bounds of drawn paths, such as a table's borders.
    paths: list[Box] = field(default_factory=list)
    # The share of the page that images cover.
    image_coverage: float = 0.0
    is_recognized: bool = False
    # Text that is not part of the flow.
    headers: list[str] = field(default_factory=list)
    footers: list[str] = field(default_factory=list)
    annotations: list[str] = field(default_factory=list)
    # Each footnote's mark and lines. A continuation from the previous page has no mark.
    footnotes: list[tuple[str, list[Fragment]]] = field(default_factory=list)

    def count_characters(self) -> int:
        return sum(len(fragment.text) for fragment in self.fragments)


def group_rows(fragments: Iterable[Fragment]) -> list[list[Fragment]]:
    """Returns the fragments in rows from top to bottom, each from left to right."""
    rows: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: -fragment.center):
        first = rows[-1][0] if rows else None
        tolerance = _ROW_TOLERANCE * min(first.height, fragment.height) if first else 0
        if first and first.center - fragment.center <= tolerance:
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return [sorted(row, key=lambda fragment: fragment.left) for row in rows]


def join_fragments(fragments: list[Fragment], separator: str = " ") -> Fragment:
    """Returns the fragments of one line as one, at the height of the longest."""
    if len(fragments) == 1:
        return fragments[0]
    return max(fragments, key=lambda fragment: len(fragment.text))._replace(
        text=separator.join(fragment.text for fragment in fragments),
        left=min(fragment.left for fragment in fragments),
        right=max(fragment.right for fragment in fragments),
        mark=fragments[0].mark,
        ends_block=fragments[-1].ends_block,
    )
