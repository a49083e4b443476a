"""The store of the window, the terminal and the commands: one SQLite file.

A thread commits the changes, so that a slow disk never holds up a frame.
"""

import json
import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from ..records.documents import NewerError
from ..records.store import AFTER_ALL, Changes, Problem
from . import sqlite_file
from .sqlite_file import ROW

_IN_RANGE = "FROM texts WHERE key >= ? AND key < ?"


class Database:
    """A `Store`. A change is pending until it is on disk. One that fails is tried again with the next."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problems: list[Problem] = []
        self._pending: dict[str, str | None] = {}
        self._wanted = self._tried = 0
        self._has_failed = self._closing = False
        self._turn = threading.Condition()
        """Guards the above."""
        self._writer: sqlite3.Connection | None = None
        self._file: int | None = None
        """Which file the writer has open."""
        self._writing = threading.RLock()
        """Guards those two."""
        self._open_writer()
        self._open_reader()
        self._thread = threading.Thread(target=self._keep_writing, daemon=True)
        self._thread.start()

    def get(self, key: str) -> str | None:
        return dict(self._scan(key, key + " ", None)).get(key)

    def scan(self, prefix: str, limit: int | None = None) -> list[tuple[str, str]]:
        return self._scan(prefix, prefix + AFTER_ALL, limit)

    def count(self, prefix: str, before: str = AFTER_ALL) -> int:
        query = f"SELECT count(*) {_IN_RANGE} AND key NOT IN (SELECT value FROM json_each(?))"
        pending, rows = self._read(query, prefix, prefix + before, lambda pending: json.dumps(list(pending)))
        return (rows[0][0] if rows else 0) + sum(value is not None for value in pending.values())

    def write(self, changes: Changes) -> None:
        with self._turn:
            self._pending.update(changes)
            self._wanted += 1
            self._turn.notify_all()

    def flush(self) -> None:
        with self._turn:
            self._turn.wait_for(lambda: self._tried == self._wanted)

    def close(self) -> None:
        with self._turn:
            self._closing = True
            self.write({})  # One more try for all that has failed.
        self._thread.join()
        self._reader.close()
        self._close_writer()

    def _scan(self, start: str, end: str, limit: int | None) -> list[tuple[str, str]]:
        query = f"SELECT {ROW} {_IN_RANGE} ORDER BY key LIMIT ?"
        pending, rows = self._read(
            query, start, end, lambda pending: -1 if limit is None else limit + len(pending)
        )
        return sorted((key, value) for key, value in (dict(rows) | pending).items() if value is not None)[
            :limit
        ]

    def _read(
        self, query: str, start: str, end: str, last_value: Callable[[Changes], object]
    ) -> tuple[dict[str, str | None], list[Any]]:
        """The pending changes in a range of keys, and the rows of a query, which those lie over."""
        for _attempt in range(2):
            with self._turn:
                pending = {key: value for key, value in self._pending.items() if start <= key < end}
            if self._read_file != self._file:
                self._reader.close()
                self._open_reader()
            try:
                return pending, self._reader.execute(query, (start, end, last_value(pending))).fetchall()
            except sqlite3.Error as error:
                self._reader.close()
                self._deal_with(error)
                self._open_reader()
        return pending, []

    def _open_reader(self) -> None:
        """Of the file, or while that will not open, of a copy in memory."""
        with self._writing:
            self._read_file = self._file
            self._reader = sqlite_file.connect(self.path if self._writer else None)
            if not self._writer:
                self._reader.execute(sqlite_file.TABLE)
                _commit(self._reader, sqlite_file.salvage(self.path))

    def _open_writer(self) -> None:
        self._close_writer()
        try:
            self._connect_writer()
        except (OSError, sqlite3.Error, NewerError) as error:
            self._deal_with(error)

    def _connect_writer(self) -> None:
        self._writer = sqlite_file.open_for_writing(self.path)
        self._file = sqlite_file.identity(self.path)

    def _close_writer(self) -> None:
        if self._writer:
            self._writer.close()
        self._writer = self._file = None

    def _deal_with(self, error: Exception) -> None:
        if isinstance(error, NewerError):
            self._start_afresh("newer")
        elif sqlite_file.is_damage(error):
            self._start_afresh("damaged")
        else:
            self._fail(error)

    def _start_afresh(self, reason: Literal["damaged", "newer"]) -> None:
        """Set the file aside. What can still be read of a damaged one goes into the new one."""
        with self._writing:
            is_ours = self._file in (None, sqlite_file.identity(self.path))
            self._close_writer()
            try:
                if is_ours:
                    aside = sqlite_file.set_aside(self.path, reason)
                    self.problems.append(Problem(reason, str(aside)))
                    readable = sqlite_file.salvage(aside) if reason == "damaged" else {}
                    with self._turn:
                        self.write(readable | self._pending)
                self._connect_writer()
            except (OSError, sqlite3.Error, NewerError) as error:
                self._fail(error)

    def _fail(self, error: Exception) -> None:
        if not self._has_failed:
            self._has_failed = True
            self.problems.append(Problem("cannot_write", f"{self.path}: {error}"))

    def _keep_writing(self) -> None:
        while True:
            with self._turn:
                self._turn.wait_for(lambda: self._tried != self._wanted or self._closing)
                if self._tried == self._wanted:
                    return
                batch, wanted = dict(self._pending), self._wanted
            written = self._try_to_commit(batch)
            with self._turn:
                for key, value in batch.items() if written else ():
                    if self._pending[key] is value:
                        del self._pending[key]
                self._tried = wanted
                self._turn.notify_all()

    def _try_to_commit(self, batch: Changes) -> bool:
        with self._writing:
            # The disk may have room again, or another copy of the program may have set the file aside.
            if batch and (not self._writer or self._file != sqlite_file.identity(self.path)):
                self._open_writer()
            try:
                if self._writer:
                    _commit(self._writer, batch)
            except sqlite3.Error as error:
                self._deal_with(error)
                return False
            return self._writer is not None


def _commit(connection: sqlite3.Connection, batch: Changes) -> None:
    deleted = [(key,) for key, value in batch.items() if value is None]
    with connection:
        connection.executemany("DELETE FROM texts WHERE key = ?", deleted)
        connection.executemany(
            "REPLACE INTO texts VALUES (?, ?)", [row for row in batch.items() if row[1] is not None]
        )
