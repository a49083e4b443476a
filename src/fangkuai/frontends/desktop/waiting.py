"""Sleeping until there is input.

`pygame.event.wait` looks at the queue each millisecond, which costs 1.5% of a core with nothing to do.
SDL's own wait sleeps in the system, so this calls it in the library that pygame has loaded.
"""

import ctypes
import sys
import time

import pygame

POLL_MS = 4

try:
    _sdl_wait = ctypes.CDLL(
        "SDL2.dll" if sys.platform == "win32" else pygame.base.__file__
    ).SDL_WaitEventTimeout
except (OSError, AttributeError):  # A build of pygame that hides SDL's functions.

    def wait_for_input(milliseconds: int) -> None:
        time.sleep(min(milliseconds, POLL_MS) / 1000)

else:

    def wait_for_input(milliseconds: int) -> None:
        """It may return early, and leaves the events in the queue."""
        _sdl_wait(None, milliseconds)
