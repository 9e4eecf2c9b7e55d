"""The one loop of dating: event dates and time values depend on each other."""

from collections.abc import Callable
from typing import TypeVar

_State = TypeVar("_State")
_Result = TypeVar("_Result")
# Each round follows one more step of "two days after X ... the next day ... a week after Y".
_MAX_ROUNDS = 4


def find_fixed_point(step: Callable[[_State], tuple[_State, _Result]], state: _State) -> _Result:
    """Repeats `step` until it returns the state that it was given, and returns its result."""
    for _ in range(_MAX_ROUNDS):
        previous, (state, result) = state, step(state)
        if state == previous:
            break
    return result
