"""The bots that `fangkuai play` is told to seat."""

from contextlib import ExitStack
from typing import NamedTuple

from ..arena import players
from ..bot.advisor import Advisor
from ..match.participants import FLAWLESS, Participant
from ..modes import Rules
from .common import exit_on_sigterm


class Cast(NamedTuple):
    rules: Rules
    first: Participant | None
    """In the player's own seat."""
    second: Participant | None
    guests: dict[str, Advisor]


def cast_from(rules: Rules, bot: str | None, against: str | None, running: ExitStack) -> Cast:
    """Others' bots run until `running` closes. A level as the opponent is the mode's own choice of it."""
    guests: dict[str, Advisor] = {}
    exit_on_sigterm()

    def seated(player: str | None) -> Participant | None:
        if player is None:
            return None
        if (level := players.level_of(player)) is not None:
            return Participant(bot=level)
        name = players.label_of(player)
        name += " 2" if name in guests else ""
        guests[name] = running.enter_context(players.running(player, rules, shows_errors=False))
        return Participant(name, FLAWLESS)

    first, second = seated(bot), seated(against)
    return Cast(rules.replace(opponent=second.bot) if second and second.bot else rules, first, second, guests)
