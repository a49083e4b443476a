"""Games that run side by side on one clock, and attack each other, until each has its place."""

from collections.abc import Sequence
from typing import NamedTuple

from ..engine.events import Event, Sent
from ..engine.kernel.tables import NEVER
from ..game import Game
from .figures import Figures, Tally
from .places import next_target, places_for, settled_places, winner_of


class Attacked(NamedTuple):
    """Rows have gone to wait under another player's stack."""

    target: int
    rows: int


class Ranked(NamedTuple):
    """The round is over for a player. Those who go out at one instant share a place."""

    place: int


class Report(NamedTuple):
    player: int
    event: Event | Attacked | Ranked


class Round:
    def __init__(
        self,
        games: Sequence[Game],
        places: Sequence[int | None] = (),
        targets: Sequence[int] = (),
        figures: Sequence[Figures | None] = (),
    ) -> None:
        """All but the games are for a round that is taken up again."""
        count = len(games)
        self.games = tuple(games)
        self.places: list[int | None] = list(places or [None] * count)
        """From 1, or None for a player who is still in, and in a race until all have finished."""
        self.targets = list(targets or [(number + 1) % count for number in range(count)])
        """Where each player's next attack goes, unless that player has gone out since."""
        self.tallies = [Tally(*pair) for pair in zip(games, figures or [None] * count, strict=True)]
        self.playing = [number for number in range(count) if self.places[number] is None]
        self._give_places()

    @property
    def over(self) -> bool:
        return not self.playing

    @property
    def time(self) -> int:
        return max([game.clock.now for game in self.games])

    @property
    def winner(self) -> int | None:
        """None while it is on, and for a draw. Alone, only reaching the goal wins."""
        is_lost = len(self.games) == 1 and not self.games[0].won
        return None if is_lost else winner_of(self.places)

    @property
    def next_due(self) -> int:
        return min([self.games[number].clock.next_due() for number in self.playing], default=NEVER)

    def target_of(self, player: int) -> int | None:
        """The next player still in. A race has no targets."""
        return None if self.over else next_target(player, self.targets[player], self.games)

    def advance_to(self, time: int) -> list[Report]:
        reports = self._give_places()  # A caller may have played on a game directly.
        while self.playing and (now := min([self.games[number].clock.now for number in self.playing])) < time:
            # Stopping at each deadline makes an attack arrive at the instant that it was sent.
            until = min(time, max(now, self.next_due))
            behind = [number for number in self.playing if self.games[number].time <= until]
            reports += self.settle({n: self.games[n].advance(until - self.games[n].time) for n in behind})
        return reports

    def settle(self, caused: dict[int, list[Event]]) -> list[Report]:
        """Deal with what has just happened to some players, all at one instant."""
        reports = []
        for player, events in caused.items():
            self.tallies[player].note(events)
            for event in events:
                reports.append(Report(player, event))
                if type(event) is Sent and (target := self._attack(player, event.rows)) is not None:
                    reports.append(Report(player, Attacked(target, event.rows)))
        return reports + self._give_places()

    def _attack(self, player: int, rows: int) -> int | None:
        if (target := self.target_of(player)) is not None:
            self.targets[player] = (target + 1) % len(self.games)
            self.games[target].receive(rows, player)
        return target

    def _give_places(self) -> list[Report]:
        if not (ended := [number for number in self.playing if self.games[number].state.over]):
            return []
        if self.games[0].rules.rounds:
            places = places_for(ended, self.games, self.places)
        else:
            places = {n: p for n, p in enumerate(settled_places(self.games, [0] * len(self.games))) if p}
        for number, place in places.items():
            self.places[number] = place
        self.playing = [number for number in self.playing if number not in (*ended, *places)]
        return [Report(number, Ranked(place)) for number, place in places.items()]
