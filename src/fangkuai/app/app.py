"""The whole game as a front end sees it: input and time go in, and frames come out."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from ..engine.kernel.tables import NEVER
from ..storage import recovery
from ..storage.autosave import Autosave
from . import bindings, files, wording
from .context import Context
from .frame import Extent, Frame, Theming
from .host import Host
from .keyboard import Device, Press
from .live_game import LiveGame
from .navigation import Begin, Close, CloseAll, GoHome, Next, Quit, Refresh, Resume
from .page_screen import PageScreen
from .screen import Open, Replace, Screen
from .screens.home import Home
from .screens.pause import Pause
from .screens.play import Play
from .slips import Slips
from .texts import _
from .view import Page, Paragraph, TextField, View

LONGEST_LAG = 500_000
"""If a front end wakes later than this, it was frozen, and a game alone does not run on meanwhile."""
MODIFIERS = ("Control", "Alt", "Meta")
WARNED_KEY = "warned-of-clearing"


class App:
    """Call `update` with the time before each batch of input, then show a `frame`, and sleep for `wait`."""

    def __init__(self, host: Host) -> None:
        recovery.put_in_order(host.store)
        self.context = Context(host)
        self.finished = False
        self.suspensions: set[str] = set()
        self.slips = Slips()
        self.stack: list[Screen] = []
        self._origin: int | None = None
        self._heard_by = self.context.keys.down
        self._has_asked = False
        self._show([Home(self.context)])

    # Time

    def update(self, now: int) -> None:
        """`now` is microseconds on any clock that never goes back."""
        context = self.context
        if self._origin is None:
            self._origin = now
        elapsed = max(0, now - self._origin - context.now)
        if elapsed > LONGEST_LAG and not self.is_in_a_room:
            lost = max(0, elapsed - max(0, self._due - context.now) - LONGEST_LAG)
            self._origin, elapsed = self._origin + lost, elapsed - lost
        context.now += elapsed
        context.outbox.update(context.now)
        for screen in self.stack:
            if following := screen.attend():
                self.follow(following)
                break
        if not self.suspensions:
            self.follow(self.screen.tick(elapsed))

    @property
    def wait(self) -> int | None:
        """Microseconds from the last `update` until the view next changes with no input, if it ever does."""
        return None if (due := self._due) >= NEVER else max(0, due - self.context.now)

    @property
    def _due(self) -> int:
        attending = min([screen.attention_due for screen in self.stack])
        return min(self.context.outbox.due, attending, NEVER if self.suspensions else self.screen.due)

    @property
    def busy(self) -> bool:
        """Whether `think` should be called, once a frame and after painting it."""
        return self.screen.busy and (self.screen.works_unwatched or not self.suspensions)

    def think(self) -> None:
        stop = time.perf_counter() + self.screen.thinking_seconds
        while self.busy and time.perf_counter() < stop:
            self.follow(self.screen.think())

    def suspend(self, reason: str, holds: bool) -> None:
        """The system's pause, for "focus" or any reason of a front end's. It is apart from the player's."""
        (self.suspensions.add if holds else self.suspensions.discard)(reason)
        was_suspended, self.context.is_suspended = self.context.is_suspended, bool(self.suspensions)
        if self.suspensions and not was_suspended:
            self._heard_by.clear()
            self.screen.leave()
        elif was_suspended and not self.suspensions:
            self.follow(self.screen.enter())

    def close(self) -> None:
        """Save all that is open. The front end calls this however it ends."""
        self.suspend("closed", True)
        self.follow(CloseAll())

    # Input

    def key(self, code: str, down: bool, pad: int | None = None, chord: bool = False) -> bool:
        """Going down again with no release is a repeat. `chord` is whether Ctrl, Alt or Meta is held.

        Returns whether it was a press of one of the game's keys, which the platform should then leave alone.
        """
        context = self.context
        if not down:
            self._heard_by.pop((code, pad), None)
            self.screen.release(code, pad)
            return False
        if chord and not code.startswith(MODIFIERS) and not self._plays_with_modifier():
            return False
        # The Enter of a phone's own keyboard, in a text field, does not make its owner a keyboard player.
        self.use(context.keys.device if self.screen.takes_any_key else "keyboard" if pad is None else "pad")
        press = Press(code, pad, repeat=(code, pad) in self._heard_by)
        if not press.repeat:
            self._heard_by[code, pad] = None if self.slips.is_key(context.now, code) else self.screen
        switches = bindings.switches(context.host.abilities)
        switch = None if self.screen.takes_any_key else self.screen.shortcut(press, switches)
        if switch and not press.repeat:
            self._flip(switch)
        elif not switch and not self.suspensions and self._heard_by[code, pad] is self.screen:
            self.follow(self.screen.press(press))
        return context.keys.command(press, bindings.COMMANDS) is not None

    def use(self, device: Device) -> None:
        """Note what the player plays with. Any input also shows that the app has the focus."""
        self.suspend("focus", False)
        if device != self.context.keys.device:
            self.context.keys.device = device
            self.screen.refresh()

    def type(self, typed: str, composing: str = "") -> None:
        """Add to the text field at its caret, if one shows."""
        if (page := self.page_screen) and page.page.entry:
            text, caret, _composing = page.page.entry
            page.retype(TextField(text[:caret] + typed + text[caret:], caret + len(typed), composing))

    def back(self) -> None:
        self.follow(self.screen.back())

    def open_files(self, paths: Sequence[Path]) -> None:
        """Take in whatever the player picked, or dropped on the window."""
        screens = files.open_files(self.context, paths)
        self.screen.refresh()
        for screen in screens:
            self.follow(Open(screen))

    def _flip(self, switch: str) -> None:
        context = self.context
        context.preferences.change(switch, not getattr(context.settings, switch))
        self.screen.refresh()
        if switch == "mute":
            context.outbox.tell(_("Sound off") if context.settings.mute else _("Sound on"), urgent=True)

    def _plays_with_modifier(self) -> bool:
        return any(
            code.startswith(MODIFIERS) and self.context.keys.is_bound(code) for code, _pad in self._heard_by
        )

    # Output

    @property
    def theming(self) -> Theming:
        return self.context.preferences.theming(touch=self.context.keys.device == "touch")

    def view(self) -> View:
        if self.suspensions and self.screen.hides_unwatched:
            words = Paragraph(_("Play goes on when you come back."))
            view = View(Page(_("Paused"), (words,), has_back=False))
        else:
            view = self.screen.view()
        hints = () if self.context.keys.device == "touch" else view.hints
        return view._replace(toast=self.context.outbox.message, hints=hints)

    def frame(self, measure: Callable[[View], Extent | None] | None = None) -> Frame:
        """The view, and all that has happened since the last frame. A page scrolls as far as it measures."""
        view, outbox, problems = self.view(), self.context.outbox, self.context.store.problems
        while problems:
            outbox.tell(wording.problem(problems.pop(0)))
            view = view._replace(toast=outbox.message)
        if (screen := self.page_screen) and measure and (extent := measure(view)):
            screen.scroll.settle(extent, is_first_item=view.focus == 0)
            view = view._replace(scroll=round(screen.scroll.top))
        events, sounds = tuple(outbox.events), frozenset(outbox.sounds)
        outbox.events.clear()
        outbox.sounds.clear()
        buzzes, outbox.buzzes = outbox.buzzes, False
        return Frame(view, self.theming, self.context.now, events, sounds, self._volumes, buzzes)

    @property
    def _volumes(self) -> tuple[float, float]:
        chosen, plays = self.context.settings, self.screen.has_music and not self.suspensions
        return (0, 0) if chosen.mute else ((chosen.sound / 100) ** 1.5, (chosen.music / 100) ** 1.5 * plays)

    # Screens

    @property
    def screen(self) -> Screen:
        return self.stack[-1]

    @property
    def is_in_a_room(self) -> bool:
        return any(screen.is_home for screen in self.stack[1:])

    @property
    def page_screen(self) -> PageScreen | None:
        """The top screen, if it has items to point at and choose."""
        return self.screen if isinstance(self.screen, PageScreen) else None

    def follow(self, following: Next | None) -> None:
        """Do what a screen has returned."""
        if following and (stack := self._stack_after(following)):
            self._show(stack, following)

    def _stack_after(self, following: Next) -> list[Screen]:
        """Empty if it stays as it is."""
        context, depth = self.context, max(n for n, screen in enumerate(self.stack, 1) if screen.is_home)
        home = self.stack[:depth]
        match following:
            case Open(screen):
                return [*self.stack, screen]
            case Close(screens):
                return self.stack[:-screens]
            case Replace(screen):
                return [*home, screen]
            case GoHome():
                return home
            case CloseAll():
                return self.stack[:1]
            case Begin(session, beats):
                return [*home, Play(context, LiveGame(context, session), beats)]
            case Resume(game_id) if autosave := Autosave.resume(context.store, game_id):
                live = LiveGame(context, autosave.session, autosave)
                return [*home, Play(context, live), Pause(context, live)]
            case Resume() if not context.store.problems:
                context.outbox.tell(_("That game has been finished or discarded elsewhere."), urgent=True)
            case Refresh():
                self.screen.refresh()
            case Quit():
                self.finished = True
        return []

    def _show(self, stack: list[Screen], cause: Next | None = None) -> None:
        if self.stack and not self.suspensions:
            self.screen.leave()
        closed, self.stack = [screen for screen in self.stack if screen not in stack], stack
        for screen in closed:
            screen.close()
        self.slips.screen_opened(self.context.now, cause.late_keys if cause else None)
        self.screen.refresh()
        if not self.suspensions:
            self.follow(self.screen.enter())
        self._protect_storage()

    def _protect_storage(self) -> None:
        """Between games, and only when there is something to lose, since a browser may ask the player."""
        store = self.context.store
        if not self._has_asked and self.page_screen and (store.scan("game/", 1) or store.scan("save/", 1)):
            self._has_asked = True
            self.context.host.ask_to_keep(refused=self._warn_of_clearing)

    def _warn_of_clearing(self) -> None:
        if self.context.store.get(WARNED_KEY) is None:
            self.context.store.write({WARNED_KEY: ""})
            self.context.outbox.tell(
                _("This browser may delete your games. To keep them, use Settings > Export everything.")
            )
