"""Checks a store against being killed, and measures what a second worker gains.

    python benchmarks/store.py kill ../shared/corpora/te3-silver/TE3-Silver-data
    python benchmarks/store.py workers ../shared/corpora/te3-silver/TE3-Silver-data

`kill` annotates the folder twice. `workers` is timed by the clock, so it needs two idle cores.
Each exits with 1 if its check fails.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from timing.measuring import peak_megabytes

KILLS = 3
MOST_MEGABYTES = 600
LEAST_GAIN = 1.7


def start(files, store, workers=1):
    command = [sys.executable, "-m", "timeloom", "annotate", *files, "-o", store]
    return subprocess.Popen([*command, "--workers", str(workers)], stderr=subprocess.DEVNULL)


def finish(process):
    """The peak memory, in MB, of the largest of a run's processes."""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"annotate ended with status {os.waitstatus_to_exitcode(status)}")
    return peak_megabytes(usage)


def query(store, sql):
    with closing(sqlite3.connect(store, timeout=60)) as database:
        return database.execute(sql).fetchall()


def stored(store):
    is_made = store.exists() and query(store, "SELECT 1 FROM sqlite_master")
    return query(store, "SELECT count(*) FROM documents")[0][0] if is_made else 0


def kill(files, folder):
    clean, killed = folder / "clean.db", folder / "killed.db"
    memory = finish(start(files, clean))
    total = stored(clean)
    for number in range(1, KILLS + 1):
        process = start(files, killed, workers=1 + number % 2)
        while stored(killed) < total * number / (KILLS + 1) and process.poll() is None:
            time.sleep(0.2)
        process.kill()
        if process.wait() >= 0:
            sys.exit("the run ended before it could be killed: give it more documents")
        print(f"killed at {stored(killed):,} of {total:,} documents", flush=True)
    memory = max(memory, finish(start(files, killed, workers=2)))
    everything = "SELECT * FROM documents ORDER BY file, position"
    equal = query(clean, everything) == query(killed, everything)
    print(f"equal to a clean run: {equal}; largest process: {memory:.0f} MB")
    return equal and memory < MOST_MEGABYTES


def workers(files, folder):
    seconds = []
    for count in (1, 2):
        began = time.perf_counter()
        memory = finish(start(files, folder / f"{count}.db", count))
        seconds.append(time.perf_counter() - began)
        print(f"--workers {count}: {seconds[-1]:.1f} s, largest process {memory:.0f} MB")
    print(f"{len(files):,} files; two are {seconds[0] / seconds[1]:.2f} times as fast as one")
    return seconds[0] / seconds[1] >= LEAST_GAIN


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("check", choices=["kill", "workers"])
    parser.add_argument("corpus", type=Path, help="a folder of TimeML files")
    parser.add_argument("--files", type=int, help="how many to use: by default all, or 700")
    options = parser.parse_args()
    check, usual = (kill, None) if options.check == "kill" else (workers, 700)
    chosen = sorted(options.corpus.rglob("*.tml"))[: options.files or usual]
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not check(chosen, Path(scratch)))
