"""A player's own game in a room. It answers at once, and its log follows in batches."""

from collections import deque
from collections.abc import Callable

from ..engine.events import Event, Locked, Sent
from ..engine.kernel.tables import NEVER
from ..formats import inputs
from ..game import Game
from ..match import Match
from ..match.attacks import FLIGHT, LEAD, Attack, intercept
from ..match.figures import Figures
from ..match.participants import Participant
from ..match.round import Report, Round
from .games import is_against_the_clock
from .messages import Batch

BATCH_TIME = 250_000


def before_the_first(round_number: int, seat: int) -> Batch:
    return Batch(round_number, seat, -1, 0, [])


class OwnMatch(Match):
    """A match of one, so that keys, fingers and pilots play it as they play any other."""

    def __init__(self, game: Game, last: Batch, figures: Figures | None = None) -> None:
        """`last` is the batch that the game stands after."""
        self._take_up([Participant()], [Round([game], figures=[figures])])
        self.game = game
        self.flying: list[Attack] = []
        self.unconfirmed: deque[Batch] = deque()
        self._last, self._logged, self._confirmed_time = last, len(game.log), game.time
        self._is_urgent = False
        self._unanswered: list[tuple[int, int, int]] = []
        """The batch, time and rows of what was sent, while the referee may still set it against an attack."""

    @property
    def is_held(self) -> bool:
        """Whether its clock waits for the server, which may have garbage. So a reload undoes little, too."""
        return self.game.time >= self._limit and not self.game.over

    @property
    def coming(self) -> int:
        """Rows that are in the air by this game's clock."""
        return sum(attack.rows for attack in self.flying if attack.time < self.game.time + FLIGHT)

    @property
    def _limit(self) -> int:
        return NEVER if is_against_the_clock(self.rules) else self._confirmed_time + LEAD

    @property
    def wait(self) -> int:
        if self._is_urgent:
            return 0
        if self.is_held or self.game.over:
            return NEVER
        due = min([self._last.time + BATCH_TIME, *(attack.lands_at for attack in self.flying)])
        return max(0, min(super().wait, due - self.game.time))

    def apply(self, number: int, give: Callable[[Game], list[Event]]) -> list[Report]:
        return self._noted(super().apply(number, give))

    def advance_round(self, microseconds: int) -> list[Report]:
        until, reports = min(self.game.time + microseconds, self._limit), list[Report]()
        while not self.game.over:
            for attack in [attack for attack in self.flying if attack.lands_at <= self.game.time]:
                self.flying.remove(attack)
                self.game.receive(attack.rows, attack.sender)
            if self.game.time >= until:
                break
            stop = min([until, *(attack.lands_at for attack in self.flying)])
            reports += self._noted(super().advance_round(stop - self.game.time))
        return reports

    def hear(self, attack: Attack) -> None:
        """What was sent meanwhile cancels it, exactly as the referee will find."""
        left = [attack]
        for place, (batch, time, rows) in enumerate(self._unanswered):
            self._unanswered[place] = batch, time, intercept(left, rows, time)
        self.flying += left

    def next_batch(self, at_once: bool = False) -> Batch | None:
        """An attack or the end always goes at once. Anything else waits for its turn."""
        game, last = self.game, self._last
        is_due = at_once or self.is_held or game.time >= last.time + BATCH_TIME
        if not (self._is_urgent or (is_due and game.time > last.time)):
            return None
        entries = inputs.write(game.log.last(len(game.log) - self._logged))
        self._last = Batch(last.round, last.seat, last.number + 1, game.time, entries)
        self._logged, self._is_urgent = len(game.log), False
        self.unconfirmed.append(self._last)
        return self._last

    def confirm(self) -> None:
        """The oldest batch has been accepted."""
        batch = self.unconfirmed.popleft()
        self._confirmed_time = batch.time
        self._unanswered = [sent for sent in self._unanswered if sent[0] > batch.number]

    def _noted(self, reports: list[Report]) -> list[Report]:
        for _seat, event in reports:
            if type(event) is Locked:
                time = event.time
            elif type(event) is Sent and self.rules.rounds:
                left = intercept(self.flying, event.rows, time)
                self._unanswered.append((self._last.number + 1, time, left))
                self._is_urgent = True
        self._is_urgent |= bool(reports) and self.game.over
        return reports
