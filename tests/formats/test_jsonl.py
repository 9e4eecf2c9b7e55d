import json

import pytest

from timeloom import Document, read, write

TEXT = "She 😀 left on Monday."
EVENT = {"id": "e1", "start": 6, "end": 10, "text": "left"}
TIME = {"id": "t1", "start": 14, "end": 20, "text": "Monday", "type": "DATE", "value": "2024-03-04"}


def format_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_only_text_is_required_and_extra_fields_are_ignored(read_file):
    content = format_lines(
        {"text": "A", "author": {"name": "Kim"}},
        {"text": "B", "id": 0, "date": "2024-03-06 14:30:00", "lang": "en"},
        {"text": "", "id": None, "date": "", "events": None},
    )
    assert read_file("in.jsonl", content + "\n") == (
        [
            Document(id="in-1", text="A"),
            Document(id="0", text="B", date="2024-03-06T14:30", lang="en"),
            Document(id="in-3", text=""),
        ],
        [],
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(read_file, encoding):
    content = '{"text": "Plain."}\r\n{"text": "Mötet flyttades – till måndag."}\r\n'
    documents, errors = read_file("a.jsonl", content.encode(encoding))
    assert [document.text for document in documents] == ["Plain.", "Mötet flyttades – till måndag."]
    assert not errors


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("content", [{"text": "A"}, [{"text": "A"}]])
def test_json_file_contains_a_document_or_a_list(read_file, content, indent):
    documents, errors = read_file("a.json", json.dumps(content, indent=indent))
    assert ([document.text for document in documents], errors) == (["A"], [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "is not valid JSON"),
        ('{"text": "\\ud800"}', "is not valid JSON"),
        ("[" * 100_000, "nested too deep"),
        ("17", "has no text"),
        ({"body": "A"}, "has no text"),
        ({"text": "A", "format": 2}, "is in format 2"),
        ({"text": "A", "date": "2023-02-29"}, "'2023-02-29' is not a date"),
        ({"text": "A", "date": "03/04/2020"}, "is not a date"),
        ({"text": "A", "date": 20240306}, "$.date"),
        ({"text": TEXT, "events": [EVENT | {"start": 7, "end": 11}]}, "count code points"),
        ({"text": TEXT, "events": [EVENT | {"end": 99}]}, "e1 is at 6:99"),
        ({"text": TEXT, "events": [EVENT | {"start": -15}]}, "e1 is at -15:10"),
        ({"text": TEXT, "events": [EVENT | {"clause": [[0, 99]]}]}, "e1 is at 0:99"),
        ({"text": TEXT, "events": [EVENT, EVENT]}, "'e1' is empty or used twice"),
        ({"text": TEXT, "events": [EVENT | {"id": "t0"}]}, "kept for the document's date"),
        ({"text": TEXT, "times": [TIME | {"type": "WHEN"}]}, "$.times[0].type"),
        ({"text": TEXT, "times": [TIME | {"latest": "soon"}]}, "the bound 'soon'"),
        ({"text": TEXT, "times": [TIME | {"latest": "2024-13-45T00:00:00"}]}, "the bound"),
        ({"text": TEXT, "times": [TIME | {"zone": "CET"}]}, "the zone 'CET'"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_invalid_line_is_reported_and_skipped(read_file, line, cause):
    line = line if isinstance(line, str) else json.dumps(line)
    documents, (error,) = read_file("a.jsonl", f'{{"text": "A"}}\n{line}\n{{"text": "C"}}')
    assert [document.text for document in documents] == ["A", "C"]
    assert error.startswith("a.jsonl, line 2: ") and cause in error


def test_undecodable_line_does_not_affect_other_lines(read_file):
    content = '{"text": "Åsa"}\n'.encode()
    documents, (error,) = read_file("a.jsonl", content + b"\x81\x8d\0\x90\n" + content)
    assert [document.text for document in documents] == ["Åsa", "Åsa"]
    assert error.startswith("a.jsonl, line 2: is binary")


def test_bounds_are_filled_and_dangling_links_are_reported(read_file):
    link = {"kind": "TLINK", "source": "e1", "target": "t1", "relation": "IS_INCLUDED"}
    links = [link, link | {"target": "t9"}, link | {"relation": "SOON"}]
    content = format_lines({"text": TEXT, "events": [EVENT], "times": [TIME], "links": links})
    (document,), _ = read_file("a.jsonl", content)
    assert document.times[0].latest == "2024-03-04T23:59:59"
    assert [link.target for link in document.links] == ["t1"]
    assert document.notes == (
        "left out links to ids that are not in the text: e1 IS_INCLUDED t9",
        "left out links with the unknown relation 'SOON': e1 SOON t1",
    )


def test_every_document_stays_on_one_line(tmp_path):
    document = Document(id="a", text="One\r\ntwo\u2028three\x85four\x0cfive\0")
    write(document, tmp_path / "a.jsonl")
    assert len((tmp_path / "a.jsonl").read_text("utf-8").splitlines()) == 1
    assert list(read(tmp_path / "a.jsonl")) == [document]


@pytest.mark.parametrize("spans", [[(0, 99)], [(4, 8), (0, 3)], [(0, 5), (4, 8)], [(-1, 2)]])
def test_blocks_must_be_sorted_and_disjoint_within_the_text(read_file, spans):
    blocks = [{"start": start, "end": end, "kind": "paragraph"} for start, end in spans]
    _, (error,) = read_file("a.jsonl", format_lines({"format": 1, "text": TEXT, "blocks": blocks}))
    assert "expected sorted, disjoint blocks" in error


def test_blocks_of_another_program_are_ignored(read_file):
    record = {"text": TEXT, "blocks": [{"type": "rich_text"}], "reference_event": 7}
    assert read_file("a.jsonl", format_lines(record)) == ([Document(id="a-1", text=TEXT)], [])


def test_dangling_anchor_and_reference_event_are_cleared_with_a_note(read_file):
    record = {"format": 1, "text": TEXT, "events": [EVENT | {"anchor": "t9"}]}
    (document,), _ = read_file("a.jsonl", format_lines(record | {"reference_event": "e9"}))
    assert (document.events[0].anchor, document.reference_event) == (None, None)
    assert document.notes[0].endswith("t9, e9")
