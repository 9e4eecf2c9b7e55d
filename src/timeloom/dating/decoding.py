"""Chooses a document's links, and resolves the times that count from the events they date."""

from collections.abc import Callable, Container, Mapping, Sequence

from msgspec.structs import replace

from timeloom.dating.dates import MIN_DATING_CONFIDENCE, EventDates
from timeloom.dating.fixed_point import find_fixed_point
from timeloom.document import Document, Event, Time
from timeloom.events.tenses import is_past
from timeloom.links.anchors import AnchorDecoder
from timeloom.links.decoder import Decoder, Proposal
from timeloom.links.linker import LinkCandidates
from timeloom.reasoner import Reasoner
from timeloom.reasoner.intervals import get_bounds
from timeloom.values import get_value_bounds

# By time id, the id and the value of the mention that the time is measured from.
AnchorValues = Mapping[str, tuple[str, str]]
TimeResolver = Callable[[AnchorValues], tuple[Time, ...]]
_Decoded = tuple[Decoder, EventDates]


def decode_dates(
    document: Document,
    candidates: LinkCandidates,
    resolve_times: TimeResolver | None,
    numbered: Container[int],
) -> Document:
    """Returns the document with its TLINKs, and with its events dated and ranked."""
    anchors, origins = candidates.anchors, candidates.origins
    learned = anchors.find_time_anchors(document, numbered) if anchors and resolve_times else {}
    if document.reference_event:
        origins = {id: event for id, event in origins.items() if id not in learned}
    offsets = {time.id for time in document.times if time.offset}
    # A duration that points to a date, as "a 4 day history" does, is no longer an event's length.
    proposals = [
        p for p in candidates.proposals if p.target not in learned or p.options[0][0] != "DURING"
    ]

    def find_anchor_values(times: Sequence[Time], dates: EventDates | None) -> AnchorValues:
        values = {t.id: t.value for t in times if t.earliest and t.type != "DURATION"}
        # The parse's anchor comes last, so it outranks the learned one if it has a date.
        options = [(id, learned[id][0]) for id in learned if dates or id not in origins]
        return {
            id: (anchor, value)
            for id, anchor in (*options, *origins.items())
            if id in offsets
            and (value := values.get(anchor) or (dates and dates.get_value(anchor)))
        }

    def run_round(known: AnchorValues) -> tuple[AnchorValues, _Decoded]:
        times = list(resolve_times(known) if known and resolve_times else document.times)
        for index, time in enumerate(times):
            if time.id in origins and time.id not in known:
                times[index] = replace(time, anchor=origins[time.id])
            elif time.id in learned and not time.earliest:
                times[index] = replace(time, anchor=learned[time.id][0], offset=learned[time.id][1])
        decoded = _decode_dating_links(replace(document, times=tuple(times)), anchors, proposals)
        return {**find_anchor_values(times, decoded[1]), **known}, decoded

    initial = find_anchor_values(document.times, None)
    decoder, dates = find_fixed_point(run_round, initial)
    links = decoder.run(proposals)
    dated = dates.apply(candidates.positions, anchors.estimate_starts() if anchors else {})
    # A repeated mention is no row, as long as an earlier mention is one.
    rows = {event.id for event in dated.events if event.importance in ("key", "minor")}
    repeated = {
        link.source for link in links if link.relation == "IDENTITY" and link.target in rows
    }
    rated = (replace(e, importance="background") if e.id in repeated else e for e in dated.events)
    events = tuple(_mark_planned(event, document.date) for event in rated)
    return replace(dated, events=events, links=(*links, *document.links))


def _decode_dating_links(
    document: Document, anchors: AnchorDecoder | None, proposals: list[Proposal]
) -> _Decoded:
    """Adds the stated dates, what stated offsets give, the anchors, and then the connectives."""
    document, links = anchors.decode(document) if anchors else (document, [])
    decoder, time_ids = Decoder(reasoner := Reasoner(document)), {t.id for t in document.times}
    repeated = {link.source for link in links if link.source_instance}
    syntactic = [proposal for proposal in proposals if proposal.origin == "syntax"]
    decoder.run(p for p in syntactic if p.target in time_ids and p.source not in repeated)
    if any(t.type == "DURATION" and t.anchor and t.anchor not in time_ids for t in document.times):
        EventDates(reasoner)
    decoder.add_links(links)
    decoder.run(syntactic)
    if not anchors:
        # The pair head's links date events only for a model that has no anchor head.
        decoder.run(proposals, MIN_DATING_CONFIDENCE)
    return decoder, EventDates(reasoner)


def _mark_planned(event: Event, date: str | None) -> Event:
    """No word in "the trial opens on Monday" says that it has yet to happen."""
    is_open = event.status == "actual" and not is_past(event)
    day = get_value_bounds(date.partition("T")[0]) if is_open and date else None
    return replace(event, status="planned") if day and get_bounds(event).low >= day.high else event
