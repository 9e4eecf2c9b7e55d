"""Finds the timestamp of a list item, table row or log line."""

import re
from bisect import bisect, bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from timeloom.document import Block, Document, Span, Time

_ITEM_PREFIX = re.compile(r"\W*(?:\d{1,3}[.)]\s+\W*)?")
_CELL_START = re.compile(r"(?:[|\t]| [–—] )[\s*_]*\Z")
_SEPARATOR = re.compile(r"[\s*_`\])]*[-–—|:\t][-–—|:\s*_`]*|[*_`\])]+\s*|\s*\Z")
_RANGE_JOINER = re.compile(r"[\s,]*(?:[-–—]|[a-zåäö]{1,4}|until|through|T[Oo])?\s*")
_CLOCK_OR_NUMERIC_DATE = re.compile(r"\d[-:./]\d")
# A clock time and then words, other than its own suffix, a zone, or a phrase such as "on Monday".
_CLOCK_THEN_WORDS = re.compile(
    r"""(?:\d[:.]\d\dZ?|\d(?=\ ?[apAP]\.?[mM]))
    (?:\s*(?: (?i:[ap]\.?m|utc|gmt|zulu|[ecmp][sd]t|ces?t|(?:\w+\ ){1,3}(?:time|tid))
            | h|hrs?|hours|noon|midnight|\(?[A-Z]{2,4} )\b[.)]?)*+
    \s+(?!(?:on|in|at|to|until|på|till)\b)[^\W\d]\D*\Z""",
    re.VERBOSE,
)
_MAX_TIMES = 8


class Timestamp(NamedTuple):
    """A date with a clock time, or a range, has several times. `span` includes the separator."""

    times: list[Time]
    span: Span


def iter_timestamps(document: Document, block: Block) -> Iterator[Timestamp]:
    """Yields the timestamp that opens `block`, and those that fill a cell of it."""
    text = document.text
    runs: list[list[Time]] = []
    for time in get_block_times(document, block)[:_MAX_TIMES]:
        if runs and _continues_timestamp(text, runs[-1][-1], time, block.end):
            runs[-1].append(time)
        elif time.text:
            runs.append([time])
    for run in runs:
        start, end = run[0].start, run[-1].end
        separator = _SEPARATOR.match(text, end, block.end)
        # In "4 March 2021 was the deadline", the time is part of the sentence.
        is_set_off = text[end : block.end].lstrip()[:1].isupper()
        is_set_off |= bool(separator or _CLOCK_OR_NUMERIC_DATE.search(text, start, end))
        if is_set_off and _ITEM_PREFIX.fullmatch(text, block.start, start):
            yield Timestamp(run, (block.start, separator.end() if separator else end))
        elif separator and _CELL_START.search(text, block.start, start):
            yield Timestamp(run, (start, separator.end()))


def get_block_times(document: Document, block: Block) -> Sequence[Time]:
    first, last = (
        bisect_left(document.times, offset, key=lambda time: time.start)
        for offset in (block.start, block.end)
    )
    return document.times[first:last]


def is_point(time: Time) -> bool:
    return time.type in ("DATE", "TIME") and any(map(str.isdigit, time.text))


def absorbs_row_text(text: str, blocks: Sequence[Block], start: int, end: int) -> bool:
    """Whether `start:end` is a row's clock time with the first words of its text: "9:00 Daily"."""
    index = bisect(blocks, start, key=lambda block: block.start) - 1
    if index < 0 or (block := blocks[index]).kind not in ("list_item", "table_row"):
        return False
    is_cell = _CELL_START.search(text, max(block.start, start - 8), start)
    return bool(
        _CLOCK_THEN_WORDS.search(text, start, end)
        and (is_cell or _ITEM_PREFIX.fullmatch(text, block.start, start))
        and not re.match(r"[,;.]|[ *_`]*(?:[|:\t–—\])]|-\s|\r?\n|\Z)", text[end : end + 8])
    )


def _continues_timestamp(text: str, previous: Time, time: Time, block_end: int) -> bool:
    """Whether `time` ends a range or adds a clock time or a day, and does not open the text."""
    is_joined = _RANGE_JOINER.fullmatch(text, previous.end, time.start)
    if not is_joined or time.type not in ("DATE", "TIME"):
        return False
    is_set_off = text[time.end : block_end].lstrip()[:1].isupper()
    is_alike = time.type == "TIME" or len(time.value) == len(previous.value)
    has_separator = _SEPARATOR.match(text, time.end, block_end)
    return bool(has_separator) or (is_point(time) and (is_set_off or is_alike))
