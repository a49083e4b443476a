"""The public `Game`: the engine's game, started by a mode's name and saved as text."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from .engine.board import Board
from .engine.engine import Engine
from .engine.handling import Handling
from .engine.paged_stack import PagedStack
from .engine.position import Position
from .engine.start import EMPTY, Setup, Start
from .engine.timed import Entry
from .errors import FangkuaiError
from .formats import documents, inputs
from .formats.inputs import StoredSetup
from .formats.playback import Playback
from .modes import DEFAULT, Rules
from .schema import require, whole

Mode = str | os.PathLike[str] | Rules
"""A mode's name, a rule file's path, or the rules themselves."""
DEFAULT_HANDLING = Handling()


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(6))


def rules_of(mode: Mode) -> Rules:
    return mode if isinstance(mode, Rules) else Rules.load(mode)


def setup_for(
    rules: Rules,
    seed: int | None = None,
    level: int | None = None,
    handling: Handling = DEFAULT_HANDLING,
    start: Start = EMPTY,
) -> Setup:
    """From a caller's values, which are checked. Without a seed it gets a fresh one."""
    require("handling", handling, Handling, "a Handling")
    seed = fresh_seed() if seed is None else whole("seed", seed) % 2**64
    return Setup(seed, rules.level if level is None else rules.checked_level(level), handling, start)


@dataclass(frozen=True)
class SavedGame:
    setup: StoredSetup
    position: Position
    inputs: Any


class Game(Engine):
    """A game with its first piece in play. `queue` is dealt before the randomizer's pieces."""

    __slots__ = ()
    physics: Rules

    def __init__(
        self,
        mode: Mode = DEFAULT,
        seed: int | None = None,
        level: int | None = None,
        board: Board | None = None,
        queue: Sequence[str] = "",
        handling: Handling = DEFAULT_HANDLING,
        held: str | None = None,
    ) -> None:
        rules, start = rules_of(mode), EMPTY
        if not (board is None and held is None and isinstance(queue, str) and not queue):
            require("board", board, Board | None, "a Board, as from Board.parse")
            require("queue", queue, Iterable, "letters")
            require("held", held, str | None, "a letter")
            start = Start(board, "".join(map(str, queue)), held)
        super().__init__(rules, rules.tables, setup_for(rules, seed, level, handling, start))

    @classmethod
    def begin(cls, rules: Rules, setup: Setup) -> Self:
        game = object.__new__(cls)
        Engine.__init__(game, rules, rules.tables, setup)
        return game

    @property
    def rules(self) -> Rules:
        return self.physics

    def dumps(self) -> str:
        """The whole game as JSON. After `loads`, play goes on exactly as it would have."""
        saved = SavedGame(StoredSetup.of(self.rules, self.setup), self.position, None)
        return documents.dumps("game", saved, inputs=inputs.write(self.log))

    @classmethod
    def loads(cls, text: str) -> Self:
        saved = documents.loads("game", SavedGame, text)
        return cls.restore(saved.setup, saved.position, inputs.read(saved.inputs))

    @classmethod
    def restore(cls, stored: StoredSetup, position: Position, entries: Sequence[Entry]) -> Self:
        game = cls.begin(stored.rules, stored.setup)
        from_the_start = Playback(game.copy(), entries)
        game._resume(position, entries)
        if entries and entries[-1][0] > game.time:
            raise FangkuaiError("inputs: they go on after the time of the save")
        if game.past is not None:
            game._restore_undo(from_the_start)
        return game

    def _restore_undo(self, from_the_start: Playback[Self]) -> None:
        """Play the log again for the positions that undo returns to: storing them would make saves grow."""
        self.past = PagedStack(recent=[self._snapshot()] if self.state.live else [])
        with suppress(FangkuaiError):  # The position itself is sound, so play can go on without them.
            for _events in from_the_start.by_lock(self.time):
                pass
            self.past, self.future = from_the_start.game.past, from_the_start.game.future

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).loads, (self.dumps(),)

    def __repr__(self) -> str:
        return f"<Game {self.rules.name!r} seed={self.setup.seed} pieces={self.pieces} score={self.score}>"
