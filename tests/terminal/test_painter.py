"""Every screen, drawn in this process."""

import re

import pytest
from terminal.tour import STACK, terminal_player, tour
from wcwidth import wcswidth

from fangkuai import Board, Rules
from fangkuai.app.themes import THEMES, palette
from fangkuai.frontends.terminal.display import Display
from fangkuai.render.cells.canvas import Canvas, changes, shorten
from fangkuai.render.cells.colors import FILLED, TRUE_COLOR, basic
from fangkuai.render.cells.painter import FLASH_TIME
from fangkuai.render.cells.tiles import MARKS

USUAL = (80, 24)
INK = ("#FFFFFF", "#000000", 0)


@pytest.fixture
def player(tmp_path):
    return terminal_player(tmp_path)


def paint(player, depth=0, size=USUAL):
    return Display(player.app, depth).paint(size)


def filled(canvas):
    """What is in reverse video where there is no colour."""
    return "".join(glyph for row in canvas.rows for glyph, ink in row if ink[2] & FILLED)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_screen_draws_whole_at_any_size(tmp_path, language):
    player = terminal_player(tmp_path, language)
    kinds = [(USUAL, TRUE_COLOR), (USUAL, 0), ((68, 18), 16), ((81, 25), 256), ((200, 70), TRUE_COLOR)]
    painters = [Display(player.app, depth) for _size, depth in kinds]
    for name in tour(player):
        view = player.view
        player.app.context.outbox.events.clear()
        for painter, (size, depth) in zip(painters, kinds, strict=True):
            canvas = painter.paint(size)
            text = str(canvas)
            assert not player.app.suspensions, (name, size)
            assert list(map(wcswidth, text.split("\n"))) == [size[0]] * size[1], (name, size)
            assert canvas.rows == paint(player, depth, size).rows, f"a kept layer is stale in {name}"
            if view.page and view.page.items:
                assert view.page.items[view.focus].label in filled(canvas), (name, size)
            if view.page and size == USUAL:
                assert all(button.label in text for button in view.page.buttons), name
                assert text.count("…") <= (name == "studying"), text
            for panels in filter(None, (field.panels for field in view.fields)):
                assert all(stat.value in text for stat in panels.main), (name, size)
        for size in ((1, 1), (40, 14), (50, 60), (300, 14)):
            assert len(paint(player, 256, size).rows) == size[1]
            player.app.suspend("size", False)


@pytest.mark.parametrize("size", [USUAL, (56, 14)])
def test_the_focus_stays_in_sight_down_every_list(player, size):
    for name in tour(player):
        if name in ("home", "classics", "review", "records", "keys", "handling"):
            painter, first = Display(player.app, 0), player.view.focus
            for key in ["ArrowDown"] * len(player.labels) + ["ArrowUp"] * len(player.labels):
                player.press(key)
                assert player.labels[player.view.focus] in filled(painter.paint(size)), name
            player.app.screen.point(first)


def test_a_long_text_scrolls_to_its_end_and_back(player):
    player.choose("Help")
    painter = Display(player.app, 0)
    top = str(painter.paint(USUAL))
    player.press(*["PageDown"] * 9)
    assert "After a game" in str(painter.paint(USUAL))
    assert "After a game" not in top
    player.press("PageUp", "PageUp")
    assert str(painter.paint(USUAL)) == top


def test_without_color_all_in_the_well_is_told_apart(player):
    player.start("zen", board=Board.parse(STACK), queue="T")
    player.press("KeyH", "ArrowLeft", "ArrowLeft", "ArrowLeft", *["ArrowDown"] * 3)
    player.wait(500)
    field, canvas = player.view.fields[0], paint(player)
    left = str(canvas).split("\n")[10].index("│") + 1

    def looks(cells):
        return {(glyph, ink[2]) for x, y in cells for glyph, ink in [canvas.rows[21 - y][left + 2 * x]]}

    kinds = [field.piece.cells, field.ghost.cells, field.outlines[0][0].cells, [(0, 1)], [(0, 0)], [(9, 12)]]
    assert all(len(looks(cells)) == 1 for cells in kinds)
    assert len(set.union(*map(looks, kinds))) == len(kinds)


def test_a_tall_board_has_two_cells_to_a_character(player):
    player.start(Rules.load("marathon").replace(height=36), board=Board.parse("IZ......../I.Z......."))
    cyan, red = (player.game.rules.shapes[letter].color for letter in "IZ")
    cells = next(
        row
        for row in paint(player, TRUE_COLOR).rows
        if any(ink[:2] == (cyan, cyan) and glyph == " " for glyph, ink in row)
    )
    x = [ink[:2] for _glyph, ink in cells].index((cyan, cyan))
    assert (cells[x + 1][0], cells[x + 1][1][1], cells[x + 2][1][0]) == ("▄", red, red)


def test_waiting_garbage_shows_on_the_rim(player):
    player.start("versus")
    view = player.view
    player.app.view = lambda: view._replace(fields=(view.fields[0]._replace(incoming=3), view.fields[1]))
    rims = [line.lstrip()[0] for line in str(paint(player)).split("\n")[17:21]]
    assert rims == ["│", "█", "█", "█"]


def test_the_colorblind_theme_marks_each_shape(player):
    player.app.context.preferences.change("theme", "colorblind")
    player.start(board=Board.parse("IJLOSTZ..."))
    floor = str(paint(player, TRUE_COLOR)).split("\n")[21].partition("▐")[2]
    assert set(re.findall("..", floor[:14])) == set(MARKS[:7])


def test_sixteen_colors_tell_the_pieces_apart():
    colors = palette(THEMES["dark"], Rules.load("marathon"))
    codes = Board.parse("IJLOSTZX").rows[0]
    assert len({basic(colors.cells[code]) for code in codes} | {basic(colors.well)}) == 9


@pytest.mark.parametrize(("reduced", "flashes"), [("off", True), ("on", False)])
def test_a_lock_flashes_briefly_unless_motion_is_reduced(player, reduced, flashes):
    player.app.context.preferences.change("reduced_motion", reduced)
    player.start()
    player.wait(410)
    painter = Display(player.app, TRUE_COLOR)
    player.press("Space")
    at_once = painter.paint(USUAL)
    assert (painter.wait == FLASH_TIME) == flashes
    player.wait(FLASH_TIME / 1000)
    assert (painter.paint(USUAL).rows != at_once.rows) == flashes


def test_a_move_sends_only_the_cells_that_changed(player):
    player.start(queue="O")
    player.wait(2500)
    painter = Display(player.app, 0)
    before = painter.paint(USUAL)
    assert painter.paint(USUAL) is before
    player.press("ArrowLeft")
    sent = changes(before, painter.paint(USUAL), lambda ink: "")
    assert sorted(re.sub(r"\x1b\[[0-?]*.", "", sent)) == sorted("██░░ · ·" * 2)


@pytest.mark.parametrize("text", ["a\x1b]0;b\x07", "a\x9b2Jb", "a\r\nb", "a\u202eb", "a\ud800b"])
def test_no_text_can_steer_the_terminal(text):
    canvas = Canvas(12, 1, "#000000")
    canvas.write(0, 0, text, INK)
    assert str(canvas).isprintable()
    assert wcswidth(str(canvas)) == 12


@pytest.mark.parametrize(
    ("x", "text", "left"),
    [(1, "x", " x字符"), (2, "x", "汉x 符"), (-1, "宽宽", " 宽 符"), (5, "宽", "汉字  ")],
)
def test_half_of_a_wide_character_is_never_left(x, text, left):
    canvas = Canvas(6, 1, "#000000")
    canvas.write(0, 0, "汉字符", INK)
    canvas.write(x, 0, text, INK)
    assert str(canvas) == left


def test_long_text_is_cut_between_characters():
    assert [shorten("汉字符", room) for room in range(7)] == ["", "…", "…", "汉…", "汉…", "汉字…", "汉字符"]
