"""What each kind of failure prints and exits with."""

import logging
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from timeloom.cli.messages import SayHandler, abandon, say
from timeloom.errors import TimeloomError, UsageError, cause_of

FAILED_INPUT = 1
USAGE_ERROR = 2
# What a shell reports for a program that a closed pipe has ended.
CLOSED_PIPE = 141
_HANDLER = SayHandler()


@contextmanager
def report_failures() -> Iterator[None]:
    """Turns the errors of a command into a line and an exit status."""
    log = logging.getLogger("timeloom")
    log.addHandler(_HANDLER)
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except TimeloomError as error:
        say(f"error: {error}")
        sys.exit(USAGE_ERROR if isinstance(error, UsageError) else FAILED_INPUT)
    except (MemoryError, BrokenExecutor):
        say("error: out of memory, or a worker was killed; try fewer --workers or shorter texts")
        sys.exit(FAILED_INPUT)
    except BrokenPipeError:
        abandon(sys.stdout)
        sys.exit(CLOSED_PIPE)
    except OSError as error:
        say(f"error: {f'{error.filename}: ' if error.filename else ''}{cause_of(error)}")
        abandon(sys.stdout)
        sys.exit(FAILED_INPUT)
    finally:
        log.removeHandler(_HANDLER)
