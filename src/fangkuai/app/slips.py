"""Telling the presses that were meant for the screen before this one."""

import math
from collections.abc import Collection

DOUBLE_TAP_TIME = 500_000
SETTLING_TIME = 800_000
"""After a game has given way to a page, how long its players may still be playing."""
LULL = 350_000
"""Presses with no gap of this length between them are one run."""


class Slips:
    def __init__(self) -> None:
        self._opened_at = 0
        self._tap: tuple[float, float] | None = None
        """Where the tap was that opened this screen, or that may open the next."""
        self._opener: tuple[float, float] | None = None
        self._game_keys: Collection[str] | None = None
        self._last_press = self._run_began = -LULL

    def screen_opened(self, now: int, game_keys: Collection[str] | None) -> None:
        """With `game_keys`, it came in the middle of play with those keys, or with fingers."""
        self._opened_at, self._game_keys = now, game_keys
        self._opener, self._tap = self._tap, None

    def is_key(self, now: int, code: str) -> bool:
        self._tap = None
        is_late = self._is_late(now)
        return is_late and code in (self._game_keys or ())

    def is_tap(self, now: int, x: float, y: float, reach: float) -> bool:
        """`reach` is how far apart the two taps of a double one may be."""
        is_near = self._opener is not None and math.dist(self._opener, (x, y)) < reach
        if self._is_late(now) or (is_near and now - self._opened_at < DOUBLE_TAP_TIME):
            return True
        self._tap = (x, y)
        return False

    def _is_late(self, now: int) -> bool:
        """Note a press, and say whether it may still belong to the game."""
        if now - self._last_press >= LULL:
            self._run_began = now
        self._last_press = now
        is_settling = now - self._opened_at < SETTLING_TIME or self._run_began <= self._opened_at
        return self._game_keys is not None and is_settling
