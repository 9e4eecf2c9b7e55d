"""Why an entry has its date, in plain words."""

from bisect import bisect
from collections import defaultdict
from functools import cached_property

from timeloom.dating.dates import is_dating_link
from timeloom.document import DOCUMENT_DATE, Document, Event, Time
from timeloom.reasoner.reasoner import index_later_instances
from timeloom.reasoner.relations import INVERSE, get_canonical_relation
from timeloom.segments import find_line_starts
from timeloom.timeline import Chronology, Entry
from timeloom.timeline.instances import get_instance_name
from timeloom.views.dates import date_label, readable

_SAYS = {
    "BEFORE": "before", "IBEFORE": "just before", "AFTER": "after", "IAFTER": "just after",
    "IS_INCLUDED": "within", "INCLUDES": "around", "SIMULTANEOUS": "at the same time as",
    "BEGINS": "at the start of", "BEGUN_BY": "from", "ENDS": "at the end of", "ENDED_BY": "until",
    "STARTS_IN": "within", "STARTS_IN_OR_AFTER": "in or after",
    "STARTS_IN_OR_BEFORE": "in or before",
}  # fmt: skip
_BASES = {
    "stated": "The text states this date",
    "computed": "This date is computed from another",
    "inferred": "This date is inferred from the context",
}
_MOST = 4


class Reasons:
    """Explains the dates of a timeline's entries."""

    def __init__(self, timeline: Chronology) -> None:
        self._left_out = {id(conflict.link) for conflict in timeline.conflicts}
        self._entries = {
            (id(entry.document), get_instance_name(mention.id, entry.instance)): entry
            for entry in timeline.accounts
            for mention in entry.mentions
        }
        self._graphs: dict[int, _Graph] = {}

    def of(self, entry: Entry) -> list[str]:
        """The basis and the anchor of the entry's date, and a line for each link that bounds it."""
        if entry.edit.dating is not None:
            return [f"A correction gives it the date {date_label(entry)}."]
        graph = self._get_graph(entry.document)
        names = (get_instance_name(mention.id, entry.instance) for mention in entry.mentions)
        neighbours = [pair for name in names for pair in graph.links[name]]
        times = [(says, graph.times[id]) for says, id in neighbours if id in graph.times]
        # The anchor comes first, and then the time in its own sentence.
        times.sort(
            key=lambda pair: (pair[1].id != entry.anchor, abs(pair[1].start - entry.event.start))
        )
        evidence = "The context" if entry.date_basis == "inferred" else "The text"
        lines = [
            f"{evidence} puts it {says} {self._time(time, entry, graph)}." for says, time in times
        ]
        if not (entry.when or entry.earliest or entry.latest or entry.until or entry.relative_days):
            return [*lines[:_MOST], "Nothing in the text ties it to the calendar."]
        if entry.until or not (
            entry.relative_days or any(time.value == entry.when for _, time in times)
        ):
            lines += self._by_events(entry, neighbours, graph)
        lines = [*self._describe_basis(entry), *lines]
        return list(dict.fromkeys(lines))[:_MOST] or ["It follows from the order of other events."]

    def describe_anchor(self, entry: Entry) -> str:
        """Returns the words, value and location of the entry's anchor, or "" without one."""
        if entry.anchor is None:
            return ""
        if entry.anchor == DOCUMENT_DATE:
            return _writing(entry.document)
        graph = self._get_graph(entry.document)
        if time := graph.times.get(entry.anchor):
            if not time.text:
                return f"the corrected date {readable(time.value)}"
            return f"{_quoted(time)} ({readable(time.value)}; {graph.locate(time.start)})"
        other = self._entries.get((id(entry.document), entry.anchor))
        if other is None or other.key == entry.key:
            return ""
        return f"{_quoted(other.event)} ({date_label(other)}; {graph.locate(other.event.start)})"

    def _describe_basis(self, entry: Entry) -> list[str]:
        if entry.relative_days and entry.is_reference:
            return ["It is day 0: the other days are counted from it."]
        if entry.date_basis is None:
            return []
        line = _BASES[entry.date_basis]
        if entry.date_basis == "inferred" and entry.date_confidence is not None:
            line += f", with a confidence of {min(entry.date_confidence, 0.99):.0%}"
        anchor = self.describe_anchor(entry)
        return [f"{line}. Its anchor is {anchor}." if anchor else f"{line}."]

    def _get_graph(self, document: Document) -> "_Graph":
        if id(document) not in self._graphs:
            self._graphs[id(document)] = _Graph(document, self._left_out)
        return self._graphs[id(document)]

    def _by_events(
        self, entry: Entry, neighbours: list[tuple[str, str]], graph: "_Graph"
    ) -> list[str]:
        lines = []
        for says, name in neighbours:
            other = self._entries.get((id(entry.document), name))
            if name == DOCUMENT_DATE and entry.document.date:
                lines.append(f"It is {says} {_writing(entry.document)}.")
            elif other and other.key != entry.key and _shares_bound(entry, other):
                # Quoting a clause that holds the entry's own event would relate it to itself.
                if entry.clause not in other.clause:
                    lines.append(f"It is {says} “{other.clause}” ({date_label(other)}).")
                elif other.event.text != entry.event.text:
                    relation = f"{_quoted(entry.event)} is {says} {_quoted(other.event)}"
                    lines.append(f"{relation} ({date_label(other)}).")
        for time in (time for each in entry.mentions for time in graph.measured[each.id]):
            lines.append(f"{_quoted(time)} is counted from it.")
        return lines

    def _time(self, time: Time, entry: Entry, graph: "_Graph") -> str:
        if not time.text:
            return f"the corrected date {readable(time.value)}"
        if time.alternatives:
            return f"{_quoted(time)}, which may be {' or '.join(time.alternatives)}"
        said = _quoted(time)
        said += "" if time.type in ("DURATION", "SET") else f", read as {readable(time.value)}"
        if time.anchor == DOCUMENT_DATE:
            return f"{said}, counting from {_writing(graph.document)}"
        if time.anchor in graph.times:
            anchor = graph.times[time.anchor]
            return f"{said}, counting from {_quoted(anchor)} ({readable(anchor.value)})"
        other = self._entries.get((id(graph.document), time.anchor or ""))
        if other and other.key != entry.key:
            return f"{said}, counting from “{other.event.text}” ({date_label(other)})"
        return said


class _Graph:
    """The links that date a document's events, from each event's side."""

    def __init__(self, document: Document, left_out: set[int]) -> None:
        self.document = document
        self.times = {time.id: time for time in document.times if time.id != DOCUMENT_DATE}
        self.links: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.measured: dict[str, list[Time]] = defaultdict(list)
        numbers = index_later_instances(document)
        is_rated = any(event.importance for event in document.events)
        for link in document.links:
            # Beside anchors, the links between pairs only order events.
            if is_rated and link.origin == "model":
                continue
            relation = get_canonical_relation(link.relation)
            is_used = link.kind == "TLINK" and is_dating_link(link) and id(link) not in left_out
            if is_used and relation in _SAYS:
                source = get_instance_name(link.source, numbers.get(link.source_instance, 1) - 1)
                target = get_instance_name(link.target, numbers.get(link.target_instance, 1) - 1)
                self.links[source].append((_SAYS[relation], target))
                if INVERSE.get(relation) in _SAYS:
                    self.links[target].append((_SAYS[INVERSE[relation]], source))
        for time in document.times:
            if time.anchor and time.offset:
                self.measured[time.anchor].append(time)

    def locate(self, offset: int) -> str:
        """Returns the page, paragraph or row that contains `offset`, or else its line."""
        places = self.document.places
        if index := bisect(places, offset, key=lambda place: place.start):
            return places[index - 1].label
        return f"line {bisect(self._line_starts, offset) + 1}"

    @cached_property
    def _line_starts(self) -> list[int]:
        return find_line_starts(self.document.text)


def _shares_bound(a: Entry, b: Entry) -> bool:
    return any(x and x == y for x, y in ((a.earliest, b.earliest), (a.latest, b.latest)))


def _writing(document: Document) -> str:
    if not document.date:
        return "the date of writing, which is not known"
    source = document.date_source
    where = "" if not source else ", as given" if source == "given" else f", from its {source}"
    return f"the date of writing ({readable(document.date)}{where})"


def _quoted(mention: Time | Event) -> str:
    return f"“{' '.join(mention.text.split())}”"
