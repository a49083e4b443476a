"""The window and its loop."""

import locale
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import pygame
from pygame._sdl2 import controller

from ...app.app import App
from ...app.frame import FRAME
from ...app.screen import Touch
from ...app.texts import ASSETS
from ...errors import FangkuaiError
from ...storage.store import Store
from ..native import NativeHost, microseconds
from ..stage import Stage
from . import keys, painter
from .speaker import Speaker
from .waiting import wait_for_input

MOUSE = -1
TILT, LEVEL = 20_000, 12_000
"""Out of 32,767: how far a stick goes to press a direction, and comes back to release it."""
LONGEST_SLEEP = 1_000_000
"""Python hears of a Ctrl-C only between sleeps."""
REST_AFTER = 2_500_000
RESTING_POLL = 30_000
UNSEEN_DRIVERS = ("offscreen", "dummy")


def has_display() -> bool:
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in UNSEEN_DRIVERS


class Desktop(NativeHost):
    abilities = frozenset({"pixels", "sound", "fullscreen", "gamepad", "touch", "serve", "quit"})

    def wake(self) -> None:
        with suppress(pygame.error):  # The window may have closed.
            pygame.event.post(pygame.Event(pygame.USEREVENT))

    def key_label(self, code: str) -> str | None:
        return keys.labels().get(code) if pygame.display.get_init() else None

    def copy(self, text: str) -> None:
        try:
            pygame.scrap.put_text(text)
        except pygame.error as error:
            raise FangkuaiError(str(error)) from None

    def measure_picture(self, path: Path) -> tuple[int, int] | None:
        try:
            return pygame.image.load(path).size
        except (pygame.error, OSError):
            return None


class Window:
    def __init__(self, app: App) -> None:
        self.app, self.stage = app, Stage(app)
        screen_width, screen_height = pygame.display.get_desktop_sizes()[0]
        height = min(screen_height, max(640, screen_height * 7 // 10))
        width, height = app.context.settings.window or (height * 4 // 3, height)
        size = (min(screen_width, width), min(screen_height, height))
        self.window = _open_window(size)
        self.window.minimum_size = (240, 240)
        self.window.set_icon(pygame.image.load(ASSETS / "icons" / "icon-64.png"))
        self._speaker = Speaker()
        self._size, self._density = (0, 0), 1.0
        self._is_fullscreen, self._is_typing = False, True
        self._pads: dict[int, controller.Controller] = {}
        self._tilted: dict[tuple[int, int], str] = {}
        self._dropped: list[Path] = []
        pygame.key.set_repeat(350, 50)

    def run(self) -> None:
        self.app.update(microseconds())
        self.show()
        controller.init()  # It takes a moment, so it comes after the first frame.
        self._speaker.follow(self.stage.shown)
        woke = microseconds()
        while not self.app.finished:
            events = self._wait(woke)
            self.app.update(woke := microseconds())
            for event in events:
                self.handle(event)
            self.show()
            self._speaker.follow(self.stage.shown)
            self.app.think()
        if not self._is_fullscreen:
            self.app.context.preferences.change("window", self.window.size)

    def show(self) -> None:
        if self.app.context.settings.fullscreen != self._is_fullscreen:
            self._is_fullscreen = self.app.context.settings.fullscreen
            self.window.set_fullscreen(desktop=True) if self._is_fullscreen else self.window.set_windowed()
        is_typing = bool((screen := self.app.page_screen) and screen.page.entry)
        if is_typing != self._is_typing:  # Outside a text field, an input method must not take the keys.
            self._is_typing = is_typing
            (pygame.key.start_text_input if is_typing else pygame.key.stop_text_input)()
            pygame.key.set_text_input_rect((self.window.size[0] // 3, self.window.size[1] // 2, 200, 40))
        surface = self.window.get_surface()
        if surface.size != self._size:
            self._size, self._density = surface.size, surface.width / self.window.size[0]
            self.stage.scene.resize(*surface.size, self._density)
        if patches := self.stage.frame():
            painter.paint(surface, patches)
            self.window.flip()

    def _wait(self, woke: int) -> list[pygame.Event]:
        wait = self.stage.wait
        until = float("inf") if wait is None else woke + (wait or FRAME)
        while not (events := pygame.event.get()) and (left := until - microseconds()) > 0:
            if is_resting := microseconds() - woke > REST_AFTER:
                self._speaker.rest()
            if is_resting and self._pads:  # With a pad, SDL's own wait looks at it each millisecond.
                time.sleep(min(left, RESTING_POLL) / 1e6)
            else:
                wait_for_input(math.ceil(min(left, LONGEST_SLEEP) / 1000))
        return events

    def handle(self, event: pygame.Event) -> None:
        app = self.app
        match event.type:
            case pygame.KEYDOWN if self._is_typing and keys.is_paste(event):
                app.type(pygame.scrap.get_text().strip())
            case pygame.KEYDOWN | pygame.KEYUP if code := keys.CODES.get(event.scancode):
                chord = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI)
                app.key(code, event.type == pygame.KEYDOWN, chord=bool(chord))
            case pygame.TEXTINPUT:
                app.type(event.text)
            case pygame.TEXTEDITING:
                app.type("", composing=event.text)
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if not event.touch:
                if event.type == pygame.MOUSEMOTION or event.button == pygame.BUTTON_LEFT:
                    x, y = event.pos
                    self.stage.pointers.handle(
                        MOUSE, _PHASES[event.type], x * self._density, y * self._density
                    )
            case pygame.FINGERDOWN | pygame.FINGERMOTION | pygame.FINGERUP:
                x, y = event.x * self._size[0], event.y * self._size[1]
                self.stage.pointers.handle(event.finger_id, _PHASES[event.type], x, y, is_finger=True)
            case pygame.MOUSEWHEEL:
                self.stage.pointers.scroll(-event.precise_y * 50 * self._density)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP if code := keys.BUTTONS.get(
                event.button
            ):
                app.key(code, event.type == pygame.CONTROLLERBUTTONDOWN, pad=event.instance_id)
            case pygame.CONTROLLERAXISMOTION:
                self._tilt(event.instance_id, event.axis, event.value)
            case pygame.CONTROLLERDEVICEADDED:
                self._pads = {
                    n: controller.Controller(n)
                    for n in range(controller.get_count())
                    if controller.is_controller(n)
                }
            case pygame.CONTROLLERDEVICEREMOVED:
                self._pads = {n: pad for n, pad in self._pads.items() if pad.attached()}
                app.suspend("focus", True)  # It lets go of the pad's keys, and any other input lifts it.
            case pygame.WINDOWFOCUSLOST | pygame.WINDOWFOCUSGAINED:
                app.suspend("focus", event.type == pygame.WINDOWFOCUSLOST)
            case pygame.WINDOWEXPOSED | pygame.WINDOWSIZECHANGED:
                self.stage.scene.repaint()
            case pygame.KEYMAPCHANGED:
                keys.labels.cache_clear()
            case pygame.DROPFILE:
                self._dropped.append(Path(event.file))
            case pygame.DROPCOMPLETE:
                app.open_files(self._dropped)
                self._dropped = []
            case pygame.QUIT | pygame.WINDOWCLOSE:
                app.finished = True

    def _tilt(self, pad: int, axis: int, value: int) -> None:
        was = self._tilted.pop((pad, axis), None)
        now = keys.AXES.get(axis, {}).get(1 if value > 0 else -1)
        now = now if abs(value) > (LEVEL if now == was else TILT) else None
        if was and was != now:
            self.app.key(was, False, pad)
        if now:
            self._tilted[pad, axis] = now
            if now != was:
                self.app.key(now, True, pad)


_PHASES: dict[int, Touch] = {
    pygame.MOUSEBUTTONDOWN: "down",
    pygame.FINGERDOWN: "down",
    pygame.MOUSEMOTION: "move",
    pygame.FINGERMOTION: "move",
    pygame.MOUSEBUTTONUP: "up",
    pygame.FINGERUP: "up",
}


def _open_window(size: tuple[int, int]) -> pygame.Window:
    create = partial(pygame.Window, "Fangkuai", size, resizable=True, allow_high_dpi=True)
    if pygame.display.get_driver() != "x11":
        return create()
    # In a UTF-8 locale SDL gives the title a type that X11's own tools and older window managers cannot read.
    language = locale.setlocale(locale.LC_CTYPE)
    locale.setlocale(locale.LC_CTYPE, "C")
    try:
        return create()
    finally:
        locale.setlocale(locale.LC_CTYPE, language)


def run(store: Store, begin: Callable[[App], object]) -> None:
    """`has_display` must have said yes."""
    app = App(Desktop(store))
    try:
        begin(app)
        Window(app).run()
    finally:
        app.close()
        pygame.quit()
