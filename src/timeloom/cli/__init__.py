"""The commands: arguments and printing only."""

import os
import signal
import sys


def main() -> None:
    """Runs the command line."""
    # Or numpy starts a thread for each core, and they spin while the command loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signals = _stop_on_signals()
    _prepare_streams()
    try:
        from timeloom.cli.app import app
        from timeloom.cli.failures import report_failures

        # Help and the version are printed outside any command.
        with report_failures():
            app(prog_name="timeloom")
    finally:
        # A library that is interrupted as it loads raises an error of its own instead.
        if signals:
            sys.exit(128 + signals[0])


def _stop_on_signals() -> list[int]:
    """The signals so far. An exception, unlike a sudden end, removes a half-written file."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        # An exception in a finalizer is printed, with a traceback.
        sys.unraisablehook = lambda _: None
        sys.exit(128 + number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and `nohup` has it ignored.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)
    return received


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", closefd=False))
    # Under PYTHONUNBUFFERED, the rest of a write that a full disk cuts short would be dropped.
    # A terminal whose encoding lacks one of the text's characters still gets the others.
    sys.stdout = os.fdopen(
        sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, errors="replace", closefd=False
    )
