"""All that the page calls. Times are the page's, in milliseconds, and places are in device pixels."""

import gc
import shutil
from collections.abc import Collection
from pathlib import Path
from tempfile import mkdtemp

from ....app.app import App
from ....app.screen import Touch
from ....app.texts import _
from ....app.view import TextField
from ....storage.settings import SETTINGS_KEY
from ....storage.store import Problem
from ...stage import Stage
from .frames import Frames
from .host import FILES, Browser, BrowserHost
from .store import BrowserStore, Texts


async def start(browser: Browser, texts: Texts) -> "Bridge":
    host = BrowserHost(BrowserStore(texts), Path.home(), browser)
    await host.restore_files()
    bridge = Bridge(host)
    if browser.invitation or browser.ticket():
        from ....app.screens.together import arrive

        bridge.app.follow(arrive(bridge.app.context, browser.invitation, host.tickets))
    gc.freeze()  # The modules last as long as the page, so no collection need walk through them in a frame.
    return bridge


class Bridge:
    def __init__(self, host: BrowserHost) -> None:
        self.host = host
        self.app = App(host)
        self.app.context.settings.fullscreen = False  # A page cannot open that way.
        self.stage = Stage(self.app)
        self._frames = Frames()
        self._time = 0.0
        self._picked: list[str] = []
        """The folders of the files that were opened, which an import goes on reading."""

    def frame(self, time: float) -> str:
        """What to paint, play and do next, as the `Frame` of `types.d.ts`."""
        self._advance(time)
        app, patches = self.app, self.stage.frame()
        wait, entry = self.stage.wait, (screen := app.page_screen) and screen.page.entry
        shown = self.stage.shown
        state = {
            "wait": wait and wait / 1000,
            "busy": app.busy,
            "sounds": [*shown.sounds],
            "volumes": shown.volumes,
            "buzzes": shown.buzzes,
            "entry": entry.text if entry else None,
            "fullscreen": app.context.settings.fullscreen,
            "backs": sum(screen.backs for screen in app.stack[1:]),
            "ground": shown.theming.theme.ground,
        }
        while self._picked and not any(screen.works_unwatched and screen.busy for screen in app.stack):
            shutil.rmtree(self._picked.pop())
        return self._frames.encode(patches, state)

    def think(self) -> None:
        self.app.think()

    def attend(self, time: float) -> None:
        self._advance(time)

    def resize(self, width: int, height: int, density: float, *insets: int) -> None:
        left, top, right, bottom = insets
        self.stage.scene.resize(width, height, density, (left, top, right, bottom))

    def key(self, time: float, code: str, down: bool, chord: bool, pad: int | None = None) -> bool:
        self._advance(time)
        return self.app.key(code, down, pad, chord)

    def pointer(self, time: float, pointer: int, phase: Touch, x: float, y: float, is_finger: bool) -> None:
        self._advance(time)
        self.stage.pointers.handle(pointer, phase, x, y, is_finger)

    def back(self) -> None:
        if len(self.app.stack) > 1:
            self.app.back()

    def wheel(self, pixels: float) -> None:
        self.stage.pointers.scroll(pixels)

    def retype(self, before_caret: str, after_caret: str) -> None:
        self.app.screen.retype(TextField(before_caret + after_caret, len(before_caret)))

    def suspend(self, time: float, reason: str, holds: bool) -> None:
        self._advance(time)
        self.app.suspend(reason, holds)

    def fullscreen(self, is_on: bool) -> None:
        """The browser has the last word on this, whatever is stored."""
        self.app.context.settings.fullscreen = is_on
        self.refresh()

    def calm(self, is_on: bool) -> None:
        self.host.reduced_motion = is_on
        self.refresh()

    def refresh(self) -> None:
        self.app.screen.refresh()

    def cannot_write(self, detail: str) -> None:
        self.app.context.store.report(Problem("cannot_write", detail))

    def too_large(self, name: str) -> None:
        reason = _("a browser opens files of up to 1 GB")
        self.app.context.outbox.tell(_("Cannot open {name}: {reason}", name=name, reason=reason))

    def new_folder(self) -> str:
        return mkdtemp()

    async def open(self, folder: str) -> None:
        """Take in the files that the page has put in a new folder."""
        picked = sorted(Path(folder).iterdir())
        await self.host.decode(picked)
        self.app.open_files(picked)
        self._picked.append(folder)

    async def changed(self, keys: Collection[str]) -> None:
        """Another tab has written to the store, or this one has stored a file."""
        has_files = any(key.startswith(FILES) for key in keys)
        if has_files:
            await self.host.restore_files()
        if has_files or SETTINGS_KEY in keys:
            self.app.context.reload()
        self.refresh()

    def _advance(self, time: float) -> None:
        """An event may be stamped earlier than a frame that was handled before it."""
        self._time = max(self._time, time)
        self.app.update(round(self._time * 1000))
