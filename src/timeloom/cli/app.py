"""The list of commands."""

from typing import Annotated

import typer

from timeloom import __version__
from timeloom.cli.annotate import annotate
from timeloom.cli.ask import ask
from timeloom.cli.check import check
from timeloom.cli.failures import report_failures
from timeloom.cli.normalize import normalize
from timeloom.cli.questions import questions
from timeloom.cli.reproduce import reproduce
from timeloom.cli.scene import scene
from timeloom.cli.score import score
from timeloom.cli.serve import mcp, serve
from timeloom.cli.timeline import timeline
from timeloom.cli.train import train

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"timeloom {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Reads prose and tells what happened when.

    Start with: timeloom timeline story.txt --date 2024-03-06
    """


for _command in (
    timeline,
    ask,
    questions,
    annotate,
    score,
    check,
    normalize,
    scene,
    serve,
    mcp,
    train,
    reproduce,
):
    app.command()(report_failures()(_command))
