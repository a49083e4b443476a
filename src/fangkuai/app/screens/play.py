"""A game in play: its countdown, its keys, its saving and its end."""

from functools import partial
from typing import TYPE_CHECKING

from ...engine.events import Locked, Rewound
from ...engine.round import Report
from ...engine.tables import NEVER
from ...modes import Rules
from ...records.game import Game, fresh_seed
from ...records.session import Session
from ...storage.autosave import Autosave
from ...storage.history import Record
from .. import wording
from ..coach import Coach
from ..controls import ACTIONS, REPEATING, Controls
from ..driver import Driver
from ..gestures import Stroke
from ..screen import FRAME, Phase, Press, Screen
from ..seat import Seat
from ..texts import _
from ..view import Field, Hint, Page, Paragraph, View
from .confirm import Confirm
from .moved import Moved

if TYPE_CHECKING:
    from ..app import App

BEAT = 400_000
GO_TIME = 400_000
ENDING_TIME = 1_700_000
SHORT_GAME = 20_000_000
"""Up to this long, one press of Retry starts a fresh game again. After it, the key must be pressed twice."""
SECOND_PRESS = 2_000_000
SAVING_SECONDS = 0.25
"""How long a page waits for the disk before it shows, and says that it is still saving."""


def start(app: "App", rules: Rules, by_bot: bool = False) -> None:
    if not by_bot and rules.name in app.modes:
        app.change("last_mode", rules.name)
    app.go(Play(app, Session.start(Game(rules, handling=app.settings.handling).setup, by_bot)))


def start_again(app: "App", session: Session, beats: int = 1) -> None:
    """The same mode and start, with new pieces unless the player chose the seed."""
    progress = session.progress
    if progress.borrowed and session.rules.name in app.modes:
        start(app, app.remembered(app.modes[session.rules.name]))
        return
    first = session.earlier[0][0].setup if session.earlier else session.games[0].setup
    setup = first._replace(
        seed=first.seed if progress.fixed_seed else fresh_seed(), handling=app.settings.handling
    )
    again = Session.start(setup, progress.by_bot)
    again.progress.fixed_seed, again.progress.borrowed = progress.fixed_seed, progress.borrowed
    again.progress.assisted |= progress.borrowed
    app.go(Play(app, again, beats=beats))


def resume(app: "App", game_id: str) -> None:
    from .pause import Pause

    if autosave := Autosave.resume(app.store, game_id):
        screen = Play(app, autosave.session, autosave)
        app.go(screen, Pause(app, screen))
    elif not app.store.problems:
        app.tell(_("That game has been finished or discarded elsewhere."), urgent=True)


class Play(Screen):
    def __init__(
        self, app: "App", session: Session, continued: Autosave | None = None, beats: int = 3
    ) -> None:
        super().__init__(app)
        self.session = session
        rules, by_bot = session.rules, session.progress.by_bot
        self._bots = {0: 0} if by_bot else {}
        """The bot's level for each player that it plays."""
        if len(session.games) == 2 and (rules.opponent or by_bot):
            self._bots[1] = rules.opponent
        self.controls = Controls(app, rules, max(1, len(session.games) - len(self._bots)))
        self._autosave = None if by_bot else continued or Autosave(app.store, session)
        self._was_continued = continued is not None
        self._beats = beats
        self._starts_at = self._ends_at = NEVER
        """The first is in the past while play runs. The second is when the screen moves on after a round."""
        self._retry_until = -1
        self._strokes: dict[int, Stroke] = {}
        self._record: Record | None = None
        best = app.history.best_at(rules, session.games[0].setup.level)
        self._best = best.stats if best else None
        self._is_first_game = not (by_bot or app.history.tables())
        self._begin_round()

    @property
    def running(self) -> bool:
        return self._starts_at <= self.app.now and self._ends_at == NEVER

    @property
    def is_shared(self) -> bool:
        return self.controls.players > 1

    @property
    def is_precious(self) -> bool:
        """Whether it takes more than one press to throw the game away."""
        session = self.session
        is_worth_keeping = self._was_continued or self.is_shared or session.time >= SHORT_GAME
        return is_worth_keeping and not session.progress.by_bot

    @property
    def has_moved(self) -> bool:
        return self._autosave is not None and self._autosave.has_moved

    @property
    def is_kept(self) -> bool:
        """Whether there is a save of it, or will be once the store has caught up."""
        return self._autosave is not None and self._has_begun

    def enter(self) -> None:
        if self._leaves_if_moved():
            return
        for player, game in enumerate(self.session.games):
            if player not in self._bots and not self.session.round.over:
                game.handling = self.app.settings.handling
        self._driver = Driver(self.session.round, self._bots)
        if self.session.round.over:
            self._end_round()
        else:
            self._starts_at, self._beats = self.app.now + self._beats * BEAT, 3
            self.app.play("count")

    def leave(self) -> None:
        self.controls.let_all_go(self.session.games)
        self._strokes.clear()
        self._starts_at = NEVER
        if self._autosave and self._has_begun:
            self._autosave.save_whole()

    def back(self) -> None:
        from .pause import Pause

        if self._record:
            self._move_on(by_itself=False)
        else:
            self._interrupt(Pause(self.app, self))

    def retry(self) -> None:
        if self._autosave:
            self._autosave.discard()
            self._autosave = None
        start_again(self.app, self.session)

    def retry_question(self) -> Confirm:
        return Confirm(self.app, _("Start over?"), _("This game will not be kept."), _("Retry"), self.retry)

    def give_up(self) -> None:
        """End the game here, and keep it as a finished one."""
        if not self._leaves_if_moved():
            self._keep_record()
            self._move_on(by_itself=False)

    def press(self, key: Press) -> None:
        if found := self.controls.read(key):
            self._command(*found, source=(key.code, key.pad))
        elif key.code == "Enter" and self._record and not key.repeat:
            self._move_on()

    def release(self, code: str, pad: int | None) -> None:
        self.controls.let_go((code, pad), self.session.games)

    def control(self, command: str, down: bool) -> None:
        if not down:
            self.controls.let_go(command, self.session.games)
        elif command in self.controls.commands:
            self._command(0, command, source=command)

    def touch(self, finger: int, phase: Phase, x: float, y: float) -> None:
        if phase == "down":
            self._strokes[finger] = Stroke(x, y, self.app.now)
        elif stroke := self._strokes.get(finger) if phase == "move" else self._strokes.pop(finger, None):
            follow = {"move": stroke.move, "up": stroke.lift}.get(phase)
            pieces = self.session.games[0].pieces
            for action in follow(x, y, self.app.now) if follow else ():
                if self.session.games[0].pieces == pieces:
                    self._command(0, action, source=None)

    @property
    def due(self) -> int:
        now = self.app.now
        if self._ends_at != NEVER:
            return self._ends_at
        if not self.running:
            return now + (self._starts_at - now - 1) % BEAT + 1
        step = self.app.host.clock_step
        wait = FRAME if any(seat.wiping for seat in self._seats) else step - self.session.round.time % step
        go_ends = self._starts_at + GO_TIME if now < self._starts_at + GO_TIME else NEVER
        return min(now + min(wait, self._driver.wait), go_ends, *(seat.due for seat in self._seats))

    @property
    def busy(self) -> bool:
        return self._coach.busy or self._driver.busy

    def think(self) -> None:
        (self._coach if self._coach.busy else self._driver).think()

    def tick(self, elapsed: int) -> None:
        now, before = self.app.now, self.app.now - elapsed
        if now >= self._ends_at:
            self._move_on()
        elif self.running:
            if before < self._starts_at:
                self.app.play("go")
                for source, (player, action) in list(self.controls.held.items()):
                    self._command(player, action, source)
            self._report(self._driver.run(now - max(before, self._starts_at)))
        elif (
            self._ends_at == NEVER
            and (self._starts_at - now - 1) // BEAT != (self._starts_at - before - 1) // BEAT
        ):
            self.app.play("count")

    def view(self) -> View:
        if self.app.suspensions:
            return View(
                Page(_("Paused"), (Paragraph(_("Play goes on when you come back.")),), has_back=False)
            )
        key_names = None if self.app.device == "touch" else self.app.key_for
        return View(
            fields=tuple(self._field(player) for player in range(len(self._seats))),
            hints=self._hints,
            controls=self._buttons,
            banner=self._banner(),
            note=self._coach.advice(key_names) or self._first_steps(),
        )

    def refresh(self) -> None:
        watching = 0 in self._bots
        self._hints = (Hint(self.app.key_for("pause"), _("Pause")),) if watching else self.controls.hints()
        self._buttons = self.controls.buttons()[: 1 if watching else None]

    def _begin_round(self) -> None:
        games = self.session.games
        self.controls.let_all_go(games)
        self._seats = [
            Seat(self.app, game, audible=n == 0 or n not in self._bots) for n, game in enumerate(games)
        ]
        self._coach = Coach(games[0])
        self._driver = Driver(self.session.round, {})
        self._ends_at = NEVER

    def _command(self, player: int, command: str, source: object) -> None:
        game = self.session.games[player]
        if command == "pause":
            self.back()
        elif command == "retry":
            self._ask_to_retry()
        elif player in self._bots:
            return
        elif not self.running:
            if source and command in REPEATING and self._ends_at == NEVER:
                self.controls.held[source] = (player, ACTIONS[command])  # It starts to repeat at "Go".
        elif command == "hint":
            self.session.progress.assisted = True
            self._coach.hint()
        else:
            others = {"undo": game.undo, "redo": game.redo, "cheat": game.cheat}
            events = (
                others[command]()
                if command in others
                else self.controls.act(game, player, ACTIONS[command], source)
            )
            self._report(self.session.round.deliver(player, events))

    def _ask_to_retry(self) -> None:
        if self._record and self.is_shared:
            return  # The results are both players'.
        if self._record or not self.is_precious:
            self.retry()
        elif self.app.now >= self._retry_until:
            self._retry_until = self.app.now + SECOND_PRESS
            self.app.tell(_("Press {key} again to start over", key=self.app.key_for("retry")), urgent=True)
        elif self.is_shared:
            self._interrupt(self.retry_question())
        else:
            self.retry()

    def _interrupt(self, screen: Screen) -> None:
        """Open a page over the game. Of two players, one may not have seen it coming."""
        self.app.push(screen)
        self.app.store.flush(SAVING_SECONDS)
        screen.refresh()
        if self.is_shared:
            self.app.slips.game_left(self.controls.codes)

    def _leaves_if_moved(self) -> bool:
        """Give way to another copy of the game that has taken this one over."""
        if not self.has_moved:
            return False
        self._autosave, game_id = None, self.session.progress.id
        self.app.go(Moved(self.app, game_id, partial(resume, self.app, game_id)))
        self.app.slips.game_left(self.controls.codes)
        return True

    def _report(self, report: Report) -> None:
        if not report:
            return
        self.session.note(report)
        by_player = [[event for whose, event in report if whose == n] for n in range(len(self._seats))]
        for seat, events in zip(self._seats, by_player, strict=True):
            seat.note(events)
        if any(isinstance(event, Locked) for event in by_player[0]):
            self._strokes.clear()  # What is left of a stroke was meant for the last piece.
        if taken_back := self._coach.note(by_player[0]):
            self.app.play("fault")
            self.session.note([(0, event) for event in taken_back])
        if self.session.round.over:
            self._end_round()
        elif any(isinstance(event, Locked | Rewound) for _player, event in report):
            self._save()

    @property
    def _has_begun(self) -> bool:
        return bool(self.session.time or self.session.games[0].pieces)

    def _save(self) -> None:
        if self._autosave and self._has_begun and not self._leaves_if_moved():
            self._autosave.save()

    def _end_round(self) -> None:
        session = self.session
        self._ends_at = self.app.now + ENDING_TIME
        winner = session.round.winner
        self.app.play("win" if winner is not None and winner not in self._bots.keys() - {0} else "lose")
        if session.over and not self._record and not self._leaves_if_moved():
            self._keep_record()
        self._save()

    def _keep_record(self) -> None:
        self._record = Record.of(self.session, self.app.settings.name)
        (self._autosave or Autosave(self.app.store, self.session)).finish(self._record)
        self._autosave = None

    def _move_on(self, by_itself: bool = True) -> None:
        from .results import Results

        if self._record:
            self.app.store.flush(SAVING_SECONDS)
            self.app.go(Results(self.app, self._record, self.session))
            if by_itself or self.is_shared:
                self.app.slips.game_left(self.controls.codes)
        else:
            self.session.next_round()
            self._begin_round()
            self.enter()

    def _name(self, player: int) -> str:
        if player in self._bots:
            return _("Bot")
        if self.controls.players == 2:
            return _("Player 2") if player else _("Player 1")
        return wording.name(self.app.settings.name)

    def _field(self, player: int) -> Field:
        session, seat = self.session, self._seats[player]
        own = session.progress.stats if len(session.games) == 1 else None
        field = seat.field(
            seat.panels(own, self._best), _("The bot is playing") if player in self._bots else ""
        )
        if len(session.games) == 2:
            wins = "●" * session.wins[player] + "○" * (session.rules.rounds - session.wins[player])
            field = field._replace(caption=f"{self._name(player)}  {wins}", short_caption=wins)
        return field if player else field._replace(outlines=self._coach.outlines)

    def _first_steps(self) -> str:
        """Gestures have no labels, so a first game names them."""
        is_new = self._is_first_game and self.session.games[0].pieces < 2
        if is_new and self.app.device == "touch" and self.session.rules.hard_drop:
            return _("Drag to move, tap to turn, and flick down to drop.")
        return ""

    def _banner(self) -> str:
        session, left = self.session, self._starts_at - self.app.now
        if self._ends_at == NEVER:
            return str(-(-left // BEAT)) if left > 0 else _("Go") if -left < GO_TIME else ""
        winner = session.round.winner
        if len(session.games) == 2:
            words = _("Winner: {name}") if session.over else _("Round to {name}")
            return _("Draw") if winner is None else words.format(name=self._name(winner))
        if winner is None:
            return _("Game over")
        return _("Time up") if session.rules.goal_seconds else _("Finished")
