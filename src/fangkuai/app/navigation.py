"""What a screen returns to say where the player goes next. Only `App` acts on it.

`Open` and `Replace`, which carry a screen, stand beside `Screen`.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from ..storage.session import Session

COUNTDOWN_BEATS = 3


@dataclass(frozen=True)
class Next:
    late_keys: Collection[str] | None = field(default=None, kw_only=True)
    """Where play is cut short: its keys, which like fingers may go on for a moment, and are ignored."""


@dataclass(frozen=True)
class Close(Next):
    screens: int = 1


class GoHome(Next):
    """Close all but the menu."""


class Quit(Next):
    """End the program."""


@dataclass(frozen=True)
class Begin(Next):
    session: Session
    beats: int = COUNTDOWN_BEATS


@dataclass(frozen=True)
class Resume(Next):
    """Take over a saved game, and show it paused."""

    game_id: str
