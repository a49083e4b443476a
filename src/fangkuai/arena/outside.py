"""What the advisors that run in another process have in common."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from ..bot.advisor import ForfeitError
from ..bot.search import Move
from ..engine.kernel.tables import NEVER
from ..engine.well import Placement
from ..game import Game
from ..steps import Steps, finish
from .program import Program

POLL_SECONDS, LONGEST_FRAME_SECONDS = 0.0005, 0.1
PATIENCE_SECONDS, STARTING_SECONDS = 10, 60


class Patience:
    """Time that counts only while it is asked about, so that the player's pause is not the bot's."""

    def __init__(self, seconds: float = 0) -> None:
        self._left, self._asked_at = seconds or PATIENCE_SECONDS, time.monotonic()

    def has_run_out(self) -> bool:
        now = time.monotonic()
        self._left, self._asked_at = self._left - min(now - self._asked_at, LONGEST_FRAME_SECONDS), now
        return self._left < 0


class OutsideAdvisor(ABC):
    """After a `ForfeitError` its process has gone, and it raises the same for each later piece."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._work: Iterator[None] = iter(())
        self._moves: list[Move] = []
        self._owed = 0
        """Answers that it has yet to give. All but the last are to pieces that have since locked."""
        self._forfeit: ForfeitError | None = None

    @property
    def cpu_seconds(self) -> float:
        return self.program.cpu_seconds

    @abstractmethod
    def _consider(self, game: Game, microseconds: int) -> Steps[list[Move]]: ...

    def consider(self, game: Game, microseconds: int = NEVER) -> None:
        self._moves, self._work = [], self._keep(self._consider(game.copy(), microseconds))

    def think(self) -> bool:
        if self._forfeit:
            raise self._forfeit
        try:
            return next(self._work, True) is None
        except ForfeitError as error:
            self._forfeit = error
            self.program.close(seconds=0)
            raise

    @property
    def has_advice(self) -> bool:
        return bool(self._moves)

    def advice(self) -> list[Move]:
        return self._moves

    def played(self, move: Move) -> None:
        """Only a bot that keeps its own state needs to know."""

    def choose(self, game: Game, cpu_seconds: float | None) -> Placement:
        """Its move, in a game that waits for it."""
        self.consider(game)
        while self.think():
            pass
        self.played(self._moves[0])
        return game.placement(*self._moves[0])

    def _keep(self, finding: Steps[list[Move]]) -> Iterator[None]:
        self._moves = yield from finding

    def _greeting(self, kind: str) -> dict[str, Any]:
        self._owed += 1
        return finish(self._answer(kind, Patience(STARTING_SECONDS)))

    def _answer(self, kind: str, patience: Patience) -> Steps[dict[str, Any]]:
        """Messages of other kinds are passed over, as the protocol asks."""
        while True:
            message = self.program.receive(POLL_SECONDS)
            if message is None and patience.has_run_out():
                raise ForfeitError(f"its {kind!r} did not come in time")
            if message and message.get("type") == "error":
                raise ForfeitError(str(message.get("reason"))[:300])
            if message and message.get("type") == kind:
                self._owed -= 1
                if not self._owed:
                    return message
            yield
