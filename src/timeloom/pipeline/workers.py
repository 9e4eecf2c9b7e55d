"""Runs a function over a stream of texts, in one process or several, and keeps the order."""

import _thread
import atexit
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from timeloom.document import Document
from timeloom.errors import InputError, TimeloomError, cause_of

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future
    from multiprocessing.connection import Connection

Text = str | Document
Work = Callable[[Text], Document]
_Result = Document | InputError
_Guarded = Callable[[Text], _Result]
_Pending = deque[tuple[Text | None, "Future[_Result]"]]
_PENDING_PER_WORKER = 4
# Set in a worker once no more results are needed.
_cancelled = threading.Event()


def iter_results(
    work: Work, texts: Iterable[Text], workers: int, on_error: Callable[[InputError], None] | None
) -> Iterator[Document]:
    """Yields `work(text)` in order. With `on_error`, a text that fails is reported and skipped."""
    guarded = partial(_catch_errors, work) if on_error else work
    if workers == 1:
        results: Iterator[_Result] = map(guarded, texts)
    else:
        results = _map_in_processes(guarded, iter(texts), workers, retries=bool(on_error))
    for result in results:
        if isinstance(result, Document):
            yield result
        elif on_error:
            on_error(result)


def _catch_errors(work: Work, text: Text) -> _Result:
    try:
        return work(text)
    except InputError as error:
        return error
    except (TimeloomError, ImportError, OSError):  # These would fail every other text too.
        raise
    except Exception as error:
        failure = _make_error(text, cause_of(error))
        failure.__cause__ = error
        return failure


def _make_error(text: Text | None, cause: str) -> InputError:
    name = (isinstance(text, Document) and text.id) or "the text"
    return InputError(f"{name}: can't be annotated ({cause})")


def _map_in_processes(
    work: _Guarded, texts: Iterator[Text], workers: int, retries: bool
) -> Iterator[_Result]:
    """If a worker dies and `retries`, each pending text runs alone, so that only one fails."""
    from concurrent.futures import BrokenExecutor

    pending: _Pending = deque()
    while True:
        try:
            yield from _map_in_pool(work, texts, workers, pending)
            return
        except BrokenExecutor:
            if not retries:
                raise
        while pending:
            text, job = pending.popleft()
            try:
                if text is None or not isinstance(job.exception(), BrokenExecutor):
                    yield job.result()
                else:
                    yield from _map_in_pool(work, [text], 1, deque())
            except BrokenExecutor:
                yield _make_error(text, "its worker was killed, or ran out of memory")


def _map_in_pool(
    work: _Guarded, texts: Iterable[Text], workers: int, pending: _Pending
) -> Iterator[_Result]:
    """Reads only a little ahead, where `Executor.map` would consume the whole input at once."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import Pipe, get_context

    receiver, sender = Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, get_context("spawn"), partial(_start_watchdog, receiver))
    with ExitStack() as stack:
        for resource in (receiver, pool, sender):
            stack.enter_context(resource)
        # If this is abandoned in a cycle, the collector must not close the pool's pipes under it.
        stack.callback(atexit.unregister, atexit.register(stack.close))
        for pair in _submit_jobs(pool, work, texts):
            pending.append(pair)
            if len(pending) > workers * _PENDING_PER_WORKER:
                yield _pop_result(pending)
        while pending:
            yield _pop_result(pending)


def _pop_result(pending: _Pending) -> _Result:
    """A job that raises stays in `pending`."""
    result = pending[0][1].result()
    pending.popleft()
    return result


def _submit_jobs(
    pool: "Executor", work: _Guarded, texts: Iterable[Text]
) -> Iterator[tuple[Text | None, "Future[_Result]"]]:
    """An exception becomes a failed job, so that it is raised after the earlier results."""
    from concurrent.futures import Future

    unsubmitted = None
    try:
        for unsubmitted in texts:
            with _block_interrupts():
                job = pool.submit(_run_unless_cancelled, work, unsubmitted)
            text, unsubmitted = unsubmitted, None
            yield text, job
    except Exception as error:
        failed_job: Future[_Result] = Future()
        failed_job.set_exception(error)
        yield unsubmitted, failed_job


def _start_watchdog(pipe: "Connection") -> None:
    """Interrupts a worker's job when the pipe closes, and ends it if its parent was killed."""
    from multiprocessing import connection, parent_process

    def wait_for_parent() -> None:
        connection.wait([pipe])
        _cancelled.set()
        # Ending the process here could leave half a result in the pool's queue, and hang it.
        _thread.interrupt_main()
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=wait_for_parent, daemon=True).start()


def _run_unless_cancelled(work: _Guarded, text: Text) -> _Result:
    idle_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        if _cancelled.is_set():
            raise KeyboardInterrupt
        return work(text)
    finally:
        signal.signal(signal.SIGINT, idle_handler)


@contextmanager
def _block_interrupts() -> Iterator[None]:
    """Workers that start in this block inherit its mask, so only the parent handles Ctrl-C."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)
