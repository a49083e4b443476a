"""What is left of a game that another window or tab has taken over."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..screen import PageScreen
from ..texts import _
from ..view import Item, Page, Paragraph

if TYPE_CHECKING:
    from ..app import App


class Moved(PageScreen):
    def __init__(self, app: "App", game_id: str, take_back: Callable[[], None]) -> None:
        super().__init__(app)
        self._game_id = game_id
        self._take_back = take_back

    def build(self) -> Page:
        app, items = self.app, [Item(_("Menu"), self.app.go)]
        if app.history.has(self._game_id):
            words = _("It was finished in another window or tab, and is in Records.")
        elif app.store.get(f"save/{self._game_id}") is None:
            words = _("It was discarded in another window or tab.")
        else:
            words = _("It was continued in another window or tab.")
            items.append(Item(_("Continue it here"), self._take_back))
        return Page(_("This game has moved"), (Paragraph(words, "text"), *items), has_back=False)
