"""What every screen can be asked. It answers input and time with what should happen next, if anything."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from ..engine.kernel.tables import NEVER
from .context import Context
from .keyboard import Press
from .navigation import Close, Next
from .view import TextField, View

Touch = Literal["down", "move", "up", "cancel"]


class Screen(ABC):
    """Only the top screen of the app's stack hears input and time."""

    has_music = True
    thinking_seconds = 0.003
    """Of each frame."""
    works_unwatched = False
    """Whether it goes on thinking while the system holds the app."""
    backs = 1
    """How often Back is pressed to leave it."""
    hides_unwatched = False
    """Whether it is hidden meanwhile, so that a pause gives no time to plan."""
    is_home = False
    """Whether `GoHome` stops at it."""

    def __init__(self, context: Context) -> None:
        self.context = context

    @abstractmethod
    def view(self) -> View: ...

    @abstractmethod
    def press(self, key: Press) -> Next | None: ...

    def shortcut(self, key: Press, among: Collection[str]) -> str | None:
        """Which of some commands a key is bound to, if it may act as that here."""
        return self.context.keys.command(key, among)

    def back(self) -> Next | None:
        self.context.outbox.play_sound("back")
        return Close()

    @property
    def due(self) -> int:
        """When it next changes by itself, in the app's time."""
        return NEVER

    @property
    def attention_due(self) -> int:
        """When `attend` must next be called, in the app's time."""
        return NEVER

    @property
    def busy(self) -> bool:
        """Whether it wants `think` called."""
        return False

    @property
    def takes_any_key(self) -> bool:
        """Whether even the keys for mute and full screen come to it."""
        return False

    def think(self) -> Next | None:
        """Do a slice of long work, well under a millisecond of it."""

    def tick(self, elapsed: int) -> Next | None:
        """Time has passed."""

    def attend(self) -> Next | None:
        """Time has passed for what waits for nobody. It is called under other screens too, and unwatched."""

    def release(self, code: str, pad: int | None) -> None:
        """A key went up."""

    def control(self, command: str, down: bool) -> Next | None:
        """A button on the screen went down or up."""

    def touch(self, finger: int, phase: Touch, x: float, y: float) -> Next | None:
        """A finger or the mouse is on the game. Distances are in cells."""

    def retype(self, field: TextField) -> None:
        """Its text field changed."""

    def refresh(self) -> None:
        """Something that it shows may have changed."""

    def enter(self) -> Next | None:
        """It has the player's attention: it is on top, and the system does not hold the app."""

    def leave(self) -> None:
        """It has lost that, and the program may end before it comes back."""

    def close(self) -> None:
        """It has left the stack for good."""


@dataclass(eq=False, repr=False)
class Open(Next):
    """Show a screen over this one."""

    screen: Screen


@dataclass(eq=False, repr=False)
class Replace(Next):
    """Close all but the menu, and show a screen over that."""

    screen: Screen
