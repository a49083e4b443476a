"""Gymnasium's two interfaces, for one game and for a batch, around a compiled step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..engine.kernel.state import State
from ..game import fresh_seed
from ..schema import invalid, whole
from .games import Games, Observation, Task
from .render import PAINTERS

METADATA = {"render_modes": list(PAINTERS), "render_fps": 15}
MOST_GAMES = 1_000_000


class SingleEnv(Env[Any, Any]):
    metadata = METADATA

    def __init__(self, task: Task, render_mode: str | None) -> None:
        self.rules, self.render_mode = task.rules, render_mode
        self.observation_space = spaces.Dict(task.parts)
        self.action_space = spaces.Discrete(task.actions)
        self._games = games = Games(task, (), render_mode)
        views = dict(games.views)
        self._step = games.bound_for_one()
        self._board, self._pieces, self._others = views.pop("board"), views.pop("pieces"), views
        self._actions = task.actions
        self._allowed: dict[int, int] = {}
        """Empty until the first reset. One look-up is the cheapest check of both that and an action."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_step": None}  # Machine code does not pickle.

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._step = self._games.bound_for_one()

    @property
    def state(self) -> State:
        """A copy of the engine's state, with `score`, `lines`, `pieces`, `won` and more."""
        return self._games.layout.unpack(State, self._games.states)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        start = self._games.start_from(options) if options else None
        if seed is not None or not self._allowed:
            super().reset(seed=seed)
            self._games.seed(..., self.np_random_seed)
            self._allowed = {action: action for action in range(self._actions)}
        self._games.clear(..., start)
        observation, *_, info = self.step(0)
        return observation, info

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        try:
            number = self._allowed[action]
        except (KeyError, TypeError):
            number = self._unusual(action)
        reward, over = self._step(number)
        # A loop over all the parts would add a fifth to the time of a key.
        observation = {"board": self._board.copy(), "pieces": self._pieces.copy()}
        if self._others:
            observation |= {name: array.copy() for name, array in self._others.items()}
        return observation, reward, over, False, {}

    def render(self) -> Any:
        return self._games.render(..., self.render_mode) if self.render_mode else None

    def _unusual(self, action: Any) -> int:
        if not self._allowed:
            raise ResetNeeded("call reset before step")
        if not self.action_space.contains(action):
            raise invalid("action", f"a whole number from 0 to {self._actions - 1}", action)
        return int(action)


class BatchEnv(VectorEnv[Observation, NDArray[Any], NDArray[Any]]):
    """A game that has ended starts anew at the next step, as in Gymnasium's own vector environments."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, task: Task, num_envs: int, render_mode: str | None, max_episode_steps: int | None
    ) -> None:
        self.rules, self.render_mode = task.rules, render_mode
        self.num_envs = num_envs = whole("num_envs", num_envs, 1, MOST_GAMES)
        self._most_steps = (
            None if max_episode_steps is None else whole("max_episode_steps", max_episode_steps, 1)
        )
        self.single_observation_space = spaces.Dict(task.parts)
        self.single_action_space = spaces.Discrete(task.actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._games = Games(task, (num_envs,), render_mode)
        self._step = self._games.bound_for_all()
        self._ended = np.zeros(num_envs, np.bool)
        self._steps = np.zeros(num_envs, np.int64)
        self._actions = task.actions
        self._started = False

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_step": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._step = self._games.bound_for_all()

    @property
    def states(self) -> list[State]:
        """A copy of the engine's state of each game."""
        return [self._games.layout.unpack(State, words) for words in self._games.states]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """The games get `seed`, `seed + 1` and so on, or each its own from a list, where None goes on."""
        given, games = dict(options or {}), self._games
        chosen = np.asarray(given.pop("reset_mask", np.ones(self.num_envs, np.bool)))
        if chosen.dtype != np.bool or chosen.shape != (self.num_envs,) or not (self._started or chosen.all()):
            raise invalid("options.reset_mask", f"{self.num_envs} booleans, all true the first time", chosen)
        start, seeds = games.start_from(given), self._seeds(seed)
        for game in chosen.nonzero()[0].tolist():
            if (each := seeds[game]) is not None:
                games.seed(game, each)
        games.clear(chosen, start)
        # A step begins the new games. The others are then put back as they were.
        arrays = (games.states, *games.views.values())
        others = [array[~chosen] for array in arrays]
        self._step(
            np.zeros(self.num_envs, np.int64), np.zeros(self.num_envs), np.zeros(self.num_envs, np.bool)
        )
        for array, kept in zip(arrays, others, strict=True):
            array[~chosen] = kept
        self._started, self._ended[chosen], self._steps[chosen] = True, False, 0
        return self._observation(), self._info()

    def step(
        self, actions: NDArray[Any]
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        if not self._started:
            raise ResetNeeded("call reset before step")
        given = np.asarray(actions)
        is_whole = given.dtype.kind in "iu" and given.shape == (self.num_envs,)
        if not (is_whole and given.min() >= 0 and given.max() < self._actions):
            raise invalid("actions", f"{self.num_envs} whole numbers from 0 to {self._actions - 1}", given)
        numbers, anew = np.ascontiguousarray(given, np.int64), self._ended.nonzero()[0]
        self._steps += 1
        if len(anew):
            self._games.clear(anew)
            self._steps[anew] = 0
        rewards, over = np.zeros(self.num_envs), np.zeros(self.num_envs, np.bool)
        truncated = self._truncates(numbers)
        self._step(numbers, rewards, over)
        self._ended = over | truncated
        return self._observation(), rewards, over, truncated, self._info()

    def _truncates(self, actions: NDArray[Any]) -> NDArray[np.bool]:
        """Which games these actions, which are about to be taken, bring to their last step."""
        return self._steps >= self._most_steps if self._most_steps else np.zeros(self.num_envs, np.bool)

    def _info(self) -> dict[str, Any]:
        return {}

    def _observation(self) -> Observation:
        return {name: array.copy() for name, array in self._games.views.items()}

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if isinstance(seed, Sequence):
            if len(seed) != self.num_envs:
                raise invalid("seed", f"a list of {self.num_envs}", len(seed))
            seeds = seed if self._started else [fresh_seed() if each is None else each for each in seed]
            return [None if each is None else whole("seed", each) for each in seeds]
        if seed is None and self._started:
            return [None] * self.num_envs
        super().reset(seed=seed)
        first = self.np_random_seed or 0
        return range(first, first + self.num_envs)

    def render(self) -> Any:
        mode = self.render_mode
        return tuple(self._games.render(game, mode) for game in range(self.num_envs)) if mode else None
