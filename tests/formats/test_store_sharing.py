"""A store that several programs use at once."""

import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from timeloom import Document, TimeloomError, read, write
from timeloom.formats import database


def documents(ids, text="She left."):
    return [Document(id=str(id), text=text) for id in ids]


@pytest.fixture
def store(tmp_path):
    write(documents("abc"), path := tmp_path / "case.db")
    return path


def test_writers_that_start_together_lose_nothing(tmp_path):
    for path in (tmp_path / f"{attempt}.db" for attempt in range(5)):
        with ThreadPoolExecutor(4) as pool:
            jobs = [pool.submit(write, documents(range(n, 40, 4)), path) for n in range(4)]
        assert [job.result() for job in jobs] == [None] * 4
        assert sorted(int(each.id) for each in read(path)) == list(range(40))


def test_a_slow_reader_keeps_no_writer_out(store, monkeypatch):
    monkeypatch.setattr(database, "LOCK_TIMEOUT_SECONDS", 0)
    reading = read(store)
    assert next(reading).id == "a"
    write(documents("b", "She came."), store)
    assert [(each.id, each.text) for each in reading] == [("b", "She came."), ("c", "She left.")]


def test_a_reader_sees_what_is_written_so_far_and_leaves_the_writer_its_lock(store):
    def arriving():
        yield from documents("d")
        assert len(list(read(store))) == 4
        # If it found no lock, another program would delete the log that we go on writing to.
        code = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute('PRAGMA user_version')"
        subprocess.run([sys.executable, "-c", code, store], check=True)
        assert Path(f"{store}-wal").exists()
        yield from documents("e")

    write(arriving(), store)
    assert sorted(each.id for each in read(store)) == list("abcde")


def test_a_store_that_stays_locked_is_named(store, monkeypatch):
    monkeypatch.setattr(database, "LOCK_TIMEOUT_SECONDS", 0)
    with closing(sqlite3.connect(store)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(TimeloomError, match=r"case\.db: database is locked"):
            write(documents("d"), store)


def test_an_interrupted_writer_leaves_a_plain_file(store):
    def arriving():
        yield from documents("d")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(arriving(), store)
    with closing(sqlite3.connect(store)) as other:
        assert other.execute("PRAGMA journal_mode").fetchone() == ("delete",)


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_a_read_only_folder(mode):
    code = """
import os, sys, timeloom, urllib.parse  # Another user may be unable to read Python's modules.
list(timeloom.read(sys.argv[2]))
if os.getuid() == 0:  # For root, nothing is read-only.
    os.setuid(65534)
print(*(each.id for each in timeloom.read(sys.argv[1])))
"""
    with tempfile.TemporaryDirectory() as folder:
        write(documents("ab"), path := Path(folder, "a ?#.db"))
        write(documents("c"), first := Path(folder, "first.db"))
        with closing(sqlite3.connect(path)) as other:
            other.execute(f"PRAGMA journal_mode = {mode}")
        path.chmod(0o444)
        Path(folder).chmod(0o555)
        printed = subprocess.check_output([sys.executable, "-c", code, path, first], text=True)
    assert printed == "a b\n"
