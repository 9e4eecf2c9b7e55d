"""A SQLite file of annotated documents, written in one transaction for each document."""

import json
import logging
import os
import re
import sqlite3
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from timeloom.document import Document
from timeloom.errors import InputError, TimeloomError, UsageError
from timeloom.formats import jsonl
from timeloom.formats.checks import FormatError
from timeloom.formats.database import Database, open_for_reading, use_write_ahead_log
from timeloom.formats.inventory import Inventory, may_exist
from timeloom.formats.reading import STANDARD_STREAM, escape_file_name
from timeloom.formats.source import Source

STORE_FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"TmLm")
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS documents (
    file TEXT NOT NULL, position INTEGER NOT NULL, id TEXT NOT NULL,
    digest TEXT NOT NULL, document TEXT NOT NULL, PRIMARY KEY (file, digest));
CREATE INDEX IF NOT EXISTS by_id ON documents (file, id);
CREATE INDEX IF NOT EXISTS in_order ON documents (replace(file, '/', char(1)), position);
CREATE VIEW IF NOT EXISTS events AS
    SELECT file, documents.id AS document, json_extract(value, '$.id') AS id,
        json_extract(value, '$.text') AS text, json_extract(value, '$.status') AS status,
        json_extract(value, '$.when') AS value, json_extract(value, '$.earliest') AS earliest,
        json_extract(value, '$.latest') AS latest
    FROM documents, json_each(documents.document, '$.events');
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {STORE_FORMAT};
COMMIT;
"""
# The symbolic links by which input directories reach files. Older stores get it when updated.
_LINKS_SCHEMA = "CREATE TABLE IF NOT EXISTS links (link TEXT PRIMARY KEY, file TEXT NOT NULL)"
_ESCAPED_BYTE = re.compile(r"\\x([89a-f][0-9a-f])")
_IS_STALE = """NOT EXISTS (
    SELECT 1 FROM seen WHERE seen.file = documents.file AND seen.digest = documents.digest)"""
_IS_IN_PARTS = """EXISTS (
    SELECT 1 FROM json_each(?) WHERE instr(json_extract(documents.document, '$.origin'), value))"""
_CONTENT = "json_extract(document, '$.text', '$.date', '$.author')"


class _Key(NamedTuple):
    """`digest` hashes the unannotated document and the annotation settings."""

    file: str
    position: int
    id: str
    digest: str


def read(source: Source) -> Iterator[Document | InputError]:
    """Yields the store's documents, in the order of their files."""
    if source.path is None:
        raise source.error("is a store, which is read only from a file")
    try:
        with closing(open_for_reading(source.path)) as database:
            if not _is_store(database):
                raise FormatError("is empty")
            for id, line in _iter_lines(database):
                try:
                    yield jsonl.decode(line, id)
                except FormatError as error:
                    yield source.error(f"document {id}: {error}")
    except sqlite3.Error as error:
        raise FormatError(f"can't be read as a store: {error}") from None


def _iter_lines(database: Database) -> Iterator[tuple[str, str]]:
    """Runs one query for each document, because an open cursor would block every writer."""
    keys = "SELECT file, digest, id FROM documents ORDER BY replace(file, '/', char(1)), position"
    select = "SELECT id, document FROM documents WHERE file = ? AND"
    for file, digest, id in database.execute(keys).fetchall():
        rows = database.execute(f"{select} digest = ?", (file, digest)).fetchall()
        # A writer has replaced or removed it meanwhile.
        yield from rows or database.execute(f"{select} id = ? LIMIT 1", (file, id)).fetchall()


@contextmanager
def open_store(path: Path) -> Iterator["Store"]:
    """Opens the store at `path`, and creates it if it does not exist."""
    try:
        with ExitStack() as stack:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                database = stack.enter_context(closing(Database(path)))
                is_new = not _is_store(database)
            except (OSError, sqlite3.Error, FormatError) as error:
                raise UsageError(f"can't use {path} as a store: {error}") from None
            stack.enter_context(use_write_ahead_log(database))
            if is_new:
                database.executescript(_SCHEMA)
            yield Store(database, path.parent)
    except sqlite3.Error as error:
        raise TimeloomError(f"can't write {path}: {error}") from None


class Store:
    """An open store. `counts` has how many documents were written, unchanged and removed."""

    def __init__(self, database: sqlite3.Connection, directory: Path) -> None:
        self._database, self._directory = database, os.path.realpath(directory)
        self._positions: Counter[str] = Counter()
        self.counts: Counter[str] = Counter()
        database.execute("CREATE TEMP TABLE seen (file, digest, PRIMARY KEY (file, digest))")

    def update(
        self,
        pairs: Iterable[tuple[Path | None, Document]],
        annotate: Callable[[Iterable[Document]], Iterable[Document]] = iter,
        settings: bytes = b"",
        inventory: Inventory | None = None,
    ) -> Iterator[Document]:
        """Annotates, stores and yields each new or changed document, then removes stale ones.

        `pairs` has each document with its file. `annotate` keeps the order and may skip documents.
        """
        pending: deque[tuple[_Key, str]] = deque()

        def iter_changed() -> Iterator[Document]:
            for file, document in pairs:
                key = self._make_key(file, document, settings)
                if self._mark_seen(key):
                    self.counts["unchanged"] += 1
                else:
                    pending.append((key, document.text))
                    yield document

        for document in annotate(iter_changed()):
            key, text = pending.popleft()
            while (key.id, text) != (document.id, document.text):
                key, text = pending.popleft()
            self._insert_document(key, document)
            yield document
        self._remove_stale(inventory or Inventory())
        self._remove_renamed()

    def _get_name(self, path: str | Path) -> str:
        """Names are relative, so that a directory can move together with its store."""
        return escape_file_name(os.path.relpath(path, self._directory)).replace(os.sep, "/")

    def _get_path(self, name: str) -> Path:
        path = Path(os.path.normpath(Path(self._directory, name)))
        if os.path.lexists(path):
            return path
        # Reverses `escape_file_name`.
        return Path(_ESCAPED_BYTE.sub(lambda match: chr(0xDC00 + int(match[1], 16)), str(path)))

    def _make_key(self, file: Path | None, document: Document, settings: bytes) -> _Key:
        name = self._get_name(os.path.realpath(file)) if file else ""
        self._positions[name] += 1
        digest = sha256(settings + jsonl.encode(document)).hexdigest()
        return _Key(name, self._positions[name], document.id, digest)

    def _mark_seen(self, key: _Key) -> bool:
        """Records that the input still has a document, and returns whether the store has it."""
        condition, values = "WHERE file = :file AND digest = :digest", key._asdict()
        with self._database as database:
            database.execute("INSERT OR IGNORE INTO seen VALUES (:file, :digest)", values)
            row = database.execute(f"SELECT position FROM documents {condition}", values).fetchone()
            if row and row[0] != key.position:
                database.execute(f"UPDATE documents SET position = :position {condition}", values)
        return row is not None

    def _insert_document(self, key: _Key, document: Document) -> None:
        with self._database as database:
            database.execute(
                f"DELETE FROM documents WHERE file = ? AND id = ? AND id != '' AND {_IS_STALE}",
                (key.file, key.id),
            )
            row = (*key, jsonl.encode(document).decode().rstrip("\n"))
            database.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)", row)
        self.counts["written"] += 1

    def _list_files(self) -> list[str]:
        rows = self._database.execute("SELECT DISTINCT file FROM documents WHERE file != ''")
        return [file for (file,) in rows]

    def _remove_stale(self, inventory: Inventory) -> None:
        """Removes the documents that are no longer in a file, or whose file has been removed."""
        files = {
            file: self._get_name(os.path.realpath(file))
            for file in inventory.files
            if file != STANDARD_STREAM
        }
        failed_parts = {files.get(file): parts for file, parts in inventory.failed_parts.items()}
        names = {*files.values(), *filter(None, self._positions)}
        names.update(n for n in self._list_files() if inventory.is_removed(self._get_path(n)))
        links = {
            self._get_name(path): name
            for file, name in files.items()
            if (path := inventory.get_link_path(file))
        }
        with self._database as database:
            database.execute(_LINKS_SCHEMA)
            for link, name in database.execute("SELECT link, file FROM links").fetchall():
                if links.get(link, name) != name or inventory.is_removed(self._get_path(link)):
                    names.add(name)
                    database.execute("DELETE FROM links WHERE link = ?", (link,))
            for row in links.items():
                database.execute("INSERT OR REPLACE INTO links VALUES (?, ?)", row)
            for name in names:
                parts = failed_parts.get(name, set())
                if "" in parts or (parts and name not in self._positions):
                    continue
                self.counts["removed"] += database.execute(
                    f"DELETE FROM documents WHERE file = ? AND {_IS_STALE} AND NOT {_IS_IN_PARTS}",
                    (name, json.dumps(list(parts))),
                ).rowcount

    def _remove_renamed(self) -> None:
        """Removes any other missing file if the files just read have all its texts."""
        missing = [name for name in self._list_files() if not may_exist(self._get_path(name))]
        if not missing:
            return
        select, kept = f"SELECT {_CONTENT} FROM documents WHERE", []
        with self._database as database:
            current = set(map(hash, database.execute(f"{select} file != '' AND NOT {_IS_STALE}")))
            for name in missing:
                if current.issuperset(map(hash, database.execute(f"{select} file = ?", (name,)))):
                    cursor = database.execute("DELETE FROM documents WHERE file = ?", (name,))
                    self.counts["removed"] += cursor.rowcount
                else:
                    kept.append(name)
        if kept:
            logging.getLogger("timeloom").warning(
                "the store keeps the documents of %d missing files, such as %s; "
                "to remove them, annotate their directory",
                len(kept),
                kept[0],
            )


def _is_store(database: sqlite3.Connection) -> bool:
    """Returns False for an empty database. Raises FormatError for another application's."""
    # One query, or another writer could make the store between two of them.
    application, version, tables = database.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchall()[0]
    if tables and application != _APPLICATION_ID:
        raise FormatError("is a SQLite database that Timeloom did not make")
    if tables and version != STORE_FORMAT:
        raise FormatError(f"is in store format {version}, and this version reads {STORE_FORMAT}")
    return bool(tables)
