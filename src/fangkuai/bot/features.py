"""What a landing leaves behind, as numbers. Each is counted over the whole board at once.

The lab compiles these functions, so they keep to the limits that `engine.field` states.
"""

from ..engine import field
from ..engine.tables import Bits, Form, Tables

NAMES = (
    "landing_height",  # Of the middle of the piece, in half rows.
    "eroded_cells",  # Rows cleared, times the piece's cells in them.
    "row_transitions",  # The walls are full, so an empty visible row counts 2.
    "column_transitions",  # The floor is full and the sky empty.
    "holes",  # Empty cells with a full cell anywhere above.
    "wells",  # Each empty cell between two full ones counts 1, plus the empty cells straight below it.
    "hole_depth",  # Full cells in the unbroken run straight above a hole.
    "rows_with_holes",
    "diversity",  # How many of -2, -1, 0, 1 and 2 occur as steps between neighbouring columns.
)


def measure(bits: Bits, t: Tables, form: Form, x: int, y: int) -> tuple[Bits, tuple[int, ...]]:
    """The board after a form locks at (x, y) and its rows clear, and the features in `NAMES`."""
    stride, cells = t.stride, t.walls - t.left
    piece = form.mask << y * stride + x
    bits |= piece
    eroded = 0
    if full := field.full_rows(bits, t):
        eroded = full.bit_count() * (piece & full - (full >> t.width)).bit_count()
        bits = field.remove_rows(bits, t, full, 1)
    empty = cells ^ bits
    walled = bits | t.walls
    left_is_full = walled << 1 | 1
    skyline = _filled_in(bits, stride)
    holes = skyline ^ bits
    return bits, (
        2 * y + form.height - 1,
        eroded,
        ((walled ^ left_is_full) & (cells | t.walls)).bit_count() - 2 * (t.rows - t.height),
        (bits ^ (bits << stride | t.row)).bit_count(),
        holes.bit_count(),
        _runs_down(empty & left_is_full & walled >> 1, empty, stride),
        _runs_up(holes << stride & bits, bits, stride),
        (holes + cells & t.walls).bit_count(),
        _diversity(skyline ^ (skyline << stride | t.row), stride),
    )


def rate(weights: tuple[int, ...], features: tuple[int, ...]) -> int:
    """The worth of a landing. Higher is better."""
    total = 0
    for number in range(len(features)):
        total += weights[number] * features[number]
    return total


def _filled_in(bits: Bits, stride: int) -> Bits:
    """Each column filled from the floor to its highest cell."""
    while below := bits >> stride:
        bits |= below
        stride *= 2
    return bits


def _runs_down(starts: Bits, through: Bits, stride: int) -> int:
    total = 0
    while starts:
        total += starts.bit_count()
        starts = starts >> stride & through
    return total


def _runs_up(starts: Bits, through: Bits, stride: int) -> int:
    total = 0
    while starts:
        total += starts.bit_count()
        starts = starts << stride & through
    return total


def _diversity(surface: Bits, stride: int) -> int:
    """`surface` has the lowest open cell of each column."""
    right = surface >> 1
    return (
        int(bool(surface & right))
        + int(bool(surface & right >> stride))
        + int(bool(surface >> stride & right))
        + int(bool(surface & right >> 2 * stride))
        + int(bool(surface >> 2 * stride & right))
    )
