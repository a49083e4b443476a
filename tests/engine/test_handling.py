"""Auto-repeat, and what players of other games have asked for."""

import pytest
from helpers import MS, SECOND, bottom, everything, left, locks, sink, start

from fangkuai import Action, Handling


def game_with(**handling):
    return start(queue="OOOO", handling=Handling(**{"das_ms": 100, "arr_ms": 20, **handling}))


def test_a_held_key_moves_once_waits_and_then_repeats():
    game = game_with()
    game.press(Action.RIGHT)
    places = []
    for step in (99, 1, 19, 1):
        game.advance(step * MS)
        places.append(left(game))
    assert places == [5, 6, 6, 7]


def test_with_no_repeat_interval_the_piece_slides_to_the_wall():
    game = game_with(arr_ms=0)
    game.press(Action.LEFT)
    game.advance(100 * MS)
    assert left(game) == 0


def test_a_key_held_against_the_wall_lets_the_game_sleep():
    game = game_with()
    game.press(Action.LEFT)
    game.advance(300 * MS)
    assert game.next_due == SECOND


def test_the_last_direction_pressed_wins_and_the_first_takes_over_again():
    game = game_with()
    game.press(Action.RIGHT)
    game.advance(300 * MS)
    game.tap(Action.LEFT)
    assert left(game) == 7
    game.advance(100 * MS)
    assert left(game) == 8
    game.press(Action.LEFT)
    game.advance(400 * MS)
    assert left(game) == 0


@pytest.mark.parametrize(("cut", "places"), [(0, (0, 0)), (50, (4, 0))])
def test_the_charge_carries_over_to_the_next_piece_unless_it_is_cut(cut, places):
    game = game_with(arr_ms=0, das_cut_ms=cut)
    game.press(Action.LEFT)
    game.advance(200 * MS)
    game.tap(Action.HARD_DROP)
    game.advance(49 * MS)
    before = left(game)
    game.advance(MS)
    assert (before, left(game)) == places


def test_a_held_drop_key_places_one_piece():
    game = game_with()
    for _ in range(5):
        game.press(Action.HARD_DROP)
        game.advance(300 * MS)
    assert game.pieces == 1


@pytest.mark.parametrize(("guard", "dropped"), [(100, False), (40, True)])
def test_a_hard_drop_just_after_a_piece_locked_itself_is_ignored(guard, dropped):
    game = game_with(drop_guard_ms=guard)
    sink(game)
    assert locks(game.advance(550 * MS))
    assert bool(locks(game.tap(Action.HARD_DROP))) == dropped


def test_a_tap_is_one_step_whatever_the_handling():
    game = game_with(das_ms=0, arr_ms=0, soft_drop_factor=0)
    game.tap(Action.LEFT), game.press(Action.SOFT_DROP), game.release(Action.SOFT_DROP)
    assert (left(game), bottom(game)) == (3, 18)
    game.press(Action.SOFT_DROP), game.advance(1)
    assert (bottom(game), game.pieces) == (0, 0)


@pytest.mark.parametrize("mode", ["marathon", "zen", "nes", "skyblue"])
def test_extreme_settings_do_bounded_work(mode):
    game = start(mode=mode, handling=Handling(das_ms=0, arr_ms=0, soft_drop_factor=0))
    events = game.press(Action.LEFT) + game.press(Action.SOFT_DROP) + game.advance(3600 * SECOND)
    assert len(events) < 2_000


def test_at_one_instant_deadlines_come_before_inputs():
    game = game_with()
    sink(game)
    game.advance(500 * MS)
    game.tap(Action.LEFT)
    assert (str(game.board), left(game)) == ("....OO....\n....OO....", 3)


def test_a_tap_is_a_press_and_a_release():
    tapped, pressed = game_with(), game_with()
    for action in [*Action] * 2:
        assert tapped.tap(action) == pressed.press(action) + pressed.release(action)
        assert everything(tapped)[:-1] == everything(pressed)[:-1]


def test_a_tap_of_a_key_that_is_held_is_one_more_step():
    game = game_with()
    game.press(Action.LEFT), game.tap(Action.LEFT)
    assert (left(game), game.clock.down) == (2, (Action.LEFT,))
