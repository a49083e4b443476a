"""The browser game in Chromium, as a phone of 390x844 at density 3: its size, its start and its frames.

A frame's cost is all the time in the page's scripts (input, Python, canvas calls and the bot's thinking) from
one frame to the next, while keys play about two pieces a second. The browser's own rendering is counted
apart: with no GPU it is done in software, on the same thread.
"""

import gzip
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory
from unittest.mock import patch

from report import Row, show

from fangkuai import Game
from fangkuai.app.backup import export_to
from fangkuai.bot import Bot
from fangkuai.frontends.web import site
from fangkuai.steps import finish
from fangkuai.storage.history import History, Record
from fangkuai.storage.own_files import OwnFiles
from fangkuai.storage.session import fresh_id
from fangkuai.storage.store import MemoryStore

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from helpers import session_of
from rooms.servers import serving
from web.browsing import KEYS, PHONE, Tab, good_play, profile

STARTS, PIECES, GAMES, THROTTLE, IDLE_SECONDS = 7, 40, 1_000, 4, 3
STOPWATCH = """
globalThis.costs = [0];
const timed = (callback, isFrame) => (...given) => {
  if (isFrame) costs.push(0);
  const began = performance.now();
  callback(...given);
  costs[costs.length - 1] += performance.now() - began;
};
const [request, later, listen] = [requestAnimationFrame, setTimeout, addEventListener];
globalThis.requestAnimationFrame = (callback) => request(timed(callback, true));
globalThis.setTimeout = (callback, ...rest) => later(timed(callback), ...rest);
globalThis.addEventListener = (type, callback) => listen(type, timed(callback));
"""


def first_frame(context, url: str) -> float:
    """Seconds from the start of the navigation, in a new tab."""
    tab = Tab(context, url)
    seconds = tab.page.evaluate("performance.getEntriesByName('first frame')[0].startTime") / 1000
    tab.wait_until_cached()
    tab.page.wait_for_timeout(1000)
    tab.page.close()
    return seconds


def warm_start(context, url: str) -> float:
    return median(first_frame(context, url) for _ in range(STARTS))


def in_a_room(tab: Tab) -> None:
    """With seven skilled bots, whose attacks are too weak to end the game before its keys do."""
    tab.run("app.follow(GoHome())"), tab.click("Play together", "Open a room")
    tab.until("app.screen.visit.has_come_in")
    tab.run(
        "from fangkuai.net.messages import *\n"
        "from fangkuai.app.navigation import CloseAll\n"
        "client = app.screen.visit.client\n"
        "for number in range(2, 9): client.send(AddBot(3)), client.send(Adjust(number, handicap=50))\n"
        "client.send(Wish(ready=True))"
    )
    tab.until("client.match and client.match.is_running")


def frames(tab: Tab, name: str, plan: list[list[str]]) -> list[Row]:
    def cpu_seconds() -> dict[str, float]:
        return {
            each["name"]: each["value"] for each in tab.devtools.send("Performance.getMetrics")["metrics"]
        }

    tab.devtools.send("Emulation.setCPUThrottlingRate", {"rate": THROTTLE})
    tab.page.evaluate("costs = [0]")
    before, began = cpu_seconds(), time.perf_counter()
    for actions in plan:
        for action in actions:
            tab.press(KEYS[action])
            tab.page.wait_for_timeout(90)
    costs = tab.page.evaluate("costs")
    after, seconds = cpu_seconds(), time.perf_counter() - began
    scripts, tasks = ((after[kind] - before[kind]) * 1000 for kind in ("ScriptDuration", "TaskDuration"))
    tab.devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    assert tab.screen == "Play" or tab.get("client.match.is_running"), "the game ended before its keys did"
    return [
        Row(f"{name}: ms a frame at {THROTTLE}x throttle, mean", mean(costs), 8, at_most=True),
        Row("  median", median(costs)),
        Row("  95th percentile", quantiles(costs, n=20)[-1]),
        Row("  mean, in CPU time", scripts / len(costs)),
        Row("  the same with the browser's own rendering", tasks / len(costs)),
        Row("  frames a second", len(costs) / seconds),
    ]


def idle_frames(tab: Tab) -> int:
    tab.press("Escape")
    tab.until("stage.wait is None")
    tab.page.wait_for_timeout(200)
    tab.page.evaluate("costs = []")
    tab.page.wait_for_timeout(IDLE_SECONDS * 1000)
    return tab.page.evaluate("costs.length")


def many_games(folder: Path) -> Path:
    """An export of games of 300 pieces."""
    session, store = session_of(Game("marathon", seed=1)), MemoryStore()
    for _ in range(300):
        session.game.place(Bot(0).choose(session.game))
    record, recording = Record.of(session, "Ann"), session.match.recording()
    for score in range(GAMES):
        History(store).add(replace(record, id=fresh_id(), score=score), recording, {}, None)
    finish(export_to(store, OwnFiles(folder), path := folder / "games.json"))
    return path


def measure(folder: Path) -> list[Row]:
    files = site.build()
    size = sum(len(gzip.compress(content, 6)) for content in files.values()) / 1e6
    rows = [Row("The whole site, gzipped, MB", size, 8, at_most=True)]
    with serving(files) as server, profile(folder / "profile", **PHONE, device_scale_factor=3) as context:
        rows.append(Row("First frame, cold, from loopback, s", first_frame(context, server.url)))
        rows.append(Row("First frame, warm, s", warm_start(context, server.url), 1.5, at_most=True))
        context.add_init_script(STOPWATCH)
        tab = Tab(context, server.url)
        tab.devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        tab.press("ArrowDown")  # As in any visit, the first key starts the sound while the menu shows.
        plan = list(good_play(PIECES))
        for name, mode in (
            ("Marathon", "'marathon'"),
            ("Versus the skilled bot", "Rules.load('versus', opponent='skilled')"),
        ):
            tab.run(f"start({mode})")
            rows += frames(tab, name, plan)
        rows.append(Row(f"Frames in {IDLE_SECONDS} s of pause", idle_frames(tab), 0, at_most=True))
        with patch("fangkuai.server.contest.fresh_seed", lambda: 1):
            in_a_room(tab)
        rows += frames(tab, "A room of eight", plan)
        tab.run("app.follow(CloseAll())")
        tab.page.set_input_files("#picker", many_games(folder))
        tab.until(f"app.context.store.count('game/') >= {GAMES}")
        tab.page.wait_for_timeout(3000)
        tab.reload()
        assert tab.get("app.context.store.count('game/')") >= GAMES
        tab.page.close()
        crowded = warm_start(context, server.url)
        rows.append(Row(f"First frame, warm, with {GAMES:,} games, s", crowded, 1.5, at_most=True))
    return rows


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(show(measure(Path(scratch))))
