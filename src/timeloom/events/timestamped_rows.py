"""Structure outranks the model: a timestamped list item or table row has an event at that time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from timeloom.document import Document, Span, Time
from timeloom.model.chronology import ChronologyScores
from timeloom.segments import Words
from timeloom.times.timestamps import get_block_times, is_point, iter_timestamps


class TimestampedRow(NamedTuple):
    """`words` is the row's word range, and `first_word` its first word outside the timestamp."""

    start_time: Time
    end_time: Time | None
    words: Span
    first_word: int
    opens_with_gerund: bool = False
    is_table_row: bool = False


def iter_timestamped_rows(document: Document, words: Words) -> Iterator[TimestampedRow]:
    for block, following in zip(document.blocks, (*document.blocks[1:], None), strict=False):
        if block.kind not in ("list_item", "table_row", "heading"):
            continue
        stamps = list(iter_timestamps(document, block))
        times = [time for stamp in stamps for time in stamp.times if is_point(time)]
        clocks = [time for time in times if time.type == "TIME"]
        if not times or (block.kind == "heading" and not clocks):
            continue
        start, *later = clocks or times
        end = later[0] if later and later[0] in stamps[0].times else None
        # A clock time on a line of its own stamps the next block.
        for content in (block, following) if clocks and following else (block,):
            word_range = words.find_range(content.start, content.end)
            spans = [(time.start, time.end) for time in get_block_times(document, content)]
            spans += [stamp.span for stamp in stamps]
            excluded = {word for span in spans for word in range(*words.find_range(*span))}
            free = [w for w in range(*word_range) if w not in excluded and _has_text(words[w])]
            first = min(free, key=lambda word: not words[word][0].isalpha(), default=None)
            if first is not None:
                if content is block or not any(iter_timestamps(document, content)):
                    is_gerund, is_row = words[first].endswith("ing"), block.kind == "table_row"
                    yield TimestampedRow(start, end, word_range, first, is_gerund, is_row)
                break


def iter_row_labels(document: Document) -> Iterator[int]:
    """Yields the start of each time that is a row's whole text, as in "5 March 2021: Monthly".

    The row's event needs those words, and an event can't overlap a time.
    """
    for block in (block for block in document.blocks if block.kind in ("list_item", "table_row")):
        times = get_block_times(document, block)
        stamp = next(iter_timestamps(document, block), None) if len(times) > 1 else None
        if stamp and is_point(stamp.times[0]) and (last := times[-1]) not in stamp.times:
            rest = document.text[stamp.span[1] : last.start] + document.text[last.end : block.end]
            # After a clock time, "Monday" may be its day.
            is_name = last.type == stamp.times[0].type == "DATE" and not is_point(last)
            if (is_name or last.type in ("DURATION", "SET")) and not _has_text(rest):
                yield last.start


def iter_life_spans(document: Document, words: Words) -> Iterator[TimestampedRow]:
    """Yields a row on the name that opens a sentence, as in "Ida Lorne (1860 – 1943) was"."""
    for birth, death in pairwise(document.times):
        start, end = words.find_range(birth.start, death.end)
        name = range(words.breaks[words.sentence_indices[start]], start - 1)
        is_bracketed = name and words[start - 1] == "(" and end < len(words) and words[end] == ")"
        is_range = document.text[birth.end : death.start].strip() in ("-", "–", "—")
        if is_bracketed and is_range and not any(words[word].islower() for word in name):
            yield TimestampedRow(birth, death, (start - 2, start - 1), start - 2)


def apply_timestamps(
    document: Document, rows: list[TimestampedRow], scores: ChronologyScores
) -> None:
    """Overwrites the scores of each row's likeliest event with what the structure states."""
    table, pointers = scores.table, scores.pointers
    time_indices = table.time_indices.tolist()
    mention_of = {document.times[i].id: index for index, i in enumerate(time_indices) if i >= 0}
    is_stamp = np.zeros(len(table), dtype=bool)
    is_stamp[[mention_of[row.start_time.id] for row in rows]] = True
    for row in rows:
        inside = np.arange(*table.starts.searchsorted(row.words))
        candidates, stamp = inside[~table.is_target[inside]], mention_of[row.start_time.id]
        targets, _, probabilities = (array[candidates, 0] for array in pointers["within"])
        has_own_time = np.isin(targets, inside) & (targets != stamp) & (probabilities > 0.5)
        main = candidates[np.argmin(scores.importance[candidates, 0] + has_own_time)]
        scores.importance[main, 0] = 0
        if table.is_noun[main] or (row.opens_with_gerund and table.starts[main] == row.first_word):
            # The status head reads verbs. Without one it abstains, so that the rules decide.
            scores.status[main] = 0.5
        # Where the date is the last cell, the row above has the nearest one.
        within = pointers["within"].targets
        is_stray = is_stamp[within[candidates]] & ~np.isin(within[candidates], inside)
        within[candidates] = np.where(is_stray, stamp, within[candidates])
        dated = [main]
        if row.is_table_row and len(inside) - len(candidates) == 1:
            # The row's only time dates each of its main clauses.
            dated += candidates[
                (table.parents[candidates] < 0) & ~table.is_noun[candidates]
            ].tolist()
        scores.timestamped.update(map(int, dated))
        for name, pointer in pointers.items():
            pointer.probabilities[dated] = 0
            if time := {"within": row.start_time, "until": row.end_time}.get(name):
                pointer.targets[dated, 0], pointer.channels[dated, 0] = mention_of[time.id], 0
                pointer.probabilities[dated, 0] = 1


def _has_text(text: str) -> bool:
    return any(map(str.isalnum, text))
