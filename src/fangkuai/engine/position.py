"""The state of a game at one instant, as it is saved."""

from dataclasses import dataclass

from ..errors import FangkuaiError
from .board import Board
from .clock import Clock
from .handling import SHIFTS, Handling
from .kernel import field, garbage, randomizer
from .kernel.state import NO_PIECE, ORIENTATION_BITS, ORIENTATION_MASK, State
from .kernel.tables import NEVER, Bits, Tables
from .physics import Physics
from .start import LONGEST_QUEUE


@dataclass(frozen=True)
class Position:
    """With its setup and its log, this is a whole game."""

    state: State
    clock: Clock
    colors: Bits
    handling: Handling

    def check(self, physics: Physics, t: Tables) -> None:
        """Raises if no play could have led here."""
        s = self.state
        parts = {
            "board": _board(s, t, self.colors),
            "garbage": _garbage(s, t),
            "queue": _queue(s, t),
            "piece": _piece(s, t),
            "level": t.first_level <= s.start_level <= s.level <= t.last_level,
            "clock": _clock(s, self.clock, physics),
        }
        for part, is_sound in parts.items():
            if not is_sound:
                raise FangkuaiError(f"position: its {part} is impossible under its rules")


def _board(s: State, t: Tables, colors: Bits) -> bool:
    board = Board(t.width, t.height, colors)
    return (
        colors.bit_length() <= 8 * t.rows * t.stride
        and board.bits == s.bits
        and not s.bits & t.walls
        and all(letter.isalpha() for _, _, letter in board.cells())
    )


def _garbage(s: State, t: Tables) -> bool:
    left = s.copy()
    for _ in range(garbage.MOST_GARBAGE):
        if left.waiting:
            rows, hole = garbage.take(left, garbage.ROW_MASK)
            if not (0 < rows <= garbage.MOST_GARBAGE and hole < t.width):
                return False
    return not left.waiting and 0 <= s.rubble <= t.rubble


def _queue(s: State, t: Tables) -> bool:
    if not 0 <= s.script < 1 << (ORIENTATION_BITS * LONGEST_QUEUE):
        return False
    script = ((s.script >> at) & ORIENTATION_MASK for at in range(0, s.script.bit_length(), ORIENTATION_BITS))
    coming = (randomizer.coming(s, place) for place in range(t.queue_length))
    return (
        all(0 < stream < randomizer.MODULUS for stream in (s.piece_stream, s.garbage_stream))
        and s.bag < 1 << len(t.deck)
        and s.held < len(t.orientations)
        and s.queue < 1 << (ORIENTATION_BITS * t.queue_length)
        and all(index < len(t.orientations) or (index == NO_PIECE and s.runs_out) for index in coming)
        and all(0 < kind <= len(t.letters) for kind in script)
    )


def _piece(s: State, t: Tables) -> bool:
    if not 0 <= s.orientation < len(t.orientations):
        return False
    orientation = t.orientations[s.orientation]
    return not s.live or (
        not s.over
        and field.fits(s.bits, t, orientation, s.x, s.y)
        and s.resting != field.fits(s.bits, t, orientation, s.x, s.y - 1)
        and 0 <= s.resets <= t.lock_resets
    )


def _clock(s: State, c: Clock, physics: Physics) -> bool:
    return (
        c.now <= c.next_due()
        and c.now < NEVER
        and (c.next_due() == NEVER or not s.over)
        and (c.spawn_at == NEVER) == (s.live or s.over)
        and (s.live or c.fall_at == c.lock_at == NEVER)
        and (c.rise_at == NEVER or physics.rise_seconds > 0)
        and (
            c.direction in map(SHIFTS.get, c.down)
            or (c.shift_at == NEVER and not (c.shift_waits or c.direction))
        )
    )
