"""All that the first release stored opens whole."""

import json
import shutil
from contextlib import closing

import pytest
from helpers import DATA
from player import Player

from fangkuai.storage import autosave
from fangkuai.storage.sqlite.database import Database

FINISHED = [
    ("marathon", True, 734, 21),
    ("marathon", True, 1952, 38),
    ("narrow", True, 216, 13),
    ("nes", True, 104, 11),
    ("sprint", True, 9816, 101),
    ("versus", False, 652, 36),
    ("versus", False, 1986, 50),
]


@pytest.fixture
def player(tmp_path):
    shutil.copytree(DATA / "version-1-storage" / "computer", tmp_path, dirs_exist_ok=True)
    with closing(Database(tmp_path / "fangkuai.db")) as store:
        yield Player(tmp_path, store)


def assert_whole(player):
    app = player.app
    assert sorted((r.mode, r.ranked, r.score, r.stats.pieces) for r in player.records) == FINISHED
    for record in player.records:
        rounds = [
            [replay.verify() for replay in each.replays]
            for each in app.context.history.recording(record).rounds
        ]
        assert sum(games[0].score for games in rounds) == record.score
    assert (app.context.history.mend().games, len(app.context.history.tables())) == (7, 6)
    assert app.context.history.best_at(app.context.modes["marathon"]).score == 1952
    chosen = app.context.settings
    assert (chosen.name, chosen.das_ms, chosen.theme, app.context.keys.key_for("hard_drop")) == (
        "小明",
        80,
        "light",
        "Q",
    )
    assert (app.context.modes["narrow"].width, app.theming.strip[0].tiles) == (6, 3)
    unfinished = {}
    for head in autosave.saved_games(app.context.store):
        session = autosave.open_save(app.context.store, head.facts.id)[1]
        games = [replay.verify() for each in session.match.recording().rounds for replay in each.replays]
        unfinished[head.mode] = (len(games), session.game.pieces, session.game.incoming)
    assert unfinished == {"zen": (1, 59, 0), "versus": (4, 3, 17), "narrow": (1, 1, 0)}
    assert player.messages() == []


def test_its_database_opens_whole(player):
    assert_whole(player)


def test_it_passes_whole_through_an_export(player, tmp_path):
    player.export(tmp_path / "all.json")
    elsewhere = Player(tmp_path / "elsewhere")
    elsewhere.import_(tmp_path / "all.json")
    assert_whole(elsewhere)


@pytest.mark.parametrize("labels", [["Zen"], ["Versus"], ["Your modes", "Narrow"]])
def test_its_unfinished_games_play_on_to_a_replay_that_verifies(player, labels):
    player.choose(*labels, "Continue", "Resume"), player.wait(1300), player.press("Space"), player.wait(3000)
    player.press("Escape"), player.choose("End the game", "End the game")
    recording = player.app.context.history.recording(player.app.screen.record)
    assert all(replay.verify().pieces for each in recording.rounds for replay in each.replays)
    assert len(autosave.saved_games(player.app.context.store)) == 2


@pytest.mark.parametrize("as_an_editor_saves_it", [False, True])
def test_its_export_opens_whole(tmp_path, as_an_editor_saves_it):
    text = (DATA / "version-1" / "export.json").read_text(encoding="utf-8")
    if as_an_editor_saves_it:
        text = "\ufeff" + json.dumps(json.loads(text), indent=2, sort_keys=True, ensure_ascii=False)
    (tmp_path / "all.json").write_text(text, encoding="utf-8", newline="\r\n")
    player = Player(tmp_path)
    assert "Games: 1. Unfinished: 1. Files: 1." in player.import_(tmp_path / "all.json")
    [record] = player.records
    assert (record.name, player.app.context.settings.das_ms, player.app.context.modes["narrow"].width) == (
        "小明",
        80,
        6,
    )
    assert len(player.app.context.history.recording(record).rounds) == 3
    player.choose("Continue")
    assert (player.game.rules.name, player.game.pieces) == ("sprint", 3)
