"""Each export is read back by a parser other than the library that wrote it."""

import io
import json
import re
import zipfile
from datetime import UTC, date, datetime
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy
import pytest
import vobject
from markdown_it import MarkdownIt

from timeloom import Timeline
from timeloom.document import Document, Event, Link, Time

TEXT = "Ann typed C:\\New;x,y | <b> \x1b[31m \x07 \x9b \u202eexe and left"
ESCAPED_TEXT = "Ann typed C:\\New;x,y | <b> \\x1b[31m \\x07 \\x9b \\u202eexe and left"
CONTROL_CHARACTER = re.compile("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]")


def make_document(id, text, value, zone=None):
    start = len(text) - 4
    event = Event("e1", start, len(text), text[start:], clause=((0, len(text)),))
    time = Time("t1", 0, 0, "", "TIME" if zone else "DATE", value, zone=zone)
    link = Link("TLINK", "e1", "t1", "IS_INCLUDED")
    return Document(id=id, text=text, events=(event,), times=(time,), links=(link,))


@pytest.fixture
def timeline():
    first = make_document("a\x1b\nEND:VEVENT", TEXT, "2019-05-03")
    return Timeline([first, make_document("b", "Bo rang", "2020-01-02T14:30", "+01:00")])


@pytest.fixture
def export(timeline, tmp_path):
    def read_export(suffix, to=None):
        timeline.export(path := tmp_path / f"out.{suffix}", to=to)
        return path.read_bytes()

    return read_export


def test_icalendar_has_date_values_and_instants(export):
    content = export("ics").decode()
    assert "DTSTART;VALUE=DATE:20190503\r\nDTEND;VALUE=DATE:20190504\r\n" in content
    first, second = vobject.readOne(content, validate=True).vevent_list
    assert (first.dtstart.value, first.summary.value) == (date(2019, 5, 3), ESCAPED_TEXT)
    assert second.dtstart.value == datetime(2020, 1, 2, 13, 30, tzinfo=UTC)


def test_csv_spells_out_control_characters_and_is_no_correction(timeline, export, tmp_path):
    content = export("csv")
    assert not CONTROL_CHARACTER.search(content.decode())
    table = numpy.loadtxt(
        io.StringIO(content.decode("utf-8-sig")), str, delimiter=",", quotechar='"', comments=None
    )
    assert list(table[:, 2]) == ["what", ESCAPED_TEXT, "Bo rang"]
    assert not Timeline(timeline.documents, tmp_path / "out.csv")[0].edit.is_correction


def test_word_is_well_formed_xml(export):
    with zipfile.ZipFile(io.BytesIO(export("docx"))) as archive:
        root = ElementTree.fromstring(archive.read("word/document.xml"))
    cells = ["".join(cell.itertext()) for cell in root.iterfind(".//{*}tc")]
    assert cells[cells.index("2019-05-03") + 1] == ESCAPED_TEXT


def test_markdown_has_the_text_in_one_cell(export):
    tokens = MarkdownIt("commonmark").enable("table").parse(export("md").decode())
    cells = ["".join(c.content for c in token.children) for token in tokens if token.children]
    assert cells[cells.index("2019-05-03") + 1] == ESCAPED_TEXT


def test_json_and_timelinejs_are_valid(export):
    first, _ = json.loads(export("json"))["entries"]
    assert (first["when"], first["clause"]) == ("2019-05-03", TEXT)
    slide, _ = json.loads(export("json", "timelinejs"))["events"]
    assert slide["start_date"] == {"year": 2019, "month": 5, "day": 3}


def test_html_has_no_element_from_the_text(export):
    class TagCollector(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append(tag)

    tags = []
    TagCollector().feed(export("html").decode())
    assert "script" in tags and "b" not in tags
