"""Fingers on the well: drag to move, tap to turn, flick down to drop, swipe up to hold.

Distances are in cells, with y pointing down, so that a piece follows the finger.
"""

import math
from collections import deque
from typing import NamedTuple

from ..engine.handling import Action
from ..modes import Rules
from .texts import _, later

TAP_DISTANCE, TAP_TIME = 0.45, 350_000
SEGMENT = 0.3
"""A stroke is judged in pieces of this length, each of them either sideways or up and down."""
FLICK_SPEED, FLICK_DISTANCE, FLICK_TIME = 14.0, 1.2, 110_000
"""Cells a second, over the last `FLICK_TIME`."""
HOLD_DISTANCE = 1.8


class Motion(NamedTuple):
    """A kind of gesture."""

    name: str
    effect: str
    hint: str


MOTIONS = {
    Action.LEFT: Motion(later("Drag"), later("Move"), later("Drag to move.")),
    Action.CW: Motion(later("Tap"), later("Turn"), later("Tap to turn.")),
    Action.SOFT_DROP: Motion(later("Drag down"), later("Soft drop"), ""),
    Action.HARD_DROP: Motion(later("Flick down"), later("Drop"), later("Flick down to drop.")),
    Action.HOLD: Motion(later("Swipe up"), later("Hold"), later("Swipe up to hold.")),
}
"""Left stands for Right too."""


def motions_of(rules: Rules) -> dict[Action, Motion]:
    """Where the soft drop is a hard one, only a flick does it."""
    is_hard = rules.soft_drop == "drop"
    has = {
        Action.SOFT_DROP: not is_hard,
        Action.HARD_DROP: rules.hard_drop or is_hard,
        Action.HOLD: rules.hold,
    }
    return {action: motion for action, motion in MOTIONS.items() if has.get(action, True)}


def hint(rules: Rules, used: tuple[str, ...]) -> str:
    """Gestures have no labels, so each is named until it has been used."""
    unused = (_(motion.hint) for action, motion in motions_of(rules).items() if action not in used)
    return " ".join(filter(None, unused)).replace("。 ", "。")


def learnt(rules: Rules, used: tuple[str, ...], action: Action) -> tuple[str, ...]:
    is_flick = action is Action.SOFT_DROP and rules.soft_drop == "drop"
    name = (Action.HARD_DROP if is_flick else Action.LEFT if action is Action.RIGHT else action).value
    return used if name in used else (*used, name)


class Gesture:
    """One finger, from where it lands until it lifts."""

    def __init__(self, rules: Rules, x: float, y: float, now: int) -> None:
        self._motions = motions_of(rules)
        self._drop = Action.HARD_DROP if rules.hard_drop else Action.SOFT_DROP
        self.has_acted = False
        """Only its first step counts as a press."""
        self._start = (x, y, now)
        self._judged = (x, y)
        self._trail = deque([(y, now)], maxlen=64)
        self._across = self._down = 0.0
        """Movement that has not yet added up to a step."""
        self._plunge = 0.0
        """How far it has gone down since it last went sideways."""
        self._strayed = False

    def move(self, x: float, y: float, now: int) -> list[Action]:
        self._trail.append((y, now))
        self._strayed |= math.dist((x, y), self._start[:2]) > TAP_DISTANCE
        dx, dy = x - self._judged[0], y - self._judged[1]
        if math.hypot(dx, dy) < SEGMENT:
            return []
        self._judged = (x, y)
        # A thumb curves as it flicks. Once it is on its way down, only a slow, level move shifts the piece.
        plunging = self._plunge > FLICK_DISTANCE and self._speed(now) > FLICK_SPEED / 3
        if abs(dx) > abs(dy) and not plunging:
            self._across += dx
            self._down = self._plunge = 0
            steps = int(self._across + math.copysign(0.3, self._across))
            self._across -= steps
            return [Action.RIGHT if steps > 0 else Action.LEFT] * min(abs(steps), 40)
        self._plunge += dy
        self._down = max(0, self._down + dy)
        steps = int(self._down)
        self._down -= steps
        return [Action.SOFT_DROP] * min(steps, 60) if Action.SOFT_DROP in self._motions else []

    def lift(self, x: float, y: float, now: int) -> list[Action]:
        actions = self.move(x, y, now)
        if not self._strayed:
            return [Action.CW] if now - self._start[2] < TAP_TIME else []
        is_flick = self._plunge > FLICK_DISTANCE and self._speed(now) > FLICK_SPEED
        # The end of a thumb's arc is fast and goes down too, but has come further across.
        is_arc = abs(x - self._start[0]) > y - self._start[1] and self._plunge < 2 * FLICK_DISTANCE
        if is_flick and not is_arc and Action.HARD_DROP in self._motions:
            return [self._drop]
        return [Action.HOLD] if self._plunge < -HOLD_DISTANCE and Action.HOLD in self._motions else actions

    def _speed(self, now: int) -> float:
        """Downwards, of late."""
        earlier = [point for point in self._trail if point[1] <= now - FLICK_TIME]
        y, then = earlier[-1] if earlier else self._trail[0]
        return (self._trail[-1][0] - y) * 1e6 / max(1, min(now - then, 2 * FLICK_TIME))
