"""How a game begins."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from ..errors import FangkuaiError
from ..schema import Between
from .board import Board
from .handling import Handling
from .kernel import field
from .kernel.state import ORIENTATION_BITS, State
from .kernel.tables import Tables
from .objective import Objective

LONGEST_QUEUE = 100_000
Combo = Annotated[int, Between(-1, 1_000_000)]


@dataclass(frozen=True, slots=True)
class Start:
    """A position to begin from. The default is an empty well."""

    board: Board | None = None
    queue: str = ""
    """Dealt before the randomizer's pieces."""
    held: str | None = None
    combo: Combo = -1
    """Of the last lock: 0 for a first clear, and -1 for no clear."""
    back_to_back: bool = False
    """Whether the next difficult clear is."""
    runs_out: bool = False
    """Whether no piece follows the queue but the held one. The game is then lost for want of one."""

    @property
    def is_prepared(self) -> bool:
        """Whether it keeps a game out of the ranking, which a chosen queue does no more than a seed."""
        return self.board is not None or self.held is not None

    def apply(self, s: State, t: Tables) -> None:
        """Set a new game's state, or raise if the start does not fit its rules."""
        if self.board and self.board.colors:
            if self.board.width != t.width:
                raise FangkuaiError(f"the board is {self.board.width} wide, but the mode's is {t.width} wide")
            s.bits = self.board.bits
            if field.stack_height(s.bits, t) > t.rows:
                raise FangkuaiError(f"the board is higher than the mode's {t.rows} rows")
        if len(self.queue) > LONGEST_QUEUE:
            raise FangkuaiError(f"the queue is longer than {LONGEST_QUEUE:,} pieces")
        if self.queue:
            kinds = [_kind(t, "queue", letter) for letter in reversed(self.queue)]
            s.script = int("".join(f"{kind + 1:0{ORIENTATION_BITS}b}" for kind in kinds), 2)
        if self.held:
            if not t.hold:
                raise FangkuaiError("held: this mode has no hold")
            s.held = t.first_orientation[_kind(t, "hold", self.held)]
        s.combo, s.chain, s.runs_out = self.combo, self.back_to_back, self.runs_out


EMPTY = Start()


class Setup(NamedTuple):
    """All that decides a game, apart from its rules and its inputs."""

    seed: int
    level: int
    handling: Handling
    start: Start = EMPTY
    objective: Objective | None = None
    """In place of the goal of the rules. It is code, so it is not saved."""


def _kind(t: Tables, place: str, letter: str) -> int:
    if len(letter.upper()) != 1 or letter.upper() not in t.letters:
        raise FangkuaiError(f"the {place} has {letter.upper()[:20]!r}, but the pieces are {t.letters}")
    return t.letters.index(letter.upper())
