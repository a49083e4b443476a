"""What both environments need of a mode, and what both show of a game. The functions are compiled."""

from dataclasses import dataclass
from os import PathLike
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ..engine.kernel import field, garbage, moves, randomizer
from ..engine.kernel.state import State
from ..engine.kernel.tables import Bits, Tables
from ..errors import FangkuaiError
from ..game import Mode
from ..modes import Rules
from ..schema import invalid

Grid = Annotated[NDArray[np.uint8], 2]
Line = Annotated[NDArray[np.uint8], 1]
Grids = Annotated[NDArray[np.uint8], 3]
Actions = Annotated[NDArray[np.int64], 1]
Rewards = Annotated[NDArray[np.float64], 1]
Flags = Annotated[NDArray[np.bool], 1]

REWARDS = ("lines", "score", "attack")
EMPTY, STACK, PIECE = range(3)
KIND, TURN, HELD, CAN_HOLD, QUEUE = range(5)
"""The places in the `pieces` of an observation."""


@dataclass(frozen=True)
class Setting:
    tables: Tables
    reward: int
    """Its place in `REWARDS`."""
    falls: bool
    settles: bool
    """Whether a resting piece locks by itself."""
    hard_drop: bool
    hard_drop_locks: bool
    soft_drop_is_hard: bool
    soft_drop_rows: int
    soft_drop_locks: bool

    @classmethod
    def of(cls, rules: Rules, reward: str, gravity: bool) -> "Setting":
        if reward not in REWARDS:
            raise invalid("reward", "'lines', 'score' or 'attack'", reward)
        return cls(
            tables=rules.tables,
            reward=REWARDS.index(reward),
            falls=gravity and bool(rules.gravity_ms),
            settles=gravity and rules.lock != "manual",
            hard_drop=rules.hard_drop,
            hard_drop_locks=rules.hard_drop_locks,
            soft_drop_is_hard=rules.soft_drop == "drop",
            soft_drop_rows=rules.soft_drop_rows,
            soft_drop_locks=rules.soft_drop_locks,
        )


def playable(mode: Mode) -> Rules:
    """The rules of a mode, unless it needs what only `Game` has."""
    if not isinstance(mode, str | PathLike | Rules):
        raise invalid("mode", "a name, a path or a Rules", mode)
    rules = mode if isinstance(mode, Rules) else Rules.load(mode)
    needs = {
        "a time limit": rules.goal_seconds,
        "a rising floor": rules.rise_seconds,
        "an opponent": rules.rounds,
        "a full well that is swept clean": rules.top_out == "sweep",
    }
    for need, present in needs.items():
        if present:
            raise FangkuaiError(f"the lab cannot play {rules.name}, which has {need}; use fangkuai.Game")
    return rules


def start_if_new(s: State, t: Tables) -> bool:
    """Bring the first piece, if the game has not begun."""
    if s.live or s.over:
        return False
    if t.rubble:
        garbage.add_rubble(s, t)
    moves.begin(s, t)
    moves.spawn(s, t)
    return True


def lock_and_spawn(s: State, t: Tables, spin: int) -> None:
    full = moves.lock(s, t, spin)[0]
    if s.rubble and full:
        garbage.dig(s, t, full)
        garbage.add_rubble(s, t)
    if 0 < t.goal_lines <= s.lines or 0 < t.rubble <= s.dug:  # Compiled code can hold no `Objective`.
        s.over = s.won = True
    if not s.over:
        moves.spawn(s, t)


def earned(s: State, setting: Setting) -> int:
    return (s.lines, s.score, s.attack)[setting.reward]


def paint_stack(bits: Bits, t: Tables, board: Grid) -> None:
    """The board has its top row first."""
    top = len(board) - 1
    board.fill(EMPTY)
    for y in range(min(len(board), field.stack_height(bits, t))):
        row = int(bits & t.row)
        bits >>= t.stride
        for x in range(t.width):
            board[top - y, x] = (row >> x) & STACK


def paint_piece(s: State, t: Tables, board: Grid, value: int) -> None:
    top, offsets = len(board) - 1, t.orientations[s.orientation].offsets
    for number in range(len(offsets) if s.live else 0):
        y, x = divmod(offsets[number], t.stride)
        if s.y + y <= top:
            board[top - s.y - y, s.x + x] = value


def show_pieces(s: State, t: Tables, board: Grid, pieces: Line) -> None:
    """Kinds count from 1, and 0 is none."""
    paint_piece(s, t, board, PIECE)
    orientation = t.orientations[s.orientation]
    pieces[KIND] = orientation.kind + 1 if s.live else 0
    pieces[TURN] = orientation.turn if s.live else 0
    pieces[HELD] = t.orientations[s.held].kind + 1 if s.held >= 0 else 0
    pieces[CAN_HOLD] = int(s.can_hold)
    for place in range(len(pieces) - QUEUE):
        pieces[QUEUE + place] = t.orientations[randomizer.coming(s, place)].kind + 1
