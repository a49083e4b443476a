"""What every screen can be asked, and the focus and keys that all pages share."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..engine.tables import NEVER
from .bindings import MENU_KEYS
from .texts import _
from .view import Field, Hint, Item, Page, View

if TYPE_CHECKING:
    from .app import App

Phase = Literal["down", "move", "up", "cancel"]
FRAME = 16_667
PAGE_STEPS = 5
STATUS_POLL = 100_000


class Press(NamedTuple):
    """A key going down."""

    code: str
    pad: int | None = None
    repeat: bool = False


class Screen(ABC):
    """Only the top screen of the app's stack hears input and time."""

    has_music = True
    thinking_seconds = 0.003
    """Of each frame."""
    works_unwatched = False
    """Whether it goes on thinking while the system holds the app."""

    def __init__(self, app: "App") -> None:
        self.app = app

    @abstractmethod
    def view(self) -> View: ...

    @abstractmethod
    def press(self, key: Press) -> None: ...

    def shortcut(self, key: Press, among: Collection[str]) -> str | None:
        """Which of some commands a key is bound to, if it may act as that here."""
        return self.app.command(key, among)

    def back(self) -> None:
        self.app.play("back")
        self.app.pop()

    @property
    def due(self) -> int:
        """When it next changes by itself, in the app's time."""
        return NEVER

    @property
    def busy(self) -> bool:
        """Whether it wants `think` called."""
        return False

    @property
    def takes_any_key(self) -> bool:
        """Whether even the keys for mute and full screen come to it."""
        return False

    def think(self) -> None:
        """Do a slice of long work, well under a millisecond of it."""

    def tick(self, elapsed: int) -> None:
        """Time has passed."""

    def release(self, code: str, pad: int | None) -> None:
        """A key went up."""

    def control(self, command: str, down: bool) -> None:
        """A button on the screen went down or up."""

    def touch(self, finger: int, phase: Phase, x: float, y: float) -> None:
        """A finger or the mouse is on the game. Distances are in cells."""

    def retype(self, text: str) -> None:
        """The text of its field changed."""

    def refresh(self) -> None:
        """Something that it shows may have changed."""

    def enter(self) -> None:
        """It has the player's attention: it is on top, and the system does not hold the app."""

    def leave(self) -> None:
        """It has lost that, and the program may end before it comes back."""

    def close(self) -> None:
        """It has left the stack for good."""


class PageScreen(Screen):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.focus = 0
        self._scroll = 0
        self._page: Page | None = None

    @abstractmethod
    def build(self) -> Page: ...

    def fields(self) -> tuple[Field, ...]:
        return ()

    def hints(self) -> tuple[Hint, ...]:
        pad, item = self.app.device == "pad", self.item
        hints = [Hint("↑ ↓" if len(self.page.items) > len(self.page.buttons) else "← →", _("Choose"))]
        if len(self.page.items) < 2:
            hints = [Hint("↑ ↓", _("Scroll"))] if self.page.style == "report" else []
        if item and item.adjust:
            hints.append(Hint("← →", _("Change")))
        if item and item.choose:
            hints.append(Hint("A" if pad else "Enter", _("OK")))
        if len(self.app.stack) > 1:
            hints.append(Hint("B" if pad else "Esc", _("Back")))
        return tuple(hints)

    @property
    def page(self) -> Page:
        if self._page is None:
            self._page = self.build()
            self.focus = max(0, min(self.focus, len(self._page.items) - 1))
        return self._page

    @property
    def item(self) -> Item | None:
        return self.page.items[self.focus] if self.page.items else None

    def refresh(self) -> None:
        self._page = None

    def view(self) -> View:
        return View(self.page, self.focus, self._scroll, self.fields(), self.hints())

    def press(self, key: Press) -> None:
        command = MENU_KEYS.get(key.code)
        if command in ("up", "down"):
            self._move(1 if command == "down" else -1)
        elif command in ("left", "right"):
            self._sideways(1 if command == "right" else -1)
        elif command in ("page_up", "page_down"):
            self._scroll += PAGE_STEPS if command == "page_down" else -PAGE_STEPS
        elif command == "accept" and not key.repeat:
            self.choose(self.focus)
        elif command == "back" and not key.repeat:
            self.back()

    def shortcut(self, key: Press, among: Collection[str]) -> str | None:
        return None if key.code in MENU_KEYS else super().shortcut(key, among)

    def point(self, index: int) -> None:
        if index != self.focus and 0 <= index < len(self.page.items):
            self.focus = index
            self.app.play("focus")
            if focused := self.page.items[index].focused:
                focused()
                self.refresh()

    def choose(self, index: int) -> None:
        self.point(index)
        if (item := self.item) and item.choose:
            self.app.play("accept")
            item.choose()
            self.refresh()
        elif item and item.fraction is None:
            self.adjust(index, 1)

    def adjust(self, index: int, step: int) -> None:
        self.point(index)
        if (item := self.item) and item.adjust:
            item.adjust(step)
            self.app.play("focus")
            self.refresh()

    def slide(self, index: int, fraction: float) -> None:
        self.point(index)
        if (item := self.item) and item.slide:
            item.slide(max(0, min(1, fraction)))
            self.refresh()

    def _move(self, step: int) -> None:
        """The row of buttons is one stop, after the items of the body."""
        listed = len(self.page.items) - len(self.page.buttons)
        stops = listed + bool(self.page.buttons)
        if stops < 2:
            self._scroll += step
        else:
            self.point((min(self.focus, listed) + step) % stops)

    def _sideways(self, step: int) -> None:
        listed = len(self.page.items) - len(self.page.buttons)
        if self.focus < listed:
            self.adjust(self.focus, step)
        elif self.page.buttons:
            self.point(listed + (self.focus - listed + step) % len(self.page.buttons))


class SavingScreen(PageScreen):
    """A page that says whether a game is safe, and follows the store until it is."""

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.status = app.store.status

    @property
    def due(self) -> int:
        return NEVER if self.status == "saved" else self.app.now + STATUS_POLL

    def tick(self, elapsed: int) -> None:
        if self.status not in ("saved", self.app.store.status):
            self.refresh()

    def refresh(self) -> None:
        super().refresh()
        self.status = self.app.store.status
