"""Inferred dates, relative days, several dates and timestamps in every view."""

import csv
import dataclasses
import json

import docx
import pytest
from icalendar import Calendar
from msgspec.structs import replace

from timeloom import Timeline
from timeloom.blocks import detect_blocks
from timeloom.dating.edits import Dating, Edit
from timeloom.document import Link
from timeloom.timeline import Chronology
from timeloom.views import timeline_json
from timeloom.views.dates import date_label
from timeloom.views.listing import Listing
from timeloom.views.reasons import Reasons


def export_text(timeline, path):
    timeline.export(path)
    if path.suffix == ".docx":
        return " ".join(docx.Document(path).element.xpath("//w:t/text()"))
    return path.read_text("utf-8-sig").replace("\\", "")


def test_terminal_marks_inferred_date(arrest):
    assert str(arrest).splitlines()[2:6] == [
        "1998-03-04    On 4 March 1998 Roy was arrested. (memo:1)",
        "1998-03-04* ~ The police searched the flat. (memo:2)",
        "",
        "*  inferred from the context: the text does not state this date",
    ]


@pytest.mark.parametrize("suffix", ["md", "docx", "html"])
def test_report_marks_inferred_date_and_explains_it_once(arrest, tmp_path, suffix):
    text = export_text(arrest, tmp_path / f"out.{suffix}")
    assert "1998-03-04*" in text and text.count("the text does not state this date") == 1


def test_data_exports_carry_the_basis(arrest, tmp_path):
    entry = json.loads(timeline_json(arrest))["entries"][1]
    assert (entry["anchor"], entry["date_basis"]) == ("4 March 1998", "inferred")
    assert (entry["date_confidence"], entry["importance"]) == (0.9, "minor")
    row = list(csv.DictReader(export_text(arrest, tmp_path / "out.csv").splitlines()))[1]
    assert (row["date"], row["date_basis"]) == ("1998-03-04", "inferred")
    assert row["anchor"] == "“4 March 1998” (1998-03-04; line 1)"
    assert not any(e.edit.is_correction for e in Timeline(arrest.documents, tmp_path / "out.csv"))
    events = Calendar.from_ical(export_text(arrest, tmp_path / "out.ics")).walk("VEVENT")
    assert [event["status"] for event in events] == ["CONFIRMED", "TENTATIVE"]
    assert "inferred from the context" in events[1]["description"]


@pytest.mark.extras
def test_data_frame_carries_the_basis(arrest):
    assert list(arrest.to_pandas().date_basis) == ["stated", "inferred"]


def test_reasons_name_basis_and_anchor(arrest):
    assert Reasons(arrest).of(arrest[1])[0] == (
        "This date is inferred from the context, with a confidence of 90%. "
        "Its anchor is “4 March 1998” (1998-03-04; line 1)."
    )


def test_reasons_never_relate_a_clause_to_itself(build_document):
    links = "left IS_INCLUDED 1990, wrote AFTER left"
    document = build_document(
        "Ann left in 1990 and wrote.", {"1990": "1990"}, links, left={}, wrote={}
    )
    timeline = Timeline(document)
    assert not any("Ann left" in line for line in Reasons(timeline).of(timeline[1]))


def test_terminal_shows_relative_days(admission):
    lines = str(admission).splitlines()
    assert lines[1] == "Day 0 is “admitted” in “Mia was admitted.” (memo, line 2)."
    assert [line[:8].strip() for line in lines[3:6]] == ["day -4", "day 0", "day 3..6"]
    assert "~" not in str(admission)


def test_dropped_reference_event_is_named_without_its_clause(admission):
    timeline = Chronology(admission.documents, [{"admitted": Edit(action="drop")}])
    assert Listing(timeline).describe_reference_events() == ["Day 0 is “admitted” (memo, line 2)."]


@pytest.mark.parametrize("suffix", ["md", "docx", "html", "csv"])
def test_exports_show_relative_days(admission, tmp_path, suffix):
    text = export_text(admission, tmp_path / f"out.{suffix}")
    assert "day -4" in text and "day 3..6" in text
    assert "Day 0 is “admitted”" in text or "relative days count from this event" in text


def test_relative_days_survive_a_csv_round_trip(admission, tmp_path):
    admission.export(path := tmp_path / "out.csv")
    assert str(Timeline(admission.documents, path)) == str(admission)


def test_icalendar_leaves_out_relative_days(admission, tmp_path, caplog):
    assert "VEVENT" not in export_text(admission, tmp_path / "out.ics")
    assert "left out 3 of 3 rows" in caplog.text


def test_calendar_date_wins_over_relative_days(story):
    (entry,) = Timeline(story("a 1990", "a IS_INCLUDED 1990"))
    assert date_label(dataclasses.replace(entry, relative_days=(2, 2))) == "1990"


def test_dating_the_reference_event_dates_the_relative_days(admission):
    dating = Dating("2021-03-10", "2021-03-10T00:00:00", "2021-03-10T23:59:59")
    timeline = Chronology(admission.documents, [{"admitted": Edit(dating)}])
    assert list(map(date_label, timeline)) == ["2021-03-06", "2021-03-10", "2021-03-13..2021-03-16"]


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ("a BEFORE t0", "undated"),
        ("a BEFORE 2024", "by 2023"),
        ("a AFTER t0", "2024-03-06 or later"),
    ],
)
def test_date_of_writing_is_not_shown_as_an_upper_bound(story, links, expected):
    (entry,) = Timeline(story("a 2024", links, date="2024-03-06"))
    assert date_label(entry) == expected
    assert (entry.latest is None) == (expected != "by 2023")


def test_each_date_of_an_event_has_an_entry_in_its_position(extensions):
    timeline = Timeline(extensions)
    rows = [(row.date, row.entries[0].event.text, row.notes) for row in Listing(timeline).rows]
    assert rows == [
        ("2019", "extended", ()),
        ("2020", "appealed", ()),
        ("2021", "extended", ()),
        ("2023", "lapsed", ()),
    ]
    assert len({entry.key for entry in timeline}) == 4 and "~" not in str(timeline)
    assert timeline.relation(timeline[1], timeline[2]).possible == {"BEFORE"}
    reasons = " ".join(Reasons(timeline).of(timeline[2]))
    assert "2021" in reasons and "2019" not in reasons


@pytest.mark.parametrize(
    ("text", "timestamp", "expected"),
    [
        ("- 10:46: workers restarted", "10:46", "workers restarted"),
        ("[10:46] workers restarted", "10:46", "workers restarted"),
        ("1. **10:46** - workers restarted", "10:46", "workers restarted"),
        ("22.5.06 workers restarted", "22.5.06", "workers restarted"),
        ("| 10:46 | workers restarted |", "10:46", "workers restarted"),
        ("| Ann | 10:46 | workers restarted |", "10:46", "Ann workers restarted"),
        ("- workers restarted at 10:46", "10:46", "workers restarted at 10:46"),
        ("- 4 March was when it restarted", "4 March", "4 March was when it restarted"),
    ],
)
def test_row_does_not_repeat_its_timestamp(build_document, text, timestamp, expected):
    links = [("restarted", "IS_INCLUDED", timestamp)]
    document = build_document(text, {timestamp: "2022-05-09T10:46"}, links, restarted={})
    assert Timeline(replace(document, blocks=detect_blocks(text)))[0].clause == expected


def test_overlapping_inferred_date_does_not_split_a_clause(build_document):
    text = "The siege lasted through 1972.\nRoy was arrested and held in 1972-09."
    document = build_document(
        text,
        {"1972": "1972", "1972-09": "1972-09"},
        "arrested IS_INCLUDED 1972-09, held IS_INCLUDED 1972",
        arrested={"importance": "key"},
        held={"importance": "key"},
    )
    timeline = Timeline(document)
    assert [entry.date_basis for entry in timeline if entry.event.id == "held"] == ["inferred"]
    assert [(row.marked_date, row.notes) for row in Listing(timeline).rows] == [("1972-09", ())]


def test_reasons_omit_links_that_only_order_rated_events(arrest):
    (document,) = arrest.documents
    link = Link("TLINK", "searched", "t0", "BEFORE", 0.9, "model")
    timeline = Timeline(replace(document, date="2024-03-06", links=(document.links[1], link)))
    searched = next(entry for entry in timeline if entry.event.id == "searched")
    assert "writing" not in " ".join(Reasons(timeline).of(dataclasses.replace(searched, when=None)))
