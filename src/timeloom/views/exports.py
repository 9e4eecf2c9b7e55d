"""The formats that a timeline can be written in."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import cast

from timeloom.collector import pause_garbage_collection
from timeloom.errors import UsageError
from timeloom.views.listing import Listing

# Each is imported on first use, with its libraries.
_FUNCTIONS: dict[str, tuple[str, str]] = {
    "html": ("viewer", "export"),
    "docx": ("word", "export"),
    "csv": ("spreadsheet", "export"),
    "md": ("markdown", "export"),
    "json": ("data", "export"),
    "ics": ("calendars", "icalendar"),
    "timelinejs": ("calendars", "timelinejs"),
}
_OTHER_SUFFIXES = {"htm": "html", "markdown": "md"}


def exporter(path: Path, to: str | None) -> Callable[[Listing], bytes]:
    """The function for the format that `to` names, or else the path's suffix."""
    suffix = path.suffix.lower().removeprefix(".")
    name = to or _OTHER_SUFFIXES.get(suffix, suffix)
    if name not in _FUNCTIONS:
        raise UsageError(
            f"can't write a timeline as {to or path.name!r}: expected a name in "
            ".html, .docx, .csv, .md, .json or .ics, or --to timelinejs"
        )
    module, function = _FUNCTIONS[name]
    found = getattr(import_module(f"timeloom.views.{module}"), function)
    return pause_garbage_collection()(cast(Callable[[Listing], bytes], found))
