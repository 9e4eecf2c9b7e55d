"""`timeloom score`."""

import json
from typing import Annotated

import typer

from timeloom.cli import options
from timeloom.cli.batch import open_batch


def score(
    gold: Annotated[
        str, typer.Argument(metavar="GOLD", help="The right annotation: a file or a folder.")
    ],
    found: Annotated[str, typer.Argument(metavar="FOUND", help="The annotation to score.")],
    as_json: options.Json = False,
    encoding: options.Encoding = None,
) -> None:
    """Score annotation against gold, by TempEval-3's measures."""
    from timeloom import scoring

    with open_batch() as batch:
        sides = [batch.read([path], encoding, annotations_only=True) for path in (gold, found)]
        report = scoring.score(*(list(batch.track_documents(side, dates=False)) for side in sides))
    print(json.dumps(report.to_dict()) if as_json else report)
    batch.exit_if_failed()
