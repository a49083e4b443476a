"""The one interface to storage: texts under sorted keys. A computer and a browser each have their own."""

import time
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, TypeVar

from ..errors import FangkuaiError
from ..formats.documents import NewerError

T = TypeVar("T")

Changes = Mapping[str, str | None]
"""New values by key. None deletes."""
Status = Literal["saved", "saving", "failed"]
AFTER_ALL = "\U0010ffff"
WALK_STEP = 100


class Problem(NamedTuple):
    """Something that the player must be told."""

    kind: Literal["cannot_write", "cannot_read", "damaged", "newer"]
    detail: str = ""


class Guard(NamedTuple):
    """Changes under a guard are dropped if, when they land, its key has a value other than this one."""

    key: str
    value: str

    def allows(self, found: str | None) -> bool:
        return found in (None, self.value)


class Store(ABC):
    """Reads and writes never raise. A store that fails keeps its changes in memory, and reports a problem."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        """The first of each kind. Whoever tells the player takes it out."""
        self.read_failure: Problem | None = None
        """The latest reason that a read may have missed something."""
        self._reported: set[str] = set()

    @abstractmethod
    def get(self, key: str) -> str | None: ...

    @abstractmethod
    def scan(self, prefix: str, limit: int | None = None, after: str = "") -> list[tuple[str, str]]:
        """The keys that start with `prefix` and sort after the key `after`, in order, with their values."""

    @abstractmethod
    def count(self, prefix: str, before: str = AFTER_ALL) -> int:
        """How many keys start with `prefix` and sort before `prefix + before`."""

    @abstractmethod
    def write(self, changes: Changes, guard: Guard | None = None) -> None:
        """Make all the changes or none. It returns at once, and later reads see them."""

    @property
    def status(self) -> Status:
        """Whether all changes so far would outlast the program."""
        return "saved"

    def flush(self, seconds: float) -> None:
        """Wait at most that long for the status to be other than "saving", where waiting is possible."""

    def check(self) -> None:
        """Read it all afresh, which may take long. If `read_failure` is then None, all is within reach."""

    def require_whole(self) -> None:
        """Raises `FangkuaiError` if reads may have missed something."""
        match self.read_failure:
            case Problem("damaged", path):
                raise FangkuaiError(f"the database is damaged, so games may be missing; it is kept as {path}")
            case Problem("newer", path):
                raise FangkuaiError(f"{path} is from a newer Fangkuai; update to use it")
            case Problem(_, detail):
                raise FangkuaiError(f"cannot read {detail}")

    def allows(self, guard: Guard | None) -> bool:
        return guard is None or guard.allows(self.get(guard.key))

    def walk(self, prefix: str) -> Iterator[tuple[str, str]]:
        """As `scan`, in flat memory."""
        after = ""
        while found := self.scan(prefix, WALK_STEP, after):
            yield from found
            after = found[-1][0]

    def report(self, problem: Problem) -> None:
        if problem.kind not in self._reported:
            self._reported.add(problem.kind)
            self.problems.append(problem)

    def read(self, key: str, load: Callable[[str], T]) -> T | None:
        """A value, if it opens. A damaged one is set aside, and a newer one is left where it is."""
        if (text := self.get(key)) is None:
            return None
        failure = self.read_failure
        try:
            return load(text)
        except NewerError:
            self.report(Problem("newer"))
        except FangkuaiError:
            # `load` may read other values too, which can fail or change under it.
            if self.read_failure is failure and self.get(key) == text:
                self.set_aside([key], Guard(key, text))
        return None

    def set_aside(self, keys: Iterable[str], guard: Guard | None = None) -> None:
        """Move values to where nothing reads or overwrites them."""
        keys, stamp = list(keys), time.time_ns()
        self.write({f"aside/{stamp}/{key}": self.get(key) for key in keys} | dict.fromkeys(keys), guard)
        self.report(Problem("damaged", keys[0]))


class MemoryStore(Store):
    """A store that lasts as long as the process."""

    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self._values = dict(values or {})
        self._keys = sorted(self._values)

    def get(self, key: str) -> str | None:
        return self._values.get(key)

    def scan(self, prefix: str, limit: int | None = None, after: str = "") -> list[tuple[str, str]]:
        start = max(bisect_left(self._keys, prefix), bisect_right(self._keys, after))
        stop = bisect_left(self._keys, prefix + AFTER_ALL)
        keys = self._keys[start : stop if limit is None else min(stop, start + limit)]
        return [(key, self._values[key]) for key in keys]

    def count(self, prefix: str, before: str = AFTER_ALL) -> int:
        return bisect_left(self._keys, prefix + before) - bisect_left(self._keys, prefix)

    def write(self, changes: Changes, guard: Guard | None = None) -> None:
        for key, value in changes.items() if self.allows(guard) else ():
            if value is not None:
                if key not in self._values:
                    insort(self._keys, key)
                self._values[key] = value
            elif self._values.pop(key, None) is not None:
                del self._keys[bisect_left(self._keys, key)]


def now() -> int:
    """Milliseconds since 1970."""
    return time.time_ns() // 1_000_000
