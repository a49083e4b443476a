"""The focus, the scrolling and the keys that all screens of words and choices share."""

from abc import abstractmethod
from collections.abc import Collection

from ..engine.kernel.tables import NEVER
from .bindings import MENU_KEYS
from .context import Context
from .keyboard import Press
from .navigation import Next
from .screen import Screen
from .scrolling import Scroll
from .texts import _
from .view import Field, Hint, Item, Page, View

PAGE_STEPS = 5
STATUS_POLL = 100_000


class PageScreen(Screen):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.focus = 0
        self.scroll = Scroll()
        self._page: Page | None = None

    @abstractmethod
    def build(self) -> Page: ...

    def fields(self) -> tuple[Field, ...]:
        return ()

    def hints(self) -> tuple[Hint, ...]:
        pad, item = self.context.keys.device == "pad", self.item
        hints = [Hint(self._arrows, _("Choose"))]
        if len(self.page.items) < 2:
            hints = [Hint("↑ ↓", _("Scroll"))] if self.page.style == "report" else []
        if item and item.adjust:
            hints.append(Hint("← →", _("Change")))
        if item and item.choose:
            hints.append(Hint("A" if pad else "Enter", _("OK")))
        if self.page.style != "home":
            hints.append(Hint("B" if pad else "Esc", _("Back")))
        return tuple(hints)

    @property
    def _arrows(self) -> str:
        is_in_a_row = any(len(row) > 1 and self.focus in row for row in self.page.stops)
        return "← →" if len(self.page.stops) < 2 else "↑ ↓ ← →" if is_in_a_row else "↑ ↓"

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
        return View(self.page, self.focus, round(self.scroll.top), self.fields(), self.hints())

    def press(self, key: Press) -> Next | None:
        match MENU_KEYS.get(key.code):
            case "up" | "down" as way:
                self._move(1 if way == "down" else -1)
            case "left" | "right" as way:
                self._sideways(1 if way == "right" else -1)
            case "page_up" | "page_down" as way:
                self.scroll.step(PAGE_STEPS if way == "page_down" else -PAGE_STEPS)
            case "accept" if not key.repeat:
                return self.choose(self.focus)
            case "back" if not key.repeat:
                return self.back()
        return None

    def shortcut(self, key: Press, among: Collection[str]) -> str | None:
        return None if key.code in MENU_KEYS else super().shortcut(key, among)

    def point(self, index: int) -> None:
        if index != self.focus and 0 <= index < len(self.page.items):
            self.focus, self.scroll.follows_focus = index, False
            self.context.outbox.play_sound("focus")
            if focused := self.page.items[index].focused:
                focused()
                self.refresh()

    def choose(self, index: int) -> Next | None:
        self.point(index)
        if (item := self.item) and item.choose:
            self.context.outbox.play_sound("accept")
            following = item.choose()
            self.refresh()
            return following
        if item and item.fraction is None:
            self.adjust(index, 1)
        return None

    def adjust(self, index: int, step: int) -> None:
        self.point(index)
        if (item := self.item) and item.adjust:
            item.adjust(step)
            self.context.outbox.play_sound("focus")
            self.refresh()

    def slide(self, index: int, fraction: float) -> None:
        self.point(index)
        if (item := self.item) and item.slide:
            item.slide(max(0, min(1, fraction)))
            self.refresh()

    def _move(self, step: int) -> None:
        if len(stops := self.page.stops) < 2:
            self.scroll.step(step)
            return
        number, row = next((n, row) for n, row in enumerate(stops) if self.focus in row)
        other = stops[(number + step) % len(stops)]
        keeps_column = all(self.page.items[each[0]].half for each in (row, other))
        first = next((index for index in other if self.page.items[index].primary), other[0])
        self.point(other[min(row.index(self.focus), len(other) - 1)] if keeps_column else first)
        self.scroll.follows_focus = True

    def _sideways(self, step: int) -> None:
        row = next((row for row in self.page.stops if self.focus in row), [])
        if len(row) > 1:
            self.point(row[(row.index(self.focus) + step) % len(row)])
        else:
            self.adjust(self.focus, step)


class SavingScreen(PageScreen):
    """A page that says whether a game is safe, and follows the store until it is."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.status = context.store.status

    @property
    def due(self) -> int:
        return NEVER if self.status == "saved" else self.context.now + STATUS_POLL

    def tick(self, elapsed: int) -> Next | None:
        if self.status not in ("saved", self.context.store.status):
            self.refresh()
        return None

    def refresh(self) -> None:
        super().refresh()
        self.status = self.context.store.status
