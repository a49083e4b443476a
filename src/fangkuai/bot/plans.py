"""A plan is a run of landings. These functions make it one longer, and tuning compiles them too."""

from typing import NamedTuple

from ..engine.kernel import field, moves, reach, scoring
from ..engine.kernel.reach import Landing
from ..engine.kernel.tables import Bits, Tables
from .aims import ROW_OF_ATTACK, Aims
from .judge import skyline, worth


class Plan(NamedTuple):
    worth: int
    earned: int
    """The part of the worth that later landings keep."""
    bits: Bits
    held: int
    dealt: int
    """How many pieces of the queue it has used."""
    combo: int
    chain: bool
    incoming: int
    rubble: int
    to_go: int
    """Rows to the goal, of rubble if there is any. Negative where there is no goal."""
    over: bool
    first: int
    """The number of the move that it starts with."""


def decisive(dealt: int) -> int:
    """The worth of a win and the cost of a loss. It outweighs any stack, and more so the sooner it comes."""
    return (100 - dealt) * 10**14


def choices(plan: Plan, t: Tables, queue: tuple[int, ...]) -> list[tuple[int, int, int]]:
    """What to play, what is then held, and how many pieces are then dealt: without the hold, then with it."""
    dealt = plan.dealt
    found = [(queue[dealt], plan.held, dealt + 1)]
    stowed = t.first_orientation[t.orientations[queue[dealt]].kind]
    if t.hold and plan.held >= 0:
        found.append((plan.held, stowed, dealt + 1))
    elif t.hold and dealt + 1 < len(queue):
        found.append((queue[dealt + 1], stowed, dealt + 2))
    return found


def landings(bits: Bits, t: Tables, aims: Aims, index: int) -> list[Landing]:
    """Where a piece that is yet to come could land."""
    orientation = t.orientations[index]
    y = moves.entry_row(bits, t, index, orientation.spawn_x)
    found = [(0, 0, 0, 0) for _ in range(0)]
    if y < 0:
        return found
    solid = skyline(bits, t.stride)
    sky = (t.walls - t.left) ^ solid
    roofed = aims.tucks and bool((solid ^ bits) & ((sky << 1) | (sky >> 1)))
    cramped = field.stack_height(bits, t) > y - orientation.box_y - 1 or t.width == orientation.box_width
    if roofed or cramped:
        for landing in reach.landings_on_entry(bits, t, index):
            if aims.tucks or field.fits(solid, t, t.orientations[landing[0]], landing[1], landing[2]):
                found.append(landing)
        return found
    # With open air above and no roof to slide under, a flood would find just the straight drops.
    for number in range(t.first_orientation[orientation.kind], t.first_orientation[orientation.kind + 1]):
        if t.orientations[number].same == number:
            free = reach.free_positions(solid, t.orientations[number])
            resting = free & ~(free << t.stride)
            while resting:
                at = resting.bit_length() - 1
                resting ^= (resting >> at) << at
                found.append((number, at % t.stride, at // t.stride, field.NO_SPIN))
    return found


def is_reckless(bits: Bits, t: Tables, landing: Landing) -> bool:
    """Whether a landing leaves two gaps straight below it and clears nothing. Few good plans do."""
    index, x, y, _ = landing
    piece = t.orientations[index].mask << (y * t.stride + x)
    bits |= piece
    return ((piece >> t.stride) & ~bits).bit_count() > 1 and not field.full_rows(bits, t)


def extend(plan: Plan, t: Tables, aims: Aims, landing: Landing, held: int, dealt: int, wait: int) -> Plan:
    """The plan after a landing that leaves `held` in the hold, and `wait` pieces before one that spins."""
    w = aims.style
    _, earned, bits, _, _, combo, chain, incoming, rubble, to_go, _, first = plan
    index, x, y, spin = landing
    orientation = t.orientations[index]
    bits |= orientation.mask << (y * t.stride + x)
    earned += w.landing * (2 * y + orientation.height)
    full = field.full_rows(bits, t)
    lines = full.bit_count()
    combo, chain, chained = scoring.streaks(t, lines, spin, combo, chain)
    if lines:
        bits = field.remove_rows(bits, t, full, 1)
        attack = scoring.attack(t, lines, spin, combo, chained, not bits)
        earned += w.prize * (attack * ROW_OF_ATTACK + aims.prizes[spin][min(lines, 4)]) // ROW_OF_ATTACK
        if lines < 4 and spin != field.FULL_SPIN:
            earned += w.clear + w.line * lines + (w.mini if spin else 0)
        incoming = max(0, incoming - attack)
        counted = lines
        if rubble:
            counted = lines - (full >> (rubble * t.stride)).bit_count()
            earned += w.rubble * counted
            rubble -= counted
        if to_go > 0:
            to_go = max(0, to_go - counted)
    if orientation.kind == aims.spinner and not (lines and spin == field.FULL_SPIN):
        earned += w.wasted_spinner
    over = to_go == 0 or moves.locks_out(t, index, y, lines)
    if over:
        total = earned + (decisive(dealt) if to_go == 0 else -decisive(dealt))
    else:
        total = earned + worth(bits, t, w, aims.ceiling - incoming, wait) + (w.chain if chain else 0)
        earned += total * w.haste // 100
        if held >= 0:
            kind = t.orientations[held].kind
            total += w.held_spinner if kind == aims.spinner else w.held_bar if kind == aims.bar else 0
    return Plan(total, earned, bits, held, dealt, combo, chain, incoming, rubble, to_go, over, first)


def pieces_before_spinner(t: Tables, aims: Aims, queue: tuple[int, ...], held: int, dealt: int) -> int:
    """-1 if no piece spins. One that is not in sight is taken to be a little beyond the queue."""
    if aims.spinner < 0:
        return -1
    if held >= 0 and t.orientations[held].kind == aims.spinner:
        return 0
    since = 3
    for place in range(len(queue)):
        if t.orientations[queue[place]].kind == aims.spinner:
            if place >= dealt:
                return place - dealt
            since = dealt - place
    return max(len(queue) - dealt + 1, len(t.deck) - 1 - since)
