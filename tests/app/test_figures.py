"""What is ranked, and what the figures and charts say."""

import csv
import io
import shutil
from contextlib import closing
from dataclasses import replace

import pytest
from helpers import DATA
from player import Player

from fangkuai import Board, Game, Rules
from fangkuai.app.navigation import Begin
from fangkuai.app.view import Leaderboard, Tiles
from fangkuai.formats import documents
from fangkuai.frontends.terminal.display import Display
from fangkuai.match.participants import Participant
from fangkuai.render.pixels.ops import Text
from fangkuai.storage.session import Session
from fangkuai.storage.sqlite.database import Database

WELL = Board.parse("X........./" + "XXXXXXXXX./" * 4)
QUAD = ("ArrowUp", *["ArrowRight"] * 5, "Space")


def block(player, kind):
    return next((each for each in player.view.page.body if isinstance(each, kind)), None)


def tiles(player):
    return {stat.label: stat for stat in block(player, Tiles).stats}


def drawn(player):
    player.stage.frame()
    return [op.text for op in player.stage.scene.ops if isinstance(op, Text)]


def end(player):
    player.press("Escape"), player.choose("End the game")
    if player.screen == "Confirm":
        player.choose("End the game")


def four_lines(player, pause):
    """Ten Os, with a pause before each."""
    player.start(Rules.load("sprint").replace(goal_lines=4), queue="O" * 10)
    for shift in (-4, -2, 0, 2, 4) * 2:
        player.wait(pause), player.press(*["ArrowLeft" if shift < 0 else "ArrowRight"] * abs(shift), "Space")
    player.wait(3000)


def test_a_game_with_a_chosen_seed_is_not_ranked_even_after_a_retry(player):
    game = Game(seed=7)
    player.app.follow(Begin(Session.begin(game.rules, game.setup, Participant(), fixed_seed=True)))
    player.press("KeyR"), player.lose()
    assert player.view.page.badge[0] == "Not ranked" and "chosen seed" in player.words


def test_a_game_in_which_nothing_was_placed_is_not_kept(player):
    player.start(), player.wait(3000), player.press("ArrowLeft"), end(player)
    assert (player.records, player.labels[0]) == ([], "Play") and "not kept" in player.view.toast


def test_an_untouched_game_is_no_best_and_has_no_finesse(player):
    player.start(), player.wait(400_000)
    assert (player.view.page.title, player.view.page.badge[0]) == ("0", "No. 1 of 1")
    assert "Finesse" not in tiles(player) and tiles(player)["Keys / piece"].value == "0.0"
    assert "best" not in player.heard
    player.choose("Menu")
    assert player.view.page.items[1].value == "Speeds up"


def test_keys_a_piece_counts_every_press_and_no_repeat(player):
    player.start(), player.press(*["ArrowLeft"] * 3, "KeyC")
    for _ in range(9):
        player.app.key("ArrowDown", True), player.wait(30)
    player.app.key("ArrowDown", False), player.press("Space"), end(player)
    assert tiles(player)["Keys / piece"].value == "6.0"


def test_results_under_edited_rules_are_ranked_apart_but_a_new_colour_changes_nothing(player, tmp_path):
    (tmp_path / "modes").mkdir()
    badges = []
    for edit in ("", 'title = "Mine"\nlook = { glow = "#123456" }', "hard_drop_score = 900"):
        (tmp_path / "modes" / "mine.toml").write_text(f'extends = "marathon"\n{edit}')
        player.app.context.reload(), player.start(player.app.context.modes["mine"]), player.lose()
        badges.append(player.view.page.badge[0])
    assert badges == ["New best", "No. 2 of 2", "New best"]
    player.choose("Menu", "Records")
    names = {player.labels[0], (player.press("ArrowRight"), player.labels[0])[1]}
    assert names == {"mine", "Mine · Earlier rules"}


def test_the_first_releases_records_still_count_as_the_best(tmp_path):
    shutil.copytree(DATA / "version-1-storage" / "computer", tmp_path, dirs_exist_ok=True)
    with closing(Database(tmp_path / "fangkuai.db")) as store:
        context = Player(tmp_path, store).app.context
        assert [context.history.best_at(context.modes[name]).score for name in ("sprint", "narrow")] == [
            9816,
            216,
        ]
        assert context.history.best_at(Rules.load("sprint", lines=20)) is None


def test_an_old_mode_of_the_players_that_was_called_master_keeps_its_records_apart(player, tmp_path):
    text = (DATA / "version-1" / "export.json").read_text(encoding="utf-8")
    mode = documents.from_json(text)["games"][0]["record"]["mode"]
    (tmp_path / "old.json").write_text(text.replace(f'"mode":"{mode}"', '"mode":"master"'), encoding="utf-8")
    player.import_(tmp_path / "old.json")
    assert [record.mode for record in player.records] == ["my-master"]


@pytest.mark.parametrize(("mode", "has_level"), [("arm", False), ("zengl", False), ("nes", True)])
def test_only_a_mode_with_levels_shows_one(player, mode, has_level):
    player.start(mode), player.lose()
    assert any("level" in text.lower() for text in drawn(player)) == has_level


@pytest.mark.parametrize(
    ("mode", "labels"),
    [("symbian", {"LINES"}), ("nes", {"QUAD RATE", "SINCE I"}), ("versus", {"ATTACK / MIN", "PIECES / S"})],
)
@pytest.mark.parametrize("size", [(390, 844), (844, 390), (1280, 720), (320, 568)])
def test_a_modes_own_figures_show_at_every_size(tmp_path, mode, labels, size):
    player = Player(tmp_path, size=size, touch=size[0] < 1000)
    player.start(mode)
    assert labels <= set(drawn(player))
    assert all(label in str(Display(player.app, 0).paint((80, 24))) for label in labels)


def test_nes_counts_its_quads_and_the_wait_for_an_i(player):
    player.start("nes", board=WELL, queue="IOOO"), player.press(*QUAD)
    while player.game.pieces < 3:
        player.press("ArrowDown"), player.wait(40)
    assert [stat.value for stat in player.view.fields[0].panels.minor[:2]] == ["100%", "2"]


def test_results_open_on_this_games_splits_and_each_figure_shows_its_change(player):
    four_lines(player, 400)
    assert block(player, Leaderboard).tabs is None and not any(stat.change for stat in tiles(player).values())
    four_lines(player, 200)
    bars = block(player, Leaderboard).graph.bars
    assert [(bar.value, bar.change[0]) for bar in bars[::2]] == [("1.0 s", "−1.0")] * 2
    assert (tiles(player)["Pieces / s"].change, player.view.page.badge[0]) == (
        ("▲ 2.50", "good"),
        "New best, by 2.00 s",
    )
    player.click("LAST 2 GAMES")
    assert len(block(player, Leaderboard).graph.points) == 2
    player.press("ArrowDown", "Enter")
    assert player.screen == "Play"


def test_a_score_is_charted_over_time_in_few_points_and_never_as_one_dot(player):
    player.start(), player.press("Space"), end(player)
    assert block(player, Leaderboard).graph is None
    player.start(Rules.load("marathon").replace(top_out="sweep"))
    for _ in range(200):
        player.press("Space"), player.wait(900)
    end(player)
    points = block(player, Leaderboard).graph.points
    assert 12 < len(points) < 27 and list(points) == sorted(points) and points[-1][0] == 1
    four_lines(player, 100), four_lines(player, 200)
    assert player.view.page.badge[0] == "No. 2 of 2, 1.00 s behind the best"


def test_records_chart_four_figures_over_any_number_of_games(player):
    player.start(), player.lose()
    [first], context = player.records, player.app.context
    later = (replace(first, id=f"{n:016x}", date=first.date + n, score=n) for n in range(1, 450))
    context.store.write(context.history.additions((record, None) for record in later))
    player.choose("Menu", "Records")
    assert block(player, Leaderboard).tabs.tabs == ("Score", "Pieces / s", "Keys / piece", "Finesse")
    seen = []
    for _ in range(4):
        seen.append((player.view.page.items[2].value, len(block(player, Leaderboard).graph.points)))
        player.adjust("Games in the chart")
    assert seen == [("Last 30", 30), ("Last 100", 100), ("Last 300", 100), ("All 450", 90)]
    player.click("FINESSE")
    assert block(player, Leaderboard).graph.ticks[-1] == "100%"


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("mode", ["marathon", "versus"])
def test_results_fit_a_phone_held_sideways(tmp_path, mode, language):
    player = Player(tmp_path, size=(844, 390), language=language)
    for seed in range(6):
        player.start(mode, seed=seed), player.wait(2500), player.lose()
    player.app.use("touch")
    scene = player.stage.scene
    assert scene.measure(scene.style(player.app.theming), player.view).overflow == 0


def test_scores_as_csv_keep_names_as_text(run, tmp_path):
    names = ['=1+1,"x"', "007", "小明", "@a", "true"]
    with closing(Database(tmp_path / "fangkuai.db")) as store:
        player = Player(tmp_path, store)
        for name in [*names, ""]:
            player.app.context.preferences.change("name", name), player.start(), player.lose()
    rows = list(csv.DictReader(io.StringIO(run("scores --csv").removeprefix("\ufeff"))))
    assert [row["name"] for row in rows] == ['\'=1+1,"x"', "'007", "小明", "'@a", "'true", ""]
    assert (rows[0]["rank"], rows[0]["mode"], rows[0]["keys_per_piece"]) == ("1", "marathon", "1.00")


def test_an_option_on_a_mode_with_none_says_so(run):
    assert "ultra has no option 'lines'; it has no options at all" in run(
        "bot ultra --option lines=20", status=1
    )


def test_an_even_pace_is_a_flat_line(player):
    player.start(Rules.load("sprint").replace(top_out="sweep"))
    for _ in range(40):
        player.wait(450), player.press("Space")
    end(player)
    heights = [up for _across, up in block(player, Leaderboard).graph.points]
    assert max(heights) - min(heights) < 0.02


def test_failed_and_untouched_games_are_in_no_mean_and_crowd_out_no_chart(player):
    four_lines(player, 400), four_lines(player, 400)
    for _ in range(31):
        player.start(Rules.load("sprint").replace(goal_lines=4)), player.lose()
    player.choose("Menu", "Records")
    assert len(block(player, Leaderboard).graph.points) == 2
    assert (player.labels[-1], player.view.page.items[-1].value[:12]) == ("0 rows", "Not finished")
    four_lines(player, 200)
    assert tiles(player)["Pieces / s"].change == ("▲ 2.50", "good")
    player.start(), player.lose(), player.start(), player.wait(400_000), player.start(), player.lose()
    assert not any(stat.change for stat in tiles(player).values())


def test_records_open_on_the_latest_game_and_their_arrows_stay_under_the_mouse(player):
    for mode in ("marathon", "marathon", "nes", Rules.load("sprint", lines=20)):
        player.start(mode), player.lose()
    player.choose("Menu", "Records"), player.wait(600), player.stage.frame()
    arrow = next(target.box for target in player.stage.scene.targets if target.step == 1)
    seen = []
    for _ in range(3):
        seen.append(player.labels[0]), player.tap(arrow.x + 9, arrow.y + 9, finger=False)
    assert seen == ["Sprint · 20 lines", "NES", "Marathon"]
