"""brat: an input is the `.ann` file, a line of dashes, and the `.txt` file."""

import re

from fuzz import material
from fuzz.properties import check_annotated, may_be_refused, read, saved
from timeloom.document import Document, Mention
from timeloom.formats import brat

MOST_BYTES = 3000
FIELD = re.compile(r"[^\s:;]+")
_DIVIDER = "---\n"
# Another project's annotations. Where a span lacks its words, the text is free to change.
_FOREIGN = f"""T1\tMove 3 7\tcame
T2\tMove 12 16
T3\tPerson 0 2
T4\tTIMEX3 17 19;20 25
T5\tSIGNAL 9 11
E1\tMove:T1 Agent:T3
E2\tMove:T2
A1\ttype T4 TIME
M1\tNegation E2
R1\tBefore Arg1:E1 Arg2:E2
R2\tIS_INCLUDED Arg1:E2 Arg2:T4
*\tEquiv T1 T2
#1\tAnnotatorNotes T4\t2024-03-06T14:30+01:00
{_DIVIDER}Bo came.\r\nHe left at 14.30 or so."""


def seeds() -> list[str]:
    written = (brat.encode(each).decode() + _DIVIDER + each.text for each in material.passages())
    return [_FOREIGN, *written]


def words() -> list[str]:
    known = re.findall(r"\w+", brat.build_configuration().decode() + _FOREIGN)
    return [*sorted(set(known)), *material.example_values()[::8], "t0", "DocumentDate"]


def check(data: bytes) -> bool:
    annotations, _, text = data.partition(_DIVIDER.encode())
    document = None
    with may_be_refused():
        document = _read(annotations, text)
    if document:
        check_annotated(document)
        again = _read(brat.encode(document), text)
        assert _content(again) == _content(document)
    return bool(document)


def _read(annotations: bytes, text: bytes) -> Document:
    saved("input.txt", text)
    return read(saved("input.ann", annotations))


def _content(document: Document) -> list[object]:
    """What brat can hold, without the ids, which are given anew."""
    times = [(_words(t), t.type, t.value, t.zone) for t in document.times if _words(t)]
    events = [(_words(e), e.class_, e.status) for e in document.events if _words(e)]
    return [times, events, document.date if times or events else None]


def _words(mention: Mention) -> list[str]:
    return re.findall(r"[^\s\0]+", mention.text)
