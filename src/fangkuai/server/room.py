"""One room: who is in it, who may do what, and what each is told. It has no clock or socket of its own."""

from collections import deque
from collections.abc import Callable
from itertools import count

from ..errors import FangkuaiError
from ..match.participants import MOST_PLAYERS
from ..modes import Rules
from ..net import messages
from ..net.games import for_room, offer
from ..net.messages import (
    HEARTBEAT,
    LARGEST_UP,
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
    Remove,
    RoomError,
    Roster,
    StopMatch,
    Wish,
)
from .contest import Contest
from .occupant import Occupant, Peer, refuse

FLUSH_TIME = 125_000
"""For which batches are gathered, so that a member gets one message for all the others."""
IDLE, DESERTED = 3_600_000_000, 600_000_000
"""After how long a room closes: with nothing done in it, and with all its members' links down."""


class Room:
    def __init__(self, now: int, has_bot_to_spare: Callable[[], bool], is_sole: bool) -> None:
        self.members: list[Member] = []
        """In the order that they came, which is that of the seats and of the hosts."""
        self.occupants: list[Occupant] = []
        self.contest: Contest | None = None
        """The latest."""
        self.is_closed = False
        self._has_bot_to_spare, self._is_sole = has_bot_to_spare, is_sole
        self._numbers, self._matches = count(1), count(1)
        self._removed: deque[str] = deque(maxlen=100)
        self._notices: dict[str, str] = {}
        self._choose(offer(Rules.load("versus")))
        self._now = self._active_at = self._flushed_at = self._listed_at = now
        self._deserted_at = self._attended_at = now
        """When it last had nobody with a link, and when it last had somebody."""
        self._is_counted = True
        """Whether the latest match has gone into the wins."""

    @property
    def roster(self) -> Roster:
        return Roster(tuple(self.members), self.occupants[0].member.number if self.occupants else 0)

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
        occupant.come_in(peer, hello, self.contest, has_other_rooms=not self._is_sole)
        self._changed()
        return occupant

    def _admit(self, hello: Hello) -> Occupant:
        if len(self.members) == MOST_MEMBERS:
            raise RoomError("full")
        watching = hello.watches or len(self.roster.players) == MOST_PLAYERS
        self.members.append(
            member := Member(next(self._numbers), hello.name, hello.platform, watching=watching)
        )
        self.occupants.append(occupant := Occupant(member, hello.token))
        self._active_at = self._now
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
            if (contest := self._playing) and (seat := contest.began.seat_of(member.number)) is not None:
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
        whom = self.roster.member(getattr(order, "member", None))
        match order:
            case ChosenGame():
                self._choose(order)
            case AddBot(level) if (
                len(self.roster.players) < MOST_PLAYERS and len(self.members) < MOST_MEMBERS
            ):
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
        for_room(game.rules)
        if len(text := messages.write(game)) > LARGEST_UP:
            raise FangkuaiError("the rules are too long")
        if text != self._notices.get("game"):
            self.game, self._notices["game"] = game, text
            for occupant in self.occupants:
                occupant.member.ready = False

    def _let_watch(self, member: Member, watching: bool | None) -> None:
        if watching not in (None, member.watching) and (watching or len(self.roster.players) < MOST_PLAYERS):
            member.watching, member.ready = bool(watching), False
            if watching:
                self._unseat(member)

    def _unseat(self, member: Member) -> None:
        if (contest := self._playing) and (seat := contest.began.seat_of(member.number)) is not None:
            contest.withdraw(seat, self._now)

    # Time

    def tick(self, now: int) -> None:
        self._now = now
        if self.contest:
            self.contest.tick(now)
        if any(each.peer for each in self.occupants):
            self._attended_at = now
        else:  # A host may be away in another app for minutes, sending the link, and the room waits.
            self._deserted_at = now
        for occupant in list(self.occupants):
            if not occupant.peer and now - max(occupant.dropped_at, self._deserted_at) > SILENCE:
                self.put_out(occupant, None, now)
        if now - self._attended_at > DESERTED or (now - self._active_at > IDLE and not self._playing):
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
                member.wins += contest.winner is not None and contest.winner == contest.began.seat_of(
                    member.number
                )
        roster = self.roster
        if len(roster.players) > 1 and not roster.awaited:
            self.contest = Contest(next(self._matches), self.game, roster.players, self._now)
            self._is_counted = False
            for occupant in self.occupants:
                occupant.member.ready, occupant.heard = False, 0
        for occupant in self.occupants:
            occupant.member.delay_ms = occupant.peer.delay_ms if occupant.peer else None
        self._notices["roster"] = messages.write(roster)
        self._listed_at = self._now
        self._flush()

    def _flush(self) -> None:
        self._flushed_at = self._now
        for occupant in self.occupants:
            occupant.tell(self._notices, self.contest, self._now)
        if self.contest:
            self.contest.is_urgent = False
