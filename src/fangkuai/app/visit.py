"""The player's stay in a room: the client, any server of their own, and the records of its matches."""

from ..errors import FangkuaiError
from ..net.client import Client
from ..net.links import Link
from ..net.messages import RoomError, Wish
from ..net.remote_match import RemoteMatch
from ..storage.history import Record
from ..storage.session import twin_id
from . import texts, wording
from .context import Context
from .settings import LONGEST_NAME
from .slips import DOUBLE_TAP_TIME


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
        self._ticket: tuple[str, bool] | None = None
        self._wished_at = -DOUBLE_TAP_TIME
        self._ended: RemoteMatch | None = None

    @property
    def failure(self) -> RoomError | None:
        if self.hosting and self.hosting.failure:
            return RoomError("cannot_host", self.hosting.failure)
        return self.client.failure if self.client else None

    @property
    def names(self) -> dict[int, str]:
        """Of each member, as a match would give them."""
        members = self.client.roster.members if self.client else ()
        names = wording.names([member.participant for member in members])
        return {member.number: name for member, name in zip(members, names, strict=True)}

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
        if failure := self.failure:
            client.end(failure)
        if client.is_in and not self.has_come_in:
            self.has_come_in = True
            if not hosting:
                context.preferences.change("server", client.link.server)
            if client.has_other_rooms:
                context.preferences.change("open_server", client.link.server)
        if self.match and (self.match.is_over or self.match is not client.match or client.failure):
            self._end_match()
        if client.is_in and client.match not in (None, self.match, self._ended):
            self.match, self.record = client.match, None
        ticket = "" if client.failure else f"{client.link} {client.token}"
        if (kept := (ticket, bool(self.match and self.match.seat is not None))) != self._ticket:
            self._ticket = kept
            context.host.keep_ticket(*kept)

    def be_ready(self, is_ready: bool) -> None:
        """One button does both, and a double tap on it means the first."""
        if self.client and self._context.now >= self._wished_at + DOUBLE_TAP_TIME:
            self._wished_at = self._context.now
            self.client.send(Wish(ready=is_ready))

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
        self._context.host.keep_ticket("", is_seated=False)
        if self.hosting:
            self.hosting.close()

    def _client_for(
        self, link: Link, watches: bool = False, token: str = "", shown_server: str = ""
    ) -> Client:
        host = self._context.host
        return Client(
            host.dial, link, texts.printable(self._name), host.platform, watches, token, shown_server
        )
