import re

import pytest
from msgspec.structs import replace

from timeloom import Timeline
from timeloom.document import Document, Event, Instance, Link, Time

HOSTILE = "=SUM(1) </script><img src=x onerror=alert(1)> | *a*;\r\nEND:VEVENT {{style}} \x0b😀 fell"


@pytest.fixture
def hostile():
    """A timeline whose text and name would be markup in one export or another."""
    text = f"{HOSTILE} on 4 March"
    at = text.index("fell")
    return Timeline(
        Document(
            id="@<b>name</b>",
            date="2024-03-06",
            text=text,
            events=(Event("e1", at, at + 4, "fell", clause=((0, at + 4),)),),
            times=(
                Time("t1", len(text) - 7, len(text), "4 March", "DATE", "2024-03-04", anchor="t0"),
            ),
            links=(Link("TLINK", "e1", "t1", "IS_INCLUDED"),),
        )
    )


@pytest.fixture
def years(story):
    """Builds a timeline of documents with a dated event and an undated one each."""

    def build(count):
        words = [f"{1000 + number % 1000}-{1 + number // 1000:02}-04" for number in range(count)]
        fields = {"dated": {"clause": ((0, 16),)}, "loose": {"clause": ((17, 22),)}}
        return Timeline(
            story(f"dated {day} loose", f"dated IS_INCLUDED {day}", fields, id=day) for day in words
        )

    return build


@pytest.fixture(scope="session")
def build_document():
    """Builds a document whose ids are words of `text`. Each keyword is an event with its fields.

    `times` maps words to values. `links` is a list of triples, or "a BEFORE b, b ENDS c".
    """

    def build(text, times=(), links="", **events):
        def locate(words):
            return words, *re.search(rf"\b{re.escape(words)}\b", text).span(), words

        if isinstance(links, str):
            links = [link.split() for link in links.split(",") if link]
        return Document(
            id="memo",
            text=text,
            events=tuple(Event(*locate(w), **{"pos": "VERB", **f}) for w, f in events.items()),
            times=tuple(Time(*locate(w), "DATE", value) for w, value in dict(times).items()),
            links=tuple(Link("TLINK", source, target, name) for source, name, target in links),
        )

    return build


@pytest.fixture
def arrest(build_document):
    """A timeline with a stated date and an inferred one."""
    day = "4 March 1998"
    document = build_document(
        f"On {day} Roy was arrested.\nThe police searched the flat.",
        {day: "1998-03-04"},
        [("arrested", "IS_INCLUDED", day), ("searched", "IS_INCLUDED", day)],
        arrested={"importance": "key"},
        searched={"importance": "minor"},
    )
    inferred = replace(document.links[1], confidence=0.9, origin="anchor")
    return Timeline(replace(document, links=(document.links[0], inferred)))


@pytest.fixture
def admission(build_document):
    """A timeline in relative days."""
    offsets = {"four days": "-P4D", "third": "+P3D", "sixth": "+P6D"}
    document = build_document(
        "A rash appeared four days earlier.\nMia was admitted.\n"
        "The fever subsided between the third and sixth day.",
        dict.fromkeys(offsets, "XXXX-XX-XX"),
        [
            ("appeared", "STARTS_IN", "four days"),
            ("subsided", "STARTS_IN_OR_AFTER", "third"),
            ("subsided", "STARTS_IN_OR_BEFORE", "sixth"),
        ],
        **{word: {"importance": "key"} for word in ("appeared", "admitted", "subsided")},
    )
    times = tuple(replace(t, anchor="admitted", offset=offsets[t.id]) for t in document.times)
    return Timeline(replace(document, times=times, reference_event="admitted"))


@pytest.fixture
def extensions(build_document):
    """A document with an event that has two dates, and other events between and after them."""
    bounds = {"earliest": "2021-01-01T00:00:00", "latest": "2021-12-31T23:59:59"}
    document = build_document(
        "The order was extended in 2019 and 2021.\nRoy appealed in 2020.\nIt lapsed in 2023.",
        {year: year for year in ("2019", "2021", "2020", "2023")},
        "extended IS_INCLUDED 2019, appealed IS_INCLUDED 2020, lapsed IS_INCLUDED 2023",
        extended={"instances": (Instance("ei1"), Instance("ei2", when="2021", **bounds))},
        appealed={},
        lapsed={},
    )
    link = Link("TLINK", "extended", "2021", "IS_INCLUDED", source_instance="ei2")
    return replace(document, links=(*document.links, link))
