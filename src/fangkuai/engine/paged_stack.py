"""A long list that is cheap to copy and to keep."""

import marshal
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

PAGE_SIZE = 128


class PagedStack(Generic[T]):
    """A stack of tuples of plain values. Older ones are packed into pages, which copies share."""

    __slots__ = ("pages", "recent")

    def __init__(self, pages: tuple[bytes, ...] = (), recent: list[T] | None = None) -> None:
        self.pages = pages
        self.recent: list[T] = recent or []

    def copy(self) -> "PagedStack[T]":
        return PagedStack(self.pages, self.recent.copy())

    def append(self, item: T) -> None:
        self.recent.append(item)
        if len(self.recent) == PAGE_SIZE:
            self.pages += (marshal.dumps(self.recent),)
            self.recent = []

    def pop(self) -> T:
        if not self.recent:
            self.recent, self.pages = marshal.loads(self.pages[-1]), self.pages[:-1]
        return self.recent.pop()

    def page(self, number: int) -> list[T]:
        """The items of a full page, or after the last of those, the rest."""
        return self.recent if number == len(self.pages) else marshal.loads(self.pages[number])

    def last(self, count: int) -> list[T]:
        """The newest items, oldest first."""
        first_page = max(0, len(self) - count) // PAGE_SIZE
        pages = map(self.page, range(first_page, len(self.pages) + 1))
        return [item for page in pages for item in page][-count:] if count else []

    def __len__(self) -> int:
        return len(self.pages) * PAGE_SIZE + len(self.recent)

    def __iter__(self) -> Iterator[T]:
        for number in range(len(self.pages) + 1):
            yield from self.page(number)
