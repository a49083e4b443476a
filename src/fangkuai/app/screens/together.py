"""The ways into a room."""

from contextlib import suppress
from functools import partial

from ...net.links import Link
from ...net.messages import RoomError
from .. import room_wording, wording
from ..context import Context
from ..navigation import Close, Next
from ..page_screen import PageScreen
from ..screen import Open
from ..text_screen import TextScreen
from ..texts import _
from ..view import Block, Item, Page, Paragraph, TextField
from ..visit import Visit
from .lobby import Lobby
from .name import NameEntry

LONGEST_LINK = 300


def enter_room(
    context: Context, link: Link | None, watches: bool = False, token: str = "", name: str = ""
) -> Next:
    return Open(Lobby(context, Visit(context, link, watches, token, name)))


def arrive(context: Context, invitation: str, tickets: list[str]) -> Next:
    """For a page that a room's link has opened, or that was reloaded in the room of its first ticket."""
    tokens = [ticket.partition(" ")[::2] for ticket in tickets]
    try:
        link = Link.parse(invitation or tokens[0][0])
    except RoomError:
        return Open(LinkEntry(context, invitation))
    return enter_room(context, link, token=next((token for room, token in tokens if room == str(link)), ""))


def servers_among(*addresses: str) -> list[Link]:
    links = []
    for address in addresses:
        with suppress(RoomError):
            links.append(Link(Link.parse(address).server))
    return list(dict.fromkeys(links))


class Together(PageScreen):
    def build(self) -> Page:
        context, items = self.context, list[Item]()
        if "serve" in context.host.abilities:
            detail = _("Friends on your Wi-Fi join with a link, on any device")
            items.append(Item(_("Open a room"), partial(enter_room, context, None), detail=detail))
        for link in servers_among(context.settings.open_server, context.host.server):
            label = _("Open a room on a server") if items else _("Open a room")
            items.append(Item(label, partial(enter_room, context, link), detail=link.shown))
        items.append(
            Item(
                _("Join a room"), lambda: Open(LinkEntry(context)), detail=_("Type or paste a link or a code")
            )
        )
        items[0].primary = True
        name = Item(_("Your name"), lambda: Open(NameEntry(context)), wording.name(context.settings.name))
        return Page(_("Play together"), (Paragraph(_("Two to eight players. No account.")), *items, name))


class LinkEntry(TextScreen):
    def __init__(self, context: Context, text: str = "") -> None:
        super().__init__(context, text, LONGEST_LINK)
        self._servers = servers_among(context.settings.server, context.host.server)
        self._error: RoomError | None = None

    def build(self) -> Page:
        servers = self._servers
        advice = _("A server's address with no code opens a new room there.")
        if servers:
            advice = _("For a room on {server}, the code is enough.", server=servers[0].shown)
        body: list[Block] = [self.field, Paragraph(advice)]
        if self._error:
            body[1] = Paragraph(room_wording.in_one_line(self._error), "bad")
        return Page(_("Join a room"), (*body, Item(_("Join"), self._join), Item(_("Back"), Close)))

    def retype(self, field: TextField) -> None:
        self._error = self._error if field.text == self.field.text else None
        super().retype(field)

    def _join(self) -> Next | None:
        last = next((link.server for link in self._servers), "")
        try:
            return enter_room(self.context, Link.parse(self.field.text, last))
        except RoomError as error:
            self._error = error
            return None
