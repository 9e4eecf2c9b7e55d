"""Cites a position in a document alike for every command."""

from bisect import bisect

from timeloom.document import Document


def find_citation(document: Document, offset: int) -> str | None:
    """Returns "p. 3, para. 12", "row 7" or the like, or None if only the line can be cited."""
    index = bisect(document.places, offset, key=lambda place: place.start)
    place = document.places[index - 1].label if index else None
    index = bisect(document.blocks, offset, key=lambda block: block.start)
    block = document.blocks[index - 1] if index else None
    # A reader that cites by paragraph has already taken the labels into account.
    if not block or not block.label or offset >= block.end or "para. " in (place or ""):
        return place
    if place is None or place.startswith("line ") or place == block.label:
        return block.label
    return f"{place}, {block.label}"


def format_short_citation(source_id: str, place: str | None, line: int) -> str:
    """Returns a citation for the terminal: "memo, p. 3" or "memo:12"."""
    if place:
        return f"{source_id}, {place}"
    return f"{source_id}:{line}" if source_id else f"line {line}"
