"""One visit to a room: getting in, staying in over a link that drops, and what is known of the room."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from ..engine.kernel.tables import NEVER
from ..errors import FangkuaiError
from . import messages
from .links import Link, fresh_code
from .messages import (
    LARGEST_FEED,
    PROTOCOL,
    SILENCE,
    ChosenGame,
    FromClient,
    FromServer,
    Hello,
    Leave,
    MatchBegan,
    Member,
    Platform,
    Refusal,
    RoomError,
    Roster,
    RoundBegan,
    Welcome,
)
from .remote_match import RemoteMatch

QUIET = 5_000_000
"""A socket that brings nothing for this long is given up, and another is tried."""
REDIAL, FIRST_PATIENCE = 700_000, 10_000_000
CHOOSING_TIME = 400_000


class Socket(Protocol):
    """What a front end provides. It wakes the app when a message comes, and when the socket closes."""

    is_closed: bool

    def send(self, text: str) -> None:
        """It never blocks, and may be called before the socket is open."""

    def take(self) -> list[str]:
        """What has come since the last call."""

    def close(self) -> None:
        """What was sent before still goes out, if it can."""


def fresh_secret() -> str:
    return os.urandom(16).hex()


class Client:
    """Call `update` at its `due`, and whenever its socket has news."""

    def __init__(
        self,
        dial: Callable[[str], Socket],
        link: Link,
        name: str,
        platform: Platform,
        watches: bool = False,
        token: str = "",
        shown_server: str = "",
    ) -> None:
        """A link with no code opens a room. `shown_server` is its address for others, where that differs."""
        self.link = link._replace(code=link.code or fresh_code())
        self.invitation = self.link._replace(server=shown_server or link.server)
        self.token = token or fresh_secret()
        self.roster = Roster((), 0)
        self.game: ChosenGame | None = None
        self.qr: tuple[str, ...] = ()
        self.member: int | None = None
        self.match: RemoteMatch | None = None
        self.has_other_rooms = False
        self.is_in = False
        """Whether the link is up, and all that was missed has been heard."""
        self.failure: RoomError | None = None
        """Why the visit is over, if it is."""
        shown = "" if platform == "program" else str(self.invitation)
        self._hello = Hello(
            PROTOCOL, self.token, fresh_secret(), name, platform, not link.code, watches, shown
        )
        self._dial = dial
        self._socket: Socket | None = None
        self._now = self._contact_at = self._socket_at = -1
        """When the server last said anything, and when the socket did or was opened or closed."""
        self._heard = self._feed_size = 0
        self._choice_due = NEVER

    @property
    def me(self) -> Member | None:
        return self.roster.member(self.member)

    @property
    def is_host(self) -> bool:
        return self.member == self.roster.host

    @property
    def due(self) -> int:
        if self.failure:
            return NEVER
        link = self._socket_at + (QUIET if self._socket else REDIAL) if self._now >= 0 else 0
        return min(link, self._choice_due, self.match.due if self.match else NEVER)

    def send(self, message: FromClient) -> None:
        """It is dropped while the link is down."""
        self._send_choice()
        if self._socket and self.is_in:
            self._socket.send(messages.write(message))

    def send_log(self, at_once: bool = False) -> None:
        if (match := self.match) and match.is_on and match.own and (batch := match.own.next_batch(at_once)):
            self.send(batch)

    def choose(self, game: ChosenGame) -> None:
        """As the host. It shows at once, and is sent a moment later, as a held key steps through many."""
        if self.is_in:
            self.game, self._choice_due = game, min(self._choice_due, self._now + CHOOSING_TIME)

    def leave(self) -> None:
        self.send_log(at_once=True)
        self.send(Leave())
        self.end(RoomError("closed"))

    def update(self, now: int) -> None:
        if self._now < 0:
            self._socket_at = now - REDIAL
        if self._now < 0 or now - self._now > 2 * QUIET:
            self._contact_at = now  # The program was frozen, which says nothing of the server.
        self._now = now
        if match := self.match:
            self._guarded(lambda: match.update(now))
        self._guarded(self._keep_in_touch)
        self.send_log()
        if now >= self._choice_due:
            self._send_choice()

    def think(self) -> None:
        if self.match:
            self._guarded(self.match.think)

    def _send_choice(self) -> None:
        if self._choice_due != NEVER and self.game:
            self._choice_due = NEVER
            self.send(self.game)

    def _guarded(self, action: Callable[[], None]) -> None:
        try:
            if not self.failure:
                action()
        except FangkuaiError as error:
            self.end(error if isinstance(error, RoomError) else RoomError("garbled", str(error)))

    def _keep_in_touch(self) -> None:
        now, is_new = self._now, self.member is None and not self.roster.members
        if self._socket:
            is_closed = self._socket.is_closed  # Read first, so that a last message is not missed.
            for text in self._socket.take():
                self._contact_at = self._socket_at = now
                self._feed_size += len(text)
                for message in messages.from_server(text):
                    self._hear(message)
            if is_closed and is_new:
                raise RoomError("unreached")
            if is_closed or now >= self._socket_at + QUIET:
                self._hang_up()
        if now - self._contact_at >= (FIRST_PATIENCE if is_new else SILENCE + QUIET):
            raise RoomError("unreached" if is_new else "lost")
        if not self._socket and now >= self._socket_at + REDIAL:
            self._socket, self._socket_at = self._dial(self.link.socket_url), now
            number = self.match.began.number if self.match else 0
            self._socket.send(messages.write(replace(self._hello, match=number, heard=self._heard)))

    def _hear(self, message: FromServer) -> None:
        match message:
            case Roster():
                self.roster = message
            case ChosenGame():
                message.rules.checked()
                self.game = message if self._choice_due == NEVER else self.game
            case Refusal(reason, detail):
                raise RoomError("closed" if reason == "no_room" and self.member else reason, detail)
            case Welcome():
                self._come_in(message)
            case MatchBegan():
                self.match, self._heard, self._feed_size = RemoteMatch(message), 1, 0
            case _ if self.match and self._feed_size < 2 * LARGEST_FEED:
                self.match.hear(message, self._now)
                self._heard += 1
                if type(message) is RoundBegan and self.is_in and self.member:
                    self.match.take_seat(self.member, self._now)
            case _:
                raise FangkuaiError("a match has no beginning, or no end")

    def _come_in(self, welcome: Welcome) -> None:
        if not (self.game and self.roster.member(welcome.member)):
            raise FangkuaiError("Welcome came out of turn")
        self.is_in, self.member, self.qr = True, welcome.member, welcome.qr or self.qr
        self.has_other_rooms = welcome.has_other_rooms
        self._hello = replace(self._hello, opens=False, link="")
        if self.match:
            self.match.take_seat(welcome.member, self._now, welcome.flying, welcome.elapsed)
        for batch in self.match.own.unconfirmed if self.match and self.match.own and self.match.is_on else ():
            self.send(batch)

    def _hang_up(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket, self._socket_at, self.is_in = None, self._now, False

    def end(self, failure: RoomError) -> None:
        self._hang_up()
        self.failure = self.failure or failure
