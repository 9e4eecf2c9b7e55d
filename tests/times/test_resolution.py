"""Structure, ages, episodes, event anchors and confidence."""

import pytest

from timeloom.document import Block
from timeloom.segments import split_sentences
from timeloom.times.anchoring import resolver


def test_a_stated_day_and_zone_apply_to_every_timestamp(tag):
    text = (
        "Unless otherwise stated, all events took place on 2022-02-08. All times are in UTC.\n\n"
        "- 2022-02-07 22:10: the disk filled\n- 03:15: a page went out\n- 04:40: it was fixed\n"
    )
    times = tag(text, None)[1:]
    assert [time.value for time in times] == [
        "2022-02-07T22:10", "2022-02-08T03:15", "2022-02-08T04:40",
    ]  # fmt: skip
    assert {time.zone for time in times} == {"+00:00"}


@pytest.mark.parametrize("date", [None, "2024-06-12"])
def test_a_timestamp_takes_the_day_of_its_heading(values, date):
    text = (
        "## 2023-09-04\n\n- 16:20 Deploy, the first since 2023-08-01\n- 16:45 Errors\n\n"
        "## 2023-09-06\n\n- 07:30 Rollback\n"
    )
    clock_times = [value for value in values(text, date) if "T" in value]
    assert clock_times == ["2023-09-04T16:20", "2023-09-04T16:45", "2023-09-06T07:30"]


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("Timeline (CEST)", "+02:00"),
        ("Timeline (all times in EST)", "-05:00"),
        ("Times are Pacific time.", "-07:00"),
        ("It rains at times in Eastern Europe.", None),
    ],
)
def test_a_stated_zone_applies_to_clock_times(tag, head, expected):
    assert tag(f"{head}\n\nThe alarm rang at 10:15.")[-1].zone == expected


def test_a_times_own_zone_outranks_the_stated_one(tag):
    times = tag("All times are UTC. It rang at 10:15 EST on 4 May 2020. Two hours later it fell.")
    assert [time.zone for time in times] == ["-05:00", "-05:00"]


def test_given_blocks_replace_the_detected_ones(tagger):
    text = "Events of 4 May 2020 in the port.\nShips left yesterday."
    expressions = tagger.find(text, split_sentences(text))
    blocks = Block(0, 33, "heading"), Block(34, len(text), "paragraph")
    assert tagger.anchor(text, expressions, "2024-06-12")[1].confidence is None
    assert tagger.anchor(text, expressions, "2024-06-12", blocks=blocks)[1].confidence


@pytest.mark.parametrize(
    "head", ["Una Berg was born on 9 June 1910.", "Una Berg (9 June 1910 – 2 May 1999) painted."]
)
def test_an_age_counts_from_the_birth_and_lasts_a_year(tag, head):
    age = tag(f"{head} In 1925 the family moved. At age 30 she married.", None)[-1]
    assert (age.value, age.anchor) == ("1940", "t1")
    assert (age.earliest[:10], age.latest[:10]) == ("1940-06-09", "1941-06-08")


def test_an_age_without_a_birth_is_no_time(values):
    assert values("In 1925 the family moved. At age 30 she married.") == ["1925"]


def test_numbered_days_count_from_the_admission(values):
    text = "He was admitted on 2 May 2022. On day 4 he improved. He went home on hospital day 11."
    assert values(text, None) == ["2022-05-02", "2022-05-05", "2022-05-12"]


def test_an_unresolved_time_keeps_its_offset(tag):
    times = tag("She came with a rash. Two days later it spread. On hospital day 5 it faded.", None)
    assert [(time.offset, time.earliest) for time in times] == [("+P2D", None), ("+P4D", None)]


@pytest.mark.parametrize("phrase", ["two days later", "on hospital day 3", "two days after that"])
def test_any_offset_can_count_from_an_event(tag, phrase):
    time = tag(f"It opened in 1990. She left {phrase}.", events={"t2": ("e1", "2021-02-17")})[1]
    assert (time.value, time.anchor) == ("2021-02-19", "e1")


def test_a_repeated_call_ranks_nothing_again(tagger, monkeypatch):
    text = "It shut on 4 May 2020. On 9 May it opened. A week after the storm it fell."
    expressions = tagger.find(text, split_sentences(text))
    first = tagger.anchor(text, expressions, None)
    monkeypatch.setattr(resolver, "build_candidates", None)
    second = tagger.anchor(text, expressions, None, {"t3": ("e1", "2020-06-01")})
    assert (second[:2], second[2].value) == (first[:2], "2020-06-08")


def test_only_a_chosen_value_has_a_confidence(tag):
    absolute, partial, chained = tag("It shut on 4 May 2020. On 9 May it opened. A day later too.")
    assert absolute.confidence is None
    assert 0.5 < chained.confidence <= partial.confidence <= 1


@pytest.mark.parametrize(
    ("text", "date", "expected"),
    [
        ("October is usually foggy.", "2010-08-02", "XXXX-10"),
        ("It sold on 3 May 2018. It was founded in 1541. He paid on 14.02.09.", None, "2009-02-14"),
        ("They must supply the logs from July 1 through October.", "2003-10-20", "2003-10"),
    ],
)
def test_the_last_value(values, text, date, expected):
    assert values(text, date)[-1] == expected
