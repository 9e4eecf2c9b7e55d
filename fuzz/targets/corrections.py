"""A corrected export: it is refused or applied, and the next export carries all that it did."""

import re
from functools import cache

from fuzz import material
from fuzz.properties import check_chronology, may_be_refused, saved
from timeloom import Document, Timeline
from timeloom.corrections import spare_corrections
from timeloom.timeline import Chronology
from timeloom.views.dates import readable
from timeloom.views.listing import Listing
from timeloom.views.spreadsheet import export

MOST_BYTES = 5000
# A cell after the id, unless it is in quotes.
FIELD = re.compile(r'(?<=[,;])[^,;"\r\n]*')
_TYPED = (
    *("drop", "split", "merge", "merge deal", "planned", "negated", "undated", "", "'=1", "45355"),
    *("4 March 2024", "03/04/2024", "25.3.24", "Jun-23", "summer 2024", "2024-03-04 14:30+01:00"),
    *("by 2024-03-04", "before 1990s", "after 2024", "until 2020-03", "2020 or later"),
    *("2020-03-01..2020-03-05", "2021 to 2023", "2020-03-04 14:30..2020-03-04 15:30"),
)


def seeds() -> list[str]:
    """The export as it is, with another delimiter, and files made by hand."""
    exported = _exported(Timeline(_story())).decode()
    keys = _keys()
    by_hand = (
        f"id,{column}\n"
        + "".join(f"{key},{cell}\n" for key, cell in zip(keys, cells, strict=False))
        for column, cells in (("date", _TYPED[9:]), ("date", _TYPED[:8:-1]), ("action", _TYPED[:4]))
    )
    return [exported, exported.replace(";", "").replace(",", ";"), *by_hand]


def words() -> list[str]:
    dates = map(readable, material.example_values()[::8])
    return [*_TYPED * 4, *dates, *(f"merge {key}" for key in _keys())]


def check(data: bytes) -> bool:
    path, corrected = saved("input.csv", data), None
    with may_be_refused():
        spare_corrections(path, b"")
    with may_be_refused():
        corrected = Timeline(_story(), path)
    if corrected is not None:
        check_chronology(corrected)
        carried = Timeline(_story(), saved("again.csv", _exported(corrected)))
        assert str(carried) == str(corrected), f"\n{carried}\n{corrected}"
    return corrected is not None


def _story() -> Document:
    """The shorter one, since each input makes four chronologies of it."""
    return material.stories()[-1]


@cache
def _keys() -> list[str]:
    return [entry.key for entry in Timeline(_story())]


def _exported(timeline: Chronology) -> bytes:
    return export(Listing(timeline))
