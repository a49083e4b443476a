"""Typing the player's name."""

from collections.abc import Callable

from ..context import Context
from ..navigation import Close, Next
from ..settings import LONGEST_NAME
from ..text_screen import TextScreen
from ..texts import _
from ..view import Item, Page, Paragraph


class NameEntry(TextScreen):
    def __init__(self, context: Context, done: Callable[[str], None] | None = None) -> None:
        super().__init__(context, context.settings.name, LONGEST_NAME)
        self._done = done

    def build(self) -> Page:
        body = (
            self.field,
            Paragraph(_("It stands beside your games in the records, and friends see it in a room.")),
        )
        return Page(_("Your name"), (*body, Item(_("OK"), self._accept), Item(_("Back"), Close)))

    def _accept(self) -> Next:
        self.context.preferences.change("name", self.field.text.strip())
        if self._done:
            self._done(self.field.text.strip())
        return Close()
