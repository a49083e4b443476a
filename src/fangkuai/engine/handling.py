"""The player's keys, and how they repeat."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from ..schema import Between, decode


class Action(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    SOFT_DROP = "soft_drop"
    HARD_DROP = "hard_drop"
    CW = "cw"
    CCW = "ccw"
    HALF_TURN = "half_turn"
    HOLD = "hold"


SHIFTS = {Action.LEFT: -1, Action.RIGHT: 1}
QUARTERS = {Action.CW: 1, Action.HALF_TURN: 2, Action.CCW: 3}
INITIAL = (Action.HOLD, *QUARTERS)
"""What can wait for a piece, in the order that it then acts."""

Delay = Annotated[float, Between(0, 10_000)]


@dataclass(frozen=True, slots=True)
class Handling:
    """A player's own timings, which go with their game."""

    das_ms: Delay = 160
    """How long Left or Right is held before it repeats."""
    arr_ms: Delay = 30
    """The time between repeats. At 0 the piece slides to the wall at once."""
    soft_drop_factor: Annotated[float, Between(0, 10_000)] = 20
    """How many times gravity a soft drop is. At 0 it is instant."""
    das_cut_ms: Delay = 0
    """How long a held Left or Right waits after a lock, a turn or a hold."""
    drop_guard_ms: Delay = 100
    """How long a hard drop is ignored after a piece has locked by itself."""
    keeps_charge: bool = False
    """Whether letting go of one direction leaves the other charged, where both were held."""
    initial_moves: bool = True
    """Whether a turn or Hold that is held while no piece is in play acts as one appears, rules allowing."""

    def __post_init__(self) -> None:
        for name, kind in Handling.__annotations__.items():
            object.__setattr__(self, name, decode(kind, getattr(self, name), name))
