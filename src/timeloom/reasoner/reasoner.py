"""A document's temporal graph, which accepts consistent links and rejects the rest."""

from collections.abc import Iterable, Iterator

from timeloom.document import DOCUMENT_DATE, Document, Event, Link, Mention, Time
from timeloom.reasoner.conflict import IMPLIED, Conflict, LinkFormatter
from timeloom.reasoner.interval_graph import IntervalGraph, simplify_paths
from timeloom.reasoner.intervals import get_default_zone, get_time_intervals
from timeloom.reasoner.points import Constraint
from timeloom.reasoner.relations import INVERSE
from timeloom.values.interval import UNBOUNDED, Interval

_REFERENCE_RELATIONS = {"PAST_REF": "BEFORE", "PRESENT_REF": "OVERLAP", "FUTURE_REF": "AFTER"}


def index_later_instances(document: Document) -> dict[str | None, int]:
    """Maps the id of each event's second and later instances to its 1-based number."""
    return {
        instance.id: number
        for event in document.events
        for number, instance in enumerate(event.instances[1:], 2)
    }


class Reasoner:
    """The graph of a document's times and date, to which links are added one at a time.

    Links have strict interval algebra semantics. A time is an interval somewhere inside its
    calendar bounds, so what begins with "1990" need not begin on 1 January; but what is before,
    after or around it lies outside those bounds. The document's own links are added only by
    `add_all`.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self.graph: IntervalGraph[str, Link] = IntervalGraph()
        self.zone = get_default_zone(document)
        self.intervals = get_time_intervals(document, self.zone)
        self.mentions: dict[str, Mention] = {m.id: m for m in (*document.events, *document.times)}
        self.formatter = LinkFormatter(document, self.mentions)
        # The accepted links, implied ones first.
        self.links: list[Link] = []
        self._instance_numbers = index_later_instances(document)
        self._whole_intervals = {id: span for id, span in self.intervals.items() if span.is_whole}
        instants = {end for interval in self.intervals.values() for end in interval[:2]}
        for instant in sorted(instants - {-UNBOUNDED, UNBOUNDED}):
            self.graph.points.get_instant_point(instant)
        for id, interval in self.intervals.items():
            start = self.graph.get_start_point(id)
            self.confine(start, start + 1, interval)
        for time in document.times:
            for link in self._iter_implied_links(time):
                if self.graph.add(link.source, link.relation, link.target, link) is None:
                    self.links.append(link)

    def add(self, link: Link) -> Conflict | None:
        """Adds a TLINK, or changes nothing and returns the conflict. Ignores other kinds."""
        if link.kind != "TLINK":
            return None
        x, y = self.get_node_names(link) if self._instance_numbers else (link.source, link.target)
        constraints = self.graph.build_constraints(x, link.relation, y)
        if interval := self._whole_intervals.get(y):
            constraints += self._build_calendar_constraints(x, link.relation, interval)
        if interval := self._whole_intervals.get(x):
            constraints += self._build_calendar_constraints(y, INVERSE.get(link.relation), interval)
        conflict = self.graph.points.add(constraints, link)
        if conflict is not None:
            return Conflict(link, tuple(simplify_paths([conflict])), self.formatter)
        self.links.append(link)
        return None

    def add_all(self, links: Iterable[Link]) -> list[Conflict]:
        """Adds links by descending confidence, and otherwise in order."""
        links = sorted(links, key=lambda link: -1 if link.confidence is None else -link.confidence)
        conflicts = filter(None, map(self.add, links))
        return [conflict for conflict in conflicts if not self._links_adjacent_times(conflict.link)]

    def get_node_names(self, link: Link) -> tuple[str, str]:
        """The node names of a link's source and target. A first instance has its event's id."""
        source = self._instance_numbers.get(link.source_instance)
        target = self._instance_numbers.get(link.target_instance)
        return (
            f"{link.source}#{source}" if source else link.source,
            f"{link.target}#{target}" if target else link.target,
        )

    def confine(self, first: int, last: int, interval: Interval) -> bool:
        """Constrains the points `first` to `last` to `interval`. Returns False on a conflict."""
        points = self.graph.points
        constraints: list[Constraint] = []
        if interval.low != -UNBOUNDED:
            constraints.append((points.get_instant_point(interval.low), first, True))
        if interval.high != UNBOUNDED:
            constraints.append((last, points.get_instant_point(interval.high), True))
        return points.add(constraints, None) is None

    def _build_calendar_constraints(
        self, name: str, relation: str | None, interval: Interval
    ) -> list[Constraint]:
        """The extra constraints of a relation to a time that fills `interval`."""
        if relation not in ("BEFORE", "AFTER", "INCLUDES"):
            return []
        start, get_point = self.graph.get_start_point(name), self.graph.points.get_instant_point
        other = self.intervals.get(name, Interval())
        if relation == "BEFORE" and other.is_whole and other.high > interval.low:
            # Two overlapping whole times: this constraint always fails.
            return [(get_point(other.high), get_point(interval.low), True)]
        if relation == "BEFORE":
            return [(start + 1, get_point(interval.low), True)]
        if relation == "AFTER":
            return [(get_point(interval.high), start, True)]
        # Annotators say that a year includes its January, although they start together.
        low = [(start, get_point(interval.low), True)] if other.low != interval.low else []
        high = [(get_point(interval.high), start + 1, True)] if other.high != interval.high else []
        return low + high

    def _links_adjacent_times(self, link: Link) -> bool:
        """Whether `link` states that one time ends as the next begins, and the calendar agrees.

        The graph rejects such a link, because a calendar point lies between the two.
        """
        x, y = self.intervals.get(link.source), self.intervals.get(link.target)
        if not x or not y:
            return False
        return {"IBEFORE": x.high == y.low, "IAFTER": x.low == y.high}.get(link.relation, False)

    def _iter_implied_links(self, time: Time) -> Iterator[Link]:
        # In a narrative, "now" and "later" are relative to their anchor, not the document date.
        relation = _REFERENCE_RELATIONS.get(time.value)
        if relation and time.anchor in (None, DOCUMENT_DATE):
            yield Link("TLINK", time.id, DOCUMENT_DATE, relation, origin=IMPLIED)
        if time.anchor and time.offset and time.offset.strip("+-PTYMWDHS0"):
            # Two days after a strike began, it may still be going on.
            after = "STARTS_AFTER" if isinstance(self.mentions.get(time.anchor), Event) else "AFTER"
            relation = "BEFORE" if time.offset.startswith("-") else after
            yield Link("TLINK", time.id, time.anchor, relation, origin=IMPLIED)


def check(document: Document) -> list[Conflict]:
    """The contradictions in a document's links, each as a link and the cycle that it closes."""
    return Reasoner(document).add_all(document.links)
