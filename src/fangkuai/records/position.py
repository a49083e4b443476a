"""The state of a game at one instant, as it is saved."""

from dataclasses import dataclass
from typing import Annotated

from ..engine import field, randomizer
from ..engine.board import Board
from ..engine.clock import Clock, timing
from ..engine.errors import FangkuaiError
from ..engine.game import MOST_GARBAGE, Game
from ..engine.handling import SHIFTS, Handling
from ..engine.schema import Between
from ..engine.state import FORM_BITS, FORM_MASK, State
from ..engine.tables import NEVER, Bits
from ..engine.well import LONGEST_QUEUE

Waiting = tuple[Annotated[int, Between(1, MOST_GARBAGE)], Annotated[int, Between(0, 39)]]


@dataclass(frozen=True)
class Position:
    state: State
    clock: Clock
    paint: Bits
    waiting: Annotated[tuple[Waiting, ...], Between(0, MOST_GARBAGE)]
    handling: Handling

    @classmethod
    def of(cls, game: Game) -> "Position":
        return cls(game.state, game.clock, game.paint, game.waiting, game.handling)

    def restore(self, game: Game) -> None:
        """Put a new game into this position, or refuse one that no play could have reached."""
        game.state, game.clock, game.paint, game.waiting = self.state, self.clock, self.paint, self.waiting
        game.timing = timing(game.rules, self.handling)
        checks = {"board": _board, "queue": _queue, "piece": _piece, "level": _level, "clock": _clock}
        for part, is_sound in checks.items():
            if not is_sound(game):
                raise FangkuaiError(f"position: its {part} is impossible under its rules")


def _board(game: Game) -> bool:
    s, t = game.state, game.tables
    return (
        game.paint.bit_length() <= 8 * t.rows * t.stride
        and Board(t.width, t.height, game.paint).bits == s.bits
        and not s.bits & t.walls
        and all(letter.isalpha() for _, _, letter in game.board.cells())
        and all(hole < t.width for _, hole in game.waiting)
    )


def _queue(game: Game) -> bool:
    s, t = game.state, game.tables
    if not 0 <= s.script < 1 << FORM_BITS * LONGEST_QUEUE:
        return False
    script = (s.script >> at & FORM_MASK for at in range(0, s.script.bit_length(), FORM_BITS))
    return (
        all(0 < stream < randomizer.MODULUS for stream in (s.piece_stream, s.garbage_stream))
        and s.bag < 1 << len(t.deck)
        and s.held < len(t.forms)
        and s.queue < 1 << FORM_BITS * t.queue_length
        and all(randomizer.coming(s, place) < len(t.forms) for place in range(t.queue_length))
        and all(0 < kind <= len(t.letters) for kind in script)
    )


def _piece(game: Game) -> bool:
    s, t = game.state, game.tables
    if not 0 <= s.form < len(t.forms):
        return False
    form = t.forms[s.form]
    return not s.live or (
        not s.over
        and field.fits(s.bits, t, form, s.x, s.y)
        and s.resting != field.fits(s.bits, t, form, s.x, s.y - 1)
        and 0 <= s.resets <= t.lock_resets
    )


def _level(game: Game) -> bool:
    s, t = game.state, game.tables
    return t.first_level <= s.start_level <= s.level <= t.last_level and 0 <= s.rubble <= game.rules.rubble


def _clock(game: Game) -> bool:
    s, c = game.state, game.clock
    return (
        c.now <= c.next_due()
        and c.now < NEVER
        and (c.next_due() == NEVER or not s.over)
        and (c.spawn_at == NEVER) == (s.live or s.over)
        and (s.live or c.fall_at == c.lock_at == NEVER)
        and (c.rise_at == NEVER or game.rules.rise_seconds > 0)
        and (
            c.direction in map(SHIFTS.get, c.down)
            or (c.shift_at == NEVER and not (c.shift_waits or c.direction))
        )
    )
