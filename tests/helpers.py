"""What many tests share."""

import json
import random
from pathlib import Path

from fangkuai import Action, Board, Game, Locked, Rules, modes

DATA = Path(__file__).parent / "data"
ROOT = Path(__file__).parent.parent
MODES = modes.names()
MS, SECOND = 1_000, 1_000_000


def vectors(name):
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def start(board="", queue="", mode="marathon", **keywords):
    return Game(mode, **{"seed": 0, "board": Board.parse(board), "queue": queue, **keywords})


def taps(game, names):
    """Tap each of some actions, such as "cw left*3 hard_drop", and return all the events."""
    events = []
    for word in names.split():
        name, _, times = word.partition("*")
        for _ in range(int(times or 1)):
            events += game.tap(Action(name))
    return events


def locks(events):
    return [event for event in events if isinstance(event, Locked)]


def sink(game):
    """Soft-drop to the stack without locking."""
    while game.piece != game.ghost:
        game.tap(Action.SOFT_DROP)


def left(game):
    return min(x for x, _ in game.piece.cells)


def bottom(game):
    return min(y for _, y in game.piece.cells)


def everything(game):
    """All that decides how a game goes on."""
    return (game.state, game.clock, game.paint, game.waiting, game.handling, list(game.log))


def random_steps(seed, count):
    """Seeded calls of every kind that a game takes, as (method, arguments)."""
    chance = random.Random(seed)
    for _ in range(count):
        action = chance.choice(list(Action))
        yield chance.choices(
            [
                ("press", [action]),
                ("release", [action]),
                ("tap", [action]),
                ("advance", [chance.choice([0, 1, 16_667, chance.randrange(900_000)])]),
                ("land", [chance.random()]),
                ("undo", []),
                ("redo", []),
                ("cheat", []),
                ("receive", [chance.randint(1, 3)]),
            ],
            weights=[20, 30, 10, 30, 12, 3, 2, 1, 0.3],
        )[0]


def apply(game, method, arguments):
    if method != "land":
        return getattr(game, method)(*arguments)
    lowest = sorted(game.placements(hold=True), key=lambda p: (sum(y for _, y in p.cells), p.cells, p.hold))[
        :3
    ]
    return game.place(lowest[int(arguments[0] * len(lowest))]) if lowest else []


def with_all_options(mode):
    """A mode with the last choice of each switch, so that the rising floor and the cheat are on."""
    rules = Rules.load(mode)
    return rules.choose(**{name: "on" for name in rules.options if "on" in rules.choices(name)})
