"""Joins the printed lines of all pages into blocks, without line breaks or soft hyphens."""

import re
from itertools import pairwise
from typing import NamedTuple

from timeloom.blocks import is_timestamp, match_paragraph_number, starts_with_timestamp
from timeloom.document import BlockKind
from timeloom.formats.builder import BLOCK_SEPARATOR, TextBuilder
from timeloom.formats.mail.fields import FIELD
from timeloom.formats.pdf.geometry import Fragment, Page
from timeloom.formats.pdf.margins import SENTENCE_END
from timeloom.formats.pdf.regions import order_lines

# In line heights: a little more than double spacing.
_MAX_LINE_SPACING = 2.2
_LIST_ITEM = re.compile(r"[•▪◦–*☒☐-] |\(?[a-z]\) ")
# These keep their hyphen at the end of a line.
_COMPOUND = re.compile(
    r"(mid|half|one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|\w+ty)-"
    r"(one|two|three|four|five|six|seven|eight|nine|first|second|third|(four|fif|six|seven|eigh|nin)th"
    r"|(minute|hour|day|week|month|year)s?|morning|afternoon|summer|winter)",
    re.I,
)
_HYPHENATED = re.compile(r"\b\w+-\w+")


class _Metrics(NamedTuple):
    # The distance between the lines of a paragraph.
    line_step: float
    # From an indent to the furthest right edge of the lines at about that indent.
    right_edges: dict[int, float]


class _Aside(NamedTuple):
    """A block that waits until the paragraph that it would interrupt has ended."""

    text: str
    citation: str
    kind: BlockKind | None
    label: str | None = None


def build_text(pages: list[Page]) -> TextBuilder:
    """Returns the pages' text. A paragraph can continue on the next page."""
    lines = [(line, page) for page in pages for line in order_lines(page)]
    compounds = {
        word.lower()
        for line, _ in lines
        if "-" in line.text
        for word in _HYPHENATED.findall(line.text)
    }
    metrics = _measure_pages(lines)
    asides = _collect_asides(pages, compounds)
    builder, separator, opening = TextBuilder(), BLOCK_SEPARATOR, ""
    for index, (line, page) in enumerate(lines):
        if separator == BLOCK_SEPARATOR:
            while asides and asides[-1][0] < page.number:
                builder.add_block(*asides.pop()[1])
            builder.start_block("table_row" if line.is_row else None)
            opening = line.text
        text, previous_separator = line.text, separator
        if index + 1 < len(lines):
            following, following_page = lines[index + 1]
            is_same_page = following_page is page
            separator = _choose_separator(
                line, following, opening, metrics[page.number], is_same_page
            )
            if not separator and _is_broken_word(text, following.text, compounds):
                text = text[:-1]
        builder.append_text(text, page.label, previous_separator)
    for _, aside in reversed(asides):
        builder.add_block(*aside)
    return builder


def _collect_asides(pages: list[Page], compounds: set[str]) -> list[tuple[int, _Aside]]:
    """Returns each aside with the number of the page that it follows, last first."""
    asides: list[tuple[int, _Aside]] = []
    seen: set[str] = set()
    last_footnote = None
    for page in pages:
        for mark, lines in page.footnotes:
            text = lines[0].text
            for previous, line in pairwise(lines):
                if not _ends_with_hyphen(previous.text):
                    text += " "
                elif _is_broken_word(previous.text, line.text, compounds):
                    text = text[:-1]
                text += line.text
            if mark or last_footnote is None:
                last_footnote, label = len(asides), f"footnote {mark}".strip()
                asides.append((page.number, _Aside(text, page.label, "footnote", label)))
            else:
                number, start = asides[last_footnote]
                asides[last_footnote] = number, start._replace(text=f"{start.text} {text}")
        asides += [(page.number, _Aside(text, page.label, None)) for text in page.annotations]
        for text in (*page.headers, *page.footers):
            # A running head is kept once. The first page's header can hold the document's date.
            if text not in seen:
                is_first = page is pages[0] and text in page.headers
                asides.append((page.number - is_first, _Aside(text, page.label, "boilerplate")))
            seen.add(text)
    return sorted(asides, key=lambda pair: pair[0])[::-1]


def _measure_pages(lines: list[tuple[Fragment, Page]]) -> dict[int, _Metrics]:
    steps: dict[int, list[float]] = {page.number: [] for _, page in lines}
    edges: dict[int, dict[int, float]] = {number: {} for number in steps}
    for (line, page), (following, following_page) in pairwise(lines):
        if following_page is page and (step := line.bottom - following.bottom) > line.height / 2:
            steps[page.number].append(step)
    for line, page in lines:
        page_edges, left = edges[page.number], _get_indent(line)
        page_edges[left] = max(page_edges.get(left, line.right), line.right)
    return {
        number: _Metrics(
            sorted(values)[len(values) // 4] if values else 0,
            {
                indent: max(
                    edges[number].get(other, right) for other in range(indent - 5, indent + 6)
                )
                for indent, right in edges[number].items()
            },
        )
        for number, values in steps.items()
    }


def _get_indent(line: Fragment) -> int:
    return round(line.left / 8)


def _ends_with_hyphen(text: str) -> bool:
    return text.endswith("-") and text[-2:-1].isalnum()


def _choose_separator(
    line: Fragment, following: Fragment, opening: str, metrics: _Metrics, is_same_page: bool
) -> str:
    """Returns what joins two lines. `opening` is the first line of the current block."""
    continues = following.text[0].islower() and not _LIST_ITEM.match(following.text)
    if following.is_row or ((line.is_row or line.ends_block) and not continues):
        return BLOCK_SEPARATOR
    if _ends_with_hyphen(line.text):
        return ""
    line_step = min(metrics.line_step, _MAX_LINE_SPACING * line.height)
    has_gap = is_same_page and line.bottom - following.bottom > 1.3 * line_step
    is_lettered = line.text[-1] in ".:;" and re.match(r"[a-z]\. ", following.text)
    if has_gap or is_lettered or _LIST_ITEM.match(following.text):
        return BLOCK_SEPARATOR
    if FIELD.fullmatch(following.text):
        return "\n"
    if starts_with_timestamp(following.text) and starts_with_timestamp(opening):
        return BLOCK_SEPARATOR
    if continues or _splits_date(line.text, following.text):
        return " "
    ends_sentence = SENTENCE_END.search(line.text)
    if is_timestamp(line.text) and line.text is opening:
        return BLOCK_SEPARATOR
    if ends_sentence and _opens_block(following.text):
        return BLOCK_SEPARATOR
    # A typesetter ends a line early only where the next word would not fit.
    character_width = abs(following.right - following.left) / len(following.text)
    word_width = (len(following.text.split()[0]) + 1) * character_width
    right_edge = line.column_right or metrics.right_edges[_get_indent(line)]
    is_short = right_edge - line.right > 1.5 * word_width
    # A centered or right-aligned line.
    is_short |= line.left - following.left > 4 * line.height and is_same_page
    is_resized = abs(line.height - following.height) > 0.15 * line.height
    if is_resized or (is_short and ends_sentence):
        return BLOCK_SEPARATOR
    return "\n" if is_short else " "


def _opens_block(text: str) -> bool:
    """Whether `text` opens with a paragraph's number, or is a dated entry or its heading."""
    return bool(match_paragraph_number(text)) or starts_with_timestamp(text) or is_timestamp(text)


def _splits_date(text: str, following: str) -> bool:
    """Whether a day and its month, or either and its year, are on each side of a line break."""
    words, first = text.split(), following.split()[0].rstrip(".,")
    if words[-1].endswith(".") or not (words[-1][0].isdigit() or first[:1].isdigit()):
        return False
    # The rows of a table can end in one number and start with another.
    pair = " ".join([*words[-2 if words[-1].endswith(",") else -1 :], first])
    return pair != pair.lower() and is_timestamp(pair) and not re.search(r"^\d{4}|:", pair)


def _is_broken_word(text: str, following: str, compounds: set[str]) -> bool:
    first, second = re.split(r"\W", text[:-1])[-1], re.split(r"\W", following)[0]
    compound = f"{first}-{second}"
    return (
        first.isalpha()
        and (second.islower() or compound.isupper())
        and compound.lower() not in compounds
        and not _COMPOUND.fullmatch(compound)
    )
