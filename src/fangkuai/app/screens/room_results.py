"""The results of the match that has just ended in a room, with the way to the next."""

from ...storage.history import Record
from .. import wording
from ..context import Context
from ..keyboard import Press
from ..navigation import Close, Next
from ..readiness import ready_button, waiting_for
from ..texts import _
from ..view import Hint, Item, Page, Paragraph
from ..visit import Visit
from .results import Results


class RoomResults(Results):
    def __init__(self, context: Context, record: Record, visit: Visit) -> None:
        assert visit.client
        self._visit, self._client = visit, visit.client
        super().__init__(context, record)

    @property
    def is_fresh(self) -> bool:
        return True

    def build(self) -> Page:
        page = super().build()
        game, status = self._client.game, waiting_for(self._visit, self._client)
        if game and (coming := wording.mode(game.rules.title, game.options, None)) != page.kicker:
            status = " · ".join([_("Next game: {name}", name=coming), status])
        page.body = (Paragraph(status), *page.body)
        return page

    def buttons(self) -> list[Item]:
        return [
            ready_button(self._visit, self._client, _("Rematch")),
            *super().buttons()[:2],
            Item(_("Room"), Close),
        ]

    def hints(self) -> tuple[Hint, ...]:
        key = self.context.keys.key_for("retry")
        return (*super().hints(), *([Hint(key, _("Rematch"))] if key and not self.record.watched else []))

    def press(self, key: Press) -> Next | None:
        if not key.repeat and self.shortcut(key, ("retry",)):
            self._visit.be_ready(True)
        return None if key.code == "Space" else super().press(key)
