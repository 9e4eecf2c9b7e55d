import json

import pytest

from timeloom import Timeline
from timeloom.document import Document, Event, Link, Time
from timeloom.views import chronology_text, conflicts_text, timeline_json
from timeloom.views.dates import date_label, readable
from timeloom.views.rows import rows_of

TEXT = (
    "A van skidded and hit a wall on Monday, police said on Tuesday.\n"
    "The driver did not stop. A court will hear the case."
)


def place(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def event(word, clause, **fields):
    return Event(word, *place(word), word, clause=(place(clause),), **fields)


@pytest.fixture
def report():
    crash = "A van skidded and hit a wall on Monday"
    events = (
        event("skidded", crash, attributed_to="police"),
        event("hit", crash, attributed_to="police"),
        event("said", "police said on Tuesday", class_="REPORTING"),
        event("stop", "The driver did not stop", status="negated"),
        event("hear", "A court will hear the case", status="planned"),
    )
    days = {"Monday": "2024-03-04", "Tuesday": "2024-03-05"}
    times = tuple(Time(day, *place(day), day, "DATE", value) for day, value in days.items())
    links = [
        ("hit", "Monday", "IS_INCLUDED"),
        ("said", "Tuesday", "IS_INCLUDED"),
        ("stop", "t0", "BEFORE"),
        ("hear", "t0", "AFTER"),
    ]
    links = tuple(Link("TLINK", *link) for link in links)
    return Timeline(
        Document(id="memo", date="2024-03-06", text=TEXT, events=events, times=times, links=links)
    )


def test_the_chronology(report):
    assert str(report).splitlines() == [
        "memo, written 2024-03-06",
        "",
        "2024-03-04            A van skidded and hit a wall on Monday "
        "[according to police, 2024-03-05] (memo:1)",
        "undated             ~ The driver did not stop [negated] (memo:2)",
        "2024-03-06 or later   A court will hear the case [planned] (memo:2)",
        "",
        "~  a guess at the order: it may have started before the row above",
    ]


def test_rows_wrap_to_a_width(report):
    text = chronology_text(report, width=70)
    assert max(map(len, text.splitlines())) <= 70
    assert text.split() == str(report).split()


def test_a_reporting_verb_that_reports_no_event_keeps_its_row(story):
    assert len(rows_of(Timeline(story("spoke", fields={"spoke": {"class_": "REPORTING"}})))) == 1


def test_a_clause_with_two_dates_has_a_row_for_each(story):
    rows = rows_of(Timeline(story("a b 1990 1980", "a IS_INCLUDED 1990, b IS_INCLUDED 1980")))
    assert [(row.date, row.notes) for row in rows] == [("1980", ('"b"',)), ("1990", ('"a"',))]


@pytest.mark.parametrize(
    ("links", "label"),
    [
        ("", "undated"),
        ("a BEFORE 1990", "by 1989"),
        ("a AFTER 1990-03", "1990-04 or later"),
        ("a AFTER 1990, a BEFORE 1995", "1991..1994"),
        ("a AFTER 1990-03, a BEFORE 1995", "1990-04..1994-12"),
        ("a BEGUN_BY 1990, a ENDED_BY 1995", "1990 to 1995"),
        ("a ENDED_BY 1995", "until 1995"),
        ("a AFTER 1990, a ENDED_BY 1995", "until 1995"),
    ],
)
def test_date_labels(story, links, label):
    assert date_label(Timeline(story("a 1990 1990-03 1995", links))[0]) == label


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("199", "1990s"),
        ("1902-SU", "1902 summer"),
        ("2024-03-04TNI", "2024-03-04 night"),
        ("2024-03-04T14", "2024-03-04 14h"),
        ("XXXX-XX-XXT14:30", "14:30"),
        ("XXXX-WXX-1TMO", "Monday morning"),
        ("2024-W10", "2024-W10"),
    ],
)
def test_values_are_spelled_out(value, words):
    assert readable(value) == words


def test_a_document_cannot_steer_the_terminal(story):
    word = "[bold]a\x1b[2j\x9b\u202e"
    fields = {word: {"attributed_to": "\x07me"}}
    timeline = Timeline(story(word, f"{word} BEFORE {word}", fields, id="x\x1b]0;y"))
    for text in (str(timeline), conflicts_text(timeline.conflicts)):
        assert "[bold]a" in text
        assert all(line.isprintable() for line in text.split("\n"))


def test_conflicts_are_cycles_in_words(story):
    links = "a IS_INCLUDED 1990, b IS_INCLUDED 1980, a BEFORE b"
    timeline = Timeline(story("a b 1990 1980", links, id="memo"))
    assert conflicts_text(timeline.conflicts).splitlines() == [
        'memo: "a" (a) BEFORE "b" (b)',
        '  contradicts "b" (b) IS_INCLUDED "1980" (1980, 1980)',
        '          and "a" (a) IS_INCLUDED "1990" (1990, 1990)',
        "          and the calendar",
    ]
    assert json.loads(timeline_json(timeline))["conflicts"][0]["link"]["relation"] == "BEFORE"


def test_json_has_every_entry(report):
    entries = json.loads(timeline_json(report))["entries"]
    assert [entry["event"] for entry in entries] == ["skidded", "hit", "said", "stop", "hear"]
    assert (entries[2]["when"], entries[2]["order"]) == ("2024-03-05", "entailed")


def test_a_clause_that_a_longer_one_shows_has_no_row_of_its_own():
    events = (
        event("skidded", "A van skidded and hit a wall"),
        event("hit", "hit a wall", status="negated"),
    )
    (row,) = rows_of(Timeline(Document(text=TEXT, events=events)))
    assert ([entry.event.id for entry in row.entries], row.notes) == (
        ["skidded", "hit"],
        ('negated: "hit"',),
    )


@pytest.mark.parametrize(("source", "shown"), [("He", "him"), ("The court", "the court")])
def test_a_source_reads_as_an_object(source, shown):
    events = (event("hit", "hit a wall", attributed_to=source),)
    (row,) = rows_of(Timeline(Document(text=TEXT, events=events)))
    assert row.notes == (f"according to {shown}",)
