"""The whole game as a front end sees it: input and time go in, and a view and sounds come out."""

import time
from collections import deque
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

from ..engine.errors import FangkuaiError
from ..engine.events import Event
from ..engine.tables import NEVER
from ..modes import Rules
from ..modes.catalog import Catalog
from ..storage import recovery
from ..storage.history import History
from ..storage.settings import change_settings
from . import bindings, settings, skins, texts, wording
from .host import Host
from .screen import PageScreen, Press, Screen
from .screens.home import Home
from .slips import Slips
from .texts import _
from .themes import THEMES, Theme
from .view import View

LONGEST_LAG = 500_000
"""If a front end wakes later than this, it was frozen, and the game does not run on without the player."""
MODIFIERS = ("Control", "Alt", "Meta")
WARNED_KEY = "warned-of-clearing"


class App:
    """Call `update` with the time before each batch of input, then show `view`, and sleep for `wait`."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.store = host.store
        recovery.put_in_order(host.store)
        self.history = History(host.store)
        self.settings = settings.load(host.store)
        self.now = 0
        """Microseconds that the app has run."""
        self.device: Literal["keyboard", "pad", "touch"] = "touch" if host.touch else "keyboard"
        self.has_room = True
        """Whether the front end shows a field that only decorates a page."""
        self.finished = False
        self.sounds: deque[str] = deque(maxlen=16)
        """Names in `assets/sounds`, for the front end to take and play."""
        self.happenings: deque[tuple[int, Event]] = deque(maxlen=256)
        """Each field's key with its events, for the scene to take and give effects."""
        self.suspensions: set[str] = set()
        self.modes = Catalog(host.files.folder / "modes")
        self.slips = Slips()
        self.strip: tuple[skins.Strip, int | None] | None = None
        """The player's own tiles, if they are chosen and sound."""
        self._origin: int | None = None
        self._down: dict[tuple[str, int | None], Screen | None] = {}
        """Each key that is down, with the screen that heard it go down."""
        self._messages: deque[str] = deque(maxlen=8)
        self._message_ends = NEVER
        self._has_asked = False
        self.stack: list[Screen] = []
        self._apply_settings()
        self.push(Home(self))

    # Time

    def update(self, now: int) -> None:
        """`now` is microseconds on any clock that never goes back."""
        if self._origin is None:
            self._origin = now
        elapsed = max(0, now - self._origin - self.now)
        if elapsed > LONGEST_LAG:
            lost = max(0, elapsed - max(0, self._due - self.now) - LONGEST_LAG)
            self._origin, elapsed = self._origin + lost, elapsed - lost
        self.now += elapsed
        if self.now >= self._message_ends:
            self._next_message()
        if not self.suspensions:
            self.screen.tick(elapsed)

    @property
    def wait(self) -> int | None:
        """Microseconds from the last `update` until the view next changes with no input, if it ever does."""
        return None if (due := self._due) >= NEVER else max(0, due - self.now)

    @property
    def _due(self) -> int:
        return min(self._message_ends, NEVER if self.suspensions else self.screen.due)

    @property
    def busy(self) -> bool:
        """Whether `think` should be called, once a frame and after painting it."""
        return self.screen.busy and (self.screen.works_unwatched or not self.suspensions)

    def think(self) -> None:
        stop = time.perf_counter() + self.screen.thinking_seconds
        while self.busy and time.perf_counter() < stop:
            self.screen.think()

    def suspend(self, reason: str, holds: bool) -> None:
        """The system's pause, for "focus" or any reason of a front end's. It is apart from the player's."""
        was_suspended = bool(self.suspensions)
        (self.suspensions.add if holds else self.suspensions.discard)(reason)
        if self.suspensions and not was_suspended:
            self._down.clear()
            self.screen.leave()
        elif was_suspended and not self.suspensions:
            self.screen.enter()

    def close(self) -> None:
        """Save all that is open. The front end calls this however it ends."""
        self.suspend("closed", True)
        self.go()

    # Input

    def key(self, code: str, down: bool, pad: int | None = None, chord: bool = False) -> bool:
        """Going down again with no release is a repeat. `chord` is whether Ctrl, Alt or Meta is held.

        Returns whether it was a press of one of the game's keys, which the platform should then leave alone.
        """
        if not down:
            self._down.pop((code, pad), None)
            self.screen.release(code, pad)
            return False
        if chord and not code.startswith(MODIFIERS) and not self._plays_with_modifier():
            return False
        # The Enter of a phone's own keyboard, in a text field, does not make its owner a keyboard player.
        self.use(self.device if self.screen.takes_any_key else "keyboard" if pad is None else "pad")
        press = Press(code, pad, repeat=(code, pad) in self._down)
        if not press.repeat:
            self._down[code, pad] = None if self.slips.is_key(self.now, code) else self.screen
        switches = bindings.switches(self.host.abilities)
        switch = None if self.screen.takes_any_key else self.screen.shortcut(press, switches)
        if switch and not press.repeat:
            self.change(switch, not getattr(self.settings, switch))
            if switch == "mute":
                self.tell(_("Sound off") if self.settings.mute else _("Sound on"), urgent=True)
        elif not switch and not self.suspensions and self._down[code, pad] is self.screen:
            self.screen.press(press)
        return self.command(press, bindings.COMMANDS) is not None

    def use(self, device: Literal["keyboard", "pad", "touch"]) -> None:
        """Note what the player plays with. Any input also shows that the app has the focus."""
        self.suspend("focus", False)
        if device != self.device:
            self.device = device
            self.screen.refresh()

    def type(self, text: str) -> None:
        """Add to the text field, if one shows."""
        if (page := self.page_screen) and page.page.entry:
            page.retype(page.page.entry.text + text)

    def command(self, key: Press, among: Collection[str]) -> str | None:
        """Which of some commands a single player has bound a key to."""
        return bindings.command_for(
            key.code, self.settings.keymap("solo" if key.pad is None else "pad"), among
        )

    @property
    def keymap_name(self) -> str:
        """Of what a single player plays with."""
        return "pad" if self.device == "pad" else "solo"

    def key_for(self, command: str, keymap: str = "") -> str:
        """The label of a command's first key."""
        codes = self.settings.keymap(keymap or self.keymap_name).get(command)
        return self.label(codes[0]) if codes else ""

    def label(self, code: str) -> str:
        return bindings.key_label(code, self.host.key_label)

    def _plays_with_modifier(self) -> bool:
        held = [code for code, _pad in self._down if code.startswith(MODIFIERS)]
        keymaps = map(self.settings.keymap, bindings.DEFAULTS)
        return any(code in codes for keymap in keymaps for codes in keymap.values() for code in held)

    # Screens

    @property
    def screen(self) -> Screen:
        return self.stack[-1]

    @property
    def page_screen(self) -> PageScreen | None:
        """The top screen, if it has items to point at and choose."""
        return self.screen if isinstance(self.screen, PageScreen) else None

    def view(self) -> View:
        view = self.screen.view()
        while self.store.problems:
            self.tell(wording.problem(self.store.problems.pop(0)))
        hints = () if self.device == "touch" else view.hints
        return view._replace(toast=self._messages[0] if self._messages else "", hints=hints)

    def push(self, *screens: Screen) -> None:
        self.show(*self.stack, *screens)

    def pop(self) -> None:
        self.show(*self.stack[:-1] or self.stack)

    def go(self, *screens: Screen) -> None:
        """Close all but the menu, and open these above it."""
        self.show(self.stack[0], *screens)

    def show(self, *stack: Screen) -> None:
        if self.stack and not self.suspensions:
            self.screen.leave()
        closed, self.stack = [screen for screen in self.stack if screen not in stack], list(stack)
        for screen in closed:
            screen.close()
        self.slips.screen_opened(self.now)
        self.screen.refresh()
        if not self.suspensions:
            self.screen.enter()
        self._protect_storage()

    def _protect_storage(self) -> None:
        """Between games, and only when there is something to lose, since a browser may ask the player."""
        if (
            not self._has_asked
            and self.page_screen
            and (self.store.scan("game/", 1) or self.store.scan("save/", 1))
        ):
            self._has_asked = True
            self.host.ask_to_keep(refused=self._warn_of_clearing)

    def _warn_of_clearing(self) -> None:
        if self.store.get(WARNED_KEY) is None:
            self.store.write({WARNED_KEY: ""})
            self.tell(
                _("This browser may delete your games. To keep them, use Settings > Export everything.")
            )

    # What screens ask for

    def play(self, *sounds: str) -> None:
        self.sounds += sounds

    def tell(self, message: str, urgent: bool = False) -> None:
        """Show a message for a while. An urgent one answers a key, and goes before any that wait."""
        message = texts.printable(message)
        if urgent and self._messages:
            self._messages[0] = message
        elif message not in self._messages:
            self._messages.append(message)
        if self._messages[0] is message:
            self._message_ends = self.now + _reading_time(message)

    def _next_message(self) -> None:
        self._messages.popleft()
        self._message_ends = self.now + _reading_time(self._messages[0]) if self._messages else NEVER

    def change(self, name: str, value: Any) -> None:
        """Set a setting, and store it at once."""
        if value != getattr(self.settings, name):
            setattr(self.settings, name, value)
            change_settings(self.store, {name: value})
            self._apply_settings(with_skin=name == "skin")
            self.screen.refresh()

    def reload(self) -> None:
        """Read the settings and the player's files again. Full screen stays as this window has it."""
        self.modes.refresh()
        self.settings = replace(settings.load(self.store), fullscreen=self.settings.fullscreen)
        self._apply_settings()
        self.screen.refresh()

    def _apply_settings(self, with_skin: bool = True) -> None:
        chosen = self.settings
        texts.use(self.host.language if chosen.language == "auto" else chosen.language)
        if with_skin:
            is_own = chosen.skin not in settings.SKINS and "pixels" in self.host.abilities
            self.strip = skins.pick(self.host, chosen.skin) if is_own else None

    def remembered(self, mode: Rules) -> Rules:
        """A mode with the options that the player last chose, as far as it still has them."""
        last = self.settings.options.get(mode.name, {})
        valid = {
            name: choice
            for name, choice in last.items()
            if name in mode.options and choice in mode.choices(name)
        }
        try:
            return mode if valid.items() <= mode.chosen.items() else mode.choose(**valid)
        except FangkuaiError:
            return mode

    # How it looks and sounds

    @property
    def theme(self) -> Theme:
        return THEMES[self.settings.theme]

    @property
    def reduced_motion(self) -> bool:
        return (
            self.host.reduced_motion
            if self.settings.reduced_motion == "auto"
            else self.settings.reduced_motion == "on"
        )

    @property
    def volumes(self) -> tuple[float, float]:
        """Of the effects and the music, from 0 to 1. At 0 the music should pause."""
        chosen = self.settings
        if chosen.mute:
            return 0, 0
        plays = self.screen.has_music and not self.suspensions
        return (chosen.sound / 100) ** 1.5, (chosen.music / 100) ** 1.5 * plays


def _reading_time(message: str) -> int:
    return min(9_000_000, 1_500_000 + 50_000 * len(message))
