"""What must hold of the results of more than one parser."""

import atexit
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from timeloom import Document, Event, Time, TimeloomError
from timeloom.formats import jsonl
from timeloom.formats.catalogue import BY_SUFFIX
from timeloom.formats.checks import FormatError
from timeloom.formats.source import Source
from timeloom.reasoner.intervals import parse_timestamp
from timeloom.timeline import Chronology
from timeloom.values import get_value_bounds, parse_duration, parse_period
from timeloom.views import chronology_text


@contextmanager
def may_be_refused() -> Iterator[None]:
    """Lets only the package's own errors pass, and only with a message of one line."""
    try:
        yield
    except (TimeloomError, FormatError) as error:
        assert len(str(error).splitlines()) == 1, ascii(error)


def saved(name: str, data: bytes) -> Path:
    """A file in a folder that lasts as long as the process."""
    (path := _scratch() / name).write_bytes(data)
    return path


def read(path: Path) -> Document:
    """Calls a file's reader itself, since `timeloom.read` reports a crash as a damaged file."""
    with path.open("rb") as stream:
        (document,) = BY_SUFFIX[path.suffix].load_reader()(
            Source(path.name, path.stem, path.suffix, stream, path=path)
        )
    assert isinstance(document, Document)
    return document


def check_bounds(dated: Time | Event) -> None:
    """Each bound can be read, and the earliest is not after the latest."""
    first, last = parse_timestamp(dated.earliest), parse_timestamp(dated.latest)
    assert (bool(first), bool(last)) == (bool(dated.earliest), bool(dated.latest)), dated
    assert not (first and last and first[1] == last[1]) or first[0] <= last[0], dated


def check_tagged(text: str, times: Iterable[Time]) -> None:
    """The times lie apart and in order, and their values are TimeML that can be read again."""
    position = 0
    for time in times:
        assert position <= time.start < time.end and text[time.start : time.end] == time.text, time
        position = time.end
        is_period, is_length = parse_period(time.value), parse_duration(time.value)
        assert is_period or is_length or time.value.endswith("_REF"), time
        assert is_length or time.type != "DURATION", time
        check_bounds(time)
        if is_period and time.earliest and time.latest and not time.value.startswith("FY"):
            assert get_value_bounds(time.value), time


def check_annotated(document: Document) -> None:
    """JSON's reader, which checks offsets, ids and links, agrees; and it makes a chronology."""
    again = jsonl.decode(jsonl.encode(document).decode(), document.id)
    for part in ("text", "date", "times", "events", "signals", "links"):
        assert getattr(again, part) == getattr(document, part), part
    for time in document.times:
        check_bounds(time)
    check_chronology(Chronology(document))


def check_chronology(chronology: Chronology) -> None:
    """It can be printed, and each event's bounds are in order."""
    assert chronology_text(chronology).encode() or not chronology
    for document in chronology.documents:
        for event in document.events:
            check_bounds(event)


@cache
def _scratch() -> Path:
    folder = Path(mkdtemp(prefix="timeloom-fuzz-"))
    atexit.register(rmtree, folder)
    return folder
