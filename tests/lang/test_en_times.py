"""More of each kind of fault that time taggers are known for."""

import json

import pytest

from timeloom.times import Tagger
from timeloom.times.grammar.examples import EXAMPLE_DATE

TAGGER = Tagger("en")
RULES = [production for production in TAGGER.grammar.productions if not production.is_word]


def find_times(text, date=EXAMPLE_DATE):
    return [time for _, time in TAGGER.read(text, date)]


def test_every_feast_has_a_day():
    feasts = next(
        production.source for production in RULES if production.name == "feast-alone"
    ).file.words["feast"]
    for names in feasts.values():
        (time,) = find_times(f"{names.split('|')[0]} 2023")
        assert time.value.startswith("2023") and "X" not in time.value, names


@pytest.mark.parametrize(
    "text",
    [
        "You may find that they march well, and sat in the sun.",
        "Children under 16 may not enter.",
        "April Smith met June Carter.",
        "He came second, a second time.",
        "A spring broke, and prices fall.",
        "Do we go on a tram to an inn?",
        "Ring 020-1999-2004 or +44 20 7946 2019.",
        "Fax: 555-2019.",
        "Quote order number 2019 and serial 20190412.",
        "See Case No. 2:19-cv-01234 and 42 U.S.C. § 1983.",
        "See 410 U.S. 1130, at pp. 1990-1995.",
        "Upgrade from version 2.3.1 to v1.2.2019 on port 2020.",
        "The screen is 1920x1080 and the key has 2048 bits.",
        "It lies at 12° 30' N, 1500 m down.",
        "It cost £1,999, or $2019, or 1999.99.",
        "They won 3-1, then 21-19.",
        "Her BP was 120/80 and her pain 7/10.",
        "The 45-year-old, who is 45 years old, has a child aged 3 months.",
        "Some 2000 soldiers and 1500 horses crossed.",
        "See https://example.org/2019/03/04/may-2020.",
    ],
)
def test_no_time(text):
    assert find_times(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Parcel 99999999999999999999 came on 2 May 2020.", "2020-05-02"),
        ("It ran 12–14 October 2018.", "2018-10-12 2018-10-14"),
        ("It ran from the 12th to the 14th of October 2018.", "2018-10-12 2018-10-14"),
        ("It ran October 12 to 14, 2018.", "2018-10-12 2018-10-14"),
        ("It ran from November to March 2016.", "2015-11 2016-03"),
        ("It ran from May 30 to June 2, 2016.", "2016-05-30 2016-06-02"),
        ("Dates: 2018-04-17 2019-10-23", "2018-04-17 2019-10-23"),
        ("Dates: 17 April 2018 23 May 2019", "2018-04-17 2019-05-23"),
        ("It stood from 431 to 404 BC.", "BC0431 BC0404"),
        ("It is from the 21st century, or the first century AD.", "20 00"),
        ("Sample taken 02-Jan-98.", "1998-01-02"),
        ("It takes two and a half days, or half an hour.", "P2DT12H PT30M"),
        ("It takes a year and a half.", "P1Y6M"),
        ("Come every second Friday, or three times a month.", "XXXX-WXX-5 P1M"),
        ("It shut on Labor Day 2021 and Easter Monday 2019.", "2021-09-06 2019-04-22"),
        ("It peaked in Q4 2019 and the first quarter of 2020.", "2019-Q4 2020-Q1"),
        ("It is due on the first Monday of next month.", "2024-07-01"),
        ("🎉 İstanbul, 9\u00a0May\u00a02022", "2022-05-09"),
        ("It fell on 4\nMarch 2021.", "2021-03-04"),
        ("It was in March\n\n2021 was worse.", "2024-03 2021"),
        ("2024-03-04 10:15:32,123 ERROR pid=1998", "2024-03-04T10:15:32"),
        ("Mar  4 10:15:34 host sshd[2011]: ok", "2024-03-04T10:15:34"),
        ("c u tmrw 430pm", "2024-06-13T16:30"),
    ],
)
def test_values(text, expected):
    assert [time.value for time in find_times(text)] == expected.split()


@pytest.mark.parametrize(
    "text", ["She left on 31 March\n2019. He stayed.", "May 3,\n  2019. So it was."]
)
def test_a_wrapped_year_is_not_a_list_number(text):
    start = text.index("2019")
    expressions = TAGGER.find(text, [(0, text.index("\n")), (start, len(text))])
    (time,) = TAGGER.anchor(text, expressions, EXAMPLE_DATE)
    assert time.value in ("2019-03-31", "2019-05-03")


def test_reported_faults(shared):
    lines = (shared / "cases" / "times.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["lang"] == "en"]
    for case in cases:
        times = find_times(case["text"], case["date"])
        assert len(times) == len(case["expect"]), case["id"]
        for time, expected in zip(times, case["expect"], strict=True):
            assert expected["text"] in time.text or time.text in expected["text"], case["id"]
            assert time.value in (expected["value"], *expected.get("alt", ())), case["id"]
            assert (time.type, time.zone) == (expected["type"], expected.get("zone")), case["id"]
