"""The `fangkuai` command."""

import json
import os
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from helpers import MODES, taps
from PIL import Image
from player import Player

from fangkuai import Game, Replay, Rules
from fangkuai.cli import playing
from fangkuai.formats.fumen import write_fumen
from fangkuai.frontends.native import database_path
from fangkuai.storage.sqlite.database import Database


@pytest.fixture
def opened(run, monkeypatch, tmp_path):
    """Run a command that opens the app, with a stand-in for the screen."""

    def opened(line):
        player = Player(tmp_path)
        monkeypatch.setattr(playing, "launch", lambda _, begin: begin(player.app))
        run(line)
        return player

    return opened


def test_modes_lists_them_all_with_the_players_own(run, tmp_path):
    (tmp_path / "modes").mkdir()
    (tmp_path / "modes" / "narrow.toml").write_text('extends = "marathon"\nwidth = 6')
    assert {mode["name"] for mode in json.loads(run("modes --json"))} == {*MODES, "narrow"}
    assert "[10x12] 15x18" in run("modes")
    assert json.loads(run("bot Narrow --pieces 3 --json"))["mode"] == "narrow"


def test_play_takes_a_seed_a_level_and_options_and_a_retry_keeps_them(opened):
    player = opened("play skyblue --seed 7 --level 5 --option board=15x18")
    player.press("KeyR")
    assert (player.game.setup.seed, player.game.level, player.game.board.width) == (7, 5, 15)


def test_play_starts_from_a_fumen_link(opened):
    game = Game(seed=1)
    taps(game, "hard_drop left*3 hard_drop")
    assert opened(f"play zen --fumen https://example.org/?{write_fumen(game.board)}").game.board == game.board


def test_the_bots_game_is_saved_verified_reviewed_and_filmed(run, tmp_path):
    result = json.loads(run("bot sprint --seed 1 --pieces 8 --save game.json --json"))
    assert result == json.loads(run("bot sprint --seed 1 --pieces 8 --json"))
    assert (result["pieces"], result["topped_out"]) == (8, False) and {
        "lines",
        "score",
        "attack",
    } < result.keys()
    assert f"all 8 pieces match: {result['lines']} lines, score {result['score']}" in run(
        "replay game.json --verify"
    )
    assert "Mistake" not in run("replay game.json --review")
    run("replay game.json --gif game.gif")
    assert Image.open(tmp_path / "game.gif").n_frames > 20


def test_review_and_verify_name_the_piece(run, tmp_path):
    game = Game(seed=1, queue="OSSS")
    taps(game, "hard_drop*4")
    text = Replay.of(game).dumps()
    (tmp_path / "game.json").write_text(text)
    assert "Piece 3: Mistake." in run("replay game.json --review")
    (tmp_path / "game.json").write_text(text.replace('"OSSS"', '"OSZS"'))
    assert "game.json: piece 3 differs" in run("replay game.json --verify", status=1)


def test_verify_says_what_it_proved(run, tmp_path):
    def verdict(game):
        (tmp_path / "game.json").write_text(Replay.of(game).dumps())
        return run("replay game.json --verify")

    game = Game(Rules.load("marathon", level=5), 1)
    taps(game, "hard_drop")
    assert "The rules are those of marathon, level=5." in verdict(game) and "by a program" not in verdict(
        game
    )
    game = Game(Rules.load("sprint").replace(hard_drop_score=10_000), 1, queue="I")
    game.place(game.placements()[0])
    for said in ("called sprint, but differ from that mode in: hard_drop_score.", "by a program", "prepared"):
        assert said in verdict(game)


def test_scores_export_and_import(run, tmp_path, monkeypatch):
    assert run("scores") == "No ranked games yet.\n"
    with closing(Database(database_path())) as store:
        player = Player(tmp_path, store)
        player.app.context.preferences.change("name", "小明"), player.start(), player.lose()
    run("export all.json")
    monkeypatch.setenv("FANGKUAI_HOME", str(tmp_path / "elsewhere"))
    assert "Games: 1" in run("import all.json") and "Games: 0" in run("import all.json")
    [entry] = json.loads(run("scores Marathon --json"))
    assert (entry["rank"], entry["name"], entry["score"]) == (1, "小明", player.app.screen.record.score)
    assert "小明" in run("scores") and run("scores sprint --json") == "[]\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dance", "invalid choice"),
        ("play maraton", "did you mean 'marathon'"),
        ("play gone.toml", "gone.toml: No such file"),
        ("play --seed x", "--seed: expected a whole number"),
        ("play skyblue --level 7", "from 1 to 6"),
        ("play skyblue --option board", "expected one of 10x12"),
        ("play zen --fumen nonsense", "fumen"),
        ("play --terminal", "no terminal"),
        ("scores maraton", "did you mean"),
        ("replay", "required"),
        ("replay gone.json --verify", "gone.json: No such file"),
        ("replay . --verify", "directory"),
        ("import gone.json", "gone.json: No such file"),
        ("export no/where.json", "no/where.json: No such file"),
        ("bot --pieces 0", "--pieces"),
        ("bot --save no/where.json", "No such file"),
        ("bot --weights dt11", "dt11"),
        ("play " + "x" * 300, "no mode is called"),
        ("scores " + "x" * 300, "no mode is called"),
        ("play " + "x" * 300 + ".toml", "too long"),
        ("bot --weights " + "x" * 300, "no weights are called"),
        ("export fangkuai.db", "keeps your data there"),
        ("export fangkuai.db-wal", "keeps your data there"),
        ("bot --save fangkuai.db", "keeps your data there"),
        ("web --port 70000", "--port"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(run, line, message):
    said = run(line, status=1)
    assert message in said and said.count("\n") == 1


def test_with_no_display_and_no_terminal_it_says_so(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    done = subprocess.run(
        [sys.executable, "-m", "fangkuai"], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    assert (done.returncode, done.stderr.count("\n")) == (
        1,
        1,
    ) and "no display and no terminal" in done.stderr


def complaint(*words, **keywords):
    done = subprocess.run(
        [sys.executable, "-m", "fangkuai", *words], stderr=subprocess.PIPE, text=True, **keywords
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("command", ["scores", "modes", "--version", "--help"])
def test_output_that_cannot_be_written_is_one_line(command):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in complaint(command, stdout=full)


@pytest.mark.skipif(sys.platform != "linux", reason="it limits memory")
@pytest.mark.parametrize(
    ("command", "start"),
    [("replay", "["), ("import", "["), ("import", '{"format":"fangkuai-export","version":1,"settings":[')],
)
def test_a_file_of_empty_lists_is_refused_within_two_gigabytes(tmp_path, command, start):
    import resource

    (tmp_path / "lists.json").write_text(start + "[]," * 33_000_000 + "[]]")
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (2**31, 2**31))
    said = complaint(command, tmp_path / "lists.json", preexec_fn=cap)
    assert "more than 10,000,000 lists" in said or "not a Fangkuai export" in said


def test_a_huge_number_in_a_replay_is_one_line(run, tmp_path):
    data = json.loads(Replay.of(Game(seed=1)).dumps())
    data["setup"]["level"] = "0x" + "f" * 5000
    (tmp_path / "game.json").write_text(json.dumps(data))
    assert "level: expected a whole number" in run("replay game.json --verify", status=1)


@pytest.mark.skipif(sys.platform == "win32", reason="it makes links and pipes")
def test_what_is_no_file_in_the_modes_folder_is_named_and_passed_over(run, tmp_path, capsys):
    (folder := tmp_path / "modes").mkdir()
    (
        (folder / "loop.toml").symlink_to("loop.toml"),
        os.mkfifo(folder / "pipe.toml"),
        (folder / "d.toml").mkdir(),
    )
    (folder / "child.toml").write_text('extends = "loop"')
    assert "marathon" in run("modes") and run("scores")
    assert "loop.toml" in run("play modes/loop.toml", status=1)
    assert "modes/d.toml, modes/loop.toml, modes/pipe.toml" in run("export all.json")
    player = Player(tmp_path)
    player.choose("Your modes")
    assert player.words.count("this is no file") == 3 and "no mode or file is called 'loop'" in player.words


def test_text_from_a_rule_file_cannot_steer_the_terminal(run, tmp_path):
    (tmp_path / "modes").mkdir()
    text = 'extends = "arm"\ntitle = "a\u202eb"\n'
    text += 'options."c\u202e" = { label = "d", choices = { "e\u202e" = {} } }'
    (tmp_path / "modes" / "f\u202e.toml").write_text(text, encoding="utf-8")
    with closing(Database(database_path())) as store:
        player = Player(tmp_path, store)
        player.start(player.app.context.modes["f\u202e"]), player.lose()
    printed = run("modes") + run("scores") + run("bot f\u202e --pieces 1")
    assert printed.count("a b") == 2 and "\u202e" not in printed
