"""A bot that plays any mode, from what a player can see."""

from collections.abc import Iterable
from random import Random

from ..engine.well import Placement
from ..errors import FangkuaiError
from ..game import Game
from ..schema import decode, invalid, require, whole
from ..steps import Steps, finish
from .advisor import SearchAdvisor
from .aims import Ambition
from .features import NAMES, measure
from .levels import Judgement, skill_named
from .search import NODES

__all__ = ["Bot", "features_of"]

MOST_NODES = 1_000_000


def features_of(game: Game, placement: Placement) -> dict[str, int]:
    """What one of a game's placements would leave behind, by the names in `features.NAMES`."""
    require("game", game, Game, "a Game")
    require("placement", placement, Placement, "one of placements()")
    index, x, y, _spin = placement.landing
    return dict(
        zip(
            NAMES,
            measure(game.state.bits, game.tables, game.tables.orientations[index], x, y)[1],
            strict=True,
        )
    )


class Bot:
    """Searches the queue and the hold. The same position always gets the same answer.

    `nodes` is how many landings it judges beyond those of the piece in play; at 0 it looks no further.
    With `weights`, as `weights.load` returns them, it judges by those and not by the mode's goal.
    With a `level`, from "beginner" to "master", it judges and errs as that opponent in Versus does.
    """

    def __init__(
        self, nodes: int | None = None, weights: tuple[int, ...] | None = None, level: str | None = None
    ) -> None:
        judgement = Judgement(Ambition.SPINS, NODES) if level is None else skill_named(level).judgement
        self.nodes = judgement.nodes if nodes is None else whole("nodes", nodes, 0, MOST_NODES)
        self._judgement = judgement._replace(nodes=self.nodes)
        require("weights", weights, Iterable | None, "numbers, as from weights.load")
        self.weights = None if weights is None else decode(tuple[int, ...], [*weights], "weights")
        if self.weights is not None and len(self.weights) != len(NAMES):
            raise invalid("weights", f"one for each of the {len(NAMES)} features", len(self.weights))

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
        advisor = SearchAdvisor(self._judgement, Random(game.state.bits + game.state.queue), self.weights)
        advisor.consider(game)
        while advisor.think():
            yield
        return game.placement(*advisor.advice()[0])
