"""A room's match at one client: everyone's logs, round by round, and the client's own game."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..engine.kernel.tables import NEVER
from ..errors import FangkuaiError
from ..game import Game, setup_for
from ..match import Match
from ..match.attacks import Attack
from ..match.figures import Tally
from ..match.places import next_target, settled_places, winner_of, wins_in
from ..match.recording import PlayedRound, Recording
from ..match.round import Attacked, Report, Round
from ..replay import Replay
from .arriving_log import ArrivingLog
from .games import for_room, is_against_the_clock
from .messages import (
    COUNTDOWN,
    MOST_ROUNDS,
    MOST_TRAIL,
    Batch,
    InFeed,
    MatchBegan,
    MatchEnded,
    RoundBegan,
    RoundEnded,
)
from .own_match import OwnMatch, before_the_first

FRAME_OF_ONE, FRAME_OF_MANY = 50_000, 100_000
"""How often the other boards move. Several are small."""


class KeptMatch(NamedTuple):
    match: Match
    recording: Recording


class RemoteMatch:
    """Its methods raise `FangkuaiError` at anything that no honest server would have sent."""

    def __init__(self, began: MatchBegan) -> None:
        self.began, self.rules, self.participants = began, for_room(began.game.rules), began.players
        self.seat: int | None = None
        self.own: OwnMatch | None = None
        """In the latest round, unless the server has ended it."""
        self.rounds: list[list[ArrivingLog]] = []
        self.results: list[Sequence[int]] = []
        """The places in each round that has ended."""
        self.is_over = False
        self.starts_at = 0
        """When the countdown ends, on the client's clock."""
        self.reports: deque[Report] = deque(maxlen=256)
        """Whoever shows them takes them out."""
        self._targets: list[int] = []
        self._now = self._followed_at = 0
        self._frame = FRAME_OF_ONE if len(began.players) == 2 else FRAME_OF_MANY
        self.moves = 0
        """It rises whenever another board may have changed."""
        self.wins: tuple[int, ...] = (0,) * len(began.players)

    @property
    def is_on(self) -> bool:
        """Whether a round is."""
        return len(self.rounds) > len(self.results) and not self.is_over

    @property
    def in_play(self) -> OwnMatch | None:
        """The own game, until it or its round has ended."""
        return self.own if self.is_on and self.own and not self.own.over else None

    @property
    def is_running(self) -> bool:
        """Whether the own game takes input."""
        own = self.in_play
        return own is not None and self._now >= self.starts_at and not own.is_held

    @property
    def tallies(self) -> list[Tally]:
        tallies = [log.tally for log in self.rounds[-1]]
        if self.own and self.seat is not None:
            tallies[self.seat] = self.own.round.tallies[0]
        return tallies

    @property
    def games(self) -> list[Game]:
        """Of the latest round, as they show."""
        return [tally.game for tally in self.tallies]

    @property
    def places(self) -> Sequence[int | None]:
        if len(self.results) == len(self.rounds):
            return self.results[-1]
        return self._places_of(self.games)

    def target(self, seat: int) -> int | None:
        return next_target(seat, self._targets[seat], self.games)

    # The feed

    def hear(self, message: InFeed, now: int) -> None:
        count = len(self.participants)
        match message:
            case RoundBegan() if not self.is_on and len(self.rounds) < MOST_ROUNDS:
                number = len(self.rounds)
                setup = setup_for(self.rules, self.began.seed + number)
                self.rounds.append(
                    [ArrivingLog(self.rules, setup, before_the_first(number, seat)) for seat in range(count)]
                )
                self.own, self.starts_at, self._targets = None, now + COUNTDOWN, [*range(1, count + 1)]
            case Batch(seat=seat) if self.is_on and seat < count:
                self.rounds[-1][seat].extend(message)
                if self.own and seat == self.seat:
                    self._hear_own(self.own, message)
            case Attack(sender, target, rows, time) if self.is_on and max(sender, target) < count:
                self._targets[sender] = target + 1
                self.rounds[-1][sender].skip_to(min(time, self._latest))
                self.reports.append(Report(sender, Attacked(target, rows)))
                if self.own and target == self.seat:
                    self.own.hear(message)
            case RoundEnded(places) if self.is_on and len(places) == count:
                self.results.append(places)
                self.wins, self.moves = wins_in([*map(winner_of, self.results)], count), self.moves + 1
                for log in self.rounds[-1]:
                    log.skip_to(NEVER)
            case MatchEnded() if self.rounds:
                self.is_over = True
            case _:
                raise FangkuaiError(f"{type(message).__name__} came out of turn")

    def _hear_own(self, own: OwnMatch, batch: Batch) -> None:
        if batch.imposed or not own.unconfirmed:
            self.own = None
        else:
            own.confirm()

    def take_seat(
        self, member: int, now: int, flying: Sequence[Attack] = (), elapsed: int = -COUNTDOWN
    ) -> None:
        """Begin the member's game of this round, or go on from where the server has it, as after a reload."""
        if (seat := self.began.seat_of(member)) is not None:
            self.seat = seat
        if self.seat is None or self.own or not self.is_on:
            return
        (log := self.rounds[-1][self.seat]).catch_up()
        if not log.game.over:
            self.own = OwnMatch(log.game.copy(), log.last, replace(log.tally.figures))
            self.own.game.release_all()
            self.own.flying += flying
            self.starts_at = now + COUNTDOWN
            if is_against_the_clock(self.rules):
                self.starts_at = now + max(0, -elapsed)
                self.own.advance_round(max(0, min(elapsed - log.game.time, MOST_TRAIL)))

    # Time

    def update(self, now: int) -> None:
        elapsed, self._now = now - max(self._now, self.starts_at), now
        if (own := self.in_play) and self.seat is not None and elapsed >= 0:
            self.reports += [Report(self.seat, event) for _, event in own.advance_round(elapsed)]
        if self.rounds and now >= self._followed_at + self._frame:
            for seat, log in enumerate(self.rounds[-1]):
                log.follow(now - self._followed_at, self._latest)
                reports = log.step() if log.is_behind else []
                self.reports += () if self.own and seat == self.seat else reports
            self._followed_at, self.moves = now, self.moves + 1

    @property
    def _latest(self) -> int:
        """That the other boards may show: one whose clock trails sees nothing of their future."""
        return own.game.time if (own := self.in_play) else NEVER

    @property
    def due(self) -> int:
        if not self.is_on:
            return NEVER
        own = NEVER if self.own is None else max(self._now, self.starts_at) + self.own.wait
        return min(own, self._followed_at + self._frame)

    @property
    def busy(self) -> bool:
        """Whether `think` should be called, as for one who has come late."""
        return any(log.is_behind for logs in reversed(self.rounds) for log in logs)

    def think(self) -> None:
        behind = (log for logs in reversed(self.rounds) for log in logs if log.is_behind)
        if log := next(behind, None):
            log.step()
            self.moves += 1

    # The end

    def outcome(self) -> KeptMatch | None:
        """As far as it was played, if at all. In a round that is cut short, the own game counts whole."""
        rounds, played = list[Round](), list[PlayedRound]()
        for number, logs in enumerate(self.rounds):
            for log in logs:
                log.catch_up()
            tallies = (
                self.tallies if number == len(self.results) and self.is_on else [log.tally for log in logs]
            )
            games = [tally.game for tally in tallies]
            places = self._places_of(games)
            if number < len(self.results) and places != list(self.results[number]):
                raise FangkuaiError("the places are not those that the games gave")
            rounds.append(Round(games, places, figures=[tally.figures for tally in tallies]))
            played.append(PlayedRound([*map(Replay.of, games)], places))
        if not any(game.pieces for each in rounds for game in each.games):
            return None
        return KeptMatch(Match.resume(self.participants, rounds), Recording(self.participants, played, True))

    def _places_of(self, games: Sequence[Game]) -> list[int | None]:
        return settled_places(games, [who.handicap for who in self.participants])
