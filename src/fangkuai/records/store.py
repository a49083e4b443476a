"""The one interface to storage: texts under sorted keys. Each front end has its own."""

import time
from bisect import bisect_left, insort
from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

from .documents import NewerError

Changes = Mapping[str, str | None]
"""New values by key. None deletes."""
AFTER_ALL = "\U0010ffff"


class Problem(NamedTuple):
    """Something that the player must be told."""

    kind: Literal["cannot_write", "damaged", "newer"]
    detail: str


class Store(Protocol):
    """No method raises. A store that fails keeps the changes in memory, and adds to `problems`."""

    problems: list[Problem]

    def get(self, key: str) -> str | None: ...

    def scan(self, prefix: str, limit: int | None = None) -> list[tuple[str, str]]:
        """The keys that start with `prefix`, in order, with their values."""

    def count(self, prefix: str, before: str = AFTER_ALL) -> int:
        """How many keys start with `prefix` and sort before `prefix + before`."""

    def write(self, changes: Changes) -> None:
        """Make all the changes or none. It returns at once, and later reads see them."""

    def flush(self) -> None:
        """Wait until all changes so far are as safe as they can be."""


class MemoryStore:
    """A store that lasts as long as the process."""

    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        self.problems: list[Problem] = []
        self._values = dict(values or {})
        self._keys = sorted(self._values)

    def get(self, key: str) -> str | None:
        return self._values.get(key)

    def scan(self, prefix: str, limit: int | None = None) -> list[tuple[str, str]]:
        start, count = bisect_left(self._keys, prefix), self.count(prefix)
        keys = self._keys[start : start + (count if limit is None else min(count, limit))]
        return [(key, self._values[key]) for key in keys]

    def count(self, prefix: str, before: str = AFTER_ALL) -> int:
        return bisect_left(self._keys, prefix + before) - bisect_left(self._keys, prefix)

    def write(self, changes: Changes) -> None:
        for key, value in changes.items():
            if value is not None:
                if key not in self._values:
                    insort(self._keys, key)
                self._values[key] = value
            elif self._values.pop(key, None) is not None:
                del self._keys[bisect_left(self._keys, key)]

    def flush(self) -> None:
        """Nothing here is ever safer than it is now."""


def set_aside(store: Store, keys: list[str], reason: Exception) -> None:
    """Move values that will not open to where nothing reads or overwrites them, and tell the player."""
    stamp = time.time_ns()
    moved = {f"aside/{stamp}/{key}": store.get(key) for key in keys}
    store.write(moved | dict.fromkeys(keys))
    store.problems.append(Problem("newer" if isinstance(reason, NewerError) else "damaged", keys[0]))
