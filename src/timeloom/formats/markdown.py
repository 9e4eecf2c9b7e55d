"""Reads Markdown as blocks of text without markup, cited by line."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from msgspec.structs import replace

from timeloom.document import BlockKind, Document
from timeloom.formats.builder import EXPORT_CREATOR, TextBuilder, log_skipped_export
from timeloom.formats.dates import get_locale_order, parse_date_field
from timeloom.formats.html.content import extract_paragraphs
from timeloom.formats.html.tree import parse_html
from timeloom.formats.paragraphs import join_runs
from timeloom.formats.plain import MAX_TEXT_BYTES
from timeloom.formats.source import Source

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n([\w#][^\n]*[:=].*?\n)\1[ \t]*$", re.S | re.M)
_DATE_FIELD = re.compile(r"""^(?:date|published)[ \t]*[:=][ \t]*["']?([^"'\n]+)""", re.I | re.M)
_INLINE_TAG = re.compile(r"<(/?)(br|sup|s|del|strike)\b")
# A list and its item are one level each.
_MAX_DEPTH = 101
_CONTAINER_KINDS: dict[str, BlockKind] = {
    "heading": "heading",
    "list_item": "list_item",
    "footnote_reference": "footnote",
}
_PROSE_FENCES = ("", "text", "txt", "plain", "plaintext", "log")


def read(source: Source) -> Iterator[Document]:
    """Yields the file as one document, with the date of its front matter."""
    text = re.sub(r"\r\n?", "\n", source.read_text(MAX_TEXT_BYTES))
    if text.startswith(f"<!-- {EXPORT_CREATOR}"):
        return log_skipped_export(source)
    front_matter = _FRONT_MATTER.match(text)
    if front_matter:
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_DEPTH + 1})
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    tokens = parser.enable(["table", "strikethrough"]).parse(text)
    # The parser silently omits deeper content.
    if any(token.level >= _MAX_DEPTH and token.nesting > 0 for token in tokens):
        raise source.error("has lists or quotations nested too deep to read; save it as text")
    document = _build_text(tokens).build_document(source)
    if front_matter and (field := _DATE_FIELD.search(front_matter[2])):
        date, notes = parse_date_field(field[1], get_locale_order(source.locale))
        document = replace(document, date=date, date_source=date and "front matter", notes=notes)
    yield document


def _build_text(tokens: list[Token]) -> TextBuilder:
    builder, line_number = TextBuilder(), 0
    # The kind and label of each open container.
    stack: list[tuple[BlockKind | None, str | None]] = [(None, None)]
    cells: list[str] | None = None
    prefix = ""
    for token in tokens:
        line_number = token.map[0] + 1 if token.map else line_number
        if kind := _CONTAINER_KINDS.get(token.type.rpartition("_")[0]):
            if token.nesting < 0:
                stack.pop()
                continue
            # CommonMark takes the year in "2019. The firm opened" for an item's number.
            prefix = f"{token.info}. " if len(token.info) > 3 else ""
            stack.append((kind, stack[-1][1] or (None if prefix else _get_label(token))))
        elif token.type == "tr_open":
            cells = []
        elif token.type == "tr_close":
            builder.add_row(cells or (), f"line {line_number}")
            cells = None
        elif token.type == "inline" and cells is not None:
            cells.append(_extract_text(token))
        elif token.type == "inline":
            builder.start_block(*stack[-1])
            _append_lines(builder, prefix + _extract_text(token), line_number)
            prefix = ""
        elif token.type == "html_block":
            _add_html(builder, token.content, f"line {line_number}")
        elif token.type in ("code_block", "fence"):
            # Indented text and untagged fences more often hold a quotation or a log than code.
            is_prose = token.info.strip().lower() in _PROSE_FENCES
            builder.start_block(None if is_prose else "boilerplate")
            _append_lines(builder, token.content, line_number + (token.type == "fence"))
    return builder


def _get_label(token: Token) -> str | None:
    if token.type == "footnote_reference_open":
        return f"footnote {token.meta['label']}"
    return f"para. {token.info}" if token.info else None


def _append_lines(builder: TextBuilder, text: str, first_line_number: int) -> None:
    separator = "\n"
    for line_number, line in enumerate(text.split("\n"), first_line_number):
        builder.append_text(line, f"line {line_number}", separator)
        separator = "\n" if line.strip() else "\n\n"


def _extract_text(token: Token) -> str:
    return join_runs(_iter_runs(token))


def _iter_runs(token: Token) -> Iterator[tuple[str, bool]]:
    depths = {"s": 0, "sup": 0}
    for child in token.children or ():
        if child.type in ("softbreak", "hardbreak"):
            yield "\n", False
        elif child.tag == "s":
            depths["s"] += child.nesting
        elif child.type == "html_inline" and (tag := _INLINE_TAG.match(child.content.lower())):
            if tag[2] == "br":
                yield " ", False
            else:
                depths["sup" if tag[2] == "sup" else "s"] += -1 if tag[1] else 1
        elif child.type in ("text", "code_inline") and depths["s"] <= 0:
            yield child.content, depths["sup"] > 0


def _add_html(builder: TextBuilder, markup: str, citation: str) -> None:
    # The wrapper keeps a block of only comments or end tags parseable.
    for paragraph in extract_paragraphs(parse_html(f"<div>{markup}")):
        builder.add_block(paragraph.text, citation, paragraph.kind)
