"""The public scene."""

import datetime
import re
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Self

from timeloom.document import Document
from timeloom.errors import InputError, UsageError, require_extra
from timeloom.formats.source import Source
from timeloom.formats.writing import open_atomic
from timeloom.scene.planning import Plan, plan
from timeloom.scene.template import Template
from timeloom.scene.wording import assumptions

if TYPE_CHECKING:
    from timeloom.pipeline import Pipeline

FORMATS = ("html", "glb", "json")
MAX_TEMPLATE_BYTES = 1_000_000
_TEMPLATE_KEY, _DOCUMENT_KEY = re.compile(rb'"participants"\s*:'), re.compile(rb'"text"\s*:')


def scene_format(path: Path, to: str | None = None) -> str:
    """The format that `to` or the path's suffix names. Raises UsageError if it can't be made."""
    named = path.suffix.lower().removeprefix(".")
    if (format := to or named) not in FORMATS:
        raise UsageError(
            f"can't write a scene as {to or path.name!r}: expected .html, .glb or .json"
        )
    if named in FORMATS and named != format:
        raise UsageError(f"{path.name!r} is a name for {named}, but the format asked for is {to}")
    if format == "html":
        require_extra("scene", "plotly")
    return format


def is_template(path: Path) -> bool:
    """Whether a file is JSON, and not a document, which has a text."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    with path.open("rb") as stream:
        # Without zero bytes, UTF-16 looks like any other encoding.
        opening = stream.read(MAX_TEMPLATE_BYTES).replace(b"\0", b"")
    return bool(_TEMPLATE_KEY.search(opening)) or not _DOCUMENT_KEY.search(opening)


@dataclass(frozen=True)
class Scene:
    """An accident, as its template tells it. Paths are planned when they are first needed."""

    template: Template

    @classmethod
    def from_report(
        cls,
        report: str | Document,
        pipeline: "Pipeline",
        date: str | datetime.date | None = None,
    ) -> Self:
        """Raises InputError if the report tells of no accident that can be shown."""
        from timeloom.scene.reading import read_report

        return cls(read_report(report, pipeline, date))

    @classmethod
    def from_template(cls, path: str | Path, encoding: str | None = None) -> Self:
        """Reads a JSON file. Raises InputError with the place of the first fault."""
        with Path(path).open("rb") as stream:
            source = Source(str(path), "", ".json", stream, encoding, path=Path(path))
            text = source.read_text(MAX_TEMPLATE_BYTES)
        try:
            return cls(Template.from_json(text))
        except InputError as error:
            raise source.error(str(error)) from None

    @cached_property
    def plan(self) -> Plan:
        return plan(self.template)

    @property
    def assumptions(self) -> list[str]:
        """What the animation shows that the report does not say."""
        return assumptions(self.plan)

    def encode(self, format: str) -> bytes:
        """As "html", "glb" or "json"."""
        if scene_format(Path(), format) == "json":
            return self.template.to_json()
        module = import_module(f"timeloom.scene.drawing.{'glb' if format == 'glb' else 'page'}")
        data: bytes = module.export(self.plan)
        return data

    def export(self, path: str | Path, to: str | None = None) -> None:
        """Writes the page, the GLB file or the template, as the suffix says."""
        data = self.encode(scene_format(Path(path), to))
        with open_atomic(Path(path)) as stream:
            stream.write(data)
