"""A module for each parser."""

import re
from importlib import import_module
from typing import Protocol, cast

NAMES = ("times", "values", "questions", "timeml", "brat", "corrections", "rules", "meanings")


class Target(Protocol):
    """What each of the modules has."""

    MOST_BYTES: int
    # The places in an input where any of `words()` can stand. It has no groups.
    FIELD: re.Pattern[str]

    def seeds(self) -> list[str]:
        """Inputs that the parser accepts."""

    def words(self) -> list[str]:
        """The dictionary."""

    def check(self, data: bytes) -> bool:
        """Raises at a fault. The result tells whether the parser made something of the input."""


def load(name: str) -> Target:
    """Imports a target, and with it the code under test."""
    return cast(Target, import_module(f"{__name__}.{name}"))
