"""A client that a bot plays one match through."""

from ..bot.advisor import Advisor
from ..bot.pilot import Pilot, pilot_of
from .client import Client
from .messages import Wish
from .own_match import OwnMatch
from .remote_match import RemoteMatch


class BotClient:
    def __init__(self, client: Client, level: int, start_at: int = 2, guest: Advisor | None = None) -> None:
        """As the room's host, it is ready when `start_at` players are in."""
        self.client, self._level, self._start_at = client, level, start_at
        self._guest = guest
        self.pilot: Pilot | None = None
        self.match: RemoteMatch | None = None
        """The first that it has a seat in."""
        self._own: OwnMatch | None = None
        self._answered: object = None

    @property
    def forfeit(self) -> str:
        return self.pilot.forfeit if self.pilot else ""

    @property
    def is_done(self) -> bool:
        return bool(self.client.failure or self.forfeit or (self.match and self.match.is_over))

    def update(self, now: int) -> None:
        client = self.client
        client.update(now)
        if not self.match and client.match and client.match.seat is not None:
            self.match = client.match
        if self.match and (own := self.match.own) and own is not self._own:
            self._own = own
            self.pilot = pilot_of(self._level, own.game.setup.seed + (self.match.seat or 0), self._guest)
            own.attach(0, self.pilot)
        state = (client.roster, client.is_in, client.match and client.match.is_over)
        if not self.match and (me := client.me) and state != self._answered:
            self._answered = state
            if me.watching or not me.ready:
                is_ready = len(client.roster.players) >= self._start_at or not client.is_host
                client.send(Wish(watching=False, ready=is_ready))

    def think(self) -> bool:
        """Do a slice of work, and return whether there is more."""
        if self._own and self._own.busy:
            self._own.think()
        elif self.match and self.match.busy:
            self.client.think()
        else:
            return False
        return not self.is_done
