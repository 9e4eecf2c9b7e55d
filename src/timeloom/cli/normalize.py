"""`timeloom normalize`: the value of one phrase."""

from typing import Annotated

import msgspec
import typer

from timeloom.cli import options
from timeloom.cli.messages import say
from timeloom.errors import InputError
from timeloom.printing import printable


def normalize(
    phrase: Annotated[str, typer.Argument(metavar="PHRASE", help='Such as "last Friday".')],
    date: options.Date = None,
    lang: options.Lang = None,
    locale: options.Locale = None,
    terms: options.Terms = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the rules and the anchor that gave the value.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Print the TimeML value of a phrase, a line for each time in it."""
    from timeloom.times import phrase as phrases

    tagger = phrases.get_tagger(lang or "en", locale, terms)
    readings = phrases.read_phrase(phrase, tagger, date)
    if not readings:
        raise InputError(f"no time found in {phrase!r}")
    for expression, time in readings:
        fields = msgspec.to_builtins(time)
        if explain:
            fields["explanation"] = phrases.explain_time(expression, time, date)
        if json:
            print(msgspec.json.encode(fields).decode())
            continue
        print(time.value)
        if explain:
            _print_details(fields | fields["explanation"])
    for note in tagger.notes([time for _, time in readings], date):
        say(f"note: {note}")


def _print_details(fields: dict[str, object]) -> None:
    for name, value in fields.items():
        if value and name not in ("id", "start", "end", "value", "explanation"):
            shown = " or ".join(value) if isinstance(value, tuple) else str(value)
            print(f"  {name:<13}{printable(shown)}")
