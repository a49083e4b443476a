"""A match as the player's own: under which id it is kept, and what keeps it out of the ranking."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from ..engine.events import Rewound, Swept
from ..engine.start import Setup
from ..game import Game
from ..match import Match
from ..match.participants import Participant, Seat, participants_for
from ..match.round import Report, Round
from ..modes import Rules
from ..replay import Replay
from ..schema import Pattern

Id = Annotated[str, Pattern("[0-9a-f]{16}", "16 hexadecimal digits")]


def fresh_id() -> str:
    return os.urandom(8).hex()


def twin_id(game_id: str, date: int) -> str:
    """Where a game goes if another ending of it has its id. The twin's twin is the id itself."""
    return f"{int(game_id, 16) ^ (((date + 1) * 0x9E3779B97F4A7C15) % 2**64):016x}"


@dataclass
class Facts:
    """What is known of a session that its games do not say."""

    id: Id = field(default_factory=fresh_id)
    twin_of: Id | None = None
    """The id that it had before it turned out to have gone two ways."""
    seat: Seat = 0
    """The player's own."""
    assisted: bool = False
    """Whether a cheat, an undo, a hint or a prepared start keeps it out of the ranking."""
    from_replay: bool = False
    """Whether it began in a replay, whose rules may be anyone's."""
    fixed_seed: bool = False
    """Whether the player chose the seed, so that a retry keeps it."""


class Session(NamedTuple):
    match: Match
    facts: Facts

    @classmethod
    def begin(
        cls,
        rules: Rules,
        setup: Setup,
        me: Participant,
        fixed_seed: bool = False,
        rival: Participant | None = None,
    ) -> "Session":
        """A `rival` takes the place of the opponent that the rules give."""
        facts = Facts(assisted=setup.start.is_prepared, fixed_seed=fixed_seed)
        return cls(Match.begin(rules, setup, [me, rival] if rival else participants_for(rules, me)), facts)

    @classmethod
    def from_replay(cls, replays: Sequence[Replay], seat: int, piece: int, me: Participant) -> "Session":
        """Take over a player of a recorded round, as one of their pieces comes into play."""
        game, _locked = next(replays[seat].each_piece(piece))
        games = [game if number == seat else one.game_at(game.time) for number, one in enumerate(replays)]
        match = Match.resume(participants_for(game.rules, me, len(games), seat), [Round(games)])
        return cls(match, Facts(seat=seat, assisted=True, from_replay=True))

    @property
    def game(self) -> Game:
        """The player's own, in this round."""
        return self.match.games[self.facts.seat]

    @property
    def people(self) -> list[int]:
        """The seats that are played at this screen."""
        return [number for number, who in enumerate(self.match.participants) if who.bot is None]

    def note(self, reports: list[Report]) -> None:
        for _player, event in reports:
            if isinstance(event, Rewound) or (isinstance(event, Swept) and self.match.rules.cheat):
                self.facts.assisted = True
