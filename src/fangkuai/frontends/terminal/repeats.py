"""Telling a held drop key from fresh presses, in a terminal that reports no releases."""

from collections.abc import Collection

from .keys import Key

SAME_BATCH = 5_000
SLOWEST_REPEAT = 95_000
"""Microseconds. Keyboards repeat faster than this, and fingers do not drop pieces so fast."""
FIRST_REPEAT = range(180_000, 700_000)
"""When a held key may first repeat."""
LOOK_AHEAD = 50_000


class Repeats:
    """A second drop with no other key between may be a first repeat, so it waits to see if more follow."""

    def __init__(self) -> None:
        self._last, self._last_time = "", 0
        self._repeating = False
        self._waiting: list[Key] = []

    @property
    def due(self) -> int | None:
        """When `expire` should be called."""
        return self._last_time + LOOK_AHEAD if self._waiting else None

    def expire(self) -> list[Key]:
        keys, self._waiting = self._waiting, []
        return keys

    def sift(self, key: Key, now: int, drops: Collection[str]) -> list[Key]:
        """The keys to act on now."""
        again = key.motion == "tap" and key.code == self._last and key.code in drops
        gap, self._last, self._last_time = now - self._last_time, key.code, now
        self._repeating = again and gap < SLOWEST_REPEAT and (self._repeating or gap > SAME_BATCH)
        earlier = self.expire()
        if self._repeating:
            return []
        if again and gap in FIRST_REPEAT:
            self._waiting = [key]
            return earlier
        return [*earlier, key]
