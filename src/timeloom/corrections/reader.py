"""The rows of a corrections file, as far as they can be understood without the chronology."""

import io
from dataclasses import dataclass
from pathlib import Path

from timeloom.errors import InputError, UsageError
from timeloom.formats.catalogue import get_suffix
from timeloom.formats.checks import FormatError
from timeloom.formats.sheet import read_sheets
from timeloom.formats.source import Source
from timeloom.timeline.keys import keys_in
from timeloom.views.spreadsheet import EXPORTED, as_typed

_EDITABLE = {"date", "what", "status", "action", "note"}


@dataclass(frozen=True)
class Line:
    """A row of the file, with its number in the spreadsheet."""

    number: int
    ids: list[str]
    cells: dict[str, str]


@dataclass(frozen=True)
class Corrections:
    """A file's rows, and the ids of those that were deleted from it."""

    name: str
    lines: list[Line]
    deleted: list[str]

    def error(self, line: Line, cause: str) -> UsageError:
        return UsageError(f"{self.name}, row {line.number}: {cause}")


def read_corrections(path: str | Path, content: bytes | None = None) -> Corrections:
    """Raises UsageError if the file, or `content` under its name, is not a corrected export."""
    path = Path(path)
    try:
        with (
            path.open("rb") if content is None else io.BufferedReader(io.BytesIO(content)) as stream
        ):
            source = Source(str(path), path.stem, get_suffix(path), stream)
            sheets = read_sheets(source, lambda cells: "id" in cells and bool(_EDITABLE & {*cells}))
    except OSError as error:
        raise UsageError(f"{path}: {(error.strerror or str(error)).lower()}") from None
    except FormatError as error:
        raise UsageError(f"{path}: {error}") from None
    except InputError as error:
        raise UsageError(str(error)) from None
    if not (sheet := max(sheets, key=lambda each: len(each.header), default=None)):
        raise UsageError(f"{path} has no id and date columns: start from `timeline -o FILE.csv`")
    lines = [
        Line(number, keys_in(row.get("id", "")), {n: _typed(c) for n, c in row.items()})
        for number, row in sheet.rows
    ]
    lists = " ".join(name for name in sheet.header if name.startswith(EXPORTED))
    exported = keys_in(lists)
    present = {id for line in lines for id in line.ids}
    corrections = Corrections(str(path), lines, [id for id in exported if id not in present])
    # A row whose id was spoilt would pass for a deleted one.
    for line in lines:
        if not line.ids and line.cells.get("found"):
            raise corrections.error(line, "its id was changed; copy it back from a new export")
    return corrections


def _typed(cell: str) -> str:
    """An export can't hold a NUL, so a correction has none either."""
    return as_typed(cell.replace("\0", "").strip())
