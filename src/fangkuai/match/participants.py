"""Who plays, and where their inputs come from."""

from dataclasses import dataclass
from typing import Annotated, Protocol

from ..engine.events import Event
from ..game import Game
from ..modes import Rules
from ..schema import Between, Count, OneLine

MOST_PLAYERS = 8
FLAWLESS = 0
"""The level of the bot that is watched. Opponents have the levels from 1."""
Seat = Annotated[int, Between(0, MOST_PLAYERS - 1)]
BotLevel = Annotated[int, Between(0, 5)]
Handicap = Annotated[int, Between(0, 90)]


@dataclass(frozen=True)
class Participant:
    name: OneLine = ""
    bot: BotLevel | None = None
    """Its level, if our bot plays."""
    handicap: Handicap = 0
    """In a room, the percentage that is taken off their attacks, or off their result in a race."""
    number: Count = 0
    """In a room, what they go by if their name does not tell them apart."""


class Source(Protocol):
    """Inputs that come by themselves as a match runs. Without one, they come from its caller."""

    def follow(self, game: Game) -> None:
        """Take up the player's game of a new round."""

    @property
    def due(self) -> int | None:
        """The game time of the next input, if one has been decided."""

    def think(self) -> bool:
        """Work for a fraction of a millisecond. Returns whether there is more to do."""

    def act(self) -> list[Event]:
        """Give the input that is due."""


def participants_for(rules: Rules, me: Participant, players: int = 0, seat: int = 0) -> list[Participant]:
    """Me, and whoever the rules put against me. One screen has room for two people, and a bot meets bots."""
    players = players or (2 if rules.rounds else 1)
    is_friend = players == 2 and not rules.opponent and me.bot is None
    if is_friend:
        return [Participant(), Participant()]
    return [me if number == seat else Participant(bot=rules.opponent) for number in range(players)]
