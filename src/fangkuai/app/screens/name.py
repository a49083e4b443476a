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
        self._field = TextField(context.settings.name, len(context.settings.name))
        self._done = done

    def build(self) -> Page:
        body = (self._field, Paragraph(_("It stands beside your games in the records.")))
        return Page(_("Your name"), (*body, Item(_("OK"), self._accept), Item(_("Back"), Close)))

    @property
    def takes_any_key(self) -> bool:
        return True

    def hints(self) -> tuple[Hint, ...]:
        return super().hints()[1:]

    def retype(self, field: TextField) -> None:
        """Where it is too long, what was typed last gives way."""
        text, caret, excess = field.text, field.caret, max(0, len(field.text) - LONGEST_NAME)
        text, caret = (text[: max(0, caret - excess)] + text[caret:])[:LONGEST_NAME], max(0, caret - excess)
        self._field = TextField(
            texts.printable(text), min(caret, len(text)), texts.printable(field.composing)
        )
        self.refresh()

    def press(self, key: Press) -> Next | None:
        text, caret, composing = self._field
        before = max(0, caret - 1)
        edits = {
            "Backspace": TextField(text[:before] + text[caret:], before),
            "Delete": TextField(text[:caret] + text[caret + 1 :], caret),
            "ArrowLeft": TextField(text, before),
            "ArrowRight": TextField(text, caret + 1),
            "Home": TextField(text, 0),
            "End": TextField(text, len(text)),
            "Space": self._field,
        }
        if composing:
            return None  # The keys are the input method's.
        if key.code not in edits:
            return super().press(key)
        self.retype(edits[key.code])
        return None

    def _accept(self) -> Next:
        self.context.preferences.change("name", self._field.text.strip())
        if self._done:
            self._done(self._field.text.strip())
        return Close()
