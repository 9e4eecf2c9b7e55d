"""A date as it is typed into a spreadsheet, or as a spreadsheet has rewritten it."""

import re
from collections.abc import Iterable

from timeloom.dating.edits import Dating
from timeloom.formats.checks import FormatError
from timeloom.formats.dates import (
    DateCandidates,
    infer_column_order,
    parse_date_candidates,
    select_candidate,
)
from timeloom.formats.sheet import restore_date_cell
from timeloom.values import ZONE, format_timestamp, get_covering_value, get_value_bounds
from timeloom.values.interval import Interval
from timeloom.views.dates import PARTS, UNDATED

_FORMS = re.compile(
    r"(?:by|before) (?P<by>.+)|until (?P<until>.+)|(?:after (?P<after>.+)|(?P<since>.+) or later)"
    r"|(?P<first>.+?) ?(?:\.\.\.?|…) ?(?P<last>.+)|(?:from )?(?P<start>.+?) (?:to|[-–]) (?P<end>.+)"
)
_LEAD = re.compile(r"^'?(?:(?:in|on|at) )?")
_ZONE = re.compile(rf"(.*\d\d:\d\d)({ZONE})")
_CODES = {name: code for code, name in PARTS.items()}
_UNKNOWN = ("", UNDATED, "unknown", "?", "none", "-")


def tidy(cell: str) -> str:
    """A cell in lower case, without what a spreadsheet or an export puts around a date."""
    return restore_date_cell(_LEAD.sub("", " ".join(cell.lower().split())))


def order_of(pairs: Iterable[tuple[str, str]]) -> str | None:
    """The order of day and month, from each cell and the date that it held at the export."""
    column = [(_readings(cell, found), _as_value(found)) for cell, found in pairs]
    # A date that was only rewritten tells more than one that a person typed.
    kept = [{o: v for o, v in own.items() if v[:10] == found[:10]} for own, found in column]
    orders = [next(iter(own)) for own in kept if len(own) == 1]
    if orders and 2 * orders.count(most := max(sorted(orders), key=orders.count)) > len(orders):
        return most
    return infer_column_order(own for own, _ in column)


def is_unchanged(cell: str, found: str, order: str | None) -> bool:
    """Whether a cell still has the exported date, perhaps in another form or without its clock."""
    if tidy(cell) == tidy(found):
        return True
    value, exported = select_candidate(_readings(cell, found), order), _as_value(found)
    return value is not None and (
        value == exported
        or (
            exported.startswith(f"{value}T")
            and bool(re.fullmatch(r"\d\d:\d\d(:\d\d)?", exported[11:]))
        )
    )


def dating_of(cell: str, found: str, order: str | None) -> Dating:
    """What a cell says. Raises FormatError if it is no date, or could be two."""
    written = tidy(cell)
    if written in _UNKNOWN:
        return Dating()
    if not (form := _FORMS.fullmatch(written)):
        return _within(written, found, order)
    parts = {name: _within(text, found, order) for name, text in form.groupdict().items() if text}
    first, last = next(iter(parts.values())), next(reversed(parts.values()))
    low, high = _span(first).low, _span(last).high
    if low >= high:
        raise FormatError(f"{cell!r} ends before it starts")
    if len(set(re.findall(rf"(?<=\d\d:\d\d){ZONE}", written))) > 1:
        raise FormatError(f"{cell!r} has two zones: write both ends in one")
    if "after" in parts and not get_covering_value(high, high + 1):
        raise FormatError(f"{cell!r} is past the year 9999")
    if "by" in parts:
        return Dating(
            latest=format_timestamp(low - 1) if written.startswith("before") else last.latest
        )
    if "until" in parts:
        return Dating(latest=last.latest, until=last.when)
    if "after" in parts or "since" in parts:
        return Dating(earliest=format_timestamp(high) if "after" in parts else first.earliest)
    if "start" in parts:
        return first._replace(until=last.when)
    return Dating(get_covering_value(low, high), first.earliest, last.latest)


def _span(dating: Dating) -> Interval:
    span = get_value_bounds(dating.when or "")
    assert span
    return span


def _within(written: str, found: str, order: str | None) -> Dating:
    zoned = _ZONE.fullmatch(written)
    written, zone = (zoned[1], zoned[2]) if zoned else (written, "")
    own = _readings(written, found)
    if own and not select_candidate(own, order):
        raise FormatError(
            f"{written!r} may be {' or '.join(own.values())}: write it like that, or pass --locale"
        )
    value = select_candidate(own, order) or _as_value(written)
    if not re.match(r"(BC)?\d{3}[\dX]", value) or not (span := get_value_bounds(value)):
        raise FormatError(
            f"{written!r} is not a date: expected one such as 2024-03-06, 2024-03, 2024, "
            "by 2024-03-06 or undated"
        )
    return Dating(value, format_timestamp(span.low) + zone, format_timestamp(span.high - 1) + zone)


def _readings(cell: str, found: str) -> DateCandidates:
    year = re.search(r"\d{4}", found)
    return parse_date_candidates(tidy(cell), int(year[0]) if year else None)


def _as_value(label: str) -> str:
    """The TimeML value of a label such as "1902 summer", "1990s" or "2024-03-04 14:30"."""
    date, _, part = re.sub(r"^(\d{3})0s$", r"\1x", tidy(label)).partition(" ")
    if date in _CODES:
        date, part = part, date
    code = _CODES.get(part, part.removesuffix("h"))
    return (f"{date}{'T' if date.count('-') == 2 else '-'}{code}" if part else date).upper()
