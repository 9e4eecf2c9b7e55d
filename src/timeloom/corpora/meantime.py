"""MEANTIME in TimeBank's place: the one openly licensed corpus that has all of TimeML's layers."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from lxml import etree
from msgspec.structs import replace

from timeloom.corpora.cat import meantime_articles
from timeloom.corpora.labelled import NOT_WITHIN, WITHIN, Judgement, Labelled, Mark
from timeloom.corpora.splits import Split
from timeloom.document import Document, Event, Link
from timeloom.events.lexicon import load_lexicon
from timeloom.reasoner.relations import INVERSE

_LAYERS = frozenset({"event", "time", "signal", "linked", "governs", "same"})
# What each of its classes may be in TimeML.
_CLASSES = {
    "SPEECH_COGNITIVE": ("I_ACTION", "I_STATE"),
    "GRAMMATICAL": ("OCCURRENCE", "ASPECTUAL"),
    "OTHER": ("OCCURRENCE",),
}
_ANY_CLASS = ("OCCURRENCE", "STATE", "I_ACTION", "I_STATE", "ASPECTUAL", "PERCEPTION")
# It marks these as events, which TimeML does not.
_COPULAS = ("am", "is", "are", "was", "were", "be", "been", "being")


def read_as_timeml(corpora: Path, split: Split) -> Iterator[Labelled]:
    for article, root in meantime_articles(corpora, split):
        markables = {each.get("m_id", ""): each for each in root.iterfind("Markables/*")}
        judgements = article.dialects["meantime"]
        tlinks = [Link("TLINK", source, target, name) for source, target, (name,) in judgements]
        document = _with_attributes(article.document, markables)
        document = replace(document, links=(*tlinks, *_reported(root)))
        classes = {
            source.get("m_id", ""): markables[link[-1].get("m_id", "")].get("class", "")
            for link in root.iterfind("Relations/REFERS_TO")
            for source in link.iterfind("source")
        }
        marks = (_class(each, classes.get(each.id, "")) for each in document.events)
        yield Labelled(
            document,
            complete=_LAYERS,
            dialects={"timeml": judgements, "reference": list(_references(document))},
            chains=article.chains,
            sentences=article.sentences,
            marks=(*article.marks, *marks),
        )


def _with_attributes(document: Document, markables: Mapping[str, etree._Element]) -> Document:
    written = (
        each.get("value")
        for each in markables.values()
        if each.get("functionInDocument") == "CREATION_TIME"
    )
    events = tuple(
        replace(
            event,
            tense=markables[event.id].get("tense", ""),
            aspect=markables[event.id].get("aspect", ""),
        )
        for event in document.events
    )
    times = tuple(
        replace(time, value=markables[time.id].get("value") or time.value)
        for time in document.times
    )
    return replace(document, date=next(written, None), events=events, times=times)


def _reported(root: etree._Element) -> Iterator[Link]:
    """Its SLINKs have no type: they all join a speech to what is said."""
    for link in root.iterfind("Relations/SLINK"):
        if len(link) == 2:
            yield Link("SLINK", link[0].get("m_id", ""), link[1].get("m_id", ""), "EVIDENTIAL")


def _class(event: Event, own: str) -> Mark:
    form, answers = event.text.lower(), _CLASSES.get(own, _ANY_CLASS)
    if form in _COPULAS:
        answers = ("NONE",)
    elif own != "OTHER" and form in load_lexicon("en")["reports"]:
        answers = ("REPORTING",)
    return Mark("event", event.start, event.end, answers)


def _references(document: Document) -> Iterator[Judgement]:
    """An event lies within the times that it is linked as within, and not in the others."""
    stated = {(link.source, link.target): link.relation for link in document.links}
    stated |= {(b, a): INVERSE.get(name, name) for (a, b), name in stated.items()}
    for event in document.events:
        within = {
            each.value for each in document.times if stated.get((event.id, each.id)) in WITHIN
        }
        for time in document.times:
            yield Judgement(event.id, time.id, WITHIN if time.value in within else NOT_WITHIN)
