"""`timeloom annotate`."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from timeloom.cli import options
from timeloom.cli.annotator import READING, Annotator, Given, Only, add_annotator_options
from timeloom.cli.batch import Batch, open_batch
from timeloom.cli.failures import FAILED_INPUT
from timeloom.cli.messages import say
from timeloom.document import Document
from timeloom.errors import UsageError
from timeloom.formats import write
from timeloom.formats.inventory import Inventory
from timeloom.formats.reading import parse_path
from timeloom.formats.writing import check_not_input, get_output_format


@add_annotator_options(*READING, "method", "wordnet")
def annotate(
    annotator: Annotator,
    paths: options.Paths,
    to: Annotated[
        Literal["jsonl", "timeml", "brat"] | None,
        typer.Option(help="The format. By default, what -o's suffix says, or else jsonl."),
    ] = None,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE|DIR",
            show_default="standard output",
            help="Where to write. FILE.db is a store, which a second run brings up to date.",
        ),
    ] = "-",
    only: Annotated[Only | None, typer.Option(help="Find times alone, which is quicker.")] = None,
    given: Annotated[
        Given | None,
        typer.Option(help="Keep the input's events and times; pairs also keeps which are linked."),
    ] = None,
) -> None:
    """Write the events, times and links as JSON Lines, TimeML or brat, or into a store."""
    if only and given:
        raise UsageError("--only times finds no links, so --given has no use: pass one of them")
    if only and annotator.method:
        raise UsageError("--only times finds no links, so --method has no use: pass one of them")
    with open_batch() as batch:
        run = partial(annotator.annotate, batch=batch, only=only, given=given)
        if get_output_format(parse_path(output), to) == "store":
            check_not_input(annotator.list_inputs(paths), [Path(output)])
            settings = annotator.hash_settings(only, given)
            _update_store(Path(output), Inventory(paths), annotator, run, settings, batch)
        else:
            documents = run(annotator.read(paths, batch))
            write(
                batch.track_documents(documents), output, to=to, inputs=annotator.list_inputs(paths)
            )
    batch.exit_if_failed()


def _update_store(
    path: Path,
    inventory: Inventory,
    annotator: Annotator,
    run: Callable[[Iterable[Document]], Iterable[Document]],
    settings: bytes,
    batch: Batch,
) -> None:
    from timeloom.formats.store import open_store

    pairs = batch.read_files(inventory, annotator.encoding, annotator.locale)
    # If every input fails, no store is created, but an existing one may have stale documents.
    first_pairs = list(islice(pairs, 1))
    if not first_pairs and not path.exists():
        raise typer.Exit(FAILED_INPUT)
    with open_store(path) as store:
        for document in store.update(chain(first_pairs, pairs), run, settings, inventory):
            batch.skipped = store.counts["unchanged"]
            batch.count(document)
    counts = (f"{store.counts[kind]:,} {kind}" for kind in ("written", "unchanged", "removed"))
    say(f"{path}: {', '.join(counts)}")
