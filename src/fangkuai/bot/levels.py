"""How well, and how fast, each level of the bot plays."""

from typing import NamedTuple

from ..schema import invalid
from .aims import Ambition
from .steering import Hands

MS = 1_000
NAMES = ("beginner", "casual", "skilled", "expert", "master")
"""Of the levels from 1."""


class Judgement(NamedTuple):
    ambition: Ambition
    nodes: int
    holds: bool = True
    misjudges: float = 0
    """How often it takes one of the next best landings."""
    slips: float = 0
    """How often it drops a piece one column off."""


class Skill(NamedTuple):
    judgement: Judgement
    look: int
    """The time from a piece's entry to its first key."""
    hands: Hands
    unevenness: float = 0.35


SKILLS = (
    Skill(Judgement(Ambition.SPINS, 2_000), 260 * MS, Hands(90 * MS, 70 * MS, 30 * MS), unevenness=0),
    Skill(Judgement(Ambition.LINES, 0, False, 0.2, 0.08), 1_600 * MS, Hands(340 * MS, 0, 120 * MS)),
    Skill(Judgement(Ambition.LINES, 150, False, 0.08, 0.02), 750 * MS, Hands(210 * MS, 0, 70 * MS)),
    Skill(Judgement(Ambition.FOURS, 400, True, 0.05, 0.012), 500 * MS, Hands(145 * MS, 70 * MS, 50 * MS)),
    Skill(Judgement(Ambition.SPINS, 900, True, 0.03, 0.006), 260 * MS, Hands(95 * MS, 70 * MS, 18 * MS)),
    Skill(Judgement(Ambition.SPINS, 2_000, True, 0.01, 0.002), 150 * MS, Hands(60 * MS, 50 * MS, 6 * MS)),
)
"""By level. Level 0 is flawless, and is the one that is watched."""


def skill_named(level: object) -> Skill:
    if not (isinstance(level, str) and level.lower() in NAMES):
        raise invalid("level", "one of " + ", ".join(NAMES), level)
    return SKILLS[1 + NAMES.index(level.lower())]
