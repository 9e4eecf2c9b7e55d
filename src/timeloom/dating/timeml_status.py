"""Derives event status from TimeML's polarity, modality, tense and SLINKs."""

from msgspec.structs import replace

from timeloom.document import DOCUMENT_DATE, Document, Event, Status

_NEGATING_SLINKS = ("NEGATIVE", "NEG_EVIDENTIAL", "COUNTER_FACTIVE")
_MODAL_SLINKS = ("MODAL", "CONDITIONAL")


def apply_timeml_status(document: Document) -> Document:
    """Fills in the status of events that were read from TimeML, which has no such field."""
    if not any(event.instances and event.rank is None for event in document.events):
        return document
    slinks = [link for link in document.links if link.kind == "SLINK"]
    negated = {link.target for link in slinks if link.relation in _NEGATING_SLINKS}
    modal = {link.target for link in slinks if link.relation in _MODAL_SLINKS}
    modal |= {link.source for link in slinks if link.relation == "CONDITIONAL"}
    future = {
        link.source if link.relation == "AFTER" else link.target
        for link in document.links
        if (link.relation, link.target) == ("AFTER", DOCUMENT_DATE)
        or (link.relation, link.source) == ("BEFORE", DOCUMENT_DATE)
    }

    def get_status(event: Event) -> Status:
        if event.status != "actual":
            return event.status
        if event.polarity == "NEG" or event.id in negated:
            return "negated"
        is_modal = (event.modality or "none").lower() != "none"
        if event.tense == "FUTURE" or (event.id in future and not is_modal):
            return "planned"
        return "hypothetical" if is_modal or event.id in modal else "actual"

    events = tuple(replace(event, status=get_status(event)) for event in document.events)
    return replace(document, events=events)
