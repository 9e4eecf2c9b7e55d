"""The second and later dates of an event, each of which is an entry."""

from collections.abc import Iterator, Mapping
from dataclasses import replace as replace_edit

from msgspec.structs import replace

from timeloom.dating.edits import UNEDITED, Edit
from timeloom.document import Document, Event


def get_instance_name(event_id: str, index: int) -> str:
    """Returns the name of `event.instances[index]` in the reasoner's graph and in edits."""
    return f"{event_id}#{index + 1}" if index else event_id


def iter_later_instances(event: Event) -> Iterator[tuple[int, Event]]:
    """Yields the index of each later instance, and a copy of `event` with that instance's date."""
    for index, instance in enumerate(event.instances[1:], 1):
        dates = {name: getattr(instance, name) for name in ("when", "earliest", "latest", "anchor")}
        yield index, replace(event, until=None, relative_days=None, **dates)


def get_event_edits(document: Document, edits: Mapping[str, Edit]) -> dict[str, Edit]:
    """Returns the edits by event id. The status of one instance applies to its whole event."""
    event_edits = dict(edits)
    for event in document.events if edits else ():
        for index in range(1, len(event.instances)):
            if status := event_edits.pop(get_instance_name(event.id, index), UNEDITED).status:
                event_edits[event.id] = replace_edit(edits.get(event.id, UNEDITED), status=status)
    return event_edits


def apply_instance_edits(dated: Document, edits: Mapping[str, Edit]) -> Document:
    """Returns `dated` with the corrected dates of later instances."""
    if not edits:
        return dated
    events = list(dated.events)
    for position, event in enumerate(dated.events):
        if len(instances := list(event.instances)) < 2:
            continue
        for index in range(1, len(instances)):
            if dating := edits.get(get_instance_name(event.id, index), UNEDITED).dating:
                dates = {name: getattr(dating, name) for name in ("when", "earliest", "latest")}
                instances[index] = replace(instances[index], anchor=None, **dates)
        events[position] = replace(event, instances=tuple(instances))
    return replace(dated, events=tuple(events))
