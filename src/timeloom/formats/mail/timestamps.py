"""The timestamps in mail headers and quotation headings, in the languages of mail clients."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from timeloom.formats.dates import DAY_FIRST, MONTH_FIRST

_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º)?"
_MONTH = r"(?P<name>[^\W\d_]{3,14})\.?"
_YEAR = r"(?P<year>\d{2,4})(?![\d:])"
CLOCK = re.compile(
    r"(?:(?P<prefix>午前|午後|上午|下午|오전|오후) ?)?(?<![\d:+-])"
    r"(?P<hour>[01]?\d|2[0-3])[:.h](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d))?(?!\d)"
    r"(?: ?(?P<half>[AaPp])\.? ?[Mm]\b\.?)?"
    r"(?:,? ?\(?(?:(?:GMT|UTC)? ?(?P<offset>[+-]\d\d?(?::?[0-5]\d)?)\b"
    r"|(?P<zone>[A-Z]{1,4}[TZČC])\b)\)?)?"
)
_DATE_PATTERNS = [
    re.compile(rf"(?<![\d:]){pattern}")
    for pattern in (
        r"(?P<year>\d{4})(?:[-/.]| ?[年년]) ?(?P<month>\d\d?)"
        r"(?:[-/.]| ?[月월]) ?(?P<day>\d\d?) ?[日일T]?",
        r"(?P<day>\d\d?)(?P<separator>[-/.]) ?(?P<month>\d\d?)(?P=separator) ?" + _YEAR,
        rf"{_DAY}\.?[ -](?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}(?: ?[гр]\.)?",
        rf"\b{_MONTH} {_DAY},? (?:\d\d:\d\d:\d\d (?:\S{{3,5}} )?)?(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})\.?[ -]{_MONTH}[ -]{_DAY}\.?",
    )
]
# RFC 5322's zones, and the unambiguous European ones as clients abbreviate them.
_ZONE_NAMES = {
    -8: "PST", -7: "PDT MST", -6: "MDT CST", -5: "CDT EST", -4: "EDT", 0: "UT UTC GMT WET",
    1: "BST WEST CET MEZ SEČ", 2: "CEST MESZ SELČ EET OEZ", 3: "EEST OESZ",
}  # fmt: skip
_ZONES = {name: f"{hours:+03}:00" for hours, names in _ZONE_NAMES.items() for name in names.split()}
_LANGUAGES = "bg ca cs da de el es et fi fr hr hu id it lt lv nb nl pl pt ro ru sk sl sv tr uk"
_ENGLISH_MONTHS = (
    "january february march april may june july august september october november december"
)
_ENGLISH_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MAX_LENGTH = 120


class Timestamp(NamedTuple):
    """`value` is in ISO 8601, with the zone if it is known. If it is None, `notes` say why."""

    value: str | None
    notes: tuple[str, ...] = ()


def find_date(text: str) -> re.Match[str] | None:
    """Returns the first thing in `text` that has the form of a full date."""
    matches = filter(None, (pattern.search(text) for pattern in _DATE_PATTERNS))
    return min(matches, key=lambda match: match.start(), default=None)


def find_clock(text: str, date_match: re.Match[str] | None) -> re.Match[str] | None:
    """Returns the time of day in `text`, which must not be a part of a date such as 04.03.24."""
    if not date_match or ":" in date_match[0]:
        return CLOCK.search(text)
    return CLOCK.search(text, date_match.end()) or CLOCK.search(text, 0, date_match.start())


def get_stated_order(text: str) -> str | None:
    """Returns the order of day and month that an unambiguous numeric date in `text` shows."""
    match = find_date(text[:_MAX_LENGTH])
    days = _list_days(match, None) if match and "separator" in match.re.groupindex else {}
    return next(iter(days)) if len(days) == 1 and match and match["separator"] != "." else None


def parse_timestamp(
    text: str, order: str | None, first_day: date | None = None, last_day: date | None = None
) -> Timestamp:
    """Parses when a mail was sent. Its weekday, the bounds and `order` resolve an ambiguity."""
    text = " ".join(text.split())[:_MAX_LENGTH]
    match = find_date(text)
    candidates = _list_days(match, last_day) if match else {}
    if not match or not candidates:
        return Timestamp(None, (f"its date can't be read: {text[:80]!r}",) if text else ())
    if len(set(candidates.values())) > 1:
        weekdays = _find_weekdays(text[: match.start()])
        # Across time zones, a reply can be dated the day before.
        candidates = {
            key: day
            for key, day in candidates.items()
            if day.weekday() in (weekdays or range(7))
            and max((first_day or day) - day, day - (last_day or day)) <= timedelta(days=1)
        } or candidates
    days = sorted(set(candidates.values()))
    if not (day := days[0] if len(days) == 1 else candidates.get(order or "")):
        return Timestamp(None, (f"--locale would settle its date: {' or '.join(map(str, days))}",))
    clock = find_clock(text, match)
    return Timestamp(f"{day}T{_format_clock(clock)}" if clock else str(day))


def _list_days(match: re.Match[str], last_day: date | None) -> dict[str, date]:
    """Returns each day that `match` can mean, by the order or the month that gives it."""
    groups, year, day = match.groupdict(), int(match["year"]), int(match["day"])
    if len(match["year"]) == 2 and last_day:
        latest_year = last_day.year + 1
        year = latest_year - (latest_year - year) % 100
    elif len(match["year"]) < 4:
        # RFC 5322, section 4.3.
        year += 2000 if year < 50 else 1900
    if "name" in groups:
        candidates = {str(month): (month, day) for month in _find_months(groups["name"])}
    else:
        candidates = {DAY_FIRST: (int(groups["month"]), day)}
        if groups.get("separator") in ("/", "-"):
            candidates[MONTH_FIRST] = (day, int(groups["month"]))
    days = {}
    for key, (month, day) in candidates.items():
        with suppress(ValueError):
            days[key] = date(year, month, day)
    return days


def _format_clock(clock: re.Match[str]) -> str:
    hour = int(clock["hour"])
    if (half := clock["half"] or clock["prefix"]) and hour <= 12:
        hour = hour % 12 + 12 * (half in ("P", "p", "午後", "下午", "오후"))
    zone = _ZONES.get(clock["zone"] or "", "")
    if offset := clock["offset"]:
        digits = offset[1:].replace(":", "")
        hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
        sign = offset[0] if hours or minutes else "+"
        zone = f"{sign}{hours:02}:{minutes:02}" if hours <= 14 else ""
    return ":".join(filter(None, (f"{hour:02}", clock["minute"], clock["second"]))) + zone


def _find_months(word: str) -> set[int]:
    """A name can mean two months: "listopada" is November in Polish and October in Croatian."""
    word = word.lower()
    english = {n for n, name in enumerate(_ENGLISH_MONTHS.split(), 1) if name.startswith(word)}
    return english or _load_names("months").get(word, set())


def _find_weekdays(text: str) -> set[int]:
    if not (words := re.findall(r"[^\W\d][^\W\d-]+", text.lower())) or words[-1] in ("on", "den"):
        return set()
    names = enumerate(_ENGLISH_WEEKDAYS.split())
    english = {number for number, name in names if words[-1] in (name, name[:3])}
    return english or _load_names("days").get(words[-1], set())


@cache
def _load_names(unit: str) -> dict[str, set[int]]:
    """Returns the numbers of the months or weekdays by their names in the Unicode CLDR."""
    from babel import Locale

    numbers = defaultdict(set)
    for language in _LANGUAGES.split():
        names = getattr(Locale(language), unit)
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in names[context][width].items():
                    numbers[name.lower().rstrip(".").split()[-1]].add(number)
    return dict(numbers)
