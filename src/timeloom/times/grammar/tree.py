"""The operator tree of a time expression, before anchoring."""

from typing import Any

from msgspec import Struct

from timeloom.values import Duration


class Node(Struct, frozen=True, kw_only=True, repr_omit_defaults=True):
    """The base class. `zone` is an offset such as "+03:00", or a name such as "Europe/Oslo"."""

    mod: str | None = None
    zone: str | None = None


class Mention(Struct, frozen=True):
    """As a reference: the date of the latest sentence that has one of these words."""

    words: tuple[str, ...]


# What a meaning is measured from: another meaning, a mention, or one of REFERENCES.
Ref = Node | Mention | str
REFERENCES = {
    "speech": "the document's date",
    "focus": "the time in focus",
    "either": "the document's date or the time in focus, whichever fits",
    "report": "the document's date, unless the passage tells a story",
    "alike": "the latest time of the same unit, or else the document's date",
    "event": "an event that the text goes on to name",
    "birth": "the birth of the person whose age is given",
    "episode": "the start of the stay, treatment or incident whose days are numbered",
    "previous": "the expression before this one",
    "following": "the expression after this one",
}


class On(Node, frozen=True):
    """Calendar fields. Without a year they recur: "5 May", "Friday", "10:30"."""

    fields: dict[str, Any]


class Pick(Node, frozen=True):
    """One occurrence of recurring fields. "Last Friday" on Monday 10 June 2024 is 7 June."""

    what: On
    how: str
    ref: Ref


class Step(Node, frozen=True):
    """A unit of the calendar counted from a reference. "Next month" in June 2024 is 2024-07."""

    unit: str
    count: int
    ref: Ref
    fiscal: bool = False


class Shift(Node, frozen=True):
    """An offset from a reference. "Two weeks later" than 4 March is 18 March."""

    length: Duration
    sign: int
    ref: Ref
    # Whether it compares a figure with that of the reporting period.
    compares: bool = False


class Within(Node, frozen=True):
    """Fields inside another time. "March last year" in 2024 is 2023-03."""

    outer: Node
    what: On


class Nth(Node, frozen=True):
    """The nth unit or weekday of a time, from its end if negative: "the last Friday of May"."""

    index: int
    what: On | str
    outer: Node


class Either(Node, frozen=True):
    """An ambiguous numeric date: 03/04/2020."""

    month_first: Node
    day_first: Node


class Lasting(Node, frozen=True):
    """A duration, which may extend backward (-1) or forward (1) from `ref`."""

    length: Duration
    sign: int = 0
    ref: Ref = "speech"


class Every(Node, frozen=True):
    """A set of times: "every Tuesday", "twice a week"."""

    what: On | Duration
    quant: str | None = None
    freq: str | None = None


class Vague(Node, frozen=True):
    """PAST_REF, PRESENT_REF or FUTURE_REF."""

    value: str
