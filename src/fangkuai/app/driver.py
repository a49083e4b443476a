"""Running games through time, with the bot at the keys of some of them."""

from collections.abc import Mapping

from ..engine.round import Report, Round
from ..engine.tables import NEVER


class Driver:
    """`levels` gives the bot's level for each player that it plays."""

    def __init__(self, round_: Round, levels: Mapping[int, int]) -> None:
        self.round = round_
        self.pilots = {}
        if levels:
            from ..bot.pilot import Pilot  # A game with no bot starts sooner without it.

            games = round_.games
            self.pilots = {n: Pilot(games[n], level, games[n].setup.seed + n) for n, level in levels.items()}
        self._thinking = list(self.pilots)

    @property
    def busy(self) -> bool:
        return bool(self._thinking) and not self.round.over

    @property
    def wait(self) -> int:
        """How long until something happens by itself."""
        return min(self.round.next_due, self._next_key()[0]) - self.round.time

    def think(self) -> None:
        player = self._thinking.pop(0)
        if self.pilots[player].think():
            self._thinking.append(player)

    def run(self, elapsed: int) -> Report:
        until = self.round.time + elapsed
        report: Report = []
        while (key := self._next_key())[0] <= until:
            report += self.round.advance_to(key[0])
            if not self.round.over:
                report += self.round.deliver(key[1], self.pilots[key[1]].act())
        report += self.round.advance_to(until)
        self._thinking = list(self.pilots)
        return report

    def _next_key(self) -> tuple[int, int]:
        dues = [(due, player) for player, pilot in self.pilots.items() if (due := pilot.due) is not None]
        return min(dues) if dues and not self.round.over else (NEVER, 0)
