"""From keys, buttons and fingers to a player's commands, and what the screen says about them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..engine.events import Event
from ..engine.game import Game
from ..engine.handling import Action
from ..engine.rules import Rules
from . import bindings
from .bindings import COMMANDS
from .screen import Press
from .texts import _, later
from .view import Control, Hint

if TYPE_CHECKING:
    from .app import App

ACTIONS = {action.value: action for action in Action}
REPEATING = (Action.LEFT, Action.RIGHT, Action.SOFT_DROP)
ROLL_TIME = 120_000
"""After Left or Right on a d-pad, Up within this time is taken for a slip of the thumb."""
_SIDEWAYS = ("PadLeft", "PadRight")


class Controls:
    """Knows which keys hold which actions down, for one player or for two."""

    def __init__(self, app: "App", rules: Rules, players: int = 1) -> None:
        self.app = app
        self.rules = rules
        self.players = players
        self.commands = bindings.commands_of(rules)
        self._names = COMMANDS | ({} if rules.ccw else {"cw": later("Turn")})
        if rules.soft_drop == "drop":
            self._names["soft_drop"] = COMMANDS["hard_drop"]
        self.held: dict[object, tuple[int, Action]] = {}
        """The player and action of each key or button that is down and repeats."""
        self._pads: list[int] = []
        self._sideways_until: dict[int | None, float] = {}

    @property
    def codes(self) -> set[str]:
        """The keys that play. Between two people, Retry is one that may be hit by mistake."""
        names = ("solo", "pad") if self.players == 1 else ("left", "right", "pad")
        keymaps = [self.app.settings.keymap(name) for name in names]
        retry = self.app.settings.keymap("solo")["retry"] if self.players > 1 else ()
        return {*retry, *(code for keymap in keymaps for action in ACTIONS for code in keymap[action])}

    def read(self, key: Press) -> tuple[int, str] | None:
        """The player and the command that a key stands for."""
        if key.code in _SIDEWAYS:
            self._sideways_until[key.pad] = float("inf")
        command = self.app.command(key, self.commands) or self._mode_key(key.code)
        if key.code == "PadUp" and self.app.now < self._sideways_until.get(key.pad, 0):
            return None
        if self.players == 2 and key.pad is None:
            for player, side in enumerate(("left", "right")):
                if action := bindings.command_for(key.code, self.app.settings.keymap(side), self.commands):
                    return player, action
            command = None if command in ACTIONS else command
        if key.code in ("Escape", "PadStart"):
            command = command or "pause"  # There is always a way out.
        if key.repeat and command not in ("undo", "redo"):
            return None
        return (self._player_of(key.pad), command) if command in self.commands else None

    def act(self, game: Game, player: int, action: Action, source: object) -> list[Event]:
        if action not in REPEATING or source is None:
            return game.tap(action)
        self.held[source] = (player, action)
        return game.press(action)

    def let_go(self, source: object, games: Sequence[Game]) -> None:
        if isinstance(source, tuple) and source[0] in _SIDEWAYS:
            self._sideways_until[source[1]] = self.app.now + ROLL_TIME
        held = self.held.pop(source, None)
        if held and held not in self.held.values() and held[1] in games[held[0]].clock.down:
            games[held[0]].release(held[1])

    def let_all_go(self, games: Sequence[Game]) -> None:
        self.held.clear()
        self._sideways_until.clear()
        for game in games:
            for action in game.clock.down:
                game.release(action)

    def hints(self) -> tuple[Hint, ...]:
        """Only what the mode has, with the most needed first."""
        if self.players == 2:
            order = ("left", "right", "soft_drop", "cw", "hard_drop", "hold")
            sides = {"left": _("Player 1"), "right": _("Player 2")}
            hints = [
                Hint(" ".join(self.app.key_for(c, side) for c in order), name) for side, name in sides.items()
            ]
            return (*hints, Hint(self.app.key_for("pause"), _("Pause")))
        order_of_need = "cw hard_drop soft_drop hold pause undo hint cheat ccw retry half_turn redo"
        shown = {
            self._names[c]: self.app.key_for(c)
            for c in order_of_need.split()
            if c in self.commands and self.app.key_for(c)
        }
        move = Hint(f"{self.app.key_for('left')} {self.app.key_for('right')}", _("Move"))
        return (move, *(Hint(keys, _(name)) for name, keys in shown.items()))

    def buttons(self) -> tuple[Control, ...]:
        """For fingers. Pause is there for the mouse too."""
        shown = ["pause"]
        if self.app.device == "touch":
            shown += ["undo", "redo", "hint", "cheat"]
            if self.app.settings.touch == "buttons":
                shown += ["left", "right", "hold", "ccw", "cw", "hard_drop"]
                shown += ["soft_drop"] * (self.rules.soft_drop != "drop")
        signs = {"left": "←", "right": "→", "soft_drop": "↓"}
        return tuple(Control(c, signs.get(c) or _(self._names[c])) for c in shown if c in self.commands)

    def _mode_key(self, code: str) -> str | None:
        """A mode's own keys are named by what is printed on them."""
        printed = code.removeprefix("Digit").removeprefix("Numpad").removeprefix("Key").lower()
        return next((action.value for key, action in self.rules.keys.items() if key.lower() == printed), None)

    def _player_of(self, pad: int | None) -> int:
        """The first pad plays on the right, so that one pad and the keyboard's left side work together."""
        if self.players == 1 or pad is None:
            return 0
        if pad not in self._pads:
            self._pads.append(pad)
        return 1 - self._pads.index(pad) % 2
