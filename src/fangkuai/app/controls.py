"""From keys, buttons and fingers to a player's commands, and what the screen says about them."""

from collections.abc import Sequence
from functools import partial

from ..engine.handling import INITIAL, SHIFTS, Action
from ..game import Game
from ..match import Match
from ..match.round import Report
from ..modes import Rules
from . import bindings
from .bindings import COMMANDS, SIDES
from .context import Context
from .keyboard import Press
from .texts import _, later
from .view import Control, Hint

ACTIONS = {action.value: action for action in Action}
REPEATING = (Action.LEFT, Action.RIGHT, Action.SOFT_DROP)
ROLL_TIME = 120_000
"""After Left or Right on a d-pad, Up within this time is taken for a slip of the thumb."""
_SIDEWAYS = ("PadLeft", "PadRight")


def command_names(rules: Rules) -> dict[str, str]:
    names = COMMANDS | ({} if rules.ccw else {"cw": later("Turn")})
    return names | ({"soft_drop": COMMANDS["hard_drop"]} if rules.soft_drop == "drop" else {})


def playing_buttons(rules: Rules) -> list[str]:
    is_spare = {Action.HALF_TURN: True, Action.SOFT_DROP: rules.soft_drop == "drop" and rules.hard_drop}
    return [action.value for action in rules.actions if not is_spare.get(action)]


class Controls:
    """Knows which keys hold which actions down, for the one or two seats that are played at this screen."""

    def __init__(self, context: Context, match: Match, seats: Sequence[int], in_room: bool = False) -> None:
        self._context, self._keys, self._match, self._seats = context, context.keys, match, seats
        self._rules, self._is_shared = match.rules, len(seats) > 1
        self.commands = bindings.commands_of(self._rules)
        self._names = command_names(self._rules)
        if in_room:
            self.commands.remove("retry")
            self._names |= {"pause": later("Options")}
        self._held: dict[object, tuple[int, Action]] = {}
        """The seat and action of each key or button that is down, and that repeats or waits for a piece."""
        self._since: dict[object, int] = {}
        """When each of those went down in a countdown."""
        self._pads: list[int] = []
        self._sideways_until: dict[int | None, float] = {}

    @property
    def codes(self) -> set[str]:
        """The keys that play. Between two people, Retry is one that may be hit by mistake."""
        keymaps = map(self._keys.keymap, (*SIDES, "pad") if self._is_shared else ("solo", "pad"))
        retry = self._keys.keymap("solo")["retry"] if self._is_shared else ()
        return {*retry, *(code for keymap in keymaps for action in ACTIONS for code in keymap[action])}

    def read(self, key: Press) -> tuple[int, str] | None:
        """The seat and the command that a key stands for. The game repeats keys itself, if at all."""
        if key.code in _SIDEWAYS:
            self._sideways_until[key.pad] = float("inf")
        if key.code == "PadUp" and self._context.now < self._sideways_until.get(key.pad, 0):
            return None
        seat, command = self._meaning(key)
        if key.code in ("Escape", "PadStart"):
            command = command or "pause"  # There is always a way out.
        if key.repeat and command not in ("undo", "redo"):
            return None
        return (seat, command) if command in self.commands else None

    def act(self, seat: int, action: Action, source: object) -> list[Report]:
        """A key that cannot be seen to go up has no `source`."""
        waits = action in INITIAL and self._match.games[seat].piece is None
        if source is None or not (waits or action in REPEATING):
            return self._match.tap(seat, action)
        self._held[source] = (seat, action)
        return self._match.press(seat, action)

    def hold_ready(self, seat: int, command: str, source: object) -> None:
        """Note a key that is down in a countdown."""
        is_early = self._match.games[seat].timing.initial_moves and command in INITIAL
        if source is not None and seat in self._seats and (is_early or command in REPEATING):
            self._held[source], self._since[source] = (seat, ACTIONS[command]), self._context.now

    def hold_all_ready(self, keys: Sequence[tuple[str, int | None]]) -> None:
        """The same for keys that were down before it began."""
        for code, pad in keys:
            if found := self.read(Press(code, pad)):
                self.hold_ready(*found, (code, pad))

    def press_ready(self, go: int) -> list[Report]:
        """At "Go": Hold, then turns, and then directions, with the charge that they have built up."""
        order, reports = (*INITIAL, Action.SOFT_DROP), []
        ready = sorted(self._held.items(), key=lambda held: (*order, held[1][1]).index(held[1][1]))
        for source, (seat, action) in ready:
            reports += self._match.press(seat, action)
            if action in SHIFTS:
                reports += self._match.apply(
                    seat, partial(Game.charge, microseconds=max(0, go - self._since[source]))
                )
        return reports

    def let_go(self, source: object) -> None:
        if isinstance(source, tuple) and source[0] in _SIDEWAYS:
            self._sideways_until[source[1]] = self._context.now + ROLL_TIME
        held = self._held.pop(source, None)
        if held and held not in self._held.values() and held[1] in self._match.games[held[0]].clock.down:
            self._match.release(*held)

    def let_all_go(self) -> None:
        self._held.clear()
        self._since.clear()
        self._sideways_until.clear()
        for seat in self._seats:
            self._match.games[seat].release_all()

    def hints(self) -> tuple[Hint, ...]:
        """Only what the mode has, with the most needed first."""
        key_for = self._keys.key_for
        if self._is_shared:
            order = ("left", "right", "soft_drop", "cw", "hard_drop", "hold")
            hints = [
                Hint(" ".join(key_for(c, side) for c in order), _("Player {number}", number=number))
                for number, side in enumerate(SIDES, 1)
            ]
            return (*hints, Hint(key_for("pause"), _("Pause")))
        order_of_need = "cw hard_drop soft_drop hold pause undo hint cheat ccw retry half_turn redo"
        shown = {
            self._names[c]: key_for(c) for c in order_of_need.split() if c in self.commands and key_for(c)
        }
        move = Hint(f"{key_for('left')} {key_for('right')}", _("Move"))
        return (move, *(Hint(keys, _(name)) for name, keys in shown.items()))

    def buttons(self) -> tuple[Control, ...]:
        """For fingers. Pause is there for the mouse too."""
        shown = ["pause"]
        if self._keys.device == "touch":
            shown += ["undo", "redo", "hint", "cheat"]
            shown += playing_buttons(self._rules) if self._context.settings.touch == "buttons" else []
        return tuple(Control(c, _(self._names[c])) for c in shown if c in self.commands)

    def _meaning(self, key: Press) -> tuple[int, str | None]:
        command = self._keys.command(key, self.commands) or self._mode_key(key.code)
        if not self._is_shared:
            return next(iter(self._seats), 0), command
        if key.pad is not None:
            return self._seat_of(key.pad), command
        for seat, side in zip(self._seats, SIDES, strict=False):
            if action := bindings.command_for(key.code, self._keys.keymap(side), self.commands):
                return seat, action
        return self._seats[0], None if command in ACTIONS else command

    def _mode_key(self, code: str) -> str | None:
        """A mode's own keys are named by what is printed on them."""
        printed = code.removeprefix("Digit").removeprefix("Numpad").removeprefix("Key").lower()
        return next(
            (action.value for key, action in self._rules.keys.items() if key.lower() == printed), None
        )

    def _seat_of(self, pad: int) -> int:
        """The first pad plays on the right, so that one pad and the keyboard's left side work together."""
        if pad not in self._pads:
            self._pads.append(pad)
        return self._seats[1 - self._pads.index(pad) % 2]
