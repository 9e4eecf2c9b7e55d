"""A chronology as one HTML file that needs no network."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from timeloom.printing import printable
from timeloom.reasoner.intervals import parse_timestamp
from timeloom.timeline import Entry
from timeloom.values import get_value_bounds
from timeloom.values.axis import DAY, get_day_start
from timeloom.views.dates import INFERRED_LEGEND, INFERRED_MARK, format_marked_date, is_relative
from timeloom.views.listing import Listing, notes
from timeloom.views.pages import fill_page, read_part
from timeloom.views.reasons import Reasons
from timeloom.views.rows import Row

_HERE = Path(__file__).parent
_SCRIPTS = ("axis.js", "details.js", "table.js")
_EPOCH = get_day_start(1970)


def export(listing: Listing) -> bytes:
    """The page, with its style, its script and the text of every source that it cites."""
    script = "\n".join(read_part(_HERE / name) for name in _SCRIPTS)
    legend = listing.describe_reference_events()
    if any(row.is_inferred for row in listing.rows):
        legend.append(f"{INFERRED_MARK} {INFERRED_LEGEND}")
    texts = {"title": listing.title, "summary": listing.summary(), "legend": " ".join(legend)}
    return fill_page(_HERE, {"script": script}, _Page(listing).data(), **texts)


def _get_extent(entry: Entry, in_days: bool) -> dict[str, int | None]:
    """Returns seconds from the start of day 0 if `in_days`, and else from 1970 in local time."""
    if in_days:
        days = entry.relative_days
        return {"low": days and days[0] * DAY, "high": days and (days[1] + 1) * DAY, "until": None}
    first, last = parse_timestamp(entry.earliest), parse_timestamp(entry.latest)
    until = get_value_bounds(entry.until or "")
    return {
        "low": first and first[0] - _EPOCH,
        "high": last and last[0] + 1 - _EPOCH,
        "until": until and until.high - _EPOCH,
    }


class _Page:
    """Collects the documents as the rows cite them."""

    def __init__(self, listing: Listing) -> None:
        self._listing, self._reasons = listing, Reasons(listing.timeline)
        self._numbers: dict[int, int] = {}
        self._documents: list[dict[str, Any]] = []

    def data(self) -> dict[str, Any]:
        main = {id(row) for row in self._listing.main}
        rows = self._listing.rows
        # Relative days have no position on a calendar, so they get the axis only without dates.
        leads = [row.entries[0] for row in rows]
        in_days = any(map(is_relative, leads)) and not any(e.earliest and e.latest for e in leads)
        records = [
            self._row(row, id(row) in main) | _get_extent(row.entries[0], in_days) for row in rows
        ]
        return {"rows": records, "documents": self._documents, "isRelative": in_days}

    def _row(self, row: Row, main: bool) -> dict[str, Any]:
        lead = row.entries[0]
        return {
            "date": row.marked_date,
            "what": printable(lead.clause),
            "status": lead.status,
            "notes": [printable(note) for note in notes(row)],
            "main": main,
            "key": row.is_in_view("key"),
            "inferred": row.is_inferred,
            "accounts": self._accounts(row.accounts),
            "against": self._accounts(each for entry in row.entries for each in entry.disputed_by),
        }

    def _accounts(self, entries: Iterable[Entry]) -> list[dict[str, Any]]:
        return [
            {
                "document": self._number(entry),
                "citation": printable(entry.citation),
                "date": format_marked_date(entry),
                "clause": entry.spans,
                "event": (entry.event.start, entry.event.end),
                "why": self._reasons.of(entry),
            }
            for entry in {id(entry): entry for entry in entries}.values()
        ]

    def _number(self, entry: Entry) -> int:
        document = entry.document
        if id(document) not in self._numbers:
            self._numbers[id(document)] = len(self._documents)
            times = [(time.start, time.end) for time in document.times]
            about = {"date": document.date, "author": document.author}
            self._documents.append({"text": document.text, "times": times, **about})
        return self._numbers[id(document)]
