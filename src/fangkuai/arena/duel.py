"""Rounds of Versus between two players, turn about, and what they add up to."""

import math
import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

from ..bot import MOST_NODES, Bot
from ..bot.advisor import ForfeitError
from ..engine.well import Placement
from ..game import Game, setup_for
from ..match import Match
from ..match.participants import Participant
from ..modes import Rules
from . import players

RULES = Rules.load("versus").replace(rounds=1)
MOST_PIECES = 2_000
"""For each side, after which a round is drawn."""
FIRST_NODES_A_SECOND = 50_000
Z_95 = 1.96


class Fixture(NamedTuple):
    """One round. Pairs are in the order of the command line, whoever moves first."""

    number: int
    seed: int
    players: tuple[str, str]
    cpu_seconds: tuple[float | None, float | None]


class Showing(NamedTuple):
    """Of one side."""

    won: bool
    pieces: int
    attack: int
    cpu_seconds: float
    forfeit: str


class OurSide:
    """Given a time, it fits its nodes to that. A level takes no more nodes than its own."""

    def __init__(self, level: int) -> None:
        self._level = players.OURS[level] if level else None
        self._nodes = self._allowed = self.cpu_seconds = 0.0

    def choose(self, game: Game, cpu_seconds: float | None) -> Placement:
        bot, began = Bot(level=self._level), time.process_time()
        if cpu_seconds:
            self._allowed = min(self._allowed, self.cpu_seconds + cpu_seconds) + cpu_seconds
            rate = self._nodes / self.cpu_seconds if self._nodes else FIRST_NODES_A_SECOND
            nodes = int(rate * max(0, self._allowed - self.cpu_seconds))
            bot = Bot(min(nodes, bot.nodes if self._level else MOST_NODES), level=self._level)
        placement = bot.choose(game)
        self._nodes, self.cpu_seconds = (
            self._nodes + bot.nodes,
            self.cpu_seconds + time.process_time() - began,
        )
        return placement


def play(fixture: Fixture) -> tuple[list[Showing], str]:
    """Returns the replay too. Two rounds share a seed, and the other side moves first in the second."""
    order = (1, 0) if fixture.number % 2 else (0, 1)
    names = [players.label_of(fixture.players[side]) for side in order]
    setup = setup_for(RULES, fixture.seed + fixture.number // 2)
    match = Match.begin(RULES, setup, [Participant(name, bot=0) for name in names])
    games, forfeits = match.games, ["", ""]
    with ExitStack() as stack:
        sides = [
            stack.enter_context(players.running(player, RULES))
            if (level := players.level_of(player)) is None
            else OurSide(level)
            for player in (fixture.players[side] for side in order)
        ]
        before = [side.cpu_seconds for side in sides]
        for turn in range(2 * MOST_PIECES):
            seat = turn % 2
            try:
                match.place(seat, sides[seat].choose(games[seat], fixture.cpu_seconds[order[seat]]))
            except ForfeitError as error:
                forfeits[seat] = str(error)
                match.apply(seat, Game.resign)
            if match.over:
                break
        showings = [
            Showing(
                match.winner == n,
                games[n].pieces,
                games[n].attack,
                sides[n].cpu_seconds - before[n],
                forfeits[n],
            )
            for n in order
        ]
    return showings, match.dumps()


def interval(score: float, games: int) -> tuple[float, float]:
    """Wilson's, at 95%, for the share of games that a side wins."""
    spread = Z_95 * math.sqrt(score * (games - score) / games + Z_95**2 / 4)
    middle, whole = score + Z_95**2 / 2, games + Z_95**2
    return max(0, (middle - spread) / whole), min(1, (middle + spread) / whole)


def summary(rounds: Sequence[Sequence[Showing]]) -> dict[str, object]:
    """A draw counts half for each in the interval, which is the first player's."""
    sides = list(zip(*rounds, strict=True))
    wins = [sum(each.won for each in side) for side in sides]
    pieces = [max(1, sum(each.pieces for each in side)) for side in sides]
    draws = len(rounds) - sum(wins)
    return {
        "games": len(rounds),
        "wins": wins,
        "draws": draws,
        "ci95": [round(bound, 4) for bound in interval(wins[0] + draws / 2, len(rounds))],
        "attack": [round(sum(each.attack for each in sides[n]) / pieces[n], 3) for n in (0, 1)],
        "cpu_ms": [round(1000 * sum(each.cpu_seconds for each in sides[n]) / pieces[n], 2) for n in (0, 1)],
        "forfeits": [[each.forfeit for each in side if each.forfeit] for side in sides],
    }
