"""A room's match on screen, for a player or a spectator. Nothing here can pause it."""

from typing import NamedTuple

from ...engine.events import Locked
from ...match.places import winner_of
from ...match.round import Report
from ...net.messages import COUNTDOWN
from ...net.own_match import OwnMatch
from ...net.remote_match import RemoteMatch
from .. import wording
from ..context import Context
from ..controls import ACTIONS, Controls
from ..fingers import Fingers
from ..keyboard import Press
from ..navigation import Close, CloseAll, GoHome, Next
from ..page_screen import PageScreen
from ..room_boards import RoomBoards
from ..screen import Open, Screen, Touch
from ..texts import _
from ..view import Control, Field, Hint, Item, Page, Paragraph, View
from ..visit import Visit
from .confirm import Confirm
from .settings import SettingsHome

BEAT = COUNTDOWN // 3
GO_TIME, RISING_NOTE_TIME = 400_000, 5_000_000


class Inputs(NamedTuple):
    controls: Controls
    fingers: Fingers


def ask_to_leave(context: Context, visit: Visit) -> Next:
    people = [member for member in visit.client.roster.members if member.bot is None] if visit.client else []
    if visit.failure or (len(people) < 2 and not visit.match):
        return CloseAll()
    detail = _("You can come back with its link.")
    if visit.hosting:
        detail = _("It is on this computer, so it closes for everyone.")
    elif visit.match and visit.match.seat is not None:
        detail = _("Your part in the match ends here. It stays in your records as far as it was played.")
    return Open(Confirm(context, _("Leave the room?"), detail, _("Leave"), CloseAll, _("Stay")))


class RoomPlay(Screen):
    works_unwatched = True
    backs = 2

    def __init__(self, context: Context, visit: Visit, match: RemoteMatch) -> None:
        super().__init__(context)
        assert visit.client
        self.visit, self._client, self.match = visit, visit.client, match
        self.is_open = True
        self.boards = RoomBoards(context, visit.client, match)
        self._own: OwnMatch | None = None
        self._controls: Controls | None = None
        self._inputs: Inputs | None = None
        """While the player has a game to play."""
        self._is_watched = self._has_started = False
        self._banner = ""
        self.codes: set[str] = set()
        """The keys that play."""
        match.reports.clear()
        self.attend()

    def enter(self) -> None:
        self._is_watched = True
        if self._own and self._inputs:
            self._own.game.handling = self.context.settings.handling

    def leave(self) -> None:
        self._is_watched = False
        if self._inputs:
            self._inputs.controls.let_all_go()
            self._inputs.fingers.let_go()
        self.visit.keep_unwatched()

    def close(self) -> None:
        self.is_open = False

    # Time

    def attend(self) -> None:
        match, own = self.match, self.match.own
        if own is not self._own:
            self._take_up(own)
        if self._inputs and not match.in_play:
            self._inputs = None
            self.refresh()
        self.boards.update()
        self._hear([match.reports.popleft() for _ in range(len(match.reports))])
        if self._inputs and match.is_running:
            if not self._has_started:
                self._has_started = True
                self._hear_own(self._inputs.controls.press_ready(match.starts_at))
            self._hear_own(self._inputs.fingers.act())
        if (banner := self._words_over()) != self._banner:
            self._banner = banner
            self.context.outbox.play_sound(*self._sounds_of(banner))

    @property
    def due(self) -> int:
        return self.boards.due

    @property
    def busy(self) -> bool:
        return self.match.busy and not self.visit.failure

    def think(self) -> None:
        self._client.think()

    def _take_up(self, own: OwnMatch | None) -> None:
        self._own, self._inputs, self._has_started = own, None, False
        if own:
            own.game.handling = self.context.settings.handling
            controls = self._controls = Controls(self.context, own, [0], in_room=True)
            controls.hold_all_ready(list(self.context.keys.down))
            self._inputs, self.codes = Inputs(controls, Fingers(self.context, own, 0)), controls.codes
        self.refresh()

    def _hear(self, reports: list[Report]) -> None:
        self.boards.note(reports)
        if self._inputs and any(seat == self.match.seat and type(e) is Locked for seat, e in reports):
            self._inputs.fingers.let_go()  # What is left of a gesture was meant for the last piece.

    def _hear_own(self, reports: list[Report]) -> None:
        self._hear([Report(self.match.seat or 0, event) for _seat, event in reports])

    # Input

    def back(self) -> Next:
        return Open(RoomMenu(self.context, self))

    def press(self, key: Press) -> Next | None:
        if self._inputs:
            found = self._inputs.controls.read(key)
            return found and self._command(found[1], (key.code, key.pad))
        command = None if key.repeat else self.shortcut(key, ("pause", "left", "right"))
        if command in ("left", "right"):
            self.boards.follow_next(1 if command == "right" else -1)
        is_menu = command == "pause" or (key.code in ("Escape", "PadStart") and not key.repeat)
        return self.back() if is_menu else None

    def release(self, code: str, pad: int | None) -> None:
        if self._inputs:
            self._inputs.controls.let_go((code, pad))

    def control(self, command: str, down: bool) -> Next | None:
        if down:
            self.context.outbox.buzzes = self.context.settings.buzz
            return self._command(command, command)
        if self._inputs:
            self._inputs.controls.let_go(command)
        return None

    def touch(self, finger: int, phase: Touch, x: float, y: float) -> None:
        if self._inputs:
            self._hear_own(self._inputs.fingers.touch(finger, phase, x, y, self.match.is_running))
        elif phase == "down":
            self.boards.follow_next(1)

    def _command(self, command: str, source: object) -> Next | None:
        if command in ("pause", "menu"):
            return self.back()
        if self._inputs and command in ACTIONS and not self._has_started:
            self._inputs.controls.hold_ready(0, command, source)
        elif self._inputs and command in ACTIONS and self.match.is_running:
            self._hear_own(self._inputs.controls.act(0, ACTIONS[command], source))
        return None

    # What shows

    def refresh(self) -> None:
        key_for, menu = self.context.keys.key_for, Control("menu", _("Options"))
        watching = (
            Hint(f"{key_for('left')} {key_for('right')}", _("Another player")),
            Hint(key_for("pause"), _("Options")),
        )
        self._hints = (
            self._inputs.controls.hints() if self._inputs else watching[len(self.match.participants) < 3 :]
        )
        # They stay between rounds, so that the board does not jump.
        self._buttons = (menu, *(self._controls.buttons()[1:] if self._controls else ()))

    def view(self) -> View:
        return View(
            fields=self.boards.fields(),
            hints=self._hints,
            controls=self._buttons,
            banner=self._banner,
            note=self._note(),
        )

    def _words_over(self) -> str:
        match, left = self.match, self.match.starts_at - self.context.now
        if not match.is_on:
            winner = winner_of(match.results[-1]) if len(match.results) == len(match.rounds) else None
            return wording.round_won(self.boards.names, winner, max(match.wins) >= match.rules.rounds)
        if self._inputs and match.own and match.own.is_held:
            return _("Reconnecting...")
        if not self._inputs and any(game.time for game in match.games):
            return ""
        return str(-(-left // BEAT)) if left > 0 else _("Go") if left > -GO_TIME else ""

    def _sounds_of(self, banner: str) -> list[str]:
        match = self.match
        if not match.is_on and match.results and match.seat is not None:
            return ["win" if match.results[-1][match.seat] == 1 else "lose"]
        return ["count"] if banner.isdecimal() else ["go"] if banner == _("Go") else []

    def _note(self) -> str:
        match, client = self.match, self._client
        if not match.is_on or self._banner:
            return ""
        if not client.is_in:
            return _("Reconnecting...")
        if not (self._inputs and match.own):
            is_late = match.seat is None and client.me and not client.me.watching
            if match.seat is not None and match.games[match.seat].has_resigned:
                return "" if client.me and client.me.watching else _("You were away too long for this round")
            return _("You play the next match") if is_late else ""
        if not self._is_watched:
            return _("The match goes on: nobody can pause it")
        game, rises_at = match.own.game, match.rules.rise_after * 1_000_000
        if 0 < rises_at < game.time < rises_at + RISING_NOTE_TIME:
            return _("The floor is rising")
        is_new = self.context.keys.device == "touch" and len(match.rounds) == 1 and game.pieces < 3
        return self._inputs.fingers.hint if is_new else ""


class RoomMenu(PageScreen):
    def __init__(self, context: Context, play: RoomPlay) -> None:
        super().__init__(context)
        self._play = play

    def build(self) -> Page:
        context = self.context
        items = (
            Item(_("To the match"), Close, primary=True),
            Item(_("Room"), GoHome),
            Item(_("Settings"), lambda: Open(SettingsHome(context))),
            Item(_("Leave"), lambda: ask_to_leave(context, self._play.visit)),
        )
        warning = Paragraph(_("The match goes on: nobody can pause it"), "accent")
        return Page(_("Options"), (warning, *items), has_back=False)

    def fields(self) -> tuple[Field, ...]:
        return (self._play.boards.fields()[0]._replace(panels=None, callout=None),)

    def press(self, key: Press) -> Next | None:
        return Close() if not key.repeat and self.shortcut(key, ("pause",)) else super().press(key)
