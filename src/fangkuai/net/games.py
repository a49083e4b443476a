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


def for_room(game: ChosenGame) -> ChosenGame:
    """With no help for anyone, and no round without end. Raises `FangkuaiError` if it cannot be played."""
    rules = game.rules.replace(
        options={}, undo=False, cheat=False, hints=False, trainer=False, opponent=STAND_IN
    )
    rules.tables  # noqa: B018 - Building them checks the shapes against the board.
    if not has_an_end(rules):
        raise FangkuaiError("the game has no end")
    if rules.top_out == "end" and not (rules.rise_seconds or rules.goal_seconds):
        after = BATTLE_SECONDS if rules.rounds else RACE_SECONDS
        rules = rules.replace(rise_after=after, rise_seconds=RISE_SECONDS)
    return ChosenGame(rules, game.options)
