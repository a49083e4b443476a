"""What the engine reports. Sound, effects, statistics and autosave all feed on these."""

from typing import Literal, NamedTuple

from .board import Board, Cell, Piece
from .kernel.reach import Landing
from .kernel.tables import Bits

Spin = Literal["none", "mini", "full"]
SPINS: tuple[Spin, ...] = ("none", "mini", "full")


class Shifted(NamedTuple):
    dx: int


class Turned(NamedTuple):
    spin: Spin
    """What locking here would count as."""


class SoftDropped(NamedTuple):
    rows: int


class HardDropped(NamedTuple):
    piece: Piece
    """Where it came to rest."""
    rows: int


class Held(NamedTuple):
    kind: str


class Locked(NamedTuple):
    piece: Piece
    spin: Spin
    rows: tuple[int, ...]
    """The rows that it filled, before they were cleared."""
    points: int
    attack: int
    combo: int
    """0 for a first clear, and -1 for no clear."""
    back_to_back: bool
    perfect: bool
    keys: int
    """Presses of the shift and turn keys for this piece."""
    presses: int
    """Of any key, since the last lock."""
    score: int
    """The game's, with this lock."""
    time: int
    checksum: int
    landing: Landing
    stack: Bits
    """Occupancy before the piece locked."""
    filled: Board | None
    """For a clear: the board with its full rows still there."""
    dug: int
    """How many of its rows were rubble."""

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.piece.cells

    @property
    def lines(self) -> int:
        return len(self.rows)


class LevelRose(NamedTuple):
    level: int


class Sent(NamedTuple):
    """What was left of an attack after it cancelled waiting rows."""

    rows: int


class Rose(NamedTuple):
    """Rows came in from below."""

    rows: int


class Swept(NamedTuple):
    """Cells were removed for no points: by the cheat, or in place of a game over."""

    board: Board


class Rewound(NamedTuple):
    pieces: int
    """-1 for an undo and 1 for a redo."""


class Ended(NamedTuple):
    won: bool
    """Whether the goal was reached."""


Event = (
    Shifted
    | Turned
    | SoftDropped
    | HardDropped
    | Held
    | Locked
    | LevelRose
    | Sent
    | Rose
    | Swept
    | Rewound
    | Ended
)
