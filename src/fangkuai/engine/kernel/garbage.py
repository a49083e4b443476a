"""Grey rows: attacks that wait, are cancelled and rise; rubble; and the rising floor."""

from . import field, randomizer
from .state import State
from .tables import Bits, Tables

MOST_GARBAGE = 200
"""Waiting rows beyond this many could never rise before the game ended."""
ROW_BITS, ATTACK_BITS = 8, 14
"""An attack in `State.waiting` is its rows, and above those the column of their hole."""
ROW_MASK, ATTACK_MASK = (1 << ROW_BITS) - 1, (1 << ATTACK_BITS) - 1


def incoming(s: State) -> int:
    rows, waiting = 0, s.waiting
    while waiting:
        rows += int(waiting & ROW_MASK)
        waiting >>= ATTACK_BITS
    return rows


def receive(s: State, t: Tables, rows: int) -> None:
    """Put an attack behind those that wait. Its rows share one hole."""
    if incoming(s) < MOST_GARBAGE:
        attack = min(rows, MOST_GARBAGE) | (pick_column(s, t.width) << ROW_BITS)
        ahead = (s.waiting.bit_length() + ATTACK_BITS - 1) // ATTACK_BITS
        s.waiting |= widened(t, attack) << (ahead * ATTACK_BITS)


def take(s: State, most: int) -> tuple[int, int]:
    """Remove up to `most` rows of the oldest attack. Returns how many, and their hole."""
    attack = int(s.waiting & ATTACK_MASK)
    rows = attack & ROW_MASK
    s.waiting = s.waiting - most if most < rows else s.waiting >> ATTACK_BITS
    return min(rows, most), attack >> ROW_BITS


def cancel(s: State, attack: int) -> int:
    """Set an attack against the waiting rows. Returns what is left of it."""
    while attack and s.waiting:
        attack -= take(s, attack)[0]
    return attack


def raise_waiting(s: State, t: Tables) -> int:
    """Returns how many rows rose."""
    risen = 0
    while s.waiting and risen < t.garbage_cap:
        rows, hole = take(s, t.garbage_cap - risen)
        for _ in range(rows):
            push(s, t, t.row ^ (1 << hole))
        risen += rows
    return risen


def dig(s: State, t: Tables, full: Bits) -> int:
    """Count the rubble among the cleared rows that `full` marks."""
    rows = full.bit_count() - (full >> (s.rubble * t.stride)).bit_count()
    s.rubble -= rows
    s.dug += rows
    return rows


def add_rubble(s: State, t: Tables) -> int:
    """Raise as much rubble as may show. Returns how many rows."""
    rows = max(0, min(t.rubble_shown, t.rubble - s.dug) - s.rubble)
    for _ in range(rows):
        # No hole lies straight below the last, so that each row takes some digging.
        s.last_hole = (s.last_hole + 1 + pick_column(s, t.width - int(s.last_hole >= 0))) % t.width
        push(s, t, t.row ^ (1 << s.last_hole))
    s.rubble += rows
    return rows


def raise_floor(s: State, t: Tables) -> None:
    """Push up one chequered row, and with it any piece that is in its way."""
    s.rises += 1
    row = widened(t, 0)
    for x in range(s.rises % 2, t.width, 2):
        row |= 1 << x
    push(s, t, row)
    piece = t.orientations[s.orientation]
    if s.live and not field.fits(s.bits, t, piece, s.x, s.y):
        s.y += 1
        s.lowest += 1
        s.over = s.over or not field.fits(s.bits, t, piece, s.x, s.y)


def push(s: State, t: Tables, row: Bits) -> None:
    """Add a row at the bottom. A cell that goes through the ceiling ends the game."""
    s.bits = (s.bits << t.stride) | row
    if field.stack_height(s.bits, t) > t.rows:
        s.over = True
        s.bits &= t.walls - t.left


def pick_column(s: State, count: int) -> int:
    s.garbage_stream = randomizer.step(s.garbage_stream)
    return randomizer.below(s.garbage_stream, count)


def widened(t: Tables, number: int) -> Bits:
    """Compiled, a plain number has only 64 bits."""
    return (t.row ^ t.row) | number
