"""Turns a labelled passage into the chronology heads' inputs and their sets of right answers."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from timeloom.blocks import detect_blocks, split_at_rows
from timeloom.corpora.chronology import Passage, RowLabel, TimeLabel
from timeloom.document import DOCUMENT_DATE, Document, Time
from timeloom.model.arrays import Bools
from timeloom.model.chronology import encode_mentions, get_duration
from timeloom.model.chronology_features import DATE_INDEX, REFERENCE_INDEX, MentionTable
from timeloom.model.labels import MENTION_COLUMNS, MENTION_HEADS, POINTERS, TARGET_CHANNELS
from timeloom.model.network import Network
from timeloom.pipeline import load
from timeloom.segments import Words, split_sentences, split_words
from timeloom.values import get_value_bounds
from timeloom.values.axis import DAY

# Mentions of such a value are interchangeable as anchors.
_DEFINITE_VALUE = re.compile(r"D[+-]\d+|\d{3}.*|XXXX-\d\d.*|XXXX-XX-XXT\d.*")
_DAY_LENGTH = len("2024-03-06")
_load_pipeline = cache(load)


class Example(NamedTuple):
    """`windows` has each window's word vectors and features; `arrays` all else, by name."""

    windows: list[tuple[np.ndarray, np.ndarray]]
    arrays: dict[str, np.ndarray]


class _RecordingNetwork(Network):
    """Records the input of the word encoder instead of running it."""

    windows: list[tuple[np.ndarray, np.ndarray]]

    def run_graph(self, name: str, **inputs: np.ndarray) -> list[Any]:
        if name != "words":
            return super().run_graph(name, **inputs)
        self.windows.append((inputs["layers"].astype(np.float16), inputs["features"]))
        return [inputs["layers"][:, :0]]


_load_network = cache(_RecordingNetwork)


def build_example(model_directory: Path, passage: Passage) -> Example:
    """The times are the tagger's own, so that the heads learn to cope with its errors."""
    document = Document(text=passage.text, date=passage.date, blocks=detect_blocks(passage.text))
    document = _load_pipeline(passage.lang)(document, only="times")
    sentences = split_sentences(passage.text, passage.lang)
    sentences = split_at_rows(sentences, document.blocks, passage.text)
    words = split_words(passage.text, sentences, passage.lang)
    network = _load_network(model_directory)
    network.windows = []
    output, table = encode_mentions(network, document, words, ())
    arrays: dict[str, np.ndarray] = table.compute_inputs(np.arange(len(table)))
    labels = _LabelBuilder(passage, document, words, table, output.heads)
    arrays |= {"starts": table.starts, "ends": table.ends, **labels.build()}
    return Example(network.windows, {name: _narrow_type(array) for name, array in arrays.items()})


def _narrow_type(array: np.ndarray) -> np.ndarray:
    return array if array.dtype == bool else array.astype(np.uint8 if array.ndim == 3 else np.int32)


class _LabelBuilder:
    """Marks the right answers. A head with no right answer for a mention is not trained on it."""

    def __init__(
        self,
        passage: Passage,
        document: Document,
        words: Words,
        table: MentionTable,
        heads: np.ndarray,
    ) -> None:
        self._passage, self._words, self._table, self._heads = passage, words, table, heads
        self._labels = {label.id: label for label in passage.times}
        self._targets: list[int] = np.flatnonzero(table.is_target).tolist()
        self._times = [document.times[table.time_indices[index]] for index in self._targets[2:]]
        self._is_relative = any(row.origin for row in passage.events)
        special = ["", "D+0"] if self._is_relative else [document.date or "", ""]
        self._values = [*special, *map(self._find_gold_value, self._times)]
        self._candidates = {int(table.starts[i]): int(i) for i in np.flatnonzero(~table.is_target)}
        count = len(table)
        self._mention = np.zeros((count, MENTION_COLUMNS["reference"].stop), bool)
        self._target = np.zeros((count, len(self._targets), TARGET_CHANNELS["repeated"].stop), bool)
        # Column 0, the document date, stands for "no antecedent".
        self._antecedent = np.zeros((count, count), bool)

    def build(self) -> dict[str, Bools]:
        if self._passage.is_complete:
            for candidate in self._candidates.values():
                self._mark(candidate, "importance", "background")
                self._antecedent[candidate, 0] = True
            for position, time in enumerate(self._times, 2):
                self._mark_offset(position, time)
        # By start offset: each row's mention, and the first row of its coreference chain.
        seen: dict[int, tuple[int, RowLabel]] = {}
        for row in sorted(self._passage.events, key=lambda row: row.start):
            if (index := self._find_candidate(row)) is None:
                continue
            first = row if row.same_as not in seen else seen[row.same_as][1]
            chain = [other for other, start in seen.values() if start is first and other < index]
            if chain:
                self._antecedent[index] = np.isin(np.arange(len(self._table)), chain)
            seen[row.start] = index, first
            has_dates = row.within or row.after or row.before
            if first is row and row.same_as is None and row.key is not None:
                self._mark(index, "importance", "key" if row.key else "minor")
            if row.same_as is None or first is not row:
                self._mark_row(index, row if has_dates else replace(first, origin=False))
            if first is row and row.status:
                self._mark(index, "status", row.status)
        return {
            "mention_labels": self._mention,
            "target_labels": self._target,
            "antecedent_labels": self._antecedent,
            "is_complete": np.array([self._passage.is_complete]),
        }

    def _mark(self, index: int, head: str, label: str) -> None:
        if head != "none":
            self._mention[index, MENTION_COLUMNS[head]] = False
        self._mention[index, MENTION_COLUMNS[head].start + MENTION_HEADS[head].index(label)] = True

    def _mark_row(self, index: int, row: RowLabel) -> None:
        within, after, before = row.within, row.after, row.before
        if row.origin:
            self._mark(index, "reference", "yes")
            within = within or (DOCUMENT_DATE,)
        if not within and after and after == before:
            within = after
        for name, ids in zip(POINTERS, (within, after, before, row.until), strict=False):
            if name in ("after", "before") and within:
                continue
            channels = self._target[index, :, TARGET_CHANNELS[name]]
            for time_id in ids:
                channels |= self._match_targets(time_id)[:, : channels.shape[1]]
            # A time that the tagger missed must not be replaced by a wrong one.
            if not channels.any() and self._passage.is_complete and (name == "within" or not ids):
                self._mark(index, "none", name)
        if len(within) > 1:
            self._target[index, :, -1] = self._target[index, :, 0]

    def _match_targets(self, time_id: str) -> Bools:
        """For each target: whether it has the labelled time's value, and whether its day has."""
        matches = np.zeros((len(self._targets), 2), bool)
        label = self._labels.get(time_id)
        special = REFERENCE_INDEX if self._is_relative else DATE_INDEX
        value = label.value if label else self._values[special] * (time_id == DOCUMENT_DATE)
        if _DEFINITE_VALUE.fullmatch(value):
            matches[:] = [(v == value, v[: _DAY_LENGTH + 1] == f"{value}T") for v in self._values]
        if time_id == DOCUMENT_DATE:
            matches[special, 0] = True
        elif label and not matches.any():
            matches[2:, 0] = [_measure_overlap(label, time) > 0 for time in self._times]
        return matches

    def _mark_offset(self, position: int, time: Time) -> None:
        if not (duration := get_duration(time)):
            return
        index, days = self._targets[position], duration.days
        signs = {"-": (-1,), "+": (1,)}.get((time.offset or " ")[0], (-1, 1))
        channels = self._target[index, :, TARGET_CHANNELS["offset"]]
        if expected := _parse_days(self._values[position]):
            for other, anchor in enumerate(map(_parse_days, self._values)):
                for sign in signs if anchor and other != position else ():
                    low, high = (bound + sign * days for bound in anchor or ())
                    margin = 0.04 * days
                    is_match = low - margin < expected[1] and expected[0] < high + margin
                    # A whole year would contain any nearby day.
                    is_precise = high - low <= 1.1 * max(expected[1] - expected[0], days)
                    channels[other, (sign + 1) // 2] = is_match and is_precise
        if not channels.any():
            self._mark(index, "none", "offset")

    def _find_gold_value(self, time: Time) -> str:
        overlaps = ((_measure_overlap(label, time), label.value) for label in self._passage.times)
        overlap, value = max(overlaps, default=(0.0, ""))
        return value if overlap > 0 else time.value

    def _find_candidate(self, row: RowLabel) -> int | None:
        """Returns the mention on the trigger, or else on its syntactic head or the next words."""
        word = self._words.find_range(row.start, row.end)[0]
        head = int(self._heads[word])
        nearby = (word, head if abs(head - word) < 5 else word, word + 1, word + 2)
        return next((self._candidates[near] for near in nearby if near in self._candidates), None)


def _measure_overlap(label: TimeLabel, time: Time) -> float:
    shared = min(label.end, time.end) - max(label.start, time.start)
    return shared / max(max(label.end, time.end) - min(label.start, time.start), 1)


def _parse_days(value: str) -> tuple[float, float] | None:
    """Returns a value's bounds in days. Relative days lie far before any calendar date."""
    if re.fullmatch(r"D[+-]\d+", value):
        return int(value[1:]) - 1e8, int(value[1:]) + 1 - 1e8
    parts = value.replace("XXXX", "2000", 1).split("..")
    first, last = get_value_bounds(parts[0]), get_value_bounds(parts[-1])
    return (first.low / DAY, last.high / DAY) if first and last else None
