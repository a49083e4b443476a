"""Telling a held key from fresh presses, in a terminal that reports no releases."""

from collections.abc import Collection

from .keys import KeyEvent

SAME_BATCH = 5_000
SLOWEST_REPEAT = 95_000
"""Microseconds. Keyboards repeat faster than this, and fingers do not drop pieces so fast."""
FIRST_REPEAT = range(180_000, 700_000)
"""When a held key may first repeat."""
LOOK_AHEAD = 50_000


class Repeats:
    """A second press with no other key between may be a first repeat, so it waits to see if more follow."""

    def __init__(self) -> None:
        self._last, self._last_time = "", 0
        self._repeating = False
        self._waiting: list[KeyEvent] = []

    @property
    def due(self) -> int | None:
        """When `expire` should be called."""
        return self._last_time + LOOK_AHEAD if self._waiting else None

    def expire(self) -> list[KeyEvent]:
        keys, self._waiting = self._waiting, []
        return keys

    def sift(self, key: KeyEvent, now: int, once: Collection[str]) -> list[KeyEvent]:
        """The keys to act on now. Those among `once` do not repeat."""
        again = key.motion == "tap" and key.code == self._last and key.code in once
        gap, self._last, self._last_time = now - self._last_time, key.code, now
        self._repeating = again and gap < SLOWEST_REPEAT and (self._repeating or gap > SAME_BATCH)
        earlier = self.expire()
        if self._repeating:
            return []
        if again and gap in FIRST_REPEAT:
            self._waiting = [key]
            return earlier
        return [*earlier, key]
