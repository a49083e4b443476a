"""The modern rules, fact by fact."""

from itertools import pairwise

import pytest
from helpers import MS, SECOND, bottom, left, locks, sink, start, taps

from fangkuai import Action, Board, FangkuaiError, Game, Handling, Rules
from fangkuai.engine.events import Ended, Rose, Sent, Swept
from fangkuai.engine.kernel import garbage
from fangkuai.match.figures import Figures

FOUR_READY = "/".join(["XXXXXXXXX."] * 4)
QUAD = "cw right*4 hard_drop"
SLOT = "XXXX....../XXX...XXXX/XXXX.XXXXX"


def spin_into_the_slot(game):
    taps(game, "cw")
    sink(game)
    return locks(taps(game, "cw hard_drop"))[0]


@pytest.mark.parametrize(
    ("kind", "cells"),
    {
        "I": [(3, 20), (4, 20), (5, 20), (6, 20)],
        "J": [(3, 20), (3, 21), (4, 20), (5, 20)],
        "L": [(3, 20), (4, 20), (5, 20), (5, 21)],
        "O": [(4, 20), (4, 21), (5, 20), (5, 21)],
        "S": [(3, 20), (4, 20), (4, 21), (5, 21)],
        "T": [(3, 20), (4, 20), (4, 21), (5, 20)],
        "Z": [(3, 21), (4, 20), (4, 21), (5, 20)],
    }.items(),
)
def test_a_piece_appears_above_the_well_and_moves_down_a_row_if_it_can(kind, cells):
    assert list(start(queue=kind).piece.cells) == [(x, y - 1) for x, y in cells]
    assert list(start("/".join(["....X....."] * 20), kind).piece.cells) == cells


def test_bags_of_seven_with_five_shown():
    game, dealt = Game("zen", seed=3), []
    for _ in range(70):
        assert len(game.next) == 5
        coming = game.next
        dealt.append(game.piece.kind)
        game.tap(Action.HARD_DROP)
        assert (game.piece.kind, *game.next[:4]) == coming
    bags = ["".join(dealt[n : n + 7]) for n in range(0, 70, 7)]
    assert {"".join(sorted(bag)) for bag in bags} == {"IJLOSTZ"}
    assert len(set(bags)) > 8


def test_each_piece_comes_first_about_equally_often_over_seeds():
    firsts = [Game(seed=seed).piece.kind for seed in range(2100)]
    assert all(240 < firsts.count(kind) < 360 for kind in "IJLOSTZ")


def test_no_seed_means_a_fresh_one():
    assert len({Game().setup.seed for _ in range(5)}) == 5


def test_hold_swaps_once_for_each_piece_and_spawns_afresh():
    game = start(queue="TIOS")
    taps(game, "cw left hold")
    assert (game.piece.kind, game.held, game.next[0]) == ("I", "T", "O")
    assert game.tap(Action.HOLD) == []
    taps(game, "hard_drop hold")
    assert (game.piece, game.held) == (start(queue="T").piece, "O")


@pytest.mark.parametrize(
    ("level", "interval"), [(1, 1_000_000), (5, 355_197), (10, 64_152), (15, 7_059), (20, 833), (99, 833)]
)
def test_gravity(level, interval):
    game = start(level=level)
    game.advance(interval - 1)
    assert bottom(game) == 19
    game.advance(1)
    assert bottom(game) == 18
    assert game.next_due == 2 * interval


def test_soft_drop_is_one_row_then_twenty_times_gravity_and_does_not_lock():
    game = start()
    game.press(Action.SOFT_DROP)
    assert bottom(game) == 18
    game.advance(100 * MS)
    assert (bottom(game), game.score) == (16, 3)
    game.advance(800 * MS + 499 * MS)
    assert (bottom(game), game.pieces, game.score) == (0, 0, 19)


def test_a_resting_piece_locks_after_half_a_second_and_a_move_restarts_that():
    game = start(queue="T")
    sink(game)
    assert not locks(game.advance(499 * MS) + game.tap(Action.LEFT) + game.advance(499 * MS))
    assert locks(game.advance(MS))


def test_a_blocked_input_does_not_restart_the_lock_delay():
    game = start(queue="T")
    taps(game, "left*3")
    sink(game)
    game.advance(400 * MS)
    assert game.tap(Action.LEFT) == []
    assert locks(game.advance(100 * MS))


def test_the_fifteenth_move_on_the_ground_locks_at_once():
    game = start(queue="T")
    sink(game)
    assert not locks(taps(game, "left right " * 7))
    assert locks(game.tap(Action.LEFT))


def test_a_new_lowest_row_gives_the_resets_back():
    game = start("XXXXX.....", "O")
    sink(game)
    taps(game, "left right " * 6 + "right soft_drop")
    assert not locks(taps(game, "right left " * 7))
    assert locks(game.tap(Action.RIGHT))


def test_a_half_turn_kicks():
    game = start(queue="T")
    sink(game)
    game.tap(Action.HALF_TURN)
    assert game.piece.cells == ((3, 1), (4, 0), (4, 1), (5, 1))


@pytest.mark.parametrize(("rows", "points", "attack"), [(1, 100, 0), (2, 300, 1), (3, 500, 2), (4, 800, 4)])
def test_plain_clears_score_by_the_level_before_them(rows, points, attack):
    game = start("/".join(["X........."] + ["XXXXXXXXX."] * rows), "I", level=3)
    [locked] = locks(taps(game, QUAD))
    assert (locked.lines, locked.points, locked.attack) == (rows, 3 * points, attack)
    assert game.score == 3 * points + 2 * 17


def test_a_t_spin_double():
    locked = spin_into_the_slot(start(SLOT, "T"))
    assert (locked.spin, locked.lines, locked.points, locked.attack) == ("full", 2, 1200, 4)


def test_a_mini_and_a_spin_with_no_rows():
    game = start(".XXXXXXXXX", "T")
    taps(game, "left*3")
    sink(game)
    [locked] = locks(taps(game, "cw hard_drop"))
    assert (locked.spin, locked.lines, locked.points) == ("mini", 1, 200)
    locked = spin_into_the_slot(start("XXXX....../.XX...XXXX/.XXX.XXXXX", "T"))
    assert (locked.spin, locked.lines, locked.points) == ("full", 0, 400)


def test_back_to_back_and_combo():
    game = start("/".join(["X.........", *["XXXXXXXXX."] * 13]), "IOIII")
    first, _, second, third, fourth = locks(taps(game, f"{QUAD} hard_drop {QUAD} {QUAD} {QUAD}"))
    assert [(e.points, e.attack) for e in (first, second, third)] == [(800, 4), (1200, 5), (1250, 5)]
    assert (fourth.lines, fourth.combo, fourth.back_to_back, fourth.points) == (1, 2, False, 2 * (100 + 100))
    assert not game.state.chain


def test_perfect_clears():
    [single] = locks(taps(start("XXX....XXX", "I"), "hard_drop"))
    assert (single.perfect, single.points, single.attack) == (True, 100 + 800, 10)
    assert locks(taps(start(FOUR_READY, "I"), QUAD))[0].points == 800 + 2000
    both = locks(taps(start(f"{FOUR_READY}/{FOUR_READY}", "II"), f"{QUAD} {QUAD}"))
    assert both[1].points == 1200 + 50 + 3200


def clear_lines(game, count):
    for _ in range(count // 2):
        for column in range(0, 10, 2):
            if not game.over:
                game.place(next(p for p in game.placements() if p.cells[0] == (column, 0)))


def test_the_level_is_the_larger_of_the_start_and_the_lines():
    game = start(queue="O" * 400, level=3)
    clear_lines(game, 28)
    assert game.level == 3
    clear_lines(game, 2)
    assert game.level == 4


@pytest.mark.parametrize(("mode", "lines"), [("marathon", 150), ("sprint", 40)])
def test_a_goal_ends_the_game(mode, lines):
    game = start(queue="O" * 400, mode=mode)
    clear_lines(game, lines - 2)
    assert not game.over
    clear_lines(game, 2)
    assert (game.over, game.won, game.piece) == (True, True, None)


def test_endless_marathon_goes_on():
    game = start(queue="O" * 410, mode=Rules.load("marathon", goal="endless"))
    clear_lines(game, 160)
    assert (game.over, game.level) == (False, 17)


def test_ultra_lasts_two_minutes_and_then_time_stands_still():
    game = start(mode=Rules.load("ultra").replace(gravity_ms=[5_000]))
    game.advance(120 * SECOND - 1)
    assert not game.over
    assert game.advance(SECOND) == [Ended(won=True)]
    assert (game.time, game.next_due, game.tap(Action.HARD_DROP)) == (120 * SECOND, None, [])


def test_the_three_ways_to_lose():
    assert start("/".join(["....X....."] * 21), "T").over
    locked_out = start("/".join(["...XXX...."] * 20), "T")
    taps(locked_out, "left hard_drop")
    assert locked_out.over and not locked_out.won
    pushed = start("/".join(["X........."] * 35), "O")
    pushed.receive(6)
    assert Ended(won=False) in pushed.tap(Action.HARD_DROP)


def test_an_attack_cancels_the_oldest_waiting_rows_first():
    game = start("X........./" + FOUR_READY, "I")
    game.receive(3), game.receive(2)
    waiting = game.state.copy()
    _oldest, (_rows, newest_hole) = garbage.take(waiting, 3), garbage.take(waiting, 2)
    assert not any(isinstance(event, Sent | Rose) for event in taps(game, QUAD))
    assert (game.incoming, garbage.take(game.state, 9)) == (1, (1, newest_hole))


def test_waiting_rows_rise_ten_at_most_and_an_attack_shares_one_hole():
    game = start(queue="O")
    game.receive(12)
    assert Rose(10) in game.tap(Action.HARD_DROP)
    rows = str(game.board).split()[-10:]
    assert (game.incoming, len(set(rows)), rows[0].count(".")) == (2, 1, 1)


def test_garbage_does_not_change_the_pieces():
    calm, attacked = Game("versus", seed=4), Game("versus", seed=4)
    for _ in range(5):
        attacked.receive(1)
        taps(calm, "hard_drop"), taps(attacked, "hard_drop")
    assert calm.next == attacked.next


def test_finesse_counts_taps_holds_and_turns_and_skips_soft_drops():
    def judged(board, keys, hold=None):
        game, stats = start(board, "T", handling=Handling(arr_ms=0)), Figures()
        if hold:
            game.press(hold), game.advance(300 * MS), game.release(hold)
        stats.count(locks(taps(game, keys + " hard_drop"))[0], game.rules)
        return stats.judged, stats.clean

    assert (
        judged("", "", hold=Action.LEFT)
        == judged("", "left*2")
        == judged("", "half_turn")
        == judged("", "cw*2")
        == (1, 1)
    )
    assert judged("", "left*3") == judged("", "cw*3") == (1, 0)
    assert judged("XX......../........../..........", "soft_drop*19 left*3") == (0, 0)


@pytest.mark.parametrize("rows", [10, 18, 100])
def test_dig_shows_ten_rows_until_all_are_cleared(rows):
    game = Game(Rules.load("dig", rubble=rows).replace(shapes={"I": {"states": ["#"]}}), seed=1)
    while not game.over:
        rubble = str(game.board).split()
        assert len(rubble) == min(10, rows - game.lines)
        assert all(a != b and a.count(".") == 1 for a, b in pairwise(rubble))
        game.place(min(game.placements(), key=lambda placement: placement.cells[0][1]))
    assert (game.won, game.lines) == (True, rows)


def test_zen_has_no_hurry_no_end_and_unlimited_undo():
    game = Game("zen", seed=1)
    sink(game)
    assert game.next_due is None
    positions, events = [], []
    for _ in range(300):
        positions.append((game.board, game.piece.kind, game.next))
        events += game.tap(Action.HARD_DROP)
    assert not game.over and any(isinstance(event, Swept) for event in events)
    game, end = Game.loads(game.dumps()), (game.board, game.score)
    for position in reversed(positions):
        assert game.undo() and (game.board, game.piece.kind, game.next) == position
    assert game.undo() == []
    while game.redo():
        pass
    assert (game.board, game.score) == end


def test_a_new_move_ends_redo_and_other_modes_have_no_undo():
    zen, marathon = Game("zen"), Game("marathon")
    taps(zen, "hard_drop"), zen.undo(), taps(zen, "left hard_drop"), taps(marathon, "hard_drop")
    assert zen.redo() == marathon.undo() == []


def test_a_placement_from_another_position_is_checked():
    game = start(queue="OO")
    first = game.placements()[0]
    game.place(first)
    with pytest.raises(FangkuaiError, match="cannot reach"):
        game.place(first)
    assert (game.pieces, left(game)) == (1, 4)


def test_boards_print_in_a_form_that_parses_back():
    board = Board.parse("\ufeff..t.......\r\nxxxx..XXXX\r\n")
    assert str(board) == "..T.......\nXXXX..XXXX"
    assert Board.parse(str(Game(board=board).board)) == board == eval(repr(board))
    assert (Game(board=board).board.height, str(Game().board)) == (20, "")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Game("maraton"), "did you mean 'marathon'"),
        (lambda: Game(level=0), "level: expected a whole number from 1"),
        (lambda: Game(board="XXXX..XXXX"), "Board.parse"),
        (lambda: Game(handling=None), "a Handling"),
        (lambda: Game(seed="7"), "seed: expected a whole number"),
        (lambda: Game(queue="TQ"), "the queue has 'Q'"),
        (lambda: Game(board=Board.parse("XX..")), "4 wide"),
        (lambda: Board.parse("XX/X"), "row 2"),
        (lambda: Board.parse("X?"), "'\\?'"),
        (lambda: Handling(das_ms=-1), "das_ms"),
        (lambda: Game().advance(-1), "microseconds"),
        (lambda: Game().advance(0.5), "microseconds"),
        (lambda: Game().tap("jump"), "an Action"),
        (lambda: Rules.load("marathon").replace(hodl=False), "did you mean 'hold'"),
    ],
)
def test_bad_arguments_name_their_cause(call, message):
    with pytest.raises(FangkuaiError, match=message):
        call()
