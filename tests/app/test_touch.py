"""Fingers on a phone."""

import math

import pytest
from helpers import bottom, left, locks
from player import Player

from fangkuai import Replay, Rules
from fangkuai.app.navigation import GoHome
from fangkuai.app.view import KeyList
from fangkuai.render.pixels.ops import Text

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
    phone.stage.pointers.handle(7, "down", *phone.place_of("left"), True)
    phone.click("cw", finger=True), phone.wait(400)
    assert (left(phone.game), phone.game.piece.turn) == (0, 1)
    phone.stage.pointers.handle(7, "move", *phone.place_of("right"), True), phone.wait(600)
    phone.stage.pointers.handle(7, "cancel", 0, 0, True)
    assert (left(phone.game), phone.game.clock.down) == (8, ())


def test_a_menu_scrolls_under_a_finger_and_chooses_nothing(phone):
    phone.app.follow(GoHome()), phone.choose("Settings", "Keys")
    _, before = phone.place_of("Hold")
    phone.stroke(line(0, -3), 600)
    assert phone.place_of("Hold")[1] == pytest.approx(before - 3 * CELL, abs=3)
    assert not phone.app.screen.takes_any_key


def test_one_drag_is_one_key_and_the_trainer_takes_it(phone):
    session = phone.start(Rules.load("zen", trainer=True), queue="TI")
    phone.stroke(line(-4, 0), 300), phone.stroke(line(0, 5), 100)
    figures = session.match.round.tallies[0].figures
    assert (phone.game.pieces, figures.finesse, figures.keys) == (1, 1, 2)
    assert Replay.loads(Replay.of(phone.game).dumps()).verify().board == phone.game.board


ARC = [(200 + 4 * CELL * math.sin(n / 7), 250 + 3 * CELL * (1 - math.cos(n / 7))) for n in range(11)]


@pytest.mark.parametrize(
    ("points", "time", "pieces"), [(line(0, 1.3), 600, 0), (ARC, 220, 0), (line(0, 5), 100, 1)]
)
def test_in_symbian_only_a_flick_drops(phone, points, time, pieces):
    phone.start("symbian"), phone.stroke(points, time)
    assert phone.game.pieces == pieces


@pytest.mark.parametrize(
    ("mode", "gestures", "buttons"),
    [
        ("Symbian", ["Drag", "Tap", "Flick down"], ["left", "right", "hard_drop", "cw", "ccw"]),
        ("ARM", ["Drag", "Tap", "Drag down"], ["left", "right", "soft_drop", "cw"]),
    ],
)
def test_help_has_a_modes_real_gestures_and_buttons(phone, mode, gestures, buttons):
    phone.app.follow(GoHome()), phone.choose("Classics", mode, "Help")
    first, second = (block.hints for block in phone.view.page.body if isinstance(block, KeyList))
    assert ([hint.keys for hint in first], [hint.button for hint in second]) == (gestures, buttons)
    phone.start(mode.lower())
    assert {control.command for control in phone.view.controls} == {"pause", *buttons}


def test_each_gesture_is_hinted_in_any_mode_until_it_has_been_used(phone, tmp_path):
    phone.lose(), phone.app.use("touch"), phone.start("nes")
    assert phone.view.note == "Drag to move. Tap to turn."
    phone.stroke(line(2, 0), 300), phone.stroke(line(0.1, 0), 80)
    assert phone.view.note == ""
    later = Player(tmp_path, phone.app.context.store, size=(390, 844), touch=True)
    later.start()
    assert later.view.note == "Flick down to drop. Swipe up to hold."


def test_the_buttons_can_be_mirrored_and_resized_and_have_icons(phone):
    def boxes():
        phone.stage.frame()
        return {target.command: target.box for target in phone.stage.scene.targets}

    before = boxes()
    (
        phone.press("Escape"),
        phone.choose("Settings", "Touch controls", "Swap hands"),
        phone.adjust("Button size", 4),
    )
    phone.start(), phone.app.use("touch")
    after = boxes()
    assert (
        after["hard_drop"].x < after["left"].x < after["right"].x and after["left"].h > before["left"].h * 1.3
    )
    assert not [op for op in phone.stage.scene.ops if isinstance(op, Text) and after["cw"].holds(op.x, op.y)]


def test_the_buttons_have_no_dead_gaps_and_buzz(phone):
    phone.start("zen"), phone.stage.frame()
    top, pointers = round(phone.place_of("left")[1]), phone.stage.pointers
    for x, y in ((x, y) for x in range(0, 390, 3) for y in (*range(top, 844, 21), 843)):
        pointers.handle(1, "down", x, y, True)
        assert pointers.pressed and phone.app.frame().buzzes, (x, y)
        pointers.handle(1, "up", x, y, True)


def test_a_drag_and_a_tap_between_two_pieces_act_on_the_next(phone):
    phone.start("master", queue="OT"), phone.stroke(line(0, 5), 100)
    phone.stroke(line(-2, 0), 150), phone.stroke(line(0.1, 0), 50)
    assert phone.game.piece is None
    phone.wait(300)
    assert (left(phone.game), phone.game.piece.turn) == (1, 1)  # On the floor, the turn kicks.


def test_the_largest_buttons_leave_room_for_two_boards_on_a_phone_held_sideways(tmp_path):
    phone = Player(tmp_path, size=(844, 390), touch=True)
    phone.app.context.preferences.change("button_size", 150), phone.start("versus"), phone.stage.frame()
    assert sum(isinstance(op, Text) and op.text == "NEXT" for op in phone.stage.scene.ops) == 2
