"""`fangkuai/Placements-v0`: one landing a step, chosen from those that the observation lists."""

from typing import Annotated, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..bot.features import NAMES, measure
from ..engine.kernel import field, moves, reach
from ..engine.kernel.state import State
from ..engine.kernel.tables import Tables
from ..game import Mode
from .environment import BatchEnv, SingleEnv, Task
from .setting import (
    Actions,
    Flags,
    Grid,
    Grids,
    Line,
    Rewards,
    Setting,
    earned,
    lock_and_spawn,
    paint_stack,
    playable,
    show_pieces,
    start_if_new,
)

Mask = Annotated[NDArray[np.int8], 1]
Masks = Annotated[NDArray[np.int8], 2]
Features = Annotated[NDArray[np.int16], 2]
ManyFeatures = Annotated[NDArray[np.int16], 3]

HOLD, TURN, X, Y, SPIN, LINES = range(6)
"""The columns of `landings`."""
LANDINGS_A_COLUMN = 8
"""Room for each piece: twice what it can need where nothing overhangs."""


def offer(s: State, t: Tables, held: int, count: int, landings: Grid, features: Features) -> int:
    """List a piece's landings after the first `count`, and return the new count."""
    for index, x, y, spin in reach.landings(s, t):
        if count == len(landings):
            break
        orientation = t.orientations[index]
        lines = field.full_rows(field.stamp(s.bits, t, orientation, x, y), t).bit_count()
        for column, value in enumerate((held, orientation.turn, x, y, spin, lines)):
            landings[count, column] = value
        for column, value in enumerate(measure(s.bits, t, orientation, x, y)[1]):
            features[count, column] = value
        count += 1
    return count


def place(s: State, t: Tables, landing: Line) -> None:
    if landing[HOLD]:
        moves.hold(s, t)
    index = t.first_orientation[t.orientations[s.orientation].kind] + int(landing[TURN])
    moves.land(s, t, index, int(landing[X]), int(landing[Y]))
    lock_and_spawn(s, t, int(landing[SPIN]))


def step_one(
    s: State,
    setting: Setting,
    board: Grid,
    pieces: Line,
    mask: Mask,
    landings: Grid,
    features: Features,
    action: int,
) -> tuple[float, bool]:
    t, before = setting.tables, earned(s, setting)
    if not start_if_new(s, t) and mask[action]:
        place(s, t, landings[action])
    paint_stack(s.bits, t, board)
    show_pieces(s, t, board, pieces)
    landings.fill(0)
    features.fill(0)
    count, piece = 0, s.copy()
    for held in range(2):
        if piece.live:
            count = offer(piece, t, held, count, landings, features)
        if not (piece.live and moves.hold(piece, t)):
            break
    for number in range(len(mask)):
        mask[number] = number < count
    return float(earned(s, setting) - before), s.over


def step_many(
    states: tuple[State, ...],
    setting: Setting,
    boards: Grids,
    pieces: Grid,
    masks: Masks,
    landings: Grids,
    features: ManyFeatures,
    actions: Actions,
    rewards: Rewards,
    over: Flags,
) -> None:
    for n in range(len(states)):
        rewards[n], over[n] = step_one(
            states[n], setting, boards[n], pieces[n], masks[n], landings[n], features[n], actions[n]
        )


class Placements(Task):
    step_one: ClassVar = step_one
    step_many: ClassVar = step_many

    def __init__(self, mode: Mode, reward: str) -> None:
        rules = playable(mode)
        t = rules.tables
        super().__init__(rules, reward, False, LANDINGS_A_COLUMN * t.width * (1 + t.hold))
        highest = np.tile(
            np.array([1, 3, t.width, t.rows, field.FULL_SPIN, t.rows], np.uint8), (self.actions, 1)
        )
        self.parts |= {
            "action_mask": spaces.MultiBinary(self.actions),
            "landings": spaces.Box(0, highest, dtype=np.uint8),
            "features": spaces.Box(0, np.iinfo(np.int16).max, (self.actions, len(NAMES)), np.int16),
        }


class PlacementsEnv(SingleEnv):
    def __init__(
        self, mode: Mode = "marathon", reward: str = "lines", render_mode: str | None = None
    ) -> None:
        super().__init__(Placements(mode, reward), render_mode)

    def action_masks(self) -> NDArray[np.bool]:
        """The observation's mask, under the name that maskable learners call."""
        return self._others["action_mask"].astype(np.bool)


class PlacementsVectorEnv(BatchEnv):
    def __init__(
        self,
        num_envs: int = 1,
        mode: Mode = "marathon",
        reward: str = "lines",
        render_mode: str | None = None,
    ) -> None:
        super().__init__(Placements(mode, reward), num_envs, render_mode)
