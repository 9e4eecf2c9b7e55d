"""Validates documents as they are read, so that later stages can rely on them."""

from collections import defaultdict
from collections.abc import Container, Iterable

from msgspec.structs import replace

from timeloom.document import DOCUMENT_DATE, MAX_CHARACTERS, Document, Link, LinkKind, Span
from timeloom.reasoner.relations import ANCHOR_ORIGIN, ANCHOR_RELATIONS, RELATIONS, SYNONYMS

# TempEval's underspecified relations.
ROUGH_RELATIONS = ("OVERLAP", "BEFORE-OR-OVERLAP", "OVERLAP-OR-AFTER", "VAGUE", "NONE")
LINK_RELATIONS: dict[LinkKind, set[str]] = {
    "TLINK": {*RELATIONS, *SYNONYMS, *ROUGH_RELATIONS, *ANCHOR_RELATIONS, "UNKNOWN"},
    "SLINK": {
        *("MODAL", "NEGATIVE", "EVIDENTIAL", "NEG_EVIDENTIAL"),
        *("FACTIVE", "COUNTER_FACTIVE", "CONDITIONAL"),
    },
    "ALINK": {"INITIATES", "CULMINATES", "TERMINATES", "CONTINUES", "REINITIATES"},
}
UNREAD_PAGES = "pages that are scans were not read, and need OCR"
_MAX_EXAMPLES = 5
_MAX_SPAN_TOTAL = 2 * MAX_CHARACTERS
_DATING = {*ANCHOR_RELATIONS, "IS_INCLUDED", "BEGUN_BY", "ENDED_BY", "IDENTITY", "SIMULTANEOUS"}


class FormatError(ValueError):
    """The cause of a failure. The reader that catches it adds the input's name."""


class DefectLog:
    """Collects the defects of one document, grouped by kind."""

    def __init__(self) -> None:
        self._locations: dict[str, list[str]] = defaultdict(list)

    def add(self, kind: str, location: str) -> None:
        self._locations[kind].append(location)

    def format_notes(self) -> tuple[str, ...]:
        """One line for each kind, with its first `_MAX_EXAMPLES` locations."""
        return tuple(
            f"{kind}: {', '.join(items[:_MAX_EXAMPLES])}"
            + (f" and {len(items) - _MAX_EXAMPLES} more" if len(items) > _MAX_EXAMPLES else "")
            for kind, items in self._locations.items()
        )


def describe_lost_dates(document: Document, exported: Iterable[Link]) -> list[str]:
    """Returns one note if dated events depend on links that are not `exported`, or on day 0."""
    kept = {(k.source, k.target, k.source_instance) for k in exported if k.relation in _DATING}
    lost = {
        link.source
        for link in document.links
        if link.origin == ANCHOR_ORIGIN
        and (link.source, link.target, link.source_instance) not in kept
    }
    count = sum(
        event.id in lost
        if event.when or event.earliest or event.latest
        else bool(event.relative_days)
        for event in document.events
    )
    return [f"left out dates of {count} event(s); JSON Lines keeps them"] if count else []


def check_length(characters: int) -> None:
    """Raises FormatError if `characters` exceeds `MAX_CHARACTERS`."""
    if characters > MAX_CHARACTERS:
        raise FormatError(
            f"has {characters:,} characters, and the limit is {MAX_CHARACTERS:,}; split it"
        )


def check_span_total(spans: Iterable[Span]) -> None:
    """Raises FormatError if copies of the overlapping `spans` would exhaust memory."""
    if (total := sum(max(0, end - start) for start, end in spans)) > _MAX_SPAN_TOTAL:
        raise FormatError(
            f"its marks cover {total:,} characters in all, and the limit is {_MAX_SPAN_TOTAL:,}"
        )


def remove_dangling_references(document: Document, defects: DefectLog) -> Document:
    """Removes references to unknown ids, and appends `defects` to the document's notes."""
    entities = {DOCUMENT_DATE, *(mention.id for mention in (*document.events, *document.times))}
    signals = {signal.id for signal in document.signals}

    def resolve(id: str | None, ids: Container[str]) -> str | None:
        if id is None or id in ids:
            return id
        defects.add("ignored references to ids that are not in the text", id)
        return None

    times = [
        replace(
            time,
            anchor=resolve(time.anchor, entities),
            begin_point=resolve(time.begin_point, entities),
            end_point=resolve(time.end_point, entities),
        )
        for time in document.times
    ]
    events = [
        replace(
            event,
            anchor=resolve(event.anchor, entities),
            instances=tuple(
                replace(i, signal=resolve(i.signal, signals), anchor=resolve(i.anchor, entities))
                for i in event.instances
            ),
        )
        for event in document.events
    ]
    links = [
        replace(link, signal=resolve(link.signal, signals))
        for link in document.links
        if _validate_link(link, signals if link.kind == "MLINK" else entities, entities, defects)
    ]
    reference_event = resolve(document.reference_event, {event.id for event in events})
    return replace(
        document,
        times=tuple(times),
        events=tuple(events),
        links=tuple(links),
        reference_event=reference_event,
        notes=tuple(dict.fromkeys((*document.notes, *defects.format_notes()))),
    )


def describe_link(link: Link) -> str:
    """The link's id, or its endpoints and relation if it has none."""
    return link.id or f"{link.source} {link.relation} {link.target}"


def _validate_link(
    link: Link, sources: Container[str], targets: Container[str], log: DefectLog
) -> bool:
    if link.source not in sources or link.target not in targets:
        log.add("left out links to ids that are not in the text", describe_link(link))
        return False
    if link.kind in LINK_RELATIONS and link.relation not in LINK_RELATIONS[link.kind]:
        log.add(f"left out links with the unknown relation {link.relation!r}", describe_link(link))
        return False
    if link.source == link.target and link.source_instance == link.target_instance:
        # They stay, because TempEval's scorer counts them.
        log.add("links from an event or time to itself", describe_link(link))
    return True
