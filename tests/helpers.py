"""What many tests share."""

import json
import random
from pathlib import Path

from fangkuai import Action, Board, Game, Locked, Match, Rules
from fangkuai.app.frame import FRAME
from fangkuai.bot.pilot import seat_bots
from fangkuai.engine.kernel.tables import NEVER
from fangkuai.match.participants import Participant
from fangkuai.match.round import Round
from fangkuai.modes import files as mode_files
from fangkuai.storage.session import Session

DATA = Path(__file__).parent / "data"
ROOT = Path(__file__).parent.parent
MODES = mode_files.names()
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
    return (game.state, game.clock, game.colors, game.handling, list(game.log))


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


def session_of(game):
    """A person's, with the rules and the setup of a game."""
    return Session.begin(game.rules, game.setup, Participant())


def bots_at(games, *levels):
    """A match in which our bots have taken over some games."""
    match = Match.resume([Participant(bot=level) for level in levels], [Round(games)])
    seat_bots(match)
    return match


def play_round(match, until=NEVER - 1, slices_a_frame=0):
    """To its end or to a game time. Thinking takes no time, unless it is rationed as on a slow device."""
    played = match.round
    while not played.over and played.time < until:
        slices = 0
        while match.busy and (not slices_a_frame or slices < slices_a_frame * len(match.games)):
            match.think()
            slices += 1
        match.advance_round(min(FRAME if slices_a_frame else match.wait, until - played.time))
    return played
