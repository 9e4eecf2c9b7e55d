"""A SQLite file that other programs may be using, or that may lie in a read-only directory."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

LOCK_TIMEOUT_SECONDS = 60.0
# SQLite's own busy timeout cannot be interrupted by Ctrl-C.
_BUSY_TIMEOUT_SECONDS = 0.5


class Database(sqlite3.Connection):
    """Retries on a lock, also where SQLite does not, as on a change of journal mode."""

    def __init__(self, address: str | Path, uri: bool = False) -> None:
        # A transaction that reads first fails at once if another program writes meanwhile.
        super().__init__(
            address, timeout=_BUSY_TIMEOUT_SECONDS, isolation_level="IMMEDIATE", uri=uri
        )

    def execute(self, *statement: Any) -> sqlite3.Cursor:
        return _retry_while_locked(super().execute, *statement)

    def executescript(self, script: str, /) -> sqlite3.Cursor:
        return _retry_while_locked(super().executescript, script)


def open_for_reading(path: Path) -> Database:
    """Opens `path`, and recovers a killed writer's log if the directory is writable."""
    directory = (real := path.resolve()).parent
    has_log = any(Path(f"{real}-{name}").exists() for name in ("wal", "journal"))
    database = Database(path)
    try:
        database.execute("PRAGMA schema_version")
    except sqlite3.Error:
        database.close()
        if has_log or os.access(directory, os.W_OK):
            raise
        # A file that expects a log, in a directory where none can be made.
        return Database(f"{real.as_uri()}?immutable=1", uri=True)
    return database


@contextmanager
def use_write_ahead_log(database: Database) -> Iterator[None]:
    """The write-ahead log makes commits cheap, and allows concurrent readers."""
    database.execute("PRAGMA journal_mode = WAL")
    try:
        database.execute("PRAGMA synchronous = NORMAL")
        yield
    finally:
        # Makes the file readable in a read-only directory. Fails if others are connected.
        with suppress(sqlite3.Error), closing(database.cursor()) as cursor:
            cursor.execute("PRAGMA journal_mode = DELETE")


def _retry_while_locked(run: Callable[..., sqlite3.Cursor], *arguments: object) -> sqlite3.Cursor:
    deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
    while True:
        try:
            return run(*arguments)
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
