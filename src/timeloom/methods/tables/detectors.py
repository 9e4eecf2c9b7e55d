"""Figures for Harabagiu and Bejan's detectors."""

from collections import defaultdict
from collections.abc import Iterator

from timeloom.document import Link
from timeloom.methods.harabagiu.detectors import Harabagiu, consistent
from timeloom.methods.harabagiu.governing import Aspectual, link_uses, seeds
from timeloom.methods.measures import Scores, awareness
from timeloom.methods.method import Lesson
from timeloom.methods.parsing import Parsed
from timeloom.methods.tables import Ours
from timeloom.methods.tables.lab import Lab

_FOLDS = 5


def detectors(lab: Lab) -> Ours:
    everything, texts = lab.texts("timebank"), []
    found: dict[str, list[list[Link]]] = defaultdict(list)
    for fold in range(_FOLDS):
        taught = [text for number, text in enumerate(everything) if number % _FOLDS != fold]
        method = Harabagiu.train(Lesson(taught, taught, "", lab.work))
        ungrown = Aspectual(seeds(link_uses(taught, "ALINK")))
        for text in everything[fold::_FOLDS]:
            texts.append(text)
            for name, links in _detected(method, ungrown, text):
                found[name].append(links)
    return Ours(
        {
            name: awareness(texts, own) if name[0] == "T" else _matched(texts, own, name[:5])
            for name, own in found.items()
        },
        ["TLINKs are scored by awareness, and the others by exact match."],
    )


def _detected(
    method: Harabagiu, ungrown: Aspectual, text: Parsed
) -> Iterator[tuple[str, list[Link]]]:
    first, second = method.to_times.find(text), method.between_events.find(text)
    yield from (("TLINK, method 1", first), ("TLINK, method 2", second))
    yield from (("TLINK, both", first + second), ("TLINK, checked", consistent(first + second)))
    yield "TLINK, checked and displaced", method.find(text)
    yield from (("ALINK, seeds", ungrown.find(text)), ("ALINK, grown", method.aspectual.find(text)))
    yield "SLINK", method.subordinating.find(text)


def _matched(texts: list[Parsed], found: list[list[Link]], kind: str) -> Scores:
    gold, ours = (
        {
            (n, a.source, a.relation, a.target)
            for n, own in enumerate(side)
            for a in own
            if a.kind == kind
        }
        for side in ([list(text.document.links) for text in texts], found)
    )
    return Scores.of_sets(gold, ours)
