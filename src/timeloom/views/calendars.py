"""The dated rows of a chronology, as iCalendar and as TimelineJS's JSON."""

import logging
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from html import escape
from typing import Any, NamedTuple

import msgspec

from timeloom.printing import printable
from timeloom.reasoner.intervals import get_zone_offset, parse_timestamp
from timeloom.timeline import Entry
from timeloom.values import get_value_bounds
from timeloom.values.axis import DAY, HOUR, MINUTE, get_day_start, to_civil_date
from timeloom.values.period import floor_to_unit
from timeloom.views.dates import INFERRED_LEGEND
from timeloom.views.listing import Listing, citations, notes
from timeloom.views.rows import Row

# What iCalendar's dates can hold, with a day to spare for zones.
_FIRST, _LAST = DAY, get_day_start(9999, 12, 30)
_PRODUCT = "-//Timeloom//Chronology//EN"


class _Placed(NamedTuple):
    """A row with the seconds that it lies in, on the clock of its zone."""

    row: Row
    start: int
    end: int
    zone: str


def icalendar(listing: Listing) -> bytes:
    """An event for each row. One that is known only roughly fills its stretch, as tentative."""
    from icalendar import Calendar, Event, Timezone, vDate, vDatetime, vText

    class Text(vText):
        def to_ical(self) -> bytes:
            """The library would make a line break of the "\\N" in a path such as C:\\New."""
            return b"\\\\".join(vText(part).to_ical() for part in self.split("\\"))

    title = Text(printable(listing.title))
    calendar = Calendar({"VERSION": "2.0", "PRODID": _PRODUCT, "X-WR-CALNAME": title})
    uses: Counter[str] = Counter()
    for row, start, end, zone in _placed(listing, _FIRST, _LAST):
        lead = row.entries[0]
        # Copies of a document give the same keys, and a calendar keeps one event for each id.
        uses[lead.key] += 1
        repeat = f"-{uses[lead.key]}" if uses[lead.key] > 1 else ""
        times: list[vDate | vDatetime]
        if clock_end := _clock_end(lead, start, end):
            times = [vDatetime(_moment(each, zone)) for each in (start, clock_end)]
        else:
            # RFC 5545 takes a value without this parameter for a date and time.
            times = [vDate(_day(each)) for each in (start, end + DAY - 1)]
            for time in times:
                time.params["VALUE"] = "DATE"
        is_rough = (not clock_end and ".." in row.date) or (end - start > DAY and not lead.until)
        status = "" if lead.status in ("actual", "planned") else f"[{lead.status}] "
        fields = {
            "UID": f"{lead.key}{repeat}@timeloom",
            "SUMMARY": Text(printable(status + lead.clause)),
            # The format needs a time of creation, and the clock would make every run differ.
            "DTSTAMP": vDatetime(_moment(start, "+00:00")),
            "DTSTART": times[0],
            "DTEND": times[1],
            "DESCRIPTION": Text(
                "\n".join(map(printable, (_format_date(row), *notes(row), *citations(row))))
            ),
            "STATUS": "TENTATIVE"
            if is_rough or status or row.disputed or row.is_inferred
            else "CONFIRMED",
            "TRANSP": "TRANSPARENT",
        }
        calendar.add_component(Event(fields))
    if not calendar.subcomponents:
        # The format demands a component, and this one shows nothing.
        calendar.add_component(Timezone.from_tzid("UTC"))
    return bytes(calendar.to_ical(sorted=False))


def _format_date(row: Row) -> str:
    """A calendar shows each event alone, so an inferred date carries its own explanation."""
    return f"{row.date} ({INFERRED_LEGEND})" if row.is_inferred else row.date


def _clock_end(entry: Entry, start: int, end: int) -> int | None:
    """Where an event ends that the text gives by the clock. Any other fills whole days."""
    until, latest = get_value_bounds(entry.until or ""), parse_timestamp(entry.latest)
    if until and latest and max(until.high - until.low, latest[0] + 1 - start) <= HOUR:
        return until.low if until.low > start else end
    return end if end - start <= HOUR else None


def timelinejs(listing: Listing) -> bytes:
    """A slide for each row. TimelineJS shows its texts as HTML, so they are escaped."""
    events = []
    for row, start, end, _ in _placed(listing, get_day_start(-271_000), _LAST):
        lead = row.entries[0]
        details = (*notes(row), "; ".join(citations(row)))
        event: dict[str, Any] = {
            "unique_id": lead.key,
            "start_date": _parts(start, end - start < DAY),
            "display_date": escape(_format_date(row)),
            "text": {
                "headline": escape(lead.clause),
                "text": "".join(f"<p>{escape(line)}</p>" for line in details),
            },
            "autolink": False,
        }
        if end - start > DAY:
            event["end_date"] = _parts(end - 1, False)
        events.append(event)
    text = {"headline": escape(listing.title), "text": listing.summary()}
    data = msgspec.json.encode({"title": {"text": text}, "events": events})
    return msgspec.json.format(data, indent=2) + b"\n"


def _placed(listing: Listing, first: int, last: int) -> Iterator[_Placed]:
    count = 0
    for row in listing.main:
        lead = row.entries[0]
        early, late = parse_timestamp(lead.earliest), parse_timestamp(lead.latest)
        if early and late:
            until = get_value_bounds(lead.until or "")
            end = max(
                late[0] + 1 + get_zone_offset(late[1], early[1]), until.high if until else early[0]
            )
            if first <= early[0] and end <= last:
                count += 1
                yield _Placed(row, early[0], end, early[1])
    if left := len(listing.rows) - count:
        logging.getLogger("timeloom").warning(
            "left out %d of %d rows, which have no place on a calendar", left, len(listing.rows)
        )


def _day(instant: int) -> date:
    return date(*to_civil_date(instant))


def _moment(instant: int, zone: str) -> datetime:
    """In UTC where the zone is known, and else as the clock read."""
    moment = datetime.min + timedelta(seconds=instant + get_zone_offset(zone, "+00:00"))
    return moment.replace(tzinfo=UTC) if zone else moment


def _parts(instant: int, with_clock: bool) -> dict[str, int]:
    year, month, day = to_civil_date(instant)
    # TimelineJS has no year 0.
    parts = {"year": year if year > 0 else year - 1, "month": month, "day": day}
    hour, minute = divmod((instant - floor_to_unit(instant, "day")) // MINUTE, 60)
    return parts | {"hour": hour, "minute": minute} if with_clock else parts
