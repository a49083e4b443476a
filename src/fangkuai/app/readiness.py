"""Whom a room is waiting for, and the button by which the player says that they are ready."""

from functools import partial

from ..net.client import Client
from ..net.messages import Wish
from .texts import _
from .view import Item
from .visit import Visit


def ready_button(visit: Visit, client: Client, label: str = "") -> Item:
    me, roster = client.me, client.roster
    if me and me.watching and not client.is_host:
        return Item(_("Take a seat"), partial(client.send, Wish(watching=False)), primary=True)
    if me and me.ready:
        return Item(_("Wait, not yet"), partial(visit.be_ready, False))
    is_last = len(roster.players) > 1 and roster.awaited == [me]
    label = label or (_("Start") if is_last else _("I am ready"))
    return Item(label, partial(visit.be_ready, True), primary=True)


def waiting_for(visit: Visit, client: Client) -> str:
    if not client.is_in:
        return _("Reconnecting...")
    if len(client.roster.players) < 2:
        return _("Waiting for a second player")
    names = [visit.names[member.number] for member in client.roster.awaited if member is not client.me]
    return _("Waiting for {names}", names=", ".join(names)) if names else _("Everyone else is ready")
