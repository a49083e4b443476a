"""A room's match at the server: its rounds, its bots, and the feed that tells everyone of it."""

from collections.abc import Sequence
from dataclasses import replace

from ..bot.pilot import pilot_of
from ..engine.engine import PRESSES, RELEASES, SLIDES, TAPS
from ..errors import FangkuaiError
from ..formats import inputs
from ..game import Game, fresh_seed, setup_for
from ..match.attacks import LEAD
from ..match.places import race_merit, winner_of, wins_in
from ..match.referee import Referee
from ..net import messages
from ..net.games import for_room, is_against_the_clock
from ..net.messages import (
    COUNTDOWN,
    LARGEST_FEED,
    MOST_ROUNDS,
    MOST_TRAIL,
    SILENCE,
    Batch,
    ChosenGame,
    InFeed,
    MatchBegan,
    MatchEnded,
    Member,
    RoomError,
    RoundBegan,
    RoundEnded,
    Welcome,
)
from ..net.own_match import OwnMatch, before_the_first

INTERVAL = 2_000_000
"""For which a round that has ended still shows."""
LONGEST_ROUND = 3_600_000_000
LOG_START, LOG_GROWTH = 200_000, 0.01
"""A log may have so many characters, and so many more for each microsecond of its game."""
CLOCK_SLACK, CLOCK_DRIFT = 250_000, 1.002
ALLOWED = {
    *(name for names in (PRESSES, RELEASES, SLIDES, TAPS) for name in names.values()),
    *("lock", "garbage", "charge", "handling", "resign"),
}


class Contest:
    referee: Referee
    """Of the latest round."""

    def __init__(self, number: int, game: ChosenGame, members: Sequence[Member], now: int) -> None:
        players = tuple(member.participant for member in members)
        self.began = MatchBegan(number, game, fresh_seed(), players)
        self.rules = for_room(game.rules)
        self.feed: list[str] = []
        self.is_over = False
        self.is_urgent = False
        """Whether the feed has news that should not wait. Whoever sends it clears this."""
        self._size = 0
        self._winners: list[int | None] = []
        self._gone: set[int] = set()
        self._bots: dict[int, OwnMatch] = {}
        self._tell(self.began)
        self._begin_round(now)

    @property
    def winner(self) -> int | None:
        """None until it is decided, and for a race that is drawn."""
        return self._winners[-1] if self._is_decided else None

    @property
    def _is_decided(self) -> bool:
        return bool(self._winners) and max(wins_in(self._winners, len(self._last))) >= self.rules.rounds

    @property
    def _is_on(self) -> bool:
        return not (self.is_over or self.referee.over)

    @property
    def has_bots(self) -> bool:
        return bool(self._bots)

    def brief(self, welcome: Welcome, now: int) -> Welcome:
        """With what a player needs to take up their game."""
        seat = self.began.seat_of(welcome.member)
        flying = () if seat is None else tuple(self.referee.flying[seat])
        return replace(welcome, flying=flying, elapsed=now - self.starts_at)

    def take(self, seat: int, batch: Batch, now: int) -> None:
        """Raises `FangkuaiError` at a batch that no honest client sends. One that is only late is dropped."""
        last = self._last[seat]
        if batch.round < last.round or not self._is_on or self.referee.games[seat].over:
            return
        if batch.imposed or (batch.round, batch.seat, batch.number) != (last.round, seat, last.number + 1):
            raise FangkuaiError("a batch is out of order")
        if not last.time <= batch.time <= (now - self._zeros[seat]) * CLOCK_DRIFT + CLOCK_SLACK:
            raise FangkuaiError("the clock runs fast, or backwards")
        if self._log_sizes[seat] > LOG_START + LOG_GROWTH * last.time:
            raise RoomError("flood")
        self._play(batch, now)

    def withdraw(self, seat: int, now: int) -> None:
        """End the player's game in this round, and in all that follow."""
        self._gone.add(seat)
        self._resign(seat, now)

    def stop(self) -> None:
        if not self.is_over:
            self.is_over, self._bots = True, {}
            self._tell(MatchEnded())

    def tick(self, now: int) -> None:
        if self._is_on:
            self._move_bots(now)
            elapsed = now - self.starts_at
            for seat, last in enumerate(self._last):
                if not is_against_the_clock(self.rules):
                    # A clock that had to wait cannot make the time up, and so land all its attacks at once.
                    self._zeros[seat] = max(self._zeros[seat], now - last.time - LEAD)
                is_silent = now - self._heard_at[seat] > SILENCE or elapsed - last.time > MOST_TRAIL
                if is_silent or elapsed > LONGEST_ROUND:
                    self._resign(seat, now)
        elif not self.is_over and now >= self._ended_at + INTERVAL:
            self._go_on(now)
        if self._size > LARGEST_FEED:
            self.stop()

    def think(self) -> bool:
        """Give each bot a slice of its work. Returns whether any had some."""
        thinking = [bot for bot in self._bots.values() if bot.busy]
        for bot in thinking:
            bot.think()
        return bool(thinking)

    def _go_on(self, now: int) -> None:
        """With one player left, the rounds that they still need are theirs at once."""
        while not (self._is_on or self.is_over):
            left = [seat for seat in range(len(self._last)) if seat not in self._gone]
            if self._is_decided or not left or len(self._winners) == MOST_ROUNDS:
                self.stop()
                return
            self._begin_round(now)
            if len(left) == 1:
                self._impose(left[0], 1, [], now)

    def _begin_round(self, now: int) -> None:
        number, players = len(self._winners), self.began.players
        setup = setup_for(self.rules, self.began.seed + number)
        self.referee = Referee(self.rules, setup, [who.handicap for who in players])
        self._last = [before_the_first(number, seat) for seat in range(len(players))]
        self.starts_at = self._ended_at = now + COUNTDOWN
        self._heard_at = [self.starts_at] * len(players)
        self._zeros = [self.starts_at] * len(players)
        """The earliest that each player's clock can have stood at 0."""
        self._log_sizes = [0] * len(players)
        self._bots = {}
        for seat, who in enumerate(players):
            if who.bot is not None:
                self._bots[seat] = bot = OwnMatch(Game.begin(self.rules, setup), self._last[seat])
                bot.attach(0, pilot_of(who.bot, setup.seed + seat))
        self._tell(RoundBegan())
        for seat in sorted(self._gone):
            self._resign(seat, now)

    def _move_bots(self, now: int) -> None:
        for seat, bot in list(self._bots.items()):
            bot.advance_round(max(0, now - self.starts_at - bot.game.time))
            if self._is_on and not self.referee.games[seat].over and (batch := bot.next_batch()):
                self._play(batch, now)
                bot.confirm()
        games, players = self.referee.games, self.began.players
        people = [seat for seat, who in enumerate(players) if who.bot is None]
        if self._bots and people and not self.rules.rounds and all(games[seat].over for seat in people):
            # In a race, nobody is kept waiting by bots that are already ahead of them all.
            merits = [race_merit(game, who.handicap) for game, who in zip(games, players, strict=True)]
            if all(merits[seat] > merits[n] for seat in self._bots if not games[seat].over for n in people):
                for seat in list(self._bots):
                    self._resign(seat, now)

    def _resign(self, seat: int, now: int) -> None:
        self._bots.pop(seat, None)
        if self._is_on and not self.referee.games[seat].over:
            time = self._last[seat].time
            self._impose(seat, time, [(time, "resign")], now)

    def _impose(self, seat: int, time: int, entries: list[tuple[int, str]], now: int) -> None:
        last = self._last[seat]
        self._play(Batch(last.round, seat, last.number + 1, time, entries, imposed=True), now)

    def _play(self, batch: Batch, now: int) -> None:
        entries = inputs.read(batch.inputs)
        if forbidden := {name for _, name, _ in entries} - ALLOWED:
            raise FangkuaiError(f"only keys may be sent, and not {min(forbidden)!r}")
        attacks = self.referee.take(batch.seat, batch.time, entries)
        self._last[batch.seat], self._heard_at[batch.seat] = batch, now
        self._tell(batch)
        self._log_sizes[batch.seat] += len(self.feed[-1])
        for attack in attacks:
            self._tell(attack)
            if bot := self._bots.get(attack.target):
                bot.hear(attack)
        if self.referee.over:
            self._winners.append(winner_of(self.referee.places))
            self._ended_at, self._bots = now, {}
            self._tell(RoundEnded(tuple(place or 0 for place in self.referee.places)))

    def _tell(self, message: InFeed) -> None:
        self.feed.append(text := messages.write(message))
        self._size += len(text)
        self.is_urgent |= type(message) is not Batch
