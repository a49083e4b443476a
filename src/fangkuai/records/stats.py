"""What a player did in a game, counted from its events."""

from dataclasses import dataclass
from typing import Annotated

from ..engine.events import Locked
from ..engine.routes import Route, finesse
from ..engine.rules import Rules
from ..engine.schema import Between, Count

MOST_SPLITS = 200


@dataclass
class Stats:
    pieces: Count = 0
    lines: Count = 0
    keys: Count = 0
    """Presses of the shift and turn keys, and one for each drop."""
    judged: Count = 0
    """Pieces that finesse applies to."""
    clean: Count = 0
    """Judged pieces that took the fewest keys."""
    fours: Count = 0
    spins: Count = 0
    attack: Count = 0
    splits: Annotated[tuple[Count, ...], Between(0, MOST_SPLITS)] = ()
    """In a race to a number of lines: when each was cleared."""

    @property
    def finesse(self) -> float | None:
        return self.clean / self.judged if self.judged else None

    def count(self, locked: Locked, rules: Rules) -> None:
        self.pieces += 1
        self.lines += locked.lines
        self.keys += locked.keys + 1
        self.fours += locked.lines >= 4
        self.spins += locked.lines > 0 and locked.spin != "none"
        self.attack += locked.attack
        if (fewest := fewest_keys(locked, rules)) is not None:
            self.judged += 1
            self.clean += locked.keys <= len(fewest)
        if rules.rank_by == "time" and rules.goal_lines:
            self.splits = (self.splits + (locked.time,) * locked.lines)[:MOST_SPLITS]


def fewest_keys(locked: Locked, rules: Rules) -> Route | None:
    """The shortest way to where a piece locked, if finesse applies to it."""
    return finesse(locked.stack, rules.tables, *locked.landing[:3]) if rules.finesse else None
