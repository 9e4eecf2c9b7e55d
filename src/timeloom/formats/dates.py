"""Parses the dates in cells and headers, as programs and people write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import cache, lru_cache

from dateutil import parser

DAY_FIRST, MONTH_FIRST = "day_first", "month_first"
# From each order in which a date can be read to the value that it then has.
DateCandidates = dict[str, str]

_MAX_LENGTH = 80
_NUMERIC = re.compile(r"(?<![\d:])(\d\d?)[./-] ?\d\d?[./-]")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_FULL_YEAR = re.compile(r"(?<![\d+])(?:1[5-9]|20)\d\d(?!\d)")
_YEAR_FIRST = re.compile(r"\d{4}[-/. ]|\d{8}")
# A spreadsheet's way of showing a month.
_MONTH_AND_YEAR = re.compile(r"([^\W\d]{3,9})[-/](\d\d)")
# Only a part that is written comes out the same with both defaults.
_DEFAULTS = datetime(2004, 1, 1, 1), datetime(2008, 3, 2, 2)
# This reads 69 as 1969 and 68 as 2068, as POSIX does.
_DEFAULT_REFERENCE_YEAR = 2019


class _CenturyResolver(parser.parserinfo):
    """The library would choose the century by the clock."""

    reference_year = _DEFAULT_REFERENCE_YEAR

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        if century_specified or year >= 100:
            return year
        return (year - self.reference_year + 50) % 100 + self.reference_year - 50


@lru_cache(1024)
def parse_date_candidates(written: str, reference_year: int | None = None) -> DateCandidates:
    """Returns the year, month, day or minute that `written` names in each order, if any.

    A year of two digits gets the century that brings it nearest to `reference_year`.
    """
    written = " ".join(written.split())
    if len(written) > _MAX_LENGTH:
        return {}
    if _ISO_DAY.fullmatch(written):
        # The general parser is much slower.
        with suppress(ValueError):
            return dict.fromkeys((DAY_FIRST, MONTH_FIRST), date.fromisoformat(written).isoformat())
    resolver = _get_century_resolver(reference_year or _DEFAULT_REFERENCE_YEAR)
    if month := _MONTH_AND_YEAR.fullmatch(written):
        written = f"{month[1]} {resolver.convertyear(int(month[2]))}"
    numeric = None if _YEAR_FIRST.match(written) else _NUMERIC.search(written)
    if not numeric:
        value = _parse_value(written, resolver, False)
        return dict.fromkeys((DAY_FIRST, MONTH_FIRST), value) if value else {}
    candidates = {}
    for order, part in ((DAY_FIRST, slice(8, 10)), (MONTH_FIRST, slice(5, 7))):
        value = _parse_value(written, resolver, order == DAY_FIRST)
        # The library swaps the parts of a date that is impossible in the order asked for.
        if value and value[part] == numeric[1].zfill(2):
            candidates[order] = value
    return candidates


def select_candidate(candidates: DateCandidates, order: str | None = None) -> str | None:
    """Returns the only value, or else the one for `order`."""
    values = set(candidates.values())
    return values.pop() if len(values) == 1 else candidates.get(order or "")


def infer_column_order(column: Iterable[DateCandidates]) -> str | None:
    """Returns the order that a column's unambiguous dates, such as 25/03/2024, agree on."""
    orders = {next(iter(candidates)) for candidates in column if len(candidates) == 1}
    return orders.pop() if len(orders) == 1 else None


def get_locale_order(locale: str | None) -> str | None:
    """Returns the order that a locale such as en-GB writes dates in."""
    if locale is None:
        return None
    from timeloom.lang import list_languages
    from timeloom.times.grammar.rules import find_locale
    from timeloom.times.phrase import get_tagger

    for lang in list_languages():
        locales = get_tagger(lang, None, None).grammar.locales
        if name := find_locale(locale, locales):
            return locales[name].order
    return None


def parse_date_field(written: str, order: str | None) -> tuple[str | None, tuple[str, ...]]:
    """Returns a document's date from a field, or else a note on why it has none."""
    candidates = parse_date_candidates(written)
    value = select_candidate(candidates, order)
    if value and len(value) >= len("2024-03-06"):
        return value, ()
    if candidates and not value:
        return None, (f"--locale would settle its date: {' or '.join(candidates.values())}",)
    return None, (f"its date is not a day: {written[:_MAX_LENGTH]!r}",) if written.strip() else ()


@cache
def _get_century_resolver(year: int) -> _CenturyResolver:
    resolver = _CenturyResolver()
    resolver.reference_year = year
    return resolver


def _parse_value(written: str, resolver: _CenturyResolver, day_first: bool) -> str | None:
    try:
        a, b = (
            parser.parse(written, resolver, default=default, dayfirst=day_first, ignoretz=True)
            for default in _DEFAULTS
        )
    except (ValueError, ArithmeticError):
        return None
    known = [a.year == b.year, a.month == b.month, a.day == b.day and a.month == b.month]
    # The library reads the range "4-6 March 2024" as 6 March 2004 at 20:24.
    written_years = _FULL_YEAR.findall(written)
    if written_years and str(a.year) not in written_years:
        return None
    if not known[0] or (a.day == b.day and not known[1]):
        return None
    # Spreadsheets and databases show a day as its midnight.
    if all(known) and a.hour == b.hour and (a.hour or a.minute):
        return a.isoformat(timespec="minutes")
    return a.isoformat()[: 1 + 3 * sum(known)]
