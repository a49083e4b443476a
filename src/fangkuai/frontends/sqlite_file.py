"""The database as a file: opening it, and what to do when it is damaged or from a newer version."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from ..records.documents import NewerError

VERSION = 1
BUSY_SECONDS = 10
"""How long to wait while another copy of the program writes."""
TABLE = "CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, value TEXT NOT NULL)"
ROW = "CAST(key AS TEXT), ifnull(CAST(value AS TEXT), '')"
"""Damage can change a value's type, and must then show as text that will not open."""


def connect(path: Path | None, flags: str = "") -> sqlite3.Connection:
    """With no path, to a database in memory."""
    target = f"{path.absolute().as_uri()}?{flags}" if path else ":memory:"
    connection = sqlite3.connect(target, timeout=BUSY_SECONDS, check_same_thread=False, uri=True)
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Make the file if there is none. One that is damaged or newer raises, and stays untouched."""
    path.parent.mkdir(parents=True, exist_ok=True)
    version = 0
    if path.exists():
        with closing(connect(path, "mode=ro")) as probe:
            version = probe.execute("PRAGMA user_version").fetchone()[0]
            tables = probe.execute("SELECT name FROM sqlite_master").fetchall()
        if version > VERSION:
            raise NewerError
        if version and ("texts",) not in tables:
            raise sqlite3.DatabaseError("its table is missing")
    connection = connect(path)
    connection.execute("PRAGMA synchronous = FULL")
    if not version:
        with suppress(sqlite3.OperationalError):  # Another copy is making the same file, and sets it.
            connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(TABLE)
        connection.execute(f"PRAGMA user_version = {VERSION}")
    return connection


def is_damage(error: Exception) -> bool:
    """Python raises this very class for a corrupt file, and subclasses for a full disk or a lock."""
    return type(error) is sqlite3.DatabaseError or "unsupported file format" in str(error)


def identity(path: Path) -> int | None:
    """It changes when the file is set aside and a new one takes its place."""
    with suppress(OSError):
        return path.stat().st_ino
    return None


def set_aside(path: Path, reason: str) -> Path:
    aside = path.with_name(f"{path.stem}-{reason}-{time.time_ns()}{path.suffix}")
    for ending in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{aside}{ending}")
    return aside


def salvage(path: Path) -> dict[str, str]:
    """The rows that a file still gives, with no need to write to it or beside it."""
    rows: dict[str, str] = {}
    # Only the first way sees the changes in the log beside the file, but it needs room on the disk.
    for flags in ("mode=ro", "mode=ro&immutable=1"):
        with suppress(sqlite3.Error), closing(connect(path, flags)) as old:
            old.execute("PRAGMA writable_schema = ON")  # It also makes SQLite read a file that was cut short.
            rows = rows or _readable_rows(old)
    return rows


def _readable_rows(old: sqlite3.Connection) -> dict[str, str]:
    """At each bad page, leap ever further until reading works again."""
    rows: dict[str, str] = {}
    last = leap = 0
    while leap < 2**40:
        query = f"SELECT rowid, {ROW} FROM texts WHERE rowid > ? AND key NOT NULL ORDER BY rowid LIMIT 1"
        try:
            row = old.execute(query, (last + leap,)).fetchone()
        except sqlite3.Error:
            leap += 1 + leap // 8
            continue
        if row is None or row[0] <= last:
            break
        last, leap, rows[row[1]] = row[0], 0, row[2]
    return rows
