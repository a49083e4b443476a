"""The time in a game, what is due, and the keys that are down."""

from dataclasses import dataclass, fields
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, NamedTuple

from ..schema import Between, Count
from .building import microseconds
from .handling import Action, Handling
from .kernel.tables import NEVER
from .physics import Physics

STEP_WAIT = 200_000
"""How long Down is held before it repeats, in the modes where it moves by steps."""


@dataclass(slots=True)
class Clock:
    """Times are microseconds from the start. The names are part of a saved game."""

    now: Count = 0
    # Deadlines that fall on one instant are met in this order.
    end_at: Count = NEVER
    spawn_at: Count = NEVER
    shift_at: Count = NEVER
    fall_at: Count = NEVER
    soft_at: Count = NEVER
    lock_at: Count = NEVER
    rise_at: Count = NEVER

    guard_until: Count = 0
    down: Annotated[tuple[Action, ...], Between(0, len(Action))] = ()
    direction: Annotated[int, Between(-1, 1)] = 0
    # A held key that is blocked has no deadline, so that an idle game sleeps. It waits for the piece to move.
    shift_waits: bool = False
    soft_waits: bool = False
    charged_at: Count = 0
    other_charged_at: Count = 0
    """When the direction that was pressed last may start to repeat, and when the one before it may."""
    early: Annotated[tuple[Action, ...], Between(0, len(Action))] = ()
    """The keys that went down while no piece was in play, and are still down."""
    presses: Count = 0
    """Since the last lock, less those in the state's `keys`."""

    def copy(self) -> "Clock":
        return Clock(*_values(self))

    def next_due(self) -> int:
        return min(
            self.end_at, self.spawn_at, self.shift_at, self.fall_at, self.soft_at, self.lock_at, self.rise_at
        )


_values = attrgetter(*(field.name for field in fields(Clock)))


class Timing(NamedTuple):
    """The player's handling and the mode's delays in microseconds, with the mode's fixed values on top."""

    handling: Handling
    das: int
    arr: int
    cut: int
    guard: int
    soft: int
    """The fixed time of a soft-drop step, or 0 where it follows gravity."""
    lock_delays: tuple[int, ...]
    level_entry: tuple[int, ...]
    """Both by level, from the first."""
    entry: tuple[int, ...]
    has_delays: bool
    sink: int
    initial_moves: bool
    clear: int


@lru_cache(maxsize=32)
def timing(physics: Physics, handling: Handling) -> Timing:
    return Timing(
        handling=handling,
        # A repeat never comes at the instant of the press, so a tap is always one step.
        das=max(1, microseconds(handling.das_ms if physics.das_ms is None else physics.das_ms)),
        arr=microseconds(handling.arr_ms if physics.arr_ms is None else physics.arr_ms),
        cut=microseconds(handling.das_cut_ms) if physics.das_ms is None else 0,
        guard=microseconds(handling.drop_guard_ms),
        soft=microseconds(physics.soft_drop_ms),
        lock_delays=(NEVER,)
        if physics.lock == "manual"
        else tuple(map(microseconds, physics.level_lock_ms or [physics.lock_delay_ms])),
        level_entry=tuple(map(microseconds, physics.level_entry_ms)),
        has_delays=any((*physics.entry_ms, *physics.level_entry_ms, physics.clear_ms)),
        sink=microseconds(physics.sink_ms),
        initial_moves=physics.initial_moves and handling.initial_moves,
        entry=tuple(map(microseconds, physics.entry_ms)),
        clear=microseconds(physics.clear_ms),
    )
