"""How the game answers a fast player's keys."""

import pytest
from helpers import DATA, bottom, left

from fangkuai import Board, Game, Replay
from fangkuai.app.screens.play import BEAT
from fangkuai.frontends.terminal.display import Display
from fangkuai.render.pixels import tiles
from fangkuai.render.pixels.ops import Stamp

COUNTDOWN = 3 * BEAT / 1000


def hold(player, code, milliseconds):
    """With the keyboard's own repeats."""
    for _ in range(int(milliseconds // 30)):
        player.app.key(code, True), player.wait(30)


def handling(player, **values):
    for name, value in values.items():
        player.app.context.preferences.change(name, value)


def verifies(game):
    return Replay.loads(Replay.of(game).dumps()).verify().state == game.state


@pytest.mark.parametrize("from_before", [False, True])
def test_a_direction_held_through_the_countdown_is_charged_at_go(player, from_before):
    handling(player, arr_ms=0)
    if from_before:
        player.start(), player.app.key("ArrowLeft", True)
    player.start(countdown=False), hold(player, "ArrowLeft", COUNTDOWN)
    assert (player.game.time, left(player.game)) == (0, 0) and verifies(player.game)


def test_one_that_went_down_late_in_it_has_only_that_much_charge(player):
    handling(player, arr_ms=0)
    player.start(countdown=False, queue="T"), player.wait(COUNTDOWN - 60), hold(player, "ArrowLeft", 150)
    assert left(player.game) == 2
    player.wait(10)
    assert left(player.game) == 0


@pytest.mark.parametrize(
    ("mode", "is_on", "acts"), [("marathon", True, True), ("marathon", False, False), ("nes", True, False)]
)
def test_a_turn_and_hold_that_are_held_through_the_countdown_act_once_with_hold_first(
    player, mode, is_on, acts
):
    handling(player, initial_moves=is_on)
    (
        player.start(mode, countdown=False, queue="TLJ"),
        player.app.key("KeyX", True),
        player.app.key("KeyC", True),
    )
    hold(player, "KeyX", COUNTDOWN + 300)
    game = player.game
    assert (game.piece.kind, game.piece.turn, game.held) == (("L", 1, "T") if acts else ("T", 0, None))


def test_the_same_through_an_entry_delay_unless_they_were_let_go(player):
    player.start("master", queue="OTLJS"), player.press("Space"), player.app.key("KeyX", True)
    hold(player, "KeyC", 420)
    game = player.game
    assert (game.piece.kind, game.piece.turn, game.held) == ("L", 1, "T")
    player.press("Space"), player.press("KeyZ"), hold(player, "KeyX", 420)
    assert (game.piece.kind, game.piece.turn) == ("J", 0) and verifies(game)


@pytest.mark.parametrize(("keeps", "column"), [(False, 6), (True, 7)])
def test_letting_go_of_one_direction_keeps_or_restarts_the_others_charge(player, keeps, column):
    handling(player, keeps_charge=keeps)
    player.start(queue="T"), hold(player, "ArrowRight", 300), player.press("ArrowLeft")
    assert left(player.game) == 6
    player.wait(60)
    assert left(player.game) == column


@pytest.mark.parametrize(("code", "column"), [("KeyX", 1), ("KeyC", 3)])
def test_the_cut_holds_a_charged_key_back_after_a_turn_or_a_hold(player, code, column):
    handling(player, arr_ms=0, das_cut_ms=100)
    player.start(queue="TL"), hold(player, "ArrowLeft", 300), player.press(code), player.wait(99)
    assert left(player.game) == column
    player.wait(1)
    assert left(player.game) == 0


@pytest.mark.parametrize(("row", "is_over"), [("XXX....XXX", False), ("XXX....XX.", True)])
def test_a_piece_that_locks_above_the_top_but_clears_a_row_does_not_end_the_game(player, row, is_over):
    player.start(board=Board.parse(f"{row}/" + "XXXXXXXXX./" * 20), queue="IO"), player.press("Space")
    assert (player.game.pieces, player.game.over) == (1, is_over)


@pytest.mark.parametrize("arr", [0, 30])
def test_at_top_speed_a_held_key_lets_a_piece_fall_into_a_pit(player, arr):
    handling(player, arr_ms=arr)
    player.start(level=20, board=Board.parse("X..XXXXXX.\n" * 6), queue="O"), hold(player, "ArrowLeft", 330)
    assert (left(player.game), bottom(player.game)) == (1, 0)


def test_master_lands_each_piece_at_once_and_its_delays_shrink():
    waits = []
    for level in (1, 10, 20):
        game = Game("master", 1, level)
        assert game.piece == game.ghost
        lock = game.next_due
        game.advance(lock)
        waits.append((lock, game.next_due - lock))
    assert waits == [(600_000, 400_000), (325_000, 175_000), (170_000, 70_000)]


def test_games_of_the_first_release_play_as_they_did():
    stored = Replay.loads((DATA / "version-1" / "replay.json").read_text(encoding="utf-8")).rules
    game = Game(stored, board=Board.parse("XXX....XXX/" + "XXXXXXXXX./" * 20), queue="IO")
    game.place(next(each for each in game.placements() if (3, 20) in each.cells and (6, 20) in each.cells))
    assert game.over and not (stored.initial_moves or stored.cut_on_turns or stored.sink_ms)


def test_a_high_stack_marks_where_the_next_piece_will_appear(player):
    player.start(queue="OT")
    assert player.view.fields[0].warning is None
    player.start(board=Board.parse("XX......../" * 17), queue="OT")
    cells = player.view.fields[0].warning.cells
    player.press("Space")
    assert player.game.piece.cells == cells
    player.wait(3000)
    assert "><" in str(Display(player.app, 0).paint((80, 24)))


def test_after_a_clear_every_row_is_drawn_where_it_is(player):
    (
        player.start(board=Board.parse("XX......../XXX....XXX"), queue="I"),
        player.stage.frame(),
        player.press("Space"),
    )
    for _ in range(12):
        player.stage.frame(), player.wait(16)
        scene, game = player.stage.scene, player.game
        cell = scene.boards.first_well.w // 10
        row = tiles.row(scene.style(player.app.theming), game.rules, game.board.rows[0], cell, False)
        stamps = [op for op in scene.ops if isinstance(op, Stamp)]
        [drawn] = [op for op in stamps if op.sprite is row]
        [ghost] = [op for op in stamps if op.h < 3 * cell and op.y > drawn.y - 3 * cell and op.w <= 4 * cell]
        assert ghost.y + ghost.h == drawn.y + drawn.h


def test_delays_go_in_steps_of_a_millisecond_and_show_frames(player):
    player.choose("Settings", "Handling"), player.press("ArrowDown")
    for _ in range(77):
        player.app.key("ArrowLeft", True)
    assert player.view.page.items[1].value == "83 ms · 5.0 f"


def test_sprint_has_three_lengths(player):
    player.choose("Sprint")
    lengths = []
    for _ in range(3):
        player.adjust("Lines"), lengths.append(player.app.screen.rules.goal_lines)
    assert lengths == [100, 20, 40]


def test_back_leads_out_and_esc_pauses_and_resumes(player):
    player.start(), player.press("Space", "Escape", "Escape")
    screens = [player.screen]
    for _ in range(2):
        player.app.back(), screens.append(player.screen)
    assert screens == ["Play", "Pause", "Home"] and player.labels[0] == "Continue"


@pytest.mark.parametrize("action", ["Drop", "Pause"])
def test_esc_cancels_a_binding(player, action):
    player.choose("Settings", "Keys", action), player.press("Escape")
    assert (player.screen, player.app.context.settings.keys) == ("KeyBindings", {})


def test_a_key_that_is_pushed_out_of_a_binding_is_named(player):
    player.choose("Settings", "Keys", "Hold"), player.press("KeyV")
    assert player.view.toast == "R Shift is no longer Hold"


def test_the_caret_moves_in_the_name_field(player):
    (
        player.choose("Settings", "Your name"),
        player.app.type("Anx"),
        player.press("ArrowLeft"),
        player.app.type("n"),
    )
    (
        player.press("Delete", "Home"),
        player.app.type("J"),
        player.press("End", "ArrowRight"),
        player.app.type("e"),
    )
    player.press("ArrowLeft", "Backspace", "Enter")
    assert player.app.context.settings.name == "JAne"


def test_the_menu_is_a_grid_and_enter_plays_at_once(player):
    path = []
    for code in (
        "ArrowDown",
        "ArrowRight",
        "ArrowDown",
        "ArrowDown",
        "ArrowLeft",
        "ArrowUp",
        "ArrowUp",
        "ArrowUp",
    ):
        player.press(code), path.append(player.labels[player.view.focus])
    assert path == ["Marathon", "Sprint", "Dig", "Zen", "Master", "Ultra", "Marathon", "Play"]
    player.stage.pointers.handle(1, "move", *player.place_of("Dig"))
    assert player.labels[player.view.focus] == "Play"  # The window opened under the mouse.
    player.stage.pointers.handle(1, "move", *player.place_of("Zen"))
    assert player.labels[player.view.focus] == "Zen"
    player.stage.pointers.handle(1, "move", *player.place_of("Play")), player.press("Enter")
    assert player.screen == "Play"


@pytest.mark.parametrize(("early", "column"), [(10, 2), (150, 2), (390, 2)])
def test_a_direction_held_across_an_entry_delay_takes_one_step_as_the_piece_appears(player, early, column):
    player.start("master", queue="OT"), player.press("Space"), player.wait(400 - early)
    player.app.key("ArrowLeft", True), player.wait(early)
    assert left(player.game) == column and verifies(player.game)


def test_a_key_that_stays_down_through_a_pause_does_not_act_again(player):
    session = player.start(queue="T")
    hold(player, "ArrowLeft", 300), hold(player, "KeyX", 60), player.press("Escape", "Escape")
    player.wait(COUNTDOWN + 50), player.press("Space")
    [(_, locked)] = Replay.of(session.game).each_piece()
    assert (locked.piece.turn, locked.presses) == (1, 3)
