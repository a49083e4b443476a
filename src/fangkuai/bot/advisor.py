"""Whatever says where a piece should go, in slices, and our own search as one such."""

from collections.abc import Iterator
from random import Random
from typing import Protocol

from ..engine.kernel.tables import NEVER
from ..errors import FangkuaiError
from ..game import Game
from ..steps import Steps
from .aims import aims_for
from .levels import Judgement
from .search import Move, Search, SearchRoot, moves_now

NODE_TIME = 250
"""The game time to allow for a node. A slow device thinks for only a part of each frame."""
PREVIEWS_TO_FORESEE = 3


class ForfeitError(FangkuaiError):
    """An advisor has crashed, hung or cheated, and its game is lost."""


class Advisor(Protocol):
    """It is given a position, is polled, and is told the move."""

    def consider(self, game: Game, microseconds: int = NEVER) -> None:
        """Start on the piece in play, with about that much game time. The game may go on meanwhile."""

    def think(self) -> bool:
        """Work for a fraction of a millisecond. Returns whether there is more to do, or raises a forfeit."""

    @property
    def has_advice(self) -> bool: ...

    def advice(self) -> list[Move]:
        """The moves to try, in order, by what has been thought so far."""

    def played(self, move: Move) -> None:
        """Hear which of them is being made. It may think on from there."""


class SearchAdvisor:
    def __init__(self, judgement: Judgement, chance: Random, weights: tuple[int, ...] | None = None) -> None:
        self._judgement, self._chance, self._weights = judgement, chance, weights
        self._work: Iterator[None] = iter(())
        self._forecast: Search | None = None
        """The search for the next piece, which starts while this one is steered."""

    def consider(self, game: Game, microseconds: int = NEVER) -> None:
        forecast, self._forecast = self._forecast, None
        self._root = SearchRoot.of(game, aims_for(game, self._judgement.ambition))
        self._nodes = min(self._judgement.nodes, microseconds // NODE_TIME)
        if forecast and _foresaw(forecast.root, self._root):
            self._search = forecast
        else:
            self._search = Search(self._root, self._weights)
            self._work = self._look(self._search, moves_now(game.copy(), self._root))

    def think(self) -> bool:
        return next(self._work, True) is None

    @property
    def has_advice(self) -> bool:
        return bool(self._search.merits)

    def advice(self) -> list[Move]:
        """Now and then a mistake comes in front."""
        search, judgement, luck = self._search, self._judgement, self._chance.random()
        order = [search.moves[number] for number in search.ranking()]
        mistakes: list[Move] = []
        if luck < judgement.misjudges:
            mistakes = order[1:4]
        elif order and luck < judgement.misjudges + judgement.slips:
            (index, x, _, _), hold = order[0]
            beside = {(index, x - 1, hold), (index, x + 1, hold)}
            mistakes = [move for move in order if (*move.landing[:2], move.hold) in beside]
        return [self._chance.choice(mistakes), *order] if mistakes else order

    def played(self, move: Move) -> None:
        outcome, self._work = self._search.outcomes[self._search.moves.index(move)], iter(())
        if len(self._root.queue) > PREVIEWS_TO_FORESEE and not outcome.over:
            self._forecast = Search(self._root.after(outcome), self._weights)
            self._work = self._look(self._forecast, self._forecast.root.moves_to_come())

    def _look(self, search: Search, finding: Steps[list[Move]]) -> Iterator[None]:
        nodes, moves = self._nodes, (yield from finding)
        yield from search.run([move for move in moves if self._judgement.holds or not move.hold], nodes)


def _foresaw(forecast: SearchRoot, root: SearchRoot) -> bool:
    same_stack = (forecast.start.bits, forecast.start.held) == (root.start.bits, root.start.held)
    return same_stack and forecast.queue == root.queue[: len(forecast.queue)]
