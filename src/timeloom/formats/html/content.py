"""Extracts the visible paragraphs of an HTML tree in document order."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from lxml import etree

from timeloom.blocks import is_timestamp
from timeloom.document import NAVIGATION_CITATION, BlockKind
from timeloom.formats.builder import CELL_SEPARATOR
from timeloom.formats.checks import check_length
from timeloom.formats.html.tree import Styles
from timeloom.formats.paragraphs import (
    Paragraph,
    format_number,
    join_runs,
    merge_cells,
    parse_integer,
    repeat_merged_cell,
)

_HEADING_TAGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "caption", "summary", "legend"))
# These start a line. The other block elements also leave a blank line.
_LINE_TAGS = frozenset(("div", "center", "option", "textarea"))
_BLOCK_TAGS = _HEADING_TAGS | _LINE_TAGS | {
    *("p", "pre", "hr", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td"),
    *("th", "section", "article", "main", "header", "footer", "nav", "aside", "address"),
    *("figure", "figcaption", "details", "form", "fieldset", "noscript", "select", "menu"),
}  # fmt: skip
_BOILERPLATE_TAGS = frozenset(("nav", "footer", "noscript", "select", "menu"))
_BOILERPLATE_ROLES = frozenset(("navigation", "banner", "contentinfo", "search", "menu"))
_FOOTNOTE_NAME = re.compile(r"(?:^|\s)(?:doc-|sd)?(?:(?:foot|end)notes?|ftn)\d*(?:\s|$)")
_RELATIVE_TIME = re.compile(r"^\s*$|\b(?:ago|sedan|just now)\b", re.I)
_TEXT_INPUTS = ("text", "date", "time", "datetime-local")
_WHITESPACE = re.compile(r"\s+")
_MAX_COLUMN_SPAN = 1000


@dataclass(slots=True)
class _Table:
    cells: list[list[Paragraph]] = field(default_factory=list)
    row_index: int = 0
    # From a column's index to the last row and the content of a cell that spans rows.
    spans: dict[int, tuple[int, list[Paragraph]]] = field(default_factory=dict)

    def add_cell(self, content: list[Paragraph], element: Any) -> None:
        self._fill_spans()
        if (row_count := parse_integer(element.get("rowspan"), 1)) > 1:
            last_row = self.row_index + row_count - 1
            self.spans[len(self.cells)] = (last_row, repeat_merged_cell(content))
        column_count = min(parse_integer(element.get("colspan"), 1), _MAX_COLUMN_SPAN)
        self.cells += [content, *([] for _ in range(column_count - 1))]

    def end_row(self) -> list[Paragraph]:
        self._fill_spans()
        cells, self.cells, self.row_index = self.cells, [], self.row_index + 1
        return merge_cells(cells)

    def _fill_spans(self) -> None:
        while (span := self.spans.get(len(self.cells))) and span[0] >= self.row_index:
            self.cells.append(span[1])


@dataclass(slots=True)
class _Context:
    """What an element inherits from its ancestors."""

    output: list[Paragraph]
    table: _Table
    kind: BlockKind | None = None
    quote_depth: int = 0
    list_level: int = -1
    is_preformatted: bool = False
    is_superscript: bool = False
    is_in_content: bool = False
    # Of an `ol`: the latest item's value.
    counter: int = 0


def extract_paragraphs(root: Any) -> list[Paragraph]:
    """Returns all visible text under `root`."""
    return _Extractor(root).extract()


def flatten_html(root: Any) -> str:
    """Returns the visible text as the lines of a plain mail, with "> " before quoted ones."""
    lines: list[str] = []
    depth = 0
    for paragraph in extract_paragraphs(root):
        if lines and not paragraph.is_adjacent:
            lines.append("> " * min(depth, paragraph.quote_depth))
        depth = paragraph.quote_depth
        marker = f"{paragraph.number or '-'} " if paragraph.kind == "list_item" else ""
        text, cells = marker + paragraph.text, paragraph.text.split(CELL_SEPARATOR)
        if paragraph.kind == "table_row" and any(map(is_timestamp, cells)):
            # In plain text, a row is one line with tabs.
            text = "\t".join(cells).replace("\n", " ")
        lines += ["> " * depth + line for line in text.split("\n")]
    return "\n".join(map(str.rstrip, lines))


class _Extractor:
    def __init__(self, root: Any) -> None:
        self._root, self._styles = root, Styles(root)
        self._stack = [_Context([], _Table())]
        self._runs: list[tuple[str, bool]] = []
        self._is_adjacent = False
        self._length = 0

    def extract(self) -> list[Paragraph]:
        # Not recursive: old mails nest deeper than Python's recursion limit.
        walker, hidden = etree.iterwalk(self._root, events=("start", "end")), None
        for event, element in walker:
            if event == "end":
                if element is not hidden:
                    self._close_element(element)
                self._add_text(element.tail)
            elif self._styles.is_hidden(element):
                hidden = element
                walker.skip_subtree()
            else:
                self._open_element(element)
        self._end_paragraph("p")
        return self._stack[0].output

    def _open_element(self, element: Any) -> None:
        tag, context, text = element.tag, self._stack[-1], element.text
        if tag in _BLOCK_TAGS:
            self._end_paragraph(tag)
            context = _create_context(element, context)
        elif tag == "br":
            self._runs.append(("\n", False))
        elif tag == "time" and not len(element) and _RELATIVE_TIME.search(text or ""):
            # "3 days ago" counts from when the page was viewed.
            text = element.get("datetime") or text
        elif tag == "input" and element.get("type", "text") in _TEXT_INPUTS:
            text = f" {element.get('value', '')} "
        elif self._styles.is_superscript(element):
            context = replace(context, is_superscript=True)
        self._stack.append(context)
        self._add_text(text)

    def _close_element(self, element: Any) -> None:
        if (tag := element.tag) in _BLOCK_TAGS:
            self._end_paragraph(tag)
        context, parent = self._stack.pop(), self._stack[-1]
        if tag in ("td", "th"):
            context.table.add_cell(context.output, element)
            if element.getparent().tag != "tr":
                parent.output += context.table.end_row()
        elif tag == "tr":
            parent.output += context.table.end_row()
        elif tag == "li":
            parent.output += _finish_item(element, context, parent)
        elif tag == "dd":
            previous = element.getprevious()
            has_term = previous is not None and previous.tag == "dt" and parent.output
            term = [parent.output.pop()] if has_term else []
            parent.output += merge_cells([term, context.output])

    def _add_text(self, text: str | None) -> None:
        if not text:
            return
        context = self._stack[-1]
        if not context.is_preformatted:
            text = _WHITESPACE.sub(" ", text)
        # A style sheet often sets a date apart from the element after it.
        follows_digit = self._runs and self._runs[-1][0][-1].isdigit() and not self._runs[-1][1]
        if follows_digit and text[0].isupper() and (text[1:2].islower() or text[1:2] == " "):
            text = f" {text}"
        self._runs.append((text, context.is_superscript))

    def _end_paragraph(self, boundary_tag: str) -> None:
        context, text = self._stack[-1], join_runs(self._runs) if self._runs else ""
        self._runs.clear()
        if not context.is_preformatted:
            text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
        if stripped := text.strip():
            check_length(length := self._length + len(stripped))
            self._length = length
            context.output.append(
                Paragraph(
                    stripped,
                    context.kind,
                    citation=NAVIGATION_CITATION if context.kind == "boilerplate" else None,
                    quote_depth=context.quote_depth,
                    is_adjacent=self._is_adjacent and not text.startswith("\n"),
                )
            )
            self._is_adjacent = not text.endswith("\n\n")
        if boundary_tag not in _LINE_TAGS or (not stripped and "\n" in text):
            self._is_adjacent = False


def _create_context(element: Any, parent: _Context) -> _Context:
    tag, role = element.tag, element.get("role")
    context = replace(parent, is_superscript=False)
    if tag in ("td", "th", "li", "dd"):
        context.output = []
    elif tag == "table":
        context.table = _Table()
    elif tag in ("ol", "ul"):
        context.list_level += 1
        context.counter = parse_integer(element.get("start"), 1) - 1
    elif tag == "blockquote":
        context.quote_depth += 1
    elif tag in ("pre", "textarea"):
        context.is_preformatted = True
    elif tag in ("article", "main", "section"):
        context.is_in_content = True
    is_sidebar = tag == "aside" and not context.is_in_content
    if tag in _BOILERPLATE_TAGS or role in _BOILERPLATE_ROLES or is_sidebar:
        context.kind = "boilerplate"
    elif context.kind in ("boilerplate", "footnote"):
        return context
    elif element.attrib and _FOOTNOTE_NAME.search(
        f"{role} {element.get('class')} {element.get('id')}"
    ):
        context.kind = "footnote"
    elif tag in _HEADING_TAGS:
        context.kind = "heading"
    elif tag == "li":
        context.kind = "list_item"
    return context


def _finish_item(element: Any, context: _Context, parent: _Context) -> list[Paragraph]:
    """Returns the paragraphs of an `li`, with its number on the first."""
    parent.counter = parse_integer(element.get("value"), parent.counter + 1)
    if not (paragraphs := context.output) or context.kind == "boilerplate":
        return paragraphs
    first, *rest = paragraphs
    has_sublist = element.find("ul") is not None or element.find("ol") is not None
    if is_timestamp(first.text) and rest:
        if has_sublist:
            first = replace(first, kind="heading")
        else:
            text = first.text + CELL_SEPARATOR + "\n".join(p.text for p in rest)
            first, rest = replace(first, text=text, kind="list_item"), []
    if (owner := element.getparent()).tag == "ol":
        number = format_number(parent.counter, element.get("type") or owner.get("type", "1"))
        citation = f"footnote {number}" if first.kind == "footnote" else None
        first = replace(first, number=f"{number}.", level=context.list_level, citation=citation)
    return [first, *rest]
