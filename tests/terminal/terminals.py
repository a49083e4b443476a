"""Real terminals with the real game in them: tmux, and kitty on a virtual display."""

import os
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
from screens import virtual_display

GAME = [sys.executable, "-m", "fangkuai", "--terminal"]
PATIENCE = 20


def environment(folder, base=os.environ, **more):
    unset = ("TMUX", "NO_COLOR", "COLORTERM", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "ENV")
    kept = {name: value for name, value in base.items() if name not in unset}
    return kept | {"FANGKUAI_HOME": str(folder), "LANG": "C.UTF-8"} | more


def until(condition, explain=lambda: ""):
    """Wait for a condition to hold, and return its value."""
    end = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < end, explain()
        time.sleep(0.03)
    return value


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Terminal:
    def expect(self, condition):
        """Wait for some text, or for a function of the screen to hold. Returns the screen."""
        holds = condition if callable(condition) else lambda screen: condition in screen
        return until(lambda: holds(screen := self.screen()) and screen, self.screen)


class Tmux(Terminal):
    """A server of its own, with a shell at 80x24."""

    def __init__(self, folder):
        self.folder = folder
        shell = ("env", "PS1=ready>", "TERM=screen-256color", "HISTFILE=", "bash", "--norc", "--noprofile")
        self("-f", os.devnull, "new-session", "-d", "-x", "80", "-y", "24", *shell)
        self.expect("ready>")

    def __call__(self, *arguments):
        # A socket's path must be short, so it is given from the folder.
        command = ["tmux", "-u", "-S", "tmux.socket", *arguments]
        options = {"cwd": self.folder, "env": environment(self.folder), "encoding": "utf-8"}
        return subprocess.run(command, capture_output=True, check=False, **options).stdout

    def screen(self, *options):
        return self("capture-pane", "-p", *options)

    def tell(self, form):
        return self("display-message", "-p", form).strip()

    def press(self, *keys):
        self("send-keys", *keys)

    def enter(self, line):
        self("send-keys", "-l", line)
        self.press("Enter")

    def launch(self, *arguments, **variables):
        self.enter(shlex.join(["env", *(f"{k}={v}" for k, v in variables.items()), *GAME, *arguments]))

    @property
    def game(self):
        return psutil.Process(int(self.tell("#{pane_pid}"))).children()[0]


class Kitty(Terminal):
    def __init__(self, folder, variables):
        self.folder, self.variables = folder, variables

    def run(self, *command):
        done = subprocess.run(command, env=self.variables, cwd=self.folder, capture_output=True, check=False)
        return done.stdout.decode()

    def screen(self):
        return self.run("kitty", "@", "--to", f"unix:{self.folder}/socket", "get-text")

    def xdotool(self, *arguments):
        self.run("xdotool", *arguments)


@contextmanager
def kitty(folder, command, *options, **variables):
    settings = (
        *("update_check_interval=0", "allow_remote_control=socket-only", "remember_window_size=no"),
        *("initial_window_width=80c", "initial_window_height=24c", *options),
    )
    arguments = [
        "--config",
        "NONE",
        f"--listen-on=unix:{folder}/socket",
        *(f"--override={s}" for s in settings),
    ]
    with virtual_display((1600, 1000)) as display:
        terminal = Kitty(folder, environment(folder, display, XDG_CACHE_HOME=str(folder), **variables))
        with subprocess.Popen(
            ["kitty", *arguments, *command], env=terminal.variables, cwd=folder, stderr=subprocess.DEVNULL
        ) as process:
            try:
                terminal.window = until(
                    lambda: terminal.run("xdotool", "search", "--onlyvisible", "--class", "kitty").strip()
                )
                terminal.xdotool("windowfocus", "--sync", terminal.window)
                yield terminal
            finally:
                process.terminate()
