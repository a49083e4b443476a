"""Gymnasium's two interfaces, for one game and for a batch, around a compiled step."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import index
from typing import Any, ClassVar

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..engine.kernel import randomizer
from ..engine.kernel.state import State
from ..game import Mode
from ..modes import Rules
from ..schema import invalid
from .compiler import compiled
from .layout import Layout, places
from .render import PAINTERS
from .setting import PIECE, Setting, playable

Observation = dict[str, NDArray[Any]]
METADATA = {"render_modes": list(PAINTERS), "render_fps": 15}
MOST_GAMES = 1_000_000


class Task:
    """What sets an environment apart: its spaces, and its step for one game and for many.

    A step takes the state, the setting, the arrays of the observation in their order here, and the action.
    It begins a game that has not begun, and then ignores the action.
    """

    step_one: ClassVar[Callable[..., Any]]
    step_many: ClassVar[Callable[..., Any]]
    brief: ClassVar[bool] = False

    def __init__(self, mode: Mode, reward: str, gravity: bool, actions: int) -> None:
        self.rules: Rules = playable(mode)
        self.setting = Setting.of(self.rules, reward, gravity)
        self.actions = actions
        t, kinds = self.rules.tables, len(self.rules.shapes)
        rows = min(t.rows, t.height + max(0, self.rules.spawn_above))
        highest = np.array([kinds, 3, kinds, 1] + [kinds] * self.rules.previews, np.uint8)
        self.parts: dict[str, spaces.Space[Any]] = {
            "board": spaces.Box(0, PIECE, (rows, t.width), np.uint8),
            "pieces": spaces.Box(0, highest, dtype=np.uint8),
        }


class Games:
    """The states of some games, and the arrays that a step writes their observations to.

    A single game has the shape `()` and the index `...`.
    """

    def __init__(self, task: Task, shape: tuple[int, ...], render_mode: str | None) -> None:
        if render_mode not in (None, *PAINTERS):
            raise invalid("render_mode", "'ansi', 'rgb_array' or None", render_mode)
        self.rules = task.rules
        self.layout = Layout.of(task.rules.tables)
        self.setting = self.layout.pack(task.setting)
        self.blank = self.layout.pack(State(0, 0, task.rules.level, task.rules.level))
        self.stream = places(self.layout, State)["piece_stream"][1]
        self.states = np.tile(self.blank, (*shape, 1))
        self.views: Observation = {
            name: np.zeros((*shape, *(part.shape or ())), part.dtype) for name, part in task.parts.items()
        }

    def seed(self, game: Any, seed: int) -> None:
        self.states[game, self.stream] = randomizer.stream(seed, randomizer.PIECE_STREAM)

    def clear(self, games: Any) -> None:
        """Make some games new. Each goes on with its stream of random numbers."""
        streams = self.states[games, self.stream].copy()
        self.states[games] = self.blank
        self.states[games, self.stream] = streams

    def render(self, game: Any, render_mode: str) -> Any:
        return PAINTERS[render_mode](self.rules, self.views["board"][game], self.views["pieces"][game])


class SingleEnv(Env[Any, Any]):
    metadata = METADATA

    def __init__(self, task: Task, render_mode: str | None) -> None:
        self.rules, self.render_mode = task.rules, render_mode
        self.observation_space = spaces.Dict(task.parts)
        self.action_space = spaces.Discrete(task.actions)
        self._games = games = Games(task, (), render_mode)
        views = dict(games.views)
        step = compiled(type(task).step_one, games.layout, task.brief)
        self._step = partial(step, games.states, games.setting, *views.values())
        self._board, self._pieces, self._others = views.pop("board"), views.pop("pieces"), views
        self._actions = task.actions
        self._allowed: dict[int, int] = {}
        """Empty until the first reset. One look-up is the cheapest check of both that and an action."""

    @property
    def state(self) -> State:
        """A copy of the engine's state, with `score`, `lines`, `pieces`, `won` and more."""
        return self._games.layout.unpack(State, self._games.states)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if seed is not None or not self._allowed:
            super().reset(seed=seed)
            self._games.seed(..., self.np_random_seed)
            self._allowed = {action: action for action in range(self._actions)}
        self._games.clear(...)
        return self.step(0)[0], {}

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

    def __init__(self, task: Task, num_envs: int, render_mode: str | None) -> None:
        if not isinstance(num_envs, int | np.integer) or not 1 <= num_envs <= MOST_GAMES:
            raise invalid("num_envs", f"a whole number from 1 to {MOST_GAMES:,}", num_envs)
        self.rules, self.num_envs, self.render_mode = task.rules, num_envs, render_mode
        self.single_observation_space = spaces.Dict(task.parts)
        self.single_action_space = spaces.Discrete(task.actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._games = Games(task, (num_envs,), render_mode)
        self._step = compiled(type(task).step_many, self._games.layout, task.brief)
        self._over = np.zeros(num_envs, np.bool)
        self._actions = task.actions
        self._started = False

    @property
    def states(self) -> list[State]:
        """A copy of the engine's state of each game."""
        return [self._games.layout.unpack(State, words) for words in self._games.states]

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """The games get `seed`, `seed + 1` and so on, or each its own from a list."""
        if options:
            raise invalid("options", "none, since a batch is reset as a whole", options)
        if isinstance(seed, Sequence) and len(seed) != self.num_envs:
            raise invalid("seed", f"a list of {self.num_envs}", len(seed))
        if seed is not None or not self._started:
            if not isinstance(seed, Sequence):
                super().reset(seed=seed)
                first = self.np_random_seed or 0
                seed = range(first, first + self.num_envs)
            for game, each in enumerate(seed):
                self._games.seed(game, index(each))
        self._started = True
        self._over[:] = True
        return self.step(np.zeros(self.num_envs, np.int64))[0], {}

    def step(
        self, actions: NDArray[Any]
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        if not self._started:
            raise ResetNeeded("call reset before step")
        given, games = np.asarray(actions), self._games
        whole = given.dtype.kind in "iu" and given.shape == (self.num_envs,)
        if not (whole and given.min() >= 0 and given.max() < self._actions):
            raise invalid("actions", f"{self.num_envs} whole numbers from 0 to {self._actions - 1}", given)
        games.clear(self._over.nonzero()[0])
        rewards = np.zeros(self.num_envs)
        numbers = np.ascontiguousarray(given, np.int64)
        self._step(games.states, games.setting, *games.views.values(), numbers, rewards, self._over)
        observation = {name: array.copy() for name, array in games.views.items()}
        return observation, rewards, self._over.copy(), np.zeros(self.num_envs, np.bool), {}

    def render(self) -> Any:
        mode = self.render_mode
        return tuple(self._games.render(game, mode) for game in range(self.num_envs)) if mode else None
