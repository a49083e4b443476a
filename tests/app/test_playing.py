"""A game through the app: keys, pauses, retries and the numbers on screen."""

import pytest
from helpers import MS, SECOND, bottom, everything, left
from player import Player

from fangkuai import Board, Rules
from fangkuai.app.navigation import Close, GoHome
from fangkuai.app.view import Leaderboard
from fangkuai.storage import autosave


def stats(player):
    panels = player.view.fields[0].panels
    return {stat.label: stat.value for stat in (*panels.main, *panels.minor)}


def test_enter_starts_a_game_after_a_countdown(player):
    player.press("Enter")
    banners = []
    for _ in range(5):
        banners.append(player.view.banner)
        player.wait(400)
    assert banners == ["3", "2", "1", "Go", ""]
    assert (player.game.rules.name, player.game.time) == ("marathon", 800 * MS)


@pytest.mark.parametrize(
    ("code", "logged"),
    [
        *[("ArrowUp", "cw"), ("KeyX", "cw"), ("KeyZ", "ccw"), ("KeyA", "half_turn"), ("Space", "hard_drop")],
        *[("KeyC", "hold"), ("ShiftLeft", "hold"), ("ArrowLeft", "+left"), ("ArrowDown", "+soft_drop")],
    ],
)
def test_default_keys(player, code, logged):
    player.start()
    player.press(code)
    assert next(iter(player.game.log))[1] == logged


def test_inputs_within_one_frame_apply_in_order_and_a_short_tap_counts(player):
    player.start(queue="I")
    player.press("ArrowUp", *["ArrowLeft"] * 5, "Space", "ArrowRight")
    assert (str(player.game.board), player.game.pieces) == ("\n".join(["I........."] * 4), 1)


def test_a_held_drop_key_places_one_piece(player):
    player.start()
    for _ in range(9):
        player.app.key("Space", True)
        player.wait(50)
    assert player.game.pieces == 1


def test_a_key_held_through_the_countdown_acts_at_go(player):
    player.start(queue="O", countdown=False)
    player.app.key("ArrowLeft", True)
    player.wait(1199)
    assert left(player.game) == 4
    player.wait(400)
    assert left(player.game) == 0


def test_the_same_timed_inputs_give_the_same_game_at_any_frame_rate(tmp_path):
    games = []
    for rate in (30, 60, 144, 240):
        player = Player(tmp_path)
        player.start(level=8)
        for number, code in enumerate(["ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight", "Space"] * 5):
            player.app.key(code, True)
            player.wait(37 + 53 * (number % 6), frame=SECOND // rate)
            player.app.key(code, False)
        games.append(everything(player.game))
    assert games[1:] == games[:-1] and player.game.pieces >= 5


def test_a_d_pad_that_rolls_from_left_to_up_does_not_drop(player):
    player.start()
    player.app.key("PadLeft", True, 0), player.press("PadUp", pad=0)
    player.app.key("PadLeft", False, 0), player.wait(30), player.press("PadUp", pad=0)
    assert player.game.pieces == 0
    player.wait(200), player.press("PadUp", pad=0)
    assert player.game.pieces == 1


def test_a_chord_never_fires_the_plain_key_unless_its_modifier_is_a_game_key(player):
    player.start()
    player.app.key("ControlLeft", True, chord=True), player.app.key("KeyC", True, chord=True)
    assert player.game.held is None
    player.app.context.preferences.change("keys", {"solo": {"ccw": ("ControlLeft",)}})
    player.app.key("KeyC", True, chord=True)
    assert player.game.held


def test_losing_focus_releases_every_key_and_nothing_moves_on_return(player):
    player.start(queue="O")
    player.app.key("ArrowLeft", True), player.wait(50)
    player.app.suspend("focus", True), player.wait(5000)
    assert player.view.fields == () and player.app.wait is None
    player.app.suspend("focus", False), player.wait(1200 + 500)
    assert (left(player.game), bottom(player.game), player.game.clock.down) == (3, 19, ())


def test_pause_hides_the_game_ignores_its_keys_and_resumes_with_what_was_left_of_the_interval(player):
    player.start(), player.wait(700), player.press("KeyP")
    before = everything(player.game)
    player.press("KeyX", "KeyC", "ArrowLeft"), player.wait(9000)
    assert (player.view.fields, player.labels[player.view.focus], everything(player.game)) == (
        (),
        "Resume",
        before,
    )
    player.press("Enter")
    assert player.view.banner == "3"
    player.wait(1200 + 299)
    assert bottom(player.game) == 19
    player.wait(1)
    assert bottom(player.game) == 18


def test_play_runs_only_while_neither_pause_holds(player):
    player.start(), player.press("Escape")
    player.app.suspend("call", True), player.app.suspend("call", False), player.wait(5000)
    assert player.screen == "Pause"
    player.app.suspend("call", True), player.app.follow(Close()), player.wait(5000)
    assert player.game.time == 0
    player.app.suspend("call", False), player.wait(1300)
    assert player.game.time == 100 * MS


def test_a_frozen_front_end_does_not_cost_the_player_pieces(player):
    player.start()
    player.app.update(player.now + 600 * SECOND)
    assert player.game.time < SECOND


def test_retry_is_one_key_early_on_and_two_in_a_long_game(player):
    first = player.start("zen")
    player.press("KeyR")
    assert player.game is not first.game
    player.wait(25_000)
    long_game = player.game
    player.press("KeyR")
    assert player.game is long_game and "again" in player.view.toast
    player.press("KeyR")
    assert player.game is not long_game and autosave.saved_games(player.app.context.store) == []


def test_after_a_kill_continue_comes_first_and_the_game_comes_back_paused(player, tmp_path):
    player.start(), player.press("KeyC", "ArrowLeft", "Space"), player.wait(300), player.press("Space")
    later = Player(tmp_path, player.app.context.store)
    later.press("Enter")
    assert (later.screen, later.game.dumps()) == ("Pause", player.game.dumps())


def test_each_mode_keeps_its_own_game_and_a_new_one_asks_first(player):
    for mode in ("marathon", "sprint"):
        player.start(mode), player.press("Space")
    player.app.follow(GoHome()), player.choose("Marathon", "New game"), player.press("Enter")
    assert {head.mode for head in autosave.saved_games(player.app.context.store)} == {"marathon", "sprint"}
    player.choose("New game", "Discard it and start")
    assert [head.mode for head in autosave.saved_games(player.app.context.store)] == ["sprint"]


def test_options_show_before_a_game_and_are_remembered(player, tmp_path):
    player.choose("Classics", "Skyblue")
    player.adjust("Board"), player.adjust("Level", -1)
    later = Player(tmp_path, player.app.context.store)
    later.choose("Classics", "Skyblue", "Play")
    assert (later.game.board.width, later.game.level) == (15, 2)


def test_hints_show_only_what_the_mode_has(player):
    player.start("skyblue")
    assert [hint.label for hint in player.view.hints] == ["Move", "Turn", "Soft drop", "Pause", "Retry"]


def test_symbians_keypad_panel_and_note(player):
    player.start("symbian", queue="T")
    player.press("Numpad4", "Digit6", "Digit2", "Numpad1", "Digit8")
    assert [name for _, name, _ in player.game.log] == [
        "+left",
        "-left",
        "+right",
        "-right",
        "ccw",
        "cw",
        "hard_drop",
        "lock",
    ]
    assert {"Level": "1", "Score": "0", "Speed": "1000 ms"}.items() <= stats(player).items()
    while not player.game.over:
        player.press("ArrowDown")
    assert player.view.banner == "Game over"


def test_tetris5_wipes_a_full_row_from_the_left(player):
    player.start("tetris5", board=Board.parse("XXX....XXX"), queue="I")
    player.press("Space", "ArrowDown"), player.wait(60)
    assert str(player.view.fields[0].board) == "...IIIIXXX"


def test_a_clear_is_named_and_heard_and_a_high_stack_warns(player):
    player.start(board=Board.parse("/".join(["X........."] * 12 + ["XXXXXXXXX."] * 4)), queue="I")
    assert player.view.fields[0].danger
    player.press("ArrowUp", *["ArrowRight"] * 4, "Space")
    field = player.view.fields[0]
    assert ([text for text, _, _ in field.callout.lines], field.danger) == (["QUAD", "+800"], False)
    assert {"turn", "move", "drop", "clear4"} <= player.heard | player.app.frame().sounds


def race(player, pause):
    """A two-line sprint with one pause before each piece."""
    player.start(Rules.load("sprint").replace(goal_lines=2), board=None, queue="IIIIO")
    for keys in ["ArrowLeft " * 3] * 2 + ["ArrowRight"] * 2 + ["ArrowRight " * 4]:
        player.wait(pause), player.press(*keys.split(), "Space")


def test_results_give_the_rank_the_gap_a_top_five_and_a_graph(player):
    badges = []
    for pause in (200, 100, 300):
        race(player, pause)
        pace = stats(player).get("Pace")
        player.wait(2000)
        badges.append((player.view.page.title, player.view.page.badge[0], pace))
    assert badges == [
        ("0:01.00", "New best", None),
        ("0:00.50", "New best, by 0.50 s", "−0.50 s"),
        ("0:01.50", "No. 3 of 3, 1.00 s behind the best", "+1.00 s"),
    ]
    [standings] = [block for block in player.view.page.body if isinstance(block, Leaderboard)]
    assert [row[1] for row in standings.ranking.rows] == ["0:00.50", "0:01.00", "0:01.50"]
    assert (standings.ranking.highlight, standings.graph.points) == (2, ((0, 0.5), (0.5, 0.25), (1, 0.75)))


def test_a_name_given_at_the_results_goes_on_that_record(player):
    race(player, 100), player.wait(2000), player.choose("Name")
    player.app.type("小明m\x1b"), player.press("KeyM", "Backspace", "Backspace", "Enter")
    assert (
        [record.name for record in player.app.context.history.all()],
        player.app.context.settings.mute,
    ) == (
        ["小明"],
        False,
    )


@pytest.mark.parametrize(
    ("mode", "key", "ranked"),
    [
        ("zen", "KeyX", True),
        ("zen", "KeyU", False),
        ("zen", "KeyH", False),
        (Rules.load("tetris5", cheat="on"), "KeyB", False),
    ],
)
def test_undo_hints_and_the_cheat_keep_a_game_out_of_the_ranking(player, mode, key, ranked):
    player.start(mode), player.press("Space"), player.wait(1000), player.press(key, "Escape")
    player.choose("End the game")
    assert [record.ranked for record in player.app.context.history.all()] == [ranked]


def test_the_bot_can_be_watched_and_is_not_ranked(player):
    player.choose("Sprint", "Watch the bot")
    player.wait(6000), player.press("Space", "Escape"), player.choose("End the game")
    [record] = player.app.context.history.all()
    assert (record.by_bot, record.ranked, player.app.context.history.mend().games) == (True, False, 0)
    assert record.stats.pieces > 4


def test_the_bot_beside_the_menu_rests_after_a_minute_and_with_reduced_motion(player, tmp_path):
    before = player.view.fields[0].board
    player.wait(61_000)
    assert player.view.fields[0].board != before and player.app.wait is None and not player.app.busy
    calm = Player(tmp_path, reduced_motion=True)
    assert calm.app.wait is None and not calm.app.busy
