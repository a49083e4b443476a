"""The browser's `Store`. The texts stay in JavaScript until they are asked for."""

import json
from typing import Protocol

from ....storage.store import AFTER_ALL, Changes, Guard, Problem, Status, Store


class Texts(Protocol):
    """The class of that name in `storage.js`. A range of keys takes in `start` and not `stop`."""

    status: Status
    unread: str | None
    """Why what is stored could not be read, if it could not."""

    def get(self, key: str) -> str | None: ...

    def scan(self, start: str, stop: str, limit: int | None) -> str: ...

    def count(self, start: str, stop: str) -> int: ...

    def write(self, changes: str) -> None: ...


class BrowserStore(Store):
    def __init__(self, texts: Texts) -> None:
        super().__init__()
        self._texts = texts
        if texts.unread:
            self.read_failure = Problem("cannot_read", f"the browser's storage ({texts.unread})")

    @property
    def status(self) -> Status:
        return self._texts.status

    def get(self, key: str) -> str | None:
        return self._texts.get(key)

    def scan(self, prefix: str, limit: int | None = None, after: str = "") -> list[tuple[str, str]]:
        start = max(prefix, after + "\0" if after else "")
        return [(key, value) for key, value in json.loads(self._texts.scan(start, prefix + AFTER_ALL, limit))]

    def count(self, prefix: str, before: str = AFTER_ALL) -> int:
        return self._texts.count(prefix, prefix + before)

    def write(self, changes: Changes, guard: Guard | None = None) -> None:
        """The keys of guards are in localStorage, where each tab sees the others' writes at once."""
        if changes and self.allows(guard):
            self._texts.write(json.dumps(list(changes.items())))
