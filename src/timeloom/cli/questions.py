"""`timeloom questions`."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from timeloom.cli import options
from timeloom.cli.annotator import READING, Annotator, add_annotator_options
from timeloom.cli.batch import open_batch
from timeloom.cli.messages import say
from timeloom.formats.reading import STANDARD_STREAM
from timeloom.formats.writing import open_atomic


@add_annotator_options(*READING)
def questions(
    annotator: Annotator,
    paths: options.Paths,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write them to a file.")
    ] = None,
) -> None:
    """Write questions that the documents answer, with the answers, as JSON Lines."""
    from timeloom.api import Timeline
    from timeloom.questions.bank import generate

    count = 0
    with (
        open_atomic(output or STANDARD_STREAM, annotator.list_inputs(paths)) as stream,
        open_batch() as batch,
    ):
        timeline = Timeline(annotator.iter_documents(paths, batch))
        for item in generate(timeline, annotator.chosen_pipeline):
            stream.write(msgspec.json.encode(item) + b"\n")
            count += 1
    if not count:
        say("no questions: the documents have no plain clause that is dated or ordered")
    batch.exit_if_failed()
