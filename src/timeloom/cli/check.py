"""`timeloom check`."""

import sys

import msgspec

from timeloom.cli import options
from timeloom.cli.annotator import READING, Annotator, add_annotator_options
from timeloom.cli.batch import open_batch
from timeloom.cli.messages import say


@add_annotator_options(*READING)
def check(
    annotator: Annotator,
    paths: options.Paths,
    as_json: options.Json = False,
) -> None:
    """List the links that contradict each other. Exits with 1 if any do."""
    from timeloom import reasoner
    from timeloom.views import conflicts_text

    inconsistent = 0
    with open_batch(every_note=True) as batch:
        for document in annotator.iter_documents(paths, batch, dates=False):
            conflicts = reasoner.check(document)
            inconsistent += bool(conflicts)
            if as_json:
                found = [{"link": c.link, "against": c.against, "why": str(c)} for c in conflicts]
                report = {"id": document.id, "conflicts": found, "notes": document.notes}
                sys.stdout.buffer.write(msgspec.json.encode(report) + b"\n")
            elif conflicts:
                print(conflicts_text(conflicts), end="\n\n")
    sys.stdout.flush()
    say(f"documents with contradictions: {inconsistent:,} of {batch.done:,}")
    batch.failed += inconsistent
    batch.exit_if_failed()
