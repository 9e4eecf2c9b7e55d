"""CPU time and memory, of this process and of others."""

import logging
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context


def tree_seconds() -> float:
    """The CPU time of this process and of all that it started, whether they still run or not."""
    import psutil  # The bench extra has it, and nothing else here needs it.

    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = time.process_time() + ended.ru_utime + ended.ru_stime
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            own = child.cpu_times()
            seconds += own.user + own.system + own.children_user + own.children_system
    return seconds


def peak_megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def new_process() -> ProcessPoolExecutor:
    """A Python with its own caches, heap and children, which no other measurement has touched."""
    # Each export to a calendar would warn of the rows that it has no place for.
    return ProcessPoolExecutor(1, get_context("spawn"), logging.disable, (logging.WARNING,))
