import datetime

import pytest

import timeloom
from timeloom.errors import InputError, UsageError


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("last Friday", "2024-06-07"),
        ("may", "2024-05"),
        ("fall", "2024-FA"),
        ("the next day", "2024-06-13"),
        ("two weeks later", "2024-06-26"),
        ("in 3 days", "2024-06-15"),
        ("two days after Christmas 2020", "2020-12-27"),
        ("the 21st", "2024-06-21"),
        ("5/23", "2024-05-23"),
        ("at 7", "2024-06-12T07:00"),
        ("3-5 May 2019", "2019-05-03"),
        (" 1066\n", "1066"),
    ],
)
def test_a_phrase_is_taken_to_be_a_time(phrase, expected):
    assert timeloom.normalize(phrase, date="2024-06-12").value == expected


@pytest.mark.parametrize("phrase", ["", "banana", "you may go", "7"])
def test_no_time_is_none(phrase):
    assert timeloom.normalize(phrase, date="2024-06-12") is None


def test_the_date_may_be_a_date():
    assert timeloom.normalize("today", date=datetime.date(2020, 2, 29)).value == "2020-02-29"


def test_the_clock_is_never_used():
    assert timeloom.normalize("today").value == "XXXX-XX-XX"


def test_bad_input():
    with pytest.raises(UsageError, match="2023-02-29"):
        timeloom.normalize("today", date="2023-02-29")
    with pytest.raises(InputError, match="limit"):
        timeloom.normalize("May " * 1000)
