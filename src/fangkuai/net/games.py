"""Which modes a room can play, and how their rules change there."""

from ..errors import FangkuaiError
from ..modes import Rules
from .messages import ChosenGame

BATTLE_SECONDS, RACE_SECONDS, RISE_SECONDS = 180, 900, 4
"""After how long a round gets rising rows, and how often one then comes."""
STAND_IN = 3
"""The level of the bots that take the others' seats when a piece is retried from the review."""


def has_an_end(rules: Rules) -> bool:
    return rules.top_out == "end" or bool(rules.goal_lines or rules.goal_seconds or rules.rubble)


def offer(rules: Rules) -> ChosenGame:
    """Nobody in a room has an opponent to choose."""
    options = {name: choice for name, choice in rules.chosen.items() if name != "opponent"}
    return ChosenGame(rules.replace(options={}), options)


def for_room(chosen: Rules) -> Rules:
    """With no help for anyone, and no round without end. Raises `FangkuaiError` if it cannot be played."""
    if not has_an_end(chosen):
        raise FangkuaiError("the game has no end")
    changes = {"options": {}, "undo": False, "cheat": False, "hints": False, "trainer": False}
    if chosen.top_out == "end" and not (chosen.rise_seconds or chosen.goal_seconds):
        changes |= {
            "rise_after": BATTLE_SECONDS if chosen.rounds else RACE_SECONDS,
            "rise_seconds": RISE_SECONDS,
        }
    return chosen.replace(opponent=STAND_IN, **changes).checked()


def is_against_the_clock(rules: Rules) -> bool:
    """There a pause would be a gain, so no clock waits for a link that is down."""
    return not rules.rounds and (rules.rank_by == "time" or rules.goal_seconds > 0)
