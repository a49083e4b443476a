"""Opening a database, and reading what is left of a damaged one."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path, PurePath

from ...formats.documents import NewerError

VERSION = 1
TABLE = "CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, value TEXT NOT NULL)"
VALUE = "ifnull(CAST(value AS TEXT), '')"
"""Damage can change a value's type, and must then show as text that will not open."""
ROW = f"CAST(key AS TEXT), {VALUE}"
GET = f"SELECT {VALUE} FROM texts WHERE key = ?"
OPENING_SECONDS = 2
"""How long to wait for another copy that is making or recovering the file."""
READ_ONLY, AS_IT_LIES = "mode=ro", "mode=ro&immutable=1"
"""Only the first sees the changes in the log beside the file, but it needs room on the disk."""
LAST_ROW = 2**40


def uri(path: PurePath) -> str:
    r"""SQLite takes no host, so the server of a path such as \\server\share must stay in the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def connect(path: Path, flags: str = "") -> sqlite3.Connection:
    target = f"{uri(path.absolute())}?{flags}"
    connection = sqlite3.connect(target, OPENING_SECONDS, check_same_thread=False, uri=True)
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def empty() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.execute(TABLE)
    return connection


def version_of(connection: sqlite3.Connection) -> int:
    """0 for a file that is still empty. Raises if it is damaged or newer."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    tables = connection.execute("SELECT name FROM sqlite_master").fetchall()
    if version > VERSION:
        raise NewerError
    if version and ("texts",) not in tables:
        raise sqlite3.DatabaseError("its table is missing")
    return version


def is_newer(path: Path) -> bool:
    try:
        with suppress(sqlite3.Error), closing(connect(path, READ_ONLY)) as probe:
            version_of(probe)
    except NewerError:
        return True
    return False


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Make the file if there is none. One that is damaged or newer raises, and stays untouched."""
    path.parent.mkdir(parents=True, exist_ok=True)
    version = 0
    if path.exists():
        with closing(connect(path, READ_ONLY)) as probe:
            version = version_of(probe)
    connection = connect(path)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")  # Without it, macOS leaves changes in the drive's cache.
    if not version:
        with suppress(sqlite3.OperationalError):  # Another copy is making the same file, and sets it.
            connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(TABLE)
        connection.execute(f"PRAGMA user_version = {VERSION}")
    return connection


def is_damage(error: Exception) -> bool:
    """Python raises this very class for a corrupt file, and subclasses for a full disk or a lock."""
    return type(error) is sqlite3.DatabaseError or "unsupported file format" in str(error)


def is_lock(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def salvage(path: Path) -> Iterator[tuple[str, str]]:
    """The rows that a file still gives, some of them twice."""
    for flags in (READ_ONLY, AS_IT_LIES):
        with suppress(sqlite3.Error), closing(connect(path, flags)) as old:
            old.execute("PRAGMA writable_schema = ON")  # It also makes SQLite read a file that was cut short.
            old.execute("SELECT 1 FROM texts LIMIT 0")
            # A leap may pass over sound rows, which are then reached from the other side.
            yield from _rows(old, "rowid > ? ORDER BY rowid", 0, 1)
            yield from _rows(old, "rowid < ? ORDER BY rowid DESC", LAST_ROW, -1)
            return


def _rows(old: sqlite3.Connection, order: str, start: int, direction: int) -> Iterator[tuple[str, str]]:
    """At each bad page, leap ever further until reading works again."""
    query = f"SELECT rowid, {ROW} FROM texts WHERE key NOT NULL AND {order} LIMIT 1"
    last, leap = start, 0
    while leap < LAST_ROW:
        try:
            row = old.execute(query, (last + leap * direction,)).fetchone()
        except sqlite3.Error:
            leap += 1 + leap // 8
            continue
        if row is None or (row[0] - last) * direction <= 0:
            return
        last, leap = row[0], 0
        yield row[1:]
