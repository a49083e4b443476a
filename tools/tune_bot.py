"""Tunes one of the bot's styles with CMA-ES, starting from and writing to `bot/styles.json`.

    python tools/tune_bot.py spins --generations 25

The games are real ones. Only the search is compiled, by the lab, from the bot's own judging functions.
"""

import argparse
import inspect
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import cache
from typing import NamedTuple

import numba
import numpy as np
from cmaes import SepCMA
from numba.extending import register_jitable

from fangkuai import FangkuaiError, Game, Locked, Rules
from fangkuai.bot import aims as bot_aims
from fangkuai.bot import judge, plans
from fangkuai.bot.aims import STYLES, Aims, Ambition, aims_for
from fangkuai.bot.judge import Priorities
from fangkuai.bot.plans import Plan
from fangkuai.bot.search import SearchRoot
from fangkuai.engine.kernel import field, moves, reach, scoring
from fangkuai.engine.kernel.state import State
from fangkuai.engine.kernel.tables import Tables
from fangkuai.lab.layout import Layout
from fangkuai.lab.views import numba_type

POPULATION = 40
RESTRAINT = 0.001
"""The cost of each squared step. Without it, weights that the games hardly test wander off."""
FIXED = {"prize", "haste", "chain", "held_bar"}
"""The yardstick, the taste for acting at once, and what the trials of a style without a hold cannot tell."""
PENALTIES = {"high", "perilous", "roofs", "holes", "holed_rows", "cover", "first_cover", "steps", "cliffs"}
PENALTIES |= {"walls", "pits", "shafts", "row_edges"}
"""These never become rewards, so that the review's advice stays sound on boards that the bot never makes."""


class Trial(NamedTuple):
    rules: Rules
    ambition: Ambition
    pieces: int
    nodes: int
    loss: float
    """What a top-out costs, in rows of attack or of rubble."""
    garbage: float = 0
    """Rows a piece."""
    height: float = 0
    """What the square of the stack's height costs a piece."""


def trials(style: str) -> list[Trial]:
    def small(mode: str, **changes: int) -> Rules:
        """Few enough rows for 256 bits."""
        return Rules.load(mode).replace(hidden_rows=2, options={}, **changes)

    versus, nes = small("versus"), Rules.load("nes")
    return {
        "spins": [
            Trial(versus, Ambition.SPINS, 400, 1_600, loss=40),
            Trial(versus, Ambition.SPINS, 80, 1_000, loss=8, garbage=0.55),
        ],
        "fours": [
            Trial(nes.replace(level=18, last_level=18, height=18, options={}), Ambition.FOURS, 500, 250, 40),
            Trial(nes.replace(last_level=0, height=14, options={}), Ambition.FOURS, 300, 250, 40),
        ],
        "steady": [Trial(small("nes", height=7, last_level=0), Ambition.LINES, 700, 200, 5, height=0.01)],
        "dig": [Trial(small("dig", rubble=10_000), Ambition.LINES, 300, 1_200, loss=20)],
    }[style]


@register_jitable
def start(s: State, incoming: int, first: int) -> Plan:
    return Plan(0, 0, s.bits, s.held, 0, s.combo, s.chain, incoming, s.rubble, -1, False, first)


def best_move(
    s: State, t: Tables, aims: Aims, queue: tuple[int, ...], incoming: int, nodes: int, depth: int
) -> tuple[int, int, int, int]:
    """An orientation, x, y and use of the hold: the beam of `Search`, without its pauses or its guesses."""
    beam = [start(s, incoming, 0)]
    firsts = [(0, 0, 0, 0)]
    best = 0
    for reached in range(depth):
        longer, seen = beam[:0], beam[:0]
        for place in np.argsort(np.array([-plan.worth for plan in beam])):
            plan = beam[place]
            if reached and len(longer) >= nodes // (depth - 1):
                break
            known = plan.over
            for other in seen:
                known = known or (other.bits == plan.bits and other.held == plan.held)
            if (
                known
                or moves.entry_row(plan.bits, t, queue[plan.dealt], t.orientations[queue[plan.dealt]].spawn_x)
                < 0
            ):
                continue
            seen.append(plan)
            for hold, (orientation, held, dealt) in enumerate(plans.choices(plan, t, queue)):
                wait = plans.pieces_before_spinner(t, aims, queue, held, dealt)
                for landing in plans.landings(plan.bits, t, aims, orientation):
                    if not reached:
                        plan = start(s, incoming, len(firsts))
                        firsts.append((landing[0], landing[1], landing[2], hold))
                    elif plans.is_reckless(plan.bits, t, landing):
                        continue
                    longer.append(plans.extend(plan, t, aims, landing, held, dealt, wait))
        if not longer:
            break
        beam = longer
        best = beam[np.argmax(np.array([plan.worth for plan in beam]))].first
    return firsts[best]


@cache
def compiled_search(layout: Layout) -> Callable[..., tuple[int, int, int, int]]:
    """Not `lab.compiler`, whose cache on disk would miss a change in the bot."""
    for module in (field, moves, reach, scoring, judge, plans):
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                register_jitable(error_model="numpy")(function)
    kinds = [numba_type(layout, each.annotation) for each in inspect.signature(best_move).parameters.values()]
    return numba.njit(error_model="numpy")(best_move).compile(tuple(kinds))


@cache
def packed(layout: Layout, value: object) -> np.ndarray:
    return layout.pack(value)


def play(trial: Trial, seed: int) -> Iterator[float]:
    """What each piece gains."""
    t, chance = trial.rules.tables, random.Random(seed)
    layout = Layout.of(t)
    search = compiled_search(layout)
    game = Game(trial.rules, seed=seed)
    for _ in range(trial.pieces):
        if chance.random() < trial.garbage / 3:
            game.receive(chance.choice((1, 2, 4, 5)))
        aims, dug = aims_for(game, trial.ambition), game.state.dug
        sight = SearchRoot.of(game, aims)
        known = layout.pack(game.state), packed(layout, t), packed(layout, aims), np.array(sight.queue)
        *landing, hold = search(*known, game.incoming, trial.nodes, sight.depth(trial.nodes))
        try:
            events = game.place(game.placement(tuple(landing), bool(hold)))
        except FangkuaiError:  # It takes more moves than the lock delay allows.
            events = game.place(game.placements()[0])
        locked = next(event for event in events if isinstance(event, Locked))
        if trial.rules.rubble:
            yield game.state.dug - dug
        elif trial.ambition:
            yield locked.attack + aims.prizes[0][locked.lines] / bot_aims.ROW_OF_ATTACK
        yield -trial.height * field.stack_height(game.state.bits, t) ** 2
        if game.over:
            yield -trial.loss
            game = Game(trial.rules, seed=chance.getrandbits(48))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("style", choices=bot_aims.styles())
    parser.add_argument("--generations", type=int, default=25)
    parser.add_argument("--sigma", type=float, default=0.4, help="the first steps, as a share of each weight")
    parser.add_argument("--seed", type=int, default=1_000_000, help="the benchmark's seeds are far below")
    options = parser.parse_args()
    origin, games = bot_aims.styles()[options.style], trials(options.style)
    fixed = FIXED if options.style == "fours" else {"prize", "haste"}
    free = {name: weight for name, weight in asdict(origin).items() if weight and name not in fixed}

    def style_at(point: np.ndarray) -> Priorities:
        moved = {
            name: round(weight * np.exp(step) if name in PENALTIES else weight + step * (abs(weight) + 10))
            for (name, weight), step in zip(free.items(), point, strict=True)
        }
        return replace(origin, **moved)

    optimizer = SepCMA(np.zeros(len(free)), options.sigma, seed=options.seed, population_size=POPULATION)
    means = []
    for generation in range(options.generations):
        results = []
        for _ in range(POPULATION):
            point = optimizer.ask()
            bot_aims.styles()[options.style] = style_at(point)
            gain = sum(sum(play(trial, options.seed + generation)) for trial in games)
            results.append((point, RESTRAINT * point @ point - gain / sum(trial.pieces for trial in games)))
        optimizer.tell(results)
        packed.cache_clear()
        print(generation, f"{-np.mean([loss for _, loss in results]):.3f} a piece", flush=True)
        # The games are noisy, so the centre of several generations is better than that of the last.
        means.append(
            np.mean([point for point, _ in sorted(results, key=lambda r: r[1])[: POPULATION // 3]], axis=0)
        )
        tuned = asdict(style_at(np.mean(means[-1 - len(means) // 5 :], axis=0)))
        stored = json.loads(STYLES.read_bytes()) | {options.style: {k: w for k, w in tuned.items() if w}}
        STYLES.write_text(json.dumps(stored, indent=2) + "\n")


if __name__ == "__main__":
    main()
