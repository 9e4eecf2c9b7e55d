"""Normalizes the time values and document dates of annotated input."""

import re

from msgspec.structs import replace

from timeloom.document import Time
from timeloom.errors import UsageError
from timeloom.formats.checks import FormatError
from timeloom.values import format_timestamp, get_value_bounds, parse_date

_ZONED = re.compile(r"(.*T\d\d[\d:.]*)(?:Z|([+-](?:[01]\d|2[0-3])):?([0-5]\d)?)", re.ASCII)


def fill_bounds(time: Time) -> Time:
    """Moves a zone suffix from `value` to `zone`, and fills missing bounds from the value."""
    if zoned := _ZONED.fullmatch(time.value):
        time = replace(time, value=zoned[1], zone=f"{zoned[2] or '+00'}:{zoned[3] or '00'}")
    if time.earliest or time.latest or time.alternatives or time.type in ("DURATION", "SET"):
        return time
    if not (bounds := get_value_bounds(time.value)):
        return time
    zone = time.zone or ""
    earliest, latest = format_timestamp(bounds.low), format_timestamp(bounds.high - 1)
    return replace(time, earliest=earliest + zone, latest=latest + zone)


def get_unknown_value(type: str) -> str:
    """The fully unspecified value of a time type."""
    return "PXX" if type in ("DURATION", "SET") else "XXXX-XX-XX"


def parse_document_date(text: str) -> str:
    """Like `parse_date`, but raises FormatError."""
    try:
        return parse_date(text)
    except UsageError as error:
        raise FormatError(str(error)) from None
