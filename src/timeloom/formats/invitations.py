"""iCalendar files and invitations: a document for each appointment."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

from icalendar import Calendar
from msgspec.structs import replace

from timeloom.document import Appointment, Document
from timeloom.errors import InputError
from timeloom.formats.builder import TextBuilder, log_skipped_export
from timeloom.formats.source import Source

_COMPONENT_NAMES = ("VEVENT", "VTODO", "VJOURNAL")
_CONTROL_CHARACTER = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f]")
_TRAILING_SPACE = re.compile(r"(?<![ \t])[ \t]+(?=\n(?![ \t]))")
_EXPORT_PRODUCT = "-//Timeloom//"


def read(source: Source) -> Iterator[Document | InputError]:
    """Yields each event, task and journal entry, with its description as the text."""
    # The library rejects a line with trailing spaces, and skips one with a control character.
    text = _CONTROL_CHARACTER.sub("", re.sub(r"\r\n?", "\n", source.read_text()))
    text = _TRAILING_SPACE.sub("", text).strip()
    try:
        calendars = Calendar.from_ical(text.encode(), multiple=True)
    except ValueError as error:
        raise source.error(f"is not a valid calendar ({str(error)[:100]})") from None
    if any(str(calendar.get("prodid")).startswith(_EXPORT_PRODUCT) for calendar in calendars):
        return log_skipped_export(source)
    components = [
        (component, str(calendar.get("method")).upper())
        for calendar in calendars
        for component in calendar.walk()
        if component.name in _COMPONENT_NAMES
    ]
    if not components:
        raise source.error("has no appointments, or is cut short")
    for number, (component, method) in enumerate(components, 1):
        part = (
            source.make_part(str(number), f"appointment {number}")
            if len(components) > 1
            else source
        )
        yield _build_document(component, method, part)


def _build_document(component: Any, method: str, source: Source) -> Document:
    title = " ".join(_get_text(component, "summary").split()) or "Appointment"
    if location := " ".join(_get_text(component, "location").split()):
        title += f" ({location})"
    appointment, notes = _make_appointment(component, method)
    if component.errors:
        notes += (f"has lines that can't be read: {component.errors[0][1][:100]}",)
    builder = TextBuilder()
    builder.add_block(title, "title", "heading")
    if appointment:
        schedule = " – ".join(filter(None, (appointment.start, appointment.end)))
        builder.add_block(schedule, "start", "boilerplate")
    builder.add_block(_get_text(component, "description"), "description")
    organizer = _get_value(component, "organizer")
    author = organizer and (organizer.params.get("cn") or str(organizer).rpartition(":")[2])
    document = builder.build_document(source)
    if sent_day := _get_sent_day(component, method):
        document = replace(document, date=sent_day, date_source="invitation's timestamp")
    return replace(document, author=str(author or "") or None, appointment=appointment, notes=notes)


def _get_sent_day(component: Any, method: str) -> str | None:
    """Returns the day of DTSTAMP in the appointment's zone. In an export it is not the writing."""
    stamp, start = _get_time(component, "dtstamp"), _get_time(component, "dtstart")
    if method not in ("REQUEST", "CANCEL") or not isinstance(stamp, datetime):
        return None
    if stamp.tzinfo and isinstance(start, datetime) and start.tzinfo:
        stamp = stamp.astimezone(start.tzinfo)
    return stamp.date().isoformat()


def _make_appointment(component: Any, method: str) -> tuple[Appointment | None, tuple[str, ...]]:
    start = _get_time(component, "due") or _get_time(component, "dtstart")
    if not isinstance(start, date):
        return None, ("its start is missing or can't be read",)
    end, duration = _get_time(component, "dtend"), _get_time(component, "duration")
    if isinstance(duration, timedelta):
        end = start + duration
    if isinstance(start, datetime) and isinstance(end, datetime) and start.tzinfo and end.tzinfo:
        end = end.astimezone(start.tzinfo)
    elif type(end) is date:
        # The end of an all-day event is exclusive.
        end -= timedelta(days=1)
    end_text = end.isoformat() if isinstance(end, date) else ""
    appointment = Appointment(
        start=start.isoformat(),
        end=end_text if end_text > start.isoformat() else None,
        cancelled=method == "CANCEL" or _get_text(component, "status").upper() == "CANCELLED",
    )
    repeats = "rrule" in component or "rdate" in component
    return appointment, ("repeats, and only its first date has a row",) if repeats else ()


def _get_value(component: Any, name: str) -> Any:
    """A property that is repeated comes as a list."""
    value = component.get(name)
    return value[0] if isinstance(value, list) and value else value


def _get_text(component: Any, name: str) -> str:
    return str(_get_value(component, name) or "")


def _get_time(component: Any, name: str) -> object:
    try:
        return _get_value(component, name).dt
    except (AttributeError, ValueError):
        return None
