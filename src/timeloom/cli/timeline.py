"""`timeloom timeline`."""

import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from timeloom.cli import options
from timeloom.cli.annotator import READING, Annotator, add_annotator_options
from timeloom.cli.batch import open_batch
from timeloom.cli.messages import say
from timeloom.errors import UsageError
from timeloom.formats.reading import STANDARD_STREAM
from timeloom.formats.writing import open_atomic

if TYPE_CHECKING:
    from timeloom.timeline.selection import View

Format = Literal["html", "docx", "csv", "md", "json", "ics", "timelinejs"]


@add_annotator_options(*READING)
def timeline(
    annotator: Annotator,
    paths: options.Paths,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write .html, .docx, .csv, .md, .json or .ics."
        ),
    ] = None,
    to: Annotated[
        Format | None, typer.Option(help="The format. By default, what -o's suffix says.")
    ] = None,
    as_json: options.Json = False,
    corrections: options.Corrections = None,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="DATE", help="From this year, month or day on."),
    ] = None,
    end: Annotated[
        str | None,
        typer.Option(
            "--until", metavar="DATE", help="Up to and including this year, month or day."
        ),
    ] = None,
    match: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Only entries with all of these words.")
    ] = None,
    status: Annotated[
        str,
        typer.Option(metavar="LIST", help="Only actual, planned, negated or hypothetical ones."),
    ] = "",
    key_only: Annotated[bool, typer.Option("--key", help="Only the key events.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Every row, background events too, in one order.")
    ] = False,
    title: Annotated[str, typer.Option(metavar="TEXT", help="An export's title.")] = "Chronology",
) -> None:
    """Print what happened when, as one chronology, or write it to a file."""
    from timeloom.api import Timeline
    from timeloom.views import chronology_text
    from timeloom.views.exports import exporter
    from timeloom.views.listing import Listing

    target, format = output or STANDARD_STREAM, "json" if as_json else to
    encode = exporter(target, format) if format or target != STANDARD_STREAM else None
    if to == "docx" and target == STANDARD_STREAM and sys.stdout.isatty():
        raise UsageError("a Word file can't be shown in a terminal: pass -o FILE.docx")
    if key_only and everything:
        raise UsageError("--key and --all exclude each other: pass one of them")
    view: View | None = "key" if key_only else "all" if everything else None
    filters = start, end, match, status.lower().replace(",", " ").split(), view
    # A wrong filter is refused before the work and not after it.
    Timeline([]).select(*filters)
    with open_atomic(target, [*annotator.list_inputs(paths), *(corrections or ())]) as stream:
        with open_batch() as batch:
            documents = annotator.iter_documents(paths, batch)
            result = Timeline(documents, corrections or (), annotator.locale).select(*filters)
            if encode:
                from timeloom.corrections import spare_corrections

                content = encode(shown := Listing(result, title))
                spare_corrections(target, content)
                stream.write(content)
        if not encode:
            on_screen = sys.stdout.isatty()
            color = (
                on_screen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
            )
            width = shutil.get_terminal_size().columns if on_screen else None
            print(chronology_text(result, width, color))
    if target != STANDARD_STREAM and (conflicts := len(shown.conflicts())):
        say(f"{target}: events whose sources disagree on the date: {conflicts:,}")
    batch.exit_if_failed()
