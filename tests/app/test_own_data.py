"""The player's files and records can be checked, replaced, reached and removed."""

from dataclasses import replace

import pytest
from PIL import Image
from player import Player


@pytest.fixture
def give(player, tmp_path):
    """Open files, each from its text or as a picture of a size."""
    (folder := tmp_path / "picked").mkdir()

    def give(**contents):
        paths = [folder / name.replace("_", ".") for name in contents]
        for path, content in zip(paths, contents.values(), strict=True):
            path.write_text(content) if isinstance(content, str) else Image.new("RGB", content).save(path)
        player.app.open_files(paths)
        return player.messages()

    return give


def narrow(width):
    return f'extends = "marathon"\nwidth = {width}'


def test_a_picture_that_is_refused_is_not_added_or_chosen(player, give):
    [message] = give(odd_png=(100, 37))
    assert "100×37" in message and (player.host.files.names(), player.app.context.settings.skin) == (
        [],
        "mode",
    )
    assert give(photo_jpg=(60, 20)) == ["Cannot open photo.jpg: tiles must be a PNG or BMP picture"]


@pytest.mark.parametrize("name", ["narrow_toml", "Narrow_TOML"])
def test_a_file_replaces_one_of_its_name_when_the_player_agrees_and_the_open_list_follows(player, give, name):
    give(narrow_toml=narrow(6)), player.choose("Your modes")
    give(**{name: narrow(7)}), player.choose("Keep it")
    assert player.view.fields[0].board.width == 6
    give(**{name: narrow(7)}), player.choose("Replace")
    assert (player.view.fields[0].board.width, player.host.files.names()) == (7, ["modes/narrow.toml"])
    assert "width" in give(**{name: narrow(1)})[-1] and player.app.context.modes["narrow"].width == 7
    give(other_toml=narrow(5))
    assert player.labels == ["narrow", "other"]


def test_a_replaced_strip_is_the_one_that_shows(player, give):
    give(strip_png=(40, 20)), give(strip_png=(60, 20)), player.choose("Replace")
    assert player.app.theming.strip[0].tiles == 3


def test_a_child_comes_in_together_with_its_parent(player, give):
    assert give(a_toml='extends = "z"', z_toml=narrow(6)) == ["Added a.toml, z.toml"]
    assert player.app.context.modes["a"].width == 6


def test_files_are_removed_after_a_question_that_names_what_depends_on_them(player, give):
    give(a_toml='extends = "z"', z_toml=narrow(6), strip_png=(40, 20))
    player.choose("Settings", "Your files", "z.toml")
    assert "stop working: a.toml" in player.words
    player.choose("Remove", "strip.png", "Remove")
    assert (player.labels, player.app.context.settings.skin, player.app.theming.strip) == (
        ["a.toml", "Back"],
        "mode",
        None,
    )
    assert "no mode or file is called 'z'" in player.view.page.items[0].detail


def test_every_record_can_be_reached_and_deleted(player, tmp_path):
    player.start(), player.lose()
    [first], history = player.records, player.app.context.history
    replay = player.app.context.store.get(f"replay/{first.id}")
    later = [replace(first, id=f"{n:016x}", date=first.date + n, score=100 - n) for n in range(1, 45)]
    player.app.context.store.write(history.additions((record, replay) for record in later))
    player.choose("Menu", "Records")
    seen = []
    for _ in range(3):
        seen += player.labels[5:]
        player.adjust("Page")
    assert seen == [str(record.score) for record in reversed([first, *later])]

    player.adjust("Order"), player.choose("2.  99", "Replay")
    assert player.screen == "Viewer"
    player.press("Escape"), player.choose("Delete"), player.press("Enter")
    assert len(player.records) == 45
    player.choose("Delete", "Delete")
    assert (player.screen, player.labels[6], history.mend().games) == ("Records", "2.  98", 44)
    assert player.app.context.store.count("replay/") == 44


def test_deleting_the_last_record_leaves_an_empty_page(player):
    player.start(), player.lose(), player.choose("Menu", "Records")
    player.choose(player.labels[-1], "Delete", "Delete")
    assert player.words.startswith("Finish a game")


def test_where_storage_may_be_cleared_the_player_is_told_once_there_is_something_to_lose(tmp_path):
    player = Player(tmp_path, ask_to_keep=lambda refused: refused())
    player.start(), player.press("Space")
    assert player.view.toast == ""
    player.lose(settle=0)
    assert "Export everything" in player.view.toast
    assert Player(tmp_path, player.app.context.store, ask_to_keep=lambda refused: refused()).view.toast == ""


def test_keeping_an_old_file_does_not_drop_the_new_ones_that_came_with_its_rival(player, give):
    give(a_toml=narrow(6)), give(a_toml=narrow(7), b_toml=narrow(8)), player.choose("Keep it")
    assert [player.app.context.modes[name].width for name in "ab"] == [6, 8]
