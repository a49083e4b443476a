"""What the picture tells a player."""

import pytest
from player import Player

from fangkuai import Board, Rules
from fangkuai.app.themes import lightness
from fangkuai.frontends.desktop.film import Camera
from fangkuai.render.pixels.ops import Stamp, Text


def test_the_backdrop_moves_on_with_the_level(tmp_path):
    player, glows = Player(tmp_path), []
    for level in (1, 2, 6, 11, 16):
        player.start(level=level), player.stage.frame()
        glows.append(player.stage.scene.ops[0].sprite.ops[1].color)
    assert len(set(glows)) == 5


@pytest.mark.parametrize("reduced_motion", [False, True])
def test_an_attack_flies_from_the_clear_to_its_targets_meter(tmp_path, reduced_motion):
    player, xs = Player(tmp_path, reduced_motion=reduced_motion), []
    player.start(
        Rules.load("versus", opponent="friend"),
        board=Board.parse("X........./" + "XXXXXXXXX./" * 4),
        queue="I",
    )
    player.press("KeyW", *["KeyD"] * 5, "Space")
    for _ in range(40):
        player.stage.frame(), player.wait(16)
        stamps = [op for op in player.stage.scene.ops if isinstance(op, Stamp)]
        xs += [
            op.x + op.w / 2
            for op in stamps
            if isinstance(last := op.sprite.ops[-1], Text) and last.text == "4"
        ]
    well = player.stage.scene.boards.first_well
    assert xs == sorted(xs) and bool(xs) != reduced_motion
    assert reduced_motion or (well.x < xs[0] < well.right and abs(xs[-1] - (well.x + 632)) < 25)


def cell_at(camera, picture, x, y, across, down):
    well = camera.stage.scene.boards.first_well
    side = well.w / camera.stage.shown.view.fields[0].rules.width
    color = picture.getpixel((well.x + (x + across) * side, well.bottom - (y + 1 - down) * side))
    return lightness("#{:02x}{:02x}{:02x}".format(*color))


def test_a_hint_is_white_and_broken_as_no_ghost_is(tmp_path):
    player = Player(tmp_path)
    player.start("zen", queue="S"), player.press("KeyH"), player.wait(900)
    camera = Camera(player.app, (1280, 720))
    picture, field = camera.shoot(), player.view.fields[0]
    x, y = min(set(field.outlines[0][0].cells) - set(field.ghost.cells))
    assert (
        cell_at(camera, picture, x, y, 0.15, 0.08) > 0.9 and cell_at(camera, picture, x, y, 0.5, 0.08) < 0.3
    )


def test_symbians_pieces_show_above_the_well(tmp_path):
    player = Player(tmp_path)
    player.start("symbian", queue="O"), player.wait(500)
    camera = Camera(player.app, (1280, 720))
    picture, (x, y) = camera.shoot(), max(player.game.piece.cells)
    assert (
        y == 19
        and cell_at(camera, picture, x + 2, y, 0.5, 0.5) - cell_at(camera, picture, x, y, 0.5, 0.5) > 0.3
    )
