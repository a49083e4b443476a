"""What a landing leaves behind, as numbers. Each is counted over the whole board at once.

The lab compiles these functions, so they keep to the limits that `engine.field` states. A set of rows is
held as their wall bits, as `field.full_rows` gives them.
"""

from ..engine.kernel import field
from ..engine.kernel.tables import Bits, Orientation, Tables

NAMES = (
    # The published players use the first nine, as Scherrer and others define them in JMLR 16 (2015).
    "landing_height",  # Of the middle of the piece, in half rows.
    "eroded_cells",  # Rows cleared, times the piece's cells in them.
    "row_transitions",  # The walls are full, so an empty visible row counts 2.
    "column_transitions",  # The floor is full and the sky empty.
    "holes",  # Empty cells with a full cell anywhere above.
    "wells",  # Each empty cell between two full ones counts 1, plus the empty cells straight below it.
    "hole_depth",  # Full cells in the unbroken run straight above a hole.
    "rows_with_holes",
    "diversity",  # How many of -2, -1, 0, 1 and 2 occur as steps between neighbouring columns.
    # The surface.
    "misfits",  # How many of O, S and Z have no place to lie without making a hole.
    "scarce_fits",  # How many of them have at most one.
    "single_steps",  # Steps of one row between neighbouring columns.
    "has_plateau",  # 1 if three neighbouring columns are level.
    "lowest_column",
    "near_top",  # Cells in or above the top two visible rows, holes included.
    # Pits: columns that are lower than both neighbours.
    "pits_2",  # Those at least 2 deep.
    "pits_3",
    "pit_pairs",  # Pairs of pits that are at least 2 deep.
    "pit_cells_at_walls",
    "pit_cells_beside_holes",  # In rows that have a hole.
    # Digging. A lid is a row with a cell somewhere above a hole. A row is ready if it has no hole, and its
    # empty cells are one run of at most four.
    "highest_hole",  # Its row, from 1.
    "open_holes",  # Those beside a cell that is not covered.
    "gaps_in_lids",
    "lids_with_holes",
    "ready_rows",
    "has_ready_row",
    "has_ready_row_and_hole",
    "ready_top_lids",  # Above the highest hole.
    "top_lids_all_ready",
    "cleared_rows",
)


def measure(bits: Bits, t: Tables, orientation: Orientation, x: int, y: int) -> tuple[Bits, tuple[int, ...]]:
    """The board after an orientation locks at (x, y) and its rows clear, and the features in `NAMES`."""
    stride, cells = t.stride, t.walls - t.left
    piece = orientation.mask << (y * stride + x)
    bits |= piece
    full = field.full_rows(bits, t)
    cleared = eroded = 0
    if full:
        cleared = full.bit_count()
        eroded = cleared * (piece & _cells_of(full, t)).bit_count()
        bits = field.remove_rows(bits, t, full, 1)
    empty, walled = cells ^ bits, bits | t.walls
    left_is_full = (walled << 1) | 1
    skyline = _down(bits, t)
    holes = skyline ^ bits
    first = (
        2 * y + orientation.height - 1,
        eroded,
        ((walled ^ left_is_full) & (cells | t.walls)).bit_count() - 2 * (t.rows - t.height),
        (bits ^ ((bits << stride) | t.row)).bit_count(),
        holes.bit_count(),
        _runs_down(empty & left_is_full & (walled >> 1), empty, stride),
        (_up(holes, bits, t) & bits).bit_count(),
        _rows_of(holes, t).bit_count(),
    )
    return bits, (
        *first,
        *_surface(skyline, t),
        *_pits(skyline, holes, t),
        *_digging(bits, holes, t),
        cleared,
    )


def rate(weights: tuple[int, ...], features: tuple[int, ...]) -> int:
    """The worth of a landing. Higher is better."""
    total = 0
    for number in range(len(features)):
        total += weights[number] * features[number]
    return total


def _surface(skyline: Bits, t: Tables) -> tuple[int, ...]:
    stride = t.stride
    here = skyline ^ ((skyline << stride) | t.row)  # The lowest open cell of each column.
    right = here >> 1
    # A step is marked in its left column, at the lower of its two heights.
    level, up, down = here & right, here & (right >> stride), (here >> stride) & right
    two_up, two_down = here & (right >> (2 * stride)), (here >> (2 * stride)) & right
    for_s, for_z = down | (level & (up >> 1)), up | (down & (level >> 1))
    fits = (level.bit_count(), for_s.bit_count(), for_z.bit_count())
    return (
        _any(level) + _any(up) + _any(down) + _any(two_up) + _any(two_down),
        int(fits[0] == 0) + int(fits[1] == 0) + int(fits[2] == 0),
        int(fits[0] <= 1) + int(fits[1] <= 1) + int(fits[2] <= 1),
        (up | down).bit_count(),
        _any(level & (level >> 1)),
        field.full_rows(skyline, t).bit_count(),
        (skyline >> ((t.height - 2) * stride)).bit_count(),
    )


def _pits(skyline: Bits, holes: Bits, t: Tables) -> tuple[int, ...]:
    walled, floors = skyline | t.walls, (skyline << t.stride) | t.row
    pits = ((walled << 1) | 1) & (walled >> 1) & ~walled
    two_deep = floors & pits & (pits >> t.stride)
    count = two_deep.bit_count()
    return (
        count,
        (two_deep & (pits >> (2 * t.stride))).bit_count(),
        count * (count - 1) // 2,
        (pits & (t.left | (t.walls >> 1))).bit_count(),
        (pits & _cells_of(_rows_of(holes, t), t)).bit_count(),
    )


def _digging(bits: Bits, holes: Bits, t: Tables) -> tuple[int, ...]:
    empty = (t.walls - t.left) ^ bits
    uncovered = empty ^ holes
    later_runs = _drop_leftmost(empty & (((bits | t.walls) << 1) | 1), t)
    long_runs = empty & (empty >> 1) & (empty >> 2) & (empty >> 3) & (empty >> 4)
    ready = t.walls ^ _rows_of(holes | later_runs | long_runs, t)
    lids = _rows_of(_up(holes, bits | holes, t) & bits, t)
    highest = field.stack_height(holes, t)
    top_lids = (lids >> (highest * t.stride)) << (highest * t.stride)
    return (
        highest,
        (holes & ((uncovered << 1) | (uncovered >> 1))).bit_count(),
        (empty & _cells_of(lids, t)).bit_count(),
        (lids & _rows_of(holes, t)).bit_count(),
        ready.bit_count(),
        _any(ready),
        _any(ready) * _any(holes),
        (top_lids & ready).bit_count(),
        _any(holes) - _any(top_lids & ~ready),
    )


def _any(bits: Bits) -> int:
    return 1 if bits else 0


def _rows_of(cells: Bits, t: Tables) -> Bits:
    """Adding a full row carries into the wall bit of each row that is not empty."""
    return (cells + (t.walls - t.left)) & t.walls


def _cells_of(rows: Bits, t: Tables) -> Bits:
    return rows - (rows >> t.width)


def _drop_leftmost(cells: Bits, t: Tables) -> Bits:
    """All but the leftmost cell of each row."""
    return cells & ((cells | t.walls) - t.left)


def _down(cells: Bits, t: Tables) -> Bits:
    """Some cells, and all below them."""
    rows = 1
    while rows < t.rows:
        cells |= cells >> (rows * t.stride)
        rows *= 2
    return cells


def _up(cells: Bits, through: Bits, t: Tables) -> Bits:
    """Some cells, and the unbroken run of `through` straight above each."""
    rows = 1
    while rows < t.rows:
        cells |= (cells << (rows * t.stride)) & through
        through &= through << (rows * t.stride)
        rows *= 2
    return cells


def _runs_down(starts: Bits, through: Bits, stride: int) -> int:
    total = 0
    while starts:
        total += starts.bit_count()
        starts = (starts >> stride) & through
    return total
