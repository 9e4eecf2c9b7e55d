"""The network's scores for time expressions that the grammar finds ambiguous."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from timeloom.document import Span


class TimexScores(NamedTuple):
    """The probability that a span is a time, and of its direction from the document date."""

    time: float
    past: float
    present: float
    future: float


TimexClassifier = Callable[[Sequence[Span]], Sequence[TimexScores]]
