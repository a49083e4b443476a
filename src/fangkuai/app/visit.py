"""The player's stay in a room: the client, any server of their own, and the records of its matches."""

from ..errors import FangkuaiError
from ..net.client import Client
from ..net.links import Link
from ..net.messages import RoomError
from ..net.remote_match import RemoteMatch
from ..storage.history import Record
from ..storage.session import twin_id
from . import texts, wording
from .context import Context
from .settings import LONGEST_NAME


class Visit:
    def __init__(self, context: Context, link: Link | None, watches: bool, token: str, name: str) -> None:
        """With no link, the room is on this computer."""
        self._context, self._name = context, (name or context.settings.name)[:LONGEST_NAME]
        self.hosting = None if link else context.host.open_server()
        self.client = link and self._client_for(link, watches, token)
        self.match: RemoteMatch | None = None
        """The one that is on."""
        self.record: Record | None = None
        """Of the last one."""
        self.has_come_in = False
        self._ended: RemoteMatch | None = None

    @property
    def failure(self) -> RoomError | None:
        if self.hosting and self.hosting.failure and not self.has_come_in:
            return RoomError("cannot_host", self.hosting.failure)
        return self.client.failure if self.client else None

    @property
    def names(self) -> dict[int, str]:
        """Of each member, as a match would give them."""
        members = self.client.roster.members if self.client else ()
        in_order = sorted(members, key=lambda member: member.watching)
        names = wording.names([member.participant for member in in_order])
        return {member.number: name for member, name in zip(in_order, names, strict=True)}

    @property
    def state(self) -> object:
        """It changes with anything that a page says of the room."""
        client, hosting = self.client, self.hosting
        room = client and (client.roster, client.game, client.is_in)
        return (
            room,
            self.match,
            self.match and bool(self.match.rounds),
            self.failure,
            hosting and hosting.has_page,
        )

    def update(self) -> None:
        context, hosting = self._context, self.hosting
        if hosting and hosting.address and not self.client:
            self.client = self._client_for(Link(hosting.loopback), shown_server=hosting.address)
        if not (client := self.client):
            return
        client.update(context.now)
        if client.is_in and not self.has_come_in:
            self.has_come_in = True
            context.host.keep_ticket(f"{client.link} {client.token}")
            if not hosting:
                context.preferences.change("server", client.link.server)
        if self.match and (self.match.is_over or self.match is not client.match or client.failure):
            self._end_match()
        if client.is_in and client.match not in (None, self.match, self._ended):
            self.match, self.record = client.match, None
        if client.failure:
            context.host.keep_ticket("")

    def _end_match(self) -> None:
        if self.match:
            self.record, self.match, self._ended = self._keep(self.match), None, self.match

    def keep_unwatched(self) -> None:
        """A page that is out of sight may be reloaded, or never come back."""
        if self.client and self.match and self._context.is_suspended:
            self.client.send_log(at_once=True)
            self._keep(self.match)

    def _keep(self, match: RemoteMatch) -> Record | None:
        """Put a match into the records as it stands, in place of what was there of it."""
        assert self.client
        try:
            outcome = match.outcome()
        except FangkuaiError as error:
            self.client.end(RoomError("garbled", str(error)))
            return None
        if outcome is None:
            return None
        game_id = twin_id(self.client.token[:16], match.began.seed)
        record = Record.in_a_room(outcome.match, match.seat, game_id, match.began.game.options)
        self._context.history.put(record, outcome.recording)
        return record

    def close(self) -> None:
        if self.client:
            self.client.leave()
        self._end_match()
        self._context.host.keep_ticket("")
        if self.hosting:
            self.hosting.close()

    def _client_for(
        self, link: Link, watches: bool = False, token: str = "", shown_server: str = ""
    ) -> Client:
        host = self._context.host
        return Client(
            host.dial, link, texts.printable(self._name), host.platform, watches, token, shown_server
        )
