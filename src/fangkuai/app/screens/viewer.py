"""Watching a replay: pause, seek, step piece by piece, and change speed."""

import math
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import TYPE_CHECKING

from ...engine.errors import FangkuaiError
from ...engine.tables import NEVER
from ...records.game import Game
from ...records.playback import Playback
from ...records.replay import BOOKMARK_EVERY, Recording, write_recording
from .. import files, texts
from ..bindings import MENU_KEYS
from ..screen import FRAME, PageScreen, Press
from ..seat import Seat
from ..texts import _
from ..view import Field, Hint, Item, Page, View
from .review import Review

if TYPE_CHECKING:
    from ..app import App

SPEEDS = (1, 2, 4, 8, 0.25, 0.5)
SKIP = 10_000_000


class Viewer(PageScreen):
    def __init__(self, app: "App", recording: Recording, bare: bool = False) -> None:
        """A `bare` one shows only the game, for filming."""
        super().__init__(app)
        self._bare = bare
        self.recording = recording
        self._starts = [0, *accumulate(max(replay.duration for replay in players) for players in recording)]
        self.duration = self._starts.pop()
        self._unindexed = [(replay, 0) for players in recording for replay in players]
        self.speed: float = 1
        self.playing = True
        self._round = self._time = 0
        self._begin_round(0)

    @property
    def position(self) -> int:
        return self._starts[self._round] + self._time

    def build(self) -> Page:
        locks = len(self.recording[self._round][0].lock_times)
        timeline = Item(
            _("Piece {number} of {count}", number=min(locks, self._playbacks[0].locks + 1), count=locks),
            self._toggle,
            f"{texts.clock(self.position)} / {texts.clock(self.duration)}",
            adjust=self._step,
            fraction=self.position / max(1, self.duration),
            slide=lambda fraction: self.seek(int(fraction * self.duration)),
        )
        buttons = (
            Item(self._toggle_label, self._toggle),
            Item("←", lambda: self._step(-1)),
            Item("→", lambda: self._step(1)),
            Item(f"{self.speed:g}×", self._change_speed),
            Item(_("More"), lambda: self.app.push(ViewerMenu(self.app, self))),
        )
        return Page(body=(timeline,), buttons=buttons, style="bar")

    def fields(self) -> tuple[Field, ...]:
        return tuple(seat.field(seat.panels()) for seat in self._seats)

    def view(self) -> View:
        return View(fields=self.fields()) if self._bare else super().view()

    def hints(self) -> tuple[Hint, ...]:
        if self.focus:
            return super().hints()
        pad = self.app.device == "pad"
        return (
            Hint("A" if pad else _("Space"), self._toggle_label),
            Hint("← →", _("Step")),
            Hint("↓", _("More")),
            Hint("B" if pad else "Esc", _("Back")),
            Hint("LB RB" if pad else "PgUp PgDn", _("Skip 10 s")),
        )

    def press(self, key: Press) -> None:
        if step := {"page_up": -1, "page_down": 1}.get(MENU_KEYS.get(key.code, "")):
            self.seek(self.position + step * SKIP)
        else:
            super().press(key)

    @property
    def due(self) -> int:
        return min(self.app.now + FRAME if self.playing else NEVER, *(seat.due for seat in self._seats))

    @property
    def busy(self) -> bool:
        return bool(self._unindexed)

    def think(self) -> None:
        """Lay bookmarks ahead of time, so that any seek is quick."""
        replay, locks = self._unindexed.pop()
        try:
            replay.playback_after(locks)
        except FangkuaiError:
            return  # The player hears of it on getting there.
        if locks + BOOKMARK_EVERY <= len(replay.lock_times):
            self._unindexed.append((replay, locks + BOOKMARK_EVERY))

    def tick(self, elapsed: int) -> None:
        if self.playing:
            shown = (self.position // 250_000, self._playbacks[0].locks)
            self._guarded(lambda: self._play_on(int(elapsed * self.speed)))
            if not self.playing or shown != (self.position // 250_000, self._playbacks[0].locks):
                self.refresh()

    def _play_on(self, elapsed: int) -> None:
        replays = self.recording[self._round]
        end = max(replay.duration for replay in replays)
        self._time = min(end, self._time + elapsed)
        for replay, playback, seat in zip(replays, self._playbacks, self._seats, strict=True):
            # A few pieces a frame at most: a bot's replay can have thousands at one instant.
            seat.note(
                playback.play(min(self._time, replay.duration), playback.locks + math.ceil(4 * self.speed))
            )
        if self._time == end and self._playbacks[0].cursor == len(replays[0].entries):
            if self._round + 1 < len(self.recording):
                self._begin_round(self._round + 1)
            else:
                self.playing = False

    def _begin_round(self, number: int) -> None:
        self._round, self._time = number, 0
        self._show([replay.playback_after(0) for replay in self.recording[number]])

    def _show(self, playbacks: list[Playback[Game]]) -> None:
        self._playbacks = playbacks
        self._seats = [Seat(self.app, playback.game, audible=n == 0) for n, playback in enumerate(playbacks)]
        self.refresh()

    def seek(self, position: int) -> None:
        def jump() -> None:
            number = bisect_right(self._starts, position, lo=1) - 1
            time = max(0, min(position, self.duration)) - self._starts[number]
            self._show([replay.playback_at(time) for replay in self.recording[number]])
            self._round, self._time = number, time

        self._guarded(jump)

    def _step(self, pieces: int) -> None:
        def jump() -> None:
            first, *others = self.recording[self._round]
            playback = first.playback_after(self._playbacks[0].locks + pieces)
            self._show([playback, *(replay.playback_at(playback.game.time) for replay in others)])
            self._time = playback.game.time

        self.playing = False
        self._guarded(jump)

    def _guarded(self, action: Callable[[], None]) -> None:
        try:
            action()
        except FangkuaiError as error:
            self.playing = False
            self.app.tell(_("This replay is damaged: {reason}", reason=error), urgent=True)

    @property
    def _toggle_label(self) -> str:
        return _("Pause") if self.playing else _("Resume")

    def _toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.position >= self.duration:
            self._begin_round(0)

    def _change_speed(self) -> None:
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]

    def review(self) -> None:
        self.app.push(Review(self.app, self.recording[self._round]))

    def copy_board(self) -> None:
        files.copy_fumen(self.app, self._playbacks[0].game)


class ViewerMenu(PageScreen):
    def __init__(self, app: "App", viewer: Viewer) -> None:
        super().__init__(app)
        self._viewer = viewer

    def build(self) -> Page:
        viewer = self._viewer
        rules = viewer.recording[0][0].setup.rules
        body = (
            Item(_("Review"), viewer.review),
            Item(
                _("Save as a file"),
                lambda: files.hand_over(self.app, rules.name, write_recording(viewer.recording)),
            ),
            Item(_("Copy the board as fumen"), viewer.copy_board),
            Item(_("Back"), self.app.pop),
        )
        return Page(_("Replay"), body, kicker=_(rules.title))
