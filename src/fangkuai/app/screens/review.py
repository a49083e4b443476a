"""The review of a game: the pieces that mattered, why, and a way to try them again."""

from collections.abc import Generator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ...engine.board import Piece
from ...engine.errors import FangkuaiError
from ...engine.handling import Action
from ...engine.routes import press
from ...engine.tables import NEVER
from ...records.replay import Replay
from ...records.session import Session
from .. import wording
from ..coach import analyse, spell
from ..screen import PageScreen
from ..texts import _
from ..view import Block, Card, Field, Item, Page, Paragraph, Tone
from ..wording import VERDICTS
from .play import Play

if TYPE_CHECKING:
    from ...bot.review import Mark
    from ..app import App

KEY_TIME = 450_000


class Review(PageScreen):
    """Of the first player's game in a round."""

    thinking_seconds = 0.012

    def __init__(self, app: "App", replays: Sequence[Replay]) -> None:
        super().__init__(app)
        self._replays = replays
        self._count = len(replays[0].lock_times)
        self._analysis: Generator[float, None, list[Mark]] | None = analyse(replays[0])
        self._percent = 0
        self._marks: list[Mark] = []
        self._shown = 0
        self._game = replays[0].playback_after(0).game
        """As the marked piece came into play."""
        self._keys_from = NEVER
        """When "Show the keys" began."""

    @property
    def busy(self) -> bool:
        return self._analysis is not None

    def think(self) -> None:
        assert self._analysis
        try:
            percent = int(next(self._analysis) * 100)
        except StopIteration as done:
            self._analysis, self._marks, percent = None, done.value, -1
            if self._marks:
                self._show(next((n for n, mark in enumerate(self._marks) if mark.verdict == "mistake"), 0))
        except FangkuaiError as error:
            self.app.tell(_("This replay is damaged: {reason}", reason=error), urgent=True)
            self._analysis, percent = None, -1
            self.app.pop()
        if percent != self._percent:
            self._percent = percent
            if self.busy:  # The game goes by while the player waits.
                self._game = self._replays[0].playback_after(self._count * percent // 100).game
            self.refresh()

    @property
    def due(self) -> int:
        if self._keys_from == NEVER or self._keys_pressed > len(self._marks[self._shown].keys):
            return NEVER
        return self._keys_from + (self._keys_pressed + 1) * KEY_TIME

    def build(self) -> Page:
        if self.busy:
            progress = Item(
                _("Studying your game..."), value=f"{self._percent}%", fraction=self._percent / 100
            )
            return Page(_("Review"), (progress,), style="study")
        if not self._marks:
            nothing = Paragraph(_("No piece stood out: no clear mistake, and no wasted keys."), "text")
            return Page(_("Review"), (nothing, Item(_("Back"), self.app.pop)), style="study")
        mark = self._marks[self._shown]
        verdict, tone = VERDICTS[mark.verdict]
        timeline = Item(
            _("Piece {number} of {count}", number=mark.index + 1, count=self._count),
            adjust=lambda step: self._show((self._shown + step) % len(self._marks)),
            fraction=self._place(mark),
            slide=self._show_nearest,
            marks=tuple((self._place(other), VERDICTS[other.verdict][1]) for other in self._marks),
        )
        advice = wording.advice(mark)
        body: list[Block] = [timeline, Card(_(verdict), tone, wording.phrase(mark.sentence), advice)]
        if self._keys_from != NEVER:
            names = None if self.app.device == "touch" else self.app.key_for
            body.append(Paragraph(spell(mark.keys, names, drop=self._game.rules.hard_drop), "accent"))
        pinned = len(body)
        for number, other in enumerate(self._marks):
            show, label = partial(self._show, number), wording.phrase(other.headline)
            body.append(
                Item(label, show, str(other.index + 1), tone=VERDICTS[other.verdict][1], focused=show)
            )
        buttons = (
            Item(_("Retry from here"), self._retry, primary=True),
            Item(_("Show the keys"), self._show_keys),
        )
        return Page(_("Review"), tuple(body), buttons, style="study", pinned=pinned)

    def fields(self) -> tuple[Field, ...]:
        game = self._game
        field = Field(-1, game.rules, game.board)
        if not self._marks:
            return (field,)
        mark = self._marks[self._shown]
        if self._keys_from == NEVER:
            outlines: tuple[tuple[Piece, Tone], ...] = (
                ((mark.played, "bad"), (mark.better, "good")) if mark.better else ()
            )
            return (field._replace(piece=mark.played, outlines=outlines),)
        game, target = game.copy(), mark.better or mark.played
        for key in mark.keys[: self._keys_pressed]:
            game.tap(key.action) if key.action is Action.HOLD else press(game.state, game.tables, key)
        piece = target if self._keys_pressed > len(mark.keys) else game.piece
        return (field._replace(piece=piece, outlines=((target, "good"),)),)

    @property
    def _keys_pressed(self) -> int:
        return (self.app.now - self._keys_from) // KEY_TIME

    def _place(self, mark: "Mark") -> float:
        return mark.index / max(1, self._count - 1)

    def _show(self, number: int) -> None:
        self._shown, self._keys_from = number, NEVER
        self._game, _locked = next(self._replays[0].turns(self._marks[number].index))

    def _show_nearest(self, fraction: float) -> None:
        self._show(min(range(len(self._marks)), key=lambda n: abs(self._place(self._marks[n]) - fraction)))

    def _show_keys(self) -> None:
        self._keys_from = self.app.now

    def _retry(self) -> None:
        self.app.go(Play(self.app, Session.from_replay(self._replays, self._marks[self._shown].index)))
