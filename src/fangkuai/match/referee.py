"""A round that is played apart. The referee plays each log as it arrives, and believes nothing else."""

from collections.abc import Sequence

from ..engine.events import Sent
from ..engine.kernel.garbage import MOST_GARBAGE
from ..engine.start import Setup
from ..engine.timed import Entry
from ..errors import FangkuaiError
from ..formats.playback import Playback
from ..game import Game
from ..modes import Rules
from .attacks import FLIGHT, LEAD, Attack, intercept
from .places import next_target, settled_places


class Referee:
    def __init__(self, rules: Rules, setup: Setup, handicaps: Sequence[int]) -> None:
        count = len(handicaps)
        self.games = [Game.begin(rules, setup) for _ in handicaps]
        self.handicaps = handicaps
        self.flying: list[list[Attack]] = [[] for _ in handicaps]
        """At each player, as far as their log has not landed them."""
        self.places: list[int | None] = [None] * count
        self._targets = [(seat + 1) % count for seat in range(count)]
        self._hundredths = [0] * count
        """Of a row, which each player's handicap has left over."""

    @property
    def over(self) -> bool:
        return None not in self.places

    def take(self, seat: int, time: int, entries: Sequence[Entry]) -> list[Attack]:
        """Play a game on to a time, and return its attacks. A fault raises, and changes nothing."""
        game, flying = self.games[seat].copy(), list(self.flying[seat])
        playback, cursor, sent = Playback(game, entries, locks=game.pieces), 0, []
        for events in playback.by_lock(time):
            for when, name, value in entries[cursor : playback.cursor]:
                if name == "garbage":
                    flying.remove(_landed(flying, when, value))
            cursor = playback.cursor
            if flying and any(attack.deadline < game.time for attack in flying):
                raise FangkuaiError("the game went on past garbage that was due")
            sent += [(intercept(flying, e.rows, game.time), game.time) for e in events if type(e) is Sent]
        if cursor < len(entries):
            raise FangkuaiError("the inputs go on after the time of their batch")
        self.games[seat], self.flying[seat] = game, flying
        if any(each.state.over for each in self.games):
            self.places = settled_places(self.games, self.handicaps)
        return [attack for rows, when in sent if (attack := self._launch(seat, rows, when))]

    def _launch(self, seat: int, rows: int, time: int) -> Attack | None:
        rows, self._hundredths[seat] = divmod(
            self._hundredths[seat] + rows * (100 - self.handicaps[seat]), 100
        )
        target = next_target(seat, self._targets[seat], self.games)
        if not rows or target is None:
            return None
        self._targets[seat] = target + 1
        reached = self.games[target].time
        if reached > time + FLIGHT:  # From a clock that trails, it must still be seen coming.
            time = reached
        deadline = max(time + FLIGHT, reached + LEAD)
        self.flying[target].append(attack := Attack(seat, target, min(rows, MOST_GARBAGE), time, deadline))
        return attack


def _landed(flying: list[Attack], time: int, logged: object) -> Attack:
    for attack in flying:
        if logged == [attack.rows, attack.sender] and attack.lands_at <= time <= attack.deadline:
            return attack
    raise FangkuaiError("garbage came that was not due")
