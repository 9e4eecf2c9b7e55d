"""Applies corrected dates, and recomputes the times that are anchored to the corrected events."""

from collections.abc import Iterator, Mapping
from itertools import filterfalse

from msgspec.structs import replace

from timeloom.dating.dates import date_events, is_dating_link
from timeloom.dating.edits import UNEDITED, Dating, Edit
from timeloom.dating.fixed_point import find_fixed_point
from timeloom.dating.offsets import group_by_container
from timeloom.document import DOCUMENT_DATE, Document, Link, Span, Time
from timeloom.lang import DEFAULT, get_language_code, list_languages
from timeloom.reasoner import Reasoner
from timeloom.reasoner.relations import CORRECTION_ORIGIN
from timeloom.segments import split_sentences
from timeloom.times.phrase import get_tagger
from timeloom.values import get_value_bounds, shift_value

_UNKNOWN = "XXXX-XX-XX"
# By id, the value of an event or a time. None is unknown.
_Values = dict[str, str | None]
_Overrides = Mapping[str, Dating]


def apply_edits(document: Document, edits: Mapping[str, Edit]) -> Document:
    """Returns the document with times and links that express `edits`, which are by event id."""
    if not edits:
        return document
    statuses = {id: edit.status for id, edit in edits.items()}
    events = (replace(e, status=statuses.get(e.id) or e.status) for e in document.events)
    document = replace(document, events=tuple(events))
    overrides = {id: edit.dating for id, edit in edits.items() if edit.dating is not None}
    if not overrides:
        return document
    original = {event.id: event.when for event in date_events(document).events}
    anchors = {time.anchor for time in document.times}
    initial: _Values = {id: None for id, value in original.items() if value and id in anchors}
    original |= {time.id: time.value for time in document.times}
    sentences = split_sentences(document.text, document.lang or DEFAULT)
    replaced = _find_replaced_times(document, overrides, sentences)
    relinked = _relink_events(document, overrides, replaced, sentences)
    fixed = {id: dating.when for id, dating in overrides.items()}
    fixed |= {time: overrides[event].when for time, event in replaced.items()}

    def run_round(values: _Values) -> tuple[_Values, Document]:
        times = _recompute_times(relinked, replaced, original, values | fixed)
        result = _drop_contradicted_links(replace(relinked, times=times), overrides)
        return {e.id: e.when for e in date_events(result).events if e.id in values}, result

    return find_fixed_point(run_round, initial)


def restore_edited_dates(dated: Document, edits: Mapping[str, Edit]) -> Document:
    """Returns `dated` with each corrected date exactly as given, whatever the links add."""
    cleared = dict.fromkeys(("date_basis", "date_confidence", "relative_days"))
    datings = ((event, edits.get(event.id, UNEDITED).dating) for event in dated.events)
    events = (replace(e, **dating._asdict(), **cleared) if dating else e for e, dating in datings)
    return replace(dated, events=tuple(events)) if edits else dated


def _find_replaced_times(
    document: Document, overrides: _Overrides, sentences: list[Span]
) -> dict[str, str]:
    """Maps each time that dated a corrected event from inside its clause to that event."""
    (reasoner := Reasoner(document)).add_all(document.links)
    contents, replaced = group_by_container(reasoner), {}
    events = {event.id: event for event in document.events if event.id in overrides}
    for time in document.times:
        for event in (events[id] for id, _ in contents.get(time.id, ()) if id in events):
            spans = event.clause or [span for span in sentences if span[0] <= event.start < span[1]]
            if time.id != DOCUMENT_DATE and any(start <= time.start < end for start, end in spans):
                replaced[time.id] = event.id
    return replaced


def _relink_events(
    document: Document, overrides: _Overrides, replaced: Mapping[str, str], sentences: list[Span]
) -> Document:
    """Links each corrected event to a new time, as also other sentences' links to its old one."""
    event_starts = {event.id: event.start for event in document.events}
    time_starts = {time.id: time.start for time in document.times} | {DOCUMENT_DATE: 0}
    times, links = list(document.times), []
    for id, dating in overrides.items():
        for time, relation in _build_times(id, dating, event_starts[id]):
            times.append(time)
            links.append(Link("TLINK", id, time.id, relation, origin=CORRECTION_ORIGIN))
    ranges = {id: next(range(*s) for s in sentences if time_starts[id] < s[1]) for id in replaced}
    later = {instance.id for event in document.events for instance in event.instances[1:]}
    for link in document.links:
        ends = {link.source, link.target}
        # The later dates of an event are corrected separately.
        is_later = link.source_instance in later or link.target_instance in later
        datings = [overrides[id] for id in ends if id in overrides and not is_later]
        if link.kind == "TLINK" and datings and (ends & time_starts.keys() or Dating() in datings):
            continue
        side = "source" if link.source in replaced else "target"
        old, other = (link.source, link.target)[:: 1 if side == "source" else -1]
        if old not in replaced or other not in event_starts or event_starts[other] in ranges[old]:
            links.append(link)
        elif overrides[replaced[old]].when:
            links.append(replace(link, **{side: f"{CORRECTION_ORIGIN} of {replaced[old]}"}))
    return replace(document, times=tuple(times), links=tuple(links))


def _drop_contradicted_links(document: Document, overrides: _Overrides) -> Document:
    """A corrected event's old links must not take from another event the date that it states."""

    def is_old(link: Link) -> bool:
        is_corrected = link.source in overrides or link.target in overrides
        return is_corrected and link.origin != CORRECTION_ORIGIN

    reasoner, links = Reasoner(document), document.links
    reasoner.add_all(filterfalse(is_old, filter(is_dating_link, links)))
    rejected = {id(conflict.link) for conflict in reasoner.add_all(filter(is_old, links))}
    return replace(document, links=tuple(link for link in links if id(link) not in rejected))


def _build_times(event_id: str, dating: Dating, offset: int) -> Iterator[tuple[Time, str]]:
    time = Time(f"{CORRECTION_ORIGIN} of {event_id}", offset, offset, "", "DATE", _UNKNOWN)
    if dating.earliest or dating.latest:
        start = replace(time, value=dating.when or _UNKNOWN, earliest=dating.earliest)
        yield replace(start, latest=dating.latest), "BEGUN_BY" if dating.until else "IS_INCLUDED"
    if dating.until:
        yield replace(time, id=f"{time.id}'s end", value=dating.until), "ENDED_BY"


def _recompute_times(
    document: Document, replaced: Mapping[str, str], original: _Values, values: _Values
) -> tuple[Time, ...]:
    """Returns the times in text order, each evaluated again if its anchor's value has changed."""
    times, lang = [], get_language_code(document.lang)
    for time in document.times:
        anchor = time.anchor or ""
        if time.id in replaced:
            # It keeps the text's value, and no longer ties the event to anything.
            time = replace(time, anchor=None, offset=None) if time.offset else time
        elif anchor in values and values[anchor] != original.get(anchor):
            value = _recompute_value(time, original.get(anchor), values[anchor], lang)
            if value != time.value:
                values[time.id] = value
                kind = "DATE" if time.type == "DURATION" and value else time.type
                time = replace(time, type=kind, value=value or _UNKNOWN, earliest=None, latest=None)
            time = replace(time, anchor=replaced.get(anchor, anchor))
        times.append(time)
    return tuple(sorted(times, key=lambda time: time.start))


def _recompute_value(time: Time, old: str | None, new: str | None, lang: str) -> str | None:
    """Returns the value for the anchor value `new`. One that did not depend on `old` stays."""

    def evaluate(anchor: str | None) -> str | None:
        readings = get_tagger(lang, None, None).read_phrase(time.text, anchor) if anchor else ()
        return readings[0][1].value if readings else None

    offset, is_resolved = time.offset, old and get_value_bounds(time.value)
    if offset and (not is_resolved or shift_value(old or "", offset) == time.value):
        return new and shift_value(new, offset)
    if lang in list_languages() and evaluate(old) == time.value:
        return evaluate(new)
    if not offset:
        return time.value
    # "The next morning" is a part of the day that the offset gives.
    day, part = new and shift_value(new, offset), time.value.partition("T")[2]
    return f"{day}T{part}" if day and part and len(day) == len("2024-03-06") else day
