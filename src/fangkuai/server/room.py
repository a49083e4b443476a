"""One room: who is in it, who may do what, and what each is told. It has no clock or socket of its own."""

from collections import deque
from collections.abc import Callable
from itertools import count

import segno

from ..match.participants import MOST_PLAYERS
from ..modes import Rules
from ..net import messages
from ..net.games import for_room, offer
from ..net.messages import (
    HEARTBEAT,
    LARGEST_DOWN,
    MOST_MEMBERS,
    SILENCE,
    AddBot,
    Adjust,
    Batch,
    ChosenGame,
    FromClient,
    FromHost,
    Hello,
    Leave,
    Member,
    Refusal,
    Remove,
    RoomError,
    Roster,
    StopMatch,
    Welcome,
    Wish,
)
from .contest import Contest
from .occupant import Occupant, Peer

FLUSH_TIME = 125_000
"""For which batches are gathered, so that a member gets one message for all the others."""
IDLE, DESERTED = 3_600_000_000, 600_000_000
"""After how long a room closes: with nothing done in it, and with all its members' links down."""


def refuse(peer: Peer, error: RoomError) -> None:
    detail = "".join(filter(str.isprintable, error.detail))
    peer.post(messages.bundle([messages.write(Refusal(error.reason, detail))]))
    peer.hang_up()


class Room:
    def __init__(self, now: int, has_bot_to_spare: Callable[[], bool] = lambda: True) -> None:
        self.members: list[Member] = []
        """In the order that they came, which is that of the seats and of the hosts."""
        self.occupants: list[Occupant] = []
        self.contest: Contest | None = None
        """The latest."""
        self.is_closed = False
        self._has_bot_to_spare = has_bot_to_spare
        self._numbers, self._matches = count(1), count(1)
        self._removed: deque[str] = deque(maxlen=100)
        self._notices: dict[str, str] = {}
        self._choose(offer(Rules.load("versus")))
        self._now = self._active_at = self._flushed_at = self._listed_at = now
        self._is_counted = True
        """Whether the latest match has gone into the wins."""

    @property
    def players(self) -> list[Member]:
        return [member for member in self.members if not member.watching]

    @property
    def _playing(self) -> Contest | None:
        return self.contest if self.contest and not self.contest.is_over else None

    # Coming and going

    def join(self, peer: Peer, hello: Hello, now: int) -> Occupant:
        """Raises `RoomError` if they cannot."""
        self._now = now
        if hello.token in self._removed:
            raise RoomError("removed")
        occupant = next((each for each in self.occupants if each.token == hello.token), None)
        if occupant is None:
            occupant = self._admit(hello)
        elif occupant.peer and occupant.visit != hello.visit:
            refuse(occupant.peer, RoomError("moved"))
        elif occupant.peer:
            occupant.peer.hang_up()
        if (contest := self.contest) and hello.match == contest.began.number:
            occupant.heard = min(hello.heard, len(contest.feed))
        elif contest and (not contest.is_over or occupant.heard < len(contest.feed)):
            occupant.heard = 0
        occupant.peer, occupant.visit, occupant.told, occupant.qr = peer, hello.visit, {}, _qr_of(hello.link)
        occupant.member.away = False
        self._changed()
        return occupant

    def _admit(self, hello: Hello) -> Occupant:
        if len(self.members) == MOST_MEMBERS:
            raise RoomError("full")
        watching = hello.watches or len(self.players) == MOST_PLAYERS
        self.members.append(
            member := Member(next(self._numbers), hello.name, hello.platform, watching=watching)
        )
        self.occupants.append(occupant := Occupant(member, hello.token))
        occupant.heard, self._active_at = len(self.contest.feed) if self.contest else 0, self._now
        return occupant

    def drop(self, occupant: Occupant, now: int) -> None:
        """Their link is down. They keep their place for a while."""
        self._now, occupant.peer, occupant.dropped_at, occupant.member.away = now, None, now, True
        self._changed()

    def put_out(self, occupant: Occupant, error: RoomError | None, now: int) -> None:
        self._now = now
        if peer := occupant.peer:
            refuse(peer, error) if error else peer.hang_up()
        occupant.peer = None
        self.occupants.remove(occupant)
        self._unseat(occupant.member)
        self.members.remove(occupant.member)
        self.is_closed |= not self.occupants
        self._changed()

    def close(self, error: RoomError) -> None:
        """Everyone hears all of the match that was accepted, and then why."""
        self._flush()
        for occupant in self.occupants:
            if occupant.peer:
                refuse(occupant.peer, error)
            occupant.peer = None
        self.is_closed = True

    # Messages

    def hear(self, occupant: Occupant, message: FromClient, now: int) -> None:
        """Raises `FangkuaiError` at one for which its sender must be put out."""
        self._now, member = now, occupant.member
        if isinstance(message, Batch):
            if (contest := self._playing) and (seat := contest.seat_of(member.number)) is not None:
                contest.take(seat, message, now)
                if contest.is_urgent:
                    self._flush()
            return
        self._active_at = now
        if isinstance(message, Hello):
            raise RoomError("broken", "Hello came twice")
        if isinstance(message, Leave):
            self.put_out(occupant, None, now)
        elif isinstance(message, Wish):
            member.name = member.name if message.name is None else message.name
            member.ready = member.ready if message.ready is None else message.ready and not self._playing
            self._let_watch(member, message.watching)
        elif occupant is self.occupants[0]:  # The host may have changed while it was on its way.
            self._obey(message)
        self._changed()

    def _obey(self, order: FromHost) -> None:
        whom = next((member for member in self.members if member.number == getattr(order, "member", 0)), None)
        match order:
            case ChosenGame():
                self._choose(order)
            case AddBot(level) if len(self.players) < MOST_PLAYERS and len(self.members) < MOST_MEMBERS:
                if self._has_bot_to_spare():
                    self.members.append(Member(next(self._numbers), bot=level, ready=True))
            case Adjust(_, bot, handicap, watching) if whom:
                whom.handicap = whom.handicap if handicap is None else handicap
                if whom.bot is None:
                    self._let_watch(whom, watching)
                elif bot is not None:
                    whom.bot = bot
            case Remove() if whom and whom.bot is not None:
                self._unseat(whom)
                self.members.remove(whom)
            case Remove() if whom:
                occupant = next(each for each in self.occupants if each.member is whom)
                self._removed.append(occupant.token)
                self.put_out(occupant, RoomError("removed"), self._now)
            case StopMatch() if self.contest:
                self.contest.stop()

    def _choose(self, game: ChosenGame) -> None:
        for_room(game)
        self.game = ChosenGame(game.rules.replace(options={}), game.options)
        self._notices["game"] = messages.write(self.game)

    def _let_watch(self, member: Member, watching: bool | None) -> None:
        if watching not in (None, member.watching) and (watching or len(self.players) < MOST_PLAYERS):
            member.watching, member.ready = bool(watching), False
            if watching:
                self._unseat(member)

    def _unseat(self, member: Member) -> None:
        if (contest := self._playing) and (seat := contest.seat_of(member.number)) is not None:
            contest.withdraw(seat, self._now)

    # Time

    def tick(self, now: int) -> None:
        self._now = now
        if self.contest:
            self.contest.tick(now)
        if away := [each for each in self.occupants if not each.peer and now - each.dropped_at > SILENCE]:
            # A host may be away in another app for minutes, sending the link, and the room waits.
            is_deserted = not any(each.peer for each in self.occupants)
            if is_deserted and now - max(each.dropped_at for each in self.occupants) > DESERTED:
                self.close(RoomError("idle"))
            for occupant in [] if is_deserted else away:
                self.put_out(occupant, None, now)
        if now - self._active_at > IDLE and not self._playing:
            self.close(RoomError("idle"))
        elif now - self._listed_at >= HEARTBEAT or not (self._playing or self._is_counted):
            self._changed()
        elif self.contest and (self.contest.is_urgent or now - self._flushed_at >= FLUSH_TIME):
            self._flush()

    def _changed(self) -> None:
        """Count a match that has ended, begin one if everyone is ready, and tell of it."""
        if self.is_closed:
            return
        if (contest := self.contest) and contest.is_over and not self._is_counted:
            self._is_counted, self._active_at = True, self._now
            for member in self.members:
                member.wins += contest.winner is not None and contest.winner == contest.seat_of(member.number)
        players, host = self.players, self.occupants[0].member
        if len(players) > 1 and all(member.ready and not member.away for member in (host, *players)):
            self.contest, self._is_counted = (
                Contest(next(self._matches), self.game, players, self._now),
                False,
            )
            for occupant in self.occupants:
                occupant.member.ready, occupant.heard = False, 0
        for occupant in self.occupants:
            occupant.member.delay_ms = occupant.peer.delay_ms if occupant.peer else None
        self._notices["roster"] = messages.write(Roster(tuple(self.members), host.number))
        self._listed_at = self._now
        self._flush()

    def _flush(self) -> None:
        """One who reads slowly falls behind in the feed, and nothing piles up for them."""
        feed, self._flushed_at = self.contest.feed if self.contest else [], self._now
        for occupant in self.occupants:
            while (peer := occupant.peer) and not peer.is_congested and (news := self._news(occupant, feed)):
                peer.post(messages.bundle(news))
        if self.contest:
            self.contest.is_urgent = False

    def _news(self, occupant: Occupant, feed: list[str]) -> list[str]:
        """As much as one message holds."""
        news = [text for kind, text in self._notices.items() if occupant.told.get(kind) is not text]
        occupant.told.update(self._notices)
        size = sum(map(len, news))
        while occupant.heard < len(feed) and size < LARGEST_DOWN // 8:
            news.append(feed[occupant.heard])
            size, occupant.heard = size + len(news[-1]), occupant.heard + 1
        if occupant.qr is not None and occupant.heard == len(feed):
            contest, number = self._playing, occupant.member.number
            seat = contest.seat_of(number) if contest else None
            flying = () if contest is None or seat is None else tuple(contest.referee.flying[seat])
            news.append(messages.write(Welcome(number, occupant.qr, flying)))
            occupant.qr = None
        return news


def _qr_of(link: str) -> tuple[str, ...]:
    """A page has no room for the library. Any mask can be read, and choosing the best takes long."""
    return tuple("".join(map(str, row)) for row in segno.make_qr(link, mask=2).matrix) if link else ()
