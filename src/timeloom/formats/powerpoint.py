"""Reads a PowerPoint file, cited by slide."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from zipfile import ZipFile

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.shapes.group import GroupShape

from timeloom.blocks import is_timestamp
from timeloom.document import BlockKind, Document
from timeloom.formats.builder import TextBuilder
from timeloom.formats.office import parse_part
from timeloom.formats.paragraphs import (
    Paragraph,
    join_runs,
    merge_cells,
    parse_integer,
    repeat_merged_cell,
)
from timeloom.formats.source import Source

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_PLACEHOLDER_KINDS: dict[PP_PLACEHOLDER, BlockKind] = {
    PP_PLACEHOLDER.TITLE: "heading",
    PP_PLACEHOLDER.CENTER_TITLE: "heading",
    PP_PLACEHOLDER.BODY: "list_item",
    PP_PLACEHOLDER.OBJECT: "list_item",
    PP_PLACEHOLDER.DATE: "boilerplate",
    PP_PLACEHOLDER.FOOTER: "boilerplate",
    PP_PLACEHOLDER.SLIDE_NUMBER: "boilerplate",
}
_SHAPE_ORDER = {"heading": 0, "boilerplate": 2}


def read(source: Source) -> Iterator[Document]:
    """Yields the slides with their diagrams, speaker's notes and comments as one document."""
    stream, builder = io.BytesIO(source.read_archive()), TextBuilder()
    try:
        slides = Presentation(stream).slides
    except (KeyError, ValueError):
        raise source.error("is damaged, or is not a PowerPoint file") from None
    archive = ZipFile(stream)
    for number, slide in enumerate(slides, 1):
        citation = f"slide {number}{' (hidden)' if slide.element.get('show') == '0' else ''}"
        for paragraph in _iter_shape_paragraphs(slide.shapes):
            builder.add_block(paragraph.text, citation, paragraph.kind)
        for relationship in slide.part.rels.values():
            is_comment = relationship.reltype.endswith("/comments")
            if is_comment or relationship.reltype == RELATIONSHIP_TYPE.DIAGRAM_DATA:
                root = parse_part(archive, relationship.target_part.partname.membername)
                texts = [paragraph.text for paragraph in _convert_paragraphs(root)]
                for text in texts + [element.text or "" for element in root.iter("{*}text")]:
                    builder.add_block(text, citation, "footnote" if is_comment else None)
        if slide.has_notes_slide:
            for shape in slide.notes_slide.shapes:
                if _get_kind(shape) != "boilerplate":
                    for paragraph in _convert_paragraphs(shape.element):
                        builder.add_block(paragraph.text, f"{citation}, notes")
    yield builder.build_document(source)


def _iter_shape_paragraphs(shapes: Iterable[Any]) -> Iterator[Paragraph]:
    """Yields the title, the other shapes in reading order, and then the footers."""
    ordered = sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0))
    # On a horizontal timeline, each caption follows the date that is above it.
    dates = [s for s in ordered if s.has_text_frame and is_timestamp(s.text_frame.text)]
    dates = [shape for shape in dates if _get_kind(shape) != "boilerplate"]
    if len(dates) > 1 and all((s.top or 0) < (dates[0].top or 0) + dates[0].height for s in dates):
        centers = [_get_center(shape) for shape in dates]
        ordered.sort(
            key=lambda s: (min(centers, key=lambda x: abs(x - _get_center(s))), s not in dates)
        )
    ordered.sort(key=lambda shape: _SHAPE_ORDER.get(_get_kind(shape) or "", 1))
    for shape in ordered:
        if isinstance(shape, GroupShape):
            yield from _iter_shape_paragraphs(shape.shapes)
        elif getattr(shape, "has_table", False):
            yield from _iter_rows(shape.element)
        else:
            kind = _get_kind(shape)
            for paragraph in _convert_paragraphs(shape.element):
                is_heading = kind == "list_item" and is_timestamp(paragraph.text)
                yield replace(paragraph, kind="heading" if is_heading else kind)


def _get_center(shape: Any) -> int:
    return int((shape.left or 0) + (shape.width or 0) // 2)


def _get_kind(shape: Any) -> BlockKind | None:
    return _PLACEHOLDER_KINDS.get(shape.placeholder_format.type) if shape.is_placeholder else None


def _iter_rows(table: Any) -> Iterator[Paragraph]:
    above: dict[int, list[Paragraph]] = {}
    for row in table.iter(f"{_A}tr"):
        for index, cell in enumerate(row.iterchildren(f"{_A}tc")):
            is_merged = cell.get("vMerge") in ("1", "true")
            previous = repeat_merged_cell(above.get(index, []))
            above[index] = previous if is_merged else _convert_paragraphs(cell)
        yield from merge_cells(above.values())


def _convert_paragraphs(root: Any) -> list[Paragraph]:
    return [Paragraph(join_runs(_iter_runs(element))) for element in root.iter(f"{_A}p")]


def _iter_runs(paragraph: Any) -> Iterator[tuple[str, bool]]:
    for run in paragraph.iterchildren(f"{_A}r", f"{_A}fld", f"{_A}br"):
        properties = {} if (element := run.find(f"{_A}rPr")) is None else element.attrib
        if properties.get("strike", "noStrike") == "noStrike":
            text = "\n" if run.tag == f"{_A}br" else run.findtext(f"{_A}t") or ""
            yield text, parse_integer(properties.get("baseline")) > 0
