"""An environment's task, and the packed states of the games that play it."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..engine.board import Board
from ..engine.kernel import randomizer
from ..engine.kernel.state import ORIENTATION_BITS, State
from ..engine.start import Combo, Start
from ..game import Mode
from ..modes import Rules
from ..schema import decode, invalid
from .compiler import compiled
from .layout import Layout, Words
from .render import PAINTERS
from .setting import PIECE, Setting, playable

Observation = dict[str, NDArray[Any]]
STREAMS = (randomizer.PIECE_STREAM, randomizer.GARBAGE_STREAM)
"""The first words of a state."""


@dataclass(frozen=True)
class StartOptions:
    board: str = ""
    queue: str = ""
    held: str | None = None
    combo: Combo = -1
    back_to_back: bool = False


class Task:
    """What sets an environment apart: its spaces, and its step for one game and for many.

    A step takes the state, the setting, the arrays of the observation in their order here, and the action.
    It begins a game that has not begun, and then ignores the action.
    """

    step_one: ClassVar[Callable[..., Any]]
    step_many: ClassVar[Callable[..., Any]]
    brief: ClassVar[bool] = False
    games_a_thread: ClassVar[int] = 8
    """With fewer, handing them over takes longer than their step."""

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


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads."""
    return ThreadPoolExecutor()


class Games:
    """The states of some games, and the arrays that a step writes their observations to.

    A single game has the shape `()` and the index `...`.
    """

    def __init__(self, task: Task, shape: tuple[int, ...], render_mode: str | None) -> None:
        if render_mode not in (None, *PAINTERS):
            raise invalid("render_mode", "'ansi', 'rgb_array' or None", render_mode)
        self.task, self.rules = task, task.rules
        self.layout = Layout.of(task.rules.tables)
        self.setting = self.layout.pack(task.setting)
        self.blank = self.start_from({})
        self.states = np.tile(self.blank, (*shape, 1))
        self.views: Observation = {
            name: np.zeros((*shape, *(part.shape or ())), part.dtype) for name, part in task.parts.items()
        }

    def bound_for_one(self) -> Callable[..., Any]:
        """The task's step, compiled. It takes the action."""
        step = compiled(type(self.task).step_one, self.layout, self.task.brief)
        return partial(step, self.states, self.setting, *self.views.values())

    def bound_for_all(self) -> Callable[..., Any]:
        """It takes the actions, and arrays for the rewards and the ends. Cores share a large batch."""
        step = compiled(type(self.task).step_many, self.layout, self.task.brief, frees_gil=True)
        count = len(self.states)
        threads = max(1, min(os.cpu_count() or 1, count // self.task.games_a_thread))
        first, *others = (slice(count * n // threads, count * (n + 1) // threads) for n in range(threads))

        def step_some(some: slice, *arrays: NDArray[Any]) -> None:
            step(self.states[some], self.setting, *(array[some] for array in (*self.views.values(), *arrays)))

        def step_all(*arrays: NDArray[Any]) -> None:
            running = [_pool(os.getpid()).submit(step_some, some, *arrays) for some in others]
            step_some(first, *arrays)
            for each in running:
                each.result()

        return step_all if others else partial(step, self.states, self.setting, *self.views.values())

    def start_from(self, options: Mapping[str, Any] | None) -> Words:
        """The state of a game that is yet to begin, from the options of a reset."""
        given = dict(options or {})
        if isinstance(given.get("board"), Board):
            given["board"] = str(given["board"])
        chosen = decode(StartOptions, given, "options")
        start = Start(Board.parse(chosen.board), chosen.queue, chosen.held, chosen.combo, chosen.back_to_back)
        if len(start.queue) > (most := 64 * self.layout.words // ORIENTATION_BITS):
            raise invalid("options.queue", f"at most {most} pieces", len(start.queue))
        state = State(0, 0, self.rules.level, self.rules.level)
        start.apply(state, self.rules.tables)
        return self.layout.pack(state)

    def seed(self, game: Any, seed: int) -> None:
        self.states[game, : len(STREAMS)] = [randomizer.stream(seed, stream) for stream in STREAMS]

    def clear(self, games: Any, start: Words | None = None) -> None:
        """Make some games new. Each goes on with its streams of random numbers."""
        self.states[games, len(STREAMS) :] = (self.blank if start is None else start)[len(STREAMS) :]

    def render(self, game: Any, render_mode: str) -> Any:
        return PAINTERS[render_mode](self.rules, self.views["board"][game], self.views["pieces"][game])
