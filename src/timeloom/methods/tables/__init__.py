"""The papers' tables, with our figures beside theirs. Listing them needs no extra."""

import math
from collections.abc import Mapping, Sequence
from importlib import import_module
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from timeloom.errors import UsageError

if TYPE_CHECKING:
    from timeloom.methods.tables.lab import Lab

Number = int | float | None


class Ours(NamedTuple):
    """Our figures, by row, and what tests of significance and other checks say of them."""

    rows: Mapping[str, Sequence[Number]]
    notes: Sequence[str] = ()


class Figure(NamedTuple):
    row: str
    paper: Number
    ours: Number


class Table(msgspec.Struct, frozen=True):
    title: str
    by: str
    columns: list[str]
    rows: dict[str, list[int | float]] = {}

    def work_out(self, lab: "Lab") -> Ours:
        module, function = self.by.split(".")
        ours: Ours = getattr(import_module(f"{__name__}.{module}"), function)(lab)
        return ours

    def figures(self, ours: Ours) -> list[Figure]:
        """A figure in the first column has its row's name, and others add their column's."""
        return [
            figure._replace(row=f"{name}, {column}") if place else figure
            for name in ours.rows
            for place, (column, figure) in enumerate(
                zip(self.columns, self._row(name, ours), strict=True)
            )
        ]

    def text(self, name: str, ours: Ours) -> str:
        """A Markdown table, which reads well in a terminal too."""
        header = ["Paper / ours" if self.rows else "Ours", *self.columns]
        lines = [header, *([row, *map(self._cell, self._row(row, ours))] for row in ours.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
        padded = (
            [first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]
            for first, *others in lines
        )
        table = "\n".join(f"| {' | '.join(cells)} |" for cells in padded)
        notes = "\n".join(f"- {note}" for note in ours.notes)
        return "\n\n".join(filter(None, (f"{name}: {self.title}", table, notes)))

    def _row(self, name: str, ours: Ours) -> list[Figure]:
        pairs = zip_longest(self.rows.get(name, ()), ours.rows[name])
        return [Figure(name, _rounded(paper), _rounded(own)) for paper, own in pairs]

    def _cell(self, figure: Figure) -> str:
        own = _written(figure.ours)
        return f"{_written(figure.paper)} / {own}" if self.rows else own


def all_tables() -> dict[str, Table]:
    content = Path(__file__).with_name("papers.toml").read_bytes()
    return msgspec.toml.decode(content, type=dict[str, Table])


def find_table(name: str) -> Table:
    if name not in (tables := all_tables()):
        raise UsageError(f"no table {name!r}: choose from {', '.join(tables)}")
    return tables[name]


def _rounded(number: Number) -> Number:
    if number is None or math.isnan(number):
        return None
    return number if isinstance(number, int) else round(float(number), 2)


def _written(number: Number) -> str:
    return "-" if number is None else f"{number:,}" if isinstance(number, int) else f"{number:.2f}"
