"""The caret and the keys of a page with a text field."""

from . import texts
from .context import Context
from .keyboard import Press
from .navigation import Next
from .page_screen import PageScreen
from .view import Hint, TextField


class TextScreen(PageScreen):
    def __init__(self, context: Context, text: str, longest: int) -> None:
        super().__init__(context)
        self.field, self._longest = TextField(text, len(text)), longest

    @property
    def takes_any_key(self) -> bool:
        return True

    def hints(self) -> tuple[Hint, ...]:
        return super().hints()[1:]

    def retype(self, field: TextField) -> None:
        """Where it is too long, what was typed last gives way."""
        text, caret, excess = field.text, field.caret, max(0, len(field.text) - self._longest)
        text, caret = (text[: max(0, caret - excess)] + text[caret:])[: self._longest], max(0, caret - excess)
        self.field = TextField(texts.printable(text), min(caret, len(text)), texts.printable(field.composing))
        self.refresh()

    def press(self, key: Press) -> Next | None:
        text, caret, composing = self.field
        before = max(0, caret - 1)
        edits = {
            "Backspace": TextField(text[:before] + text[caret:], before),
            "Delete": TextField(text[:caret] + text[caret + 1 :], caret),
            "ArrowLeft": TextField(text, before),
            "ArrowRight": TextField(text, caret + 1),
            "Home": TextField(text, 0),
            "End": TextField(text, len(text)),
            "Space": self.field,
        }
        if composing:
            return None  # The keys are the input method's.
        if key.code not in edits:
            return super().press(key)
        self.retype(edits[key.code])
        return None
