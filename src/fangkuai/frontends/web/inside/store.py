"""The browser's `Store`. The texts stay in JavaScript until they are asked for."""

import json
from typing import Protocol

from ....records.store import AFTER_ALL, Changes, Problem


class Texts(Protocol):
    """The class of that name in `storage.js`. A range of keys takes in `start` and not `stop`."""

    def get(self, key: str) -> str | None: ...

    def scan(self, start: str, stop: str, limit: int | None) -> str: ...

    def count(self, start: str, stop: str) -> int: ...

    def write(self, changes: str) -> None: ...


class BrowserStore:
    def __init__(self, texts: Texts) -> None:
        self.problems: list[Problem] = []
        self._texts = texts

    def get(self, key: str) -> str | None:
        return self._texts.get(key)

    def scan(self, prefix: str, limit: int | None = None) -> list[tuple[str, str]]:
        found = json.loads(self._texts.scan(prefix, prefix + AFTER_ALL, limit))
        return [(key, value) for key, value in found]

    def count(self, prefix: str, before: str = AFTER_ALL) -> int:
        return self._texts.count(prefix, prefix + before)

    def write(self, changes: Changes) -> None:
        self._texts.write(json.dumps(list(changes.items())))

    def flush(self) -> None:
        """A write is in localStorage by the time that it returns, and a page cannot wait for more."""
