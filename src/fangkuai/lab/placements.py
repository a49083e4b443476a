"""`fangkuai/Placements-v0`: one landing a step, chosen from those that the observation lists."""

from typing import Annotated, Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..bot.features import NAMES, measure
from ..engine.kernel import field, moves, reach
from ..engine.kernel.state import State
from ..engine.kernel.tables import Tables
from ..game import Mode
from .environment import BatchEnv, SingleEnv
from .games import Games, Observation, Task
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
MOST_MISSES = 100
"""So many masked actions in a row truncate an episode."""
LEFT_OUT = "landings_left_out"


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


def left_out(games: Games, game: Any) -> int:
    """How many of a game's landings its full list has no room for."""
    s, t = games.layout.unpack(State, games.states[game]), games.rules.tables
    count = len(reach.landings(s, t))
    if moves.hold(s, t) and s.live:
        count += len(reach.landings(s, t))
    return count - games.task.actions


class PlacementsEnv(SingleEnv):
    def __init__(
        self, mode: Mode = "marathon", reward: str = "lines", render_mode: str | None = None
    ) -> None:
        super().__init__(Placements(mode, reward), render_mode)
        self._mask, self._misses = self._others["action_mask"], 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        begun = super().reset(seed=seed, options=options)
        self._misses = 0
        return begun

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        offered = self._mask.tobytes()
        observation, reward, over, _truncated, info = super().step(action)
        self._misses = 0 if offered[int(action)] else self._misses + 1
        if self._mask[-1] and (count := left_out(self._games, ...)):
            info[LEFT_OUT] = count
        return observation, reward, over, self._misses >= MOST_MISSES and not over, info

    def action_masks(self) -> NDArray[np.bool]:
        """The observation's mask, under the name that maskable learners call."""
        return self._mask.astype(np.bool)


class PlacementsVectorEnv(BatchEnv):
    def __init__(
        self,
        num_envs: int = 1,
        mode: Mode = "marathon",
        reward: str = "lines",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        super().__init__(Placements(mode, reward), num_envs, render_mode, max_episode_steps)
        self._masks, self._misses = self._games.views["action_mask"], np.zeros(self.num_envs, np.int64)

    def action_masks(self) -> NDArray[np.bool]:
        return self._masks.astype(np.bool)

    def _truncates(self, actions: NDArray[Any]) -> NDArray[np.bool]:
        is_missed = self._masks[np.arange(self.num_envs), actions] == 0
        self._misses = np.minimum(self._misses + 1, self._steps) * is_missed
        truncates: NDArray[np.bool] = super()._truncates(actions) | (self._misses >= MOST_MISSES)
        return truncates

    def _info(self) -> dict[str, Any]:
        counts = np.zeros(self.num_envs, np.int64)
        for game in self._masks[:, -1].nonzero()[0]:
            counts[game] = left_out(self._games, game)
        return {LEFT_OUT: counts, f"_{LEFT_OUT}": counts > 0} if counts.any() else {}
