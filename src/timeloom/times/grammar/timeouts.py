"""A timeout for the regular expressions in a user's file of terms. The `re` module has none."""

import re
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import cast

import regex

_TIMEOUT_SECONDS = 1.0
_METHODS = ("match", "fullmatch", "search", "finditer")
# A repeat of nothing but a repeated character, as in (a*)*, is ambiguous for every input.
_NESTED_REPEAT = re.compile(r"(?<!\\)\((?:\?:)?(?:\\?.|\[[^]]*\])[*+]\)[*+]")


def add_timeout(
    pattern: re.Pattern[str], make_error: Callable[[str], Exception]
) -> re.Pattern[str]:
    """Returns a proxy for `pattern` whose matching raises `make_error(cause)` on a timeout."""
    if nested := _NESTED_REPEAT.search(pattern.pattern):
        raise make_error(f"{nested[0]} can backtrack exponentially; remove the outer repeat")
    try:
        compiled = regex.compile(pattern.pattern, pattern.flags)
    except (regex.error, RecursionError, MemoryError) as error:
        raise make_error(f"bad regular expression: {error}") from None

    def run_method(name: str, *arguments: object) -> object:
        try:
            result = getattr(compiled, name)(*arguments, timeout=_TIMEOUT_SECONDS)
            # `finditer` is lazy, so it would time out outside this block.
            return list(result) if name == "finditer" else result
        except (TimeoutError, MemoryError):
            raise make_error(
                f"its regular expression timed out after {_TIMEOUT_SECONDS:g} s; "
                "remove nested or overlapping repeats, as in (a|aa)*"
            ) from None

    methods = {name: partial(run_method, name) for name in _METHODS}
    return cast(re.Pattern[str], SimpleNamespace(groupindex=pattern.groupindex, **methods))
