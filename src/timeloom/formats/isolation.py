"""Runs a reader in a subprocess, so that a crash, a hang or a lack of memory fails one input.

A subprocess serves one input at a time and is reused, so libraries that are not thread-safe are
never shared. It pulls the input's bytes from its parent, and starts subprocesses of its own for
attachments. `multiprocessing` is not used: spawning imports the caller's main module again, and
forking is unsafe with threads.
"""

import atexit
import faulthandler
import io
import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO, Any

from timeloom.document import Document
from timeloom.errors import InputError, UsageError, cause_of
from timeloom.formats.source import Source

Reader = Callable[[Source], Iterator[Document | InputError]]
TIMEOUT_VARIABLE = "TIMELOOM_READ_TIMEOUT"
_DEFAULT_TIMEOUT_SECONDS = 120.0
# The timeout is multiplied by one plus the input's size in these units.
_TIMEOUT_UNIT_BYTES = 4 * 10**6
_MAX_MEMORY_BYTES = 4 * 2**30
_CHUNK_BYTES = 2**20
_MAX_IDLE_PROCESSES = 8
_COMMAND = f"from {__name__} import serve_requests; serve_requests()"


class _ReaderProcess:
    """The parent's handle on a subprocess."""

    def __init__(self) -> None:
        with ExitStack() as stack:
            self._log = stack.enter_context(TemporaryFile())
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _COMMAND],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                # Only the parent handles Ctrl-C.
                start_new_session=True,
            )
            stack.pop_all()
        assert self._process.stdin and self._process.stdout
        self.channel = _Channel(self._process.stdout, self._process.stdin)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def describe_exit(self, timeout: float) -> str:
        """Returns why the subprocess ended, as the cause of an InputError."""
        status = self._process.wait()
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _CHUNK_BYTES))
        log = self._log.read()
        if b"Timeout (" in log:
            return f"timed out after {timeout:g} s or more; {TIMEOUT_VARIABLE} sets the seconds"
        if any(sign in log for sign in (b"memory allocation", b"bad_alloc", b"MemoryError")):
            return cause_of(MemoryError())
        return f"crashed its reader (exit status {status}): it is damaged or needs too much memory"

    def close(self) -> None:
        self._process.kill()
        # Closing standard input flushes it, which fails if the subprocess has ended.
        with suppress(OSError), self._log, self._process:
            pass


class _Channel:
    """Exchanges pickled (kind, payload) messages over two pipes."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, kind: str, payload: object = None) -> None:
        # If the peer has ended, the next `receive` reports it.
        with suppress(OSError):
            self._outgoing.write(pickle.dumps((kind, payload)))
            self._outgoing.flush()

    def receive(self) -> tuple[str, Any]:
        try:
            kind, payload = pickle.load(self._incoming)
        except (EOFError, pickle.UnpicklingError):
            return "exit", None
        return kind, payload


_idle_processes: list[_ReaderProcess] = []
# In a subprocess, the timeout for the current input. Zero in any other process.
_timeout_seconds = 0.0
_parent_id = os.getppid()


def read_isolated(reader: Reader, source: Source) -> Iterator[Document | InputError]:
    """Yields what `reader(source)` yields in a subprocess, or an InputError if that ends."""
    timeout = _get_timeout()
    process, is_reusable = _acquire_process(), False
    try:
        process.channel.send("read", (reader, replace(source, stream=None), timeout))  # type: ignore[arg-type]
        while True:
            with _pause_timeout():
                kind, payload = process.channel.receive()
            if kind == "result":
                yield payload
            elif kind == "data":
                process.channel.send("data", source.stream.read1(_CHUNK_BYTES))
            elif kind == "log":
                logging.getLogger("timeloom").log(*payload)
            elif kind == "exit":
                yield source.error(process.describe_exit(timeout))
                return
            else:
                is_reusable = True
                if payload:
                    raise payload
                return
    finally:
        if is_reusable and len(_idle_processes) < _MAX_IDLE_PROCESSES:
            _idle_processes.append(process)
        else:
            process.close()


def start_idle_process() -> None:
    """Starts a subprocess ahead of its first input, unless one is idle."""
    _idle_processes.append(_acquire_process())


def reset_timeout() -> None:
    """Restarts the timeout. A slow reader calls this whenever it has made progress."""
    if _timeout_seconds:
        # A long scan would otherwise be read to its end after the parent was killed.
        if os.getppid() != _parent_id:
            os._exit(1)
        # This watchdog is a C thread, so it fires even if a library holds the GIL.
        faulthandler.dump_traceback_later(_timeout_seconds, exit=True)


@contextmanager
def _pause_timeout() -> Iterator[None]:
    """Time spent waiting for another process does not count."""
    if _timeout_seconds:
        faulthandler.cancel_dump_traceback_later()
    try:
        yield
    finally:
        reset_timeout()


def _get_timeout() -> float:
    value = os.environ.get(TIMEOUT_VARIABLE) or _DEFAULT_TIMEOUT_SECONDS
    with suppress(ValueError):
        if 0 < float(value) <= 10**6:
            return float(value)
    raise UsageError(f"{TIMEOUT_VARIABLE} is {value!r}: expected a number of seconds, such as 600")


def _acquire_process() -> _ReaderProcess:
    # `list.pop` is atomic, so no two threads get the same process.
    with suppress(IndexError):
        while not (process := _idle_processes.pop()).is_alive():
            process.close()
        return process
    return _ReaderProcess()


@atexit.register
def _close_idle_processes() -> None:
    while _idle_processes:
        _idle_processes.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle_processes.clear)


class _RemoteStream(io.RawIOBase):
    """The input's bytes, requested from the parent in chunks."""

    def __init__(self, channel: _Channel, timeout: float) -> None:
        self._channel, self._timeout, self._chunk = channel, timeout, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        global _timeout_seconds
        if not self._chunk:
            with _pause_timeout():
                self._channel.send("data")
                self._chunk = memoryview(self._channel.receive()[1])
                _timeout_seconds += self._timeout * len(self._chunk) / _TIMEOUT_UNIT_BYTES
        size = min(len(buffer), len(self._chunk))
        buffer[:size], self._chunk = self._chunk[:size], self._chunk[size:]
        return size


class _LogForwarder(logging.Handler):
    def __init__(self, channel: _Channel) -> None:
        super().__init__()
        self._channel = channel

    def emit(self, record: logging.LogRecord) -> None:
        with _pause_timeout():
            self._channel.send("log", (record.levelno, record.getMessage()))


def serve_requests() -> None:
    """The main loop of a subprocess. It returns when the parent closes the pipe."""
    global _timeout_seconds
    channel = _Channel(sys.stdin.buffer, os.fdopen(os.dup(1), "wb"))
    # What a library prints must not reach the channel.
    os.dup2(2, 1)
    logging.getLogger("timeloom").addHandler(_LogForwarder(channel))
    _set_resource_limits()
    while (request := channel.receive())[0] == "read":
        reader, source, _timeout_seconds = request[1]
        stream = io.BufferedReader(_RemoteStream(channel, _timeout_seconds))
        failure = None
        reset_timeout()
        try:
            for result in reader(replace(source, stream=stream)):
                with _pause_timeout():
                    channel.send("result", result)
        except (OSError, ImportError) as error:
            failure = error
        faulthandler.cancel_dump_traceback_later()
        channel.send("done", failure)


def _set_resource_limits() -> None:
    """Caps the memory where the platform allows it. A core dump would hold the user's text."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_DATA)
        if soft_limit == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, hard_limit))
