"""A backup is safe, and restores."""

import io
import json
import random
import shutil
import sqlite3
import tracemalloc
from contextlib import closing
from dataclasses import replace

import pytest
from helpers import DATA
from PIL import Image
from player import Player

from fangkuai import FangkuaiError
from fangkuai.app.navigation import GoHome
from fangkuai.formats import documents, stream
from fangkuai.schema import decode
from fangkuai.storage import autosave
from fangkuai.storage.history import History, Record
from fangkuai.storage.sqlite.database import Database

PAGE = 4096


@pytest.fixture
def home(tmp_path, run):
    """A computer with games and files, and a full backup of them in all.json."""
    shutil.copytree(DATA / "version-1-storage" / "computer", tmp_path, dirs_exist_ok=True)
    run("export all.json")
    return tmp_path


@pytest.fixture
def here(tmp_path):
    return Player(tmp_path / "here")


@pytest.fixture
def there(tmp_path):
    return Player(tmp_path / "there")


@pytest.fixture
def carry(tmp_path):
    def carry(source, target):
        source.app.follow(GoHome()), source.export(tmp_path / "carried.json")
        summary = target.import_(tmp_path / "carried.json")
        target.app.follow(GoHome())
        return summary

    return carry


def sql(home, statement):
    with closing(sqlite3.connect(home / "fangkuai.db")) as connection, connection:
        connection.execute(statement)


def zero(path, page):
    with path.open("r+b") as file:
        file.seek(page * PAGE), file.write(bytes(PAGE))


def first(prefix):
    return f"key = (SELECT min(key) FROM texts WHERE key LIKE '{prefix}%')"


HARMS = {
    "damaged": lambda home: zero(home / "fangkuai.db", 0),
    "is damaged": lambda home: zero(home / "fangkuai.db", 5),
    "newer": lambda home: sql(home, "PRAGMA user_version = 2"),
    "cannot read": lambda home: ((home / "fangkuai.db").unlink(), (home / "fangkuai.db").mkdir()),
    "missing here": lambda home: (home / "fangkuai.db").write_bytes(b""),
    "the record of game": lambda home: sql(home, f"UPDATE texts SET value = '{{' WHERE {first('game/')}"),
    "the replay of game": lambda home: sql(home, f"UPDATE texts SET value = 'eJw' WHERE {first('replay/')}"),
    "the unfinished game": lambda home: sql(home, "DELETE FROM texts WHERE key LIKE 'part/%.setup'"),
    "the settings": lambda home: sql(home, "UPDATE texts SET value = '{' WHERE key = 'settings'"),
    "from a newer Fangkuai": lambda home: sql(
        home,
        f"""UPDATE texts SET value = replace(value, '"version":1', '"version":99') WHERE {first("game/")}""",
    ),
}


@pytest.mark.parametrize("cause", HARMS)
def test_an_export_that_cannot_read_everything_says_so_and_never_replaces_the_backup(home, run, cause):
    backup = (home / "all.json").read_bytes()
    HARMS[cause](home)
    assert cause in run("export all.json", status=1)
    run("export all.json", status=1)  # As a nightly job would, now that the damage has been set aside.
    assert (home / "all.json").read_bytes() == backup and not list(home.glob(".*"))


def test_after_damage_an_export_goes_to_a_new_file_and_after_an_import_to_the_old_one(home, run):
    HARMS["the record of game"](home), run("scores --top 99")
    assert "Games: 6" in run("export new.json") and "set aside earlier" in run("export new.json")
    assert "Games: 1." in run("import all.json") and "Games: 7" in run("export all.json")


def games_in(export):
    return [(decode(Record, game["record"]), game["replay"]) for game in export["games"]]


def saves_in(export):
    return [
        (tail["position"], tail["inputs"]) for save in export["saves"] for tail in save["head"]["players"]
    ]


def test_a_backup_is_spared_when_the_database_was_lost_and_play_went_on(home, run):
    (home / "fangkuai.db").unlink()
    with closing(Database(home / "fangkuai.db")) as store:
        player = Player(home, store)
        player.start(), player.lose()
    assert "missing here (7)" in run("export all.json", status=1)


def test_a_backup_is_replaced_when_a_game_was_deleted_but_not_when_it_is_newer(home, run):
    with closing(Database(home / "fangkuai.db")) as store:
        History(store).delete(next(History(store).all()))
    assert "Games: 6" in run("export all.json")
    (home / "all.json").write_text('{"format": "fangkuai-export", "version": 99}')
    assert "newer Fangkuai" in run("export all.json", status=1)


def test_a_damaged_head_of_an_unfinished_game_does_not_hold_back_the_rest(home, here):
    data = json.loads((home / "all.json").read_bytes())
    data["saves"][0]["head"]["round"] = "x"
    (home / "all.json").write_text(json.dumps(data))
    summary = here.import_(home / "all.json")
    assert "Games: 7. Unfinished: 2." in summary and "damaged in the file: 1." in summary


def test_with_any_page_zeroed_an_import_restores_every_game_rank_and_replay(home, run):
    path = home / "fangkuai.db"
    sound, scores, backup = (
        path.read_bytes(),
        run("scores --json"),
        json.loads((home / "all.json").read_bytes()),
    )
    for page in range(len(sound) // PAGE):
        for old in home.glob("fangkuai*.db*"):
            old.unlink()
        path.write_bytes(sound), zero(path, page)
        run("import all.json"), run("export again.json")
        again = json.loads((home / "again.json").read_bytes())
        assert run("scores --json") == scores, page
        assert (games_in(again), again["settings"]) == (games_in(backup), backup["settings"])
        assert saves_in(again) == saves_in(backup)


@pytest.mark.parametrize("stored_as_it_was", [False, True])
def test_a_good_replay_takes_the_place_of_a_cut_one(here, there, tmp_path, stored_as_it_was):
    there.start(), there.lose(), there.export(tmp_path / "good.json")
    data = json.loads((tmp_path / "good.json").read_bytes())
    data["games"][0]["replay"] = cut = data["games"][0]["replay"][:200]
    (tmp_path / "cut.json").write_text(json.dumps(data))
    assert "replay is missing or damaged in the file: 1" in here.import_(tmp_path / "cut.json")
    if stored_as_it_was:  # By the first release.
        here.app.context.store.write({f"replay/{here.records[0].id}": cut})
    assert "Replays restored: 1" in here.import_(tmp_path / "good.json")
    assert here.import_(tmp_path / "cut.json").endswith("Here already: 1.")
    assert here.app.context.history.recording(*here.records).rounds[0].replays[0].verify().over


def test_a_damaged_unfinished_game_does_not_hold_back_the_rest(home, here):
    data = json.loads((home / "all.json").read_bytes())
    data["saves"][0]["parts"] = {}
    (home / "all.json").write_text(json.dumps(data))
    summary = here.import_(home / "all.json")
    assert "Games: 7. Unfinished: 2." in summary and "damaged in the file: 1" in summary


def test_an_export_that_is_cut_short_adds_nothing(home, here):
    whole = (home / "all.json").read_bytes()
    for length in range(50, len(whole) - 1, 997):
        (home / "cut.json").write_bytes(whole[:length])
        with pytest.raises(FangkuaiError, match="cut short"):
            here.import_(home / "cut.json")
    assert here.app.context.store.scan("") == here.host.files.names() == []


def test_values_are_read_the_same_wherever_the_chunks_end(monkeypatch):
    items = [1.5e300, -12345678901234567890, 'a"\\😀' * 9, None, True, [[], {"k": [False]}], "", 7]
    for chunk in range(1, 40):
        monkeypatch.setattr(stream, "CHUNK", chunk)
        assert list(stream.Stream(io.BytesIO(json.dumps(items, indent=chunk % 3).encode())).items()) == items


def test_both_ways_take_flat_memory_and_an_export_may_be_larger_than_any_document(home, run, monkeypatch):
    with closing(Database(home / "fangkuai.db")) as store:
        history, replay = History(store), documents.pack(random.Random(1).randbytes(25_000).hex())
        [record, *_] = history.all()
        store.write(history.additions((replace(record, id=f"{n:016x}"), replay) for n in range(1000)))
    monkeypatch.setattr(documents, "LARGEST", 2**20)
    tracemalloc.start()
    run("export all.json")
    monkeypatch.setenv("FANGKUAI_HOME", str(home / "elsewhere"))
    assert "Games: 1007" in run("import all.json")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000 < (home / "all.json").stat().st_size / 3


def test_importing_merges_and_twice_adds_nothing(here, there, carry):
    for player, das in ((here, 100), (there, 50)):
        player.app.context.preferences.change("das_ms", das)
        player.start(), player.lose()
    there.app.context.preferences.change("arr_ms", 0)
    there.start("zen"), there.press("Space")
    assert carry(there, here) == (
        "Added. Games: 1. Unfinished: 1. Files: 0. Settings taken: 1. "
        "Kept as you have them here: Repeat delay (DAS)."
    )
    here.choose("Continue")
    assert carry(there, here).startswith("Added. Games: 0. Unfinished: 0. Files: 0. Here already: 2. Kept")
    assert (
        here.app.context.history.mend().games,
        here.app.context.settings.das_ms,
        here.app.context.settings.arr_ms,
    ) == (2, 100, 0)


def rebind(player, label, code):
    player.app.follow(GoHome()), player.choose("Settings", "Keys", label), player.press(code)


def test_keys_merge_command_by_command(here, there, carry):
    rebind(here, "Drop", "KeyQ"), rebind(here, "Hint", "KeyJ")
    rebind(there, "Hold", "KeyV"), rebind(there, "Undo", "KeyQ"), rebind(there, "Hint", "KeyK")
    there.app.context.preferences.change(
        "keys", there.app.context.settings.keys | {"pad": {"hold": ("PadRS",)}}
    )
    assert "Kept as you have them here: Keys." in carry(there, here)
    assert [here.app.context.keys.key_for(command) for command in ("hard_drop", "hint", "hold", "undo")] == [
        "Q",
        "J",
        "V",
        "U",
    ]
    assert here.app.context.keys.key_for("hold", "pad") == "RS"


def put(player, name, text):
    player.host.files.put(name, text.encode())


@pytest.mark.parametrize("name", ["ultra 3:00", "x" * 150, ".hidden", "a\\b"])
def test_a_mode_travels_whatever_it_is_called(here, there, carry, name):
    put(there, f"modes/{name}.toml", 'extends = "ultra"'), put(there, "modes/notes.txt", "")
    assert "cannot use them: modes/notes.txt" in there.export(there.host.downloads / "all.json")
    assert "Files: 1" in carry(there, here) and here.app.context.modes[name].goal_seconds == 120


def test_a_different_file_whose_name_is_taken_comes_in_beside_it_with_its_children(here, there, carry):
    (
        put(here, "modes/Base.toml", 'extends = "zen"\nwidth = 6'),
        put(there, "modes/base.toml", 'extends = "zen"\nwidth = 7'),
    )
    for player, color in ((here, "red"), (there, "blue")):
        put(player, "modes/a-child.toml", "Extends = 'base'  # beside it")
        (
            put(player, "skins/tiles.png", ""),
            Image.new("RGB", (9, 9), color).save(player.host.files.folder / "skins/tiles.png"),
        )
    there.app.context.preferences.change("skin", "tiles.png #1")
    assert "modes/base.toml came in as modes/base-2.toml." in carry(there, here)
    assert "Files: 0" in carry(there, here)
    assert {mode.name: mode.width for mode in here.app.context.modes.listed("custom")} == {
        "base": 6,
        "a-child": 6,
        "base-2": 7,
        "a-child-2": 7,
    }
    assert here.app.context.settings.skin == "tiles-2.png #1"


@pytest.mark.parametrize("name", ["../x.toml", "modes/../../x.toml", "/x.toml", "modes/x.py", "modes/.toml"])
def test_an_export_can_only_add_rule_files_and_skins(home, here, name):
    (home / "all.json").write_text(
        json.dumps(json.loads((home / "all.json").read_bytes()) | {"files": {name: ""}})
    )
    with pytest.raises(FangkuaiError, match="a rule file in modes/"):
        here.import_(home / "all.json")


def play_on(player, *keys):
    player.choose("Continue", "Resume"), player.wait(1500), player.press(*keys)


def unfinished(player):
    return sorted(head.players[0].figures.pieces for head in autosave.saved_games(player.app.context.store))


def test_a_game_that_went_on_elsewhere_is_still_one_game(here, there, carry, tmp_path):
    here.start(), here.press("Space"), carry(here, there)
    old = shutil.copy(tmp_path / "carried.json", tmp_path / "old.json")
    play_on(there, "Space")
    assert "now go further: 1" in carry(there, here) and unfinished(here) == [2]
    play_on(there), there.lose()
    assert "turned out to be finished: 1" in carry(there, here)
    here.import_(old)
    assert (here.labels[0], len(here.records)) == ("Play", 1)


def test_a_game_that_went_two_ways_keeps_both_however_often_it_is_carried(here, there, carry):
    here.start(), here.press("Space"), carry(here, there)
    play_on(here, "ArrowLeft", "Space"), play_on(there, "Space", "Space")
    assert "both kept: 1" in carry(there, here)
    carry(here, there), carry(there, here)
    assert unfinished(here) == unfinished(there) == [2, 3]


@pytest.mark.parametrize("finished_here", [False, True])
def test_a_game_that_ended_one_way_there_keeps_its_other_way_here(here, there, carry, finished_here):
    here.start(), here.press("Space"), carry(here, there)
    play_on(there), there.lose(), play_on(here, "ArrowLeft", "Space")
    if finished_here:
        here.lose()
    for _ in range(2):
        carry(there, here), carry(here, there)
    for player in (here, there):
        assert (len(player.records), unfinished(player)) == ((2, []) if finished_here else (1, [2]))


def test_the_screens_show_progress_and_the_outcome_and_stopping_leaves_no_file(home, here):
    here.app.open_files([home / "all.json"])
    here.app.suspend("focus", True)  # A drop on the window does not give it the focus.
    assert here.labels == ["Working...", "Stop"]
    here.wait(1)
    assert here.words.startswith("Added. Games: 7.") and here.app.context.settings.name == "小明"
    here.press("Enter"), here.choose("Settings", "Export everything")
    here.app.screen.think(), here.press("Escape")
    assert not [path for path in here.host.downloads.iterdir() if path.is_file()]
    here.choose("Export everything"), here.wait(1)
    assert str(*here.host.downloads.glob("*.json")) in here.words and "Games: 7." in here.words


def test_a_game_that_went_two_ways_is_gone_from_continue_once_each_way_has_ended(here, there, carry):
    here.start(), here.press("Space"), carry(here, there)
    play_on(here, "ArrowLeft", "Space"), play_on(there, "ArrowRight", "Space"), carry(there, here)
    there.choose("Continue", "End the game", "End the game"), carry(there, here)
    assert (unfinished(here), len(here.records)) == ([2], 1)
