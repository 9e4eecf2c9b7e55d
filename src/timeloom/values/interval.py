"""The interval type of the time axis."""

from typing import NamedTuple

# An open bound: `-UNBOUNDED` below and `UNBOUNDED` above.
UNBOUNDED = 1 << 62


class Interval(NamedTuple):
    """The seconds [low, high) that contain an event or a time."""

    low: int = -UNBOUNDED
    high: int = UNBOUNDED
    # The TimeML value with exactly these bounds, where it is needed to name them.
    value: str | None = None
    # Whether the time fills the bounds, as "1990" does and "late 1990" does not.
    is_whole: bool = False
    zone: str = ""
    # The seconds that were added to the local time in `zone` to get the document's default zone.
    shift: int = 0
