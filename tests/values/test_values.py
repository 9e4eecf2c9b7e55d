from datetime import datetime, timedelta

import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import given
from hypothesis import strategies as st

from timeloom.errors import UsageError
from timeloom.values import (
    axis,
    format_period,
    format_timestamp,
    get_covering_value,
    get_value_bounds,
    parse_date,
    parse_duration,
    parse_period,
    shift_value,
)

DATETIMES = st.datetimes(datetime(200, 1, 1), datetime(9000, 1, 1)).map(
    lambda instant: instant.replace(microsecond=0)
)


def to_seconds(instant):
    return (instant - datetime.min) // timedelta(seconds=1)


@pytest.mark.parametrize(
    ("value", "start", "end"),
    [
        ("2024-02-29", "2024-02-29", "2024-03-01"),
        ("2020-W53", "2020-12-28", "2021-01-04"),
        ("2020-W53-WE", "2021-01-02", "2021-01-04"),
        ("2020-W10-3", "2020-03-04", "2020-03-05"),
        ("2020-Q3", "2020-07-01", "2020-10-01"),
        ("2020-H2", "2020-07-01", "2021-01-01"),
        ("2020-WI", "2019-12-01", "2020-03-01"),
        ("199", "1990-01-01", "2000-01-01"),
        ("199X", "1990-01-01", "2000-01-01"),
        ("19XX", "1900-01-01", "2000-01-01"),
        ("199X-XX-XX", "1990-01-01", "2000-01-01"),
        ("2023-02-XX", "2023-02-01", "2023-03-01"),
        ("1989-WXX", "1989-01-01", "1990-01-01"),
        ("BC0044", "-0043-01-01", "-0042-01-01"),
        ("BC0001-12", "0000-12-01", "0001-01-01"),
        ("2020-03-04TNI", "2020-03-04T18", "2020-03-05T06"),
        ("2020-03-04T17", "2020-03-04T17", "2020-03-04T18"),
        ("2020-03-04T24:00", "2020-03-05T00:00", "2020-03-05T00:01"),
    ],
)
def test_get_value_bounds(value, start, end):
    first, last = map(format_timestamp, get_value_bounds(value)[:2])
    assert first.startswith(start) and last.startswith(end)


@pytest.mark.parametrize(
    "value", ["", "null", "P1D", "PRESENT_REF", "XXXX-05-04", "2023-02-30", "2021-W53", "FY2024"]
)
def test_unbounded_value_has_no_bounds(value):
    assert get_value_bounds(value) is None


@given(st.text("0123456789X-TWQHBCE:", max_size=14))
def test_bounds_never_raise(value):
    span = get_value_bounds(value)
    assert span is None or span.low < span.high


@pytest.mark.parametrize(
    "value",
    [
        "XXXX-02-29",
        "XXXX-WXX-2TMO",
        "1990-QX",
        "2020-03-04T24:00",
        "2020-03-04T24",
        "2020-03-04T24:00:00",
        "BC04",
        "BC99",
        "BC049",
        "00",
        "FY2024-Q1",
    ],
)
def test_period_notation_round_trips(value):
    assert format_period(parse_period(value)) == value


@given(DATETIMES, st.integers(-1000, 1000))
def test_axis_matches_datetime_and_dateutil(instant, months):
    assert format_timestamp(to_seconds(instant)) == instant.isoformat()
    assert axis.to_iso_week(to_seconds(instant)) == tuple(instant.isocalendar())
    assert axis.add_months(to_seconds(instant), months) == to_seconds(
        instant + relativedelta(months=months)
    )


@pytest.mark.parametrize(
    ("value", "offset", "expected"),
    [
        ("2021-02-17", "+P3W", "2021-03-10"),
        ("2021-02-17", "-P1Y", "2020"),
        ("2024-01-31", "+P1M", "2024-02"),
        ("1902-04", "+P3D", "1902-04"),
        ("2021-02-17T23:00", "+PT2H", "2021-02-18T01:00"),
        ("2021-02-17", "+PT48H", "2021-02-19"),
        ("BC0001", "+P1Y", "0001"),
        ("2021-02-17", "+PXD", None),
        ("XXXX-02-17", "+P1D", None),
        ("9999", "+P1Y", None),
    ],
)
def test_shift_value(value, offset, expected):
    assert shift_value(value, offset) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [("P2.5Y", "P2Y6M"), ("PT1.5H", "PT1H30M"), ("P1DE", "P10Y"), ("PXW", "PXW")],
)
def test_duration_is_normalized(value, expected):
    assert str(parse_duration(value)) == expected


def test_oversized_duration_is_rejected():
    assert parse_duration("P999999999999DE") is None


@pytest.mark.parametrize(
    ("value", "expected"),
    [("2020-W10", "2020-03"), ("2020-Q3", "2020"), ("2020-W53", "202"), ("19", None)],
)
def test_get_covering_value(value, expected):
    assert get_covering_value(*get_value_bounds(value)[:2]) == expected


def test_parse_date():
    assert parse_date("2024-03-06") == "2024-03-06"
    assert parse_date("2024-03-06 14:30:00+02:00") == "2024-03-06T14:30"
    assert parse_date("2024-03-06+02:00") == parse_date("2024-03-06Z") == "2024-03-06"
    for text in ("2023-02-29", "yesterday", "", "2024-W10"):
        with pytest.raises(UsageError, match="is not a date"):
            parse_date(text)
