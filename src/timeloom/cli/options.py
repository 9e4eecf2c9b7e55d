"""The arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

# Strings, because a path that can't be read is a failed input, where typer would end the run.
Paths = Annotated[
    list[str],
    typer.Argument(
        metavar="PATH",
        help="Files (text, mail, PDF, Word, HTML, CSV, a store and more), folders, or -.",
    ),
]
Date = Annotated[
    str | None,
    typer.Option(
        "--date",
        metavar="DATE",
        help="When the text was written, as 2024-03-06 or 2024-03-06T14:30. "
        "A document that states its date keeps it.",
    ),
]
ForceDate = Annotated[
    str | None,
    typer.Option("--force-date", metavar="DATE", help="As --date, but replaces a stated date too."),
]
Lang = Annotated[
    str | None,
    typer.Option(
        "--lang", metavar="CODE", help="The language of texts that don't state theirs: en or sv."
    ),
]
Locale = Annotated[
    str | None,
    typer.Option(
        "--locale", metavar="NAME", help="How to read 03/04/2020: en-US, en-GB and so on."
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding", metavar="NAME", help="For input not in UTF-8, UTF-16 or Windows-1252."
    ),
]
Model = Annotated[
    Path | None, typer.Option("--model", metavar="DIR", help="A model made by `timeloom train`.")
]
Terms = Annotated[
    Path | None, typer.Option("--terms", metavar="FILE", help="Your own terms for times.")
]
Workers = Annotated[
    int, typer.Option("--workers", metavar="N", min=1, help="Documents to work on at once.")
]
Corrections = Annotated[
    list[Path] | None,
    typer.Option(
        "--corrections", metavar="FILE", help="An exported CSV that you have corrected. May repeat."
    ),
]
Corpora = Annotated[
    Path | None, typer.Option("--corpora", metavar="DIR", help="The folder of public corpora.")
]
Method = Annotated[
    str | None,
    typer.Option("--method", metavar="NAME", help="A published method, such as uttime or carsim."),
]
WordNet = Annotated[
    Path | None,
    typer.Option(
        "--wordnet",
        metavar="DIR",
        envvar="WNSEARCHDIR",
        help="WordNet's files, for the published methods. By default, /usr/share/wordnet.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
