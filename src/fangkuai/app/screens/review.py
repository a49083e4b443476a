"""The review of a game: the pieces that mattered, why, and a way to try them again."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ...engine import routes
from ...engine.board import Piece
from ...engine.handling import Action
from ...engine.kernel.tables import NEVER
from ...errors import FangkuaiError
from ...match.recording import Recording
from ...replay import Replay
from ...steps import Job
from ...storage.session import Session
from .. import starting, wording
from ..coaching import spell
from ..context import Context
from ..navigation import Begin, Close, Next
from ..page_screen import PageScreen
from ..screen import Open, Screen
from ..texts import _
from ..view import Block, Card, Field, Item, Page, Paragraph, Tone
from ..wording import VERDICTS

if TYPE_CHECKING:
    from ...coach.review import Mark

KEY_TIME = 450_000


def review_of(
    context: Context, recording: Recording, names: Sequence[str], number: int = -1, seat: int | None = None
) -> Screen:
    """Of a game alone, or else the choice of a player, in the last round unless its number is given."""
    if len(recording.participants) == 1:
        return Review(context, recording.rounds[0].replays)
    choice = ReviewChoice(context, recording, names, number % len(recording.rounds))
    choice.focus = seat or 0
    return choice


class ReviewChoice(PageScreen):
    def __init__(self, context: Context, recording: Recording, names: Sequence[str], number: int) -> None:
        super().__init__(context)
        self._rounds, self._names, self._round = recording.rounds, names, number

    def build(self) -> Page:
        items = [
            Item(name, partial(self._open, seat), leads_on=True) for seat, name in enumerate(self._names)
        ]
        if len(self._rounds) > 1:
            items.append(
                Item(_("Round"), value=f"{self._round + 1} / {len(self._rounds)}", adjust=self._step)
            )
        return Page(_("Review"), tuple(items))

    def _step(self, step: int) -> None:
        self._round = (self._round + step) % len(self._rounds)

    def _open(self, seat: int) -> Next:
        whose = f"{self._names[seat]} · {wording.round_name(self._round)}"
        return Open(Review(self.context, self._rounds[self._round].replays, seat, whose))


class Review(PageScreen):
    """Of one player's game in a round."""

    thinking_seconds = 0.012

    def __init__(self, context: Context, replays: Sequence[Replay], seat: int = 0, whose: str = "") -> None:
        from ...coach.review import review_of_replay  # It loads the bot, which the game can start without.

        super().__init__(context)
        self._replays, self._seat, self._whose = replays, seat, whose
        self._replay = replays[seat]
        self._count = len(self._replay.lock_times)
        self._analysis: Job[list[Mark]] | None = review_of_replay(self._replay)
        self._percent = 0
        self._marks: list[Mark] = []
        self._shown = 0
        self._game = self._replay.playback_after(0).game
        """As the marked piece came into play."""
        self._keys_from = NEVER
        """When "Show the keys" began."""

    @property
    def busy(self) -> bool:
        return self._analysis is not None

    def think(self) -> Next | None:
        assert self._analysis
        try:
            percent = int((next(self._analysis) or 0) * 100)
        except StopIteration as done:
            self._analysis, self._marks, percent = None, done.value, -1
            if self._marks:
                self._show(next((n for n, mark in enumerate(self._marks) if mark.verdict == "mistake"), 0))
        except FangkuaiError as error:
            self.context.outbox.tell(_("This replay is damaged: {reason}", reason=error), urgent=True)
            self._analysis = None
            return Close()
        if percent != self._percent:
            self._percent = percent
            if self.busy:  # The game goes by while the player waits.
                self._game = self._replay.playback_after(self._count * percent // 100).game
            self.refresh()
        return None

    @property
    def due(self) -> int:
        if self._keys_from == NEVER or self._keys_pressed > len(self._marks[self._shown].keys):
            return NEVER
        return self._keys_from + (self._keys_pressed + 1) * KEY_TIME

    def build(self) -> Page:
        if self.busy:
            progress = Item(
                _("Studying the game...") if self._whose else _("Studying your game..."),
                value=f"{self._percent}%",
                fraction=self._percent / 100,
            )
            return Page(_("Review"), (progress,), kicker=self._whose, style="study")
        if not self._marks:
            nothing = Paragraph(_("No piece stood out: no clear mistake, and no wasted keys."), "text")
            return Page(_("Review"), (nothing, Item(_("Back"), Close)), kicker=self._whose, style="study")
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
            body.append(
                Paragraph(
                    spell(mark.keys, self.context.keys.key_for, drop=self._game.rules.hard_drop), "accent"
                )
            )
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
        return Page(_("Review"), tuple(body), buttons, kicker=self._whose, style="study", pinned=pinned)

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
        pressed = mark.keys[: self._keys_pressed]
        if pressed[:1] == (routes.Key(Action.HOLD),):
            game.tap(Action.HOLD)
            pressed = pressed[1:]
        s = routes.after(game.state, game.tables, pressed)
        piece = target if self._keys_pressed > len(mark.keys) else game.piece_at(s.orientation, s.x, s.y)
        return (field._replace(piece=piece, outlines=((target, "good"),)),)

    @property
    def _keys_pressed(self) -> int:
        return (self.context.now - self._keys_from) // KEY_TIME

    def _place(self, mark: "Mark") -> float:
        return mark.index / max(1, self._count - 1)

    def _show(self, number: int) -> None:
        self._shown, self._keys_from = number, NEVER
        self._game, _locked = next(self._replay.each_piece(self._marks[number].index))

    def _show_nearest(self, fraction: float) -> None:
        self._show(min(range(len(self._marks)), key=lambda n: abs(self._place(self._marks[n]) - fraction)))

    def _show_keys(self) -> None:
        self._keys_from = self.context.now

    def _retry(self) -> Next:
        piece = self._marks[self._shown].index
        return Begin(Session.from_replay(self._replays, self._seat, piece, starting.me(self.context)))
