"""The file that a database writes to, and the files that come to lie beside it.

A damaged file is renamed, and a new one takes in its rows. While the file is a newer version's, an interim
one stands in for it, and is taken in the same way afterwards. Either can be cut off at any point, and is
finished at the next opening.
"""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...formats.documents import NewerError
from ..history import TOTALS_KEY
from ..recovery import SALVAGED
from ..store import Guard, Problem, now
from . import connections
from .connections import GET, is_damage

LOCK_WAIT_MS = 250
"""For one try at a commit."""


class Transaction(NamedTuple):
    changes: dict[str, str | None]
    guard: Guard | None


class DatabaseFile:
    """Its methods raise `OSError` and `sqlite3.Error`. One thread at a time may call them."""

    def __init__(self, home: Path, report: Callable[[Problem], None]) -> None:
        self.path = self._home = home
        self._interim = home.with_stem(f"{home.stem}-interim")
        self._report = report
        self.writer: sqlite3.Connection | None = None
        self.openings = 0
        """It goes up whenever the writer may have another file."""
        self._identity: int | None = None

    def open(self) -> None:
        try:
            self._connect()
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
            self.start_afresh()

    def close(self) -> None:
        if self.writer:
            self.writer.close()
        self.writer = None

    def start_afresh(self) -> None:
        """Set the file aside as damaged, unless another copy of the program has just done so."""
        self.close()
        if self._identity == _identity(self.path):
            self._report(Problem("damaged", str(_set_aside(self.path, f"{self.path.stem}-damaged"))))
        self._connect()

    def commit(self, batches: list[Transaction]) -> None:
        # The disk may have room again, or another copy may have set the file aside.
        if not self.writer or self._identity != _identity(self.path):
            self.open()
        try:
            self._commit(batches)
        except NewerError:
            self.open()
            self._commit(batches)
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
            self.start_afresh()
            self._commit(batches)

    def _commit(self, batches: Iterable[Transaction]) -> None:
        assert self.writer
        with self.writer as writer:
            writer.execute("BEGIN IMMEDIATE")
            if writer.execute("PRAGMA user_version").fetchone()[0] > connections.VERSION:
                raise NewerError
            for changes, guard in batches:
                if guard and not guard.allows(_value(writer, guard.key)):
                    continue
                deleted = [(key,) for key, value in changes.items() if value is None]
                written = [row for row in changes.items() if row[1] is not None]
                writer.executemany("DELETE FROM texts WHERE key = ?", deleted)
                writer.executemany("REPLACE INTO texts VALUES (?, ?)", written)

    def _connect(self) -> None:
        self.close()
        try:
            writer = self._open_at(self._home)
            if self._interim.exists():
                with suppress(PermissionError):  # On Windows, an older copy that still runs holds it.
                    _set_aside(self._interim, self._interim.stem)
        except NewerError:
            self._report(Problem("newer", str(self._home)))
            writer = self._open_at(self._interim)
        try:
            for other in not_taken_in(self.path, writer):
                _take_in(writer, other)
        except BaseException:
            writer.close()
            raise
        writer.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_MS}")
        self.writer, self._identity = writer, _identity(self.path)
        self.openings += 1

    def _open_at(self, path: Path) -> sqlite3.Connection:
        self.path, self._identity = path, _identity(path)
        return connections.open_for_writing(path)


def not_taken_in(path: Path, connection: sqlite3.Connection) -> Iterator[Path]:
    """The files beside a database whose rows it lacks, latest first. Version 1 set newer ones aside too."""
    pattern = re.compile(rf"{re.escape(path.stem)}-(damaged|interim|interim-damaged|newer)-(\d+)\.db")
    found = [match for other in path.parent.glob("*.db") if (match := pattern.fullmatch(other.name))]
    for match in sorted(found, key=lambda match: -int(match[2])):
        other = path.with_name(match[0])
        if _value(connection, SALVAGED + other.name) is None and not connections.is_newer(other):
            yield other


def _take_in(writer: sqlite3.Connection, other: Path) -> None:
    loss = str(now()) if "-damaged-" in other.name else ""
    with writer:
        writer.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", connections.salvage(other))
        writer.execute("DELETE FROM texts WHERE key = ?", (TOTALS_KEY,))
        writer.execute("REPLACE INTO texts VALUES (?, ?)", (SALVAGED + other.name, loss))


def _value(connection: sqlite3.Connection, key: str) -> str | None:
    return next((value for (value,) in connection.execute(GET, (key,)).fetchall()), None)


def _identity(path: Path) -> int | None:
    """It changes when the file is set aside and a new one takes its place."""
    with suppress(OSError):
        return path.stat().st_ino
    return None


def _set_aside(path: Path, stem: str) -> Path:
    """The log goes first, under a name that a second try would choose too, so a kill cannot part them."""
    aside = path.with_stem(f"{stem}-{path.stat().st_mtime_ns}")
    for ending in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{aside}{ending}")
    return aside
