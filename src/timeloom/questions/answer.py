"""An answer, and the quotes that support it."""

from msgspec import Struct

YES, NO, UNKNOWN = "yes", "no", "unknown"


class Quote(Struct, frozen=True):
    """A sentence of the document `source`, such that `document.text[start:end] == text`."""

    source: str
    line: int
    start: int
    end: int
    text: str
    # What is drawn from it, and how that leads to the other quotes.
    steps: tuple[str, ...] = ()
    # The page, paragraph or row, as on `Entry`.
    place: str | None = None


class Answer(Struct, frozen=True):
    """`value` is "yes", "no", "unknown", a TimeML value or a phrase. `text` says it in words."""

    value: str
    text: str
    evidence: tuple[Quote, ...] = ()
    # False for what is only the likelier reading, and for "unknown".
    entailed: bool = False
    # The kind of question, or None for one that was not understood.
    kind: str | None = None
    # The kinds of step that were taken, such as "chain" and "calendar".
    inference: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text
