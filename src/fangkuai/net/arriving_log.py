"""A player's log while it is still arriving. It is played a little behind its end."""

from ..engine.start import Setup
from ..engine.timed import Entry
from ..errors import FangkuaiError
from ..formats import inputs
from ..formats.playback import Playback
from ..game import Game
from ..match.figures import Tally
from ..match.round import Report
from ..modes import Rules
from .messages import Batch

BUFFER = 450_000
"""A board that is further than this behind its log jumps ahead."""


class ArrivingLog:
    def __init__(self, rules: Rules, setup: Setup, last: Batch) -> None:
        self.entries: list[Entry] = []
        self.last = last
        self.game = Game.begin(rules, setup)
        self.tally = Tally(self.game)
        self._playback = Playback(self.game, self.entries)
        self._due = 0
        """The time that it should show."""

    def extend(self, batch: Batch) -> None:
        entries = inputs.read(batch.inputs)
        times = [self.last.time, *(entry[0] for entry in (*entries[:1], *entries[-1:])), batch.time]
        if batch.number != self.last.number + 1 or times != sorted(times):
            raise FangkuaiError("a batch is out of order")
        self.entries += entries
        self.last = batch

    def follow(self, elapsed: int, latest: int) -> None:
        """Let time pass, but not beyond `latest`."""
        self.skip_to(min(latest, max(self._due + elapsed, self.last.time - BUFFER)))

    def skip_to(self, time: int) -> None:
        self._due = max(self._due, min(time, self.last.time))

    @property
    def is_behind(self) -> bool:
        cursor = self._playback.cursor
        has_input = cursor < len(self.entries) and self.entries[cursor][0] <= self._due
        return has_input or (self.game.time < self._due and not self.game.over)

    def step(self) -> list[Report]:
        """Play on by one piece at most. Raises `FangkuaiError` at one that differs."""
        events = self._playback.play(self._due, self._playback.locks + 1)
        self.tally.note(events)
        return [Report(self.last.seat, event) for event in events]

    def catch_up(self) -> None:
        self.skip_to(self.last.time)
        while self.is_behind:
            self.step()
