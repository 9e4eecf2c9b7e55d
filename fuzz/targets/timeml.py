"""TimeML: what is read is a sound document, and comes back when it is written and read again."""

import re

from fuzz import material
from fuzz.properties import check_annotated, may_be_refused, read, saved
from timeloom.document import DOCUMENT_DATE, Document, Mention
from timeloom.formats.timeml import schema
from timeloom.formats.timeml.writer import encode

MOST_BYTES = 4000
# An attribute's value.
FIELD = re.compile(r'(?<==")[^"]*')
# What the corpora have and the writer never writes.
_AS_IN_CORPORA = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE TimeML SYSTEM "TimeML.dtd">
<TimeML xmlns="urn:example"><!-- No TEXT. -->
<TIMEX3 tid="t5" type="TIME" value="2001-02-03T10:00+01" functionInDocument="CREATION_TIME"
>Now</TIMEX3>
<s>Bo &amp; Al <EVENT eid="e1" class="ASPECTUAL">began</EVENT> <![CDATA[<to>]]></s>
<EVENT eid="e2" eiid="ei9" class="STATE" tense="PAST">teach</EVENT>
<SIGNAL sid="s1">for</SIGNAL>
<TIMEX3 tid="t0" type="DURATION" value="P2W" beginPoint="t5" endPoint="t2" mod="APPROX">two weeks,
<TIMEX3 tid="t2" type="SET" value="P1D" quant="EVERY" freq="2X" anchorTimeID="t5">daily</TIMEX3>
</TIMEX3>
<MAKEINSTANCE eventID="e1" eiid="ei1" polarity="NEG" modality="may" signalID="s1"/>
<MAKEINSTANCE eventID="e1" eiid="ei2" cardinality="2"/>
<TLINK lid="l1" eventInstanceID="ei1" relatedToEventInstance="ei2" relType="BEFORE"/>
<TLINK eventID="e2" relatedToTime="t0" relType="DURING" signalID="s1" origin="USER"/>
<TLINK timeID="t2" relatedToTime="t5" relType="OVERLAP"/>
<ALINK eventInstanceID="ei1" relatedToEventInstance="ei9" relType="INITIATES"/>
<SLINK eventInstanceID="ei2" subordinatedEventInstance="ei9" relType="MODAL"/>
<MLINK eventID="s1" relatedToTime="t0" relType="MEASURES"/>
</TimeML>"""


def seeds() -> list[str]:
    return [_AS_IN_CORPORA, *(encode(passage).decode() for passage in material.passages())]


def words() -> list[str]:
    relations = sorted({name for names in schema.RELATIONS.values() for name in names})
    attributes = sorted(set(FIELD.findall("".join(seeds()))))
    return [*relations, *attributes, *material.example_values()[::4], "", "&#10;", "&#x85;"]


def check(data: bytes) -> bool:
    document = None
    with may_be_refused():
        document = read(saved("input.tml", data))
    if document:
        check_annotated(document)
        once = _again(document)
        assert (once.text, once.date) == (document.text, document.date)
        # Only mentions that overlap are left out, and their links with them.
        assert _places(once) <= _places(document) and _links(once) <= _links(document)
        if len(_mentions(once)) == len(_mentions(document)):
            assert _links(once) == _links(document)
        assert encode(_again(once)) == encode(once)
    return bool(document)


def _again(document: Document) -> Document:
    return read(saved("again.tml", encode(document)))


def _places(document: Document) -> set[tuple[type, int, int]]:
    return {(type(each), each.start, each.end) for each in _mentions(document)}


def _links(document: Document) -> set[tuple[int, str, int]]:
    """The TLINKs that the schema has, with each end's place, since ids may be given anew."""
    starts = {each.id: each.start for each in _mentions(document)} | {DOCUMENT_DATE: -1}
    return {
        (starts[link.source], link.relation, starts[link.target])
        for link in document.links
        if link.kind == "TLINK" and link.relation in schema.RELATIONS["TLINK"]
    }


def _mentions(document: Document) -> tuple[Mention, ...]:
    return (*document.times, *document.events, *document.signals)
