"""The real site in the real Chromium: for the tests, the benchmark and the README's picture."""

import json
import math
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from fangkuai import Action, Game, Rules
from fangkuai.bot import Bot

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
LAN_NAME = "lan.test"
"""It leads to loopback, but a browser trusts it no more than any address on a home network."""
FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    *("--no-first-run", "--no-proxy-server"),
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
IN_THE_PAGE = """
import json
from fangkuai import *
from fangkuai.app import starting
from fangkuai.app.navigation import Begin, GoHome
from fangkuai.app.screens import play
from fangkuai.storage.session import Session
from fangkuai.render.pixels.ops import Text
app, stage, context = bridge.app, bridge.stage, bridge.app.context

def game():
    return next(s for s in reversed(app.stack) if isinstance(s, play.Play)).session.game

def start(mode, **keywords):
    game = Game(mode, **{"seed": 1, **keywords})
    app.follow(Begin(Session.begin(game.rules, game.setup, starting.me(app.context)), beats=0))

def tiles():
    return app.theming.strip and app.theming.strip[0].tiles

def texts():
    ops = reversed(stage.scene.ops)  # A button is painted before a hint that has the same words.
    places = {op.text: op for op in ops if isinstance(op, Text)}
    places |= {target.command: target.box for target in stage.scene.targets}
    return {text: (op.x + op.w / 2, op.y + op.h / 2) for text, op in places.items()}
"""
KEYS = {"left": "ArrowLeft", "right": "ArrowRight", "cw": "KeyX", "ccw": "KeyZ", "hard_drop": "Space"}


def good_play(pieces, seed=1):
    """For each piece of a game, the actions that put it where the bot would, or else as low as it goes."""
    game = Game(Rules.load("marathon").replace(hold=False), seed=seed)
    turns = ([], ["cw"], ["ccw"], ["cw", "cw"])
    ways = [[*turn, *[side] * steps] for steps in range(6) for turn in turns for side in ("left", "right")]

    def cost(way, wanted):
        trial = game.copy()
        for name in way:
            trial.tap(Action(name))
        return {*trial.ghost.cells} != wanted, sum(y for _, y in trial.ghost.cells)

    for _ in range(pieces):
        wanted = {*Bot(300).choose(game).cells}
        actions = [*min(ways, key=lambda way: cost(way, wanted)), "hard_drop"]
        for name in actions:
            game.tap(Action(name))
        while not game.piece:
            game.advance(10_000)
        yield actions


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


@contextmanager
def profile(folder, **options):
    """A browser with its caches on disk, as a player's has."""
    with sync_playwright() as playwright:
        launch = playwright.chromium.launch_persistent_context
        with launch(folder, executable_path=shutil.which("chromium"), args=FLAGS, **options) as context:
            yield context


class Tab:
    """Input goes through the browser. Python in the page is for setting a game up and for looking at it."""

    def __init__(self, context, url):
        self.page = context.new_page()
        self.devtools = context.new_cdp_session(self.page)
        self._pressed = (-999, -999)
        self.page.goto(url)
        self._started()

    def reload(self):
        self.page.reload()
        self._started()

    def _started(self):
        self.page.wait_for_function("globalThis.fangkuai", timeout=90_000)
        self.page.evaluate("fangkuai.pyodide.globals.set('bridge', fangkuai.game)")
        self.run(IN_THE_PAGE)

    def run(self, code):
        """Run some Python, and then a frame."""
        self.page.evaluate(
            "code => { fangkuai.pyodide.runPython(code); dispatchEvent(new Event('pageshow')) }", code
        )

    def get(self, expression):
        """The value of some Python, once any frame that is due has been painted."""
        script = "code => new Promise(requestAnimationFrame).then(() => fangkuai.pyodide.runPython(code))"
        return json.loads(self.page.evaluate(script, f"json.dumps({expression})"))

    def until(self, condition):
        self.page.wait_for_function(
            "code => fangkuai.pyodide.runPython(code)", arg=f"bool({condition})", polling=30
        )

    def wait_until_cached(self):
        self.page.wait_for_function("navigator.serviceWorker.controller", polling=30)

    @property
    def screen(self):
        return self.get("type(app.screen).__name__")

    def start(self, mode="marathon", **keywords):
        self.run(f"start({mode!r}, **{keywords!r})")
        self.until("app.screen.phase.name == 'RUNNING'")

    def press(self, *codes):
        for code in codes:
            self.page.keyboard.press(code)

    def place_of(self, text):
        density = self.page.evaluate("devicePixelRatio")
        return [pixels / density for pixels in self.get("texts()")[text]]

    def _found(self, text):
        """Where the last press was too, one must wait a moment, or it is a double tap."""
        place = self.place_of(text)
        if math.dist(place, self._pressed) < 100:
            self.page.wait_for_timeout(520)
        self._pressed = place
        return place

    def click(self, *texts):
        for text in texts:
            self.page.mouse.click(*self._found(text))

    def tap(self, *texts):
        for text in texts:
            self.page.touchscreen.tap(*self._found(text))

    def touch(self, kind, *places, **more):
        """Start, Move or End, with the place of each finger."""
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        self.devtools.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points, **more}
        )

    def stroke(self, start, end, seconds):
        """Its events carry their own times, so a busy machine does not make a flick into a drag."""
        now = self.page.evaluate("(performance.timeOrigin + performance.now()) / 1000")
        self.touch("Start", start, timestamp=now)
        for step in range(1, 5):
            place = [a + (b - a) * step / 4 for a, b in zip(start, end, strict=True)]
            self.touch("Move", place, timestamp=now + seconds * step / 4)
        self.touch("End", timestamp=now + seconds)
