"""`timeloom reproduce`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from timeloom.cli import options
from timeloom.cli.messages import progress, say
from timeloom.errors import UsageError

_Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="NAME", help="The tables to work out. Without any, they are listed."),
]
_Cache = Annotated[
    Path,
    typer.Option(metavar="DIR", help="Where parses and cross-validated answers are kept."),
]


def reproduce(
    names: _Names = None,
    corpora: options.Corpora = None,
    cache: _Cache = Path("~/.cache/timeloom"),
    model: options.Model = None,
    wordnet: options.WordNet = None,
    as_json: options.Json = False,
) -> None:
    """Print a paper's table with our figures beside its own."""
    from timeloom.methods.catalogue import require_extra
    from timeloom.methods.tables import find_table

    if not names:
        _list_tables(as_json)
        return
    tables = {name: find_table(name) for name in names}
    if corpora is None:
        raise UsageError("the tables need the public corpora: give --corpora DIR")
    require_extra()
    from timeloom.methods.tables.lab import Lab
    from timeloom.methods.work import Work

    lab = Lab(corpora, model or "en", wordnet, Work(cache.expanduser()))
    for number, (name, table) in enumerate(tables.items()):
        with progress(lambda: lab.work.doing):
            ours = table.work_out(lab)
        if as_json:
            print(json.dumps([figure._asdict() for figure in table.figures(ours)]), flush=True)
            for note in ours.notes:
                say(note)
        else:
            print("\n" * bool(number) + table.text(name, ours), flush=True)


def _list_tables(as_json: bool) -> None:
    from timeloom.methods.tables import all_tables

    titles = {name: table.title for name, table in all_tables().items()}
    lines = (f"{name:16}{title}" for name, title in titles.items())
    print(json.dumps(titles) if as_json else "\n".join(lines))
