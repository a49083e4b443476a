"""A game or a match from its start to its result."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated

from ..engine.events import Locked, Rewound, Swept
from ..engine.round import Report, Round
from ..engine.schema import Between, Count, Pattern
from ..engine.well import Setup
from ..modes import Rules
from .game import Game
from .replay import Recording, Replay
from .stats import Stats

Id = Annotated[str, Pattern("[0-9a-f]{16}", "16 hexadecimal digits")]


def fresh_id() -> str:
    return os.urandom(8).hex()


def twin_id(game_id: str, date: int) -> str:
    """Where a game goes if another ending of it has its id. The twin's twin is the id itself."""
    return f"{int(game_id, 16) ^ ((date + 1) * 0x9E3779B97F4A7C15 % 2**64):016x}"


@dataclass
class Progress:
    """What a session knows beyond its games. The statistics are the first player's."""

    id: Id = field(default_factory=fresh_id)
    stats: Stats = field(default_factory=Stats)
    wins: tuple[Annotated[int, Between(0, 20)], Annotated[int, Between(0, 20)]] = (0, 0)
    earlier_time: Count = 0
    earlier_score: Count = 0
    """Both are of the rounds before this one."""
    assisted: bool = False
    """Whether a cheat, an undo, a hint or a prepared start keeps it out of the ranking."""
    by_bot: bool = False
    borrowed: bool = False
    """Whether it began in a replay, whose rules may be anyone's."""
    fixed_seed: bool = False
    """Whether the player chose the seed, so that a retry keeps it."""


class Session:
    def __init__(self, games: list[Game], progress: Progress, earlier: list[list[Replay]]) -> None:
        self.games = games
        self.round = Round(games)
        self.progress = progress
        self.earlier = earlier
        """The rounds before this one."""

    @classmethod
    def start(cls, setup: Setup, by_bot: bool = False) -> "Session":
        progress = Progress(assisted=setup.board is not None, by_bot=by_bot)
        return cls([Game.start(setup) for _ in range(2 if setup.rules.rounds else 1)], progress, [])

    @classmethod
    def from_replay(cls, replays: Sequence[Replay], piece: int) -> "Session":
        """Take over a recorded round as one of the first player's pieces comes into play."""
        progress, turns = Progress(assisted=True, borrowed=True), replays[0].turns()
        for _game, locked in islice(turns, piece):
            progress.stats.count(locked, replays[0].setup.rules)
        game, _locked = next(turns)
        return cls([game, *(replay.game_at(game.time) for replay in replays[1:])], progress, [])

    @property
    def rules(self) -> Rules:
        return self.games[0].rules

    @property
    def time(self) -> int:
        return self.progress.earlier_time + self.round.time

    @property
    def score(self) -> int:
        return self.progress.earlier_score + self.games[0].score

    @property
    def wins(self) -> tuple[int, int]:
        """Rounds won, with this one if it has ended."""
        first, second = self.progress.wins
        return first + (self.round.winner == 0), second + (self.round.winner == 1)

    @property
    def over(self) -> bool:
        return self.round.over and (len(self.games) == 1 or max(self.wins) >= self.rules.rounds)

    @property
    def won(self) -> bool:
        return self.over and self.round.winner == 0

    def note(self, report: Report) -> None:
        for player, event in report:
            if player == 0 and isinstance(event, Locked):
                self.progress.stats.count(event, self.rules)
            elif isinstance(event, Rewound):
                self.progress.assisted, self.progress.stats.lines = True, self.games[0].lines
            elif isinstance(event, Swept) and self.rules.cheat:
                self.progress.assisted = True

    def next_round(self) -> None:
        progress, setup = self.progress, self.games[0].setup
        progress.wins, progress.earlier_time, progress.earlier_score = self.wins, self.time, self.score
        self.earlier.append([Replay.of(game) for game in self.games])
        seed = (setup.seed + 1) % 2**64
        self.games = [Game.start(setup._replace(seed=seed, handling=game.handling)) for game in self.games]
        self.round = Round(self.games)

    def recording(self) -> Recording:
        return [*self.earlier, [Replay.of(game) for game in self.games]]
