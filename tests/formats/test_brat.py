import tracemalloc

import pytest

from timeloom import UsageError, read, write
from timeloom.document import Document, Event, Instance, Link, Time

TEXT = "Åsa left on 4\nMarch. Bo may follow."
DOCUMENT = Document(
    id="memo",
    date="2024-03-06",
    text=TEXT,
    times=(Time("t1", 12, 19, "4\nMarch", "DATE", "2024-03-04"),),
    events=(
        Event("e1", 4, 8, "left", tense="PAST"),
        Event("e2", 28, 34, "follow", status="hypothetical"),
    ),
    links=(Link("TLINK", "e1", "t1", "IS_INCLUDED"), Link("TLINK", "t0", "e2", "BEFORE")),
)


def test_round_trip(tmp_path):
    write(DOCUMENT, tmp_path, to="brat")
    assert "T1\tDATE 12 13;14 19\t4 March\n" in (tmp_path / "memo.ann").read_text()
    (document,) = read(tmp_path)
    assert (document.id, document.text, document.date) == ("memo", TEXT, "2024-03-06")
    assert [(t.text, t.value) for t in document.times] == [("4\nMarch", "2024-03-04")]
    assert [(e.text, e.tense, e.status) for e in document.events] == [
        ("left", "PAST", "actual"),
        ("follow", "NONE", "hypothetical"),
    ]
    assert {(link.source, link.relation, link.target) for link in document.links} == {
        ("T2", "IS_INCLUDED", "T1"),
        ("T3", "AFTER", "t0"),
    }


def test_foreign_events_and_converted_line_endings(tmp_path, read_file):
    (tmp_path / "a.txt").write_bytes(b"Bo came.\r\nHe left.")
    lines = "T1\tMove 3 7\tcame\nT2\tMove 12 16\tleft\nT3\tPerson 0 2\tBo\nE1\tMove:T1 Agent:T3\n"
    (document,), _ = read_file("a.ann", lines + "E2\tMove:T2\nR1\tBefore Arg1:E1 Arg2:E2\n")
    assert [event.text for event in document.events] == ["came", "left"]
    assert document.links == (Link("TLINK", "T1", "T2", "BEFORE"),)


def test_mismatched_offsets_and_missing_text_are_errors(tmp_path, read_file):
    assert "has no .txt file" in read_file("a.ann", "T1\tEVENT 0 4\tleft")[1][0]
    (tmp_path / "a.txt").write_text("Bo left.")
    assert "but the text at 0:4 is 'Bo l'" in read_file("a.ann", "T1\tEVENT 0 4\tleft")[1][0]


def test_oversized_text_is_rejected_without_being_read(tmp_path, read_file):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(10**8)
    tracemalloc.start()
    _, (error,) = read_file("a.ann", "T1\tEVENT 0 4\tleft")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "is larger than 40 MB" in error and peak < 5 * 10**7


def test_input_text_is_never_overwritten(tmp_path):
    (tmp_path / "memo.txt").write_text("Mine.")
    with pytest.raises(UsageError, match="is an input"):
        write(DOCUMENT, tmp_path, to="brat", inputs=[tmp_path])


def test_offsets_that_count_a_byte_order_mark(tmp_path, read_file):
    (tmp_path / "a.txt").write_text("Bo left.", "utf-8-sig")
    for start in (3, 4):
        (document,), _ = read_file("a.ann", f"T1\tEVENT {start} {start + 4}\tleft")
        assert [(event.start, event.text) for event in document.events] == [(start, "left")]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("T1\tEVENT 0 1\nT1\tEVENT 2 3", "the id T1 is used twice"),
        ("T1\x0c2\tEVENT", "T1 2 has no offsets"),
        ("".join(f"T{n}\tEVENT 0 100000\n" for n in range(201)), "cover 20,100,000 characters"),
    ],
    ids=lambda value: value[-20:],
)
def test_invalid_spans_are_rejected(tmp_path, read_file, lines, cause):
    (tmp_path / "a.txt").write_text("a " * 50_000)
    assert cause in read_file("a.ann", lines)[1][0]


def test_blank_fields_are_ignored(tmp_path, read_file):
    (tmp_path / "a.txt").write_text("Daily.")
    (document,), _ = read_file("a.ann", "T1\tSET 0 5\nE1\t\x0c\n#1\tAnnotatorNotes T1\t")
    assert [time.value for time in document.times] == ["PXX"]


def test_value_cannot_inject_lines(tmp_path):
    time = Time("t1", 0, 3, "Åsa", "DATE", "2024\nT9\tEVENT 4 8")
    write(Document(id="a", text=TEXT, times=(time,)), tmp_path, to="brat")
    assert next(read(tmp_path)).events == ()


def test_nul_characters_do_not_make_the_annotations_binary(tmp_path):
    time = Time("t1", 0, 8, "4\0\0March", "DATE", "2024-03-04\0\0")
    write(Document(id="a", text=time.text + " and so on" * 30, times=(time,)), tmp_path, to="brat")
    assert [(t.text, t.value) for t in next(read(tmp_path)).times] == [(time.text, "2024-03-04")]


def test_links_of_later_instances_are_left_out(tmp_path, caplog):
    times = Time("t1", 8, 12, "2019", "DATE", "2019"), Time("t2", 14, 18, "2020", "DATE", "2020")
    event = Event("e1", 0, 4, "Paid", when="2019", instances=(Instance("i1"), Instance("i2")))
    links = tuple(
        Link("TLINK", "e1", f"t{n}", "IS_INCLUDED", origin="anchor", source_instance=f"i{n}")
        for n in (2, 1)
    )
    fees = Document(id="fees", text="Paid in 2019, 2020", times=times, events=(event,), links=links)
    write(fees, tmp_path, to="brat")
    (document,) = read(tmp_path)
    assert [link.target for link in document.links] == [document.times[0].id]
    assert caplog.messages == [
        "fees: left out links of an event's later instances: e1 IS_INCLUDED t2",
        "fees: left out dates of 1 event(s); JSON Lines keeps them",
    ]
