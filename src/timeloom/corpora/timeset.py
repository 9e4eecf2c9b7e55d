"""TimeSET: timelines of the salient events of Wikinews articles, in brat's format."""

from collections.abc import Iterator
from pathlib import Path

from timeloom.corpora.labelled import STARTS_BEFORE, Judgement, Labelled
from timeloom.corpora.splits import Split
from timeloom.document import Document, Event
from timeloom.reasoner.interval_graph import IntervalGraph


def read_timeset(corpora: Path, split: Split) -> Iterator[Labelled]:
    """Each article with every pair of events whose starts its timeline orders."""
    for path in sorted((corpora / "timeset/data/brat" / split).glob("*.ann")):
        text = path.with_suffix(".txt").read_text(encoding="utf-8")
        lines = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
        rows = {line[0]: line[1].replace(":", " ").split() for line in lines if len(line) > 1}
        events = []
        for key in (key for key in rows if key.startswith("E")):
            span = rows[rows[key][1]]
            start, end = int(span[1]), int(span[-1])
            events.append(Event(key, start, end, text[start:end]))
        # COEX puts two events in one place on the timeline, without an order between them.
        graph: IntervalGraph[str, str] = IntervalGraph()
        for key in (key for key in rows if key.startswith("R")):
            label, _, source, _, target = rows[key]
            graph.add(source, "BEFORE" if label == "AFTER" else "SIMULTANEOUS", target, key)
        ordered = [
            Judgement(*((a, b) if relation == "BEFORE" else (b, a)), STARTS_BEFORE)
            for a, relation, b in graph.iter_closure()
            if relation != "SIMULTANEOUS"
        ]
        events.sort(key=lambda event: event.start)
        document = Document(id=path.stem, text=text, events=tuple(events))
        yield Labelled(document, dialects={"matres": ordered})
