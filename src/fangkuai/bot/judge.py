"""What a stack is worth to a style of play.

Tuning compiles these functions, so they keep to the limits that `engine.field` states.
"""

from dataclasses import dataclass

from ..engine.kernel import field
from ..engine.kernel.tables import Bits, Tables


@dataclass(frozen=True, slots=True)
class Priorities:
    """What each thing adds to the worth of a plan. A row of attack is the yardstick, at about 400."""

    # Of a landing.
    prize: int = 0
    """Each row of attack, or each quarter of what a four-line clear scores above four singles."""
    landing: int = 0
    """Each half row of its height."""
    clear: int = 0
    """A clear that is neither four rows nor a spin."""
    line: int = 0
    """Each row of such a clear."""
    mini: int = 0
    """Added if it is a mini spin."""
    rubble: int = 0
    wasted_spinner: int = 0
    """A piece that could spin, spent without a full spin that clears."""
    haste: int = 0
    """Hundredths of a plan's worth that it keeps at each step, so that sooner is better."""
    # Of what is left in hand.
    chain: int = 0
    held_spinner: int = 0
    held_bar: int = 0
    # Of the stack.
    top: int = 0
    high: int = 0
    """The square of the rows above a third of the ceiling."""
    perilous: int = 0
    """The square of the rows above two thirds of it."""
    row_edges: int = 0
    roofs: int = 0
    holes: int = 0
    open_holes: int = 0
    """Holes that a piece could slide into."""
    holed_rows: int = 0
    cover: int = 0
    """Cells above any hole."""
    first_cover: int = 0
    """Cells above the highest hole."""
    steps: int = 0
    """Rows of difference between neighbouring columns, the well aside."""
    cliffs: int = 0
    """Those beyond the first of each step."""
    walls: int = 0
    """Those beyond the second."""
    pits: int = 0
    """Cells of one-wide pits beyond the first of each, the well aside."""
    shafts: int = 0
    """Those beyond the second."""
    flats: int = 0
    """Pairs of level neighbours."""
    ready: int = 0
    """Rows that lack only the well, up to four."""
    well_at_wall: int = 0
    well_by_wall: int = 0
    # Of a place for a T-spin double.
    notch: int = 0
    """Its floor, with no roof yet."""
    slot: int = 0
    slot_single: int = 0
    slot_double: int = 0
    slot_missing: int = 0
    """Each cell that its two rows still lack."""
    next_notch: int = 0
    """Another floor, once the spin is made."""
    slot_wait: int = 0
    """Each piece that comes before the next T."""


def skyline(bits: Bits, stride: int) -> Bits:
    """Each column filled from the floor to its highest cell."""
    below = bits >> stride
    while below:
        bits |= below
        stride *= 2
        below = bits >> stride
    return bits


def worth(bits: Bits, t: Tables, w: Priorities, ceiling: int, wait: int) -> int:
    """`ceiling` is the height that ends the game, and `wait` the pieces before one that spins, or -1."""
    stride = t.stride
    top = min(field.stack_height(bits, t), t.rows - 1)
    total = w.top * top
    if 3 * top > ceiling:
        total += w.high * (3 * top - ceiling) ** 2 // 9
        if 3 * top > 2 * ceiling:
            total += w.perilous * (3 * top - 2 * ceiling) ** 2 // 9
    walls = t.walls >> ((t.rows - top - 1) * stride)
    cells = walls - (walls >> t.width)
    solid = skyline(bits, stride)
    notches = _notches(bits, solid, cells, stride) if wait >= 0 else bits ^ bits
    if notches:
        sky = cells ^ solid
        slots = notches & (((bits >> (stride - 1)) & (sky >> 1)) | ((bits >> (stride + 1)) & (sky << 1)))
        if slots:
            gain, bits = _spin_into(slots ^ (slots & (slots - 1)), bits, solid, t, w)
            solid = skyline(bits, stride)
            total += gain + w.slot_wait * wait + (w.next_notch if _notches(bits, solid, cells, stride) else 0)
        elif field.full_rows(bits | (notches >> stride), t):
            total += w.notch
    if solid != bits:
        total += _worth_of_holes(bits, solid, walls, cells, t, w)
    return total + _worth_of_surface(bits, solid, walls, cells, t, w)


def _notches(bits: Bits, solid: Bits, cells: Bits, stride: int) -> Bits:
    """Where the middle of a T that points down would lie, with its point in a gap that is open to the sky."""
    empty = cells ^ bits
    return (((cells ^ solid) & (bits << 1) & (bits >> 1)) << stride) & (empty << 1) & (empty >> 1)


def _spin_into(middle: Bits, bits: Bits, solid: Bits, t: Tables, w: Priorities) -> tuple[int, Bits]:
    """The worth of a slot, and the stack to judge: as a double leaves it, or with the roof propped up."""
    arms = (middle << 1) | (middle >> 1)
    spun = bits | middle | arms | (middle >> t.stride)
    full = field.full_rows(spun, t)
    if full.bit_count() == 2:
        return w.slot_double, field.remove_rows(spun, t, full, 1)
    rows = ((t.row << t.stride) | t.row) << (((middle.bit_length() - 1) // t.stride - 1) * t.stride)
    return (w.slot_single if full else w.slot) + w.slot_missing * (rows & ~spun).bit_count(), bits | (
        arms & solid
    )


def _worth_of_holes(bits: Bits, solid: Bits, walls: Bits, cells: Bits, t: Tables, w: Priorities) -> int:
    stride = t.stride
    holes, sky = solid ^ bits, cells ^ solid
    above = (holes << stride) & solid
    roofs = above & bits
    reach = stride
    while reach < solid.bit_length():
        above |= (above & (solid >> reach)) << reach
        reach *= 2
    highest = holes.bit_length() - 1
    return (
        w.holes * holes.bit_count()
        + w.roofs * roofs.bit_count()
        + w.open_holes * (holes & (((sky << 1) & (sky << 2)) | ((sky >> 1) & (sky >> 2)))).bit_count()
        + w.holed_rows * ((holes + cells) & walls).bit_count()
        + w.cover * (above & bits).bit_count()
        + w.first_cover * ((bits >> highest) & t.left).bit_count()
    )


def _worth_of_surface(bits: Bits, solid: Bits, walls: Bits, cells: Bits, t: Tables, w: Priorities) -> int:
    stride = t.stride
    walled = bits | walls
    total = w.row_edges * ((walled ^ (walled >> 1)).bit_count() - 2 * walls.bit_count())
    sky = cells ^ solid
    if not sky:
        return total
    # The lowest column is the well. It is judged apart, and then counts as level with its lower neighbour.
    x = ((sky ^ (sky - 1)).bit_length() - 1) % stride
    walled = solid | walls
    pits = sky & ((walled << 1) | 1) & (walled >> 1)
    well = pits & (t.left << x)
    if well:
        total += w.ready * min(4, field.full_rows(bits | well, t).bit_count())
        from_wall = min(x, t.width - 1 - x)
        total += w.well_at_wall if from_wall == 0 else w.well_by_wall if from_wall == 1 else 0
        solid |= well
        pits ^= well
    pits &= pits >> stride
    if pits:
        total += w.pits * pits.bit_count() + w.shafts * (pits & (pits >> stride)).bit_count()
    steps = (solid ^ (solid >> 1)) & cells & (cells >> 1)
    cliffs = steps & (steps >> stride)
    surface = solid ^ ((solid << stride) | t.row)
    return (
        total
        + w.steps * steps.bit_count()
        + w.cliffs * cliffs.bit_count()
        + w.walls * (cliffs & (cliffs >> stride)).bit_count()
        + w.flats * (surface & (surface >> 1)).bit_count()
    )
