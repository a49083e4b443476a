"""The engine's own random numbers, and the ways to deal pieces with them.

The generator is multiply-with-carry in base 2^30. Its state stays below 2^60, and its period is about 2^59.
"""

from .state import NO_PIECE, ORIENTATION_BITS, ORIENTATION_MASK, State
from .tables import BAG, NO_REPEAT, REROLL, Tables

BASE_BITS = 30
BASE_MASK = (1 << BASE_BITS) - 1
MULTIPLIER = 1_000_000_071
"""With it, `MULTIPLIER * 2**30 - 1` is a safe prime, which gives the full period."""
MODULUS = (MULTIPLIER << BASE_BITS) - 1
PIECE_STREAM, GARBAGE_STREAM = 1, 2


def stream(seed: int, number: int) -> int:
    """The first state of one of a seed's streams. Neighbouring seeds and streams are unrelated."""
    mixed = (seed * 0x9E3779B97F4A7C15 + number * 0xD1B54A32D192ED03) & 0xFFFFFFFFFFFFFFFF
    mixed = ((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9) & 0xFFFFFFFFFFFFFFFF
    return (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB % (MODULUS - 1) + 1


def step(state: int) -> int:
    return MULTIPLIER * (state & BASE_MASK) + (state >> BASE_BITS)


def below(state: int, count: int) -> int:
    """The number from 0 to `count - 1` that a state stands for."""
    return (state & BASE_MASK) % count


def roll(s: State, count: int) -> int:
    s.piece_stream = step(s.piece_stream)
    return below(s.piece_stream, count)


def from_bag(s: State, t: Tables) -> int:
    bag = s.bag if s.bag else (1 << len(t.deck)) - 1
    rest = bag
    for _ in range(roll(s, bag.bit_count())):
        rest &= rest - 1
    card = rest & -rest
    s.bag = bag ^ card
    return t.deck[card.bit_length() - 1]


def next_kind(s: State, t: Tables) -> int:
    if s.script:
        kind = int(s.script & ORIENTATION_MASK) - 1
        s.script >>= ORIENTATION_BITS
        return kind
    if t.randomizer == BAG:
        return from_bag(s, t)
    cards = len(t.deck)
    if t.randomizer == REROLL:
        card = roll(s, cards + 1)
        if card < cards and t.deck[card] != s.last_kind:
            return t.deck[card]
    kind = t.deck[roll(s, cards)]
    while t.randomizer == NO_REPEAT and kind == s.last_kind:
        kind = t.deck[roll(s, cards)]
    return kind


def deal(s: State, t: Tables) -> int:
    """Take the orientation at the front of the queue, and add a new one at its back."""
    orientation = NO_PIECE
    if s.script or not s.runs_out:
        kind = s.last_kind = next_kind(s, t)
        orientation = t.first_orientation[kind]
        if t.spawn_random:
            orientation += roll(s, t.first_orientation[kind + 1] - orientation)
    queue = s.queue | (orientation << (ORIENTATION_BITS * t.queue_length))
    s.queue = queue >> ORIENTATION_BITS
    return queue & ORIENTATION_MASK


def coming(s: State, place: int) -> int:
    """The orientation at a place in the queue, from 0."""
    return (s.queue >> (ORIENTATION_BITS * place)) & ORIENTATION_MASK
