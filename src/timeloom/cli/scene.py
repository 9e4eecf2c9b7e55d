"""`timeloom scene`."""

import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from timeloom.cli.annotator import Annotator, add_annotator_options
from timeloom.cli.batch import open_batch
from timeloom.cli.failures import FAILED_INPUT
from timeloom.errors import InputError, UsageError
from timeloom.formats.reading import STANDARD_STREAM, parse_path
from timeloom.formats.writing import open_atomic

if TYPE_CHECKING:
    from timeloom.scene import Scene


@add_annotator_options("date", "force_date", "lang", "locale", "encoding", "model")
def scene(
    annotator: Annotator,
    report: Annotated[
        str,
        typer.Argument(
            metavar="REPORT", help="A report of a road accident, -, or a template (.json)."
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write .html, .glb or .json. By default the template is printed.",
        ),
    ] = None,
    to: Annotated[
        Literal["html", "glb", "json"] | None,
        typer.Option(help="The format. By default, what -o's suffix says."),
    ] = None,
) -> None:
    """Animate a report of a road accident, or a template that you have edited."""
    from timeloom.scene.scene import Scene, is_template, scene_format

    target = output or STANDARD_STREAM
    format = scene_format(target, to or ("json" if target == STANDARD_STREAM else None))
    if format == "glb" and target == STANDARD_STREAM and sys.stdout.isatty():
        raise UsageError("a GLB file can't be shown in a terminal: pass -o FILE.glb")
    with open_atomic(target, annotator.list_inputs([report])) as stream:
        if is_template(parse_path(report)):
            result = Scene.from_template(report, annotator.encoding)
        else:
            result = _from_report(report, annotator)
        try:
            stream.write(result.encode(format))
        except InputError as error:
            raise InputError(f"{report}: {error}") from None


def _from_report(path: str, annotator: Annotator) -> "Scene":
    from timeloom.scene import Scene
    from timeloom.scene.reading.report import check_length

    with open_batch() as batch:
        documents = list(islice(annotator.read([path], batch), 2))
        if len(documents) > 1:
            raise UsageError(f"{path} holds several documents: a scene is made from one report")
        if batch.failed or not documents:
            raise typer.Exit(FAILED_INPUT)
        check_length(documents[0])
        (document,) = batch.track_documents(annotator.annotate_missing(documents, batch))
        return Scene.from_report(document, annotator.pipeline)
