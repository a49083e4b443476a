"""From keys, buttons and fingers to a player's commands, and what the screen says about them."""

from collections.abc import Sequence

from ..engine.handling import Action
from ..match import Match
from ..match.round import Report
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


class Controls:
    """Knows which keys hold which actions down, for the one or two seats that are played at this screen."""

    def __init__(self, context: Context, match: Match, seats: Sequence[int]) -> None:
        self._context, self._keys, self._match, self._seats = context, context.keys, match, seats
        self._rules, self._is_shared = match.rules, len(seats) > 1
        self.commands = bindings.commands_of(self._rules)
        self._names = COMMANDS | ({} if self._rules.ccw else {"cw": later("Turn")})
        if self._rules.soft_drop == "drop":
            self._names["soft_drop"] = COMMANDS["hard_drop"]
        self._held: dict[object, tuple[int, Action]] = {}
        """The seat and action of each key or button that is down and repeats."""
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
        return (self._match.press if self.hold_ready(seat, action, source) else self._match.tap)(seat, action)

    def hold_ready(self, seat: int, action: Action, source: object) -> bool:
        """Note a key that stays down, if it is one that repeats."""
        if repeats := action in REPEATING and source is not None:
            self._held[source] = (seat, action)
        return repeats

    def press_ready(self) -> list[Report]:
        """At "Go", press the keys that went down during the countdown."""
        return [report for held in self._held.values() for report in self._match.press(*held)]

    def let_go(self, source: object) -> None:
        if isinstance(source, tuple) and source[0] in _SIDEWAYS:
            self._sideways_until[source[1]] = self._context.now + ROLL_TIME
        held = self._held.pop(source, None)
        if held and held not in self._held.values() and held[1] in self._match.games[held[0]].clock.down:
            self._match.release(*held)

    def let_all_go(self) -> None:
        self._held.clear()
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
            if self._context.settings.touch == "buttons":
                shown += ["left", "right", "hold", "ccw", "cw", "hard_drop"]
                shown += ["soft_drop"] * (self._rules.soft_drop != "drop")
        signs = {"left": "←", "right": "→", "soft_drop": "↓"}
        return tuple(Control(c, signs.get(c) or _(self._names[c])) for c in shown if c in self.commands)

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
