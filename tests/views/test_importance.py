"""Which rows each view shows, by the importance of their events."""

import csv
import json

import pytest

from timeloom import Timeline, UsageError, read
from timeloom.views import timeline_json
from timeloom.views.listing import Listing

TEXT = "Ann sued Bo in 2019.\nBo objected.\nCourts weigh evidence."


def get_rows(timeline):
    return [(row.date, row.entries[0].clause, *row.notes) for row in Listing(timeline).rows]


def export_csv(timeline, path):
    timeline.export(path)
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture
def lawsuit(build_document):
    return build_document(
        TEXT,
        {"2019": "2019"},
        "sued IS_INCLUDED 2019",
        sued={"importance": "key"},
        objected={"importance": "minor"},
        weigh={"importance": "background"},
    )


@pytest.mark.parametrize(
    ("view", "row_count", "entry_count"),
    [(None, 2, 3), ("key", 1, 1), ("default", 2, 2), ("all", 3, 3)],
)
def test_view_selects_rows_and_entries(lawsuit, tmp_path, view, row_count, entry_count):
    timeline = Timeline(lawsuit).select(view=view)
    assert str(timeline).count("(memo:") == row_count
    assert len(export_csv(timeline, tmp_path / "out.csv")) == row_count
    assert len(timeline) == len(json.loads(timeline_json(timeline))["entries"]) == entry_count


def test_default_view_counts_omitted_rows(lawsuit, tmp_path):
    timeline = Timeline(lawsuit)
    assert str(timeline).endswith("Not shown: 1 background row. --all shows everything.")
    timeline.export(path := tmp_path / "out.md")
    assert "without 1 background row" in path.read_text() and "weigh" not in path.read_text()


def test_unknown_view_is_rejected(lawsuit):
    with pytest.raises(UsageError, match="choose from key, default, all"):
        Timeline(lawsuit).select(view="main")


def test_key_view_of_unrated_events_has_the_dated_ones(story):
    timeline = Timeline(story("a b 1990", "a IS_INCLUDED 1990")).select(view="key")
    assert [entry.event.id for entry in timeline] == ["a"]


@pytest.mark.parametrize("importance", ["background", "minor"])
def test_aside_does_not_date_the_main_event(build_document, importance):
    text = "The board fined the firms that traded in 1999."
    document = build_document(
        text,
        {"1999": "1999"},
        "traded IS_INCLUDED 1999",
        fined={"importance": "key"},
        traded={"importance": importance},
    )
    rows = get_rows(Timeline(document))
    if importance == "background":
        assert rows == [("undated", text)]
        assert ("1999", text, '"traded"') in get_rows(Timeline(document).select(view="all"))
    else:
        assert sorted(rows) == [
            ("1999", "…the firms that traded in 1999."),
            ("undated", text, '"fined"'),
        ]


def test_background_status_makes_no_note(build_document):
    text = "In 1999 Ann asked Bo to pay."
    document = build_document(
        text,
        {"1999": "1999"},
        "asked IS_INCLUDED 1999",
        asked={"importance": "key"},
        pay={"importance": "background", "status": "hypothetical"},
    )
    assert get_rows(Timeline(document)) == [("1999", text)]
    assert get_rows(Timeline(document).select(status="hypothetical")) == []


@pytest.mark.parametrize(("importance", "row_count"), [("key", 2), ("background", 1), (None, 1)])
def test_reporting_verb_has_a_row_if_it_matters(build_document, importance, row_count):
    document = build_document(
        "In 2021 Ann replied that the pump had failed.",
        {"2021": "2021"},
        "replied IS_INCLUDED 2021",
        replied={"importance": importance, "class_": "REPORTING", "clause": ((0, 19),)},
        failed={
            "importance": importance and "minor",
            "attributed_to": "Ann",
            "clause": ((25, 44),),
        },
    )
    rows = get_rows(Timeline(document))
    assert len(rows) == row_count
    assert ("undated", "the pump had failed", "according to Ann, 2021") in rows
    assert (("2021", "In 2021 Ann replied that the pump had failed") in rows) == (row_count == 2)


def test_most_important_mention_stands_for_an_entry_without_changing_its_key(build_document):
    def build_entry(first, second):
        fields = {"crash": {"pos": "NOUN", "importance": first}, "crashed": {"importance": second}}
        text = "A crash closed the road.\nThe van crashed."
        (entry,) = Timeline(build_document(text, {}, "crashed IDENTITY crash", **fields))
        return entry

    rated, unrated = build_entry("key", "background"), build_entry(None, None)
    assert (rated.event.text, rated.importance, unrated.event.text) == ("crash", "key", "crashed")
    assert rated.key == unrated.key


def test_correction_applies_to_a_row_that_became_background(lawsuit, build_document, tmp_path):
    unrated = build_document(TEXT, {"2019": "2019"}, "", sued={}, objected={}, weigh={})
    rows = export_csv(Timeline(unrated), tmp_path / "old.csv")
    rows[2]["date"] = "2020"
    corrected = Timeline(lawsuit, write_csv(tmp_path / "edited.csv", rows))
    assert ("2020", "Courts weigh evidence.", "corrected") in get_rows(corrected)


def test_dropping_a_repeated_mention_keeps_the_event(build_document, tmp_path):
    text, fields = "The van crashed.\nIt overturned.", {"crashed": {}, "overturned": {}}
    rows = export_csv(Timeline(build_document(text, **fields)), tmp_path / "old.csv")
    rows[1]["action"] = "drop"
    merged = build_document(text, {}, "overturned IDENTITY crashed", **fields)
    assert len(Timeline(merged, write_csv(tmp_path / "edited.csv", rows))) == 1


def test_released_corrections_give_the_released_chronology(shared):
    directory = shared / "released/0.2.0"
    timeline = Timeline(read(directory / "case.jsonl"), directory / "corrections.csv")
    assert str(timeline).split() == (directory / "expected.txt").read_text().split()


def test_each_date_of_an_event_is_corrected_separately(extensions, tmp_path):
    rows = export_csv(Timeline(extensions), tmp_path / "out.csv")

    def apply_correction(index, **cells):
        edited = [row | cells if position == index else row for position, row in enumerate(rows)]
        timeline = Timeline(extensions, write_csv(tmp_path / "edited.csv", edited))
        return [(entry.when, entry.status) for entry in timeline if entry.event.text == "extended"]

    assert apply_correction(0, date="2018") == [("2018", "actual"), ("2021", "actual")]
    assert apply_correction(2, date="2022") == [("2019", "actual"), ("2022", "actual")]
    assert apply_correction(0, action="drop") == [("2021", "actual")]
    assert apply_correction(2, action="drop") == [("2019", "actual")]
    assert [status for _, status in apply_correction(2, status="planned")] == ["planned", "planned"]
