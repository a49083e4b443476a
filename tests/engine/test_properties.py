"""What holds for any stream of inputs, in every mode."""

import copy
import pickle
import random

import pytest
from helpers import (
    MODES,
    SECOND,
    apply,
    bottom,
    everything,
    locks,
    random_steps,
    start,
    vectors,
    with_all_options,
)

from fangkuai import Action, Game, Handling, Replay, Rules
from fangkuai.engine.events import Locked, Rewound, Rose, Swept
from fangkuai.engine.routes import routes

HANDLINGS = [
    Handling(),
    Handling(das_ms=0, arr_ms=0, soft_drop_factor=0, drop_guard_ms=0),
    Handling(das_ms=80, arr_ms=0, das_cut_ms=50, soft_drop_factor=1),
]
each_mode = pytest.mark.parametrize("mode", MODES)


def games(mode):
    rules = with_all_options(mode)
    for seed in range(6):
        level = min(rules.last_level, [rules.level, 9, 19][seed // 2])
        yield Game(rules, seed, level, handling=HANDLINGS[seed % 3]), random_steps(seed, 300)


@each_mode
def test_cutting_advance_anywhere_changes_nothing(mode):
    chance = random.Random(1)
    for whole, steps in games(mode):
        cut = whole.copy()
        for method, arguments in steps:
            expected = apply(whole, method, arguments)
            if method == "advance":
                points = sorted(chance.randint(0, arguments[0]) for _ in range(4))
                spans = [b - a for a, b in zip([0, *points], [*points, arguments[0]], strict=True)]
                assert [event for span in spans for event in cut.advance(span)] == expected
            else:
                assert apply(cut, method, arguments) == expected
        assert everything(cut) == everything(whole)


@each_mode
def test_cells_are_conserved_and_the_piece_never_overlaps(mode):
    for game, steps in games(mode):
        width = game.board.width
        for step in steps:
            before = len(list(game.board.cells()))
            events = apply(game, *step)
            filled = {(x, y) for x, y, _ in game.board.cells()}
            assert game.board.bits == game.state.bits
            if not any(isinstance(event, Rose | Swept | Rewound) for event in events):
                assert len(filled) == before + sum(len(e.cells) - e.lines * width for e in locks(events))
            if game.piece:
                assert filled.isdisjoint(game.piece.cells)
                assert all(0 <= x < width and y >= 0 for x, y in game.piece.cells)


@each_mode
def test_saving_and_loading_at_any_instant_gives_the_same_game(mode):
    chance = random.Random(2)
    for game, steps in games(mode):
        reloaded = game.copy()
        for step in steps:
            if chance.random() < 0.04:
                reloaded = Game.loads(reloaded.dumps())
            assert apply(reloaded, *step) == apply(game, *step)
        assert reloaded.dumps() == game.dumps()


@each_mode
def test_a_replay_ends_as_the_game_did_however_it_is_sought(mode):
    for game, steps in games(mode):
        moments = {}
        for step in steps:
            if step[0] == "land":
                moments.pop(game.time, None)  # It happens at this same instant, and may run on from it.
            apply(game, *step)
            moments[game.time] = (game.score, game.board, game.piece)
        replay = Replay.loads(Replay.of(game).dumps())
        for time in random.Random(3).sample(sorted(moments), min(5, len(moments))):
            then = replay.game_at(time)
            assert (then.score, then.board, then.piece) == moments[time]
        assert replay.verify().dumps() == replay.game_at(replay.duration).dumps() == game.dumps()


@pytest.mark.parametrize("mode", [mode for mode in MODES if Rules.load(mode).gravity_ms])
def test_no_input_stream_stalls_a_piece(mode):
    keys = [Action.LEFT, Action.RIGHT, Action.CW, Action.CCW, Action.HALF_TURN, Action.HOLD]
    for seed in range(5):
        chance, game = random.Random(seed), Game(mode, seed)
        while not game.pieces:
            game.tap(chance.choice(keys))
            game.advance(90_000)
            assert game.time < 200 * SECOND


def test_floor_kicks_cannot_keep_a_piece_in_the_air():
    game = start(queue="I")
    while not game.pieces:
        if bottom(game) == 1 and game.piece.turn == 0:
            game.tap(Action.CW)
            game.tap(Action.CCW)
        game.advance(SECOND // 4)
        assert game.time < 300 * SECOND


def play_route(game, route):
    events = []
    for key in route:
        while True:
            before = game.piece
            events += game.tap(key.action)
            if not key.held or game.piece == before or locks(events):
                break
    return locks(events or []) or locks(game.tap(Action.HARD_DROP))


@pytest.mark.parametrize("case", vectors("placements")[::2] + vectors("srs_moves")[::20])
def test_placements_are_exactly_what_keys_can_reach(case):
    game = start("/".join(case["board"]), case["piece"])
    by_keys = routes(game.state, game.tables)
    assert {p.landing[:3] for p in game.placements()} == {landing[:3] for landing in by_keys}
    for placement in game.placements():
        [locked] = play_route(game.copy(), by_keys[placement.landing])
        [placed] = locks(game.copy().place(placement))
        assert (locked.cells, locked.spin) == (placed.cells, placed.spin) == (placement.cells, placement.spin)


@each_mode
def test_placements_match_the_keys_in_mid_game(mode):
    for game, steps in list(games(mode))[:2]:
        for number, step in enumerate(steps):
            apply(game, *step)
            if game.piece and number % 30 == 0:
                by_keys = {landing[:3] for landing in routes(game.state, game.tables)}
                assert {placement.landing[:3] for placement in game.placements()} == by_keys


def test_a_tunnel_longer_than_the_lock_delay_allows_is_not_offered():
    roof = "..." + "X" * 26 + "."
    game = start(f"{roof[:-1]}X/{'.' * 30}/{'.' * 30}", "O", Rules.load("marathon").replace(width=30))
    assert max(x for p in game.placements() for x, y in p.cells if y == 0) == 2 + 15


def test_copies_are_independent():
    game = Game("zen", seed=1)
    game.tap(Action.HARD_DROP)
    before = game.dumps()
    for twin in (game.copy(), copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert any(isinstance(event, Locked) for event in twin.tap(Action.HARD_DROP))
        assert twin.undo() and twin.undo()
        assert game.dumps() == before
