"""The `fangkuai` command."""

import json
import subprocess
import sys
from contextlib import closing

import pytest
from helpers import MODES, taps
from PIL import Image
from player import Player

from fangkuai import Game, Replay
from fangkuai.cli import main, playing
from fangkuai.frontends.computer import open_database
from fangkuai.records.fumen import write_fumen


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main(line.split()) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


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


def test_scores_export_and_import(run, tmp_path, monkeypatch):
    assert run("scores") == "No ranked games yet.\n"
    with closing(open_database()) as store:
        player = Player(tmp_path, store)
        player.app.change("name", "小明"), player.start(), player.lose()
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
