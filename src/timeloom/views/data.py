"""A timeline as JSON."""

from typing import Any

import msgspec

from timeloom.dating.edits import combine_edits
from timeloom.document import FORMAT
from timeloom.timeline import Chronology, Entry
from timeloom.views.listing import Listing


def export(listing: Listing) -> bytes:
    """Programs get every entry, whichever rows a person would be shown first."""
    return timeline_json(listing.timeline).encode()


def timeline_json(timeline: Chronology) -> str:
    """Every entry in order, with the documents that they come from and the links left out."""
    steps = timeline.entailed_steps(timeline)
    data = {
        "format": FORMAT,
        "documents": [
            {
                "id": each.id,
                "date": each.date,
                "origin": each.origin,
                "author": each.author,
                "reference_event": each.reference_event,
            }
            for each in timeline.documents
        ],
        "entries": [
            entry_fields(entry) | {"order": "entailed" if sure else "guessed"}
            for entry, sure in zip(timeline, steps, strict=True)
        ],
        "conflicts": [
            {
                "source": each.document.id,
                "link": each.link,
                "against": each.against,
                "why": str(each),
            }
            for each in timeline.conflicts
        ],
    }
    return msgspec.json.format(msgspec.json.encode(data), indent=2).decode() + "\n"


def entry_fields(entry: Entry) -> dict[str, Any]:
    """An entry as plain values, with the other sources' accounts of it."""
    edit = combine_edits(each.edit for each in (entry, *entry.also))
    return _account(entry) | {
        "citations": list(entry.citations),
        "also": [_account(each) for each in entry.also],
        "disputed_by": [_account(each) for each in entry.disputed_by],
        "corrected": edit.is_correction,
        "note": edit.note,
    }


def _account(entry: Entry) -> dict[str, Any]:
    return {
        "id": entry.key,
        "when": entry.when,
        "until": entry.until,
        "earliest": entry.earliest,
        "latest": entry.latest,
        "relative_days": entry.relative_days,
        "anchor": entry.anchor,
        "date_basis": entry.date_basis,
        "date_confidence": entry.date_confidence,
        "importance": entry.importance,
        "event": entry.event.text,
        "clause": entry.clause,
        "status": entry.status,
        "attributed_to": entry.attributed_to,
        "source": entry.source,
        "line": entry.line,
        "citation": entry.citation,
        "mentions": [
            {"id": each.id, "start": each.start, "end": each.end, "text": each.text}
            for each in entry.mentions
        ],
    }
