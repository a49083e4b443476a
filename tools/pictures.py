"""Makes the pictures in docs/images from the real app, which the bot plays by pressing the player's keys."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from PIL import Image

from fangkuai import Action, Rules
from fangkuai.app.app import App
from fangkuai.app.navigation import Begin
from fangkuai.app.screens.together import enter_room
from fangkuai.bot import Bot
from fangkuai.engine.routes import routes
from fangkuai.frontends.desktop.film import FRAME_MS, Camera, save_gif
from fangkuai.frontends.desktop.window import Desktop
from fangkuai.game import rules_of, setup_for
from fangkuai.match.participants import Participant
from fangkuai.modes import files as mode_files
from fangkuai.net.links import Link
from fangkuai.net.messages import AddBot, Wish
from fangkuai.storage.own_files import OwnFiles
from fangkuai.storage.session import Session
from fangkuai.storage.store import MemoryStore

IMAGES = Path(__file__).parent.parent / "docs" / "images"


class Sitting:
    """Its methods are generators that yield after each frame's worth of time."""

    def __init__(self, size: tuple[int, int]) -> None:
        host = Desktop(MemoryStore())
        host.language, host.files = "en", OwnFiles(IMAGES)
        self.app = App(host)
        self.camera = Camera(self.app, size)
        self.now = 0

    def start(self, mode: str | Rules, seed: int = 1, level: int | None = None) -> Iterator[None]:
        rules = rules_of(mode)
        session = Session.begin(rules, setup_for(rules, seed, level), Participant())
        self.game = session.game
        self.app.follow(Begin(session, beats=0))
        yield from self.wait(10)

    def wait(self, frames: int) -> Iterator[None]:
        for _ in range(frames):
            while self.app.busy:
                self.app.think()
            self.now += FRAME_MS * 1000
            self.app.update(self.now)
            self.camera.paint()
            yield

    def tap(self, action: Action) -> Iterator[None]:
        code = self.app.context.settings.keymap("solo")[action][0]
        self.app.key(code, True), self.app.key(code, False)
        yield from self.wait(1)

    def hold_down(self, action: Action) -> Iterator[None]:
        """Until the piece stops."""
        code, pieces = self.app.context.settings.keymap("solo")[action][0], self.game.pieces
        self.app.key(code, True)
        while self.game.pieces == pieces and not (self.game.clock.shift_waits or self.game.clock.soft_waits):
            yield from self.wait(1)
        self.app.key(code, False)

    def play(self, pieces: int, blunders: float = 0, pause: int = 3) -> Iterator[None]:
        game, chance = self.game, Random(self.game.setup.seed)
        for _ in range(pieces):
            while not (game.piece or game.over):
                yield from self.wait(1)
            if game.over:
                return
            target = chance.choice(game.placements()) if chance.random() < blunders else Bot().choose(game)
            if target.hold:
                yield from self.tap(Action.HOLD)
            locked = game.pieces
            for key in routes(game.state, game.tables).get(target.landing, ()):
                yield from (self.hold_down if key.held else self.tap)(key.action)
            if game.rules.hard_drop:
                yield from self.tap(Action.HARD_DROP)
            while game.pieces == locked and not game.over:
                yield from self.tap(Action.SOFT_DROP)
            yield from self.wait(pause)

    def save(self, name: str) -> None:
        self.camera.shoot().save(IMAGES / f"{name}.png", optimize=True)


def run(*steps: Iterator[None]) -> None:
    for step in steps:
        list(step)


def until_a_big_clear(sitting: Sitting) -> Iterator[None]:
    while not ((callout := sitting.app.view().fields[0].callout) and len(callout.lines) > 3):
        yield from sitting.play(1)


def window() -> None:
    sitting = Sitting((960, 720))
    run(sitting.wait(170))
    sitting.save("menu")
    run(sitting.start("marathon", seed=4, level=3), sitting.play(34), until_a_big_clear(sitting))
    run(*(sitting.tap(Action.SOFT_DROP) for _ in range(3)))
    sitting.save("window")
    for seed, pause in enumerate((8, 9, 6, 7, 5, 6, 3)):
        run(sitting.start("sprint", seed), sitting.play(200, 0.025 * (seed == 6), pause), sitting.wait(40))
    sitting.save("results")
    sitting.app.follow(sitting.app.screen.choose(-4 % len(sitting.app.screen.page.items)))
    run(sitting.wait(1))
    sitting.save("review")


def film() -> None:
    sitting = Sitting((720, 540))
    run(sitting.start("marathon", seed=4, level=3), sitting.play(22))
    save_gif((sitting.camera.shoot() for _ in sitting.play(30)), sitting.camera.shoot(), IMAGES / "play.gif")


def room() -> None:
    sys.path.append(str(IMAGES.parents[1] / "tests"))
    from rooms.simulation import SERVER, Route, World

    sitting, world = Sitting((800, 600)), World(step_ms=FRAME_MS)
    sitting.app.context.host.dial = Route(world).dial
    sitting.app.follow(enter_room(sitting.app.context, Link(SERVER), name="Ann"))
    client = sitting.app.screen.visit.client
    run(sitting.wait(1)), world.run(world.step), run(sitting.wait(1))
    for name, platform, lag_ms in (("小明", "phone", 9), ("Tao", "terminal", 20)):
        world.join(name, lag_ms, link=client.link, platform=platform).send(Wish(ready=True))
    client.send(AddBot(3)), world.run(200_000), run(sitting.wait(1))
    sitting.save("room")


def each_mode() -> None:
    sitting = Sitting((480, 360))
    for name in mode_files.names():
        rules = Rules.load(name)
        rules = rules.choose(opponent="expert") if rules.rounds else rules
        run(sitting.start(rules), sitting.play(6 if rules.rubble else 16, blunders=0.08), sitting.wait(32))
        small = sitting.camera.shoot().quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
        small.save(IMAGES / f"mode-{name}.png", optimize=True)


if __name__ == "__main__":
    IMAGES.mkdir(parents=True, exist_ok=True)
    window(), room(), film(), each_mode()
    for script in ("browser_picture.py", "terminal_picture.py"):
        subprocess.run([sys.executable, Path(__file__).with_name(script)], check=True)
