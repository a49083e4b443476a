"""A match on screen: its keys, its score, and each player's part in it."""

import pytest
from helpers import taps
from player import Player

from fangkuai import Action, Board, Match, Rules
from fangkuai.app.navigation import GoHome
from fangkuai.app.view import Heading, Tiles
from fangkuai.frontends.terminal.display import Display
from fangkuai.render.pixels.ops import Text

FRIEND = Rules.load("versus", opponent="friend")


def win_a_round(player, match):
    """The player on the right drops pieces until the round is over."""
    played = match.round
    while not played.over:
        player.press("Enter"), player.wait(100)


def figures(player):
    return [
        {stat.label: stat.value for stat in b.stats} for b in player.view.page.body if isinstance(b, Tiles)
    ]


@pytest.mark.parametrize("pause", [0, 4000])
def test_a_match_that_is_ended_early_has_no_winner_and_its_score_as_it_stood(player, pause):
    win_a_round(player, player.start(FRIEND).match)
    assert player.view.banner == "Round to Player 1"
    player.wait(pause), player.press("Escape"), player.choose("Menu")
    assert player.view.page.items[0].detail == "Versus · 1 : 0"
    player.choose("Continue", "End the game", "End the game")
    assert (player.view.page.title, player.view.page.badge[0]) == ("1 : 0", "Not finished")
    player.choose("Menu", "Records")
    assert (player.labels[-1], player.view.page.items[-1].value[:12]) == ("1 : 0", "Not finished")


def test_each_player_has_labelled_figures_a_review_and_a_name_in_the_replay(player):
    match = player.start(FRIEND).match
    while not match.over:
        win_a_round(player, match), player.wait(3000)
    assert [block.text for block in player.view.page.body if isinstance(block, Heading)] == [
        "Player 1",
        "Player 2",
    ]
    assert [float(each["Pieces / s"]) > 0 for each in figures(player)] == [False, True]
    player.choose("Review"), player.adjust("Round", -1), player.choose("Player 2"), player.wait(1)
    assert player.view.page.kicker == "Player 2 · Round 2" and "Retry from here" in player.labels
    player.press("Escape", "Escape"), player.choose("Replay"), player.press(*["ArrowRight"] * 18)
    assert player.labels[0].startswith("Round 2")
    assert [field.caption for field in player.view.fields] == ["Player 1  ●○○", "Player 2  ○○○"]
    player.app.follow(GoHome()), player.choose("Records")
    assert (player.labels[-1], player.view.page.items[-1].value[:16]) == ("3 : 0", "Winner: Player 1")


def test_between_two_people_a_held_key_acts_once(player):
    games = player.start(FRIEND, queue="TT").match.games
    for _repeat in range(6):
        player.app.key("Space", True), player.app.key("ArrowUp", True), player.wait(30)
    assert (games[0].pieces, games[1].piece.turn) == (1, 1)


@pytest.mark.parametrize(
    ("code", "told"),
    [("ArrowLeft", "← is no longer Left (Two players: right)"), ("KeyM", "M is no longer Mute (Keyboard)")],
)
def test_a_key_is_taken_from_the_other_side_or_from_mute_and_the_player_is_told(player, code, told):
    player.choose("Settings", "Keys"), player.adjust("Keys for"), player.choose("Drop"), player.press(code)
    assert player.view.toast == told
    games = player.start(FRIEND).match.games
    player.press(code)
    assert (games[0].pieces, list(games[1].log), player.app.context.settings.mute) == (1, [], False)


def test_keys_that_were_stored_with_two_uses_are_named_before_the_match(player):
    player.app.context.preferences.change("keys", {"left": {"cw": ("ArrowUp", "KeyM")}})
    player.choose("Versus"), player.adjust("Opponent", -1)
    assert "These keys have two uses: ↑, M." in player.words


def test_a_quad_that_is_undone_is_in_no_figures(player):
    player.start("zen", board=Board.parse("X........./" + "XXXXXXXXX./" * 4), queue="I")
    for _ in range(4):
        player.press("ArrowUp", *["ArrowRight"] * 5, "Space", "KeyU")
    player.press("Escape"), player.choose("End the game")
    assert (figures(player)[0]["Quads"], player.app.context.history.mend().fours) == ("0", 0)


@pytest.mark.parametrize("size", [(1280, 720), (390, 844)])
def test_a_replay_of_eight_shows_them_all_and_one_can_be_taken_over_and_continued(tmp_path, size):
    match, player = Match(players=8, seed=1), Player(tmp_path, size=size)
    for number in range(8):
        match.advance(200_000), match.apply(number, lambda game: taps(game, "left right hard_drop*4"))
    match.tap(0, Action.LEFT)
    (tmp_path / "eight.json").write_text(match.dumps())
    player.app.open_files([tmp_path / "eight.json"]), player.wait(3000), player.stage.frame()
    assert sum(isinstance(op, Text) and op.text.startswith("Player") for op in player.stage.scene.ops) == 8
    assert str(Display(player.app, 0).paint((120, 40))).count("Player") == 8
    player.choose("More", "Review", "Player 5"), player.wait(1), player.choose("Retry from here")
    player.wait(3000), player.press("Space"), player.app.close()
    later = Player(tmp_path, player.app.context.store)
    later.choose("Continue", "Resume")
    assert (later.game.board, later.view.fields[0].caption) == (later.view.fields[0].board, "You  ○○○")


def test_looking_changes_nothing(player):
    player.start(), player.press("Space")
    assert player.app.view() == player.app.view() and "drop" in player.app.frame().sounds
    assert not player.app.frame().sounds
