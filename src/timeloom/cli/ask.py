"""`timeloom ask`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from timeloom.citations import format_short_citation
from timeloom.cli import options
from timeloom.cli.annotator import READING, Annotator, add_annotator_options
from timeloom.cli.batch import open_batch
from timeloom.errors import UsageError
from timeloom.formats.reading import STANDARD_STREAM
from timeloom.printing import printable

if TYPE_CHECKING:
    from timeloom.questions import Answer

_PROMPT = "? "


@add_annotator_options(*READING)
def ask(
    annotator: Annotator,
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="[QUESTION] PATH...",
            help="A question in quotes, then the files or folders. "
            "With no question, each line of standard input is one.",
        ),
    ],
    as_json: options.Json = False,
    corrections: options.Corrections = None,
) -> None:
    """Answer a question about time, and quote the sentences that prove it."""
    from timeloom.api import Timeline

    question, paths = _split(arguments)
    with open_batch() as batch:
        timeline = Timeline(
            annotator.iter_documents(paths, batch), corrections or (), annotator.locale
        )
    for each in _lines() if question is None else [question]:
        answer = timeline.ask(each, annotator.chosen_pipeline)
        print(_as_json(each, answer) if as_json else _as_text(answer), flush=True)
        if question is None and not as_json:
            print(flush=True)
    batch.exit_if_failed()


def _split(arguments: list[str]) -> tuple[str | None, list[str]]:
    """The first argument is a question unless it names an input, or can only be meant to."""
    first, *rest = arguments
    is_question = not first.strip() or "?" in first or len(first.split()) > 1
    names_input = first == str(STANDARD_STREAM) or os.path.lexists(first)
    if not names_input and (is_question or (rest and not Path(first).suffix and "/" not in first)):
        if not rest:
            raise UsageError('name the documents too: timeloom ask "QUESTION" PATH...')
        return first, rest
    if sys.stdin is None:
        raise UsageError("standard input is closed, so there are no questions: give one first")
    if str(STANDARD_STREAM) in arguments:
        raise UsageError(
            "standard input can't hold both the text and the questions: give one first"
        )
    return None, arguments


def _lines() -> Iterator[str]:
    is_typed = sys.stdin.isatty()
    while True:
        if is_typed:
            print(_PROMPT, end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.buffer.readline().decode(errors="replace")):
            return
        if is_typed or line.strip():
            yield line.strip()


def _as_json(question: str, answer: "Answer") -> str:
    asked = question.encode(errors="replace").decode()
    return msgspec.json.encode({"question": asked, **msgspec.to_builtins(answer)}).decode()


def _as_text(answer: "Answer") -> str:
    lines = [printable(answer.text)]
    for quote in answer.evidence:
        citation = format_short_citation(quote.source, quote.place, quote.line)
        lines += ["", f"  {printable(quote.text)} ({printable(citation)})"]
        lines += [f"    - {printable(step)}" for step in quote.steps]
    return "\n".join(lines)
