"""The store of the window, the terminal and the commands: one SQLite file.

A thread commits the changes, so that a slow disk never holds up a frame.
"""

import sqlite3
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Literal

from ..records.store import AFTER_ALL, Changes, Problem

VERSION = 1
BUSY_SECONDS = 10
"""How long to wait while another copy of the program writes."""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, None)


class Database:
    """A `Store`. Changes that cannot be written stay in memory, and are tried again with the next."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problems: list[Problem] = []
        self._pending: dict[str, str | None] = {}
        self._wanted = self._tried = 0
        self._has_failed = self._closing = False
        self._turn = threading.Condition()
        self._writing = threading.Lock()
        self._damaged = False
        self._open()
        self._thread = threading.Thread(target=self._keep_writing, daemon=True)
        self._thread.start()

    def get(self, key: str) -> str | None:
        with self._turn:
            if key in self._pending:
                return self._pending[key]
        rows = self._read("SELECT value FROM texts WHERE key = ?", key)
        return rows[0][0] if rows else None

    def scan(self, prefix: str, limit: int | None = None) -> list[tuple[str, str]]:
        with self._turn:
            pending = {key: value for key, value in self._pending.items() if key.startswith(prefix)}
        query = "SELECT key, value FROM texts WHERE key >= ? AND key < ? ORDER BY key LIMIT ?"
        rows = self._read(query, prefix, prefix + AFTER_ALL, -1 if limit is None else limit + len(pending))
        merged = dict(rows) | pending
        return sorted((key, value) for key, value in merged.items() if value is not None)[:limit]

    def count(self, prefix: str, before: str = AFTER_ALL) -> int:
        self.flush()
        rows = self._read("SELECT count(*) FROM texts WHERE key >= ? AND key < ?", prefix, prefix + before)
        return rows[0][0] if rows else 0

    def write(self, changes: Changes) -> None:
        with self._turn:
            self._pending.update(changes)
            self._wanted += 1
            self._turn.notify_all()

    def flush(self) -> None:
        with self._turn:
            self._turn.wait_for(lambda: self._tried == self._wanted)
        if self._damaged:
            self._start_afresh()

    def close(self) -> None:
        self.flush()
        with self._turn:
            self._closing = True
            self._turn.notify_all()
        self._thread.join()
        self._disconnect()

    def _connect(self, target: str) -> sqlite3.Connection:
        return sqlite3.connect(target, timeout=BUSY_SECONDS, check_same_thread=False, uri=True)

    def _disconnect(self) -> None:
        self._reader.close()
        self._writer.close()

    def _open(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self._stored_version() > VERSION:
                self._set_aside("newer")
            self._prepare(self.path.absolute().as_uri())
        except (OSError, sqlite3.Error) as error:
            if _is_damage(error) and not self.problems:
                self._recover()
            else:
                self._fail(error)
                self._work_in_memory()

    def _stored_version(self) -> int:
        """Read-only, so that a file that is not ours to change stays untouched."""
        if not self.path.exists():
            return 0
        with closing(self._connect(f"{self.path.absolute().as_uri()}?mode=ro")) as connection:
            connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
            return int(connection.execute("PRAGMA user_version").fetchone()[0])

    def _prepare(self, target: str) -> None:
        self._writer = self._connect(target)
        if self._writer.execute("PRAGMA user_version").fetchone()[0] == 0:
            with suppress(sqlite3.OperationalError):  # Another copy is making the same file, and sets it.
                self._writer.execute("PRAGMA journal_mode = WAL")
            self._writer.execute(
                "CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, value TEXT NOT NULL)"
            )
            self._writer.execute(f"PRAGMA user_version = {VERSION}")
        self._writer.execute("PRAGMA synchronous = FULL")
        self._reader = self._connect(target)

    def _work_in_memory(self) -> None:
        self._writer = self._reader = self._connect(":memory:")
        self._writer.execute("CREATE TABLE texts (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
        self._commit(_salvage(self.path))

    def _set_aside(self, kind: Literal["damaged", "newer"]) -> Path:
        aside = self.path.with_name(f"{self.path.stem}-{kind}-{time.time_ns()}{self.path.suffix}")
        for ending in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                Path(f"{self.path}{ending}").rename(f"{aside}{ending}")
        self.problems.append(Problem(kind, str(aside)))
        return aside

    def _recover(self) -> None:
        """Set a damaged file aside, and start a new one with whatever can still be read from it."""
        try:
            readable = _salvage(self._set_aside("damaged"))
            self._prepare(self.path.absolute().as_uri())
            self._commit(readable)
        except (OSError, sqlite3.Error) as error:
            self._fail(error)
            self._work_in_memory()

    def _start_afresh(self) -> None:
        with self._writing:
            self._damaged = False
            self._disconnect()
            self._recover()
        self.write({})

    def _read(self, query: str, *values: object) -> list[Any]:
        if self._damaged:
            self._start_afresh()
        try:
            return self._reader.execute(query, values).fetchall()
        except sqlite3.Error as error:
            if not _is_damage(error):
                self._fail(error)
                return []
            self._start_afresh()
            return self._reader.execute(query, values).fetchall()

    def _keep_writing(self) -> None:
        while True:
            with self._turn:
                self._turn.wait_for(lambda: self._tried != self._wanted or self._closing)
                if self._tried == self._wanted:
                    return
                batch, wanted = dict(self._pending), self._wanted
            with self._writing:
                try:
                    self._commit(batch)
                except sqlite3.Error as error:
                    batch = {}
                    if _is_damage(error):
                        self._damaged = True
                    else:
                        self._fail(error)
            with self._turn:
                for key, value in batch.items():
                    if self._pending[key] is value:
                        del self._pending[key]
                self._tried = wanted
                self._turn.notify_all()

    def _commit(self, batch: Changes) -> None:
        with self._writer as connection:
            connection.executemany(
                "DELETE FROM texts WHERE key = ?", [(k,) for k, v in batch.items() if v is None]
            )
            connection.executemany(
                "REPLACE INTO texts VALUES (?, ?)", [i for i in batch.items() if i[1] is not None]
            )

    def _fail(self, error: Exception) -> None:
        if not self._has_failed:
            self._has_failed = True
            self.problems.append(Problem("cannot_write", f"{self.path}: {error}"))


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", None)
    return isinstance(error, sqlite3.Error) and (code and code & 0xFF) in _DAMAGE


def _salvage(path: Path) -> dict[str, str]:
    """The rows that a file still gives, read from each end up to the damage. The file is not changed."""
    rows: dict[str, str] = {}
    flags = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    for order in ("ASC", "DESC"):
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?{flags}", uri=True)) as old,
        ):
            old.execute("PRAGMA writable_schema = ON")  # It also makes SQLite read a file that was cut short.
            for key, value in old.execute(f"SELECT key, value FROM texts ORDER BY rowid {order}"):
                if isinstance(key, str) and isinstance(value, str):
                    rows[key] = value
    return rows
