"""A start, an objective, and the one generator of landings."""

import random
from typing import NamedTuple

import pytest
from helpers import start, taps

from fangkuai import Action, Board, FangkuaiError, Game, Locked, Replay, Rules
from fangkuai.engine import routes
from fangkuai.engine.kernel import moves
from fangkuai.engine.objective import Lines
from fangkuai.engine.start import Start
from fangkuai.game import setup_for

ZEN = Rules.load("zen")


def test_a_game_starts_with_a_held_piece_and_keeps_it_in_a_save_and_a_replay():
    game = Game("zen", 1, queue="TJ", held="i")
    game.tap(Action.HOLD)
    for same in (game, Game.loads(game.dumps()), Replay.loads(Replay.of(game).dumps()).verify()):
        assert (same.piece.kind, same.held, same.next[0]) == ("I", "T", "J")


@pytest.mark.parametrize(("mode", "held"), [("nes", "I"), ("zen", "Q"), ("zen", "IT"), ("zen", 1)])
def test_a_hold_that_cannot_be_is_refused(mode, held):
    with pytest.raises(FangkuaiError, match=r"hold|held"):
        Game(mode, held=held)


def test_a_queue_that_runs_out_ends_with_the_held_piece():
    game = Game.begin(ZEN, setup_for(ZEN, 1, start=Start(queue="TO", held="I", runs_out=True)))
    assert game.next == ("O",)
    played = [event.piece.kind for event in taps(game, "hard_drop*5") if isinstance(event, Locked)]
    assert (played, game.over, game.won) == (["T", "O", "I"], True, False)


def test_a_start_carries_a_combo_and_a_back_to_back():
    board = Board.parse("X........./" + "XXXXXXXXX./" * 4)
    game = Game.begin(ZEN, setup_for(ZEN, 1, start=Start(board, "I", combo=2, back_to_back=True)))
    [locked] = [event for event in taps(game, "cw right*5 hard_drop") if isinstance(event, Locked)]
    assert (locked.combo, locked.back_to_back) == (3, True)


class ClearAtOnce(NamedTuple):
    verdict: str = "going"

    def after(self, event):
        return ClearAtOnce("reached" if event.lines else "failed")


@pytest.mark.parametrize(("keys", "won"), [("hard_drop", True), ("left hard_drop", False)])
def test_an_objective_ends_the_game_either_way(keys, won):
    setup = setup_for(ZEN, 1, start=Start(Board.parse("XXX....XXX"), "I"))
    game = Game.begin(ZEN, setup._replace(objective=ClearAtOnce()))
    taps(game, keys)
    assert (game.over, game.won) == (True, won)


def by_every_key(game):
    """The plain search, through every state that keys lead to."""
    t, seen, waiting = game.tables, set(), [game.state]
    keys = [routes.Key(action) for action in Action if action not in (Action.HOLD, Action.HARD_DROP)]
    while waiting:
        s = waiting.pop()
        if (place := (s.orientation, s.x, s.y, s.lowest, s.touched, s.resets)) not in seen:
            seen.add(place)
            yield routes.landing_of(s, t)[:3]
            waiting += [] if moves.must_lock(s) else [routes.after(s, t, (key,)) for key in keys]


@pytest.mark.parametrize("resets", [1, 3, 15])
def test_the_landings_on_offer_are_those_that_keys_reach_even_at_the_limit_of_lock_resets(resets):
    chance, rules = random.Random(resets), Rules.load("marathon").replace(lock_resets=resets)
    for _ in range(90 // resets):
        height, density = chance.choice([5, 12, 19, 20]), chance.choice([0.15, 0.3, 0.5])
        rows = [
            "".join("X" if chance.random() < density else "." for _ in range(9)) + "." for _ in range(height)
        ]
        game = start("/".join(rows), chance.choice("IJLOSTZ"), rules)
        if game.piece:
            offered = {each.landing[:3] for each in game.placements()}
            assert offered == set(by_every_key(game)), game.board
            assert offered == {landing[:3] for landing in routes.routes(game.state, game.tables)}


def test_undo_takes_an_objective_back_by_one_piece():
    setup = setup_for(ZEN, 1, start=Start(Board.parse("XXX....XXX/" * 2), "IO"))
    game = Game.begin(ZEN, setup._replace(objective=Lines(2)))
    taps(game, "hard_drop*2"), game.undo()
    assert game.objectives == [Lines(1)]
