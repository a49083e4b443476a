"""Geometry over the occupancy of a board.

A board is one integer. Cell (x, y) is bit `y * stride + x`, and each row ends in a wall bit that stays 0.
"""

from .tables import Bits, Orientation, Tables

NO_SPIN, MINI_SPIN, FULL_SPIN = range(3)
NOT_TURNED, TURNED, LAST_KICK = range(3)
"""How a piece came to be where it is. `LAST_KICK` is a quarter turn by its fifth offset."""


def stack_height(bits: Bits, t: Tables) -> int:
    return (bits.bit_length() + t.stride - 1) // t.stride


def fits(bits: Bits, t: Tables, orientation: Orientation, x: int, y: int) -> bool:
    if x < 0 or y < 0 or x + orientation.width > t.width or y + orientation.height > t.rows:
        return False
    return not (bits >> (y * t.stride + x)) & orientation.mask


def drop(bits: Bits, t: Tables, orientation: Orientation, x: int, y: int) -> int:
    """The row at which an orientation that fits at (x, y) comes to rest."""
    y = min(y, stack_height(bits, t))
    mask, stride = orientation.mask << x, t.stride
    while y > 0 and not (bits >> ((y - 1) * stride)) & mask:
        y -= 1
    return y


def stamp(bits: Bits, t: Tables, orientation: Orientation, x: int, y: int) -> Bits:
    return bits | (orientation.mask << (y * t.stride + x))


def full_rows(bits: Bits, t: Tables) -> Bits:
    """The wall bit of each full row: adding 1 to such a row carries into it."""
    return (bits + t.left) & t.walls


def remove_rows(cells: Bits, t: Tables, full: Bits, cell_size: int) -> Bits:
    """Close up the rows that `full` marks, in a board of `cell_size` bits a cell."""
    while full:
        wall = full.bit_length() - 1
        full ^= (full >> wall) << wall
        top, bottom = (wall + 1) * cell_size, (wall + 1 - t.stride) * cell_size
        cells ^= ((cells >> bottom) ^ (cells >> top)) << bottom
    return cells


def solid(bits: Bits, t: Tables, x: int, y: int) -> bool:
    """Whether a cell is filled, a wall or the floor."""
    return x < 0 or x >= t.width or y < 0 or bool((bits >> (y * t.stride + x)) & 1)


def spin(bits: Bits, t: Tables, orientation: Orientation, x: int, y: int, arrival: int) -> int:
    """The three-corner rule, for an orientation that is not stamped yet."""
    dx, dy = orientation.point_x, orientation.point_y
    if arrival == NOT_TURNED or dx == dy:
        return NO_SPIN
    x += 1 - orientation.box_x
    y += 1 - orientation.box_y
    front = int(solid(bits, t, x + dx + dy, y + dy + dx)) + int(solid(bits, t, x + dx - dy, y + dy - dx))
    back = int(solid(bits, t, x - dx + dy, y - dy + dx)) + int(solid(bits, t, x - dx - dy, y - dy - dx))
    if front + back < 3:
        return NO_SPIN
    return FULL_SPIN if front == 2 or arrival == LAST_KICK else MINI_SPIN


def arrival_by(quarters: int, kick: int) -> int:
    return LAST_KICK if kick == 4 and quarters != 2 else TURNED
