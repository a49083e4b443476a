"""The real window on a virtual display, driven by real key and mouse events."""

import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager

from PIL import ImageGrab

from fangkuai.storage import autosave
from fangkuai.storage.sqlite.database import Database

HIGHLIGHT = (0xFF, 0xD2, 0x3F)


def until(find):
    deadline = time.monotonic() + 30
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Session:
    def __init__(self, display, home):
        self.environment = os.environ | display | {"FANGKUAI_HOME": str(home)}
        self.home = home

    @contextmanager
    def running(self, *arguments):
        command = [sys.executable, "-m", "fangkuai", *arguments]
        with subprocess.Popen(command, env=self.environment, stderr=subprocess.PIPE, text=True) as process:
            try:
                until(
                    lambda: self.send(
                        "search", "--onlyvisible", "--name", "^Fangkuai$", "windowfocus", "--sync"
                    )
                )
                yield process
            finally:
                process.kill()

    def send(self, *words):
        return (
            subprocess.run(
                ["xdotool", *map(str, words)], env=self.environment, capture_output=True
            ).returncode
            == 0
        )

    def highlight(self):
        """A place on the large yellow button, if one shows."""
        picture = ImageGrab.grab(xdisplay=self.environment["DISPLAY"]).convert("RGB")
        for y in range(0, picture.height, 8):
            xs = [x for x in range(0, picture.width, 8) if picture.getpixel((x, y)) == HIGHLIGHT]
            if len(xs) > 18:
                return xs[9], y + 8
        return None

    def read(self, look):
        with closing(Database(self.home / "fangkuai.db")) as store:
            return look(store)

    def saved(self):
        heads = self.read(autosave.saved_games)
        return heads[0].players[0].position if heads else None

    def drop_until(self, find):
        until(lambda: self.send("key", "space") and not time.sleep(0.3) and find())
