"""Long work that pauses often, so that a screen can go on beside it."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Steps = Generator[None, None, T]
"""It yields at each pause, and at last returns its result."""
Job = Generator[float | None, None, T]
"""Steps that also yield the share that is done, when they know it."""


def finish(steps: Job[T]) -> T:
    """Run work to its end without a pause."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: T = end.value
        return result
