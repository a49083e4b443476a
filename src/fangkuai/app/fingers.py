"""The fingers that are on the well, as inputs to one seat of a match."""

from ..engine.handling import INITIAL, SHIFTS, Action
from ..match import Match
from ..match.round import Report
from . import gestures
from .context import Context
from .gestures import Gesture
from .screen import Touch

HINTED_PIECES = 5
MOST_WAITING = 60


class Fingers:
    def __init__(self, context: Context, match: Match, seat: int) -> None:
        self._context, self._match, self._seat = context, match, seat
        self._gestures: dict[int, Gesture] = {}
        self._waiting: list[tuple[Gesture, Action]] = []

    @property
    def hint(self) -> str:
        """One who plays with the buttons sees it only at the start of a game."""
        settings = self._context.settings
        is_wanted = settings.touch == "gestures" or self._match.games[self._seat].pieces < HINTED_PIECES
        return gestures.hint(self._match.rules, settings.gestures) if is_wanted else ""

    def touch(self, finger: int, phase: Touch, x: float, y: float, is_running: bool) -> list[Report]:
        """Between two pieces, a move, a turn or a hold waits for the next, where keys would too."""
        now, rules = self._context.now, self._match.rules
        if phase == "down":
            self._gestures[finger] = Gesture(rules, x, y, now)
        elif gesture := self._gestures.get(finger) if phase == "move" else self._gestures.pop(finger, None):
            follow = {"move": gesture.move, "up": gesture.lift}.get(phase)
            actions = follow(x, y, now) if follow and is_running else []
            if self._match.games[self._seat].piece is None:
                can_wait = self._match.games[self._seat].timing.initial_moves
                actions = [action for action in actions if can_wait and action in (*SHIFTS, *INITIAL)]
            self._waiting += [(gesture, action) for action in actions][: MOST_WAITING - len(self._waiting)]
        return self.act()

    def act(self) -> list[Report]:
        """Make the steps that wait, if a piece is in play, and for no longer than it is."""
        game, reports = self._match.games[self._seat], list[Report]()
        if not (self._waiting and game.piece):
            return reports
        steps, self._waiting, pieces = self._waiting, [], game.pieces
        for gesture, action in steps:
            if game.pieces == pieces and not game.over:
                give, gesture.has_acted = self._match.slide if gesture.has_acted else self._match.tap, True
                used = gestures.learnt(game.rules, self._context.settings.gestures, action)
                self._context.preferences.change("gestures", used)
                reports += give(self._seat, action)
        return reports

    def let_go(self) -> None:
        self._gestures.clear()
        self._waiting.clear()
