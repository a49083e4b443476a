"""A game's setup and its log of inputs: how they are stored, checked and played again."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from ..engine.board import Board
from ..engine.engine import PRESSES, RELEASES, SLIDES, TAPS, Engine
from ..engine.events import Event
from ..engine.handling import Handling
from ..engine.kernel.tables import NEVER
from ..engine.start import Combo, Setup, Start
from ..engine.timed import Entry
from ..errors import FangkuaiError
from ..modes import Rules
from ..schema import Between, decode

Seed = Annotated[int, Between(0, 2**64 - 1)]


@dataclass(frozen=True)
class StoredSetup:
    """Rules and a setup, as a document holds them."""

    rules: Rules
    seed: Seed
    level: int
    board: str
    queue: str
    handling: Handling
    held: str | None = None
    combo: Combo = -1
    back_to_back: bool = False
    runs_out: bool = False

    @classmethod
    def of(cls, rules: Rules, setup: Setup) -> "StoredSetup":
        seed, level, handling, start, _objective = setup
        more = (start.held, start.combo, start.back_to_back, start.runs_out)
        return cls(rules, seed, level, str(start.board or ""), start.queue, handling, *more)

    @property
    def setup(self) -> Setup:
        board = Board.parse(self.board) if self.board else None
        start = Start(board, self.queue, self.held, self.combo, self.back_to_back, self.runs_out)
        return Setup(self.seed, self.rules.checked_level(self.level), self.handling, start)


def _set_handling(game: Engine, value: Any) -> list[Event]:
    game.handling = decode(Handling, value)
    return []


def _key(method: Callable[..., list[Event]], action: object) -> Callable[[Engine, Any], list[Event]]:
    return lambda game, _: method(game, action)


_PLAYERS: dict[str, Callable[[Engine, Any], list[Event]]] = {
    **{name: _key(Engine.press, action) for action, name in PRESSES.items()},
    **{name: _key(Engine.release, action) for action, name in RELEASES.items()},
    **{name: _key(Engine.tap, action) for action, name in TAPS.items()},
    **{name: _key(Engine.slide, action) for action, name in SLIDES.items()},
    "charge": Engine.charge,
    "place": lambda game, value: game.lock_at(game.placement(tuple(value[:4]), value[4])),
    "garbage": lambda game, value: game.receive(*value) if isinstance(value, list) else game.receive(value),
    "handling": _set_handling,
    "resign": lambda game, _: game.resign(),
    "cheat": lambda game, _: game.cheat(),
    "undo": lambda game, _: game.undo(),
    "redo": lambda game, _: game.redo(),
}
_VALUES: dict[str, Any] = {
    "lock": int,
    "garbage": int,
    "charge": int,
    "place": tuple[int, int, int, int, bool],
    "handling": Handling,
}


def play(game: Engine, name: str, value: Any) -> list[Event]:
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
            case [int(time), "garbage" as name, [int(), int()] as value]:
                pass
            case [int(time), str(name), value] if name in _VALUES:
                decode(_VALUES[name], value, f"inputs[{number}]")
            case _:
                raise FangkuaiError(f"inputs[{number}]: expected a time and the name of an input")
        if type(time) is not int or not latest <= time < NEVER:
            raise FangkuaiError(f"inputs[{number}]: its time is out of order")
        latest = time
        entries.append((time, name, value))
    return entries
