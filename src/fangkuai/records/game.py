"""The public `Game`: the engine's game, started by a mode's name and saved as text."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

from ..engine import game as engine
from ..engine.board import Board
from ..engine.errors import FangkuaiError
from ..engine.handling import Handling
from ..engine.pile import Pile
from ..engine.schema import require
from ..engine.state import values
from ..engine.timed import Entry
from ..engine.well import Setup
from ..modes import DEFAULT, Rules
from . import documents, inputs
from .inputs import StoredSetup
from .playback import Playback
from .position import Position

DEFAULT_HANDLING = Handling()


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(6))


@dataclass(frozen=True)
class SavedGame:
    setup: StoredSetup
    position: Position
    inputs: Any


class Game(engine.Game):
    """A game with its first piece in play.

    `mode` is a mode's name, a rule file's path or a `Rules`. Without a `seed` the game gets a fresh one.
    `queue` is dealt before the randomizer's pieces.
    """

    __slots__ = ()
    rules: Rules

    def __init__(
        self,
        mode: str | os.PathLike[str] | Rules = DEFAULT,
        seed: int | None = None,
        level: int | None = None,
        board: Board | None = None,
        queue: Sequence[str] = "",
        handling: Handling = DEFAULT_HANDLING,
    ) -> None:
        rules = mode if isinstance(mode, Rules) else Rules.load(mode)
        require("seed", seed, Integral | None, "a whole number")
        require("board", board, Board | None, "a Board, as from Board.parse")
        require("queue", queue, Iterable, "letters")
        require("handling", handling, Handling, "a Handling")
        seed = fresh_seed() if seed is None else int(seed) % 2**64
        level = rules.level if level is None else rules.checked_level(level)
        super().__init__(Setup(rules, seed, level, board, "".join(map(str, queue)), handling))

    @classmethod
    def start(cls, setup: Setup) -> Self:
        game = object.__new__(cls)
        engine.Game.__init__(game, setup)
        return game

    def dumps(self) -> str:
        """The whole game as JSON. After `loads`, play goes on exactly as it would have."""
        saved = SavedGame(StoredSetup.of(self.setup), Position.of(self), None)
        return documents.dumps("game", saved, inputs=inputs.write(self.log))

    @classmethod
    def loads(cls, text: str) -> Self:
        saved = documents.loads("game", SavedGame, text)
        return cls.restore(saved.setup, saved.position, inputs.read(saved.inputs))

    @classmethod
    def restore(cls, setup: StoredSetup, position: Position, entries: Sequence[Entry]) -> Self:
        game = cls.start(setup.restore())
        from_the_start = Playback(game.copy(), entries)
        position.restore(game)
        if entries and entries[-1][0] > game.time:
            raise FangkuaiError("inputs: they go on after the time of the save")
        for entry in entries:
            game.log.append(entry)
        if game.past is not None:
            game._restore_undo(from_the_start)
        return game

    def _restore_undo(self, from_the_start: Playback[Self]) -> None:
        """Play the log again for the positions that undo returns to: storing them would make saves grow."""
        self.past = Pile(recent=[(values(self.state), self.paint)] if self.state.live else [])
        with suppress(FangkuaiError):  # The position itself is sound, so play can go on without them.
            while from_the_start.cursor < len(from_the_start.entries):
                from_the_start.play(self.time, from_the_start.locks + 1)
            from_the_start.play(self.time)
            self.past, self.future = from_the_start.game.past, from_the_start.game.future

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).loads, (self.dumps(),)
