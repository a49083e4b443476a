"""The terminal game beside tetris-tui: start, memory and CPU, in a pseudo-terminal of 80x24.

It needs Linux or macOS. The terminal never answers a query, and its own work is not counted.
"""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median

import peers
import psutil
from report import Row, show

PEER = "tetris-tui"
STARTS, ROUNDS, PLAY_SECONDS, PAUSE_SECONDS, KEYS_A_SECOND = 9, 3, 10, 3, 4
LEFT, RIGHT, UP = "\x1b[D", "\x1b[C", "\x1b[A"
KEYS = (LEFT, LEFT, UP, LEFT, " ", RIGHT, RIGHT, UP, RIGHT, " ")


class Running:
    def __init__(self, process: subprocess.Popen[bytes], terminal: int) -> None:
        self.process, self.terminal = psutil.Process(process.pid), terminal

    def wait_for(self, text: bytes) -> None:
        seen = b""
        while text not in seen:
            if not select.select([self.terminal], [], [], 20)[0]:
                raise TimeoutError(f"{text!r} never showed")
            seen += os.read(self.terminal, 65536)

    def watch(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.terminal], [], [], left)[0]:
                os.read(self.terminal, 65536)

    def press(self, key: str) -> None:
        os.write(self.terminal, key.encode())

    @property
    def cpu(self) -> float:
        """Seconds, of all its threads. Linux has a count that is finer than the usual 10 ms."""
        if counts := list(Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")):
            return sum(int(count.read_text().split()[0]) for count in counts) / 1e9
        return sum(self.process.cpu_times()[:2])


@contextmanager
def running(command: list[str], scratch: str) -> Iterator[Running]:
    terminal, line = pty.openpty()
    termios.tcsetwinsize(line, (24, 80))
    home = tempfile.mkdtemp(dir=scratch)
    environment = {
        **dict.fromkeys(("HOME", "FANGKUAI_HOME"), home),
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "LANG": "C.UTF-8",
        "PYTHONPYCACHEPREFIX": f"{scratch}/compiled",  # Both run compiled, as pip leaves them.
    }
    with subprocess.Popen(
        command, stdin=line, stdout=line, stderr=line, env=environment, start_new_session=True
    ) as process:
        os.close(line)
        try:
            yield Running(process, terminal)
        finally:
            process.kill()
            os.close(terminal)


def start(command: list[str], shown: bytes, scratch: str) -> tuple[float, float]:
    """Milliseconds to the first frame, by the clock and of CPU time."""
    began = time.perf_counter()
    with running(command, scratch) as game:
        game.wait_for(shown)
        return (time.perf_counter() - began) * 1000, game.cpu * 1000


def play(command: list[str], scratch: str) -> tuple[float, float, float]:
    """Percent of a core while playing and while paused, and megabytes resident."""
    with running(command, scratch) as game:
        game.wait_for(b"NEXT")
        game.watch(2)
        before = game.cpu
        for _number, key in zip(range(PLAY_SECONDS * KEYS_A_SECOND), cycle(KEYS)):
            game.press(key)
            game.watch(1 / KEYS_A_SECOND)
        playing = (game.cpu - before) / PLAY_SECONDS
        game.press("p")
        game.watch(0.5)
        before = game.cpu
        game.watch(PAUSE_SECONDS)
        return playing * 100, (game.cpu - before) / PAUSE_SECONDS * 100, game.process.memory_info().rss / 1e6


def main() -> int:
    menu = [sys.executable, "-m", "fangkuai", "--terminal"]
    ours = [*menu, "play", "marathon", "--seed", "1"]
    theirs = [str(peers.python("tetris_tui").with_name("terminal-tetris")), "--seed", "1"]
    firsts = ((menu, b"Enter"), (ours, b"NEXT"), (theirs, b"NEXT"))
    with tempfile.TemporaryDirectory() as scratch:
        # They take turns, so that a busy spell on the machine does not fall on one of them.
        starts = [[start(*first, scratch) for first in firsts] for _ in range(STARTS + 1)][1:]
        plays = [[play(command, scratch) for command in (ours, theirs)] for _ in range(ROUNDS)]
    (to_menu, menu_cpu), (to_game, _), (peer_start, _) = _medians(starts)
    (playing, paused, memory), (peer_playing, peer_paused, peer_memory) = _medians(plays)
    return show(
        [
            Row("Start to the menu, ms", to_menu, 150, at_most=True),
            Row("  of which CPU time, ms", menu_cpu),
            Row("Start to a game, ms", to_game, 150, at_most=True),
            Row("  side by side", to_game, None, PEER, peer_start),
            Row("Memory, MB", memory, 30, at_most=True),
            Row("  side by side", memory, None, PEER, peer_memory),
            Row("CPU at level 1, %", playing, 0.5, at_most=True),
            Row("  side by side", playing, 0.5, PEER, peer_playing, at_most=True),
            Row("CPU paused, %", paused, 0, at_most=True),
            Row("  side by side", paused, None, PEER, peer_paused),
        ]
    )


def _medians(rounds: list[list[tuple[float, ...]]]) -> list[list[float]]:
    """Of each figure of each program."""
    return [list(map(median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]


if __name__ == "__main__":
    sys.exit(main())
