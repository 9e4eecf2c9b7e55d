"""Reads CSV files and workbooks, as a document for each row that has a text."""

import re
from collections.abc import Iterator

from timeloom.blocks import detect_blocks, is_timestamp
from timeloom.document import Block, Document, Place
from timeloom.errors import InputError
from timeloom.formats.builder import BLOCK_SEPARATOR, CELL_SEPARATOR, log_skipped_export
from timeloom.formats.checks import FormatError, check_length
from timeloom.formats.columns import TEXT_NAMES, Columns, classify_columns, is_header
from timeloom.formats.dates import (
    get_locale_order,
    infer_column_order,
    parse_date_candidates,
    parse_date_field,
    select_candidate,
)
from timeloom.formats.sheet import Sheet, read_sheets, restore_date_cell
from timeloom.formats.source import Source
from timeloom.timeline.keys import keys_in

_EXPORTED_COLUMNS = {"id", "date", "what", "action", "found"}
_ZONE = re.compile(r"\d:\d\d(?:[.,]\d+)? ?(Z|(?:UTC|GMT)? ?[+-]\d\d:?\d\d|[A-Z]{2,3}T|UTC)$")


def read(source: Source) -> Iterator[Document | InputError]:
    """Yields each row's text, with its date, id and author where there are such columns."""
    sheets = read_sheets(source, is_header, infers_header=True)
    if any(map(_is_export, sheets)):
        return log_skipped_export(source)
    tables = [(sheet, columns) for sheet in sheets if (columns := classify_columns(sheet)).prose]
    if not tables:
        raise source.error(
            "has no text column: expected a header with one of text, body, event, description"
            " or notes, or a column of dates"
        )
    filled = [(s, c) for s, c in tables if any(row.get(n) for _, row in s.rows for n in c.prose)]
    if not filled:
        raise source.error(f"has no text in its column {tables[0][1].prose[0]!r}")
    # A sheet of loose notes does not change the ids of a workbook's only table.
    main_sheets = [s for s, c in filled if c.date or is_header(s.header)] or [s for s, _ in filled]
    for sheet, columns in filled:
        is_only_table = len(main_sheets) == 1 and sheet is main_sheets[0]
        part = source if is_only_table else source.make_part(sheet.name, f"sheet {sheet.name}")
        yield from _iter_documents(sheet, columns, part)


def _is_export(sheet: Sheet) -> bool:
    """An export's ids identify it, whichever columns a person has deleted."""
    return set(sheet.header) >= _EXPORTED_COLUMNS or any(
        keys_in(row.get("id", "")) for _, row in sheet.rows[:1]
    )


def _iter_documents(
    sheet: Sheet, columns: Columns, source: Source
) -> Iterator[Document | InputError]:
    timestamps = [_get_timestamp(row, columns) for _, row in sheet.rows]
    order = infer_column_order(map(parse_date_candidates, set(timestamps))) or get_locale_order(
        source.locale
    )
    for (number, row), timestamp in zip(sheet.rows, timestamps, strict=True):
        if not (texts := [text for name in columns.prose if (text := row.get(name))]):
            continue
        date, notes = parse_date_field(timestamp, order)
        is_entry = columns.is_log and (bool(date) or is_timestamp(timestamp))
        if is_entry:
            texts[0] = _format_timestamp(timestamp, order) + CELL_SEPARATOR + texts[0]
            # A month or a range is a date of an event, though not of writing.
            notes = notes if len(set(parse_date_candidates(timestamp).values())) > 1 else ()
        text = BLOCK_SEPARATOR.join(texts)
        blocks = _make_blocks(text, len(texts[0]) if is_entry else 0)
        for field in _format_other_fields(row, columns):
            text += BLOCK_SEPARATOR + field
            blocks += (Block(len(text) - len(field), len(text), "boilerplate"),)
        try:
            check_length(len(text))
        except FormatError as error:
            yield source.error(f"row {number} {error}")
            continue
        yield Document(
            id=row.get("id") or f"{source.id}-{number}",
            lang=row.get("lang") or columns.lang,
            origin=source.origin,
            author=row.get(columns.author) or None,
            date=date,
            date_source=date and "date column",
            text=text,
            places=(Place(0, f"row {number}"),),
            blocks=blocks,
            notes=notes,
        )


def _format_other_fields(row: dict[str, str], columns: Columns) -> Iterator[str]:
    """Yields a log's other cells that hold words or a day, with their names.

    If no column dates the rows, it yields the days, which would otherwise be lost.
    """
    if not columns.is_log and (columns.date or columns.prose[0] in TEXT_NAMES):
        return iter(())
    used = (*columns.prose, columns.date, columns.time, columns.author, "id", "lang")
    return (
        f"{name.partition(' #')[0].capitalize()}: {cell}".removeprefix(": ")
        for name, cell in row.items()
        if name not in used
        and (
            (columns.is_log and any(map(str.isalpha, cell)))
            or (len(cell) > 7 and is_timestamp(cell))
        )
    )


def _get_timestamp(row: dict[str, str], columns: Columns) -> str:
    date, clock = restore_date_cell(row.get(columns.date, "")), row.get(columns.time, "")
    date = re.sub(r"[ T]00:00(?::00(?:\.0+)?)?$", "", date)
    if not (date and clock) or ":" in date:
        return date
    return f"{date} {clock if ':' in clock else clock.replace('.', ':', 1)}"


def _format_timestamp(timestamp: str, order: str | None) -> str:
    """Writes a day or a minute as ISO 8601, which the time grammar can read in only one way."""
    value = select_candidate(parse_date_candidates(timestamp), order)
    if not value or len(value) < len("2024-03-06"):
        return timestamp
    seconds, zone = re.search(r"\d:\d\d(:\d\d)", timestamp), _ZONE.search(timestamp)
    if "T" not in value:
        return value
    value += seconds[1] if seconds and seconds[1] != ":00" else ""
    # A bare offset would be read as a second clock time.
    suffix = re.sub(r"^Z$|^(?=[+-])", "UTC", zone[1]) if zone else ""
    return f"{value.replace('T', ' ')} {suffix}".strip()


def _make_blocks(text: str, row_length: int) -> tuple[Block, ...]:
    """Returns the blocks of `text`, whose first `row_length` characters are a log's row."""
    rest = (
        Block(row_length + block.start, row_length + block.end, block.kind, block.label)
        for block in detect_blocks(text[row_length:])
    )
    return (Block(0, row_length, "table_row"), *rest) if row_length else tuple(rest)
