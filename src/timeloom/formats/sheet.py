"""Finds the header and the rows of a table, however a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from itertools import chain, islice
from typing import NamedTuple

from timeloom.blocks import is_timestamp
from timeloom.formats.checks import FormatError
from timeloom.formats.source import MAX_BYTES, Source
from timeloom.formats.workbook import Rows, iter_sheets

_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
_DELIMITERS = ",;\t|"
# A title and some notes can precede the header.
_MAX_ROWS_ABOVE_HEADER = 30
_DELIMITER_HINT = re.compile(r'\A"?sep=."?[\r\n]+', re.IGNORECASE)


class Sheet(NamedTuple):
    """The columns' unique lowercase names, and each filled row with its 1-based number."""

    header: list[str]
    rows: list[tuple[int, dict[str, str]]]
    # Its name in a workbook.
    name: str


def read_sheets(
    source: Source, is_header: Callable[[list[str]], bool], infers_header: bool = False
) -> list[Sheet]:
    """Returns each table with a row that passes `is_header`. Only a workbook has several.

    With `infers_header`, a table without such a row is returned if it has a column of dates,
    or if it is a sheet of a workbook.
    """
    is_workbook = source.suffix in _WORKBOOK_SUFFIXES
    tables = []
    for name, rows in iter_sheets(source) if is_workbook else _iter_delimited(source):
        head: list[tuple[int, list[str]]] = []
        failure = None
        try:
            head.extend(islice(rows, _MAX_ROWS_ABOVE_HEADER))
        except FormatError as error:
            # With the wrong delimiter, quotes are out of place.
            failure = error
        header, start = _find_header(head, is_header, infers_header)
        if not header and head and is_workbook and infers_header:
            header = [""] * len(head[0][1])
        if header:
            tables.append((name, header, chain(head[start:], rows), failure))
    if tables and not is_workbook:
        # The right delimiter gives the most columns.
        tables = [max(tables, key=lambda table: len(table[1]))]
    for *_, failure in tables:
        if failure:
            raise failure
    return [_build_sheet(name, header, rows) for name, header, rows, _ in tables]


def _find_header(
    head: list[tuple[int, list[str]]], is_header: Callable[[list[str]], bool], infers: bool
) -> tuple[list[str], int]:
    """Returns the columns' names and the index of the first row of data."""
    rows = [list(map(_normalize_name, row)) for _, row in head]
    widths = [sum(map(bool, row)) for row in rows]
    dated = [i for i, row in enumerate(rows) if widths[i] > 1 and any(map(is_timestamp, row))]
    for index, names in enumerate(rows):
        # A title such as "Events" or "Date: today" is narrower than the header below it.
        below = (i for i in range(index + 1, len(rows)) if widths[i] > widths[index])
        is_title = any(is_header(rows[i]) for i in islice(below, 3) if not dated or i < dated[0])
        if is_header(names) and not is_title:
            return names, index + 1
    if not infers or not dated:
        return [], 0
    start = dated[0]
    if start and widths[start - 1] >= widths[start]:
        return rows[start - 1], start
    return [""] * len(rows[start]), start


def _normalize_name(cell: str) -> str:
    return " ".join(cell.replace("_", " ").lower().split())


def _build_sheet(name: str, header: list[str], rows: Rows) -> Sheet:
    counts: Counter[str] = Counter({"": 1})
    keys = []
    for column in header:
        counts[column] += 1
        keys.append(column if counts[column] == 1 else f"{column} #{counts[column]}")
    sheet = Sheet(keys, [], name)
    for number, row in rows:
        cells = [cell.replace("\r\n", "\n").replace("\r", "\n").strip() for cell in row]
        if any(cells[len(header) :]):
            raise FormatError(
                f"row {number} has more cells than the header; put quotes around its text"
            )
        # A printed report repeats its header on each page.
        if any(cells) and list(map(_normalize_name, cells)) != header:
            sheet.rows.append((number, dict(zip(keys, cells, strict=False))))
    return sheet


def _iter_delimited(source: Source) -> Iterator[tuple[str, Rows]]:
    text = _DELIMITER_HINT.sub("", source.read_text())
    csv.field_size_limit(MAX_BYTES)
    for delimiter in _DELIMITERS:
        yield "", _iter_records(text, delimiter)


def _iter_records(text: str, delimiter: str) -> Rows:
    """Parses strictly, because a stray quote would otherwise swallow the rows after it."""
    stream, count = io.StringIO(text, newline=""), 0
    try:
        for row in csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True):
            count += 1
            yield count, row
    except csv.Error:
        raise FormatError(
            f"row {count + 1} opens a quote that does not end with its cell; "
            "save the file from a spreadsheet"
        ) from None


def restore_date_cell(cell: str) -> str:
    """Restores a date that a spreadsheet stored as a number: a year, or a serial day."""
    if year := re.fullmatch(r"([12])[,. ]?(\d{3})(?:[.,]0+)?", cell):
        return year[1] + year[2]
    if re.fullmatch(r"\d{5}([.,]\d+)?", cell):
        minutes = round(float(cell.replace(",", ".")) * 24 * 60)
        return str(datetime(1899, 12, 30) + timedelta(minutes=minutes))
    return cell
