"""Extracts paragraphs from a part of a Word file, with tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from timeloom.document import BlockKind
from timeloom.formats.paragraphs import (
    Paragraph,
    join_runs,
    merge_cells,
    parse_integer,
    repeat_merged_cell,
)
from timeloom.formats.word.styles import (
    Numbering,
    Properties,
    Styles,
    get_child_value,
    is_enabled,
)

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BODY_TEXT_LEVEL = "9"
# In half-points. Converters from PDF nudge ordinary text by less.
_MIN_SUPERSCRIPT_OFFSET = 5


class ContentExtractor:
    """Keeps the numbering state, so one instance reads one file."""

    def __init__(self, w: str, styles: Styles, numbering: Numbering) -> None:
        self._w, self._styles, self._numbering = w, styles, numbering
        self._characters = {w + name: text for name, text in _CHARACTERS.items()}

    def extract_paragraphs(self, root: Any) -> list[Paragraph]:
        """Returns the visible paragraphs under `root`, which is modified."""
        w = self._w
        for row in root.findall(f".//{w}tr/{w}trPr/{w}del/../.."):
            row.getparent().remove(row)
        merged = root.findall(f".//{w}p/{w}pPr/{w}rPr/{w}del/../../..")
        merged += root.findall(f".//{w}p/{w}pPr/{w}rPr/{w}moveFrom/../../..")
        # Deleted text, moved text at its old position, and a text box's second copy.
        etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}Fallback")
        # A paragraph whose mark was deleted continues in the next.
        for first in merged:
            if (second := first.getnext()) is not None and second.tag == first.tag:
                second[:0] = [child for child in first if child.tag != f"{w}pPr"]
                first.getparent().remove(first)
        return list(self._iter_paragraphs(root))

    def _iter_paragraphs(self, parent: Any) -> Iterator[Paragraph]:
        w = self._w
        for element in parent:
            if element.tag == f"{w}p":
                boxes = list(element.iter(f"{w}txbxContent"))
                if boxes:
                    etree.strip_elements(element, f"{w}txbxContent")
                yield self._convert_paragraph(element)
                for box in boxes:
                    yield from self._iter_paragraphs(box)
            elif element.tag == f"{w}tbl":
                yield from self._iter_rows(element)
            elif len(element):
                yield from self._iter_paragraphs(element)

    def _convert_paragraph(self, element: Any) -> Paragraph:
        properties = self._styles.get_paragraph_properties(element)
        text = join_runs(self._iter_runs(element, properties))
        number, level = (item := self._numbering.advance(properties)) or ("", 0)
        kind: BlockKind | None = "list_item" if item else None
        if properties.get("outlineLvl", _BODY_TEXT_LEVEL) != _BODY_TEXT_LEVEL:
            kind = "heading"
        return Paragraph(text, kind, number or None, level)

    def _iter_runs(self, paragraph: Any, inherited: Properties) -> Iterator[tuple[str, bool]]:
        w, characters = self._w, self._characters
        for run in paragraph.iter(f"{w}r"):
            properties = self._styles.get_run_properties(run, inherited)
            if not properties or not is_enabled(properties, "strike", "dstrike", "vanish"):
                pieces = run.iterchildren(f"{w}t", *characters)
                text = "".join(characters.get(piece.tag) or piece.text or "" for piece in pieces)
                is_raised = parse_integer(properties.get("position")) >= _MIN_SUPERSCRIPT_OFFSET
                yield text, is_raised or properties.get("vertAlign") == "superscript"

    def _iter_rows(self, table: Any) -> Iterator[Paragraph]:
        w = self._w
        # The latest content of each grid column, for vertically merged cells.
        above: dict[int, list[Paragraph]] = {}
        for row in _iter_wrapped(table, f"{w}tr"):
            cells, column = [], 0
            for properties in row.iterchildren(f"{w}trPr"):
                column = parse_integer(get_child_value(properties, w, "gridBefore"))
            for cell in _iter_wrapped(row, f"{w}tc"):
                content, span, merge = list(self._iter_paragraphs(cell)), None, None
                for properties in cell.iterchildren(f"{w}tcPr"):
                    span = get_child_value(properties, w, "gridSpan")
                    merge = get_child_value(properties, w, "vMerge")
                if merge in ("", "continue") and not any(p.text.strip() for p in content):
                    content = repeat_merged_cell(above.get(column, []))
                above[column] = content
                cells.append(content)
                column += parse_integer(span, 1)
            yield from merge_cells(cells)


def _iter_wrapped(parent: Any, tag: str) -> Iterator[Any]:
    """Yields the `tag` children of `parent`, including those inside content controls."""
    for child in parent:
        if child.tag == tag:
            yield child
        else:
            yield from _iter_wrapped(child, tag)
