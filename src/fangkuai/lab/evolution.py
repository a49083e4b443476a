"""Breeds weights with CMA-ES. A run that was stopped goes on exactly as it would have."""

import io
from collections.abc import Iterator
from concurrent.futures import Executor
from itertools import groupby
from pathlib import Path

import numpy as np
from cmaes import CMA
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..bot import weights
from ..bot.features import NAMES
from ..disk import write_whole
from ..errors import FangkuaiError
from . import evaluation
from .evaluation import Trial, Weights
from .journal import Generation, Journal, Origin

LENGTH = 10_000
"""Of the weights as a vector. Only their direction matters, and at this length rounding hardly changes it."""
FIRST_SPREAD, REFINING_SPREAD = 0.2, 0.02
"""CMA-ES's first step from nothing and from given weights, where the weights have length 1."""
FIRST_PURPOSE = 1000
"""Each generation has its own streams of pieces, none of which a game or `evaluate` ever deals."""


class Evolution:
    """Keeps `out`, and beside it a journal (`.jsonl`) and a learning curve (`.png`)."""

    def __init__(self, out: Path, start: Origin) -> None:
        if out.suffix.lower() != ".json":
            raise FangkuaiError(f"--out: expected a name that ends in .json, found {out.name!r}")
        self.out, self.plot, self.start = out, out.with_suffix(".png"), start
        journal = out.with_suffix(".jsonl")
        for path in (self.out, self.plot):
            if path.exists() and not journal.exists():
                raise FangkuaiError(f"{path} exists, and no evolution beside it made it; give another --out")
        self._journal = Journal(journal, start)
        self.generations = self._journal.generations
        if start.weights is None:
            mean, spread = np.zeros(len(NAMES)), FIRST_SPREAD
        else:
            mean, spread = np.divide(start.weights, np.linalg.norm(start.weights)), REFINING_SPREAD
        self._strategy = CMA(mean, spread, population_size=start.population)
        self._means: list[Weights] = []
        for generation in self.generations:
            self._learn(generation)

    def run(self, executor: Executor, trial: Trial, games: int, until: int) -> Iterator[Generation]:
        """Breed until there are `until` generations, and yield each new one when it is saved."""
        while len(self.generations) < until:
            number = len(self.generations)
            self._strategy.reseed_rng(np.random.SeedSequence([self.start.seed, number]).generate_state(1)[0])
            candidates = [self._strategy.ask().round(6).tolist() for _ in range(self.start.population)]
            streams = evaluation.streams(self.start.seed, games, FIRST_PURPOSE + number)
            totals = [0] * len(candidates)
            for player, lines, _ in evaluation.play(executor, trial, list(map(_whole, candidates)), streams):
                totals[player] += sum(lines)
            means = tuple(total / games for total in totals)
            generation = Generation(f"{trial.width}x{trial.height}", games, tuple(candidates), means)
            self._journal.add(generation)
            self._learn(generation)
            self.save()
            yield generation

    @property
    def best(self) -> Weights:
        """The search's centre, averaged over the later half of the generations on the present board.

        Games vary so much that the centre wanders, and the top candidate is merely the luckiest.
        """
        *_, last = (list(stage) for _, stage in groupby(self.generations, lambda generation: generation.size))
        return _whole(np.mean(self._means[-((len(last) + 1) // 2) :], axis=0))

    def save(self) -> None:
        stages = groupby(self.generations, lambda generation: (generation.size, generation.games))
        story = ", then ".join(
            f"{len(list(run))} on {size} with {games} games" for (size, games), run in stages
        )
        seed, population = self.start.seed, self.start.population
        origin = f"fangkuai lab evolve --seed {seed} --population {population}; generations: {story}"
        write_whole(self.out, weights.dumps(self.best, origin).encode())
        write_whole(self.plot, _curve(self.generations))

    def _learn(self, generation: Generation) -> None:
        candidates = np.array(generation.candidates)
        # Left alone, the vectors grow, since a step of one size then turns them less. That stalls the search.
        costs = np.log(np.linalg.norm(candidates, axis=1)) ** 2 - np.log1p(generation.lines)
        self._strategy.tell(list(zip(candidates, costs.tolist(), strict=True)))
        self._means.append(_whole(self._strategy.mean))


def _whole(vector: ArrayLike) -> Weights:
    direction = np.asarray(vector, float)
    return tuple(np.rint(direction * LENGTH / np.linalg.norm(direction)).astype(int).tolist())


def _curve(generations: list[Generation]) -> bytes:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    for size, stage in groupby(enumerate(generations, 1), lambda item: item[1].size):
        numbers, lines = zip(*((number, generation.lines) for number, generation in stage), strict=True)
        axes.plot(numbers, np.mean(lines, axis=1), ".-", label=size)
        axes.fill_between(numbers, *np.percentile(lines, [10, 90], axis=1), alpha=0.2)
    axes.set(xlabel="Generation", ylabel="Lines a game", title="The population's mean, and its middle 80%")
    axes.set_yscale("symlog", linthresh=1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    axes.legend(title="Board", loc="lower right")
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
