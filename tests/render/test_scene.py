"""What is drawn, at any size and in any theme."""

import random
from itertools import combinations

import monkey
import pytest
from helpers import MODES
from PIL import ImageChops
from player import Player

from fangkuai import Board, Rules
from fangkuai.app.themes import THEMES, lightness, palette
from fangkuai.engine.board import GARBAGE, LETTERS
from fangkuai.frontends.desktop.film import Camera
from fangkuai.render.pixels.ops import Box, Text

SIZES = [(240, 320), (320, 240), (390, 844), (844, 390), (1280, 720), (3840, 2160)]


@pytest.mark.parametrize("touch", [False, True])
@pytest.mark.parametrize("mode", [*MODES, Rules.load("marathon").replace(width=40, height=60)], ids=str)
def test_the_whole_board_and_all_words_are_on_screen_after_any_resize(tmp_path, mode, touch):
    player = Player(tmp_path, touch=touch)
    player.start(mode)
    for width, height in SIZES:
        player.stage.scene.resize(width, height), player.stage.frame()
        screen, well = Box(0, 0, width + 1, height + 1), player.stage.scene.boards.first_well
        assert screen.holds(well.x, well.y) and screen.holds(well.right, well.bottom)
        assert max(well.w / width, well.h / height) > (0.35 if touch or mode == "versus" else 0.6)
        for op in player.stage.scene.ops:
            assert not isinstance(op, Text) or (
                screen.holds(op.x + 4, op.y + 2) and screen.holds(op.x + op.w - 4, op.y + op.h - 3)
            ), op


def test_painting_only_what_changed_gives_the_same_picture_as_painting_it_all(tmp_path):
    player, chance = Player(tmp_path), random.Random(4)
    camera = Camera(player.app, (640, 480))
    player.stage = camera.stage
    player.stage.scene.resize = lambda *_, **__: None
    for step in range(500):
        patched = camera.shoot()
        if step % 10 == 0:
            camera.stage.scene.repaint()
            assert ImageChops.difference(patched, camera.shoot()).getbbox() is None, (step, player.screen)
        monkey.act(player, chance)


def test_nothing_is_drawn_or_due_while_nothing_changes(tmp_path):
    player = Player(tmp_path)
    player.start(), player.press("Escape"), player.stage.frame(), player.wait(500)
    assert (player.stage.frame(), player.stage.wait) == ([], None)


@pytest.mark.parametrize(
    ("traits", "effects", "moves"), [({}, 70, True), ({"reduced_motion": True}, 70, False), ({}, 0, False)]
)
def test_reduced_motion_and_no_strength_remove_flash_and_shake(tmp_path, traits, effects, moves):
    player = Player(tmp_path, **traits)
    player.app.context.preferences.change("effects", effects)
    player.start("zen", board=Board.parse("X........./XXX....XXX"), queue="I"), player.wait(1000)
    player.press("Space"), player.stage.frame(), player.wait(40)
    assert bool(player.stage.frame()) == moves


def test_one_theme_tells_pieces_garbage_and_the_empty_well_apart_in_greyscale():
    colors = palette(THEMES["colorblind"], Rules.load("marathon"))
    codes = [LETTERS.index(letter) for letter in "IJLOSTZ"]
    greys = [*(lightness(colors.cells[code]) for code in (*codes, GARBAGE)), lightness(colors.well)]
    assert min(abs(a - b) for a, b in combinations(greys, 2)) > 0.05
    assert len({colors.marks[code] for code in codes}) == 7


def test_each_skin_and_the_grid_switch_change_the_picture(tmp_path):
    player = Player(tmp_path)
    player.start("skyblue")
    camera, seen = Camera(player.app, (400, 400)), set()
    for name, value in [
        *(("skin", skin) for skin in ("classic", "gem", "button", "brick", "metal")),
        ("grid", False),
    ]:
        player.app.context.preferences.change(name, value)
        seen.add(camera.shoot().tobytes())
    assert len(seen) == 6


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_finds_no_exception_and_no_dead_end(tmp_path, seed):
    assert len(monkey.run(tmp_path, seed, 6_000)) > 8


def test_a_frame_follows_the_thought_that_ends_a_job(tmp_path):
    player = Player(tmp_path)
    player.choose("Settings", "Export everything"), player.stage.frame()
    while player.app.busy:
        player.app.think()
    assert player.stage.wait == 0 and player.stage.frame() and player.stage.wait is None
