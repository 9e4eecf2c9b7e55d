"""TimeBank and AQUAINT, with the further links that later projects put on the same texts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from timeloom.corpora import labelled as sets
from timeloom.corpora.labelled import Judgement, Labelled, timeml_judgements
from timeloom.corpora.splits import Split
from timeloom.corpora.timeml import annotated, documents_in
from timeloom.document import DOCUMENT_DATE, Document

_MATRES = {
    "BEFORE": sets.STARTS_BEFORE,
    "AFTER": sets.STARTS_AFTER,
    "EQUAL": sets.STARTS_WITH,
    "VAGUE": sets.UNKNOWN,
}
DENSE = {
    "b": sets.PRECEDES,
    "a": sets.FOLLOWS,
    "i": sets.AROUND,
    "ii": sets.INSIDE,
    "s": sets.COINCIDES,
    "v": sets.UNKNOWN,
}
_Rows = dict[str, list[list[str]]]


def read_tbaq(corpora: Path, split: Split) -> Iterator[Labelled]:
    """Each text once, with every corpus's links, so that one pass of the encoder serves all."""
    matres = _rows(corpora / "matres/timebank.txt", corpora / "matres/aquaint.txt")
    dense = _rows(corpora / "timebank-dense/TimebankDense.T3.txt")
    parts = ("Train", "Dev", "Test")
    discourse = _rows(*(corpora / f"tddiscourse/TDDMan/TDDMan{part}.tsv" for part in parts))
    narrated = {document.id: document for document in documents_in(corpora, "narrativetime", split)}
    for document in documents_in(corpora, "tempeval3/TBAQ-cleaned", split):
        base = annotated(document)
        dialects = {
            **base.dialects,
            "matres": _matres(document, matres[document.id]),
            "dense": [Judgement(a, b, DENSE[label]) for a, b, label in dense[document.id]],
            "discourse": [Judgement(a, b, DENSE[label]) for a, b, label in discourse[document.id]],
            "narrative": _narrative(document, narrated.get(document.id)),
        }
        # Signals were removed from TimeBank's part, and only begun in AQUAINT's.
        yield replace(base, dialects=dialects, complete=base.complete - {"signal"})


def read_platinum(corpora: Path, split: Split) -> Iterator[Labelled]:
    """TempEval-3's test set, with its MATRES links."""
    matres = _rows(corpora / "matres/platinum.txt")
    for document in documents_in(corpora, "tempeval3/te3-platinum", split, otherwise="test"):
        base = annotated(document)
        starts = _matres(document, matres[document.id])
        yield replace(base, dialects={**base.dialects, "matres": starts})


def _rows(*paths: Path) -> _Rows:
    rows: _Rows = defaultdict(list)
    for path in paths:
        for line in path.read_text(encoding="utf-8").splitlines():
            name, *fields = line.strip().split("\t")
            rows[name].append(fields)
    return rows


def _matres(document: Document, rows: list[list[str]]) -> list[Judgement]:
    events = {each.id: event.id for event in document.events for each in event.instances}
    return [
        Judgement(events[f"ei{source}"], events[f"ei{target}"], _MATRES[label])
        for _, _, source, target, label in rows
        if f"ei{source}" in events and f"ei{target}" in events
    ]


def _narrative(document: Document, narrated: Document | None) -> list[Judgement]:
    if narrated is None:
        return []
    # NarrativeTime has ids of its own and more events, so events are matched by their words.
    theirs, ours = ([event.text.strip() for event in each.events] for each in (narrated, document))
    ids = {DOCUMENT_DATE: DOCUMENT_DATE} | {
        narrated.events[a + step].id: document.events[b + step].id
        for a, b, size in SequenceMatcher(None, theirs, ours, autojunk=False).get_matching_blocks()
        for step in range(size)
    }
    return [
        Judgement(ids[source], ids[target], relations)
        for source, target, relations in timeml_judgements(narrated)
        if source in ids and target in ids
    ]
