import csv
import json
from datetime import UTC, date, datetime

import docx
import pytest
from icalendar import Calendar
from markdown_it import MarkdownIt

from timeloom import Timeline, read
from timeloom.dating.edits import Edit
from timeloom.timeline import Chronology
from timeloom.views.calendars import icalendar
from timeloom.views.listing import Listing
from timeloom.views.reasons import Reasons

SHOWN = "=SUM(1) </script><img src=x onerror=alert(1)> | *a*; END:VEVENT {{style}} 😀 fell"


@pytest.fixture
def export(tmp_path):
    def write(timeline, suffix, **options):
        timeline.export(path := tmp_path / f"out.{suffix}", **options)
        return path

    return write


def test_csv_holds_no_formula_and_reads_back_unchanged(hostile, export):
    path = export(hostile, "csv")
    (row,) = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert (row["date"], row["what"]) == ("2024-03-04", f"'{SHOWN}")
    assert row["source"].startswith("'@")
    assert not Timeline(hostile.documents, path)[0].edit.is_correction


def test_markdown_renders_as_the_text(hostile, export):
    tokens = MarkdownIt("commonmark").enable("table").parse(export(hostile, "md").read_text())
    cells = [[(c.type, c.content) for c in token.children] for token in tokens if token.children]
    assert [("text", SHOWN)] in cells


def test_word_has_a_table_of_entries_and_one_of_sources(hostile, export):
    file = docx.Document(export(hostile, "docx", title="A \x00 & B"))
    entries, sources = ([cell.text for cell in table.rows[1].cells] for table in file.tables)
    assert entries == ["1", "2024-03-04", SHOWN, "@<b>name</b>, line 2"]
    assert sources == ["@<b>name</b>", "2024-03-06", ""]


def test_icalendar_keeps_a_text_in_its_property(hostile, export):
    (event,) = Calendar.from_ical(export(hostile, "ics").read_bytes()).walk("VEVENT")
    assert (event["summary"], event.start, event.end) == (SHOWN, date(2024, 3, 4), date(2024, 3, 5))


def test_icalendar_has_zones_and_marks_what_is_rough(story, export, caplog):
    links = "a IS_INCLUDED 2024-03-04T14:30, b IS_INCLUDED 1990, c IS_INCLUDED BC0044"
    fields = {word: {"clause": ((2 * n, 2 * n + 1),)} for n, word in enumerate("abcd")}
    fields["2024-03-04T14:30"] = {"zone": "+01:00"}
    timeline = Timeline(story("a b c d 2024-03-04T14:30 1990 BC0044", links, fields))
    events = Calendar.from_ical(export(timeline, "ics").read_bytes()).walk("VEVENT")
    assert [(each.start, each["status"]) for each in events] == [
        (date(1990, 1, 1), "TENTATIVE"),
        (datetime(2024, 3, 4, 13, 30, tzinfo=UTC), "CONFIRMED"),
    ]
    assert "left out 2 of 4 rows" in caplog.text


def test_timelinejs_escapes_its_html(hostile, export):
    (event,) = json.loads(export(hostile, "json", to="timelinejs").read_text())["events"]
    assert event["start_date"] == {"year": 2024, "month": 3, "day": 4}
    assert "<" not in event["text"]["headline"] and "<b>" not in event["text"]["text"]


def test_the_viewer_s_data_cannot_end_its_element(hostile, export):
    page = export(hostile, "html", title="</title>{{data}}").read_text()
    assert (page.count("</script>"), page.count("</title>"), page.count("<img")) == (2, 1, 0)


@pytest.mark.parametrize("suffix", ["html", "docx", "csv", "md"])
def test_an_export_is_never_read_as_a_source(hostile, export, suffix, caplog):
    assert list(read(export(hostile, suffix))) == []
    assert "passed over" in caplog.text


@pytest.mark.parametrize("suffix", ["html", "docx", "csv", "md", "json", "ics"])
def test_an_empty_timeline_can_be_written(export, suffix):
    assert export(Timeline([]), suffix).stat().st_size


def test_a_long_chronology_leads_with_what_is_dated_and_hides_nothing(years, export):
    timeline = years(20)
    assert "loose" not in str(timeline) and "Not shown: 20 more" in str(timeline)
    assert str(timeline.select(view="all")).count("loose") == 20
    main, other = export(timeline, "md").read_text().split("## Other entries")
    assert (main.count("loose"), other.count("loose")) == (0, 20)
    assert str(years(3)).count("loose") == 3


def test_why_this_date(story):
    links = "a IS_INCLUDED 1990, b AFTER a, b BEFORE t0"
    fields = {word: {"clause": ((2 * n, 2 * n + 1),)} for n, word in enumerate("abc")}
    timeline = Timeline(story("a b c 1990", links, fields, date="2024-03-06", date_source="DCT"))
    assert [Reasons(timeline).of(entry) for entry in timeline] == [
        ["The text puts it within “1990”, read as 1990."],
        ["It is after “a” (1990).", "It is before the date of writing (2024-03-06, from its DCT)."],
        ["Nothing in the text ties it to the calendar."],
    ]


def test_icalendar_keeps_backslashes_and_folds_its_lines(story, export):
    name = "C:\\New, " + "å" * 80
    timeline = Timeline(story("a 2024-03-04", "a IS_INCLUDED 2024-03-04", id=name))
    content = export(timeline, "ics", title="A, B").read_bytes()
    assert all(len(line.decode().encode()) <= 75 for line in content.split(b"\r\n"))
    assert b"C:\\\\New\\, " in content and b"X-WR-CALNAME:A\\, B\r\n" in content


def test_a_calendar_without_events_still_has_a_component(story, export):
    calendar = Calendar.from_ical(export(Timeline(story("a")), "ics").read_bytes())
    assert [each.name for each in calendar.subcomponents] == ["VTIMEZONE"]


def test_icalendar_keeps_the_hours_of_what_lasts(story, export):
    start, end = "2024-03-04T14:00", "2024-03-04T17:00"
    timeline = Timeline(story(f"a {start} {end}", f"a BEGUN_BY {start}, a ENDED_BY {end}"))
    (event,) = Calendar.from_ical(export(timeline, "ics").read_bytes()).walk("VEVENT")
    assert (event.start, event.end) == (datetime(2024, 3, 4, 14), datetime(2024, 3, 4, 17))


def test_icalendar_gives_each_event_its_own_id(story):
    copies = [story("a 2024-03-04", "a IS_INCLUDED 2024-03-04") for _ in range(2)]
    timeline = Chronology(copies, [{"a": Edit(action="split")}] * 2)
    events = Calendar.from_ical(icalendar(Listing(timeline))).walk("VEVENT")
    assert len({str(each["uid"]) for each in events}) == len(events) == 2


def test_csv_holds_no_formula_where_semicolons_part_the_cells(story, export):
    timeline = Timeline(story("a;=b(1)"))
    path = export(timeline, "csv")
    assert "a;'=b(1)" in path.read_text("utf-8-sig")
    assert not Timeline(timeline.documents, path)[0].edit.is_correction
