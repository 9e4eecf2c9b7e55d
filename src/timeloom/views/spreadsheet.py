"""A chronology as CSV, which can be corrected in a spreadsheet and passed back."""

import csv
import io
import re
from hashlib import blake2b
from unicodedata import normalize

from timeloom.printing import escape_controls, printable
from timeloom.views.dates import is_relative
from timeloom.views.listing import Listing, citations, matters
from timeloom.views.reasons import Reasons
from timeloom.views.rows import Row, rows_of

COLUMNS = (
    *("id", "date", "what", "status", "action", "note"),
    *("source", "remarks", "main", "earliest", "latest", "found"),
    *("importance", "date_basis", "date_confidence", "anchor"),
)
# The last headings list every row that was written, so that a deleted row can be told from a new.
EXPORTED = "exported"
# In `found`, this stands for a field that was corrected before the export.
CORRECTED = "*"
# A cell holds 32,767 characters.
_IDS_IN_A_CELL = 2000
# Where lists are separated by ";", a spreadsheet also starts a new cell after each of those.
_FORMULA = r"(?:\A{0}(?=\s*{1})|(?<=;){0}(?={1}))"
_UNMARKED, _MARKED = (re.compile(_FORMULA.format(mark, r"[=+\-@＝＋－＠]")) for mark in ("", "'"))
_FIRM = re.compile(r"[A-Za-z0-9$£€%]|(?<=\d)[.,](?=\d)")
_MONTH, _CLOCK = re.compile(r"\d{4}-\d\d"), re.compile(r"\d\d:\d\d(:\d\d)?")


def export(listing: Listing) -> bytes:
    """The view's rows, dropped ones too, so that the file holds all the corrections so far."""
    rows = list(filter(listing.shows, rows_of(listing.timeline, dropped=True)))
    reasons = Reasons(listing.timeline)
    ids = [id for row in rows for id in ids_of(row)]
    lists = [
        " ".join([f"{EXPORTED}:", *ids[start : start + _IDS_IN_A_CELL]])
        for start in range(0, len(ids), _IDS_IN_A_CELL)
    ]
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow([*COLUMNS, *lists])
    writer.writerows([*map(_as_text, cells(row, reasons)), *[""] * len(lists)] for row in rows)
    # Without the byte order mark, Excel takes the file for Windows-1252.
    return stream.getvalue().encode("utf-8-sig", "replace")


def cells(row: Row, reasons: Reasons) -> list[str]:
    """The row under each of the columns."""
    lead, edit = row.entries[0], row.edit
    remarks = [note for note in row.notes if note != lead.status]
    remarks += ["date inferred from the context"] * row.is_inferred
    if is_relative(lead) and any(entry.is_reference for entry in row.entries):
        remarks.append("relative days count from this event")
    return [
        " ".join(ids_of(row)),
        date_cell(row),
        lead.clause,
        lead.status,
        f"{edit.action or ''} {edit.label}".strip(),
        edit.note or "",
        printable("; ".join(citations(row))),
        "; ".join(remarks),
        "yes" if matters(row) else "no",
        lead.earliest or "",
        lead.latest or "",
        found_cell(row),
        row.importance or "",
        lead.date_basis or "",
        "" if lead.date_confidence is None else f"{lead.date_confidence:.2f}",
        reasons.describe_anchor(lead),
    ]


def ids_of(row: Row) -> list[str]:
    """The keys of the row's sources."""
    return list(dict.fromkeys(entry.key for entry in row.accounts))


def date_cell(row: Row) -> str:
    """A spreadsheet would take a bare month for its first day, and a clock time for a number."""
    prefix = "in " if _MONTH.fullmatch(row.date) else "at " if _CLOCK.fullmatch(row.date) else ""
    return prefix + row.date


def found_cell(row: Row) -> str:
    """The date, status and wording as they were exported, in a form that no spreadsheet alters."""
    lead, edit = row.entries[0], row.edit
    fields = (
        (edit.dating, date_cell(row)),
        (edit.status, lead.status),
        (edit.clause, fingerprint(escape_controls(lead.clause))),
    )
    return " / ".join(CORRECTED if corrected else value for corrected, value in fields)


def fingerprint(wording: str) -> str:
    """The same whatever an encoding did to the quotes, dashes and accents."""
    kept = "".join(_FIRM.findall(normalize("NFC", wording)))
    return blake2b(kept.encode(), digest_size=3).hexdigest()


def as_typed(cell: str) -> str:
    """A cell without the mark that kept it from being a formula."""
    return _MARKED.sub("", cell)


def _as_text(cell: str) -> str:
    return _UNMARKED.sub("'", "\n".join(map(escape_controls, cell.splitlines())))
