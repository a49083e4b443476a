"""What a game is played for. A game ends when an objective says so."""

from typing import Literal, NamedTuple, Protocol

from .events import Locked
from .kernel.state import State
from .physics import Physics

Verdict = Literal["going", "reached", "failed"]


class TimeUp(NamedTuple):
    """The time that the rules allow has passed."""


class Objective(Protocol):
    """A value that folds a game's locks, and the end of its time, into a verdict. Any but "going" ends it."""

    @property
    def verdict(self) -> Verdict: ...

    def after(self, event: Locked | TimeUp) -> "Objective": ...


class Lines(NamedTuple):
    left: int

    @property
    def verdict(self) -> Verdict:
        return "going" if self.left > 0 else "reached"

    def after(self, event: Locked | TimeUp) -> "Lines":
        return Lines(self.left - event.lines) if type(event) is Locked and event.rows else self


class Rubble(NamedTuple):
    left: int

    @property
    def verdict(self) -> Verdict:
        return "going" if self.left > 0 else "reached"

    def after(self, event: Locked | TimeUp) -> "Rubble":
        return Rubble(self.left - event.dug) if type(event) is Locked and event.dug else self


class Time(NamedTuple):
    verdict: Verdict = "going"

    def after(self, event: Locked | TimeUp) -> "Time":
        return Time("reached") if type(event) is TimeUp else self


def goals_of(physics: Physics, s: State) -> list[Objective]:
    """Those of the rules, as they stand in a state. Reaching any one wins."""
    goals: list[Objective] = []
    if physics.rubble:
        goals.append(Rubble(physics.rubble - s.dug))
    if physics.goal_lines:
        goals.append(Lines(physics.goal_lines - s.lines))
    if physics.goal_seconds:
        goals.append(Time())
    return goals


def rows_left(objectives: list[Objective]) -> int | None:
    """To the first goal that is a number of rows, if there is one."""
    return next((max(0, each.left) for each in objectives if isinstance(each, Lines | Rubble)), None)
