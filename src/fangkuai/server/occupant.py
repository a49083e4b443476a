"""A person in a room, and how much of it they have been told."""

from typing import Protocol

import segno

from ..net import messages
from ..net.messages import LARGEST_DOWN, Hello, Member, Refusal, RoomError, Welcome
from .contest import Contest


class Peer(Protocol):
    """A connection, as a room needs it."""

    @property
    def address(self) -> str: ...

    @property
    def delay_ms(self) -> int | None: ...

    @property
    def is_congested(self) -> bool:
        """Whether so much is still on its way that nothing more should be sent for now."""

    def post(self, text: str) -> None:
        """It never blocks."""

    def hang_up(self) -> None:
        """What was posted still goes out, if it can."""


def refuse(peer: Peer, error: RoomError) -> None:
    detail = "".join(filter(str.isprintable, error.detail))
    peer.post(messages.bundle([messages.write(Refusal(error.reason, detail))]))
    peer.hang_up()


class Occupant:
    def __init__(self, member: Member, token: str) -> None:
        self.member, self.token = member, token
        self.visit = ""
        self.peer: Peer | None = None
        self.dropped_at = 0
        self.heard = 0
        """How many messages of the feed they have been sent."""
        self._told: dict[str, str] = {}
        self._welcome: Welcome | None = None
        """While it is still to be sent."""

    def come_in(self, peer: Peer, hello: Hello, contest: Contest | None, has_other_rooms: bool) -> None:
        """A match that is over is told again only to those who played it."""
        self.peer, self.visit, self.member.away, self._told = peer, hello.visit, False, {}
        # A page has no room for this library. Any mask can be read, and choosing the best takes long.
        code = segno.make_qr(hello.link, mask=2).matrix if hello.link else ()
        rows = tuple("".join(map(str, row)) for row in code)
        self._welcome = Welcome(self.member.number, rows, has_other_rooms=has_other_rooms)
        if contest and hello.match == contest.began.number:
            self.heard = min(hello.heard, len(contest.feed))
        elif contest:
            is_theirs = not contest.is_over or contest.began.seat_of(self.member.number) is not None
            self.heard = 0 if is_theirs else len(contest.feed)

    def tell(self, notices: dict[str, str], contest: Contest | None, now: int) -> None:
        """The latest notice of each kind, and the feed. A slow reader falls behind, and nothing piles up."""
        while self.peer and not self.peer.is_congested and (news := self._news(notices, contest, now)):
            self.peer.post(messages.bundle(news))

    def _news(self, notices: dict[str, str], contest: Contest | None, now: int) -> list[str]:
        """As much as one message holds."""
        news = [text for kind, text in notices.items() if self._told.get(kind) is not text]
        self._told.update(notices)
        size, feed = sum(map(len, news)), contest.feed if contest else []
        while self.heard < len(feed) and size < LARGEST_DOWN // 8:
            news.append(feed[self.heard])
            size, self.heard = size + len(news[-1]), self.heard + 1
        if self._welcome and self.heard == len(feed):
            news.append(messages.write(contest.brief(self._welcome, now) if contest else self._welcome))
            self._welcome = None
        return news
