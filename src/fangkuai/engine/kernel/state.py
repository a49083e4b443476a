"""Everything about a game that is not time or colour."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Annotated

from ...schema import Between, Count
from .tables import Bits

Small = Annotated[int, Between(-1, 10_000)]
Word = Annotated[int, Between(0, 2**62)]

ORIENTATION_BITS = 7
ORIENTATION_MASK = (1 << ORIENTATION_BITS) - 1
NO_PIECE = ORIENTATION_MASK
"""Stands in the queue for an orientation, once the pieces have run out."""


@dataclass(slots=True)
class State:
    """Plain integers, so that a copy is cheap and Numba can hold one. The names are part of a saved game."""

    piece_stream: Word
    garbage_stream: Word
    start_level: Small
    level: Small
    bits: Bits = 0
    script: Bits = 0
    """Kinds to deal before the randomizer's, each plus one, the first in the low `ORIENTATION_BITS`."""
    runs_out: bool = False
    """Whether nothing is dealt after those."""
    bag: Word = 0
    """The cards of the deck that are still in the bag."""
    last_kind: Small = -1
    queue: Word = 0
    """The coming orientations, the first in the low `ORIENTATION_BITS`."""
    held: Small = -1
    can_hold: bool = True

    live: bool = False
    """Whether a piece is in play. The fields down to `keys` describe it."""
    orientation: Small = 0
    x: Small = 0
    y: Small = 0
    arrival: Small = 0
    resting: bool = False
    touched: bool = False
    lowest: Small = 0
    resets: Small = 0
    lifts: Small = 0
    keys: Count = 0

    score: Word = 0
    lines: Count = 0
    pieces: Count = 0
    attack: Count = 0
    combo: Annotated[int, Between(-1, 2**40)] = -1
    chain: bool = False
    """Whether the next difficult clear is back-to-back."""
    over: bool = False
    won: bool = False

    waiting: Bits = 0
    """Attacks that have not risen yet, as `garbage` packs them, the oldest lowest."""
    rubble: Small = 0
    """How many rows at the bottom of the board are rubble."""
    dug: Count = 0
    last_hole: Small = -1
    rises: Count = 0

    def copy(self) -> "State":
        return State(*values(self))


values = attrgetter(*(field.name for field in fields(State)))
