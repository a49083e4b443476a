"""Fingers on a phone."""

import pytest
from helpers import bottom, left, locks
from player import Player

from fangkuai import Replay
from fangkuai.app.navigation import GoHome

CELL = 28


@pytest.fixture
def phone(tmp_path):
    phone = Player(tmp_path, size=(390, 844), touch=True)
    phone.start(queue="TI")
    return phone


def line(dx, dy, steps=10):
    return [(200 + dx * CELL * n / steps, 250 + dy * CELL * n / steps) for n in range(steps + 1)]


def test_a_drag_moves_and_a_tap_turns(phone):
    phone.stroke(line(-3, 0.4), 300)
    assert (left(phone.game), phone.game.piece.turn) == (0, 0)
    phone.stroke(line(0.1, 0), 80)
    assert phone.game.piece.turn == 1


def test_a_slow_drag_down_is_a_soft_drop_and_a_swipe_up_holds(phone):
    phone.stroke(line(0, 4.6), 800)
    assert (bottom(phone.game), phone.game.pieces) == (15, 0)
    phone.stroke(line(0.3, -3), 150)
    assert phone.game.held == "T"


def test_a_downward_flick_that_drifts_sideways_keeps_its_column(phone):
    curve = [(200 + 2.2 * CELL * (n / 8) ** 3, 250 + 5 * CELL * (n / 8) ** 0.7) for n in range(9)]
    phone.stroke(curve, 110)
    [(_, locked)] = Replay.of(phone.game).each_piece()
    assert locks([locked])[0].cells[0] == (3, 0)


def test_buttons_work_with_several_fingers_at_once(phone):
    phone.stage.pointers.handle(7, "down", *phone.place_of("←"), True)
    phone.click("Turn right", finger=True), phone.wait(400)
    assert (left(phone.game), phone.game.piece.turn) == (0, 1)
    phone.stage.pointers.handle(7, "move", *phone.place_of("→"), True), phone.wait(600)
    phone.stage.pointers.handle(7, "cancel", 0, 0, True)
    assert (left(phone.game), phone.game.clock.down) == (8, ())


def test_a_menu_scrolls_under_a_finger_and_chooses_nothing(phone):
    phone.app.follow(GoHome()), phone.choose("Settings", "Keys")
    _, before = phone.place_of("Hold")
    phone.stroke(line(0, -3), 600)
    assert phone.place_of("Hold")[1] == pytest.approx(before - 3 * CELL, abs=3)
    assert not phone.app.screen.takes_any_key
