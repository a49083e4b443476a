"""Games that run side by side and send each other garbage. One game alone is the simplest case."""

from collections.abc import Sequence

from .events import Event, Sent
from .game import Game
from .tables import NEVER

Report = list[tuple[int, Event]]
"""Events, each with the number of the player whom it happened to."""


class Round:
    """Keeps its games on one clock, and ends when any of them does."""

    def __init__(self, games: Sequence[Game]) -> None:
        self.games = games

    @property
    def over(self) -> bool:
        return any(game.over for game in self.games)

    @property
    def time(self) -> int:
        return max(game.time for game in self.games)

    @property
    def winner(self) -> int | None:
        """Who reached the goal or is left standing. None while it is on, and for a draw."""
        ahead = [n for n, game in enumerate(self.games) if game.won]
        ahead = ahead or [n for n, game in enumerate(self.games) if not game.over]
        return ahead[0] if self.over and len(ahead) == 1 else None

    @property
    def next_due(self) -> int:
        return NEVER if self.over else min(game.clock.next_due() for game in self.games)

    def advance_to(self, time: int) -> Report:
        report: Report = []
        while not self.over and self.time < time:
            # Stopping at each deadline makes an attack arrive at the instant that it was sent.
            until = min(time, self.next_due)
            caused = [game.advance(until - game.time) for game in self.games]
            for player, events in enumerate(caused):
                report += self.deliver(player, events)
        return report

    def deliver(self, player: int, events: list[Event]) -> Report:
        """Pass on the attacks among a player's events."""
        for event in events:
            if isinstance(event, Sent):
                for game in self.games:
                    if game is not self.games[player]:
                        game.receive(event.rows)
        return [(player, event) for event in events]
