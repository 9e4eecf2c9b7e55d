"""TIMEX3 values: periods, lengths, arithmetic on both, and a document's date."""

import re

from fuzz import material
from fuzz.properties import check_bounds, may_be_refused
from timeloom import Time
from timeloom.formats.timeml.schema import coarsen_value
from timeloom.formats.times import fill_bounds
from timeloom.values import (
    Duration,
    Period,
    format_period,
    get_covering_value,
    get_value_bounds,
    parse_date,
    parse_duration,
    parse_period,
    shift_value,
)

MOST_BYTES = 100
FIELD = re.compile(r"\S+")


def seeds() -> list[str]:
    """A value, and after a space an offset from it."""
    offsets = [value for value in words() if value.startswith(("+P", "-P"))]
    return [f"{value} {offsets[n % len(offsets)]}" for n, value in enumerate(words())]


def words() -> list[str]:
    return [*material.example_values(), "FY2024-Q1", "2024-03-06T14:30:15.5+02:00", "P1.5DE"]


def check(data: bytes) -> bool:
    value, _, offset = data.decode(errors="surrogateescape").partition(" ")
    if period := parse_period(value):
        _check_period(value, period)
    if length := parse_duration(value):
        _check_length(length)
    if moved := shift_value(value, offset):
        _check_shift(value, offset, moved)
    check_bounds(fill_bounds(Time("t1", 0, 0, "", "DATE", value)))
    allowed = coarsen_value(value, "DATE")
    assert coarsen_value(allowed, "DATE") == allowed
    with may_be_refused():
        date = parse_date(value)
        assert get_value_bounds(date) and parse_date(date) == date, date
    return bool(period or length)


def _check_period(value: str, period: Period) -> None:
    written = format_period(period)
    again = parse_period(written)
    assert again and format_period(again) == written, written
    assert get_value_bounds(written) == get_value_bounds(value), written
    if span := get_value_bounds(value):
        assert span[0] < span[1]
        outer = get_value_bounds(get_covering_value(span.low, span.high) or "") or span
        assert outer[0] <= span[0] and span[1] <= outer[1], outer
        # A winter reaches out of the year that it is named after, and a night out of its day.
        named = get_value_bounds(coarsen_value(value, "DATE")) or span
        assert named[0] <= span[1] and span[0] <= named[1], named


def _check_length(length: Duration) -> None:
    assert parse_duration(str(length)) == length, length
    assert length.add_to(0, -1) <= 0 <= length.add_to(0)


def _check_shift(value: str, offset: str, moved: str) -> None:
    """What is later does not end before the value starts, and the other way round."""
    origin, result = get_value_bounds(value), get_value_bounds(moved)
    assert origin and result, moved
    assert result[0] < origin[1] if offset.startswith("-") else origin[0] < result[1], moved
