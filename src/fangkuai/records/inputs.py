"""A game's setup and its log of inputs: how they are stored, checked and played again."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from ..engine.board import Board
from ..engine.errors import FangkuaiError
from ..engine.events import Event
from ..engine.game import PRESSES, RELEASES, TAPS, Game
from ..engine.handling import Handling
from ..engine.schema import Between, decode
from ..engine.tables import NEVER
from ..engine.timed import Entry
from ..engine.well import Setup
from ..modes import Rules

Seed = Annotated[int, Between(0, 2**64 - 1)]


@dataclass(frozen=True)
class StoredSetup:
    rules: Rules
    seed: Seed
    level: int
    board: str
    queue: str
    handling: Handling

    @classmethod
    def of(cls, setup: Setup) -> "StoredSetup":
        assert isinstance(setup.rules, Rules)
        return cls(setup.rules, setup.seed, setup.level, str(setup.board or ""), setup.queue, setup.handling)

    def restore(self) -> Setup:
        board = Board.parse(self.board) if self.board else None
        return Setup(self.rules, self.seed, self.level, board, self.queue, self.handling)


def _set_handling(game: Game, value: Any) -> list[Event]:
    game.handling = decode(Handling, value)
    return []


def _key(method: Callable[..., list[Event]], action: object) -> Callable[[Game, Any], list[Event]]:
    return lambda game, _: method(game, action)


_PLAYERS: dict[str, Callable[[Game, Any], list[Event]]] = {
    **{name: _key(Game.press, action) for action, name in PRESSES.items()},
    **{name: _key(Game.release, action) for action, name in RELEASES.items()},
    **{name: _key(Game.tap, action) for action, name in TAPS.items()},
    "place": lambda game, value: game.place(game.placement(tuple(value[:4]), value[4])),
    "garbage": Game.receive,
    "handling": _set_handling,
    "cheat": lambda game, _: game.cheat(),
    "undo": lambda game, _: game.undo(),
    "redo": lambda game, _: game.redo(),
}
_VALUES: dict[str, Any] = {
    "lock": int,
    "garbage": int,
    "place": tuple[int, int, int, int, bool],
    "handling": Handling,
}


def play(game: Game, name: str, value: Any) -> list[Event]:
    """Give a game one logged input."""
    return _PLAYERS[name](game, value)


def write(entries: Iterable[Entry]) -> list[Any]:
    return [entry[:2] if entry[2] is None else entry for entry in entries]


def read(data: object) -> list[Entry]:
    """Check a stored log. It can be long, so this takes a quicker way than `decode`."""
    if not isinstance(data, list):
        raise FangkuaiError("inputs: expected a list")
    entries: list[Entry] = []
    latest = 0
    for number, item in enumerate(data):
        match item:
            case [int(time), str(name)] if name in _PLAYERS and name not in _VALUES:
                value = None
            case [int(time), str(name), value] if name in _VALUES:
                decode(_VALUES[name], value, f"inputs[{number}]")
            case _:
                raise FangkuaiError(f"inputs[{number}]: expected a time and the name of an input")
        if type(time) is not int or not latest <= time < NEVER:
            raise FangkuaiError(f"inputs[{number}]: its time is out of order")
        latest = time
        entries.append((time, name, value))
    return entries
