"""The result of scoring."""

from typing import Any

from msgspec import Struct, to_builtins


class Measure(Struct, frozen=True):
    """Percentages, with the 95% interval of F1 and the number of items on each side."""

    precision: float
    recall: float
    f1: float
    interval: tuple[float, float] | None
    found: int
    gold: int


class Report(Struct, frozen=True):
    """Measures by name, as in `report["time_value"].f1`. Prints as a table."""

    measures: dict[str, Measure]
    documents: int
    signature: str
    # Documents that only one side has, a line for each side.
    notes: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> Measure:
        return self.measures[name]

    def __str__(self) -> str:
        lines = [f"{'':13}{'P':>8}{'R':>8}{'F1':>8}{'95% of F1':>14}{'found':>8}{'gold':>8}"]
        for name, m in self.measures.items():
            interval = f"{m.interval[0]:.1f} to {m.interval[1]:.1f}" if m.interval else "-"
            lines.append(
                f"{name.replace('_', ' '):13}{m.precision:8.2f}{m.recall:8.2f}{m.f1:8.2f}"
                f" {interval:>13}{m.found:8}{m.gold:8}"
            )
        return "\n".join([*lines, "", *self.notes, self.signature])

    def to_dict(self) -> dict[str, Any]:
        """The report in JSON's types."""
        plain: dict[str, Any] = to_builtins(self)
        return plain
