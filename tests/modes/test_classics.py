"""Each stated fact of each classic. As in their sources, y points down in the tables here."""

import re
from collections import Counter
from itertools import pairwise

import pytest
from helpers import MS, SECOND, bottom, left, locks, sink, start, taps

from fangkuai import Action, Game, Handling, Rules
from fangkuai.app.themes import THEMES, palette

FIVE = ("symbian", "skyblue", "tetris5", "zengl", "arm")
FRAME = 16_639
DOT = {"O": {"states": ["#"]}}


def cells(text):
    return sorted((int(x), int(y)) for x, y in re.findall(r"\((-?\d),(-?\d)\)", text))


def grid(text):
    return sorted(
        (x, y) for y, row in enumerate(text.split("/")) for x, cell in enumerate(row) if cell == "#"
    )


def seen(game, x=0, y=0):
    """The piece's cells from the top left of the visible board, less an offset."""
    return sorted((cx - x, game.board.height - 1 - cy - y) for cx, cy in game.piece.cells)


def fall(game, rows):
    for _ in range(rows):
        game.advance(game.clock.fall_at - game.time)


def dealt(mode, count):
    game, pieces = Game(Rules.load(mode).replace(top_out="sweep"), seed=1), []
    for _ in range(count):
        pieces.append(game.piece)
        game.place(game.placements()[0])
    return pieces


def clear(mode, rows, **keywords):
    """Fill that many rows with one upright bar."""
    rules = (mode if isinstance(mode, Rules) else Rules.load(mode)).replace(
        shapes={"I": {"states": ["#/#/#/#"]}}, spawn_above=0
    )
    game = start("/".join(["X" * (rules.width - 1) + "."] * rows), mode=rules, **keywords)
    game.place(next(p for p in game.placements() if p.cells[0] == (rules.width - 1, 0)))
    return game


def clear_singles(game, count):
    for _ in range(count):
        game.place(game.placements()[0])


def singles(mode, **keywords):
    """A game in which each piece is a whole row."""
    return Game(
        Rules.load(mode).replace(width=4, shapes={"I": {"states": ["####"]}}, spawn_above=0), 0, **keywords
    )


@pytest.mark.parametrize(
    ("mode", "size", "actions"),
    [
        ("symbian", (14, 19), "left right soft_drop hard_drop cw ccw"),
        ("skyblue", (10, 12), "left right soft_drop cw"),
        ("tetris5", (10, 20), "left right soft_drop hard_drop cw"),
        ("zengl", (10, 20), "left right soft_drop cw"),
        ("arm", (10, 20), "left right soft_drop cw"),
        ("nes", (10, 20), "left right soft_drop cw ccw"),
    ],
)
def test_board_keys_and_preview(mode, size, actions):
    game = start(queue="T", mode=mode)
    assert ((game.board.width, game.board.height), len(game.next), game.rules.ghost) == (size, 1, False)
    assert game.rules.actions == tuple(actions.split())
    fall(game, 3)
    assert [game.tap(action) for action in Action if action not in game.rules.actions] == [[]] * (
        8 - len(actions.split())
    )


@pytest.mark.parametrize("mode", [*FIVE, "nes"])
def test_a_piece_locks_when_a_gravity_tick_finds_it_blocked(mode):
    game = start(mode=mode)
    interval = game.next_due
    fall(game, bottom(game))
    taps(game, "left right " * 20)
    assert not locks(game.advance(interval - 1))
    assert locks(game.advance(1))
    assert game.score == 0


@pytest.mark.parametrize("mode", FIVE)
def test_keys_neither_restart_the_interval_nor_earn_points(mode):
    game = start(mode=mode)
    due = game.next_due
    game.advance(due // 2)
    taps(game, "left right cw" if mode == "symbian" else "left right cw soft_drop")
    assert (game.next_due, game.score) == (due, 0)


@pytest.mark.parametrize("mode", FIVE)
def test_rows_above_a_clear_move_down_whole(mode):
    rules = Rules.load(mode).replace(width=4, shapes=DOT, randomizer="uniform", spawn_shift=0, spawn_above=0)
    game = start("XX../XXX./X.XX", mode=rules)
    game.place(next(p for p in game.placements() if p.cells == ((3, 1),)))
    assert str(game.board) == "XX..\nX.XX"


@pytest.mark.parametrize(
    ("mode", "scores"),
    [
        ("symbian", [100, 300, 500, 800]),
        ("skyblue", [100, 400, 900, 1600]),
        ("tetris5", [1, 3, 5, 11]),
        ("arm", [100, 200, 300, 400]),
        ("nes", [40, 100, 300, 1200]),
        (Rules.load("zengl").replace(randomizer="uniform"), [10, 20, 30, 40]),
    ],
)
def test_scores(mode, scores):
    assert [clear(mode, rows).score for rows in (1, 2, 3, 4)] == scores


@pytest.mark.parametrize("mode", ["symbian", "skyblue", "arm"])
def test_pieces_are_drawn_uniformly_and_may_repeat(mode):
    kinds = [piece.kind for piece in dealt(mode, 1400)]
    assert all(160 < kinds.count(kind) < 240 for kind in "IJLOSTZ")
    assert 160 < sum(a == b for a, b in pairwise(kinds)) < 240


@pytest.mark.parametrize("mode", ["symbian", "skyblue", "arm", "nes"])
def test_a_turn_that_collides_is_undone(mode):
    game = start(queue="I", mode=mode)
    fall(game, 4)
    if len({x for x, _ in game.piece.cells}) > 1:
        game.tap(Action.CW)
    taps(game, "left*9")
    assert game.tap(Action.CW) == []


@pytest.mark.parametrize("mode", ["skyblue", "tetris5", "zengl", "arm", "nes"])
def test_the_game_ends_when_a_new_piece_overlaps_the_stack(mode):
    assert start("/".join(["XXXXXXXXX."] * Rules.load(mode).height), "T", mode).over


class TestSymbian:
    def test_the_modern_shapes_appear_at_the_top_centre_and_turn_both_ways(self):
        game = start(queue="T", mode="symbian")
        assert seen(game) == cells("(5,0)(6,0)(7,0)(6,-1)")
        taps(game, "ccw")
        assert seen(game) == cells("(5,0)(6,0)(6,1)(6,-1)")
        taps(game, "cw*2 left*20")
        assert seen(game) == cells("(0,-1)(0,0)(0,1)(1,0)")

    def test_down_drops_the_piece_and_locks_it(self):
        assert locks(start(queue="O", mode="symbian").tap(Action.SOFT_DROP))[0].cells[0] == (6, 0)

    def test_each_ten_lines_take_a_quarter_off_the_interval_and_multiply_the_score(self):
        game, intervals = singles("symbian"), []
        for _ in range(3):
            intervals.append(game.next_due - game.time)
            clear_singles(game, 10)
        assert (intervals, game.level, game.score) == ([1_000_000, 750_000, 562_500], 4, 1000 + 2000 + 3000)

    @pytest.mark.parametrize(("rows", "over"), [(17, False), (18, True)])
    def test_it_ends_when_a_cell_locks_above_the_top(self, rows, over):
        game = start("/".join(["XXXXXXXXXXXXX."] * rows), "OI", "symbian")
        game.tap(Action.HARD_DROP)
        assert game.over == over


class TestSkyblue:
    STATES = {  # noqa: RUF012
        "I": "(5,0)(5,1)(5,2)(5,3) (4,1)(5,1)(6,1)(7,1)",
        "O": "(5,0)(6,0)(5,1)(6,1)",
        "T": "(5,0)(4,1)(5,1)(6,1) (5,-1)(5,0)(6,0)(5,1) (4,0)(5,0)(6,0)(5,1) (5,0)(4,1)(5,1)(5,2)",
        "S": "(5,0)(5,1)(6,1)(6,2) (5,1)(6,1)(4,2)(5,2)",
        "Z": "(6,0)(5,1)(6,1)(5,2) (5,0)(6,0)(6,1)(7,1)",
        "L": "(5,0)(6,0)(6,1)(6,2) (5,0)(6,0)(7,0)(5,1) (5,0)(5,1)(5,2)(6,2) (6,0)(4,1)(5,1)(6,1)",
        "J": "(5,0)(6,0)(5,1)(5,2) (5,0)(5,1)(6,1)(7,1) (6,0)(6,1)(5,2)(6,2) (5,0)(6,0)(7,0)(7,1)",
    }

    @pytest.mark.parametrize("kind", STATES)
    def test_shapes_spawn_and_turns(self, kind):
        game = start(queue=kind, mode="skyblue")
        fall(game, 2)
        for state in self.STATES[kind].split() * 2:
            assert seen(game, y=2) == cells(state)
            game.tap(Action.CW)

    def test_nothing_may_be_above_the_top(self):
        assert start(queue="T", mode="skyblue").tap(Action.CW) == []

    @pytest.mark.parametrize(("board", "column"), [("10x12", 5), ("15x18", 7), ("20x24", 10), ("25x30", 12)])
    def test_four_boards_all_spawn_in_the_centre(self, board, column):
        game = start(queue="I", mode=Rules.load("skyblue", board=board))
        assert f"{game.board.width}x{game.board.height}" == board
        assert seen(game) == [(column, y) for y in range(4)]

    def test_six_levels_that_never_rise(self):
        assert [Game(Rules.load("skyblue", level=n)).next_due // MS for n in range(1, 7)] == [
            1500,
            1250,
            1000,
            750,
            500,
            250,
        ]
        game = Game(
            Rules.load("skyblue").replace(
                width=4, spawn_shift=0, spawn_above=0, shapes={"I": {"states": ["####"]}}
            )
        )
        clear_singles(game, 60)
        assert game.level == 3

    @pytest.mark.parametrize("mode", ["skyblue", "tetris5"])
    def test_down_moves_one_row_or_locks(self, mode):
        game = start(queue="O", mode=mode)
        assert not locks(taps(game, f"soft_drop*{bottom(game)}"))
        assert bottom(game) == 0 and locks(game.tap(Action.SOFT_DROP))


@pytest.mark.parametrize("mode", ["skyblue", "arm"])
def test_all_cells_have_one_colour(mode):
    colors = palette(THEMES["dark"], Rules.load(mode))
    assert len({colors.cells[piece.code] for piece in dealt(mode, 50)}) == 1
    assert (colors.well == "#424242") == (mode == "skyblue")


class TestTetris5:
    STATES = {  # noqa: RUF012
        "O": "(1,3)(2,3)(1,4)(2,4)",
        "I": "(0,3)(1,3)(2,3)(3,3) (1,0)(1,1)(1,2)(1,3)",
        "T": "(0,3)(1,3)(2,3)(1,4) (1,2)(0,3)(1,3)(1,4) (1,3)(0,4)(1,4)(2,4) (1,2)(1,3)(2,3)(1,4)",
        "J": "(1,3)(1,4)(2,4)(3,4) (2,2)(3,2)(2,3)(2,4) (1,3)(2,3)(3,3)(3,4) (2,2)(2,3)(1,4)(2,4)",
        "L": "(3,3)(1,4)(2,4)(3,4) (2,2)(2,3)(2,4)(3,4) (1,3)(2,3)(3,3)(1,4) (1,2)(2,2)(2,3)(2,4)",
        "Z": "(0,3)(1,3)(1,4)(2,4) (2,2)(1,3)(2,3)(1,4)",
        "S": "(2,3)(3,3)(1,4)(2,4) (1,2)(1,3)(2,3)(2,4)",
    }

    @pytest.mark.parametrize("kind", STATES)
    def test_shapes_spawn_and_turns(self, kind):
        game = start(queue=kind, mode="tetris5")
        for state in self.STATES[kind].split() * 2:
            assert seen(game, 3, -3) == cells(state)
            game.tap(Action.CW)

    @pytest.mark.parametrize(
        ("kind", "turns", "wall"),
        [
            ("I", 1, "left"),
            ("I", 1, "right"),
            ("T", 1, "right"),
            ("S", 1, "right"),
            ("Z", 1, "left"),
            ("T", 3, "left"),
            ("J", 1, "left"),
            ("L", 1, "left"),
            ("J", 3, "right"),
            ("L", 3, "right"),
        ],
    )
    def test_a_turn_at_a_wall_kicks_sideways(self, kind, turns, wall):
        game = start(queue=kind, mode="tetris5")
        taps(game, f"cw*{turns} {wall}*9")
        assert game.tap(Action.CW)
        assert {"left": 0, "right": 9}[wall] in [x for x, _ in game.piece.cells]

    def test_i_comes_twice_in_twenty_and_the_others_three_times(self):
        counts = Counter(piece.kind for piece in dealt("tetris5", 4000))
        assert 340 < counts.pop("I") < 460 and all(530 < count < 670 for count in counts.values())

    def test_the_hard_drop_does_not_lock(self):
        game = start(queue="O", mode="tetris5")
        game.advance(300 * MS)
        assert not locks(taps(game, "hard_drop left*2") + game.advance(199 * MS))
        assert locks(game.advance(MS))[0].cells[0] == (2, 0)

    def test_speed_and_level(self):
        assert [Game("tetris5", level=n).next_due for n in range(10)] == [
            (500 - 45 * n) * MS for n in range(10)
        ]
        game = singles("tetris5", level=7)
        clear_singles(game, 12)
        assert (game.score, game.level) == (96, 7)
        clear_singles(game, 1)
        assert (game.score, game.level) == (104, 8)
        clear_singles(game, 60)
        assert game.level == 9

    def test_the_level_and_the_rising_floor_add_to_a_clear(self):
        assert clear(Rules.load("tetris5", floor="on"), 4, level=3).score == 11 + 3 + 1

    def test_play_waits_for_the_wipe(self):
        game = start("XXX....XXX", "I", "tetris5")
        taps(game, "hard_drop soft_drop")
        game.advance(10 * 25 * MS - 1)
        assert game.piece is None
        game.advance(1)
        assert game.piece

    def test_colours_cycle_by_arrival(self):
        colors = palette(THEMES["dark"], Rules.load("tetris5"))
        assert [colors.cells[p.code] for p in dealt("tetris5", 10)] == [
            "#D3656D",
            "#F8CA51",
            "#1F6CE7",
            "#28A21F",
            "#5E5E5E",
        ] * 2
        assert (colors.well, colors.grid) == ("#FFFFFF", "#EEEEEE")

    def test_it_ends_when_a_piece_locks_in_the_hidden_rows(self):
        game = start("/".join(["X........."] * 19), "I", "tetris5")
        taps(game, "cw left*4 soft_drop")
        assert game.over

    def test_the_floor_rises_with_alternate_cells_every_fifteen_seconds(self):
        game = Game(Rules.load("tetris5", floor="on").replace(gravity_ms=[60_000]))
        game.advance(15 * SECOND - 1)
        assert str(game.board) == ""
        game.advance(15 * SECOND + 1)
        assert str(game.board) == ".X.X.X.X.X\nX.X.X.X.X."

    @pytest.mark.parametrize(("cheat", "board"), [("on", "X........."), ("off", "X.........\nXX........")])
    def test_the_cheat_removes_the_bottom_row_for_no_points(self, cheat, board):
        game = start("X........./XX........", mode=Rules.load("tetris5", cheat=cheat))
        game.cheat()
        assert (str(game.board), game.score, game.lines) == (board, 0, 0)


class TestZengl:
    STATES = {  # noqa: RUF012
        "I": ("..../..../#### ..#/..#/..#/..#", "#F36CE1"),
        "J": ("#../### .#/.#/## .../###/..# .##/.#./.#.", "#3733E5"),
        "L": ("..#/### ##/.#/.# .../###/#.. .#./.#./.##", "#DE9D2B"),
        "O": ("##/##", "#F1F740"),
        "S": (".##/##. #./##/.#", "#33F049"),
        "T": (".#./### .#/##/.# .../###/.#. .#./.##/.#.", "#D333F0"),
        "Z": ("##./.## .#/##/#.", "#F61036"),
    }

    def test_any_state_at_any_column_and_no_shape_twice_running(self):
        pieces = dealt("zengl", 2500)
        expected = {
            (kind, tuple((x + column, y) for x, y in grid(state)))
            for kind, (states, _) in self.STATES.items()
            for state in states.split()
            for column in range(7)
        }
        assert {(p.kind, tuple(sorted((x, 19 - y) for x, y in p.cells))) for p in pieces} == expected
        assert all(a.kind != b.kind for a, b in pairwise(pieces))

    @pytest.mark.parametrize("kind", STATES)
    def test_turns_and_colours(self, kind):
        game, (states, color) = start(queue=kind, mode="zengl"), self.STATES[kind]
        states = [grid(state) for state in states.split()]
        column = left(game) - states[game.piece.turn][0][0]
        for turn in range(game.piece.turn, game.piece.turn + 4):
            assert seen(game, column) == states[turn % len(states)]
            game.tap(Action.CW)
        assert palette(THEMES["dark"], game.rules).cells[game.piece.code] == color

    def test_the_preview_shows_the_state_in_which_the_piece_appears(self):
        game = Game("zengl", seed=2)
        for _ in range(6):
            [shown] = game.previews
            game.place(game.placements()[-1])
            assert game.piece.outline == shown.outline

    def test_two_speeds(self):
        assert [Game("zengl").next_due, Game(Rules.load("zengl", speed="fast")).next_due] == [
            SECOND,
            250 * MS,
        ]

    def test_down_moves_two_rows_or_one_and_never_locks(self):
        game, rows = start("XXXXXXXXX./.XXXXXXXXX/XXXXXXXXX.", "O", "zengl"), []
        for _ in range(10):
            rows.append(bottom(game))
            game.tap(Action.SOFT_DROP)
        assert rows == [18, 16, 14, 12, 10, 8, 6, 4, 3, 3] and not game.pieces

    def test_a_turn_may_leave_the_piece_resting(self):
        game = start(queue="I", mode="zengl")
        if game.piece.turn:
            game.tap(Action.CW)
        fall(game, bottom(game) - 1)
        assert game.tap(Action.CW) and bottom(game) == 0


class TestArm:
    ARRAYS = {  # noqa: RUF012
        "L": "..../.#../.#../.##.",
        "Z": "..../.##./..##/....",
        "S": "..../..##/.##./....",
        "T": "..../..#./.###/....",
        "J": "..../..#./..#./.##.",
        "O": "..../.##./.##./....",
        "I": ".#../.#../.#../.#..",
    }

    @pytest.mark.parametrize("kind", ARRAYS)
    def test_one_key_turns_the_array_clockwise(self, kind):
        game, array = start(queue=kind, mode="arm"), grid(self.ARRAYS[kind])
        for _ in range(5):
            assert seen(game, 3) == array
            game.tap(Action.CW)
            array = sorted((3 - y, x) for x, y in array)

    def test_speed_and_down(self):
        game = start(queue="I", mode="arm")
        taps(game, "soft_drop")
        assert (game.next_due, bottom(game)) == (500 * MS, 15)


class TestNes:
    STATES = {  # noqa: RUF012
        "T": "(-1,0)(0,-1)(0,0)(1,0) (-1,0)(0,-1)(0,0)(0,1) (-1,0)(0,0)(0,1)(1,0) (0,-1)(0,0)(0,1)(1,0)",
        "J": "(-1,0)(0,0)(1,-1)(1,0) (-1,-1)(0,-1)(0,0)(0,1) (-1,0)(-1,1)(0,0)(1,0) (0,-1)(0,0)(0,1)(1,1)",
        "Z": "(-1,0)(0,-1)(0,0)(1,-1) (0,-1)(0,0)(1,0)(1,1)",
        "O": "(-1,-1)(-1,0)(0,-1)(0,0)",
        "S": "(-1,-1)(0,-1)(0,0)(1,0) (0,0)(0,1)(1,-1)(1,0)",
        "L": "(-1,-1)(-1,0)(0,0)(1,0) (-1,1)(0,-1)(0,0)(0,1) (-1,0)(0,0)(1,0)(1,1) (0,-1)(0,0)(0,1)(1,-1)",
        "I": "(-2,0)(-1,0)(0,0)(1,0) (0,-1)(0,0)(0,1)(0,2)",
    }

    @pytest.mark.parametrize("kind", STATES)
    @pytest.mark.parametrize(("action", "step"), [(Action.CW, 1), (Action.CCW, -1)])
    def test_shapes_turn_about_a_pivot_with_y_up(self, kind, action, step):
        game, states = start(queue=kind, mode="nes"), self.STATES[kind].split()
        for turn in range(5):
            assert [(x - 5, y - 19) for x, y in game.piece.cells] == cells(states[turn * step % len(states)])
            game.tap(action)

    def test_frames_a_row(self):
        frames = [48, 43, 38, 33, 28, 23, 18, 13, 8, 6, 5, 5, 5, 4, 4, 4, 3, 3, 3, *[2] * 10, 1, 1]
        assert [Game("nes", level=level).next_due for level in range(31)] == [
            count * FRAME for count in frames
        ]

    def test_auto_repeat_is_fixed(self):
        game, times = start(queue="O", mode="nes", handling=Handling(das_ms=0, arr_ms=0)), []
        game.press(Action.LEFT)
        while left(game):
            game.advance(game.clock.shift_at - game.time)
            times.append(game.time / FRAME)
        assert times == [16, 22, 28]

    def test_a_blocked_shift_charges_fully_and_the_charge_carries_over(self):
        game = start(queue="OO", mode="nes")
        taps(game, "left*4")
        sink(game)
        game.press(Action.LEFT)
        game.tap(Action.SOFT_DROP)
        game.advance(10 * FRAME)
        assert left(game) == 3

    def test_soft_drop_is_a_row_in_two_frames_and_needs_a_new_press(self):
        game = start(queue="OO", mode="nes")
        game.press(Action.SOFT_DROP)
        game.advance(6 * FRAME)
        assert (bottom(game), game.score) == (14, 4)
        game.advance(60 * FRAME)
        assert (game.pieces, bottom(game), game.score) == (1, 18, 18)

    @pytest.mark.parametrize(
        ("row", "frames"), [(0, 10), (1, 10), (2, 12), (5, 12), (6, 14), (10, 16), (14, 18), (16, 18)]
    )
    def test_entry_delay(self, row, frames):
        game = start("/".join(["....X....."] * row), "O", "nes")
        sink(game)
        game.tap(Action.SOFT_DROP)
        assert (game.piece, game.next_due) == (None, frames * FRAME)

    def test_a_clear_adds_eighteen_frames(self):
        assert clear("nes", 1).time == 28 * FRAME

    @pytest.mark.parametrize(
        ("level", "lines"), [(0, 10), (5, 60), (9, 100), (15, 100), (16, 110), (19, 140)]
    )
    def test_the_first_rise_and_the_score_at_the_level_after_it(self, level, lines):
        game = singles("nes", level=level)
        clear_singles(game, lines - 1)
        assert (game.level, game.score) == (level, (lines - 1) * 40 * (level + 1))
        clear_singles(game, 1)
        assert (game.level, game.score) == (level + 1, lines * 40 * (level + 1) + 40)
        clear_singles(game, 10)
        assert game.level == level + 2

    def test_a_repeat_needs_two_draws_so_it_comes_once_in_twenty_eight(self):
        kinds = [piece.kind for piece in dealt("nes", 5600)]
        assert 160 < sum(a == b for a, b in pairwise(kinds)) < 240
        assert all(720 < kinds.count(kind) < 880 for kind in "IJLOSTZ")
