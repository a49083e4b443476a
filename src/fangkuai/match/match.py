"""A match from its first round to its result. It serves the screens, the library and the commands alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Self

from ..engine.events import Event
from ..engine.handling import Action, Handling
from ..engine.kernel.tables import NEVER
from ..engine.start import Setup
from ..engine.well import Placement
from ..game import DEFAULT_HANDLING, Game, Mode, rules_of, setup_for
from ..modes import Rules
from ..schema import Count, whole
from .figures import Figures
from .participants import MOST_PLAYERS, Participant, Source
from .places import ranks, wins_in
from .recording import Place, PlayedRound, Recording
from .round import Report, Round


@dataclass(frozen=True)
class Standing:
    """How a player has done over all the rounds."""

    who: Participant
    wins: Count
    score: int = 0
    figures: Figures | None = None
    time: Count = 0
    """For which they were in."""
    place: Place | None = None
    """Once the match is over: by wins, and then by the places in its rounds."""
    has_finished: bool = False
    """Whether they reached the goal of the last round."""
    has_resigned: bool = False


class Match:
    """Two to eight players get the same pieces. A mode with `rounds` has attacks, and any other is one race.

    A round begins as soon as the last has ended, so `games` are always those in play, or the last of all.
    An input for a player who is out does nothing.
    """

    def __init__(
        self,
        mode: Mode = "versus",
        players: int = 2,
        seed: int | None = None,
        level: int | None = None,
        handling: Handling = DEFAULT_HANDLING,
    ) -> None:
        rules, count = rules_of(mode), whole("players", players, 2, MOST_PLAYERS)
        setup = setup_for(rules, seed, level, handling)
        self._take_up([Participant()] * count, [Round([Game.begin(rules, setup) for _ in range(count)])])

    @classmethod
    def begin(cls, rules: Rules, setup: Setup, participants: Sequence[Participant]) -> Self:
        """The app's way in, for which a game alone is a match of one."""
        return cls.resume(participants, [Round([Game.begin(rules, setup) for _ in participants])])

    @classmethod
    def resume(cls, participants: Sequence[Participant], rounds: Sequence[Round]) -> Self:
        match = object.__new__(cls)
        match._take_up(participants, rounds)
        return match

    def _take_up(self, participants: Sequence[Participant], rounds: Sequence[Round]) -> None:
        self.participants = tuple(participants)
        self.rounds = list(rounds)
        self._sources: dict[int, Source] = {}
        self._thinking: list[Source] = []
        self._go_on()

    @property
    def rules(self) -> Rules:
        return self.games[0].rules

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def games(self) -> tuple[Game, ...]:
        return self.rounds[-1].games

    @property
    def time(self) -> int:
        """Microseconds, over all the rounds."""
        return sum(each.time for each in self.rounds)

    @property
    def wins(self) -> tuple[int, ...]:
        return wins_in([each.winner for each in self.rounds], len(self.participants))

    @property
    def over(self) -> bool:
        return self.round.over and (len(self.games) == 1 or max(self.wins) >= self.rules.rounds)

    @property
    def winner(self) -> int | None:
        """None until it is over, and for a race that is drawn."""
        return self.round.winner if self.over else None

    def is_playing(self, number: int) -> bool:
        """Whether a player is still in this round."""
        return self._checked(number) in self.round.playing

    def target(self, number: int) -> int | None:
        """Whom a player's next attack goes to: the next one still in, and after each attack the one after."""
        return self.round.target_of(self._checked(number))

    def standings(self) -> list[Standing]:
        wins = self.wins
        places = ranks(
            [(won, -sum(each.places[n] or 0 for each in self.rounds)) for n, won in enumerate(wins)]
        )
        return [
            Standing(
                who,
                wins[number],
                sum(each.games[number].score for each in self.rounds),
                reduce(add, (each.tallies[number].figures for each in self.rounds), Figures()),
                sum(each.games[number].time for each in self.rounds),
                places[number] if self.over else None,
                self.games[number].won,
                self.games[number].has_resigned,
            )
            for number, who in enumerate(self.participants)
        ]

    def recording(self) -> Recording:
        is_untouched = len(self.rounds) > 1 and not (self.round.time or any(g.pieces for g in self.games))
        played = self.rounds[:-1] if is_untouched else self.rounds
        return Recording(self.participants, [PlayedRound.of(each) for each in played])

    def dumps(self) -> str:
        """Text that `fangkuai replay` opens."""
        return self.recording().dumps()

    def __repr__(self) -> str:
        return f"<Match {self.rules.name!r} round={len(self.rounds)} wins={self.wins}>"

    # Inputs. Each returns the events that it caused, with the number of the player that each happened to.

    def press(self, number: int, action: Action) -> list[Report]:
        return self.apply(number, lambda game: game.press(action))

    def release(self, number: int, action: Action) -> list[Report]:
        return self.apply(number, lambda game: game.release(action))

    def slide(self, number: int, action: Action) -> list[Report]:
        return self.apply(number, lambda game: game.slide(action))

    def tap(self, number: int, action: Action) -> list[Report]:
        return self.apply(number, lambda game: game.tap(action))

    def place(self, number: int, placement: Placement) -> list[Report]:
        """Any delay before the player's next piece passes for the others too."""
        game = self.games[self._checked(number)]
        reports = self.apply(number, lambda game: game.lock_at(placement))
        is_waiting = game in self.games and self.is_playing(number) and game.piece is None
        return reports + self.advance_round(game.clock.spawn_at - game.time) if is_waiting else reports

    def apply(self, number: int, give: Callable[[Game], list[Event]]) -> list[Report]:
        """Give a player's game any input that takes no time."""
        if not self.is_playing(number):
            return []
        reports = self.round.settle({number: give(self.games[number])})
        self._go_on()
        return reports

    # Time

    def advance(self, microseconds: int) -> list[Report]:
        """What is left when a round ends passes in the next."""
        until, reports = min(NEVER - 1, self.time + whole("microseconds", microseconds, 0)), []
        while not self.over and self.time < until:
            reports += self.advance_round(until - self.time)
        return reports

    def advance_round(self, microseconds: int) -> list[Report]:
        """As `advance`, but no further than the end of this round."""
        current, reports = self.round, []
        until = current.time + microseconds
        while (next_input := self._next_input())[0] <= until:
            time, number = next_input
            reports += current.advance_to(time)
            if number in current.playing:
                reports += current.settle({number: self._sources[number].act()})
        reports += current.advance_to(until)
        self._thinking = list(self._sources.values())
        self._go_on()
        return reports

    @property
    def wait(self) -> int:
        """How long until something happens by itself."""
        return min(self.round.next_due, self._next_input()[0]) - self.round.time

    # Sources

    def attach(self, number: int, source: Source) -> None:
        self._sources[number] = source
        self._thinking.append(source)
        source.follow(self.games[number])

    @property
    def busy(self) -> bool:
        """Whether a source wants `think` called."""
        return bool(self._thinking) and not self.round.over

    def think(self) -> None:
        if self._thinking and (source := self._thinking.pop(0)).think():
            self._thinking.append(source)

    def _next_input(self) -> tuple[int, int]:
        """Its time, and whose it is."""
        playing = [number for number in self._sources if number in self.round.playing]
        return min(
            [(due, n) for n in playing if (due := self._sources[n].due) is not None], default=(NEVER, 0)
        )

    def _go_on(self) -> None:
        if self.round.over and not self.over:
            self.rounds.append(Round([Game.begin(self.rules, next_setup(game)) for game in self.games]))
            for number, source in self._sources.items():
                source.follow(self.games[number])

    def _checked(self, number: int) -> int:
        return whole("player", number, 0, len(self.participants) - 1)


def next_setup(game: Game) -> Setup:
    """Of the same player in the round that follows."""
    return game.setup._replace(seed=(game.setup.seed + 1) % 2**64, handling=game.handling)
