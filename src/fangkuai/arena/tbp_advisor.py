"""Another program's bot, over the Tetris Bot Protocol."""

import time
from contextlib import suppress
from typing import Any, NamedTuple

from ..bot.advisor import ForfeitError
from ..bot.search import Move
from ..engine.kernel.tables import NEVER
from ..engine.well import Placement
from ..errors import FangkuaiError
from ..formats.centres import NORTH
from ..game import Game
from ..modes import Rules
from ..steps import Steps
from . import tbp
from .outside import OutsideAdvisor, Patience
from .program import Program

USUAL_CPU_SECONDS, LONGEST_LOOK_SECONDS = 0.1, 0.15
"""For a piece: in a duel, and in a live game, before its first key."""
IDLE_SECONDS, CLOCK_POLL_SECONDS = 0.06, 0.002
MOST_MOVES = 100


class Belief(NamedTuple):
    """What the bot takes the position to be."""

    bits: int
    held: str | None
    combo: int
    chain: bool
    queue: tuple[str, ...]

    @classmethod
    def of(cls, game: Game) -> "Belief":
        s = game.state
        return cls(
            s.bits, game.held, s.combo, s.chain, (*([game.piece.kind] if game.piece else []), *game.next)
        )


class TbpAdvisor(OutsideAdvisor):
    def __init__(self, program: Program, rules: Rules) -> None:
        super().__init__(program)
        self._belief: Belief | None = None
        self._allowed = 0.0
        """The CPU time at which its thinking must next end."""
        self._greeting("info")
        program.send("rules", randomizer="seven_bag" if _has_bag(rules) else "unknown")
        self._greeting("ready")

    def choose(self, game: Game, cpu_seconds: float | None) -> Placement:
        """It runs only in its own turn. What it takes too much for one piece comes off the next."""
        program, budget = self.program, cpu_seconds or USUAL_CPU_SECONDS
        self._tell_position(game)
        used, changed_at = program.cpu_seconds, time.monotonic()
        self._allowed = min(self._allowed or used, used + budget) + budget
        while used < self._allowed and time.monotonic() < changed_at + IDLE_SECONDS:
            program.hold(False)
            time.sleep(CLOCK_POLL_SECONDS)
            if (now_used := program.cpu_seconds) > used:
                used, changed_at = now_used, time.monotonic()
        placement = super().choose(game, cpu_seconds)
        program.hold(True)
        return placement

    def played(self, move: Move) -> None:
        game = self._game
        placement, seen = game.placement(*move), Belief.of(game).queue
        self.program.send("play", move=tbp.write_move(placement))
        used = 1 + (move.hold and game.held is None)
        game.state.waiting = 0  # It knows nothing of garbage.
        game.place(placement)
        self._belief = Belief.of(game)._replace(queue=seen[used:])

    def _consider(self, game: Game, microseconds: int) -> Steps[list[Move]]:
        self._tell_position(game)
        asks_at = time.monotonic() + (
            0 if microseconds == NEVER else min(LONGEST_LOOK_SECONDS, microseconds / 1e6)
        )
        while time.monotonic() < asks_at:
            self.program.hold(False)
            time.sleep(CLOCK_POLL_SECONDS / 4)
            yield
        self._game, patience = game, Patience()
        offered: object = []
        while offered == []:  # A bot that has only just started may have no move yet.
            if patience.has_run_out():
                raise ForfeitError("it had no move")
            self.program.send("suggest")
            self._owed += 1
            offered = (yield from self._answer("suggestion", patience)).get("moves")
        return _legal(game, offered)

    def _tell_position(self, game: Game) -> None:
        """Only the new pieces, so that it keeps its tree, unless something else has happened."""
        belief, truth = self._belief, Belief.of(game)
        if belief and belief == truth._replace(queue=truth.queue[: len(belief.queue)]):
            for piece in truth.queue[len(belief.queue) :]:
                self.program.send("new_piece", piece=piece)
        else:
            if belief:
                self.program.send("stop")
            if not tbp.can_play(game.rules):  # A room's host may choose any.
                raise ForfeitError(tbp.NEEDS)
            self.program.send(
                "start",
                hold=truth.held,
                queue=truth.queue,
                combo=truth.combo + 1,
                back_to_back=truth.chain,
                board=tbp.write_board(game.board),
                **(
                    {"randomizer": {"type": "seven_bag", "bag_state": _left_in_bag(game)}}
                    if _has_bag(game.rules)
                    else {}
                ),
            )
        self._belief = truth


def _legal(game: Game, offered: Any) -> list[Move]:
    """By their cells, since a bot's word for a spin is not to be relied on."""
    if not isinstance(offered, list):
        raise ForfeitError("its suggestion had no list of moves")
    by_cells = {(each.piece.kind, *sorted(each.cells)): each for each in reversed(game.placements(hold=True))}
    legal = []
    for move in offered[:MOST_MOVES]:
        with suppress(FangkuaiError, KeyError, TypeError):
            kind, cells = tbp.read_move(move)
            legal.append(Move((found := by_cells[kind, *cells]).landing, found.hold))
    if not legal:
        raise ForfeitError(f"its move was illegal: {str(offered[0])[:120]}")
    return legal


def _has_bag(rules: Rules) -> bool:
    return rules.randomizer == "bag" and len(rules.tables.deck) == len(NORTH)


def _left_in_bag(game: Game) -> list[str]:
    """After the last preview. A player who counts knows as much."""
    t = game.tables
    left = {t.letters[kind] for card, kind in enumerate(t.deck) if (game.state.bag >> card) & 1}
    return sorted(left or t.letters)
