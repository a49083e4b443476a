"""What to play for, worked out from the rules."""

import json
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path

from ..engine.kernel import field, scoring
from ..game import Game
from ..modes import Rules
from .judge import Priorities

STYLES = Path(__file__).with_name("styles.json")
ROW_OF_ATTACK = 100
"""Prizes are in hundredths of one."""
SHIFT_TIME = 60_000
TUCK_TIME = 120_000
"""With less time than this on a row, sliding a piece under a roof is no plan."""


class Ambition(IntEnum):
    """The most that a player tries for."""

    LINES = 0
    FOURS = 1
    SPINS = 2


@dataclass(frozen=True, slots=True)
class Aims:
    style: Priorities
    ambition: int
    ceiling: int
    """The height at which the stack is as good as fatal."""
    tucks: bool
    """Whether to plan on landings that are under a roof."""
    spinner: int
    """The kind that scores spins, or -1."""
    bar: int
    """The kind that clears four rows, or -1."""
    prizes: tuple[tuple[int, ...], ...]
    """By spin, then by lines, where the rules count no attack."""


@cache
def styles() -> dict[str, Priorities]:
    return {name: Priorities(**weights) for name, weights in json.loads(STYLES.read_bytes()).items()}


@lru_cache(maxsize=8)
def ambition_of(rules: Rules) -> Ambition:
    """The most that the rules reward."""
    t = rules.tables
    racing = rules.rubble or (rules.rank_by == "time" and rules.goal_lines)
    # The styles that build were tuned on pieces of four cells, with room for a well.
    roomy = (
        t.width >= 7
        and t.height >= 10
        and all(len(orientation.offsets) <= 4 for orientation in t.orientations)
    )
    if racing or not roomy or _bar(rules) < 0:
        return Ambition.LINES
    singles, _, spins = t.clear_attack if any(t.clear_attack[0]) else t.clear_scores
    if _spinner(rules) >= 0 and scoring.entry(spins, 2) > scoring.entry(singles, 2):
        return Ambition.SPINS
    return Ambition.FOURS if scoring.entry(singles, 4) > 4 * scoring.entry(singles, 1) else Ambition.LINES


def aims_for(game: Game, most: Ambition = Ambition.SPINS) -> Aims:
    """The aims at the game's present speed and height."""
    rules, t = game.rules, game.tables
    gravity = scoring.gravity(t, game.level)
    ceiling = min(t.height, *(t.orientations[first].spawn_y + 1 for first in t.first_orientation[:-1]))
    tucks = rules.soft_drop != "drop"
    if rules.lock == "gravity":
        # The piece must reach a wall before it meets the stack.
        ceiling -= min(ceiling // 3, t.width // 2 * SHIFT_TIME // gravity)
        tucks = tucks and gravity >= TUCK_TIME
    ambition = min(most, ambition_of(rules), Ambition.SPINS if tucks else Ambition.FOURS)
    # With few previews, a high stack is a gamble.
    if rules.previews < 3 and field.stack_height(game.state.bits, t) > min(3 * ceiling // 5, ceiling - 5):
        ambition = Ambition.LINES
    style = styles()["dig" if rules.rubble else ("steady", "fours", "spins")[ambition]]
    spinner = _spinner(rules) if ambition == Ambition.SPINS else -1
    return Aims(style, int(ambition), ceiling, tucks, spinner, _bar(rules), _prizes(rules))


def _spinner(rules: Rules) -> int:
    return next(
        (
            orientation.kind
            for orientation in rules.tables.orientations
            if orientation.point_x != orientation.point_y
        ),
        -1,
    )


def _bar(rules: Rules) -> int:
    return next(
        (
            orientation.kind
            for orientation in rules.tables.orientations
            if orientation.width == 1 and orientation.height >= 4
        ),
        -1,
    )


@lru_cache(maxsize=8)
def _prizes(rules: Rules) -> tuple[tuple[int, ...], ...]:
    """What each clear scores above as many singles, scaled so that four rows are worth four of attack."""
    single = scoring.entry(rules.line_scores, 1)
    four = max(1, single, scoring.entry(rules.line_scores, 4) - 4 * single)
    scale = 0 if any(rules.line_attack) else 4 * ROW_OF_ATTACK
    return tuple(
        tuple(scale * max(0, scoring.entry(scores, n) - n * single) // four if n else 0 for n in range(5))
        for scores in rules.tables.clear_scores
    )
