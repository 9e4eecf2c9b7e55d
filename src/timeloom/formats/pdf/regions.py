"""Orders a page's fragments as lines: column by column, or as the rows of a table."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from timeloom.blocks import is_timestamp
from timeloom.formats.builder import CELL_SEPARATOR
from timeloom.formats.pdf.geometry import Box, Fragment, Page, group_rows, join_fragments
from timeloom.formats.pdf.margins import SENTENCE_END

_Row = list[Fragment]

_LIST_MARKER = re.compile(
    r"[•▪◦–*o☒☐-]|\d{1,3}(?:\.\d{1,3})*\.|\[\d{1,3}\]|\(?\w{1,4}\)|[a-z]\.|\d\.\d"
)
# A printed mail has its date to the right of the sender's address.
_FIELD_NAME = re.compile(r"[A-ZÅÄÖ]\S*(?: \S+){0,4}:|[^<]*<[^<>@]+@[^<>@]+>")
_YEAR = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d")
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]m\b", re.I)
_CLOCK_LINE = re.compile(r"(?:at |kl\.? )?\d\d?(?::\d\d| ?[ap]m\b)", re.I)
# "2024" or "March 2024", after a day that lacks them.
_DATE_TAIL = re.compile(r"(?:[^\W\d]+\.? )?\d{4}(?:[ ,].*)?")
_DATE_HEADER = re.compile(r"(?i)date|when|datum|time")
# These three are in line heights.
_MIN_GUTTER_WIDTH, _MAX_LINE_DISTANCE, _CELL_PADDING = 0.15, 3.2, 0.14
_MIN_PROSE_WORDS, _MIN_PROSE_CHARACTERS = 3.5, 20
_MAX_COLUMN_DEPTH = 3
# The share of the first page, from its top, that a letterhead can take.
_LETTERHEAD = 0.35


class _Gutter(NamedTuple):
    left: float
    right: float


def order_lines(page: Page) -> list[Fragment]:
    """Returns the page's lines in reading order. A table row is one line."""
    rows = [_attach_markers(row) for row in group_rows(page.fragments)]
    return list(_iter_lines(rows, page, 0))


def _attach_markers(row: _Row) -> _Row:
    """Joins a bullet, a paragraph's number or a field's name to the text after it."""
    joined = row[:1]
    for fragment in row[1:]:
        previous = joined[-1]
        if _LIST_MARKER.fullmatch(previous.text) or _FIELD_NAME.fullmatch(previous.text):
            joined[-1] = join_fragments([previous, fragment])
        else:
            joined.append(fragment)
    if len(joined) == 2 and re.fullmatch(r"\d{1,3}", joined[0].text) and len(joined[1].text) > 50:
        return [join_fragments(joined, ". ")]
    return joined


def _iter_lines(rows: list[_Row], page: Page, depth: int) -> Iterator[Fragment]:
    done = 0
    for start, end, gutters in _find_bands(rows) if depth < _MAX_COLUMN_DEPTH else ():
        yield from map(join_fragments, rows[done:start])
        yield from _read_band(rows[start:end], gutters, page, depth)
        done = end
    yield from map(join_fragments, rows[done:])


def _find_bands(rows: list[_Row]) -> Iterator[tuple[int, int, list[_Gutter]]]:
    """Yields each maximal range of rows that share vertical gutters."""
    index = previous_end = 0
    while index < len(rows):
        # The lines of adjacent columns need not share their baselines.
        is_paired = len(rows[index]) == 1 and len(rows[min(index + 1, len(rows) - 1)]) == 1
        start, end = index, min(index + 1 + is_paired, len(rows))
        seed = sorted((f for row in rows[start:end] for f in row), key=lambda f: f.left)
        gutters = [
            _Gutter(first.right, second.left)
            for first, second in pairwise(seed)
            if second.left - first.right > _MIN_GUTTER_WIDTH * first.height
        ]
        if not gutters or (is_paired and not _are_close(rows[start], rows[end - 1])):
            index += 1
            continue
        while end < len(rows) and (narrowed := _narrow_gutters(gutters, rows[end], rows[end - 1])):
            gutters, end = narrowed, end + 1
        while start > previous_end and (
            narrowed := _narrow_gutters(gutters, rows[start - 1], rows[start])
        ):
            gutters, start = narrowed, start - 1
        yield start, end, gutters
        index = previous_end = end


def _are_close(row: _Row, neighbor: _Row) -> bool:
    return abs(row[0].center - neighbor[0].center) < _MAX_LINE_DISTANCE * row[0].height


def _narrow_gutters(gutters: list[_Gutter], row: _Row, neighbor: _Row) -> list[_Gutter]:
    """Returns what `row` leaves of `gutters`, or [] if it does not belong to their band."""
    if len(row) == 1 and not _are_close(row, neighbor):
        return []
    starts, narrowed = [fragment.left for fragment in row], []
    for left, right in gutters:
        free = []
        for fragment in row[max(bisect(starts, left) - 1, 0) : bisect(starts, right)]:
            free.append(_Gutter(left, fragment.left))
            left = max(left, fragment.right)
        free.append(_Gutter(left, right))
        free = [gap for gap in free if gap.right - gap.left > _MIN_GUTTER_WIDTH * row[0].height]
        if not free and len(row) < len(gutters):
            return []
        # A lone fragment in a gutter is an indented line, not a new column.
        narrowed += free if len(row) > 1 else free[-1:]
    return narrowed


def _read_band(
    rows: list[_Row], gutters: list[_Gutter], page: Page, depth: int
) -> Iterator[Fragment]:
    edges = [gutter.left for gutter in gutters]
    columns: list[_Row] = [[] for _ in range(len(gutters) + 1)]
    for row in rows:
        for fragment in row:
            columns[bisect(edges, fragment.left)].append(fragment)
    date_counts = [sum(is_timestamp(f.text) for f in column) for column in columns]
    split_rows = [row for row in rows if len(row) > 1]
    is_prose = len(rows) > 1 and all(map(_is_prose, columns, date_counts))
    if is_prose:
        for column in columns:
            right = max(fragment.right for fragment in column)
            lines = _iter_lines(group_rows(column), page, depth + 1)
            yield from (line._replace(column_right=line.column_right or right) for line in lines)
        return
    if _is_letterhead(columns, date_counts, page):
        yield from (f._replace(ends_block=True) for column in columns for f in column)
        return
    # The first column that holds dates is the one that delimits rows.
    key = next((i for i, n in enumerate(date_counts) if n and 3 * n >= len(columns[i])), None)
    is_sentence = len(split_rows) == 1 and any(f.text[0].islower() for f in split_rows[0])
    if (key is None and len(split_rows) < 2) or (is_sentence and sum(date_counts) < 2):
        yield from map(join_fragments, rows)
    else:
        yield from _Table(edges, columns, key, page.paths).iter_lines(rows)


def _is_prose(column: _Row, date_count: int) -> bool:
    return 2 * date_count <= len(column) and (
        sum(f.text.count(" ") + 1 for f in column) >= _MIN_PROSE_WORDS * len(column)
        and sum(len(f.text) for f in column) >= _MIN_PROSE_CHARACTERS * len(column)
    )


def _is_letterhead(columns: list[_Row], date_counts: list[int], page: Page) -> bool:
    """Whether the band is an address or a reference, with the letter's date to its right."""
    if page.number > 1 or sum(date_counts) != 1 or not date_counts[-1]:
        return False
    date = next(fragment for fragment in columns[-1] if is_timestamp(fragment.text))
    is_high = page.box.top - date.bottom < _LETTERHEAD * (page.box.top - page.box.bottom)
    return is_high and not _DATE_HEADER.match(columns[-1][0].text)


class _Table:
    """Groups a band's printed rows into logical rows, whose cells can wrap."""

    def __init__(
        self, edges: list[float], columns: list[_Row], key: int | None, paths: list[Box]
    ) -> None:
        self._edges, self._key = edges, key
        steps = [a.center - b.center for column in columns for a, b in pairwise(column)]
        height = (reference := max(columns, key=len)[0]).height
        self._line_step = min([1.3 * height, *(step for step in steps if step > 0.7 * height)])
        probe = reference if key is None else columns[key][-1]
        x = (probe.left + probe.right) / 2
        self._borders = sorted(y for b in paths if b.left < x < b.right for y in (b.bottom, b.top))

    def iter_lines(self, rows: list[_Row]) -> Iterator[Fragment]:
        """Yields each logical row as one line, and the lines around the table as they are."""
        groups: list[list[_Row]] = []
        for group in self._split_rows(rows, [self._has_border, self._has_gap]):
            if (
                groups
                and not self._find_starts(group)
                and self._continues(groups[-1][-1], group[0])
            ):
                groups[-1] += group
            else:
                groups.append(group)
        for group in groups:
            cells: dict[int, _Row] = {}
            for fragment in (fragment for row in group for fragment in row):
                cells.setdefault(bisect(self._edges, fragment.left), []).append(fragment)
            if len(cells) < 2:
                yield from map(join_fragments, group)
            else:
                text = CELL_SEPARATOR.join(
                    self._join_cell(cells[column]) for column in sorted(cells)
                )
                yield join_fragments(group[-1])._replace(text=text, is_row=True)

    def _join_cell(self, lines: _Row) -> str:
        text = lines[0].text
        for previous, line in pairwise(lines):
            if not re.search(r"\w-$", previous.text):
                text += "\n" if self._has_gap([previous], [line]) else " "
            text += line.text
        return text

    def _split_rows(
        self, rows: list[_Row], tests: list[Callable[[_Row, _Row], bool]]
    ) -> Iterator[list[_Row]]:
        """Splits at borders, then at gaps and then at dates, until a group has one date."""
        if tests:
            cuts = [i for i in range(1, len(rows)) if tests[0](rows[i - 1], rows[i])]
        else:
            cuts = [index for index in self._find_starts(rows) if index]
        for start, end in pairwise([0, *cuts, len(rows)]):
            group = rows[start:end]
            # Without a border on both sides, a group can include text around the table.
            is_settled = len(tests) < 2 or self._is_enclosed(group)
            if tests and (len(self._find_starts(group)) > 1 or not is_settled):
                yield from self._split_rows(group, tests[1:])
            else:
                yield group

    def _is_enclosed(self, rows: list[_Row]) -> bool:
        top, bottom = rows[0][0], rows[-1][0]
        above, below = top.center + 2 * top.height, bottom.center - 2 * bottom.height
        indices = [bisect(self._borders, y) for y in (below, bottom.center, top.center, above)]
        return indices[0] < indices[1] and indices[2] < indices[3]

    def _has_border(self, above: _Row, below: _Row) -> bool:
        return bisect(self._borders, above[0].center) > bisect(self._borders, below[0].center)

    def _has_gap(self, above: _Row, below: _Row) -> bool:
        return above[0].center - below[0].center > self._line_step + _CELL_PADDING * below[0].height

    def _continues(self, above: _Row, below: _Row) -> bool:
        if self._has_border(above, below):
            return False
        is_near = above[0].center - below[0].center < 1.3 * self._line_step
        is_open = not any(SENTENCE_END.search(fragment.text) for fragment in above)
        return below[0].text[0].islower() or (is_near and is_open and below[0].left > above[0].left)

    def _find_starts(self, rows: list[_Row]) -> list[int]:
        """Returns the indices of the printed rows that open a logical row."""
        if self._key is None:
            return [
                index
                for index, row in enumerate(rows)
                if len(row) > 1 and not any(fragment.text[0].islower() for fragment in row)
            ]
        starts, cell = [], ""
        for index, row in enumerate(rows):
            text = " ".join(f.text for f in row if bisect(self._edges, f.left) == self._key)
            if text and _continues_date(cell, text):
                cell += f" {text}"
            elif text:
                starts.append(index)
                cell = text
        return starts


def _continues_date(cell: str, line: str) -> bool:
    """Whether `line` is the wrapped rest of the date in `cell`."""
    if not any(map(str.isdigit, cell)):
        return False
    if line[0] == "(" or cell.endswith(("-", "–", ",", " to", " and", " at")):
        return True
    if _CLOCK_LINE.match(line):
        return not _CLOCK.search(cell)
    if _DATE_TAIL.fullmatch(line):
        return not _YEAR.search(cell)
    return line[0].islower() and not is_timestamp(line)
