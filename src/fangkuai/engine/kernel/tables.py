"""Rules worked out into integers and tuples, which is all that the kernel reads."""

import math
from dataclasses import dataclass
from typing import Annotated

from ...schema import Between

Bits = Annotated[int, Between(0, math.inf)]
"""A bit for each cell of the board, so wider than a machine word."""

NEVER = 2**52
"""A time that no game reaches, in microseconds."""
BAG, UNIFORM, NO_REPEAT, REROLL = range(4)
FIXED, BY_LINES, BY_SCORE, DELAYED = range(4)
FLAT, TIMES, PLUS, TIMES_NEXT = range(4)
NO_CELL, ANY_CELL, ALL_CELLS = range(3)


@dataclass(slots=True, eq=False)
class Kick:
    dx: int
    dy: int
    sources: Bits
    """The positions from which it stays on the board."""


@dataclass(slots=True, eq=False)
class Turn:
    target: int
    kicks: tuple[Kick, ...]
    """Empty where the rules forbid the turn, and for a shape with one state."""


@dataclass(slots=True, eq=False)
class Orientation:
    """One state of one shape. Its position is that of its leftmost column and lowest row."""

    kind: int
    turn: int
    same: int
    """The first orientation of this kind with the same cells."""
    mask: Bits
    offsets: tuple[int, ...]
    width: int
    height: int
    room: Bits
    """The positions at which it lies within the walls, floor and ceiling."""
    box_x: int
    box_y: int
    """Where it lies in the box that it turns in."""
    box_width: int
    box_height: int
    spawn_x: int
    spawn_y: int
    turns: tuple[Turn, ...]
    """By clockwise quarters, 0 to 3."""
    point_x: int
    point_y: int
    """Which way a T that scores spins points. Both are 0 for other shapes."""


@dataclass(slots=True, eq=False)
class Imprint:
    """What the colour layer needs of an orientation. The kernel never read it."""

    letter: str
    code: int
    outline: tuple[tuple[int, int], ...]
    stencil: int
    """A 1 in the byte of each cell."""


@dataclass(slots=True, eq=False)
class Tables:
    """Physics as integers, which the kernel reads."""

    width: int
    height: int
    rows: int
    stride: int
    left: Bits
    walls: Bits
    row: Bits
    orientations: tuple[Orientation, ...]
    first_orientation: tuple[int, ...]
    """By kind, with one more at the end, so that a kind's orientations run up to the next entry."""
    longest_kick: int
    deck: tuple[int, ...]
    """Each kind, as often as its weight."""
    randomizer: int
    queue_length: int
    spawn_drop: bool
    spawn_random: bool
    hold: bool
    lock_resets: int
    counts_resets: bool
    lock_out: int
    clear_saves: bool
    goal_lines: int
    level_up: int
    level_step: int
    first_level: int
    last_level: int
    level_score: int
    clear_scores: tuple[tuple[int, ...], ...]
    """By spin, then by lines."""
    perfect_scores: tuple[int, ...]
    perfect_chain_score: int
    combo_score: int
    back_to_back: bool
    clear_bonus: int
    soft_drop_score: int
    hard_drop_score: int
    clear_attack: tuple[tuple[int, ...], ...]
    combo_attack: tuple[int, ...]
    chain_attack: int
    perfect_attack: int
    gravity: tuple[int, ...]
    """Microseconds a row, from the first level up."""
    garbage_cap: int
    rubble: int
    rubble_shown: int
    letters: str
    imprints: tuple[Imprint, ...]
