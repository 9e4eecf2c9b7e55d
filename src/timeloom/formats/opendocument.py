"""Reads an OpenDocument text: page headers, body, notes and page footers, in that order."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from zipfile import ZipFile

from lxml import etree

from timeloom.document import Document
from timeloom.formats.mail.printed import split_printed_messages
from timeloom.formats.office import parse_part
from timeloom.formats.paragraphs import (
    Paragraph,
    build_text,
    format_number,
    join_note,
    join_runs,
    mark_boilerplate,
    merge_cells,
    parse_integer,
    repeat_merged_cell,
)
from timeloom.formats.source import Source

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_CHARACTERS = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
# Deleted text, cached list numbers and descriptions of pictures.
_UNRENDERED = (f"{_TEXT}tracked-changes", f"{_TEXT}number", "{*}desc", "{*}binary-data")
_WHITESPACE = re.compile(r"[ \t\r\n]+")
_Properties = dict[str, str]


def read(source: Source) -> Iterator[Document]:
    """Yields the file as one document, or each mail that is pasted in it."""
    archive = ZipFile(io.BytesIO(source.read_archive()))
    names = archive.namelist()
    if "META-INF/manifest.xml" in names:
        manifest = parse_part(archive, "META-INF/manifest.xml")
        if manifest.find(".//{*}encryption-data") is not None:
            raise source.error("is encrypted; save a copy without its password")
    roots = [parse_part(archive, name) for name in ("styles.xml", "content.xml") if name in names]
    if not roots or (body := roots[-1].find(f"{_OFFICE}body/{_OFFICE}text")) is None:
        raise source.error("is damaged, or is not an OpenDocument text")
    etree.strip_elements(body, *_UNRENDERED, with_tail=False)
    extractor = _Extractor(roots)
    paragraphs = list(extractor.iter_paragraphs(body))
    headers, footers = (
        mark_boilerplate(
            (
                paragraph
                for part in roots[0].iterfind(f"{_OFFICE}master-styles/*/*")
                if etree.QName(part).localname.startswith(kind)
                and part.get(f"{_STYLE}display") != "false"
                for paragraph in _Extractor(roots[:1]).iter_paragraphs(part)
            ),
            f"page {kind}",
        )
        for kind in ("header", "footer")
    )
    builder = build_text([*headers, *paragraphs, *extractor.notes, *footers])
    yield from split_printed_messages(builder.build_document(source), source)


class _Extractor:
    def __init__(self, roots: list[Any]) -> None:
        self.notes: list[Paragraph] = []
        self._comment_count = 0
        self._styles, self._list_styles = (
            {element.get(f"{_STYLE}name"): element for root in roots for element in root.iter(tag)}
            for tag in (f"{_STYLE}style", f"{_TEXT}list-style")
        )
        self._list_styles["Outline"] = roots[0].find(f".//{_TEXT}outline-style")
        self._properties: dict[str | None, _Properties] = {}
        # The counters of each list by its id, and of the latest list of each style.
        self._counters: dict[str | None, dict[int, int]] = defaultdict(dict)

    def iter_paragraphs(self, parent: Any) -> Iterator[Paragraph]:
        """Yields the visible paragraphs among the descendants of `parent`."""
        for element in parent:
            if element.tag in (f"{_TEXT}p", f"{_TEXT}h"):
                yield from self._convert_paragraph(element)
            elif element.tag == f"{_TEXT}list":
                style = element.get(f"{_TEXT}style-name")
                continued = element.get(f"{_TEXT}continue-list")
                is_continued = element.get(f"{_TEXT}continue-numbering") == "true"
                counters = self._counters[continued or style] if continued or is_continued else {}
                self._counters[style] = self._counters[element.get(_XML_ID)] = counters
                yield from self._iter_items(element, style, counters, 0)
            elif element.tag == f"{_TABLE}table":
                yield from self._iter_rows(element, {})
            elif element.get(f"{_TEXT}display") != "none":
                yield from self.iter_paragraphs(element)

    def _convert_paragraph(self, element: Any) -> Iterator[Paragraph]:
        frames: list[Any] = []
        text = join_runs(self._iter_runs(element, {}, frames))
        if element.tag == f"{_TEXT}h":
            level = parse_integer(element.get(f"{_TEXT}outline-level"), 1) - 1
            properties, number = self._get_properties(element.get(f"{_TEXT}style-name")), None
            is_numbered = element.get(f"{_TEXT}is-list-header") != "true"
            if is_numbered and properties.get(f"{_STYLE}list-style-name", "Outline") == "Outline":
                number = self._advance("Outline", self._counters["Outline"], level, None)
            yield Paragraph(text, "heading", number, level)
        else:
            yield Paragraph(text)
        for frame in frames:
            yield from self.iter_paragraphs(frame)

    def _iter_runs(
        self, element: Any, inherited: _Properties, frames: list[Any]
    ) -> Iterator[tuple[str, bool]]:
        properties = inherited | self._get_properties(element.get(f"{_TEXT}style-name"))
        is_struck = properties.get(f"{_STYLE}text-line-through-style", "none") != "none"
        is_visible = not is_struck and properties.get(f"{_TEXT}display") != "none"
        is_raised = bool(re.match(r"super|[1-9]", properties.get(f"{_STYLE}text-position", "")))
        if is_visible and element.text:
            yield _WHITESPACE.sub(" ", element.text), is_raised
        for child in element:
            if child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag] * is_visible, is_raised
            elif child.tag == f"{_TEXT}note":
                kind = child.get(f"{_TEXT}note-class", "footnote")
                citation = f"{kind} {child.findtext(f'{_TEXT}note-citation')}"
                self.notes.append(join_note(self.iter_paragraphs(child), citation))
            elif child.tag == f"{_OFFICE}annotation":
                self._comment_count += 1
                citation = f"comment {self._comment_count}"
                self.notes.append(join_note(self.iter_paragraphs(child), citation))
            elif str(child.tag).startswith(_DRAW):
                frames.append(child)
            elif child.get(f"{_TEXT}is-hidden") != "true":
                yield from self._iter_runs(child, properties, frames)
            if is_visible and child.tail:
                yield _WHITESPACE.sub(" ", child.tail), is_raised

    def _get_properties(self, style_name: str | None) -> _Properties:
        if style_name not in self._properties:
            properties: _Properties = {}
            name, seen = style_name, set()
            while name in self._styles and name not in seen:
                seen.add(name)
                properties = dict(self._styles[name].attrib) | properties
                for element in self._styles[name].iterchildren(f"{_STYLE}text-properties"):
                    properties = dict(element.attrib) | properties
                name = self._styles[name].get(f"{_STYLE}parent-style-name")
            self._properties[style_name] = properties
        return self._properties[style_name]

    def _iter_items(
        self, element: Any, style: str | None, counters: dict[int, int], level: int
    ) -> Iterator[Paragraph]:
        for item in element:
            is_numbered = item.tag == f"{_TEXT}list-item"
            for child in item:
                if child.tag == f"{_TEXT}list":
                    yield from self._iter_items(child, style, counters, level + 1)
                    continue
                for paragraph in self.iter_paragraphs([child]):
                    if is_numbered:
                        start = item.get(f"{_TEXT}start-value")
                        number = self._advance(style, counters, level, start)
                        paragraph = replace(paragraph, number=number, level=level)
                    is_numbered = False
                    yield replace(paragraph, kind=paragraph.kind or "list_item")

    def _advance(
        self, style: str | None, counters: dict[int, int], level: int, start: str | None
    ) -> str | None:
        """Returns the number of the next item at `level`, or None for a bullet."""
        definition = self._list_styles.get(style)
        levels = {
            parse_integer(element.get(f"{_TEXT}level"), 1) - 1: element
            for element in (() if definition is None else definition)
            if element.get(f"{_STYLE}num-format")
        }
        if level not in levels:
            return None
        first = parse_integer(levels[level].get(f"{_TEXT}start-value"), 1)
        counters[level] = parse_integer(start, counters.get(level, first - 1) + 1)
        for deeper in [other for other in counters if other > level]:
            del counters[deeper]
        shown_count = parse_integer(levels[level].get(f"{_TEXT}display-levels"), 1)
        number = ".".join(
            format_number(counters.get(other, 1), levels[other].get(f"{_STYLE}num-format"))
            for other in sorted(levels)
            if level - shown_count < other <= level
        )
        prefix, suffix = (levels[level].get(f"{_STYLE}num-{n}", "") for n in ("prefix", "suffix"))
        return f"{prefix}{number}{suffix}"

    def _iter_rows(self, parent: Any, merged: dict[int, list[Paragraph]]) -> Iterator[Paragraph]:
        for row in parent:
            if row.tag != f"{_TABLE}table-row":
                yield from self._iter_rows(row, merged)
                continue
            cells, column = [], 0
            for cell in row:
                if cell.tag == f"{_TABLE}covered-table-cell":
                    cells.append(merged.get(column, []))
                else:
                    cells.append(list(self.iter_paragraphs(cell)))
                    spans_rows = parse_integer(cell.get(f"{_TABLE}number-rows-spanned"), 1) > 1
                    merged[column] = repeat_merged_cell(cells[-1]) if spans_rows else []
                column += parse_integer(cell.get(f"{_TABLE}number-columns-repeated"), 1)
            yield from merge_cells(cells)
