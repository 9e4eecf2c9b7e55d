"""MEANTIME and EventStoryLine, which share the CAT XML format."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from lxml import etree

from timeloom.corpora import labelled as sets
from timeloom.corpora.labelled import Judgement, Labelled, Mark, join_tokens, sentence_spans
from timeloom.corpora.splits import Split, Splits
from timeloom.document import DOCUMENT_DATE, Document, Event, Signal, Time
from timeloom.reasoner.relations import TIMEML_RELATIONS

_MEANTIME = {name: frozenset({name}) for name in TIMEML_RELATIONS}
_STORYLINE = {
    "BEFORE": sets.PRECEDES,
    "AFTER": sets.FOLLOWS,
    "CONTAINS": sets.AROUND | sets.COINCIDES,
    "OVERLAP": sets.SHARES_TIME,
    "SIMULTANEOUS": sets.COINCIDES,
}
# MEANTIME has no split of its own, and is the only corpus with complete coreference.
_MEANTIME_DEV_EVERY = 6


def read_meantime(corpora: Path, split: Split) -> Iterator[Labelled]:
    """Its links and its coreference alone, since its events are not quite TimeBank's."""
    return (article for article, _ in meantime_articles(corpora, split))


def meantime_articles(corpora: Path, split: Split) -> Iterator[tuple[Labelled, etree._Element]]:
    """Each article, with the XML that it was read from."""
    splits = Splits.read(corpora)
    for path in sorted((corpora / "meantime").rglob("*.xml")):
        name = path.stem.split("_")[0]
        if splits.of(name, "train" if int(name) % _MEANTIME_DEV_EVERY else "dev") == split:
            root = etree.parse(path).getroot()
            article = _article(name, root, "meantime", _MEANTIME)
            yield replace(article, complete=frozenset({"same"})), root


def read_eventstoryline(corpora: Path, split: Split) -> Iterator[Labelled]:
    dev_topics = Splits.read(corpora).dev_topics
    for path in sorted((corpora / "eventstoryline").rglob("*.xml")):
        if ("dev" if path.parent.name in dev_topics else "train") == split:
            name = path.name.removesuffix(".xml.xml")
            yield _article(name, etree.parse(path).getroot(), "storyline", _STORYLINE)


def _article(
    name: str, root: etree._Element, dialect: str, relations: Mapping[str, frozenset[str]]
) -> Labelled:
    marked = [
        each
        for each in root.iterfind("Markables/*")
        if len(each) and each.tag.startswith(("EVENT_MENTION", "ACTION", "NEG_ACTION", "TIME"))
    ]
    sentences = _labelled_sentences(root, {token.get("t_id") for each in marked for token in each})
    text, places = join_tokens([token.text or "" for token in tokens] for tokens in sentences)
    spans = {
        token.get("t_id"): span
        for tokens, row in zip(sentences, places, strict=True)
        for token, span in zip(tokens, row, strict=True)
    }
    events, times, marks, ids = [], [], [], {}
    for each in marked:
        covered = sorted(spans[token.get("t_id")] for token in each)
        key, (start, end) = each.get("m_id", ""), covered[0]
        ids[key] = key
        if each.get("DCT") == "TRUE" or each.get("functionInDocument") == "CREATION_TIME":
            ids[key] = DOCUMENT_DATE
            marks.append(Mark("time", start, covered[-1][1], ()))
        elif each.tag.startswith("TIME"):
            end = covered[-1][1]
            times.append(Time(key, start, end, text[start:end], "DATE", "XXXX"))
        else:  # TimeML marks "checked" alone in "checked into".
            events.append(Event(key, start, end, text[start:end]))
    judgements = [
        Judgement(ids[ends[0]], ids[ends[1]], relations[label])
        for link in root.iterfind("Relations/TLINK")
        if (label := link.get("relType") or link.get("reltype", "")) in relations
        and len(ends := [end.get("m_id", "") for end in link]) == 2
        and ids.keys() >= set(ends)
    ]
    chains = tuple(
        frozenset(source.get("m_id", "") for source in link.iterfind("source"))
        for link in root.iterfind("Relations/REFERS_TO")
    )
    signals = tuple(
        Signal(each.get("m_id", ""), *span, text[slice(*span)])
        for each in root.iterfind("Markables/SIGNAL")
        if len(each) and (span := spans.get(each[0].get("t_id")))
    )
    document = Document(
        id=name, text=text, events=tuple(events), times=tuple(times), signals=signals
    )
    return Labelled(
        document,
        dialects={dialect: judgements},
        chains=chains,
        sentences=sentence_spans(places),
        marks=tuple(marks),
    )


def _labelled_sentences(
    root: etree._Element, marked: set[str | None]
) -> list[list[etree._Element]]:
    """Only some sentences were labelled, and the rest teach nothing."""
    groups = groupby(root.iterfind("token"), key=lambda token: token.get("sentence"))
    sentences = [list(tokens) for _, tokens in groups]
    return [tokens for tokens in sentences if any(each.get("t_id") in marked for each in tokens)]
