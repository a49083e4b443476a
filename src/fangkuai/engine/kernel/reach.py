"""Every landing of a piece, by flood fill: one mask holds all the positions of an orientation at once."""

from . import field, moves
from .state import State
from .tables import Bits, Orientation, Tables

Landing = tuple[int, int, int, int]
"""An orientation, x, y and spin."""
Masks = list[Bits]
"""Positions, for each orientation of one kind."""
ANY_NUMBER = 1_000_000


def landings(s: State, t: Tables) -> list[Landing]:
    """Where keys can land the piece in play before its lock resets run out, if gravity waits."""
    return search(s.bits, t, s.orientation, s.x, s.y, s.arrival, s.touched, s.lowest, s.resets)


def landings_on_entry(bits: Bits, t: Tables, index: int) -> list[Landing]:
    """The same for a piece that is yet to come. There are none if the stack is in its way."""
    x = t.orientations[index].spawn_x
    y = moves.entry_row(bits, t, index, x)
    if y < 0:
        return [(0, 0, 0, 0) for _ in range(0)]  # Numba cannot tell the type of a plain [].
    return search(bits, t, index, x, y, field.NOT_TURNED, False, y, t.lock_resets)


def search(
    bits: Bits, t: Tables, index: int, x: int, y: int, arrival: int, touched: bool, lowest: int, resets: int
) -> list[Landing]:
    piece = t.orientations[index]
    first = t.first_orientation[piece.kind]
    count = t.first_orientation[piece.kind + 1] - first
    free = [free_positions(bits, t.orientations[first + n]) for n in range(count)]
    nowhere = [bits ^ bits for _ in range(count)]
    here = nowhere.copy()
    here[piece.turn] = (t.row & 1) << (y * t.stride + x)

    # High above the stack a piece can take any column and orientation for nothing.
    top = field.stack_height(bits, t)
    box_y = min(y - piece.box_y, top + t.longest_kick, t.rows - piece.box_height)
    start = here
    if box_y > top and not touched:
        start = [
            (t.row << ((box_y + t.orientations[first + n].box_y) * t.stride)) & free[n] for n in range(count)
        ]

    turned, kicked = nowhere.copy(), nowhere.copy()
    reached, moves_made = flood(start, free, t, first, 0, ANY_NUMBER, turned, kicked)
    if t.counts_resets and moves_made > resets:
        turned, kicked = nowhere.copy(), nowhere.copy()
        reached = flood_row_by_row(here, free, t, first, touched, lowest, resets, turned, kicked)
    if arrival != field.NOT_TURNED:
        turned[piece.turn] |= here[piece.turn]
    if arrival == field.LAST_KICK:
        kicked[piece.turn] |= here[piece.turn]
    resting = [reached[n] & ~(free[n] << t.stride) for n in range(count)]
    return listed(bits, t, first, resting, turned, kicked)


def free_positions(bits: Bits, orientation: Orientation) -> Bits:
    blocked = bits >> orientation.offsets[0]
    for number in range(1, len(orientation.offsets)):
        blocked |= bits >> orientation.offsets[number]
    return orientation.room & ~blocked


def fall(positions: Bits, free: Bits, stride: int) -> Bits:
    """Add all that lies straight below, doubling the distance at each step."""
    while True:
        grown = positions | ((positions >> stride) & free)
        if grown == positions:
            return positions
        positions = grown
        free &= free >> stride
        stride *= 2


def flood(
    start: Masks, free: Masks, t: Tables, first: int, floor: int, resets: int, turned: Masks, kicked: Masks
) -> tuple[Masks, int]:
    """All that a piece can reach, and the most shifts and turns that it takes.

    After `resets` of those, only a piece in the air moves on. One that gets below row `floor` stops.
    Positions that a turn reaches are added to `turned`, and those that a last kick does to `kicked`.
    """
    stride, count, low = t.stride, len(free), floor * t.stride
    reached, fresh, moves_made = [mask ^ mask for mask in start], start.copy(), 0
    while True:
        is_growing = False
        for n in range(count):
            new = fresh[n] & ~reached[n]
            if new:
                open_air = (free[n] >> (low - stride)) << (low - stride) if floor else free[n]
                new = fall(new, open_air, stride) & ~reached[n]
                reached[n] |= new
                if floor:
                    new = (new >> low) << low
                if moves_made >= resets:
                    new &= free[n] << stride
                is_growing = is_growing or bool(new)
            fresh[n] = new
        if not is_growing:
            return reached, moves_made
        fresh = one_move(fresh, free, t, first, turned, kicked)
        moves_made += 1


def one_move(positions: Masks, free: Masks, t: Tables, first: int, turned: Masks, kicked: Masks) -> Masks:
    """Where one shift or turn leads."""
    moved = [((positions[n] << 1) | (positions[n] >> 1)) & free[n] for n in range(len(free))]
    for n in range(len(free)):
        for quarters in range(1, 4 if positions[n] else 1):
            turning = t.orientations[first + n].turns[quarters]
            target, waiting = turning.target - first, positions[n]
            for number in range(len(turning.kicks)):
                kick = turning.kicks[number]
                step = kick.dy * t.stride + kick.dx
                able = waiting & kick.sources
                arrived = (able << step if step >= 0 else able >> -step) & free[target]
                if arrived:
                    waiting ^= arrived >> step if step >= 0 else arrived << -step
                    moved[target] |= arrived
                    turned[target] |= arrived
                    if number and field.arrival_by(quarters, number) == field.LAST_KICK:
                        kicked[target] |= arrived
                    if not waiting:
                        break
    return moved


def flood_row_by_row(
    start: Masks,
    free: Masks,
    t: Tables,
    first: int,
    touched: bool,
    lowest: int,
    resets: int,
    turned: Masks,
    kicked: Masks,
) -> Masks:
    """A flood that counts resets as play does: from the first touch, and afresh on each new lowest row."""
    count, nowhere = len(free), [mask ^ mask for mask in start]
    flown, walked = nowhere.copy(), nowhere.copy()  # All that is reached before the first touch, and after.
    flying, walking = (nowhere, start) if touched else (start, nowhere)
    for floor in range(lowest, -1, -1):
        flying, _ = flood(flying, free, t, first, floor, 0, turned, kicked)
        low = floor * t.stride
        landed = [((flying[n] & ~(free[n] << t.stride)) >> low) << low for n in range(count)]
        walking = [walking[n] | landed[n] for n in range(count)]
        walking, _ = flood(walking, free, t, first, floor, resets, turned, kicked)
        next_row = t.row << max(0, low - t.stride)
        for n in range(count):
            flown[n] |= flying[n]
            walked[n] |= walking[n]
        flying = [flown[n] & next_row for n in range(count)]
        walking = [walked[n] & next_row for n in range(count)]
        resets = t.lock_resets
    return walked


def listed(bits: Bits, t: Tables, first: int, resting: Masks, turned: Masks, kicked: Masks) -> list[Landing]:
    """One landing for each distinct set of cells, with the best spin that reaches it."""
    found = []
    for n in range(len(resting) - 1, -1, -1):
        orientation, positions = t.orientations[first + n], resting[n]
        if orientation.same != first + n:
            resting[orientation.same - first] |= positions
            continue
        may_spin = orientation.point_x != orientation.point_y
        while positions:
            at = positions.bit_length() - 1
            positions ^= (positions >> at) << at
            y, x = divmod(at, t.stride)
            spin = field.NO_SPIN
            if may_spin and (turned[n] >> at) & 1:
                arrival = field.LAST_KICK if (kicked[n] >> at) & 1 else field.TURNED
                spin = field.spin(bits, t, orientation, x, y, arrival)
            found.append((first + n, x, y, spin))
    return found
