"""The four detectors together, with the check of the graph that they make."""

from typing import Self

from timeloom.document import Link
from timeloom.methods.harabagiu.governing import Aspectual, Subordinating
from timeloom.methods.harabagiu.tlinks import BetweenEvents, ToTimes
from timeloom.methods.method import Lesson, Method
from timeloom.methods.parsing import Parsed
from timeloom.reasoner.interval_graph import IntervalGraph


class Harabagiu(Method, frozen=True):
    to_times: ToTimes
    between_events: BetweenEvents
    aspectual: Aspectual
    subordinating: Subordinating

    @classmethod
    def train(cls, lesson: Lesson) -> Self:
        texts = lesson.texts
        lesson.work.doing = "training the detectors"
        temporal = ToTimes.fit(texts), BetweenEvents.fit(texts)
        return cls(*temporal, Aspectual.fit(texts), Subordinating.fit(texts))

    def find(self, text: Parsed) -> list[Link]:
        aspectual = self.aspectual.find(text)
        governing = aspectual + _apart_from(aspectual, self.subordinating.find(text))
        temporal = self.to_times.find(text) + self.between_events.find(text)
        return consistent(_apart_from(governing, temporal)) + governing


def consistent(links: list[Link]) -> list[Link]:
    """Where two paths between events disagree, neither is trusted: the whole loop goes."""
    graph: IntervalGraph[str, Link] = IntervalGraph()
    doubted: set[Link] = set()
    for link in links:
        if (against := graph.add(link.source, link.relation, link.target, link)) is not None:
            doubted.update([link, *against])
    return [link for link in links if link not in doubted]


def _apart_from(taken: list[Link], links: list[Link]) -> list[Link]:
    pairs = {frozenset((link.source, link.target)) for link in taken}
    return [link for link in links if frozenset((link.source, link.target)) not in pairs]
