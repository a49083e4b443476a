"""Any rules that load do bounded work for each input, and any argument is taken or refused in one way."""

import random

import numpy as np
import pytest
from helpers import MODES, SECOND, apply, everything, locks, random_steps, taps

from fangkuai import Action, Board, FangkuaiError, Game, Handling, Replay, Rules, read_fumen, write_fumen
from fangkuai.bot import Bot, weights
from fangkuai.engine.building import SHAPE_KEYS
from fangkuai.engine.timed import RUNAWAY_LOCKS

EXTREMES = {
    "width": [4, 5, 40],
    "height": [4, 60],
    "hidden_rows": [0, 20],
    "spawn_above": [-2, 0, 2],
    "spawn_random": [True],
    "shapes": [{"A": {"states": ["#"]}}, {"I": {"states": ["####"]}}],
    "lock": ["delay", "gravity", "manual"],
    "lock_resets": [1, 2, 100],
    "lock_delay_ms": [0.5, 3_600_000],
    "gravity_ms": [[], [0.5], [3_600_000]],
    "das_ms": [0, 0.001],
    "arr_ms": [0, 0.001, 0.1],
    "wall_charge": [True],
    "soft_drop": ["fall", "step", "drop"],
    "soft_drop_ms": [0, 0.001],
    "soft_drop_rows": [10],
    "soft_drop_locks": [True, False],
    "entry_ms": [[0], [0.001], [60_000]],
    "clear_ms": [0, 0.001],
    "top_out": ["sweep"],
    "lock_out": ["never", "any", "all"],
    "goal_lines": [0],
    "rubble": [1, 1_000_000],
    "rubble_shown": [1, 2],
    "rise_seconds": [1],
    "level_step": [1],
    "level_up": ["lines", "score"],
    "line_scores": [[1_000_000]],
    "combo_score": [1_000_000],
    "line_attack": [[80]],
    "garbage_cap": [1, 80],
    "undo": [True],
    "cheat": [True],
    "previews": [0, 6],
}
RUNAWAY = {"lock": "delay", "lock_resets": 1, "height": 4, "spawn_above": -2, "arr_ms": 0}
HANDLINGS = [Handling(), Handling(0, 0, 0, 0, 0), Handling(0.001, 0.001, 10_000, 0.001, 0)]


def extreme_rules(count):
    chance = random.Random(1)
    while count:
        changes = {
            key: chance.choice(EXTREMES[key]) for key in chance.sample([*EXTREMES], chance.randint(2, 12))
        }
        base = Rules.load("zen").replace(**RUNAWAY) if count % 3 == 0 else Rules.load(chance.choice(MODES))
        try:
            rules = base.replace(**changes)
        except FangkuaiError:
            continue
        count -= 1
        yield rules


def test_a_held_shift_that_locks_each_piece_at_once_comes_to_a_stop():
    game = Game(Rules.load("zen").replace(**RUNAWAY), seed=1)
    taps(game, "hard_drop*3")
    game.press(Action.LEFT)
    assert len(locks(game.advance(200_000))) == RUNAWAY_LOCKS + 1
    assert Replay.loads(Replay.of(game).dumps()).verify().board == game.board


def test_extreme_rules_do_bounded_work_and_their_games_save_and_replay():
    for seed, rules in enumerate(extreme_rules(150)):
        game = Game(rules, seed, handling=HANDLINGS[seed % 3])
        for method, arguments in random_steps(seed, 40):
            began = game.time
            events = apply(
                game, method, [min(arguments[0], SECOND // 5)] if method == "advance" else arguments
            )
            assert len(locks(events)) <= RUNAWAY_LOCKS + 2 + (game.time - began) // 500
        assert everything(Game.loads(game.dumps())) == everything(game)
        assert Replay.of(game).verify().state == game.state


def test_only_the_keys_that_shape_the_board_can_make_it_unplayable():
    for rules in extreme_rules(30):
        for key in EXTREMES.keys() - SHAPE_KEYS:
            try:
                changed = rules.replace(**{key: EXTREMES[key][0]})
            except FangkuaiError:
                continue
            assert changed.tables.width == rules.width


CALLS = {
    "mode": Game,
    "seed": lambda x: Game(seed=x),
    "level": lambda x: Game(level=x),
    "board": lambda x: Game(board=x),
    "queue": lambda x: Game(queue=x),
    "handling": lambda x: Game(handling=x),
    "set handling": lambda x: setattr(Game(), "handling", x),
    **{name: lambda x, name=name: getattr(Game(), name)(x) for name in ("press", "release", "tap", "place")},
    "advance": lambda x: Game().advance(x),
    "receive": lambda x: Game().receive(x),
    "loads": Game.loads,
    "Rules.load": Rules.load,
    "option": lambda x: Rules.load("marathon", level=x),
    "replace": lambda x: Rules.load("marathon").replace(width=x),
    "Handling": Handling,
    "Board.parse": Board.parse,
    "Replay.of": Replay.of,
    "Replay.loads": Replay.loads,
    "game_at": lambda x: Replay.of(Game()).game_at(x),
    "read_fumen": read_fumen,
    "write_fumen": write_fumen,
    "comment": lambda x: write_fumen(Board.parse(""), x),
    "nodes": Bot,
    "weights": lambda x: Bot(weights=x),
    "choose": lambda x: Bot().choose(x),
    "weights.load": weights.load,
}
OPTIONAL = ("seed", "level", "board", "weights", "nodes")


@pytest.mark.parametrize("name", CALLS)
def test_an_argument_of_the_wrong_kind_raises_the_documented_error(name):
    for junk in [object(), [[None]], *[None] * (name not in OPTIONAL)]:
        with pytest.raises(FangkuaiError):
            CALLS[name](junk)


@pytest.mark.parametrize("name", CALLS)
def test_no_argument_raises_another_error(name):
    for junk in [-1, 10**5000, 1.5, float("nan"), True, "", "\0", "x" * 300, b"x", (), {1: 2}, np.zeros(2)]:
        try:
            CALLS[name](junk)
        except FangkuaiError as error:
            assert len(str(error)) < 500


def test_numpy_integers_do_as_plain_ones():
    def play(number):
        rules = Rules.load("marathon", level=number(3)).replace(width=number(8))
        game = Game(rules, number(7), number(5), handling=Handling(das_ms=number(90)))
        game.receive(number(2)), game.advance(number(SECOND))
        game.place(Bot(nodes=number(10)).choose(game))
        return Replay.of(game).game_at(number(SECOND)).dumps()

    assert play(np.int64) == play(np.uint32) == play(int)
