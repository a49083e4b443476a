"""What a screen returns to say where the player goes next. Only `App` acts on it.

`Open` and `Replace`, which carry a screen, stand beside `Screen`.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from ..storage.session import Session

COUNTDOWN_BEATS = 3


@dataclass(eq=False, repr=False)
class Next:
    """Where to go."""

    late_keys: Collection[str] | None = field(default=None, kw_only=True)
    """Where play is cut short: its keys, which like fingers may go on for a moment, and are ignored."""


@dataclass(eq=False, repr=False)
class Close(Next):
    """Go back."""

    screens: int = 1


class GoHome(Next):
    """Close all but the menu, or in a room all but its lobby. `Begin` and `Replace` stop there too."""


class CloseAll(Next):
    """Close all but the menu, even a room."""


class Refresh(Next):
    """Something that the top screen shows has changed."""


class Quit(Next):
    """End the program."""


@dataclass(eq=False, repr=False)
class Begin(Next):
    """Close all but the menu, and count down to a new game."""

    session: Session
    beats: int = COUNTDOWN_BEATS


@dataclass(eq=False, repr=False)
class Resume(Next):
    """Take over a saved game, and show it paused."""

    game_id: str
