"""The corpora that are plain folders of TimeML, and users' own."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from timeloom.corpora.labelled import Labelled, timeml_judgements
from timeloom.corpora.splits import Split, Splits
from timeloom.document import Document
from timeloom.formats import read
from timeloom.segments import split_sentences

_PASSAGE_CHARACTERS = 2500
# TimeBank has an SLINK or ALINK for every third event. Far fewer means that they were left out.
_EVENTS_PER_SUBORDINATION = 8


def documents_in(
    corpora: Path, folder: str, split: Split, otherwise: Split = "train"
) -> Iterator[Document]:
    """The TimeML documents of one split, each named after its file."""
    splits = Splits.read(corpora)
    for path in sorted((corpora / folder).rglob("*.tml")):
        if splits.of(path.stem, otherwise) == split:
            yield from (replace(document, id=path.stem) for document in read(path))


def annotated(document: Document) -> Labelled:
    """A TimeML document, taken to be complete for each kind of tag that it has."""
    subordinations = sum(link.kind in ("SLINK", "ALINK") for link in document.links)
    judgements = timeml_judgements(document)
    present = {
        "event": document.events,
        "time": document.times or document.events,
        "signal": document.signals,
        "linked": judgements,
        "governs": subordinations * _EVENTS_PER_SUBORDINATION > len(document.events),
    }
    identical = (link for link in document.links if link.relation == "IDENTITY")
    return Labelled(
        document,
        complete=frozenset(head for head, evidence in present.items() if evidence),
        dialects={"timeml": judgements},
        chains=tuple(frozenset({link.source, link.target}) for link in identical),
    )


def read_silver(corpora: Path, split: Split) -> Iterator[Labelled]:
    """Machine-labelled news. Its links do not help, so they are left out."""
    for document in documents_in(corpora, "te3-silver", split):
        yield Labelled(replace(document, links=()), frozenset({"event", "time"}))


def read_signals(corpora: Path, split: Split) -> Iterator[Labelled]:
    """TimeBank 1.2, for the signals that the cleaned edition lost."""
    for document in documents_in(corpora, "timebank-1.2", split):
        if document.signals:
            yield Labelled(replace(document, events=(), times=(), links=()), frozenset({"signal"}))


def read_tweets(corpora: Path, split: Split) -> Iterator[Labelled]:
    for document in documents_in(corpora, "tweets", split):
        yield Labelled(document, frozenset({"time"}))


def read_wikiwars(corpora: Path, split: Split) -> Iterator[Labelled]:
    for document in documents_in(corpora, "wikiwars", split):
        yield from (Labelled(passage, frozenset({"time"})) for passage in passages(document))


def passages(document: Document) -> Iterator[Document]:
    """A long text in parts the size of a news story, with their times."""
    sentences = split_sentences(document.text)
    start = 0
    for _, end in sentences:
        if end - start >= _PASSAGE_CHARACTERS or end == sentences[-1][1]:
            times = tuple(
                replace(time, start=time.start - start, end=time.end - start)
                for time in document.times
                if start <= time.start and time.end <= end
            )
            text = document.text[start:end]
            yield Document(id=document.id, date=document.date, text=text, times=times)
            start = end
