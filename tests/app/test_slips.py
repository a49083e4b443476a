"""A slip of the finger destroys nothing."""

import pytest
from player import Player

from fangkuai import Rules
from fangkuai.app.navigation import GoHome
from fangkuai.storage import autosave

PHONES = [(390, 844), (844, 390)]
FRIEND = Rules.load("versus", opponent="friend")


def saves(player):
    return [head.facts.id for head in autosave.saved_games(player.app.context.store)]


@pytest.mark.parametrize("size", PHONES)
@pytest.mark.parametrize("gap", [0, 120, 400])
@pytest.mark.parametrize(("label", "opens"), [("Continue", "Pause"), ("New game", "Confirm")])
def test_the_second_tap_of_a_double_one_does_nothing(tmp_path, size, gap, label, opens):
    player = Player(tmp_path, size=size, touch=True)
    session = player.start()
    (
        player.press("Space"),
        player.app.use("touch"),
        player.app.follow(GoHome()),
        player.click("Marathon", finger=True),
    )
    player.wait(600)
    x, y = player.place_of(label)
    player.tap(x, y), player.wait(gap)
    for dy in (-25, 0, 25):
        player.tap(x + 10, y + dy)
    assert (player.screen, saves(player)) == (opens, [session.facts.id])


def test_a_quick_tap_somewhere_else_counts(tmp_path):
    player = Player(tmp_path, size=PHONES[0], touch=True)
    player.tap(*player.place_of("Settings")), player.tap(*player.place_of("Your name"))
    assert player.screen == "NameEntry"


@pytest.mark.parametrize("size", PHONES)
def test_taps_on_drop_that_go_on_after_the_end_leave_the_results_alone(tmp_path, size):
    player = Player(tmp_path, size=size, touch=True)
    player.start()
    drop = player.place_of("hard_drop")
    for _ in range(40):
        player.tap(*drop), player.wait(250)
    assert player.screen == "Results"
    player.click("Menu", finger=True)
    assert player.screen == "Home"


def test_a_continued_game_is_not_thrown_away_by_one_press(player):
    player.start(), player.press("Space"), player.app.follow(GoHome())
    before = saves(player)
    player.choose("Continue", "Retry")
    assert player.screen == "Confirm"
    player.press("Enter", "KeyR", "Escape"), player.choose("Resume"), player.press("KeyR")
    assert (player.screen, saves(player), "again" in player.view.toast) == ("Play", before, True)


def test_between_two_people_retry_asks_and_their_keys_do_not_answer(player):
    session = player.start(FRIEND)
    player.press("Space", "Enter", "KeyR")
    assert player.screen == "Play"
    player.press("KeyR")
    for _ in range(8):
        player.press("ArrowDown"), player.wait(100), player.press("Enter"), player.wait(100)
    assert (player.screen, saves(player)) == ("Confirm", [session.facts.id])
    player.wait(400), player.press("ArrowDown", "Enter")
    assert (player.screen, saves(player)) == ("Play", [])


def test_between_two_people_a_stray_key_does_not_skip_the_results(player):
    session = player.start(FRIEND)
    while not session.match.over:
        player.press("Space"), player.wait(120)
    for code in ["KeyR", "Space"] * 8 + ["Enter", "KeyR"] * 4:
        player.press(code), player.wait(200)
    assert player.screen == "Results"


def test_a_key_that_is_still_held_does_not_move_the_next_screen(player):
    player.start(), player.app.key("ArrowDown", True), player.press("Escape")
    player.app.key("ArrowDown", True)
    assert player.labels[player.view.focus] == "Resume"
