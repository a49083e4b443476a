"""A stand-in for a player and a front end, which drives the real app and scene."""

from contextlib import closing

from helpers import session_of
from PIL import Image

from fangkuai.app import backup
from fangkuai.app.app import App
from fangkuai.app.host import Host
from fangkuai.app.navigation import Begin
from fangkuai.app.screens import play
from fangkuai.app.view import Paragraph
from fangkuai.formats.stream import Stream
from fangkuai.frontends.stage import Stage
from fangkuai.game import Game
from fangkuai.modes import Rules
from fangkuai.render.pixels.ops import Text
from fangkuai.steps import finish
from fangkuai.storage.own_files import OwnFiles
from fangkuai.storage.store import MemoryStore


class FakeHost(Host):
    abilities = frozenset({"pixels", "sound", "fullscreen", "gamepad", "touch", "quit"})

    def __init__(self, store, folder, **traits):
        super().__init__(store, OwnFiles(folder), folder)
        self.clipboard, self.labels = None, {}
        vars(self).update(traits)

    def key_label(self, code):
        return self.labels.get(code)

    def copy(self, text):
        self.clipboard = text

    def dial(self, url):
        return self.network.dial(url)

    def choose_file(self):
        return sorted(self.downloads.glob("fangkuai*.json"))

    def measure_picture(self, path):
        try:
            with Image.open(path) as picture:
                return picture.size
        except OSError:
            return None


class Player:
    def __init__(self, folder, store=None, size=(1280, 720), **traits):
        self.host = FakeHost(MemoryStore() if store is None else store, folder, **traits)
        self.app = App(self.host)
        self.stage = Stage(self.app)
        self.stage.scene.resize(*size)
        self.now, self.heard = 0, set()
        self.app.update(0)

    @property
    def view(self):
        outbox = self.app.context.outbox
        frame = self.app.frame()
        self.heard |= frame.sounds
        outbox.events += frame.events  # They are left for whatever draws.
        return frame.view

    @property
    def screen(self):
        return type(self.app.screen).__name__

    @property
    def game(self):
        return next(s for s in reversed(self.app.stack) if isinstance(s, play.Play)).session.game

    @property
    def labels(self):
        return [item.label for item in self.view.page.items]

    @property
    def words(self):
        return " ".join(block.text for block in self.view.page.body if isinstance(block, Paragraph))

    @property
    def records(self):
        return list(self.app.context.history.all())

    def messages(self):
        """All that it has to tell, in order."""
        seen = []
        while toast := self.view.toast:
            seen.append(toast)
            while self.view.toast == toast:
                self.wait(500)
        return seen

    def export(self, path):
        return " ".join(finish(backup.export_to(self.app.context.store, self.host.files, path)))

    def import_(self, path):
        with closing(Stream.open(path)) as stream:
            lines = finish(backup.import_from(self.app.context.store, self.host.files, stream))
        self.app.context.reload()
        return " ".join(lines)

    def wait(self, milliseconds, frame=None):
        """Let time pass, waking when the app asks to, or else at each `frame` of microseconds."""
        until = self.now + round(milliseconds * 1000)
        while self.now < until:
            while self.app.busy:
                self.app.think()
            wait = frame or self.app.wait
            self.now = until if wait is None else min(until, self.now + max(1, wait))
            self.app.update(self.now)

    def press(self, *codes, pad=None):
        for code in codes:
            self.app.key(code, True, pad)
            self.app.key(code, False, pad)

    def choose(self, *labels):
        for label in labels:
            self.app.follow(self.app.screen.choose(self.labels.index(label)))

    def adjust(self, label, step=1):
        self.app.screen.adjust(self.labels.index(label), step)

    def start(self, mode="marathon", countdown=True, **keywords):
        rules = mode if isinstance(mode, Rules) else Rules.load(mode)
        game = Game(rules, **{"seed": 1, "handling": self.app.context.settings.handling, **keywords})
        session = session_of(game)
        self.app.follow(Begin(session))
        if countdown:
            self.wait(3 * play.BEAT / 1000)
        return session

    def lose(self, settle=1000):
        """Drop pieces in the middle until the results show."""
        while self.screen == "Play":
            self.press("Space" if self.game.rules.hard_drop else "ArrowDown")
            self.wait(120)
        self.wait(settle)

    def place_of(self, text):
        """The middle of some words on the screen, or of the touch button for a command."""
        self.stage.frame()
        places = [target.box for target in self.stage.scene.targets if target.command == text]
        op = next(
            iter(places + [op for op in self.stage.scene.ops if isinstance(op, Text) and op.text == text])
        )
        return op.x + op.w / 2, op.y + op.h / 2

    def click(self, text, finger=False):
        """After a moment to find it."""
        self.wait(500)
        self.tap(*self.place_of(text), finger)

    def tap(self, x, y, finger=True):
        self.stage.frame()
        self.stage.pointers.handle(1, "down", x, y, finger)
        self.stage.pointers.handle(1, "up", x, y, finger)

    def stroke(self, points, milliseconds, finger=1):
        """Move a finger through some places in that time."""
        self.stage.frame()
        for number, place in enumerate(points):
            self.stage.pointers.handle(finger, "move" if number else "down", *place, True)
            self.wait(milliseconds / len(points))
        self.stage.pointers.handle(finger, "up", *points[-1], True)
