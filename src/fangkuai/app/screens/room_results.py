"""The results of the match that has just ended in a room, with the way to the next."""

from functools import partial

from ...net.client import Client
from ...net.messages import Wish
from ...storage.history import Record
from ..context import Context
from ..keyboard import Press
from ..navigation import Close, Next
from ..texts import _
from ..view import Hint, Item, Page, Paragraph
from ..visit import Visit
from .results import Results


def ready_button(client: Client, label: str = "") -> Item:
    me, players = client.me, [member for member in client.roster.members if not member.watching]
    assert me
    if me.watching and not client.is_host:
        return Item(_("Take a seat"), partial(client.send, Wish(watching=False)), primary=True)
    if me.ready:
        return Item(_("Wait, not yet"), partial(client.send, Wish(ready=False)))
    others = [
        m for m in client.roster.members if m is not me and (m in players or m.number == client.roster.host)
    ]
    is_last = len(players) > 1 and all(member.ready and not member.away for member in others)
    label = label or (_("Start") if is_last else _("I am ready"))
    return Item(label, partial(client.send, Wish(ready=True)), primary=True)


def waiting_for(visit: Visit) -> str:
    client = visit.client
    assert client
    if not client.is_in:
        return _("Reconnecting...")
    members = client.roster.members
    if sum(not member.watching for member in members) < 2:
        return _("Waiting for a second player")
    late = [
        m for m in members if (m.away or not m.ready) and (not m.watching or m.number == client.roster.host)
    ]
    if late == [client.me]:
        return _("Everyone else is ready")
    names = visit.names
    return _("Waiting for {names}", names=", ".join(names[m.number] for m in late if m is not client.me))


class RoomResults(Results):
    def __init__(self, context: Context, record: Record, visit: Visit) -> None:
        assert visit.client
        self._visit, self._client = visit, visit.client
        self._shown = visit.state
        super().__init__(context, record)

    @property
    def is_fresh(self) -> bool:
        return True

    def tick(self, elapsed: int) -> Next | None:
        if self._visit.state != self._shown:
            self._shown = self._visit.state
            self.refresh()
        return super().tick(elapsed)

    def build(self) -> Page:
        page = super().build()
        page.body = (Paragraph(waiting_for(self._visit)), *page.body)
        return page

    def buttons(self) -> list[Item]:
        return [ready_button(self._client, _("Rematch")), *super().buttons()[:2], Item(_("Room"), Close)]

    def hints(self) -> tuple[Hint, ...]:
        key = self.context.keys.key_for("retry")
        return (*super().hints(), *([Hint(key, _("Rematch"))] if key and not self.record.watched else []))

    def press(self, key: Press) -> Next | None:
        if not key.repeat and self.shortcut(key, ("retry",)):
            self._client.send(Wish(ready=True))
        return None if key.code == "Space" else super().press(key)
