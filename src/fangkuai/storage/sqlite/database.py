"""A `Store` in one SQLite file. A thread commits the changes, so that a slow disk never holds up a frame."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...formats.documents import NewerError
from ..store import AFTER_ALL, Changes, Guard, Problem, Status, Store
from . import connections, unsaved
from .connections import GET, ROW
from .file import DatabaseFile, Transaction, not_taken_in

RETRY_SECONDS = 1
LOCK_SECONDS = 10
"""A lock that another program holds for longer counts as a failure."""
CLOSING_SECONDS = 2
_FAILURES = (OSError, sqlite3.Error, NewerError)
_IN_RANGE = "FROM texts WHERE key >= ? AND key < ?"


class Database(Store):
    """A change is pending until it is on disk, and is tried again for as long as it fails."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._waiting: list[Transaction] = []
        self._pending: dict[str, str | None] = {}
        """All that is waiting or being committed, for reads to see."""
        self._status: Status = "saved"
        self._is_closing = False
        self._turn = threading.Condition()
        """Guards the above."""
        self._file = DatabaseFile(path, self._note)
        self._using_file = threading.RLock()
        self._locked_since: float | None = None
        try:
            self._file.open()
        except _FAILURES as error:
            self._fail(error)
        self._open_reader()
        self._left_over = unsaved.find(path)
        for batches in self._left_over.values():
            for batch in batches:
                self.write(*batch)
        self._thread = threading.Thread(target=self._keep_writing, daemon=True)
        self._thread.start()

    @property
    def status(self) -> Status:
        return self._status

    def get(self, key: str) -> str | None:
        with self._turn:
            if key in self._pending:
                return self._pending[key]
        return next((value for (value,) in self._query(GET, (key,))), None)

    def scan(self, prefix: str, limit: int | None = None, after: str = "") -> list[tuple[str, str]]:
        start, end = max(prefix, after + "\0" if after else ""), prefix + AFTER_ALL
        pending = self._pending_in(start, end)
        most = -1 if limit is None else limit + len(pending)
        rows = self._query(f"SELECT {ROW} {_IN_RANGE} ORDER BY key LIMIT ?", (start, end, most))
        # A damaged index can give rows from outside the range, and a walk must not go round for ever.
        found = {key: value for key, value in rows if key and start <= key < end} | pending
        return sorted((key, value) for key, value in found.items() if value is not None)[:limit]

    def count(self, prefix: str, before: str = AFTER_ALL) -> int:
        start, end = prefix, prefix + before
        query, values = f"SELECT count(*) {_IN_RANGE}", [start, end]
        if pending := self._pending_in(start, end):
            query += " AND key NOT IN (SELECT value FROM json_each(?))"
            values.append(json.dumps(list(pending)))
        stored: int = sum(count for (count,) in self._query(query, values))
        return stored + sum(value is not None for value in pending.values())

    def write(self, changes: Changes, guard: Guard | None = None) -> None:
        if changes and self.allows(guard):
            with self._turn:
                self._enqueue(Transaction(dict(changes), guard))
                self._status = "saving"
                self._turn.notify_all()

    def flush(self, seconds: float) -> None:
        with self._turn:
            self._turn.wait_for(lambda: self._status != "saving", seconds)

    def check(self) -> None:
        self.read_failure = Problem("newer", str(self.path)) if self._file.path != self.path else None
        self._reader.close()
        self._open_reader()
        if self._query("PRAGMA integrity_check(1)", ()) not in ([], [("ok",)]):
            self._recover(sqlite3.DatabaseError("it is damaged"))

    def close(self) -> None:
        """What cannot be committed is left beside the file, for the next start."""
        self.flush(CLOSING_SECONDS)
        with self._turn:
            self._is_closing = True
            self._turn.notify_all()
        self._thread.join()
        if self._waiting:
            try:
                unsaved.leave(self.path, self._waiting)
                self._forget_left_over()
            except OSError as error:
                self.report(Problem("cannot_write", f"{self.path.parent}: {error.strerror}"))
        self._reader.close()
        self._file.close()

    def _pending_in(self, start: str, end: str) -> dict[str, str | None]:
        with self._turn:
            return {key: value for key, value in self._pending.items() if start <= key < end}

    def _query(self, query: str, values: Sequence[object]) -> list[Any]:
        for _attempt in range(2):
            if self._reader_opening != self._file.openings:
                self._reader.close()
                self._open_reader()
            try:
                return self._reader.execute(query, values).fetchall()
            except sqlite3.Error as error:
                self._recover(error)
        return []

    def _recover(self, error: sqlite3.Error) -> None:
        """From a read that failed."""
        self._reader.close()
        try:
            if not connections.is_damage(error):
                raise error
            with self._using_file:
                if self._reader_opening == self._file.openings:
                    self._file.start_afresh()
        except _FAILURES:
            self._note(Problem("cannot_read", f"{self.path}: {error}"))
        self._open_reader()

    def _open_reader(self) -> None:
        with self._using_file:
            self._reader_opening, path = self._file.openings, self._file.path
        self._reader, gap = _reader_of(path)
        with suppress(sqlite3.Error):  # The next query meets the same.
            if not (gap or self._file.writer) and (other := next(not_taken_in(path, self._reader), None)):
                gap = f"{other} has not been taken in yet"
        if gap:
            self._note(Problem("cannot_read", f"{path}: {gap}"))

    def _note(self, problem: Problem) -> None:
        """A reason that reads do not give all that was stored."""
        self.read_failure = problem
        self.report(problem)

    def _fail(self, error: Exception) -> Status:
        if connections.is_lock(error):
            self._locked_since = self._locked_since or time.monotonic()
            if time.monotonic() - self._locked_since < LOCK_SECONDS:
                return "saving"
        self.report(Problem("cannot_write", f"{self.path}: {error}"))
        return "failed"

    def _enqueue(self, batch: Transaction) -> None:
        """Batches are joined where they can be, so that they do not pile up while the disk is full."""
        self._pending |= batch.changes
        if self._waiting and self._waiting[-1].guard == batch.guard:
            self._waiting[-1].changes.update(batch.changes)
        else:
            self._waiting.append(batch)

    def _keep_writing(self) -> None:
        is_last_try = False
        while not is_last_try:
            with self._turn:
                timeout = RETRY_SECONDS if self._waiting else None
                self._turn.wait_for(lambda: self._status == "saving" or self._is_closing, timeout)
                taken, self._waiting, is_last_try = self._waiting, [], self._is_closing
            outcome = self._commit(taken) if taken else "saved"
            with self._turn:
                later, self._waiting, self._pending = self._waiting, [], {}
                for batch in later if outcome == "saved" else taken + later:
                    self._enqueue(batch)
                self._status = "saving" if later else outcome
                self._turn.notify_all()

    def _commit(self, batches: list[Transaction]) -> Status:
        try:
            with self._using_file:
                self._file.commit(batches)
        except _FAILURES as error:
            return self._fail(error)
        self._locked_since = None
        self._forget_left_over()
        return "saved"

    def _forget_left_over(self) -> None:
        while self._left_over:
            with suppress(OSError):
                self._left_over.popitem()[0].unlink()


def _reader_of(path: Path) -> tuple[sqlite3.Connection, str]:
    """The best connection that there is, and why it does not show everything, if it does not."""
    failure = ""
    for flags in (connections.READ_ONLY, connections.AS_IT_LIES):
        try:
            reader = connections.connect(path, flags)
            reader.execute("SELECT 1 FROM texts LIMIT 0")
            return reader, failure if _has_log(path) else ""
        except sqlite3.Error as error:
            failure = str(error)
    return connections.empty(), failure if os.path.lexists(path) else ""


def _has_log(path: Path) -> bool:
    with suppress(OSError):
        return Path(f"{path}-wal").stat().st_size > 0
    return False
