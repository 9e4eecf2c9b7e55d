"""What every method can do. A trained one is a struct of arrays and strings, and nothing else."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from timeloom.document import Document, Link
from timeloom.errors import UsageError
from timeloom.methods.pairs import tlinks, unlabelled
from timeloom.methods.parsing import Parsed
from timeloom.methods.work import Work
from timeloom.reasoner.interval_graph import IntervalGraph
from timeloom.reasoner.relations import TIMEML_RELATIONS


class Lesson(NamedTuple):
    """Settings are chosen by cross-validation on `tuning`, which is `texts` or a part of them."""

    texts: Sequence[Parsed]
    tuning: Sequence[Parsed]
    variant: str
    work: Work


class Method(Struct, frozen=True):
    """A method overrides `find`, `label` or both. Each can be had from the other."""

    needs_links: ClassVar[bool] = True
    english_only: ClassVar[bool] = True

    @classmethod
    def check_language(cls, name: str, lang: str) -> None:
        if cls.english_only and lang != "en":
            raise UsageError(f"{name} is for English, not {lang!r}: only carsim takes any language")

    @classmethod
    def train(cls, lesson: Lesson) -> Self:
        raise NotImplementedError

    def annotate(self, text: Parsed, pairs: list[Link] | None) -> Document:
        """The document with the method's links: on the given pairs, or on its own."""
        links = self.find(text) if pairs is None else self.label(text, pairs)
        return replace(text.document, links=tuple(links))

    def find(self, text: Parsed) -> list[Link]:
        """The pairs that the default pipeline has linked, with the method's labels."""
        pairs = [(link.source, link.target) for link in tlinks(text.document)]
        others = [link for link in text.document.links if link.kind != "TLINK"]
        return self.label(text, unlabelled(pairs)) + others

    def label(self, text: Parsed, pairs: list[Link]) -> list[Link]:
        """The pairs whose relation follows from the method's own links."""
        graph = graph_of(self.find(text))
        settled = ((link, graph.get_possible_relations(link.source, link.target)) for link in pairs)
        return [
            replace(link, relation=min(names), origin="closure")
            for link, names in settled
            if len(names) == 1 and min(names) in TIMEML_RELATIONS
        ]


def graph_of(links: Iterable[Link]) -> IntervalGraph[str, Link]:
    """The graph of the TLINKs that fit with those before them."""
    graph: IntervalGraph[str, Link] = IntervalGraph()
    for link in links:
        if link.kind == "TLINK":
            graph.add(link.source, link.relation, link.target, link)
    return graph
