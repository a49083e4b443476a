"""The window under Xvfb: start, memory, CPU beside LTris, a key's delay, and the cost of a frame."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median, quantiles

import psutil
from report import Row, show

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from screens import virtual_display

SECONDS = 10
KEYS = ("Left", "Up", "Right", "Right", "Left", "Up", "Right", "space")
LTRIS_START = ("Down", "Return", *["Down"] * 5, "Right", *["Up"] * 4, "Return")
"""Its menu's way to a new game of Classic."""
GAME = [sys.executable, "-m", "fangkuai"]
# The real command, with a line printed as each frame reaches the display.
TRACED = """
import sys, time
from fangkuai.cli import main
from fangkuai.frontends.desktop import window
show = window.Window.show
def traced(self):
    before = self.stage.scene.ops
    show(self)
    if self.stage.scene.ops != before:
        print(time.time(), flush=True)
window.Window.show = traced
main(sys.argv[1:])
"""


def cpu_seconds(process: psutil.Process) -> float:
    """Of all its threads, to the nanosecond."""
    return (
        sum(int(p.read_text().split()[0]) for p in Path(f"/proc/{process.pid}/task").glob("*/schedstat"))
        / 1e9
    )


def xdotool(environment: dict[str, str], *words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], env=environment, check=True, capture_output=True)


def cpu_percent(process: psutil.Process, environment: dict[str, str], keys: tuple[str, ...]) -> float:
    script = [
        word
        for n in range(SECONDS * 4)
        for word in (*(("key", keys[n % len(keys)]) if keys else ()), "sleep", 0.237)
    ]
    before, start = cpu_seconds(process), time.monotonic()
    xdotool(environment, *script)
    return 100 * (cpu_seconds(process) - before) / (time.monotonic() - start)


def play(
    command: list[str], environment: dict[str, str], title: str, lead_in: list[object], pause: str
) -> tuple[float, ...]:
    """Percent of a core while playing and while paused, and megabytes."""
    with psutil.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            xdotool(
                environment, "search", "--sync", "--onlyvisible", "--name", title, "windowfocus", *lead_in
            )
            playing = cpu_percent(process, environment, KEYS)
            xdotool(environment, "key", pause, "sleep", 4)
            return playing, cpu_percent(process, environment, ()), process.memory_info().rss / 2**20
        finally:
            process.kill()


def first_frame_ms(environment: dict[str, str]) -> float:
    start = time.time()
    with subprocess.Popen([sys.executable, "-c", TRACED], env=environment, stdout=subprocess.PIPE) as process:
        shown = float(process.stdout.readline())
        process.kill()
    return (shown - start) * 1000


def key_to_screen_ms(environment: dict[str, str]) -> float:
    """The worst of 30, from just before the key is sent. It includes starting xdotool."""
    command = [sys.executable, "-c", TRACED, "play", "zen"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        xdotool(
            environment,
            "search",
            "--sync",
            "--onlyvisible",
            "--name",
            "Fangkuai",
            "windowfocus",
            "sleep",
            2.5,
        )
        sent = []
        for number in range(30):
            sent.append(time.time())
            xdotool(environment, "key", "--delay", 0, "Left" if number % 2 else "Right", "sleep", 0.05)
        process.kill()
        frames = [float(line) for line in process.stdout]
    return max(min(frame for frame in frames if frame > start) - start for start in sent) * 1000


def frame_ms(size: tuple[int, int], width: int = 10, height: int = 20) -> float:
    """The 99th percentile, from the drop to the last spark of four-line clears: app, scene, paint, flip."""
    import pygame
    from helpers import session_of

    from fangkuai import Board, Game, Rules
    from fangkuai.app.app import App
    from fangkuai.app.navigation import Begin
    from fangkuai.frontends.desktop.window import Desktop, Window
    from fangkuai.frontends.native import database_path
    from fangkuai.storage.sqlite.database import Database

    pygame.display.init()
    store = Database(database_path())
    app = App(Desktop(store))
    window = Window(app)
    window.window.size = size
    rules, costs, now = Rules.load("marathon").replace(width=width, height=height), [], 0
    for game in range(12):
        letters = "IJLOSTZ" * 20
        rows = [
            letters[(game + y) % 7 :][: width - 1 - (y < height // 2 - 4)].ljust(width, ".")
            for y in range(height // 2)
        ]
        app.follow(
            Begin(session_of(Game(rules, game, board=Board.parse("/".join(rows)), queue="I")), beats=0)
        )
        for frame, key in enumerate(["", "ArrowUp", *["ArrowRight"] * width, "Space", *[""] * 45]):
            pygame.event.pump()
            start = time.thread_time()
            app.update(now := now + 16_667)
            if key:
                app.key(key, True), app.key(key, False)
            window.show()
            if frame >= width + 2:
                costs.append((time.thread_time() - start) * 1000)
        assert app.screen.session.game.lines == 4
    window.window.destroy()
    store.close()
    pygame.display.quit()
    return quantiles(costs, n=100)[98]


def room_frame_ms() -> list[float]:
    """Each frame's, over 20 s among seven skilled bots. The server's own work is left out."""
    import pygame
    from rooms.simulation import SERVER, Route, World

    from fangkuai.app.app import App
    from fangkuai.app.screens.together import enter_room
    from fangkuai.frontends.desktop.window import Desktop, Window
    from fangkuai.net.links import Link
    from fangkuai.net.messages import AddBot, Wish
    from fangkuai.storage.store import MemoryStore

    pygame.display.init()
    world, app, costs = World(step_ms=16), App(Desktop(MemoryStore())), []
    app.context.host.dial, window = Route(world).dial, Window(app)
    window.window.size = (1280, 720)
    app.follow(enter_room(app.context, Link(SERVER)))
    client = app.screen.visit.client
    for frame in range(1_450):
        for message in (*[AddBot(3)] * 7, Wish(ready=True)) if frame == 9 else ():
            client.send(message)
        world.run(world.step), pygame.event.pump()
        start = time.thread_time()
        app.update(world.now)
        if frame > 200 and frame % 15 == 0:
            key = "Space" if frame % 120 == 0 else "ArrowLeft" if frame // 120 % 2 else "ArrowRight"
            app.key(key, True), app.key(key, False)
        window.show(), app.think()
        costs.append((time.thread_time() - start) * 1000)
    assert len(app.screen.view().fields) == 8
    window.window.destroy()
    pygame.display.quit()
    return costs[200:]


def main() -> int:
    with tempfile.TemporaryDirectory() as home, virtual_display((2560, 1440)) as environment:
        environment |= {"FANGKUAI_HOME": home, "HOME": home}
        os.environ.update(environment)
        frames = [frame_ms((1280, 720)), frame_ms((1280, 720), 40, 60), frame_ms((2560, 1440))]
        room = room_frame_ms()
    with tempfile.TemporaryDirectory() as home, virtual_display() as environment:
        environment |= {"FANGKUAI_HOME": home, "HOME": home}
        start = median(first_frame_ms(environment) for _ in range(9))
        latency = key_to_screen_ms(environment)
        playing, paused, memory = play([*GAME, "play"], environment, "Fangkuai", ["sleep", 2], "Escape")
        with_sound = play(
            [*GAME, "play"], environment | {"SDL_AUDIODRIVER": "dummy"}, "Fangkuai", ["sleep", 2], "Escape"
        )
        rows = [
            Row("First frame, ms", start, 200, at_most=True),
            Row("Memory, MB", memory, 60, at_most=True),
            Row("Key to screen, worst, ms", latency, 16.7, at_most=True),
            Row("Frame in a four-line clear, 1280x720, p99 ms", frames[0], 3, at_most=True),
            Row("The same on a 40x60 board", frames[1], 3, at_most=True),
            Row("The same at 2560x1440", frames[2]),
            Row("Frame in a room of eight, 1280x720, mean ms", mean(room), 3, at_most=True),
            Row("  p99", quantiles(room, n=100)[98], 16.7, at_most=True),
            Row("CPU at level 1, %", playing, 3.5, at_most=True),
            Row("CPU paused, %", paused, 0.3, at_most=True),
            Row("CPU at level 1, mixing sound, %", with_sound[0], 3.5, at_most=True),
            Row("CPU paused, mixing sound, %", with_sound[1], 0.3, at_most=True),
        ]
        if ltris := shutil.which("ltris", path=f"{os.environ['PATH']}:/usr/games"):
            peer = play(
                [ltris],
                environment,
                "LTris",
                ["sleep", 1, "key", "--delay", 200, *LTRIS_START, "sleep", 1],
                "p",
            )
            rows.append(Row("CPU at level 1 beside a peer, %", playing, 0.5, "LTris", peer[0], at_most=True))
        else:
            print("Install LTris (Debian: ltris) to measure it beside the game.")
    return show(rows)


if __name__ == "__main__":
    sys.exit(main())
