"""The terminal's loop: wait, tell the app, and paint."""

import base64
import signal
from collections.abc import Callable

from ...app import bindings
from ...app.app import App
from ...app.frame import FRAME
from ...render.cells.canvas import Canvas, changes
from ...storage.store import Store
from ..native import NativeHost, microseconds
from .console import ENDINGS, Console
from .display import Display
from .keys import CONTROL, ESCAPE_TIME, Decoder, Focus, KeyEvent
from .repeats import Repeats

STOPPING_SECONDS = 2
SIGNAL_KEYS = {"c": "SIGINT", "z": "SIGTSTP", "l": "SIGWINCH"}
"""What Ctrl and a letter do, as in other programs. The last one repaints."""


class TerminalHost(NativeHost):
    abilities = frozenset({"serve", "quit"})
    platform = "terminal"
    clock_step = 1_000_000
    confirms_copying = False

    def __init__(self, store: Store, console: Console) -> None:
        super().__init__(store)
        self.labels: dict[str, str] = {}
        self._console = console

    def wake(self) -> None:
        self._console.wake()

    def key_label(self, code: str) -> str | None:
        return self.labels.get(code)

    def copy(self, text: str) -> None:
        self._console.write(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\x07")


class Loop:
    def __init__(self, app: App, host: TerminalHost, console: Console) -> None:
        self.app, self.host, self.console = app, host, console
        self._display = Display(app, console.shader.depth, console.has_corners)
        self._decoder, self._repeats = Decoder(), Repeats()
        self._shown: Canvas | None = None
        self._woke = self._heard = 0

    def run(self) -> None:
        """Until the player quits or a signal ends the game."""
        app, console = self.app, self.console
        console.wait_for_foreground()
        while not console.is_ending:
            with console.taken_over():
                self._play()
            if app.finished or console.is_ending:
                return
            if app.page_screen is None:
                app.back()  # The player comes back to the pause menu.
            app.suspend("stopped", True)
            app.context.store.flush(STOPPING_SECONDS)
            if "SIGTSTP" in console.signals:
                console.stop()
            console.wait_for_foreground()
            app.suspend("stopped", False)

    def _play(self) -> None:
        app, signals = self.app, self.console.signals
        self._shown, text = None, ""
        while True:
            self._woke = microseconds()
            app.update(self._woke)
            self._hear(text)
            if "SIGWINCH" in signals:  # Even at the same size again, the terminal may have lost cells.
                signals.discard("SIGWINCH")
                self._shown = None
            if app.finished or signals:
                return
            self._show()
            if app.busy:
                app.think()
                self._show()
            text = self.console.read(self._timeout())

    def _show(self) -> None:
        canvas = self._display.paint(self.console.size)
        if canvas is not self._shown:
            self.console.write(changes(self._shown, canvas, self.console.shader.select))
            self._shown = canvas

    def _timeout(self) -> float | None:
        if self.app.busy or self.console.signals:
            return 0
        wait = self._display.wait
        dues = (
            None if wait is None else self._woke + max(wait, FRAME // 4),
            self._heard + ESCAPE_TIME if self._decoder.is_waiting else None,
            self._repeats.due,
        )
        due = min(filter(None, dues), default=None)
        return None if due is None else max(0, due - microseconds()) / 1e6

    def _hear(self, text: str) -> None:
        now, decoder = self._woke, self._decoder
        if (due := self._repeats.due) and due <= now and not text:
            self._press(self._repeats.expire())
        if text:
            self._heard = now
        timed_out = decoder.is_waiting and now >= self._heard + ESCAPE_TIME
        for event in decoder.expire() if timed_out else decoder.feed(text):
            if isinstance(event, Focus):
                self.app.suspend("focus", not event.gained)
            else:
                self._press(self._repeats.sift(event, now, self._once_keys()))
        self.host.reports_releases = decoder.reports_releases

    def _once_keys(self) -> list[str]:
        """The keys that must not repeat while they are held: those that drop, and Retry."""
        fields, keys = self._display.view.fields, self.app.context.keys
        if self.app.page_screen or not fields:
            return []
        command = "soft_drop" if fields[0].rules.soft_drop == "drop" else "hard_drop"
        keymaps = bindings.DEFAULTS if len(fields) > 1 else ("solo",)
        return [
            *keys.keymap("solo")["retry"],
            *(code for name in keymaps for code in keys.keymap(name)[command]),
        ]

    def _press(self, keys: list[KeyEvent]) -> None:
        app = self.app
        for code, motion, chord, text, label in keys:
            letter = label if label.isascii() and label else code.removeprefix("Key").lower()
            if chord == CONTROL and motion != "up" and letter in SIGNAL_KEYS:
                self.console.signals.add(SIGNAL_KEYS[letter])
            if (
                label
                and code
                and label.upper() != app.context.keys.label(code)
                and label != self.host.labels.get(code)
            ):
                self.host.labels[code] = label
                if app.page_screen is None:
                    app.screen.refresh()
            if text and not chord and not app.suspensions:
                app.type(text)
            if code and motion != "up":
                app.key(code, True, chord=bool(chord))
            if code and motion != "down":
                app.key(code, False)


def run(store: Store, begin: Callable[[App], object]) -> None:
    """Standard input and output must be a terminal. After a signal it exits with the status usual for it."""
    console = Console()
    host = TerminalHost(store, console)
    app = App(host)
    with console.listening():
        try:
            begin(app)
            Loop(app, host, console).run()
        finally:
            app.close()
            store.flush(
                STOPPING_SECONDS
            )  # A hang-up often comes twice, and the second must not cut this short.
    for name in console.signals.intersection(ENDINGS):
        raise SystemExit(128 + getattr(signal, name, 0))
