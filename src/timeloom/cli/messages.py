"""Everything that goes to standard error: errors, notes and progress."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from timeloom.printing import printable

_ERASE_LINE = "\r\x1b[K"
QUIET_SECONDS = 2.0
_REDRAW_SECONDS, _LOG_SECONDS = 0.5, 10.0


def say(line: str) -> None:
    """Prints one line on standard error, over any line of progress."""
    _write(f"{_ERASE_LINE if sys.stderr.isatty() else ''}timeloom: {printable(line)}\n")


class SayHandler(logging.Handler):
    """Prints what the library logs."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def progress(describe: Callable[[], str]) -> Iterator[None]:
    """Once a run has lasted a while, keeps a line current on a terminal, or adds lines to a log."""
    done, start, terminal = threading.Event(), time.monotonic(), sys.stderr.isatty()

    def show() -> None:
        pause = QUIET_SECONDS
        while not done.wait(pause):
            minutes, seconds = divmod(round(time.monotonic() - start), 60)
            line = f"timeloom: {describe()} after {minutes}:{seconds:02}"
            _write(f"{_ERASE_LINE}{line}\r" if terminal else f"{line}\n")
            pause = _REDRAW_SECONDS if terminal else _LOG_SECONDS
        if terminal and pause != QUIET_SECONDS:
            _write(_ERASE_LINE)

    # A thread, so that one very long document shows signs of life too.
    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def abandon(stream: TextIO) -> None:
    """Python flushes the standard streams as it exits, and would report a failure again."""
    with suppress(OSError), Path(os.devnull).open("wb") as nothing:
        os.dup2(nothing.fileno(), stream.fileno())


def _write(text: str) -> None:
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:
        # A log that is full or closed is no reason to give up the work.
        abandon(sys.stderr)
