"""The players of the published papers: each piece drops straight down, where the weights rate it best."""

from ..bot import features
from ..engine.kernel import field, moves, randomizer
from ..engine.kernel.state import State
from ..engine.kernel.tables import Bits, Orientation, Tables

LOST = -(2**55)
"""The rating of a piece that has nowhere to land. No weights reach it."""
PUBLISHED = features.NAMES.index("diversity") + 1
SHORTLIST = 3
"""How many of the best drops the look-ahead examines."""
TURNS = 4
OF_THE_DROP = tuple(map(features.NAMES.index, ("landing_height", "eroded_cells", "cleared_rows")))
"""The features that a reply's board no longer shows."""

Drop = tuple[int, int, int, int]
"""A rating, orientation, x and y."""


def worth(bits: Bits, t: Tables, weights: tuple[int, ...], orientation: Orientation, x: int, y: int) -> int:
    """There is a weight for each feature, or only for the published ones."""
    if len(weights) == PUBLISHED:  # The compiler then leaves out the others, which doubles the speed.
        return features.rate(weights, features.measure(bits, t, orientation, x, y)[1][:PUBLISHED])
    return features.rate(weights, features.measure(bits, t, orientation, x, y)[1])


def best_drop(bits: Bits, t: Tables, weights: tuple[int, ...], kind: int, below: int) -> Drop:
    """The drop with the highest rating under `below`. No two have the same: ties go to the first."""
    best = (LOST, 0, 0, 0)
    for index in range(t.first_orientation[kind], t.first_orientation[kind + 1]):
        orientation = t.orientations[index]
        if orientation.same != index:
            continue
        for x in range(t.width - orientation.width + 1):
            y = field.drop(bits, t, orientation, x, t.rows)
            if not moves.locks_out(t, index, y, 0):
                rating = (worth(bits, t, weights, orientation, x, y) * TURNS - orientation.turn) * t.width - x
                if best[0] < rating < below:
                    best = (rating, index, x, y)
    return best


def best_prospect(bits: Bits, t: Tables, weights: tuple[int, ...], kind: int) -> Drop:
    """Of the best few drops, the one that is worth most with the best reply to each piece that may come."""
    drop = best = best_drop(bits, t, weights, kind, -LOST)
    cards = len(t.deck)
    highest = LOST * (cards + 1)
    for _ in range(SHORTLIST):
        rating, index, x, y = drop
        if rating == LOST:
            break
        after, measured = features.measure(bits, t, t.orientations[index], x, y)
        prospect = 0
        for feature in OF_THE_DROP:
            if feature < len(weights):
                prospect += weights[feature] * measured[feature] * TURNS * t.width * cards
        for card in range(cards):
            prospect += best_drop(after, t, weights, t.deck[card], -LOST)[0]
        if prospect > highest:
            highest, best = prospect, drop
        drop = best_drop(bits, t, weights, kind, rating)
    return best


def play(states: tuple[State, ...], t: Tables, weights: tuple[int, ...], lookahead: bool, pieces: int) -> int:
    """Play on in one game after another, until all are over or `pieces` are spent. Returns those played."""
    played = 0
    for number in range(len(states)):
        s = states[number]
        while played < pieces and not s.over:
            kind = randomizer.next_kind(s, t)
            if lookahead:
                rating, s.orientation, s.x, s.y = best_prospect(s.bits, t, weights, kind)
            else:
                rating, s.orientation, s.x, s.y = best_drop(s.bits, t, weights, kind, -LOST)
            if rating == LOST:
                s.over = True
            else:
                moves.lock(s, t, field.NO_SPIN)
                played += 1
    return played
