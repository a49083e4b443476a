"""Attacks between players who each have a clock. One flies for a while, so that lag changes nothing."""

from dataclasses import dataclass, replace
from typing import Annotated

from ..engine.kernel.garbage import MOST_GARBAGE
from ..schema import Between, Count
from .participants import Seat

FLIGHT = 500_000
LEAD = 3_000_000
"""How far a game may run past what the referee has confirmed of it."""


@dataclass(frozen=True)
class Attack:
    sender: Seat
    target: Seat
    rows: Annotated[int, Between(1, MOST_GARBAGE)]
    time: Count
    """When it took off."""
    deadline: Count
    """By when it must have landed, on the target's."""

    @property
    def lands_at(self) -> int:
        return self.time + FLIGHT


def intercept(flying: list[Attack], rows: int, time: int) -> int:
    """Set rows that a player sends against the attacks that fly at them. Returns how many are left."""
    for attack in [attack for attack in flying if attack.time < time + FLIGHT]:
        met, place = min(rows, attack.rows), flying.index(attack)
        flying[place : place + 1] = [replace(attack, rows=attack.rows - met)] if met < attack.rows else []
        rows -= met
    return rows
