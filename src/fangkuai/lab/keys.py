"""`fangkuai/Keys-v0`: one key a step."""

from typing import ClassVar

from ..engine.handling import QUARTERS, SHIFTS, Action
from ..engine.kernel import moves
from ..engine.kernel.state import State
from ..errors import FangkuaiError
from ..game import Mode
from .environment import BatchEnv, SingleEnv
from .games import Task
from .setting import (
    EMPTY,
    Actions,
    Flags,
    Grid,
    Grids,
    Line,
    Rewards,
    Setting,
    earned,
    lock_and_spawn,
    paint_piece,
    paint_stack,
    show_pieces,
    start_if_new,
)

KEYS = (None, *Action)
"""What each action presses."""
SOFT_DROP, HARD_DROP, HOLD = map(KEYS.index, (Action.SOFT_DROP, Action.HARD_DROP, Action.HOLD))
SHIFT_OF = tuple(SHIFTS.get(key, 0) if key else 0 for key in KEYS)
QUARTERS_OF = tuple(QUARTERS.get(key, 0) if key else 0 for key in KEYS)


def press(s: State, setting: Setting, action: int) -> bool:
    """Tap a key, and let gravity act once. Returns whether the piece has to lock."""
    t = setting.tables
    if SHIFT_OF[action]:
        moves.shift(s, t, SHIFT_OF[action])
    elif QUARTERS_OF[action]:
        moves.turn(s, t, QUARTERS_OF[action])
    elif (action == HARD_DROP and setting.hard_drop) or (action == SOFT_DROP and setting.soft_drop_is_hard):
        moves.descend(s, t, t.rows, t.hard_drop_score)
        if setting.hard_drop_locks:
            return True
    elif action == SOFT_DROP:
        if not moves.descend(s, t, setting.soft_drop_rows, t.soft_drop_score) and setting.soft_drop_locks:
            return True
    elif action == HOLD and moves.hold(s, t):
        return False
    if s.resting and setting.settles:
        return True
    if setting.falls:
        moves.descend(s, t, 1, 0)
    return moves.must_lock(s)


def step_one(s: State, setting: Setting, board: Grid, pieces: Line, action: int) -> tuple[float, bool]:
    t, before = setting.tables, earned(s, setting)
    paint_piece(s, t, board, EMPTY)  # Most steps leave the rest of the board as it is.
    if start_if_new(s, t):
        paint_stack(s.bits, t, board)
    elif s.live and press(s, setting, action):
        lock_and_spawn(s, t, moves.spin(s, t))
        paint_stack(s.bits, t, board)
    show_pieces(s, t, board, pieces)
    return float(earned(s, setting) - before), s.over


def step_many(
    states: tuple[State, ...],
    setting: Setting,
    boards: Grids,
    pieces: Grid,
    actions: Actions,
    rewards: Rewards,
    over: Flags,
) -> None:
    for n in range(len(states)):
        rewards[n], over[n] = step_one(states[n], setting, boards[n], pieces[n], actions[n])


class Keys(Task):
    step_one: ClassVar = step_one
    step_many: ClassVar = step_many
    brief = True
    games_a_thread = 2_048

    def __init__(self, mode: Mode, reward: str, gravity: bool) -> None:
        super().__init__(mode, reward, gravity, len(KEYS))
        rules = self.rules
        drop_locks = rules.hard_drop_locks and (rules.hard_drop or rules.soft_drop == "drop")
        if not (gravity or drop_locks or rules.soft_drop_locks):
            raise FangkuaiError(f"gravity: no key locks a piece in {rules.name}, so it has to be True")


class KeysEnv(SingleEnv):
    def __init__(
        self,
        mode: Mode = "marathon",
        reward: str = "lines",
        gravity: bool = True,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(Keys(mode, reward, gravity), render_mode)


class KeysVectorEnv(BatchEnv):
    def __init__(
        self,
        num_envs: int = 1,
        mode: Mode = "marathon",
        reward: str = "lines",
        gravity: bool = True,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        super().__init__(Keys(mode, reward, gravity), num_envs, render_mode, max_episode_steps)
