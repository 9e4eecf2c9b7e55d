"""Chooses entries by their dates, words, status and importance."""

import re
from collections.abc import Callable, Collection
from typing import Literal, get_args

from timeloom.dating.edits import UNEDITED
from timeloom.document import Status
from timeloom.errors import UsageError
from timeloom.reasoner.intervals import parse_timestamp
from timeloom.timeline.entries import Entry
from timeloom.values import get_value_bounds
from timeloom.values.interval import Interval

View = Literal["key", "default", "all"]


def selector(
    start: str | None,
    end: str | None,
    words: str | None,
    status: str | Collection[str],
    view: View | None,
) -> Callable[[Entry], bool]:
    """A test for entries. Raises UsageError for a wrong argument."""
    low, high = _span(start).low, _span(end).high
    if low >= high:
        raise UsageError(f"the dates are the wrong way round: {start} is after {end}")
    statuses = [status] if isinstance(status, str) else status
    for each in statuses:
        if each not in get_args(Status):
            raise UsageError(f"{each!r} is no status: choose from {', '.join(get_args(Status))}")
    if view not in (None, *get_args(View)):
        raise UsageError(f"{view!r} is no view: choose from {', '.join(get_args(View))}")
    patterns = [re.compile(rf"(?<!\w){re.escape(w)}", re.I) for w in (words or "").split()]

    def test(entry: Entry) -> bool:
        told = (entry, *entry.also)
        texts = (text for e in told for text in (e.clause, e.attributed_to, e.edit.note) if text)
        said = " ".join(texts) if patterns else ""
        return (
            (not view or is_in_view(entry, view))
            and (not statuses or entry.status in statuses)
            and all(pattern.search(said) for pattern in patterns)
            and ((start is None and end is None) or any(_is_in(e, low, high) for e in told))
        )

    return test


def is_in_view(entry: Entry, view: View) -> bool:
    """Whether `view` shows `entry`. The default view shows every entry that a person has edited."""
    if view == "key":
        # Without a rating, a date is the best sign of a key event.
        is_unrated_key = not entry.importance and entry.is_dated and entry.status != "hypothetical"
        return entry.importance == "key" or is_unrated_key
    if view == "all" or entry.importance != "background":
        return True
    return any(account.edit != UNEDITED for account in (entry, *entry.also))


def _span(value: str | None) -> Interval:
    if value is None:
        return Interval()
    written = str(value).strip().replace(" ", "T")
    if not re.match(r"\d{4}", written) or not (span := get_value_bounds(written)):
        raise UsageError(
            f"{value!r} is not a date: expected one such as 2024, 2024-03 or 2024-03-06"
        )
    return span


def _is_in(entry: Entry, low: int, high: int) -> bool:
    """Whether it may be going on in a stretch. An open bound counts only if it is inside."""
    ends = [bound[0] for bound in map(parse_timestamp, (entry.earliest, entry.latest)) if bound]
    if last := get_value_bounds(entry.until or ""):
        ends.append(last.high - 1)
    return bool(ends) and min(ends) < high and low <= max(ends)
