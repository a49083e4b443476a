"""Whole games in the setting of the published papers, cut into short jobs for any executor."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ..engine.kernel import randomizer
from ..engine.kernel.state import State
from ..engine.kernel.tables import Tables
from ..errors import FangkuaiError
from ..modes import Rules
from . import player
from .compiler import compiled, digest
from .layout import Layout, Words, places

Weights = tuple[int, ...]

JOBS = 128
"""About how many are under way at once, which is how many cores can be kept busy."""
SEARCHES_A_JOB = 400_000
"""A job returns after this many, in about half a second, so a dead worker or Ctrl-C costs no more."""
SEARCHES_AHEAD = 8 * player.SHORTLIST
"""About how many one piece takes with look-ahead."""


class Trial(NamedTuple):
    """Uniform pieces, no preview, no hold. The game ends when a piece cannot land below the top."""

    width: int = 10
    height: int = 10
    lookahead: bool = False


@dataclass(frozen=True)
class Result:
    games: int
    mean_lines: float
    ci95: float | None
    """Half the width of the mean's 95% interval. One game gives none."""
    pieces: int
    pieces_per_second: float
    """Of all workers together, by the wall clock."""


@cache
def tables(width: int, height: int) -> Tables:
    rules = Rules.load("marathon").replace(
        width=width,
        height=height,
        hidden_rows=0,
        spawn_above=0,
        randomizer="uniform",
        lock_out="any",
        clear_saves=False,
        goal_lines=0,
    )
    return rules.tables


def streams(seed: int, games: int, purpose: int = randomizer.PIECE_STREAM) -> list[int]:
    """The random numbers of each game. Those of different seeds and purposes are unrelated."""
    return [randomizer.stream((seed << 32) | game, purpose) for game in range(games)]


def evaluate(
    executor: Executor,
    trial: Trial,
    weights: Weights,
    games: int,
    seed: int,
    progress: Callable[[int, int], object] = lambda games, pieces: None,
) -> Result:
    """`progress` hears how many games have ended and how many pieces were played since it last heard."""
    list(play(executor, trial, [weights], [1], searches=0))  # Compile before the clock starts.
    start = time.perf_counter()
    lines: list[int] = []
    pieces = 0
    for _, ended, played in play(executor, trial, [weights], streams(seed, games)):
        lines += ended
        pieces += played
        progress(len(ended), played)
    rate = pieces / (time.perf_counter() - start)
    return Result(games, sum(lines) / games, margin(sorted(lines)), pieces, rate)


def margin(values: Sequence[int]) -> float | None:
    """Half the width of the 95% interval of the mean, by Student's t."""
    freedom = len(values) - 1
    if not freedom:
        return None
    # The series of Abramowitz and Stegun, 26.7.5, falls short for two or three values.
    series = 1.96 + 2.372 / freedom + 2.822 / freedom**2 + 2.556 / freedom**3 + 1.59 / freedom**4
    t = {1: 12.706, 2: 4.303}.get(freedom, series)
    return t * float(np.std(values, ddof=1)) / math.sqrt(len(values))


def play(
    executor: Executor,
    trial: Trial,
    players: Sequence[Weights],
    games: Sequence[int],
    searches: int = SEARCHES_A_JOB,
) -> Iterator[tuple[int, list[int], int]]:
    """Let each player play a game from each stream of random numbers.

    As jobs return, in any order, yields the number of the player, the lines of each game that has ended, and
    the pieces played. No game depends on how the work is cut or on who does it.
    """
    layout, _ = _packed(trial)
    lines, over, stream = (places(layout, State)[name][1] for name in ("lines", "over", "piece_stream"))
    states = np.tile(layout.pack(State(0, 0, 1, 1)), (len(games), 1))
    states[:, stream] = games
    batches = np.array_split(states, min(len(games), max(1, JOBS // len(players))))
    sources = digest()
    jobs = {
        executor.submit(_job, trial, weights, batch, searches, sources): number
        for number, weights in enumerate(players)
        for batch in batches
    }
    while jobs:
        for job in wait(jobs, return_when=FIRST_COMPLETED).done:
            number = jobs.pop(job)
            batch, played = job.result()
            ended = batch[:, over] == 1
            if searches and not ended.all():
                jobs[executor.submit(_job, trial, players[number], batch[~ended], searches, sources)] = number
            yield number, batch[ended, lines].tolist(), played


@cache
def _packed(trial: Trial) -> tuple[Layout, Words]:
    t = tables(trial.width, trial.height)
    layout = Layout.of(t)
    return layout, layout.pack(t)


def _job(trial: Trial, weights: Weights, states: Words, searches: int, sources: str) -> tuple[Words, int]:
    if sources != digest():
        raise FangkuaiError("a worker has another version of Fangkuai; install the same on every machine")
    layout, packed = _packed(trial)
    pieces = searches // SEARCHES_AHEAD if trial.lookahead else searches
    states = states.copy()
    if not any(weights[player.PUBLISHED :]):
        weights = weights[: player.PUBLISHED]
    played = compiled(player.play, layout)(
        states, packed, np.array(weights, np.int64), trial.lookahead, pieces
    )
    return states, played
