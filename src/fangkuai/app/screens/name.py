"""Typing the player's name."""

from collections.abc import Callable

from .. import texts
from ..context import Context
from ..keyboard import Press
from ..navigation import Close, Next
from ..page_screen import PageScreen
from ..settings import LONGEST_NAME
from ..texts import _
from ..view import Hint, Item, Page, Paragraph, TextField


class NameEntry(PageScreen):
    def __init__(self, context: Context, done: Callable[[str], None] | None = None) -> None:
        super().__init__(context)
        self._text = context.settings.name
        self._done = done

    def build(self) -> Page:
        body = (TextField(self._text), Paragraph(_("It stands beside your games in the records.")))
        return Page(_("Your name"), (*body, Item(_("OK"), self._accept), Item(_("Back"), Close)))

    @property
    def takes_any_key(self) -> bool:
        return True

    def hints(self) -> tuple[Hint, ...]:
        return super().hints()[1:]

    def retype(self, text: str) -> None:
        self._text = texts.printable(text[:LONGEST_NAME])
        self.refresh()

    def press(self, key: Press) -> Next | None:
        if key.code == "Backspace":
            self.retype(self._text[:-1])
            return None
        return None if key.code == "Space" else super().press(key)

    def _accept(self) -> Next:
        self.context.preferences.change("name", self._text.strip())
        if self._done:
            self._done(self._text.strip())
        return Close()
