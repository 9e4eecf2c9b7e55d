"""One HTML file that holds its style, its scripts and its data, and needs no network."""

import re
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from html import escape
from pathlib import Path

import msgspec

from timeloom.formats.builder import EXPORT_CREATOR
from timeloom.printing import printable


def fill_page(folder: Path, scripts: Mapping[str, str], data: object, **texts: str) -> bytes:
    """A folder's page.html, with its style.css. `digests` lets only these scripts run."""
    digests = (b64encode(sha256(each.encode()).digest()).decode() for each in scripts.values())
    parts = {
        **scripts,
        **{name: escape(printable(text)) for name, text in texts.items()},
        "maker": EXPORT_CREATOR,
        "style": read_part(folder / "style.css"),
        "digests": " ".join(f"'sha256-{digest}'" for digest in digests),
        # Without "<", nothing in a source can end the element that holds the data.
        "data": msgspec.json.encode(data).decode().replace("<", "\\u003c"),
    }
    page = read_part(folder / "page.html")
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], page).encode()


def read_part(path: Path) -> str:
    return path.read_text(encoding="utf-8")
