"""Typing the player's name."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from .. import texts
from ..screen import PageScreen, Press
from ..settings import LONGEST_NAME
from ..texts import _
from ..view import Entry, Hint, Item, Page, Paragraph

if TYPE_CHECKING:
    from ..app import App


class NameEntry(PageScreen):
    def __init__(self, app: "App", done: Callable[[str], None] | None = None) -> None:
        super().__init__(app)
        self._text = app.settings.name
        self._done = done

    def build(self) -> Page:
        body = (Entry(self._text), Paragraph(_("It stands beside your games in the records.")))
        return Page(_("Your name"), (*body, Item(_("OK"), self._accept), Item(_("Back"), self.app.pop)))

    @property
    def takes_any_key(self) -> bool:
        return True

    def hints(self) -> tuple[Hint, ...]:
        return super().hints()[1:]

    def retype(self, text: str) -> None:
        self._text = texts.printable(text[:LONGEST_NAME])
        self.refresh()

    def press(self, key: Press) -> None:
        if key.code == "Backspace":
            self.retype(self._text[:-1])
        elif key.code != "Space":
            super().press(key)

    def _accept(self) -> None:
        self.app.change("name", self._text.strip())
        if self._done:
            self._done(self._text.strip())
        self.app.pop()
