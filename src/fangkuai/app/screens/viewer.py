"""Watching a replay: pause, seek, step piece by piece, and change speed."""

from collections.abc import Callable

from ...engine.kernel.tables import NEVER
from ...errors import FangkuaiError
from ...match.recording import Recording
from ...match.rerun import Rerun
from .. import downloads, texts, wording
from ..bindings import MENU_KEYS
from ..context import Context
from ..frame import FRAME
from ..keyboard import Press
from ..navigation import Close, Next
from ..page_screen import PageScreen
from ..presenter import RoundPresenter
from ..screen import Open
from ..texts import _
from ..view import Field, Hint, Item, Page, View
from .review import review_of

SPEEDS = (1, 2, 4, 8, 0.25, 0.5)
SKIP = 10_000_000
CLOCK_STEP = 250_000


class Viewer(PageScreen):
    def __init__(
        self,
        context: Context,
        recording: Recording,
        own_name: str = "",
        bare: bool = False,
        seat: int | None = None,
    ) -> None:
        """A `bare` one shows only the game, for filming."""
        super().__init__(context)
        self._bare = bare
        self.rerun = Rerun(recording, seat)
        self.names = wording.names(recording.participants, own_name)
        self.speed: float = 1
        self.playing = True
        self._preparing = self.rerun.prepare()
        self._is_prepared = False
        self._show()

    def build(self) -> Page:
        rerun = self.rerun
        label = _("Piece {number} of {count}", number=min(rerun.pieces, rerun.locks + 1), count=rerun.pieces)
        if len(self.names) > 1:
            label = f"{wording.round_name(rerun.round)} · {label}"
        timeline = Item(
            label,
            self._toggle,
            f"{texts.clock(rerun.position)} / {texts.clock(rerun.duration)}",
            adjust=self._step,
            fraction=rerun.position / max(1, rerun.duration),
            slide=lambda fraction: self.seek(int(fraction * rerun.duration)),
        )
        buttons = (
            Item(self._toggle_label, self._toggle),
            Item("←", lambda: self._step(-1)),
            Item("→", lambda: self._step(1)),
            Item(f"{self.speed:g}×", self._change_speed),
            Item(_("More"), lambda: Open(ViewerMenu(self.context, self))),
        )
        return Page(body=(timeline,), buttons=buttons, style="bar")

    def fields(self) -> tuple[Field, ...]:
        return self._boards.fields(self.names, self.rerun.wins, self.rerun.figures)

    def view(self) -> View:
        return View(fields=self.fields()) if self._bare else super().view()

    def hints(self) -> tuple[Hint, ...]:
        if self.focus:
            return super().hints()
        pad = self.context.keys.device == "pad"
        return (
            Hint("A" if pad else _("Space"), self._toggle_label),
            Hint("← →", _("Step")),
            Hint("↓", _("More")),
            Hint("B" if pad else "Esc", _("Back")),
            Hint("LB RB" if pad else "PgUp PgDn", _("Skip 10 s")),
        )

    def press(self, key: Press) -> Next | None:
        if step := {"page_up": -1, "page_down": 1}.get(MENU_KEYS.get(key.code, "")):
            self.seek(self.rerun.position + step * SKIP)
            return None
        return super().press(key)

    @property
    def due(self) -> int:
        return min(self.context.now + FRAME if self.playing else NEVER, self._boards.due)

    @property
    def busy(self) -> bool:
        return not self._is_prepared

    def think(self) -> None:
        self._is_prepared = next(self._preparing, True) is not None

    def tick(self, elapsed: int) -> None:
        rerun = self.rerun
        if self.playing:
            shown = (rerun.position // CLOCK_STEP, rerun.locks)
            # A few pieces a frame at most: a bot's replay can have thousands at one instant.
            most_locks = 4 * max(1, round(self.speed))
            self._guarded(lambda: self._boards.note(rerun.play(int(elapsed * self.speed), most_locks)))
            self.playing &= not rerun.is_at_end
            if not self.playing or shown != (rerun.position // CLOCK_STEP, rerun.locks):
                self.refresh()

    def seek(self, position: int) -> None:
        self._guarded(lambda: self.rerun.seek(position))

    def _step(self, pieces: int) -> None:
        self.playing = False
        self._guarded(lambda: self.rerun.step(pieces))

    def _guarded(self, action: Callable[[], None]) -> None:
        try:
            action()
        except FangkuaiError as error:
            self.playing = False
            self.context.outbox.tell(_("This replay is damaged: {reason}", reason=error), urgent=True)
        if self.rerun.games != self._games:
            self._show()

    def _show(self) -> None:
        self._games = self.rerun.games
        self._boards = RoundPresenter(
            self.context, self._games, [self.rerun.lead if len(self.names) > 2 else self.rerun.seat or 0]
        )
        self.refresh()

    @property
    def _toggle_label(self) -> str:
        return _("Pause") if self.playing else _("Resume")

    def _toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.rerun.is_at_end:
            self._guarded(self.rerun.rewind)

    def _change_speed(self) -> None:
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]


class ViewerMenu(PageScreen):
    def __init__(self, context: Context, viewer: Viewer) -> None:
        super().__init__(context)
        self._rerun, self._names = viewer.rerun, viewer.names

    def build(self) -> Page:
        context, rerun, recording = self.context, self._rerun, self._rerun.recording
        body = (
            Item(
                _("Review"), lambda: Open(review_of(context, recording, self._names, rerun.round, rerun.seat))
            ),
            Item(
                _("Save as a file"),
                lambda: downloads.hand_over(context, recording.rules.name, recording.dumps()),
            ),
            Item(
                _("Copy the board as fumen"), lambda: downloads.copy_fumen(context, rerun.games[rerun.lead])
            ),
            Item(_("Back"), Close),
        )
        return Page(_("Replay"), body, kicker=_(recording.rules.title))
