"""The sheets of an XLSX, XLS or ODS file, as rows of text."""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from typing import Any
from zipfile import ZipFile

from timeloom.formats.checks import FormatError
from timeloom.formats.paragraphs import MAX_SHORT_CELL_LENGTH
from timeloom.formats.source import Source, read_member

# Each row with its number.
Rows = Iterator[tuple[int, list[str]]]
# The numbers of a sheet's filled rows, and of its filled columns.
_FilledIndices = tuple[set[int], set[int]]
# The 0-based row and column of a merged cell's first and last corner.
_Range = tuple[tuple[int, int], tuple[int, int]]

# The library allocates up to 64 bytes for each, filled or not, and aborts the process if it can't.
_MAX_CELLS = 10_000_000
_TOO_WIDE = f"spans more than {_MAX_CELLS:,} cells; clear any stray cell, or split it"
# An empty cell has only a style, and ends at once.
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c(?>[^<>]*?\sr="([A-Z]{1,3})(\d{1,9})")[^<>]*(?<!/)>(?!</)')
_COMMENTS_MEMBER = re.compile(r"xl/comments.*\.xml|content\.xml")
_COMMENT_TAG = re.compile(rb"<(?:(?:\w+:)?comment|office:annotation)[\s>]")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table-(row|cell)(?=[\s/>])([^<>]*)")
_ODS_SHEET = re.compile(rb"<table:table(?=[\s/>])")
_ODS_ROW_SPAN = re.compile(rb'-rows-spanned="(\d{1,9})"')
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,18})"')


def iter_sheets(source: Source) -> Iterator[tuple[str, Rows]]:
    """Yields each sheet's name and its filled rows. A merged cell fills all of its rows."""
    from python_calamine import CalamineError, load_workbook

    # The library goes by the content, whatever the suffix.
    if source.suffix == ".xls" and not source.peek_text().startswith("PK"):
        data = source.read_bytes()
    elif (
        sum(map(_count_spanned_cells, _iter_filled_indices(data := source.read_archive())))
        > _MAX_CELLS
    ):
        raise FormatError(_TOO_WIDE)
    try:
        book = load_workbook(io.BytesIO(data))
        if comment_count := _count_comments(data):
            logging.getLogger("timeloom").warning(
                "%s: comments on cells are not read: %d", source.name, comment_count
            )
        merged_ranges = list(_iter_ods_merged_ranges(data))
        for index, name in enumerate(book.sheet_names):
            sheet = book.get_sheet_by_name(name, load_merged_cells=not merged_ranges)
            ranges = merged_ranges[index] if merged_ranges else sheet.merged_cell_ranges
            yield name, _iter_rows(sheet, ranges)
    except CalamineError as error:
        damaged = "is damaged or encrypted, or is not a spreadsheet"
        raise FormatError(_TOO_WIDE if "limit exceeded" in str(error) else damaged) from None


def _count_comments(data: bytes) -> int:
    if not data.startswith(b"PK"):
        return 0
    archive = ZipFile(io.BytesIO(data))
    names = filter(_COMMENTS_MEMBER.fullmatch, archive.namelist())
    return sum(len(_COMMENT_TAG.findall(read_member(archive, name))) for name in names)


def _iter_rows(sheet: Any, merged_ranges: list[_Range]) -> Rows:
    if not sheet.start:
        return
    # Rows are counted from the top of the sheet, and cells from its first filled column.
    merges = defaultdict(list)
    for (top, left), (bottom, _) in merged_ranges:
        merges[top].append((left - sheet.start[1], bottom))
    active: dict[int, tuple[int, object]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        for column, bottom in merges.get(index, ()):
            if 0 <= column < len(row) and len(str(row[column])) <= MAX_SHORT_CELL_LENGTH:
                active[column] = bottom, row[column]
        # A stray cell can be a million empty rows down.
        if row.count("") < len(row):
            for column, (bottom, value) in active.items():
                row[column] = value if index <= bottom and row[column] == "" else row[column]
            yield index + 1, list(map(_format_cell, row))


def _iter_ods_merged_ranges(data: bytes) -> Iterator[list[_Range]]:
    """Yields each sheet's merged cells if `data` is an ODS file, for which the library has none."""
    if (
        data.startswith(b"PK")
        and "content.xml" in (archive := ZipFile(io.BytesIO(data))).namelist()
    ):
        for sheet in _ODS_SHEET.split(read_member(archive, "content.xml"))[1:]:
            yield [
                ((top - 1, left - 1), (top - 2 + int(span[1]), left - 1))
                for top, _, left, _, attributes in _iter_ods_cells(sheet)
                if (span := _ODS_ROW_SPAN.search(attributes))
            ]


def _format_cell(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _count_spanned_cells(filled: _FilledIndices) -> int:
    rows, columns = filled
    return (max(rows) + 1 - min(rows)) * (max(columns) + 1 - min(columns)) if rows else 0


def _iter_filled_indices(archive: bytes) -> Iterator[_FilledIndices]:
    """The size that a sheet declares is no guide: it counts cells that have only a style."""
    zip_file = ZipFile(io.BytesIO(archive))
    for name in set(zip_file.namelist()):
        if name == "content.xml":
            yield from map(_scan_ods_sheet, read_member(zip_file, name).split(b"</table:table>"))
        elif name.endswith(".xml"):
            yield _scan_xlsx_sheet(read_member(zip_file, name))


def _scan_xlsx_sheet(sheet: bytes) -> _FilledIndices:
    rows, names = set(), set()
    for cell in _XLSX_CELL.finditer(sheet):
        names.add(cell[1])
        rows.add(int(cell[2]))
    # "A" is 1, and "AA" 27.
    return rows, {reduce(lambda n, letter: 26 * n + letter % 32, name, 0) for name in names}


def _scan_ods_sheet(sheet: bytes) -> _FilledIndices:
    rows, columns = set(), set()
    for top, bottom, left, right, attributes in _iter_ods_cells(sheet):
        if b"office:" in attributes:
            rows |= {top, bottom}
            columns |= {left, right}
    return rows, columns


def _iter_ods_cells(sheet: bytes) -> Iterator[tuple[int, int, int, int, bytes]]:
    """Yields each cell tag's 1-based bounds and attributes. One tag can stand for many cells."""
    top = bottom = right = 0
    for tag in _ODS_TAG.finditer(sheet):
        count = int(repeats[1]) if (repeats := _ODS_REPEATS.search(tag[2])) else 1
        if tag[1] == b"row":
            top, bottom, right = bottom + 1, bottom + count, 0
        else:
            left, right = right + 1, right + count
            yield top, bottom, left, right, tag[2]
