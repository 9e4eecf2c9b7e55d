"""Detects headings, paragraphs, list items and table rows in plain text and Markdown."""

import re
from bisect import bisect
from itertools import pairwise

from timeloom.document import Block, BlockKind, Span

_LINE = re.compile(r"[^\s][^\r\n]*")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|\f")
_MARKDOWN_HEADING = re.compile(r"#{1,6}\s")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_MARKUP_LINE = re.compile(r"[-=_*|:+ ]{3,}|(?:```|~~~)\w*")
# "From:" before a tab is a field's name, not a cell.
_TABLE_ROW = re.compile(r"\|.|(?![^\t\d]{1,60}:\t)[^\t]{1,200}\t+\S|[^|]{1,200} \| ")
_BULLET = re.compile(r"[-*+•◦▪–]\s")
_NUMBER = re.compile(
    r"((?!(?:19|20)\d\d)\d{1,4}(?:\.\d{1,3})*\.|\[\d{1,3}\]|\(?(?:\d{1,2}|[a-z]|[ivx]+)\))\s"
    r"|(\d{1,2}(?:\.\d{1,2}){1,3})\s+[A-ZÅÄÖ]|(\d{1,3})\t+[A-ZÅÄÖ][^\t]{70}"
)
_NUMERIC_TIMESTAMP = r"\d{4}-\d\d-\d\d|\d\d?:\d\d|\d\d?[./]\d\d?[./]\d\d"
# "4 March 2021:" or "Mar 4 10:15:02": at most three words around digits, then a separator.
_TEXTUAL_TIMESTAMP = r"(?:\w+[.,]? ){0,2}\d[\w:.,]*(?: [\w.,:]+){0,4}?[\])*_]*(?::\s|:\d| [-–—] )"
# "4 March 2021 The pump failed".
_BARE_DATE = r"(?:\d\d?\w{0,2} [^\W\d]{3,9}|[^\W\d]{3,9} \d\d?\w{0,2},) \d{4} +[A-ZÅÄÖ][a-zåäö]"
_TIMESTAMP = re.compile(
    rf"[\[(*_~]{{0,3}}(?:{_NUMERIC_TIMESTAMP}|{_TEXTUAL_TIMESTAMP}|{_BARE_DATE})"
)
_MONTH = (
    r"(?:jan(?:uar[yi])?|feb(?:ruar[yi])?|mar(?:ch|s)?|apr(?:il)?|ma[yj]|jun[ei]?|jul[yi]?"
    r"|aug(?:usti?)?|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_TIMESTAMP_WORD = re.compile(
    rf"{_MONTH}|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:mån|tis|ons|tors|fre|lör|sön)dag(?:en)?|st|nd|rd|th"
    r"|[ap]m?|m|t|z|h|hrs|utc|gmt|bst|[ecmp][sd]t|ces?t"
    r"|on|or|in|at|of|to|by|and|the|about|around|approx|c|ca|circa|early|mid|late|den|kl"
    r"|spring|summer|autumn|winter|posted|updated"
)
_TIMESTAMP_CORE = re.compile(
    rf"\d\D{{0,6}}{_MONTH}\b|\b{_MONTH}\W{{1,2}}\d\d?|\d[./-]\d\d?[./-]\d\d?|\d:\d\d|\d ?[ap]\.?m"
    r"|(?<![\d.,$£€])(?:1[5-9]|20)\d\d(?![.,]?\d)"
)
# An amount after a timestamp is an item's text: "7 March 2021: 4,000".
_TRAILING_AMOUNT = re.compile(r"(?::|:\d\d| [-–—](?! \d{4}\Z))\s+[^\w\s]?\d[\d, ]*(?:\.\d+)?%?\Z")
_MAX_TIMESTAMP_LENGTH = 60
_SENTENCE_END = tuple(".!?\"”’')")
_MAX_HEADING_LENGTH = 70


def detect_blocks(text: str) -> tuple[Block, ...]:
    """Returns sorted, disjoint blocks that cover every non-blank line of `text`."""
    blocks: list[Block] = []
    last_number = None
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        start, end = match.start(), match.start() + len(line)
        previous = blocks[-1] if blocks else None
        if previous and _BLANK_LINE.search(text, previous.end, start):
            previous = None
        if previous and previous.kind == "paragraph" and _UNDERLINE.fullmatch(line):
            is_title = previous.end - previous.start <= _MAX_HEADING_LENGTH
            blocks[-1] = Block(previous.start, end, "heading" if is_title else "paragraph")
        elif (
            previous
            and previous.kind == "heading"
            and line[0].islower()
            and _is_date(previous, text)
        ):
            blocks[-1] = Block(previous.start, end, "paragraph")
        elif kind := _classify_line(line, previous, text, last_number):
            number, label = match_paragraph_number(line, last_number), None
            if number and not number.endswith(")"):
                last_number = number.strip(".[]")
                label = f"para. {last_number}"
            blocks.append(Block(start, end, kind, label))
        elif previous and previous.kind in ("paragraph", "list_item"):
            blocks[-1] = Block(previous.start, end, previous.kind, previous.label)
        else:
            blocks.append(Block(start, end, "paragraph"))
    return tuple(_mark_heading(block, text) for block in blocks)


def match_paragraph_number(line: str, previous_number: str | None = None) -> str | None:
    """Returns the number that is typed at the start of `line`: "5.", "5.1", "[5]" or "(a)"."""
    if not (match := _NUMBER.match(line)):
        return None
    if match[2] and re.search(r"\.\d\d", match[2]):
        # "10.30" and "4.3.24" are timestamps unless they continue a sequence.
        section, _, index = match[2].rpartition(".")
        return match[2] if previous_number == f"{section}.{int(index) - 1}" else None
    return match[1] or match[2] or match[3]


def split_at_rows(sentences: list[Span], blocks: tuple[Block, ...], text: str) -> list[Span]:
    """Cuts each sentence that runs into or out of a table row, as rows without full stops do."""
    edges = [e for block in blocks if block.kind == "table_row" for e in (block.start, block.end)]
    if not edges:
        return sentences
    pieces = (
        (left, text[left:right])
        for start, end in sentences
        for left, right in pairwise(
            (start, *edges[bisect(edges, start) : bisect(edges, end - 1)], end)
        )
    )
    return [
        (left + len(piece) - len(piece.lstrip()), left + len(piece.rstrip()))
        for left, piece in pieces
        if piece.strip()
    ]


def find_timestamp_cores(text: str) -> list[str]:
    """Returns the parts of `text` that distinguish one date or clock time from the next."""
    return _TIMESTAMP_CORE.findall(text.lower())


def is_timestamp(text: str) -> bool:
    """Whether `text` looks like a date or a clock time and nothing else. It is not validated."""
    if len(text) > _MAX_TIMESTAMP_LENGTH or not _TIMESTAMP_CORE.search(text := text.lower()):
        return False
    return all(map(_TIMESTAMP_WORD.fullmatch, re.findall(r"[^\W\d_]+", text)))


def starts_with_timestamp(line: str) -> bool:
    """Whether `line` opens as an entry of a log does."""
    return bool(_TIMESTAMP.match(line))


def get_number_kind(content: str, is_nested: bool) -> BlockKind:
    """Classifies what follows a number as a numbered paragraph or as an item of a list."""
    is_item = is_nested or len(content) <= _MAX_HEADING_LENGTH or starts_with_timestamp(content)
    return "list_item" if is_item else "paragraph"


def _classify_line(
    line: str, previous: Block | None, text: str, last_number: str | None
) -> BlockKind | None:
    """Returns the kind of block that `line` opens, or None if it is running text."""
    if _MARKUP_LINE.fullmatch(line):
        return "boilerplate"
    if _MARKDOWN_HEADING.match(line):
        return "heading"
    if _BULLET.match(line):
        return "list_item"
    number = match_paragraph_number(line, last_number)
    content = line[len(number or "") :].lstrip()
    if _TABLE_ROW.match(content):
        return "table_row"
    # A hard-wrapped sentence can continue with a number or a date.
    if previous and previous.kind == "paragraph":
        is_short = previous.end - previous.start <= _MAX_HEADING_LENGTH // 2
        if not is_short and text[previous.end - 1] not in (*_SENTENCE_END, ":", ";"):
            return None
    if number:
        return get_number_kind(content, is_nested=previous is not None or number.endswith(")"))
    if starts_with_timestamp(line):
        return "list_item"
    is_date_line = previous is None and is_timestamp(line) and line[-1] not in ",."
    return "heading" if is_date_line and not line[0].islower() else None


def _is_date(block: Block, text: str) -> bool:
    return is_timestamp(text[block.start : block.end])


def _mark_heading(block: Block, text: str) -> Block:
    """A short line that stands alone and does not end like a sentence is a heading."""
    if block.kind not in ("paragraph", "list_item"):
        return block
    if len(content := text[block.start : block.end]) > _MAX_HEADING_LENGTH:
        return block
    if block.kind == "list_item" and (
        not is_timestamp(content) or _TRAILING_AMOUNT.search(content)
    ):
        return block
    if content.endswith((*_SENTENCE_END, ",", ";")) or len(content.splitlines()) > 1:
        return block
    return Block(block.start, block.end, "heading", block.label)
