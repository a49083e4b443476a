"""What is left of a game that another window or tab has taken over."""

from collections.abc import Collection
from functools import partial

from ..context import Context
from ..live_game import LiveGame
from ..navigation import GoHome, Next, Resume
from ..page_screen import PageScreen
from ..screen import Replace
from ..texts import _
from ..view import Item, Page, Paragraph


def give_way(context: Context, live: LiveGame, late_keys: Collection[str] | None = None) -> Next:
    live.let_go()
    return Replace(Moved(context, live.session.facts.id), late_keys=late_keys)


class Moved(PageScreen):
    def __init__(self, context: Context, game_id: str) -> None:
        super().__init__(context)
        self._game_id = game_id

    def build(self) -> Page:
        items = [Item(_("Menu"), GoHome)]
        if self.context.history.has(self._game_id):
            words = _("It was finished in another window or tab, and is in Records.")
        elif self.context.store.get(f"save/{self._game_id}") is None:
            words = _("It was discarded in another window or tab.")
        else:
            words = _("It was continued in another window or tab.")
            items.append(Item(_("Continue it here"), partial(Resume, self._game_id)))
        return Page(_("This game has moved"), (Paragraph(words, "text"), *items), has_back=False)
