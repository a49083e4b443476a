"""The terminal as a device: what it can do, taking it over and giving it back, and waiting on it."""

import codecs
import os
import select
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import blessed
import jinxed  # type: ignore[import-untyped]

from ...errors import FangkuaiError
from ...render.cells.colors import TRUE_COLOR, Shader

TAKE_OVER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1004h\x1b[?2004h\x1b[>31u\x1b[?u"
"""The second screen, no cursor, no wrapping, reports of focus and paste, and all of the kitty keyboard
protocol. Last comes the question whether that was granted: any answer arrives among the keys."""
GIVE_BACK = "\x1b[?2026l\x1b[<u\x1b[?2004l\x1b[?1004l\x1b[0m\x1b[2J\x1b[?7h\x1b[?25h\x1b[?1049l"
CORNER_KINDS = ("kitty", "ghostty", "foot", "wezterm")
"""These draw Unicode's symbols for legacy computing themselves, which few fonts have."""
TRUE_COLOR_KINDS = (*CORNER_KINDS, "direct", "alacritty", "vtwin10", "ms-terminal")
"""These are known by name, since SSH passes on TERM but seldom COLORTERM."""
ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
WINDOWS_POLL = 0.2
"""Seconds. Windows sends no signal for a resize."""


class _Terminal(blessed.Terminal):
    @property
    def does_styling(self) -> bool:
        """Otherwise blessed puts questions to the terminal, and waits for answers that may never come."""
        return False


class Console:
    def __init__(self) -> None:
        self._terminal = _Terminal()
        self._terminal.number_of_colors = 256
        self._terminal.color_distance_algorithm = "rgb"  # The others turn a dark ground bright blue.
        kind = jinxed.get_term(sys.stdout.fileno())
        self.has_corners = any(name in kind for name in CORNER_KINDS)
        self.shader = Shader(_count_colors(kind), self._terminal.rgb_downconvert)
        self.size = (0, 0)
        self.signals: set[str] = set()
        """The names of those that have come. The end of input counts as a hang-up."""
        self._input = open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._alarm = self._ring = -1

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Note signals in place of acting on them, so that none cuts a move or a save in two."""
        with ExitStack() as undo:
            for name in (*ENDINGS, "SIGTSTP", "SIGCONT", "SIGWINCH"):
                if number := getattr(signal, name, None):
                    undo.callback(signal.signal, number, signal.signal(number, self._note))
            if sys.platform != "win32":
                self._alarm, self._ring = _, ring = os.pipe()
                undo.callback(os.close, self._alarm)
                undo.callback(os.close, ring)
                undo.callback(setattr, self, "_ring", -1)
                os.set_blocking(ring, False)
                undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(ring))
            yield

    @contextmanager
    def taken_over(self) -> Iterator[None]:
        raw = self._terminal.raw()
        raw.__enter__()
        try:
            self.write(TAKE_OVER)
            self._measure()
            yield
        finally:
            self.write(GIVE_BACK)
            self.read(0)  # Releases and reports that are left over must not reach the shell.
            with suppress(Exception):  # After a hang-up there is no terminal to put right.
                raw.__exit__(None, None, None)

    def stop(self) -> None:
        """Stop as Ctrl-Z does, with any program that launched this one, and return on `fg`."""
        if sys.platform != "win32":
            handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.killpg(0, signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, handler)

    def wait_for_foreground(self) -> None:
        """In the background, as after `bg`, the terminal is another program's."""
        if sys.platform != "win32":
            with suppress(OSError):  # With no job control, it is ours.
                while os.tcgetpgrp(self._input.fileno()) != os.getpgrp() and not self.is_ending:
                    self.stop()
        self.signals -= {"SIGTSTP", "SIGCONT"}

    @property
    def is_ending(self) -> bool:
        return not self.signals.isdisjoint(ENDINGS)

    def write(self, text: str) -> None:
        data = text.encode(errors="replace")
        try:
            if sys.platform == "win32":
                sys.stdout.buffer.write(data)
                sys.stdout.flush()
            else:
                while data:  # Unbuffered, so that nothing is left to fail at exit after a hang-up.
                    data = data[os.write(sys.stdout.fileno(), data) :]
        except OSError:
            self.signals.add("SIGHUP")

    def wake(self) -> None:
        """Make `read` return, from any thread. On Windows it soon does by itself."""
        with suppress(OSError):
            os.write(self._ring, b"\0")

    def read(self, timeout: float | None) -> str:
        """Wait for input, a signal or the timeout in seconds, and return any input."""
        if not self._wait(timeout):
            return ""
        with suppress(OSError):
            if data := self._input.read(4096):
                return self._decode(data)
        self.signals.add("SIGHUP")
        return ""

    def _wait(self, timeout: float | None) -> bool:
        if sys.platform == "win32":
            self._measure()
            has_key = self._terminal.kbhit(WINDOWS_POLL if timeout is None else min(timeout, WINDOWS_POLL))
            return has_key and has_character(jinxed.win32.ConsoleInput(self._input.fileno()))
        ready = select.select([self._input.fileno(), self._alarm], [], [], timeout)[0]
        if self._alarm in ready:
            os.read(self._alarm, 4096)
            self._measure()
        return self._input.fileno() in ready

    def _measure(self) -> None:
        # A serial line reports no size.
        self.size = (self._terminal.width or 80, self._terminal.height or 24)

    def _note(self, number: int, _frame: object) -> None:
        self.signals.add(signal.Signals(number).name)


def has_character(windows_input: Any) -> bool:
    """A bare Shift is a key with no character, and a read would wait for one. It is taken out."""
    if windows_input.peek().Event.KeyEvent.uChar not in ("", "\0"):
        return True
    windows_input.read()
    return False


def _count_colors(kind: str) -> int:
    """Raises `FangkuaiError` for a terminal that cannot show the game."""
    # A variant that is not on record, such as screen.xterm-256color, can do what its family can.
    for name in (kind, kind.replace(".", "-").partition("-")[0]):
        with suppress(jinxed.error, AttributeError):
            if (record := jinxed.Terminal(name)).tigetstr("cup"):
                break
    else:
        raise FangkuaiError(
            f"TERM={kind} is not a terminal that the game can draw on; "
            "if yours is like xterm, set TERM=xterm-256color"
        )
    if os.environ.get("NO_COLOR"):
        return 0
    if os.environ.get("COLORTERM") in ("truecolor", "24bit") or any(k in kind for k in TRUE_COLOR_KINDS):
        return TRUE_COLOR
    colors = 256 if "256color" in kind else record.tigetnum("colors")
    return 256 if colors >= 256 else 16 if colors >= 8 else 0
