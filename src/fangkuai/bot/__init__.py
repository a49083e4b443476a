"""A bot that plays any mode, from what a player can see."""

from collections.abc import Iterable

from ..engine.errors import FangkuaiError
from ..engine.game import Game
from ..engine.schema import decode, refuse, require, whole
from ..engine.well import Placement
from ..steps import Steps, finish
from .aims import aims_for
from .features import NAMES
from .search import Move, Search, Sight

__all__ = ["Bot"]

NODES = 7_500
MOST_NODES = 1_000_000


class Bot:
    """Searches the queue and the hold. The same position always gets the same answer.

    `nodes` is how many landings it judges beyond those of the piece in play; at 0 it looks no further.
    With `weights`, as `weights.load` returns them, it judges by those and not by the mode's goal.
    """

    def __init__(self, nodes: int = NODES, weights: tuple[int, ...] | None = None) -> None:
        self.nodes = whole("nodes", nodes, 0, MOST_NODES)
        require("weights", weights, Iterable | None, "numbers, as from weights.load")
        self.weights = None if weights is None else decode(tuple[int, ...], [*weights], "weights")
        if self.weights is not None and len(self.weights) != len(NAMES):
            raise refuse("weights", f"one for each of the {len(NAMES)} features", len(self.weights))

    def choose(self, game: Game) -> Placement:
        """The best of `game.placements(hold=True)`. Raises `FangkuaiError` if no piece is in play."""
        return finish(self.think(game))

    def think(self, game: Game) -> Steps[Placement]:
        """`choose` in slices of a fraction of a millisecond. The game may go on meanwhile."""
        require("game", game, Game, "a Game")
        if not game.state.live:
            raise FangkuaiError("the bot has nothing to place: no piece is in play")
        return self._think(game.copy())

    def _think(self, game: Game) -> Steps[Placement]:
        sight = Sight.of(game, aims_for(game))
        yield
        placements = game.placements(hold=len(sight.choices(sight.start)) > 1)
        yield
        search = Search(sight, self.weights)
        yield from search.run([Move(each.landing, each.hold) for each in placements], self.nodes)
        return placements[search.ranking()[0]]
