import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from msgspec.structs import replace

from timeloom import Document, Event, Link, Signal, Time, read, write
from timeloom.formats.timeml.schema import coarsen_value
from timeloom.formats.timeml.writer import encode
from timeloom.reasoner.relations import RELATIONS

MEMO = Document(
    id="memo",
    lang="en",
    date="2024-03-06",
    text="\r\nShe <resigned> on Monday.\r\n",
    events=(Event("e1", 7, 15, "resigned", tense="PAST"),),
    signals=(Signal("s1", 17, 19, "on"),),
    times=(Time("t1", 20, 26, "Monday", "DATE", "2024-03-04", anchor="t0"),),
    links=(Link("TLINK", "e1", "t1", "IS_INCLUDED", 0.9), Link("TLINK", "e1", "t0", "BEFORE")),
)


@pytest.fixture(scope="session")
def schema(shared):
    return etree.XMLSchema(file=str(shared / "corpora/timeml-schema/te3-validator/tml.xsd"))


@pytest.fixture
def round_trip(tmp_path):
    def write_and_read(document):
        write(document, tmp_path / "again.tml")
        return next(read(tmp_path / "again.tml"))

    return write_and_read


def get_content(document):
    return (
        document.id,
        document.text,
        document.date,
        document.events,
        document.times,
        document.signals,
        document.links,
    )


def get_triples(document):
    return [(link.source, link.relation, link.target) for link in document.links]


@pytest.mark.parametrize("date", ["2024-03-06", "2024-03-06T14:30", None])
def test_model_output_round_trips(round_trip, date):
    restored = round_trip(replace(MEMO, date=date))
    assert (restored.text, restored.date, restored.lang, restored.notes) == (
        MEMO.text,
        date,
        "en",
        (),
    )
    assert (restored.signals, get_triples(restored)) == (MEMO.signals, get_triples(MEMO))
    assert replace(restored.events[0], instances=()) == MEMO.events[0]
    assert replace(restored.times[0], earliest=None, latest=None) == MEMO.times[0]


def test_invalid_xml_characters_become_spaces(round_trip, caplog):
    restored = round_trip(replace(MEMO, text="\x0c\x1b" + MEMO.text[2:]))
    assert restored.text == "  " + MEMO.text[2:] and restored.events[0].start == 7
    assert caplog.messages == ["memo: wrote spaces for characters that XML can't hold, at: 0, 1"]


def test_unsupported_annotations_are_omitted_and_logged(round_trip, caplog):
    inner = Event("e2", 20, 23, "Mon")
    links = Link("MLINK", "e1", "t1", "MEASURES"), Link("TLINK", "e1", "e2", "BEFORE")
    restored = round_trip(replace(MEMO, events=(*MEMO.events, inner), links=links))
    assert (len(restored.events), len(restored.times), restored.links) == (1, 1, ())
    assert "overlap another: e2" in caplog.text and "e1 MEASURES t1, e1 BEFORE e2" in caplog.text


def test_new_date_preserves_the_former_date_time(round_trip):
    stated = replace(MEMO.times[0], id="t0", anchor=None, function="CREATION_TIME")
    restored = round_trip(replace(MEMO, times=(stated,), links=MEMO.links[1:]))
    assert (restored.date, restored.times[0].id, restored.times[0].value) == (
        "2024-03-06",
        "t1",
        "2024-03-04",
    )


def test_second_creation_time_does_not_replace_the_date(round_trip):
    other = Time("t1", 0, 1, "a", "DATE", "2001-02-03", function="CREATION_TIME")
    date_time = Time("t0", 2, 3, "b", "DATE", "2024-03-06", function="CREATION_TIME")
    assert (
        round_trip(Document(text="a b", date=date_time.value, times=(other, date_time))).date
        == date_time.value
    )


@pytest.mark.parametrize(
    ("value", "allowed"),
    [
        ("2024-W10-WE", "2024-W10-WE"),
        ("PT1.5H", "PT1.5H"),
        ("PAST_REF", "PAST_REF"),
        ("BC0044-SP", "BC0044"),
        ("BC0044-03-15TMO", "BC0044-03-15"),
        ("2024-03-04T10:00:00.5", "2024-03-04T10:00:00"),
        ("FY2024", "XXXX-XX-XX"),
        ("P1W2D", "PXX"),
    ],
)
def test_unsupported_value_is_coarsened(value, allowed):
    assert coarsen_value(value, "DATE") == allowed


@st.composite
def generate_documents(draw):
    """Documents with any ids, values, overlaps and links that JSON could bring."""
    text = draw(st.text(max_size=12))
    ids = draw(st.permutations(["t0", "t1", "e1", "e2", "ei1", "s1", "0", "first day"]))
    arbitrary = st.none() | st.text(max_size=3) | st.sampled_from([*ids, "START", "2X"])
    value = st.from_regex(r"(BC|P|PT)?[0-9X]{1,4}([-T:.WYMD][0-9XQW]{0,2}){0,4}", fullmatch=True)

    def draw_span(id):
        start = draw(st.integers(0, len(text)))
        end = min(start + draw(st.integers(0, 2)), len(text))
        return id, start, end, text[start:end]

    others = [id for id in ids[3:] if id != "t0"]
    times = [
        Time(
            *draw_span(id),
            "DATE",
            draw(value),
            anchor=draw(arbitrary),
            mod=draw(arbitrary),
            freq=draw(arbitrary),
        )
        for id in ids[:3]
    ]
    events = [
        Event(*draw_span(id), draw(st.text(max_size=2)), modality=draw(arbitrary))
        for id in others[1:]
    ]
    link = st.builds(
        Link,
        kind=st.sampled_from(["TLINK", "SLINK", "MLINK"]),
        source=st.sampled_from(ids),
        target=st.sampled_from(ids),
        relation=st.sampled_from([*RELATIONS, "MODAL"]),
        signal=arbitrary,
        id=st.sampled_from([None, "l1", "7"]),
    )
    return Document(
        id=draw(st.text(max_size=3)),
        date=draw(st.sampled_from([None, "2024-03-06T14:30"])),
        text=text,
        times=tuple(times),
        events=tuple(events),
        signals=(Signal(*draw_span(others[0])),),
        links=tuple(draw(st.lists(link, max_size=6))),
    )


@given(generate_documents())
def test_any_document_passes_the_schema(schema, document):
    root = etree.fromstring(encode(document))
    schema.assertValid(root)
    assert len("".join(root.find("TEXT").itertext())) == len(document.text)


@pytest.mark.parametrize(
    ("directory", "count"),
    [("tempeval3/TBAQ-cleaned", 256), ("timebank-1.2", 183), ("tempeval3/te3-platinum", 20)],
)
def test_corpora_round_trip_through_both_formats(shared, schema, tmp_path, directory, count):
    originals = list(read(*(shared / "corpora" / directory).rglob("*.tml")))
    write(originals, tmp_path / "all.jsonl")
    write(read(tmp_path / "all.jsonl"), tmp_path / "out", to="timeml")
    restored = {document.id: document for document in read(tmp_path / "out")}
    # Only ids are compared, so that a failure prints nothing of a test document.
    changed = [
        original.id
        for original in originals
        if get_content(original) != get_content(restored[original.id])
    ]
    invalid = [path.name for path in (tmp_path / "out").iterdir() if not schema(etree.parse(path))]
    assert (len(restored), changed, invalid) == (count, [], [])


@pytest.mark.parametrize("has_timeml_link", [False, True])
def test_lost_dates_get_one_note(caplog, has_timeml_link):
    anchor = Link("TLINK", "e1", "t1", "STARTS_IN", origin="anchor")
    events = (replace(MEMO.events[0], when="2024-03-04"),)
    links = (anchor, MEMO.links[0]) if has_timeml_link else (anchor,)
    assert b"STARTS_IN" not in encode(replace(MEMO, events=events, links=links))
    note = "memo: left out dates of 1 event(s); JSON Lines keeps them"
    assert caplog.messages == ([] if has_timeml_link else [note])
