"""Applies what a file's structure states outright: when a mail was sent or an appointment is."""

from collections.abc import Callable, Sequence
from datetime import date

from msgspec.structs import replace

from timeloom.dating.decoding import AnchorValues
from timeloom.document import DOCUMENT_DATE, Block, Document, Event, Link, Span, Time
from timeloom.headers import MESSAGE_PREFIX, get_header_blocks, is_reply_subject, split_zone
from timeloom.reasoner.intervals import get_bounds, get_document_zone
from timeloom.reasoner.relations import HEADER_ORIGIN
from timeloom.values import format_timestamp, get_value_bounds

# Further from the day of sending, daylight saving time may have changed the sender's zone.
_MAX_ZONE_DAYS = 7


def exclude_header(
    document: Document,
    sentences: list[Span],
    find_times: Callable[[str], Sequence[tuple[object, Time]]],
) -> list[Span]:
    """Returns the sentences for the model to read: the body, and a subject that has a date."""
    if not (blocks := get_header_blocks(document)):
        return sentences
    start = blocks[-1].end
    if document.message and (subject := document.message.subject):
        times = [time for _, time in find_times(subject) if time.type in ("DATE", "TIME")]
        # In a reply's subject, "today" is the day of an earlier mail.
        if any(time.earliest or not is_reply_subject(subject) for time in times):
            start = blocks[0].end
    return [sentence for sentence in sentences if sentence[0] >= start]


def resolve_times(
    document: Document,
    resolve: Callable[[str | None, AnchorValues], tuple[Time, ...]],
    anchors: AnchorValues,
) -> tuple[Time, ...]:
    """Returns `resolve` for the document's date, with a mail's zone or an attachment's bound."""
    times = resolve(document.date, anchors)
    if not document.date and document.latest_date:
        return _add_upper_bounds(times, resolve(document.latest_date[: len("2024-03-06")], anchors))
    return _add_zones(document, times)


def _add_zones(document: Document, times: tuple[Time, ...]) -> tuple[Time, ...]:
    """Returns `times`, with a mail's zone on the clock times around its time of sending."""
    if not (zone := get_document_zone(document)) or not document.date:
        return times
    # "Z" gives the instant, but not the zone that the sender's clock times are in.
    is_local = not (document.message and (document.message.sent or "").endswith("Z"))
    sent_day, computed_ids = date.fromisoformat(document.date[:10]), {DOCUMENT_DATE}

    def add_zone(time: Time) -> Time:
        if time.zone or time.type != "TIME" or not time.earliest or ":" not in time.value:
            return time
        if time.anchor in computed_ids and "T" in (time.offset or ""):
            computed_ids.add(time.id)
        elif not is_local or not _is_near(time.value, sent_day):
            return time
        latest = time.latest and time.latest + zone
        return replace(time, zone=zone, earliest=time.earliest + zone, latest=latest)

    return tuple(map(add_zone, times))


def _is_near(value: str, day: date) -> bool:
    try:
        return abs((date.fromisoformat(value[:10]) - day).days) <= _MAX_ZONE_DAYS
    except ValueError:
        return False


def _add_upper_bounds(times: tuple[Time, ...], latest_times: tuple[Time, ...]) -> tuple[Time, ...]:
    """Bounds each unresolved time by its value in `latest_times`, for the last date of writing."""
    bounds = {(time.start, time.end): time.latest for time in latest_times}
    return tuple(
        time
        if time.earliest or time.latest
        else replace(time, latest=bounds.get((time.start, time.end)))
        for time in times
    )


def add_header_event(document: Document) -> Document:
    """Returns `document` with the sending of its mail, or its appointment, as the first event."""
    if not (blocks := get_header_blocks(document)):
        return document
    id = f"e{_get_next_number(document.events)}"
    if document.message:
        clause = tuple((block.start, block.end) for block in blocks)
        event = Event(id, 0, len(MESSAGE_PREFIX), MESSAGE_PREFIX, pos="NOUN", clause=clause)
        times: list[Time] = []
        if document.date:
            value, zone = document.date, get_document_zone(document)
            event = _set_date(event, _make_time(DOCUMENT_DATE, blocks[0], "", value, zone))
    else:
        event, times = _make_appointment(document, id, blocks)
    links = [
        Link("TLINK", id, target, relation, origin=HEADER_ORIGIN)
        for target, relation in zip(
            [time.id for time in times] or filter(None, [event.anchor]),
            ("BEGUN_BY", "ENDED_BY") if len(times) > 1 else ("IS_INCLUDED",),
            strict=False,
        )
    ]
    return replace(
        document,
        events=_insert_event(replace(event, importance="key"), document.events),
        times=(*times, *document.times),
        links=(*links, *document.links),
    )


def _make_appointment(
    document: Document, id: str, blocks: tuple[Block, ...]
) -> tuple[Event, list[Time]]:
    """A calendar says what was planned, and never that it took place."""
    appointment, (title, schedule), text = document.appointment, blocks, document.text
    assert appointment
    times, offset = [], schedule.start
    stamps = filter(None, (appointment.start, appointment.end))
    for number, stamp in enumerate(stamps, _get_next_number(document.times)):
        start = max(offset, text.find(stamp, offset, schedule.end))
        offset = min(start + len(stamp), schedule.end)
        value, zone = split_zone(stamp)
        span = Block(start, offset, schedule.kind)
        times.append(_make_time(f"t{number}", span, text[start:offset], value[:16], zone))
    event = Event(id, title.start, title.end, text[title.start : title.end], pos="NOUN")
    event = _set_date(replace(event, clause=((title.start, title.end),)), times[0])
    if appointment.cancelled:
        return replace(event, status="negated", polarity="NEG", when=None), times
    return replace(event, status="planned", until=times[1].value if times[1:] else None), times


def _make_time(id: str, span: Block, text: str, value: str, zone: str) -> Time:
    time = Time(id, span.start, span.end, text, "TIME" if "T" in value else "DATE", value)
    if not (bounds := get_value_bounds(value)):
        return time
    earliest, latest = (format_timestamp(seconds) + zone for seconds in (bounds[0], bounds[1] - 1))
    return replace(time, zone=zone or None, earliest=earliest, latest=latest)


def _set_date(event: Event, time: Time) -> Event:
    return replace(
        event,
        when=time.value,
        earliest=time.earliest,
        latest=time.latest,
        anchor=time.id,
        date_basis="stated",
    )


def _get_next_number(mentions: Sequence[Event | Time]) -> int:
    return max((int(m.id[1:]) for m in mentions if m.id[1:].isdecimal()), default=0) + 1


def _insert_event(event: Event, events: tuple[Event, ...]) -> tuple[Event, ...]:
    """Ranks `event` after all that is known or told to be past, and shifts the later ranks."""
    start = get_bounds(event).low

    def is_earlier(other: Event) -> bool:
        low, high = get_bounds(other)[:2]
        return high <= start or (low <= start and other.tense == "PAST")

    rank = max((other.rank or 0 for other in events if is_earlier(other)), default=-1) + 1
    shifted = (
        replace(e, rank=e.rank + 1) if e.rank is not None and e.rank >= rank else e for e in events
    )
    return replace(event, rank=rank), *shifted
