"""Passages of real prose with model-labelled chronology rows.

They come from `chronology/train.jsonl`, beside the corpora directory, and from `labels/`, which
holds further labels as offsets into the corpora's texts.
"""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from timeloom.corpora.splits import Split
from timeloom.corpora.tdg import read_tdg
from timeloom.corpora.timeml import passages as split_document
from timeloom.document import Document, Status
from timeloom.errors import UsageError

LABELS_DIRECTORY = Path(__file__).parent / "labels"
# The credit and the terms of each source's text.
SOURCES = {
    "tab-echr": "European Court of Human Rights, from TAB (Pilán et al. 2022); MIT",
    "us-courts": "US court decisions (Savelka et al. 2017); government works",
    "timeqa-wikipedia": "Wikipedia, from TimeQA (Chen et al. 2021); CC BY-SA",
    "maven-wikipedia": "Wikipedia, from MAVEN (Wang et al. 2020); CC BY-SA",
    "wikinews": "Wikinews, from the temporal dependency graphs (Yao et al. 2020); none stated",
    "case-reports": "Case reports from E3C (Magnini et al. 2020); each CC BY, together CC BY-NC",
    "inquiry-911": "The 9/11 Commission Report; a government work",
    "osha": "US OSHA accident summaries; government works",
    "taic": "New Zealand's Transport Accident Investigation Commission; reprint with credit",
    "postmortems": "Project Jupyter's and 2i2c's incident reports; BSD 3-Clause",
    "enron": "Enron mail, from Quagga (Repke and Krestel 2018); none stated",
    "minutes": "Node.js steering committee minutes; none stated",
    "swedish-courts": "Swedish judgments, from lagen.nu; none stated",
    "examples": "Timeloom's own short examples, model-written; Apache-2.0",
    "tbaq": "TimeBank and AQUAINT, with their own links; research only",
    "own": "The trainer's own documents; their owner's",
}
_HELD_OUT_MODULUS = 10
_ROW_FIELDS = {"IS_INCLUDED": "within", "DURING": "within", "BEGUN_BY": "within"}
_ROW_FIELDS |= {"SIMULTANEOUS": "within", "ENDED_BY": "until"}


class TimeLabel(Struct, frozen=True, omit_defaults=True):
    """`value` is a TimeML value, a range "A..B", days such as "D+2", "none" or "open"."""

    id: str
    start: int
    end: int
    value: str
    # Set if the labeller corrected `value` (the tagger's value) or added the time (None).
    automatic_value: str | None = ""


class RowLabel(Struct, frozen=True, omit_defaults=True):
    """A row's trigger word and the ids of the times that date it. None means unlabelled."""

    start: int
    end: int
    status: Status | None = "actual"
    key: bool | None = False
    within: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    until: tuple[str, ...] = ()
    # The start offset of an earlier row for the same event.
    same_as: int | None = None
    # Whether the event is day 0, in which case "t0" means that day.
    origin: bool = False


class Passage(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """`start`, `end` and `checksum` locate `text` in the source document."""

    id: str
    genre: str = ""
    source: str = ""
    document: str = ""
    lang: str = "en"
    split: Split = "train"
    date: str | None = None
    text: str = ""
    start: int = 0
    end: int = 0
    checksum: int = 0
    times: tuple[TimeLabel, ...] = ()
    events: tuple[RowLabel, ...] = ()
    # False if a missing row or time tag says nothing, as in TimeML.
    is_complete: bool = True


def read_passages(corpora: Path, split: Split, lang: str = "en") -> list[Passage]:
    """Returns a language's passages. English "dev" is a tenth of train.jsonl, by document."""
    if lang != "en":
        return [passage for passage in _read_added(corpora, lang) if passage.split == split]
    passages = _read_lines(corpora.parent / "chronology/train.jsonl")
    held_out = {
        _get_document_name(passage)
        for passage in passages
        if zlib.crc32(passage.document.encode()) % _HELD_OUT_MODULUS == 0
    }
    if split != "train":
        return [p for p in passages if split == "dev" and _get_document_name(p) in held_out]
    passages += _read_added(corpora, lang)
    return [passage for passage in passages if _get_document_name(passage) not in held_out]


def convert_timeml(document: Document) -> Passage:
    """Returns the rows that a document's links to times and its IDENTITY links give."""
    events = {event.id: event for event in document.events}
    time_ids = {time.id for time in document.times if time.type in ("DATE", "TIME")}
    rows: dict[str, RowLabel] = {}

    def update_row(event_id: str, **fields: Any) -> None:
        event = events[event_id]
        row = rows.get(event_id) or RowLabel(event.start, event.end, None, None)
        rows[event_id] = replace(row, **fields)

    for link in document.links:
        source, relation, target = link.source, link.relation, link.target
        if relation == "INCLUDES":
            source, relation, target = target, "IS_INCLUDED", source
        if source in events and target in time_ids and relation in _ROW_FIELDS:
            update_row(source, **{_ROW_FIELDS[relation]: (target,)})
        elif relation == "IDENTITY" and source in events and target in events:
            first, second = sorted((source, target), key=lambda id: events[id].start)
            update_row(second, same_as=events[first].start)
    return Passage(
        id=document.id,
        date=document.date,
        text=document.text,
        times=tuple(TimeLabel(t.id, t.start, t.end, t.value) for t in document.times),
        events=tuple(sorted(rows.values(), key=lambda row: row.start)),
        is_complete=False,
    )


def split_passage(passage: Passage) -> Iterator[Passage]:
    """Yields parts the size of a news story, since training scores all pairs of a passage."""
    start = 0
    for part in split_document(Document(text=passage.text)):
        end = start + len(part.text)
        times = (
            replace(time, start=time.start - start, end=time.end - start)
            for time in passage.times
            if start <= time.start < end
        )
        rows = (
            replace(
                row,
                start=row.start - start,
                end=row.end - start,
                same_as=None if row.same_as is None else row.same_as - start,
            )
            for row in passage.events
            if start <= row.start < end
        )
        yield replace(passage, text=part.text, times=tuple(times), events=tuple(rows))
        start = end


def read_examples(lang: str) -> list[Passage]:
    """Returns short model-written passages for the patterns that real prose has few of."""
    path = LABELS_DIRECTORY / f"{lang}-examples.jsonl"
    return _read_lines(path) if path.exists() else []


def _read_added(corpora: Path, lang: str) -> Iterator[Passage]:
    path = LABELS_DIRECTORY / f"{lang}.jsonl.gz"
    if not path.exists():
        return
    texts = _read_source_texts(corpora, lang)
    for passage in _read_lines(path):
        text = texts.get(passage.document, "")[passage.start : passage.end]
        if zlib.crc32(text.encode()) != passage.checksum:
            raise UsageError(f"{passage.document} in {corpora} differs from the labelled text")
        yield replace(passage, text=text)


def _read_source_texts(corpora: Path, lang: str) -> dict[str, str]:
    paths = ["swedish-courts/docs.jsonl"]
    texts = {}
    if lang == "en":
        paths = ["../chronology/unlabelled.jsonl.gz", "tab-echr/train.jsonl.gz"]
        texts = {item.document.id: item.document.text for item in read_tdg(corpora, "train")}
    return texts | {
        passage.id: passage.text for path in paths for passage in _read_lines(corpora / path)
    }


def _read_lines(path: Path) -> list[Passage]:
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return msgspec.json.Decoder(Passage).decode_lines(content)
    except (OSError, msgspec.DecodeError) as error:
        raise UsageError(f"can't read the chronology passages in {path}: {error}") from error


def _get_document_name(passage: Passage) -> str:
    """The two label sets prefix a document's name differently."""
    return passage.document.removeprefix(f"{passage.source}/").removeprefix("/wiki/")
