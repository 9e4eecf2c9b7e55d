"""Dates from the anchor head and from structure, with the shipped model."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import timeloom
from timeloom.model.directory import SHIPPED
from timeloom.reasoner import check

EPISODE = (
    "On 9 June 2003 the tenant was arrested. Officers searched her car and seized a phone. "
    "On 12 June 2003 the magistrate refused bail. She appealed. "
    "On 30 July 2003 the appeal was allowed."
)
CASE_REPORT = (
    "A 54-year-old man was admitted{} with a 3 day history of fever. On day 4 of admission he "
    "developed a rash. He was discharged on day 10."
)


def get_bounds(event):
    return event.earliest[:10], event.latest[:10]


def test_event_of_the_same_episode_gets_an_inferred_date(loom):
    document = loom(EPISODE)
    events = {event.text: event for event in document.events}
    assert (events["arrested"].when, events["arrested"].date_basis) == ("2003-06-09", "stated")
    for word in ("searched", "seized"):
        assert (events[word].when, events[word].date_basis) == ("2003-06-09", "inferred")
        assert events[word].anchor == document.times[0].id
        assert 0.5 < events[word].date_confidence < events["arrested"].date_confidence


def test_event_between_two_dates_gets_both_as_bounds(events_of):
    assert get_bounds(events_of(EPISODE)["appealed"]) == ("2003-06-12", "2003-07-30")


def test_timeline_reproduces_the_dates_of_the_pipeline(loom):
    document = loom(EPISODE + " " + CASE_REPORT.format(" on 1 May 2004"))
    fields = ("when", "earliest", "latest", "anchor", "date_basis", "date_confidence")
    redated = timeloom.Timeline(document).documents[0]
    for before, after in zip(document.events, redated.events, strict=True):
        assert [getattr(after, name) for name in fields] == [
            getattr(before, name) for name in fields
        ]


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("In 1934 he left school and joined the navy.", "joined", "1934"),
        (
            "By letter of 3 May 2019 the council replied that it was too late.",
            "replied",
            "2019-05-03",
        ),
        (
            "Ada Venn (2 May 1871 – 9 June 1950) was a painter. Venn was born in Hull.",
            "born",
            "1871-05-02",
        ),
        ("At about 15:15 on 3 May 2020 the aircraft struck a fence.", "struck", "2020-05-03T15:15"),
    ],
)
def test_start(events_of, text, word, expected):
    assert events_of(text)[word].when == expected


def test_life_span_has_a_row_with_both_dates(loom):
    timeline = timeloom.Timeline(loom("Ada Venn (2 May 1871 – 9 June 1950) was a painter."))
    assert ("1871-05-02", "1950-06-09") in [(entry.when, entry.until) for entry in timeline]


def test_range_is_dated_by_its_start_and_keeps_its_end(events_of):
    event = events_of("From 09:05 to 09:40 UTC on 2021-03-02, users experienced errors.")[
        "experienced"
    ]
    assert (event.when, event.until) == ("2021-03-02T09:05", "2021-03-02T09:40")


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("late 2006", ("2006-09-01", "2006-12-31")), ("early 2008", ("2008-01-01", "2008-04-30"))],
)
def test_modifier_narrows_the_start_to_a_third(events_of, phrase, expected):
    assert get_bounds(events_of(f"The mill closed in {phrase}.")["closed"]) == expected


def test_past_event_does_not_start_after_the_day_of_writing(events_of):
    event = events_of("The mill closed this week.", "2024-03-06")["closed"]
    assert get_bounds(event) == ("2024-03-04", "2024-03-06")


def test_event_with_several_dates_has_an_entry_for_each(loom):
    text = (
        "He was arrested on 4 March 1998. His detention was extended on 28 May and 27 August 1998."
    )
    entries = [entry for entry in timeloom.Timeline(loom(text)) if entry.event.text == "extended"]
    assert [entry.when for entry in entries] == ["1998-05-28", "1998-08-27"]


@pytest.mark.parametrize(
    "template",
    ["- {} {}", "{}: {}", "| {} | {} |", "| {1} | {0} |", "[{}] {}", "{}\t{}", "### {}\n\n{}\n"],
)
def test_every_timestamped_row_has_an_entry_at_its_time(loom, template):
    rows = {"07:12": "Disk full", "07:20": "Restarted the queue", "07:45": "All clear"}
    text = "\n".join(template.format(f"2020-11-03 {time}", row) for time, row in rows.items())
    timeline = timeloom.Timeline(loom(text)).select(view="default")
    assert {entry.when for entry in timeline} >= {f"2020-11-03T{time}" for time in rows}


def test_story_without_dates_is_in_days_from_its_reference_event(loom):
    document = loom(CASE_REPORT.format(""))
    events = {event.text: event for event in document.events}
    assert document.reference_event == events["admitted"].id
    days = [events[word].relative_days for word in ("fever", "admitted", "developed", "discharged")]
    assert days == [(-3, -3), (0, 0), (3, 3), (9, 9)]


def test_relative_days_become_dates_if_the_reference_event_has_one(events_of):
    events = events_of(CASE_REPORT.format(" on 10 May 2021"))
    dates = [events[word].when for word in ("fever", "developed", "discharged")]
    assert dates == ["2021-05-07", "2021-05-13", "2021-05-19"]
    assert events["discharged"].relative_days is None


def test_legal_reasoning_is_background(events_of):
    events = events_of(
        "The law requires that a tenant be heard. On 4 May 2020 the court evicted her."
    )
    assert (events["requires"].importance, events["evicted"].importance) == ("background", "key")


def test_long_document_is_dated_in_every_segment(loom):
    text = "\n\n".join(EPISODE.replace("2003", str(year)) for year in range(1960, 2000))
    document = loom(text)
    arrests = [event.when for event in document.events if event.text == "arrested"]
    assert arrests == [f"{year}-06-09" for year in range(1960, 2000)]
    assert not check(document)


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from((EPISODE + " " + CASE_REPORT + " - 10:15 | ( )").split()), max_size=60)
)
def test_any_text_gives_consistent_dates(loom, words):
    document = loom(" ".join(words))
    ids = {"t0", *(mention.id for mention in (*document.events, *document.times))}
    assert not check(document)
    for event in document.events:
        assert event.anchor is None or event.anchor in ids - {event.id}
        assert not (event.earliest and event.latest) or event.earliest <= event.latest


def test_model_directory_without_the_heads_still_dates(tmp_path):
    directory = shutil.copytree(SHIPPED / "en", tmp_path / "model")
    for name in ("words.onnx", "mentions.onnx"):
        (directory / name).unlink()
    settings = json.loads((directory / "model.json").read_text())
    del settings["heads"]
    settings["thresholds"] |= {"reference": 0.6, "coreference": 0.85}
    (directory / "model.json").write_text(json.dumps(settings))
    events = {event.text: event for event in timeloom.load(directory)(EPISODE).events}
    assert (events["arrested"].when, events["arrested"].importance) == ("2003-06-09", None)


@pytest.mark.parametrize("marker", ["2.", "(b)", "-", "##"])
def test_entry_does_not_start_with_its_list_marker(loom, marker):
    (entry,) = timeloom.Timeline(loom(f"{marker} The pump failed on 3 May 2020."))
    assert entry.clause == "The pump failed on 3 May 2020"
