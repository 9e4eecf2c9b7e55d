"""Passages whose time expressions have labelled values, from every corpus that has such labels."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from timeloom.corpora.chronology import Passage, convert_timeml, read_passages
from timeloom.corpora.meantime import read_as_timeml
from timeloom.corpora.splits import Split
from timeloom.corpora.time_templates import generate_passages
from timeloom.corpora.timeml import documents_in
from timeloom.lang import list_languages
from timeloom.values import parse_period

NEWS = "news"
_GENRES = {"tempeval3/TBAQ-cleaned": NEWS, "tweets": NEWS, "wikiwars": "history"}
_LABEL = re.compile(r"open|D[+-]\d+|.+\.\..+")
# The weight of a tagger's value that the labeller left unchanged and that dates no row.
_UNCHECKED_WEIGHT = 0.4
# This report's labels come from knowing the day of the attacks, which few of its passages state.
_SOURCE_WEIGHTS = {"inquiry-911": 0.1}
# News has few examples, and its conventions must hold against those of narratives.
_NEWS_WEIGHT = 2.0


class ValueLabel(NamedTuple):
    start: int
    end: int
    value: str
    weight: float


def read_time_passages(corpora: Path, split: Split) -> Iterator[Passage]:
    """The chronology passages, the TimeML corpora and, for training, the languages' templates."""
    for lang in list_languages():
        yield from read_passages(corpora, split, lang)
        if split == "train":
            yield from generate_passages(lang)
    for directory, genre in _GENRES.items():
        for document in documents_in(corpora, directory, split):
            yield replace(convert_timeml(document), genre=genre, source=directory)
    for article in read_as_timeml(corpora, split):
        yield replace(convert_timeml(article.document), genre=NEWS, source="meantime")


def list_value_labels(passage: Passage) -> list[ValueLabel]:
    """The labels that name a point in time or leave it open, weighted by their reliability."""
    in_rows = {
        time_id
        for row in passage.events
        for time_id in (*row.within, *row.after, *row.before, *row.until)
    }
    # TimeML is complete for values, and so are the added passages, which have a checksum.
    is_checked = not passage.is_complete or passage.checksum != 0
    weight = _SOURCE_WEIGHTS.get(passage.source, _NEWS_WEIGHT if passage.genre == NEWS else 1.0)
    return [
        ValueLabel(time.start, time.end, time.value, weight * (is_reliable or _UNCHECKED_WEIGHT))
        for time in passage.times
        if parse_period(time.value) or _LABEL.fullmatch(time.value)
        for is_reliable in [is_checked or time.automatic_value != "" or time.id in in_rows]
    ]
