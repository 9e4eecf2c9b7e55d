"""Temporal dependency graphs: each event's reference time and reference event, on Wikinews."""

import re
from collections.abc import Iterator
from pathlib import Path

from timeloom.corpora import labelled as sets
from timeloom.corpora.labelled import Judgement, Labelled, join_tokens, sentence_spans
from timeloom.corpora.splits import Split, Splits
from timeloom.document import DOCUMENT_DATE, Document, Event, Time
from timeloom.times import normalize

_RELATIONS = {
    "before": sets.PRECEDES,
    "after": sets.FOLLOWS,
    "overlap": sets.SHARES_TIME,
    "included": sets.WITHIN,
}
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_ARTICLE = re.compile(r'filename:<doc id="(\d+)".*\n((?:.*\n)*?)EDGE_LIST\n((?:.+\n?)*)')


def read_tdg(corpora: Path, split: Split) -> Iterator[Labelled]:
    splits = Splits.read(corpora)
    content = (corpora / f"tdg/tdg_data/{split}.txt").read_text(encoding="utf-8")
    for name, sentences, edges in _ARTICLE.findall(content):
        if splits.of(name, split) == split:
            rows = [line.split("\t") for line in edges.splitlines()]
            yield _article(name, sentences.splitlines(), rows)


def _article(name: str, lines: list[str], edges: list[list[str]]) -> Labelled:
    # The first line is the date of publication, which stands for the document's date.
    tokens = [[_ESCAPES.get(token, token) for token in line.split()] for line in lines[1:]]
    text, places = join_tokens(tokens)
    events, times = {}, {}
    for node, kind, _, _ in edges:
        sentence, first, last = map(int, node.split("_"))
        if sentence > 0:
            start, end = places[sentence - 1][first][0], places[sentence - 1][last][1]
            if kind == "Event":
                events[node] = Event(node, start, end, text[start:end])
            else:
                times[node] = Time(node, start, end, text[start:end], "DATE", "XXXX")
    judgements = [
        Judgement(child, DOCUMENT_DATE if parent.startswith("0_") else parent, _RELATIONS[label])
        for child, kind, parent, label in edges
        if kind == "Event" and label in _RELATIONS
    ]
    judgements += _passed_over(judgements, times)
    published = normalize(lines[0].replace(" ,", ","))
    document = Document(
        id=name,
        date=published.value if published and published.earliest else None,
        text=text,
        events=tuple(events.values()),
        times=tuple(times.values()),
    )
    return Labelled(document, dialects={"reference": judgements}, sentences=sentence_spans(places))


def _passed_over(chosen: list[Judgement], times: dict[str, Time]) -> list[Judgement]:
    """An event does not lie within the times that were not chosen as its reference."""
    return [
        Judgement(event, other.id, sets.NOT_WITHIN)
        for event, reference, _ in chosen
        if reference == DOCUMENT_DATE or reference in times
        for other in times.values()
        if reference == DOCUMENT_DATE or other.text.lower() != times[reference].text.lower()
    ]
