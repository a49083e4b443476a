"""A match in play: its countdown, its inputs and its time."""

from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from ...engine.events import Locked, Rewound
from ...engine.kernel.tables import NEVER
from ...game import Game
from ...match.round import Report
from .. import wording
from ..coaching import Coach
from ..context import Context
from ..controls import ACTIONS, Controls
from ..fingers import Fingers
from ..frame import FRAME
from ..keyboard import Press
from ..live_game import LiveGame
from ..navigation import COUNTDOWN_BEATS, Next
from ..presenter import RoundPresenter
from ..screen import Open, Screen, Touch
from ..texts import _
from ..view import Hint, View
from .moved import give_way
from .pause import Pause, after_the_end, retry, retry_question

if TYPE_CHECKING:
    from ...bot.pilot import Pilot

BEAT = GO_TIME = 400_000
ENDING_TIME = 1_700_000
SECOND_PRESS = 2_000_000
OTHER_INPUTS = {"undo": Game.undo, "redo": Game.redo, "cheat": Game.cheat}


class Phase(Enum):
    AWAY = auto()
    """Another screen, or the system, has the player."""
    COUNTDOWN = auto()
    RUNNING = auto()
    ENDING = auto()
    """The round is over, and still shows."""


class Play(Screen):
    hides_unwatched = True
    backs = 2

    def __init__(self, context: Context, live: LiveGame, beats: int = COUNTDOWN_BEATS) -> None:
        super().__init__(context)
        self.live, self.session, self.match = live, live.session, live.session.match
        self.phase = Phase.AWAY
        self._until = 0
        """When the countdown, the word "Go" or the ending is over."""
        self._beats = beats
        self._retry_until = -1
        self._fingers = Fingers(context, self.match, self._own)
        self._controls = Controls(context, self.match, self.session.people)
        self._replace_absent_guests()
        self._names = wording.names(self.match.participants, wording.name(context.settings.name))
        self._pilots: list[Pilot] = []
        best = context.history.best_at(self.match.rules, self.session.game.setup.level)
        self._best = best.stats if best else None
        if len(self.session.people) < len(self.match.participants):
            # The bot loads when it is needed, so that the game starts sooner.
            from ...bot.pilot import seat_bots

            self._pilots = seat_bots(self.match, context.guests)
        self._show_round()

    def _replace_absent_guests(self) -> None:
        """A save may name someone else's bot, which only the command line can start."""
        players = list(self.match.participants)
        for seat, who in enumerate(players):
            if who.bot is not None and who.name and who.name not in self.context.guests:
                self.context.outbox.tell(
                    _("{name} is not running, so our bot takes its place.", name=who.name)
                )
                players[seat] = replace(who, name="")
        self.match.participants = tuple(players)

    def enter(self) -> Next | None:
        if self.live.has_moved:
            return self._give_way()
        if self._round.over:
            return self._end_round()
        for seat in self.session.people:
            self.match.games[seat].handling = self.context.settings.handling
        self.phase, self._until = Phase.COUNTDOWN, self.context.now + self._beats * BEAT
        self._beats = COUNTDOWN_BEATS
        # A key that has been down since before a pause has done its work on this piece.
        down = self.context.keys.down.items()
        self._controls.hold_all_ready(
            [key for key, screen in down if screen is not self or not self._round.time]
        )
        self.context.outbox.play_sound("count")
        return None

    def leave(self) -> None:
        self.phase = Phase.AWAY
        self._let_go()
        self.live.put_down()

    # Input

    def back(self) -> Next | None:
        return (
            self._move_on(by_itself=False)
            if self.live.is_over
            else self._over(Pause(self.context, self.live))
        )

    def press(self, key: Press) -> Next | None:
        if found := self._controls.read(key):
            return self._command(*found, source=(key.code, key.pad))
        return self._move_on() if key.code == "Enter" and self.live.is_over and not key.repeat else None

    def release(self, code: str, pad: int | None) -> None:
        self._controls.let_go((code, pad))

    def control(self, command: str, down: bool) -> Next | None:
        if down and command in self._controls.commands:
            self.context.outbox.buzzes = self.context.settings.buzz
            return self._command(self._own, command, source=command)
        self._controls.let_go(command)
        return None

    def touch(self, finger: int, phase: Touch, x: float, y: float) -> Next | None:
        is_running = self.phase is Phase.RUNNING and self._own in self.session.people
        return self._hear(self._fingers.touch(finger, phase, x, y, is_running))

    def _command(self, seat: int, command: str, source: object) -> Next | None:
        if command == "pause":
            return self.back()
        if command == "retry":
            return self._retry()
        if seat not in self.session.people:
            return None
        if self.phase is Phase.COUNTDOWN:
            self._controls.hold_ready(seat, command, source)
        if self.phase is not Phase.RUNNING:
            return None
        if command == "hint":
            self.session.facts.assisted = True
            self._coach.hint()
            return None
        if command in OTHER_INPUTS:
            return self._hear(self.match.apply(seat, OTHER_INPUTS[command]))
        return self._hear(self._controls.act(seat, ACTIONS[command], source))

    def _retry(self) -> Next | None:
        context, live = self.context, self.live
        if live.is_over and live.is_shared:
            return None  # The results are both players'.
        if live.is_over or not live.is_precious:
            return retry(context, live)
        if context.now < self._retry_until:
            return self._over(retry_question(context, live)) if live.is_shared else retry(context, live)
        self._retry_until = context.now + SECOND_PRESS
        context.outbox.tell(
            _("Press {key} again to start over", key=context.keys.key_for("retry")), urgent=True
        )
        return None

    # Time

    @property
    def due(self) -> int:
        now = self.context.now
        if self.phase is Phase.COUNTDOWN:
            return now + (self._until - now - 1) % BEAT + 1
        if self.phase is not Phase.RUNNING:
            return self._until
        step = self.context.host.clock_step
        wait = FRAME if self._boards.wiping else step - self._round.time % step
        return min(
            now + min(wait, self.match.wait), self._boards.due, self._until if now < self._until else NEVER
        )

    @property
    def busy(self) -> bool:
        return self._coach.busy or self.match.busy

    def think(self) -> None:
        (self._coach if self._coach.busy else self.match).think()

    def tick(self, elapsed: int) -> Next | None:
        left = self._until - self.context.now
        if self.phase is Phase.RUNNING:
            return self._hear(self.match.advance_round(elapsed)) or self._hear(self._fingers.act())
        if self.phase is Phase.ENDING:
            return self._move_on() if left <= 0 else None
        if left <= 0:
            self.phase, self._until = Phase.RUNNING, self._until + GO_TIME
            self.context.outbox.play_sound("go")
            return self._hear(self._controls.press_ready(self._until - GO_TIME)) or self.tick(-left)
        if (left - 1) // BEAT != (left + elapsed - 1) // BEAT:
            self.context.outbox.play_sound("count")
        return None

    # What happens

    def _hear(self, reports: list[Report]) -> Next | None:
        if not reports:
            return None
        self._boards.note(reports)
        own = [event for seat, event in reports if seat == self._own]
        if any(isinstance(event, Locked) for event in own):
            self._fingers.let_go()  # What is left of a gesture was meant for the last piece.
        if taken_back := self._coach.note(own):
            self.context.outbox.play_sound("fault")
        self.session.note(reports + taken_back)
        if not (self._round.over or any(isinstance(event, Locked | Rewound) for _seat, event in reports)):
            return None
        if self.live.has_moved:
            return self._give_way()
        if self._round.over:
            return self._end_round()
        self.live.save()
        return None

    def _end_round(self) -> Next | None:
        self.phase, self._until = Phase.ENDING, self.context.now + ENDING_TIME
        self._let_go()
        for reason in {pilot.forfeit for pilot in self._pilots} - {""}:
            self.context.outbox.tell(_("The bot forfeits: {reason}", reason=reason))
        is_won = self._round.winner in (self._own, *self.session.people)
        self.context.outbox.play_sound("win" if is_won else "lose")
        if self.match.over and not self.live.is_over:
            self.live.finish()
        self.live.save()
        return None

    def _move_on(self, by_itself: bool = True) -> Next | None:
        if not self.live.is_over:
            self._show_round()
            return self.enter()
        late_keys = self._controls.codes if by_itself or self.live.is_shared else None
        return after_the_end(self.context, self.live, late_keys)

    def _over(self, screen: Screen) -> Next:
        """Open a page over the game. Of two players, one may not have seen it coming."""
        return Open(screen, late_keys=self._controls.codes if self.live.is_shared else None)

    def _give_way(self) -> Next:
        self.phase = Phase.AWAY
        return give_way(self.context, self.live, self._controls.codes)

    def _let_go(self) -> None:
        self._controls.let_all_go()
        self._fingers.let_go()

    # What shows

    @property
    def _own(self) -> int:
        return self.session.facts.seat

    def _show_round(self) -> None:
        self._round = self.match.round
        """The one on screen. As it ends, the match has already begun the next."""
        self._boards = RoundPresenter(self.context, self._round.games, self.session.people or [self._own])
        self._coach = Coach(self.match, self._own)
        self._let_go()

    def refresh(self) -> None:
        pause = Hint(self.context.keys.key_for("pause"), _("Pause"))
        self._hints = self._controls.hints() if self.session.people else (pause,)
        self._buttons = self._controls.buttons()[: None if self.session.people else 1]

    def view(self) -> View:
        figures = [tally.figures for tally in self._round.tallies]
        own, *others = self._boards.fields(self._names, self.match.wins, figures, self._best)
        if not (others or self.session.people):
            own = own._replace(caption=_("The bot is playing"))
        is_touched = self.session.people and self.context.keys.device == "touch"
        hides_hint = own.callout or own.danger or self.phase is Phase.ENDING or not is_touched
        return View(
            fields=(own._replace(outlines=self._coach.outlines), *others),
            hints=self._hints,
            controls=self._buttons,
            banner=self._banner(),
            note=self._coach.advice(self.context.keys.key_for) or ("" if hides_hint else self._fingers.hint),
        )

    def _banner(self) -> str:
        left, winner = self._until - self.context.now, self._round.winner
        if self.phase is Phase.COUNTDOWN:
            return str(-(-left // BEAT))
        if self.phase is not Phase.ENDING:
            return _("Go") if left > 0 else ""
        if len(self._names) > 1:
            return wording.round_won(self._names, winner, self.match.over)
        if winner is None:
            return _("Game over")
        return _("Time up") if self.match.rules.goal_seconds else _("Finished")
