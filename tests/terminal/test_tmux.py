"""The real command in a real tmux at 80x24."""

import re
import shlex
import signal
import sys
import time

import psutil
import pytest
from screens import needs
from terminal.terminals import Tmux, has_ended, until
from wcwidth import wcswidth

from fangkuai import Game
from fangkuai.storage import autosave
from fangkuai.storage.sqlite.database import Database

pytestmark = needs("tmux", "bash")
PLAY = ("play", "marathon", "--seed", "7")


@pytest.fixture
def tmux(tmp_path):
    terminal = Tmux(tmp_path)
    yield terminal
    terminal("kill-server")


def start(tmux, *arguments, **variables):
    """Without colour, the characters alone show what is on the board."""
    tmux.launch(*arguments or PLAY, **{"NO_COLOR": "1"} | variables)
    tmux.expect("░░")
    tmux.expect("0:01")


def stack(screen):
    """The locked cells in the well, as (x, y) from the bottom left."""
    rows = [match[1] for line in screen.splitlines() if (match := re.search("│(.{20})│", line))]
    return {(x, y) for y, row in enumerate(reversed(rows)) for x in range(10) if row[2 * x] == "["}


def saved(folder):
    store = Database(folder / "fangkuai.db")
    try:
        return autosave.saved_games(store)
    finally:
        store.close()


def assert_saved_since_the_last_lock(folder):
    (head,) = saved(folder)
    assert head.players[0].position.clock.now >= 1_000_000


def assert_restored(tmux):
    until(lambda: tmux.tell("#{alternate_on} #{cursor_flag} #{wrap_flag}") == "0 1 1", tmux.screen)
    tmux.enter("echo status=$?; stty -a | grep -o -- '-*icanon'")
    return tmux.expect("\nicanon")


def test_play_kill_and_continue(tmux):
    start(tmux)
    tmux.press("Left", "Left", "Left", "Space", "Up", "Right", "Right", "Space", "c")
    game = Game("marathon", seed=7)
    for action in ("left", "left", "left", "hard_drop", "cw", "right", "right", "hard_drop"):
        game.tap(next(a for a in game.rules.actions if a.value == action))
    cells = {(x, y) for x, y, _letter in game.board.cells()}
    tmux.expect(lambda screen: stack(screen) == cells)
    until(lambda: [head.players[0].figures.pieces for head in saved(tmux.folder)] == [2])
    tmux.game.kill()
    tmux.expect("Killed")
    tmux.launch(NO_COLOR="1")
    tmux.expect("Continue")
    tmux.press("Enter")
    assert not stack(tmux.expect("Resume"))
    tmux.press("Enter")
    tmux.expect(lambda screen: stack(screen) == cells)


def test_a_held_retry_key_is_not_a_second_press(tmux):
    start(tmux), tmux.press("Space", "Escape"), tmux.expect("The game is saved")
    tmux.press("Up", "Enter"), tmux.expect("Continue"), tmux.press("Enter"), tmux.expect("Resume")
    tmux.press("Enter"), tmux.expect(stack), tmux.press("r"), tmux.expect("again to start over")
    time.sleep(0.2)
    tmux(
        "send-keys",
        "r",
        *[word for _ in range(10) for word in (";", "run", "-d", "0.025", ";", "send-keys", "r")],
    )
    tmux.press("Escape"), tmux.expect("Resume")
    assert [head.players[0].figures.pieces for head in saved(tmux.folder)] == [1]


def test_quit_restores_the_terminal(tmux):
    tmux.launch()
    tmux.expect("Quit")
    assert tmux.tell("#{alternate_on} #{cursor_flag}") == "1 0"
    tmux.press("Up", "Left", "Enter")
    assert "status=0" in assert_restored(tmux)


@pytest.mark.parametrize(("how", "status"), [("C-c", 130), (signal.SIGTERM, 143)])
def test_an_interruption_saves_and_restores(tmux, how, status):
    start(tmux)
    tmux.press(how) if isinstance(how, str) else tmux.game.send_signal(how)
    screen = assert_restored(tmux)
    assert f"status={status}" in screen
    assert "Traceback" not in screen
    assert_saved_since_the_last_lock(tmux.folder)


def test_a_hang_up_saves(tmux):
    start(tmux)
    game = tmux.game
    tmux("kill-server")
    until(lambda: has_ended(game))
    assert_saved_since_the_last_lock(tmux.folder)


def test_a_crash_saves_restores_and_shows_its_cause(tmux):
    script = (
        "from fangkuai.app.app import App; from fangkuai.cli import main; "
        f"App.key = lambda *_, **__: 1 / 0; main({['--terminal', *PLAY]})"
    )
    tmux.enter(shlex.join([sys.executable, "-c", script]))
    tmux.expect("0:01")
    tmux.press("Left")
    assert "ZeroDivisionError" in assert_restored(tmux)
    assert_saved_since_the_last_lock(tmux.folder)


def test_ctrl_z_gives_the_shell_back_and_fg_returns_to_the_pause_menu(tmux):
    start(tmux)
    game = tmux.game
    tmux.press("C-z")
    until(lambda: game.status() == psutil.STATUS_STOPPED)
    assert_restored(tmux)
    assert_saved_since_the_last_lock(tmux.folder)
    tmux.enter("bg; wait %1; fg")
    tmux.expect("Resume")
    tmux.press("Enter")
    tmux.expect("NEXT")


def test_a_stopped_game_can_be_killed(tmux):
    tmux.launch()
    tmux.expect("Quit")
    game = tmux.game
    tmux.press("C-z")
    tmux.expect("Stopped")
    tmux.enter("kill %1")
    until(lambda: has_ended(game))
    assert "Traceback" not in assert_restored(tmux)


def test_too_small_a_window_pauses_until_it_is_larger(tmux):
    start(tmux)
    tmux("resize-window", "-x", "30", "-y", "10")
    tmux.expect("40×14")
    tmux.press("Space")
    time.sleep(2)
    tmux("resize-window", "-x", "80", "-y", "24")
    screen = tmux.expect("NEXT")
    assert re.search("0:0[12]", screen)
    assert not stack(screen)


def test_paused_it_never_wakes(tmux):
    start(tmux)
    tmux.press("Escape")
    tmux.expect("Resume")
    game = tmux.game
    time.sleep(0.2)
    before = game.num_ctx_switches()
    time.sleep(1.2)
    assert game.num_ctx_switches() == before


def test_chords_and_a_loss_of_focus_place_nothing(tmux):
    start(tmux)
    tmux.press("M-Space", "C-Space")
    tmux.press("-l", "\x1b[O")
    tmux.expect("Play goes on when you come back")
    tmux.press("-l", "\x1b[I")
    assert not stack(tmux.expect("NEXT"))


def test_chinese_lines_up_and_can_be_typed_and_pasted(tmux):
    tmux.launch(LANGUAGE="zh_CN")
    lines = tmux.expect("退出").splitlines()
    assert len({wcswidth(line[: line.index("▐")]) for line in lines[1:21]}) == 1
    tmux.press("Up", "Right", "Enter", "Enter")
    tmux.press("-l", "小明 a")
    tmux("set-buffer", "b\x1b[31m李\n")
    tmux("paste-buffer", "-p")
    line = next(line for line in tmux.expect("李").splitlines() if "李" in line)
    assert re.fullmatch(r"小明 ab( |\^\[)\[31m李", line.strip())
    assert tmux.tell("#{cursor_flag} #{cursor_x}") == f"1 {wcswidth(line.rstrip())}"


@pytest.mark.parametrize(
    ("variables", "colors"),
    [
        ({"COLORTERM": "truecolor"}, {"38;2"}),
        ({}, {"38;5"}),
        ({"TERM": "linux"}, {"basic"}),
        ({"NO_COLOR": "1", "COLORTERM": "truecolor"}, set()),
    ],
)
def test_it_uses_the_colors_that_there_are(tmux, variables, colors):
    tmux.launch(*PLAY, **variables)
    tmux.expect("Pause")
    found = re.findall(r"\x1b\[(38;[25]|[349][0-7]m)", tmux.screen("-e"))
    assert {"basic" if code.endswith("m") else code for code in found} == colors


@pytest.mark.parametrize("kind", ["dumb", "unknown", "no-such-terminal"])
def test_a_terminal_that_cannot_show_it_gets_one_message(tmux, kind):
    tmux.launch(TERM=kind)
    tmux.expect(f"fangkuai: TERM={kind} is not a terminal that")
    screen = assert_restored(tmux)
    assert "status=1" in screen
    assert "Traceback" not in screen


def test_the_board_goes_to_the_clipboard(tmux):
    tmux("set-option", "-s", "set-clipboard", "on")
    tmux.launch("play", "zen")
    tmux.expect("NEXT")
    tmux.press("p", "Down", "Down", "Down", "Enter")
    assert "v115@" in until(lambda: tmux("show-buffer"))
