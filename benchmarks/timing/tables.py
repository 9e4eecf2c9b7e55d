"""Markdown tables, printed a row at a time."""


def heading(title: str, note: str, *columns: str, labels: int = 1) -> None:
    """The first `labels` columns hold words, and the others figures."""
    print(f"\n## {title}\n\n{note}\n")
    row(*columns)
    print(f"|{'---|' * labels}{'--:|' * (len(columns) - labels)}")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
