"""What can happen to a piece, with no time in it. `Game` adds the clock, and the lab compiles these."""

from . import field, randomizer, scoring
from .state import NO_PIECE, State
from .tables import ALL_CELLS, ANY_CELL, Bits, Tables

MOST_LIFTS = 50
"""Upward kicks for one piece. Without a limit, they could keep it in the air for ever."""


def begin(s: State, t: Tables) -> None:
    """Fill the queue of a new game."""
    for _ in range(t.queue_length):
        randomizer.deal(s, t)


def spawn(s: State, t: Tables) -> None:
    """Bring the next piece. When the queue has run out that is the held one, and after it the game ends."""
    s.can_hold = t.hold
    index = randomizer.deal(s, t)
    if index != NO_PIECE:
        enter(s, t, index)
    elif s.held >= 0:
        enter(s, t, s.held)
        s.held = -1
    else:
        s.over = True


def entry_row(bits: Bits, t: Tables, index: int, x: int) -> int:
    """The row where an orientation starts to play, or -1 if the stack is in its way."""
    orientation = t.orientations[index]
    y = orientation.spawn_y
    if not field.fits(bits, t, orientation, x, y):
        return -1
    return y - 1 if t.spawn_drop and field.fits(bits, t, orientation, x, y - 1) else y


def enter(s: State, t: Tables, index: int) -> None:
    """Put an orientation into play, or end the game if it overlaps the stack."""
    orientation = t.orientations[index]
    s.orientation = index
    s.x = (
        orientation.box_x + randomizer.roll(s, t.width - orientation.box_width + 1)
        if t.spawn_random
        else orientation.spawn_x
    )
    y = entry_row(s.bits, t, index, s.x)
    s.live = y >= 0
    s.over = y < 0
    if s.live:
        s.y = s.lowest = y
        s.arrival = field.NOT_TURNED
        s.touched = False
        s.resets = t.lock_resets
        s.lifts = s.keys = 0
        settle(s, t)


def settle(s: State, t: Tables) -> None:
    """Note where the piece now is: resting or not, and whether it has reached a new lowest row."""
    y = s.y
    if y < s.lowest:
        s.lowest = y
        s.resets = t.lock_resets
    s.resting = y == 0 or bool((s.bits >> ((y - 1) * t.stride + s.x)) & t.orientations[s.orientation].mask)
    if s.resting:
        s.touched = True


def move(s: State, t: Tables, x: int, y: int, arrival: int) -> None:
    """Finish a shift or a turn."""
    s.x, s.y, s.arrival = x, y, arrival
    if s.touched and s.resets > 0 and t.counts_resets:
        s.resets -= 1
    settle(s, t)


def must_lock(s: State) -> bool:
    return s.resting and s.resets == 0


def shift(s: State, t: Tables, dx: int) -> bool:
    if not field.fits(s.bits, t, t.orientations[s.orientation], s.x + dx, s.y):
        return False
    move(s, t, s.x + dx, s.y, field.NOT_TURNED)
    return True


def turn(s: State, t: Tables, quarters: int) -> bool:
    """Turn clockwise by 1, 2 or 3 quarters, with the first kick that fits."""
    orientation = t.orientations[s.orientation]
    turning = orientation.turns[quarters]
    target = t.orientations[turning.target]
    for number in range(len(turning.kicks)):
        kick = turning.kicks[number]
        if field.fits(s.bits, t, target, s.x + kick.dx, s.y + kick.dy):
            if kick.dy > target.box_y - orientation.box_y:
                if s.lifts == MOST_LIFTS:
                    return False
                s.lifts += 1
            s.orientation = turning.target
            move(s, t, s.x + kick.dx, s.y + kick.dy, field.arrival_by(quarters, number))
            return True
    return False


def descend(s: State, t: Tables, most_rows: int, points_a_row: int) -> int:
    """Move down until the piece rests or has gone `most_rows`. Returns the rows gone."""
    if s.resting:
        return 0
    rows = (
        1
        if most_rows == 1
        else min(most_rows, s.y - field.drop(s.bits, t, t.orientations[s.orientation], s.x, s.y))
    )
    s.y -= rows
    s.score += rows * points_a_row
    s.arrival = field.NOT_TURNED
    settle(s, t)
    return rows


def land(s: State, t: Tables, index: int, x: int, y: int) -> int:
    """Go straight to a landing, which scores as a hard drop. Returns the rows gone."""
    rows = max(0, s.y - t.orientations[s.orientation].box_y - (y - t.orientations[index].box_y))
    s.score += rows * t.hard_drop_score
    s.orientation, s.x, s.y = index, x, y
    return rows


def hold(s: State, t: Tables) -> bool:
    if not s.can_hold or (s.held < 0 and randomizer.coming(s, 0) == NO_PIECE):
        return False
    incoming = s.held if s.held >= 0 else randomizer.deal(s, t)
    s.held = t.first_orientation[t.orientations[s.orientation].kind]
    s.can_hold = False
    enter(s, t, incoming)
    return True


def spin(s: State, t: Tables) -> int:
    return field.spin(s.bits, t, t.orientations[s.orientation], s.x, s.y, s.arrival)


def locks_out(t: Tables, index: int, y: int, lines: int) -> bool:
    """Whether locking an orientation at this row, with so many rows cleared, ends the game."""
    if lines and t.clear_saves:
        return False
    if t.lock_out == ALL_CELLS:
        return y >= t.height
    return t.lock_out == ANY_CELL and y + t.orientations[index].height > t.height


def lock(s: State, t: Tables, spun: int) -> tuple[Bits, int, int, bool]:
    """Lock the piece where it is, and clear and score its rows.

    Returns the wall bits of those rows, the points, the attack, and whether it was back-to-back.
    """
    bits = field.stamp(s.bits, t, t.orientations[s.orientation], s.x, s.y)
    full = field.full_rows(bits, t)
    lines = full.bit_count()
    s.bits = field.remove_rows(bits, t, full, 1) if lines else bits
    s.live = False
    s.pieces += 1
    s.lines += lines
    s.combo, s.chain, chained = scoring.streaks(t, lines, spun, s.combo, s.chain)
    points = attack = 0
    if lines or spun:
        perfect = not s.bits
        next_level = scoring.level_at(t, s.start_level, s.lines, s.score)
        points = scoring.points(t, lines, spun, s.combo, chained, perfect, s.level, next_level)
        attack = scoring.attack(t, lines, spun, s.combo, chained, perfect)
        s.score += points
        s.attack += attack
        s.level = scoring.level_at(t, s.start_level, s.lines, s.score)
    s.over = locks_out(t, s.orientation, s.y, lines)
    return full, points, attack, chained
