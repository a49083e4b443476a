"""Every landing of a piece, by flood fill: one mask holds all the positions of a form at once."""

from . import field
from .tables import Bits, Form, Tables

Landing = tuple[int, int, int, int]
"""A form, x, y and spin."""
ANY_NUMBER = 1_000_000


def free_positions(bits: Bits, form: Form) -> Bits:
    blocked = bits >> form.offsets[0]
    for number in range(1, len(form.offsets)):
        blocked |= bits >> form.offsets[number]
    return form.room & ~blocked


def fall(positions: Bits, free: Bits, stride: int) -> Bits:
    """Add all that lies straight below, doubling the distance at each step."""
    while True:
        grown = positions | positions >> stride & free
        if grown == positions:
            return positions
        positions = grown
        free &= free >> stride
        stride *= 2


def flood(
    bits: Bits, t: Tables, index: int, x: int, y: int, most_moves: int, airborne: bool
) -> tuple[list[Bits], list[Bits], list[Bits], bool]:
    """Where a piece can come to rest with at most `most_moves` shifts and turns.

    Returns, for each state of its shape, the resting positions, those that a turn can reach, and those that
    a last kick can; then whether more moves would reach more. An `airborne` piece moves freely until it
    comes near the stack.
    """
    start, stride = t.forms[index], t.stride
    first = t.first_form[start.kind]
    count = t.first_form[start.kind + 1] - first
    nothing = bits ^ bits
    free = [free_positions(bits, t.forms[first + n]) for n in range(count)]
    fresh = [nothing for _ in range(count)]
    turned, kicked = fresh.copy(), fresh.copy()
    top = field.stack_height(bits, t)
    box_y = min(y - start.box_y, top + t.longest_kick, t.rows - start.box_height)
    if airborne and box_y > top:
        for n in range(count):
            fresh[n] = fall(t.row << (box_y + t.forms[first + n].box_y) * stride & free[n], free[n], stride)
    else:
        fresh[start.turn] = fall((t.row & 1) << y * stride + x, free[start.turn], stride)
    reached = fresh.copy()
    growing = True
    while growing and most_moves > 0:
        most_moves -= 1
        moved = [(fresh[n] << 1 | fresh[n] >> 1) & free[n] for n in range(count)]
        for n in range(count):
            for quarters in range(1, 4 if fresh[n] else 1):
                turning = t.forms[first + n].turns[quarters]
                target, waiting = turning.target - first, fresh[n]
                for number in range(len(turning.kicks)):
                    kick = turning.kicks[number]
                    step = kick.dy * stride + kick.dx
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
        growing = False
        for n in range(count):
            fresh[n] = moved[n] & ~reached[n]
            if fresh[n]:
                fresh[n] = fall(fresh[n], free[n], stride) & ~reached[n]
                reached[n] |= fresh[n]
                growing = True
    return [reached[n] & ~(free[n] << stride) for n in range(count)], turned, kicked, growing


def list_landings(
    bits: Bits, t: Tables, kind: int, resting: list[Bits], turned: list[Bits], kicked: list[Bits]
) -> list[Landing]:
    """One landing for each distinct set of cells in a flood, with the best spin that reaches it."""
    first = t.first_form[kind]
    found = []
    for n in range(len(resting) - 1, -1, -1):
        form, positions = t.forms[first + n], resting[n]
        if form.same != first + n:
            resting[form.same - first] |= positions
            continue
        may_spin = form.point_x != form.point_y
        while positions:
            at = positions.bit_length() - 1
            positions ^= positions >> at << at
            y, x = divmod(at, t.stride)
            spin = field.NO_SPIN
            if may_spin and turned[n] >> at & 1:
                spin = field.spin(
                    bits, t, form, x, y, field.LAST_KICK if kicked[n] >> at & 1 else field.TURNED
                )
            found.append((first + n, x, y, spin))
    return found


def landings(bits: Bits, t: Tables, index: int, x: int, y: int) -> list[Landing]:
    """Every landing of a form that is at (x, y), however many moves it takes."""
    resting, turned, kicked, _ = flood(bits, t, index, x, y, ANY_NUMBER, True)
    return list_landings(bits, t, t.forms[index].kind, resting, turned, kicked)
