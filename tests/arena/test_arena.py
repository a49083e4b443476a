"""Others' bots: in duels, on screen, and over the Tetris Bot Protocol both ways."""

import json
import re
import shlex
import signal
import sys
import time
from contextlib import ExitStack

import psutil
import pytest
from helpers import ROOT, start, vectors
from PIL import Image
from player import Player
from terminal.terminals import has_ended, until

from fangkuai import Board, FangkuaiError, Game, Match, Replay, Rules
from fangkuai.app.navigation import Begin
from fangkuai.arena import duel, outside, players, tbp, tbp_bot
from fangkuai.arena.tbp_advisor import TbpAdvisor
from fangkuai.bot import Bot, features_of
from fangkuai.cli.casting import cast_from
from fangkuai.game import setup_for
from fangkuai.match.participants import Participant
from fangkuai.match.recording import Recording
from fangkuai.match.rerun import Rerun
from fangkuai.storage.session import Session

TIDY = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "bots.md").read_text(encoding="utf-8"), re.S)[1]
EXCHANGE = vectors("tbp_exchange")
UNRULY = """
import json, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], stdout=subprocess.DEVNULL)
open("pids", "a").write(f"{child.pid} {__import__('os').getpid()} ")
say = lambda **message: print(json.dumps(message), flush=True)
say(type="info", features=None)
for kind in (json.loads(line)["type"] for line in sys.stdin):
    if kind == "rules":
        say(type="gossip"), say(type="ready")
    if kind == "suggest":
        %s
"""
FLOATING = {"location": {"type": "T", "orientation": "north", "x": 4, "y": 9}, "spin": "none"}


def tbp_player(folder, script):
    (folder / "bot.py").write_text(script)
    return f"tbp:{shlex.join([sys.executable, str(folder / 'bot.py')])}"


def test_the_manuals_bot_duels_with_sides_swapped_and_its_replays_verify(run, tmp_path):
    (tmp_path / "mine.py").write_text("\ufeffprint('hello')\n" + TIDY, encoding="utf-8", newline="\r\n")
    result = json.loads(run("duel mine.py:Tidy Beginner --games 2 --seed 5 --save games --json"))
    assert (result["games"], sum(result["wins"]), result["forfeits"]) == (2, 2, [[], []])
    assert (
        all(ms > 0 for ms in result["cpu_ms"])
        and result["ci95"][0] <= result["wins"][0] / 2 <= result["ci95"][1]
    )
    saved = [Recording.loads(path.read_text()) for path in sorted((tmp_path / "games").iterdir())]
    assert [[who.name for who in each.participants] for each in saved] == [
        ["Tidy", "beginner"],
        ["beginner", "Tidy"],
    ]
    assert {each.rounds[0].replays[0].setup.seed for each in saved} == {5}
    assert "won" in run("replay games/duel-5-0002.json --verify")


def test_the_interval_is_wilsons():
    assert [round(bound, 4) for bound in duel.interval(150, 200)] == [0.6857, 0.8049]
    assert [round(bound, 4) for bound in duel.interval(0, 10)] == [0, 0.2775]


def test_our_bot_fits_its_thinking_to_the_time_that_it_is_given():
    game, side = Game("zen", seed=1), duel.OurSide(level=0)
    for _ in range(25):
        game.place(side.choose(game, 0.02))
    assert 0.014 < side.cpu_seconds / 25 < 0.026


@pytest.mark.parametrize(
    ("deed", "reason"),
    [
        ("sys.exit(3)", "it ended"),
        ("time.sleep(60)", "did not come in time"),
        ("[say(type='gossip') for _ in iter(int, 1)]", "flooded"),
        ("print('x' * 10**6)", "flooded"),
        ("print('thinking...', flush=True)", "no JSON object: thinking..."),
        (f"say(type='suggestion', moves=[{FLOATING}, 7])", "illegal"),
        ("say(type='suggestion', moves=[])", "no move|did not come"),
        ("say(type='suggestion')", "no list of moves"),
    ],
)
def test_a_tbp_bot_that_misbehaves_forfeits_with_the_reason_and_leaves_no_process(
    tmp_path, monkeypatch, deed, reason
):
    monkeypatch.chdir(tmp_path), monkeypatch.setattr("fangkuai.arena.outside.PATIENCE_SECONDS", 1)
    player = tbp_player(tmp_path, UNRULY % deed)
    (ours, theirs), _replay = duel.play(duel.Fixture(0, 1, ("beginner", player), (None, None)))
    assert ours.won and re.search(reason, theirs.forfeit), theirs.forfeit
    for pid in map(int, (tmp_path / "pids").read_text().split()):
        until(lambda pid=pid: not psutil.pid_exists(pid) or has_ended(psutil.Process(pid)))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("1 / 0", "ZeroDivisionError at line 3"),
        ("return 'left'", "not one of game.placements"),
        ("return game.placements()[0]._replace(landing=(0, 0, 9, 0))", "not one of game.placements"),
        ("while True: pass", "did not come in time"),
    ],
)
def test_a_python_bot_that_misbehaves_forfeits_with_the_reason(tmp_path, monkeypatch, body, reason):
    monkeypatch.setattr("fangkuai.arena.outside.PATIENCE_SECONDS", 1)
    (tmp_path / "bad.py").write_text(f"class Bad:\n    def choose(self, game):\n        {body}")
    (theirs, ours), _replay = duel.play(
        duel.Fixture(1, 1, (f"{tmp_path}/bad.py:Bad", "beginner"), (None, None))
    )
    assert ours.won and reason in theirs.forfeit


def test_through_a_pause_a_bot_is_suspended_and_is_not_late(tmp_path, monkeypatch):
    busy = "        while __import__('time').process_time() < started + 0.8: pass\n        def worth"
    (tmp_path / "busy.py").write_text(
        TIDY.replace("        def worth", busy) + "started = __import__('time').process_time()"
    )
    with players.running(f"{tmp_path}/busy.py:Tidy", Rules.load("zen")) as bot:
        monkeypatch.setattr(outside, "PATIENCE_SECONDS", 3)
        before = bot.cpu_seconds
        bot.consider(Game("zen")), bot.think(), time.sleep(3.2)
        assert bot.cpu_seconds - before < 0.7
        while bot.think():
            pass
        assert bot.has_advice


def test_stopping_a_duel_leaves_no_process(tmp_path):
    command = [
        sys.executable,
        "-m",
        "fangkuai",
        "duel",
        tbp_player(tmp_path, UNRULY % "time.sleep(60)"),
        "best",
    ]
    with psutil.Popen(command, cwd=tmp_path) as process:
        until(lambda: (tmp_path / "pids").exists() and len((tmp_path / "pids").read_text().split()) > 2)
        time.sleep(0.5)
        family = process.children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
    until(lambda: all(map(has_ended, family)))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("duel best nobody", "one of best, beginner"),
        ("duel best gone.py:Bot", "no such file"),
        ("duel best mine.py:Other", "nothing called Other"),
        ("duel best mine.py:WEIGHTS", "no choose"),
        ("duel best tbp:", "followed by the command"),
        ("duel best tbp:./missing", "cannot run ./missing"),
        ("duel best best --cpu-ms 0,nan", "two numbers"),
        ("play nes --bot tbp:any", "previews and hold"),
        ("play zen --against best", "needs a mode with attacks"),
    ],
)
def test_a_mistake_on_the_command_line_is_named(run, tmp_path, line, cause):
    (tmp_path / "mine.py").write_text(TIDY)
    assert cause in run(line, status=1)


class Recorded:
    """Cold Clear 2's side of a real game."""

    cpu_seconds = 0

    def __init__(self):
        self.answers, self.sent = [line["msg"] for line in EXCHANGE if line["from"] == "bot"], []

    def send(self, kind, **fields):
        self.sent.append(json.loads(json.dumps({"type": kind, **fields})))

    def receive(self, _seconds):
        return self.answers.pop(0)


def moves_by_cells(messages):
    return [each | {"move": tbp.read_move(each["move"])} if "move" in each else each for each in messages]


def test_we_say_to_cold_clear_what_a_real_game_said_so_that_it_keeps_its_tree():
    program, game = Recorded(), Game("zen", seed=1)
    advisor = TbpAdvisor(program, game.rules)
    while program.answers:
        game.place(outside.OutsideAdvisor.choose(advisor, game, None))
    said = [line["msg"] for line in EXCHANGE if line["from"] == "frontend"]
    said[1]["randomizer"]["bag_state"].sort()
    assert moves_by_cells(program.sent) == moves_by_cells(said[: len(program.sent)]) and game.pieces == 12


def test_an_outside_bot_starts_afresh_only_when_garbage_has_risen():
    program, game = Recorded(), Game("zen", seed=1)
    advisor = TbpAdvisor(program, game.rules)
    game.receive(2), game.place(outside.OutsideAdvisor.choose(advisor, game, None))
    advisor._tell_position(game)
    assert [each["type"] for each in program.sent[-3:]] == ["play", "stop", "start"]
    assert program.sent[-1]["board"][1].count("G") == 9


def test_our_bot_follows_a_real_frontend_and_suggests_only_legal_moves():
    said = [json.dumps(line["msg"]) for line in EXCHANGE if line["from"] == "frontend"]
    info, ready, *suggestions = map(json.loads, tbp_bot.answers(['{"type": "new"}', "", *said]))
    game, played = Game("zen", seed=1), (json.loads(line)["move"] for line in said if '"play"' in line)
    assert (info["name"], ready, len(suggestions)) == ("Fangkuai", {"type": "ready"}, 12)
    for suggestion, move in zip(suggestions, played, strict=True):
        by_cells = {(p.piece.kind, *sorted(p.cells)): p for p in reversed(game.placements(hold=True))}
        kind, cells = tbp.read_move(suggestion["moves"][0])
        assert (kind, *cells) in by_cells
        kind, cells = tbp.read_move(move)
        game.place(by_cells[kind, *cells])
    with pytest.raises(FangkuaiError, match="line 2: board"):
        list(tbp_bot.answers([said[0], '{"type": "start"}']))


def test_our_bot_plays_us_as_a_program():
    game = Game("zen", seed=3)
    with players.running(f"tbp:{shlex.join([sys.executable, '-m', 'fangkuai', 'tbp'])}", game.rules) as bot:
        for _ in range(10):
            game.place(bot.choose(game, 0.001))
        assert bot.cpu_seconds > 0 and max(game.board.heights) < 9


def live_game(tmp_path, running, mode, bot=None, against=None):
    player, cast = Player(tmp_path), cast_from(Rules.load(mode), bot, against, running)
    player.app.context.guests = cast.guests
    me = cast.first or Participant()
    player.app.follow(
        Begin(Session.begin(cast.rules, setup_for(cast.rules, 1), me, rival=cast.second), beats=0)
    )
    return player


def test_a_slow_bot_plays_live_and_holds_up_no_frame(tmp_path):
    (tmp_path / "slow.py").write_text(
        TIDY.replace("        def worth", "        __import__('time').sleep(0.2)\n        def worth")
    )
    with ExitStack() as running:
        player, frames = live_game(tmp_path, running, "marathon", bot=f"{tmp_path}/slow.py:Tidy"), 0
        while not player.game.pieces:
            player.now, frames = player.now + 1_000, frames + player.app.busy
            player.app.update(player.now), player.app.think()
        assert frames > 10 and player.view.fields[0].caption == "The bot is playing"


def test_a_match_against_a_guest_names_it_says_why_it_forfeits_and_is_not_ranked(tmp_path):
    (tmp_path / "bad.py").write_text(
        "class Bad:\n    def choose(self, game):\n        raise KeyError('oops')"
    )
    with ExitStack() as running:
        player = live_game(tmp_path, running, "versus", against=f"{tmp_path}/bad.py:Bad")
        player.app.update(1), player.press("Space"), player.wait(100)
        assert "KeyError at line 3: 'oops'" in player.view.toast and "Bad" in player.view.fields[1].caption
        player.wait(12_000)
    assert [(record.won, record.ranked) for record in player.records] == [(True, False)]


def test_a_save_never_starts_a_guest_and_our_bot_takes_its_place(tmp_path):
    (tmp_path / "mine.py").write_text(TIDY)
    with ExitStack() as running:
        first = live_game(tmp_path, running, "versus", against=f"{tmp_path}/mine.py:Tidy")
        first.wait(100), first.press("Space"), first.app.close()
    later = Player(tmp_path, first.host.store)
    later.choose("Continue", "Resume")
    assert "Tidy is not running" in later.view.toast and later.view.fields[1].caption.startswith("Bot")


def test_a_board_and_a_placement_as_numbers():
    game = start("X........./X.X....XXX", queue="O")
    assert game.board.heights == [2, 0, 1, 0, 0, 0, 0, 1, 1, 1]
    assert (game.board.grid[1], len(game.board.grid)) == ([1] + [0] * 9, 20)
    assert Board.parse("XX/..").grid == [[0, 0], [1, 1]]
    (roofing,) = (placement for placement in game.placements() if placement.cells[0] == (1, 1))
    assert features_of(game, roofing)["holes"] == 1


def test_a_game_of_placements_alone_can_be_watched_stepped_and_filmed(run, tmp_path):
    match = Match("versus", seed=1)
    for turn in range(8):
        match.place(turn % 2, Bot(0).choose(match.games[turn % 2]))
    rerun = Rerun(match.recording())
    rerun.play(900_000, most_locks=9)
    assert (rerun.duration, [game.pieces for game in rerun.games]) == (1_600_000, [2, 2])
    rerun.step(1)
    assert (rerun.position, [game.pieces for game in rerun.games]) == (1_200_000, [3, 3])
    (tmp_path / "game.json").write_text(Replay.of(match.games[0]).dumps())
    run("replay game.json --gif game.gif")
    with Image.open(tmp_path / "game.gif") as film:
        assert film.n_frames > 4
