"""Settings, key bindings, skins and languages."""

import json
import time

import pytest
from helpers import left
from PIL import Image
from player import Player

from fangkuai import Rules
from fangkuai.app.navigation import GoHome
from fangkuai.render.pixels.ops import Picture, Stamp


def test_settings_are_saved_as_they_change(player, tmp_path):
    player.choose("Settings", "Handling")
    player.adjust("Repeat delay (DAS)", -1), player.press("KeyM")
    later = Player(tmp_path, player.app.context.store)
    assert (later.app.context.settings.das_ms, later.app.frame().volumes) == (159, (0, 0))


def test_a_file_from_before_or_after_a_setting_existed_opens_and_keeps_what_it_has(player, tmp_path):
    store = player.app.context.store
    store.write({"settings": '{"format":"fangkuai-settings","version":1,"arr_ms":0,"later":7}'})
    later = Player(tmp_path, store)
    later.app.context.preferences.change("grid", False)
    assert (later.app.context.settings.arr_ms, later.app.context.settings.das_ms, later.view.toast) == (
        0,
        160,
        "",
    )
    assert json.loads(store.get("settings"))["later"] == 7


def test_a_value_that_this_version_lacks_is_kept_and_does_not_cost_the_others(player, tmp_path):
    player.app.context.store.write(
        {"settings": '{"format":"fangkuai-settings","version":1,"arr_ms":0,"theme":"pink"}'}
    )
    later = Player(tmp_path, player.app.context.store)
    assert (later.app.context.settings.arr_ms, later.app.context.settings.theme) == (0, "dark")
    later.app.context.preferences.change("grid", False)
    assert json.loads(later.app.context.store.get("settings"))["theme"] == "pink"


def test_the_test_board_follows_the_handling(player):
    player.app.context.preferences.change("das_ms", 50), player.app.context.preferences.change("arr_ms", 0)
    player.choose("Settings", "Handling", "Test them")
    player.app.key("ArrowLeft", True), player.wait(50)
    assert player.view.fields[0].piece.x == 0
    player.press("Escape")
    assert player.labels[0] == "Test them"


def test_a_change_of_handling_reaches_a_paused_game_and_its_replay(player):
    player.start(queue="O"), player.press("Escape")
    player.app.context.preferences.change("das_ms", 10), player.app.context.preferences.change("arr_ms", 0)
    player.press("Escape"), player.wait(1200), player.app.key("ArrowLeft", True), player.wait(10)
    assert left(player.game) == 0
    player.lose()
    assert player.app.context.history.recording(player.app.screen.record).rounds[0].replays[0].verify().over


def test_keys_are_bound_by_position_and_shown_by_their_local_label(player):
    player.host.labels["KeyQ"] = "a"
    player.choose("Settings", "Keys", "Drop"), player.press("KeyQ")
    player.choose("Hold"), player.press("Space")
    values = {item.label: item.value for item in player.view.page.items}
    assert (values["Drop"], values["Hold"]) == ("A", "Space / C / Shift")
    player.start(), player.press("KeyQ", "Space")
    assert player.game.pieces == 1 and player.game.held


def test_the_whole_game_can_be_reached_by_gamepad_and_by_mouse(player):
    player.press("PadUp", "PadRight", "PadA", pad=0)
    assert player.screen == "SettingsHome"
    player.press("PadB", pad=0)
    player.click("Sprint"), player.click("Play"), player.wait(1300)
    player.press("PadStart", pad=0), player.click("Menu")
    assert player.labels[0] == "Continue"


@pytest.mark.parametrize(
    ("locale", "word"),
    [("zh_CN.UTF-8", "开始游戏"), ("zh-Hans", "开始游戏"), ("fr_FR", "Play"), ("C", "Play")],
)
def test_the_language_follows_the_system(player, tmp_path, locale, word):
    assert Player(tmp_path, language=locale).labels[0] == word


def pictures(ops):
    for op in ops:
        yield from pictures(op.sprite.ops) if isinstance(op, Stamp) else [op] * isinstance(op, Picture)


@pytest.mark.parametrize("name", ["strip.bmp", "Strip.PNG"])
def test_a_strip_of_tiles_dresses_any_mode(player, tmp_path, name):
    Image.new("RGB", (150, 30), "red").save(tmp_path / name)
    player.app.open_files([tmp_path / name])
    player.start(), player.stage.frame()
    assert len({op.left for op in pictures(player.stage.scene.ops)}) > 2
    player.app.context.preferences.change("skin", f"{name} #2"), player.stage.frame()
    assert {op.left for op in pictures(player.stage.scene.ops)} == {30}


@pytest.mark.parametrize(("size", "message"), [((100, 30), "100×30"), (None, "not a PNG or BMP")])
def test_a_bad_picture_in_the_folder_has_its_fault_listed_and_leaves_the_default_tiles(
    player, tmp_path, size, message
):
    (tmp_path / "skins").mkdir()
    path = tmp_path / "skins" / "bad.png"
    Image.new("RGB", size).save(path) if size else path.write_text("no picture")
    player.app.context.preferences.change("skin", "bad.png"), player.start(), player.stage.frame()
    assert (
        not list(pictures(player.stage.scene.ops))
        and not Player(tmp_path, player.app.context.store).view.toast
    )
    player.app.follow(GoHome()), player.choose("Settings", "Your files")
    assert message in player.view.page.items[0].detail


def test_a_players_mode_shows_in_the_menu_and_a_broken_one_does_not_stop_it(tmp_path):
    (tmp_path / "modes").mkdir()
    (tmp_path / "modes" / "narrow.toml").write_text('extends = "marathon"\ntitle = "{Narrow}"\nwidth = 6')
    (tmp_path / "modes" / "broken.toml").write_text("widht = 6")
    player = Player(tmp_path)
    player.choose("Your modes")
    assert player.words.startswith("broken.toml: widht")
    player.choose("{Narrow}", "Play")
    assert player.game.board.width == 6


def test_no_rebinding_takes_a_key_from_the_menus(player):
    player.app.context.preferences.change(
        "keys", {"solo": {"retry": ("Enter",), "mute": ("Escape",), "pause": ("KeyP",)}}
    )
    session = player.start()
    (
        player.press("KeyP"),
        player.choose("Help"),
        player.press("Escape"),
        player.app.screen.point(0),
        player.press("Enter"),
    )
    assert (player.screen, player.game, player.app.context.settings.mute) == ("Play", session.game, False)


def test_a_players_mode_may_come_first_in_the_menu(tmp_path):
    (tmp_path / "modes").mkdir()
    (tmp_path / "modes" / "a.toml").write_text('extends = "marathon"\nwidth = 6\nmenu = "main"\norder = 0')
    player = Player(tmp_path)
    player.choose("Settings", "Handling")
    assert player.view.fields[0].board.width == 10


def test_a_dropped_rule_file_is_added_only_if_it_works_where_it_will_be(player, tmp_path):
    (tmp_path / "base.toml").write_text('extends = "sprint"')
    (tmp_path / "child.toml").write_text('extends = "base"')
    player.app.open_files([tmp_path / "child.toml"])
    assert "no mode or file is called 'base'" in player.view.toast and not list(tmp_path.glob("modes/*"))
    for name in ("base.toml", "child.toml"):
        player.app.open_files([tmp_path / name])
    assert player.app.context.modes["child"].goal_lines == 40


def test_an_unfinished_game_of_a_mode_that_is_in_no_menu_stays_within_reach(player):
    for rules in (Rules.load("marathon").replace(name="gone", title="Gone"), "sprint"):
        player.start(rules), player.press("Space"), time.sleep(0.002)
    player.app.follow(GoHome())
    assert [item.detail[:4] for item in player.view.page.items[:2]] == ["Spri", "Gone"]


def test_rule_files_are_read_again_when_they_change(player, tmp_path):
    (tmp_path / "modes").mkdir()
    (tmp_path / "modes" / "new.toml").write_text("widht = 6")
    player.app.follow(GoHome()), player.choose("Your modes")
    assert "did you mean 'width'" in player.view.page.body[0].text
    (tmp_path / "modes" / "newer.toml").write_text('extends = "zen"')
    player.app.follow(GoHome()), player.choose("Your modes")
    assert player.labels == ["newer"]
