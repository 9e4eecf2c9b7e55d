"""The errors that Timeloom raises on purpose. Each message is one line that a user can act on."""

from importlib.util import find_spec


class TimeloomError(Exception):
    """The base of every error below."""


class InputError(TimeloomError, ValueError):
    """An input can't be read or is past a limit. The message names the input and the cause."""


class UsageError(TimeloomError, ValueError):
    """An argument or setting is wrong. The message gives the bad value and what was expected."""


def cause_of(error: Exception) -> str:
    """What the system or a library raised, in words that can follow an input's name."""
    if isinstance(error, OSError):
        return (error.strerror or str(error)).lower()
    if isinstance(error, MemoryError):
        return "needs more memory than there is; split it"
    return f"{type(error).__name__}: {error}"


def require_extra(extra: str, *modules: str) -> None:
    """Raises UsageError unless the modules that an extra brings are installed."""
    if not all(map(find_spec, modules)):
        raise UsageError(f'this needs the {extra} extra: in the checkout, pip install ".[{extra}]"')
