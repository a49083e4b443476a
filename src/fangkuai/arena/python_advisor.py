"""A bot from a Python file. In a process of its own, it can neither stall nor crash the game."""

from ..bot.advisor import ForfeitError
from ..bot.search import Move
from ..errors import FangkuaiError
from ..formats.inputs import StoredSetup
from ..game import Game
from ..schema import decode, encode
from ..steps import Steps
from .outside import OutsideAdvisor, Patience
from .program import Program


class PythonAdvisor(OutsideAdvisor):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._known: object = None
        self._greeting("ready")

    def _consider(self, game: Game, microseconds: int) -> Steps[list[Move]]:
        if (game.rules, game.setup) != self._known:
            self._known = game.rules, game.setup
            self.program.send("setup", setup=encode(StoredSetup.of(game.rules, game.setup)))
        self.program.send("position", position=encode(game.position))
        self._owed += 1
        answer = yield from self._answer("move", Patience())
        try:
            *landing, hold = decode(tuple[int, int, int, int, bool], answer.get("move"))
            return [Move(game.placement(tuple(landing), bool(hold)).landing, bool(hold))]
        except FangkuaiError:
            raise ForfeitError("its move was not one of game.placements(hold=True)") from None
