"""Games that run side by side on one clock, and attack each other, until each has its place."""

from collections.abc import Sequence
from typing import NamedTuple

from ..engine.events import Event, Sent
from ..engine.kernel.tables import NEVER
from ..game import Game
from .figures import Figures, Tally

STANDING = (1, 0)
"""The merit of a game that is still on: above one that is lost, and below one that is won."""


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
        """From 1, or None for a player who is still in."""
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
        count = len(self.games)
        others = [number for number in self.playing if number != player]
        if not (others and self.games[player].rules.rounds):
            return None
        return min(others, key=lambda other: (other - self.targets[player]) % count)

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
        # One who has gone out in this very instant has no place yet, and is passed over.
        for _ in self.playing:
            if (target := self.target_of(player)) is None:
                break
            self.targets[player] = (target + 1) % len(self.games)
            if not self.games[target].over:
                self.games[target].receive(rows, player)
                return target
        return None

    def _give_places(self) -> list[Report]:
        ended = [number for number in self.playing if self.games[number].state.over]
        places = places_for(ended, self.games, self.places) if ended else {}
        for number, place in places.items():
            self.places[number] = place
            self.playing.remove(number)
        return [Report(number, Ranked(place)) for number, place in places.items()]


def places_for(ended: Sequence[int], games: Sequence[Game], places: Sequence[int | None]) -> dict[int, int]:
    """Of games that have ended together, and of the last one standing, if only one is left.

    The best places that are free go to those who reach the goal, and the worst to those who go out.
    """
    playing = [number for number, place in enumerate(places) if place is None]
    merits = {number: _merit(games[number]) if number in ended else STANDING for number in playing}
    best = 1 + sum(game.won and place is not None for game, place in zip(games, places, strict=True))
    ranked = playing if len(playing) - len(ended) == 1 else ended
    return {number: best + sum(merit > merits[number] for merit in merits.values()) for number in ranked}


def winner_of(places: Sequence[int | None]) -> int | None:
    return places.index(1) if places.count(1) == 1 and None not in places else None


def wins_in(winners: list[int | None], players: int) -> tuple[int, ...]:
    return tuple(map(winners.count, range(players)))


def _merit(game: Game) -> tuple[int, int]:
    """In a race, the mode's ranking decides between those who reach the goal together, as at a time limit."""
    result = {"score": game.score, "lines": game.lines}.get(game.rules.rank_by, 0)
    return (2, 0 if game.rules.rounds else result) if game.won else (0, 0)
