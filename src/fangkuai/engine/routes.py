"""The fewest keys to each landing, found by playing the engine's own moves."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from .handling import QUARTERS, SHIFTS, Action
from .kernel import field, moves, reach
from .kernel.reach import Landing
from .kernel.state import State
from .kernel.tables import Bits, Tables


class Key(NamedTuple):
    """One press. A `held` key stays down until the piece can go no further."""

    action: Action
    held: bool = False


Route = tuple[Key, ...]
"""The keys before the drop."""

_PLAIN = (
    *(Key(action) for action in (Action.CW, Action.CCW, Action.LEFT, Action.RIGHT)),
    Key(Action.LEFT, held=True),
    Key(Action.RIGHT, held=True),
)
_OTHERS = (Key(Action.HALF_TURN), Key(Action.SOFT_DROP, held=True), Key(Action.SOFT_DROP))


def press(s: State, t: Tables, key: Key) -> bool:
    """Apply a key, with no time passing. Returns whether the piece moved."""
    if key.action in QUARTERS:
        return moves.turn(s, t, QUARTERS[key.action])
    if key.action is Action.SOFT_DROP:
        return moves.descend(s, t, t.rows if key.held else 1, 0) > 0
    moved = moves.shift(s, t, SHIFTS[key.action])
    while key.held and not moves.must_lock(s) and moves.shift(s, t, SHIFTS[key.action]):
        pass
    return moved


def landing_of(s: State, t: Tables) -> Landing:
    """What a drop would achieve."""
    orientation = t.orientations[s.orientation]
    spin = moves.spin(s, t) if s.resting else field.NO_SPIN
    return orientation.same, s.x, field.drop(s.bits, t, orientation, s.x, s.y), spin


def routes(start: State, t: Tables) -> dict[Landing, Route]:
    """A shortest route to each landing that the piece in play has. Gravity is left out."""
    wanted, found = set(reach.landings(start, t)), dict[Landing, Route]()
    keys = _PLAIN + _OTHERS
    for landing, route in chain(_search(start, t, keys), _search(start, t, keys, minds_lowest=True)):
        if landing in wanted:
            found.setdefault(landing, route)
            if len(found) == len(wanted):
                break
    return found


def plain_routes(start: State, t: Tables) -> Iterator[tuple[Landing, Route]]:
    """Those with no soft drop and no half turn, shortest first. A landing may come again."""
    return _search(start, t, _PLAIN)


def _search(
    start: State, t: Tables, keys: Route, minds_lowest: bool = False
) -> Iterator[tuple[Landing, Route]]:
    """Breadth first. Telling positions apart by their lowest row is slow, and seldom finds more."""
    waiting: deque[tuple[State, Route]] = deque([(start, ())])
    most_resets: dict[tuple[int, ...], int] = {}
    sky = field.stack_height(start.bits, t) + t.longest_kick + 1
    while waiting:
        s, route = waiting.popleft()
        yield landing_of(s, t), route
        if moves.must_lock(s):
            continue
        # Far above the stack, whatever follows a soft drop could as well have come before it.
        is_sinking = route[-1:] == _OTHERS[-1:] and s.y - t.orientations[s.orientation].box_y > sky
        moved = s.copy()
        for key in _OTHERS[-1:] if is_sinking else keys:
            if press(moved, t, key):
                place = (
                    moved.orientation,
                    moved.x,
                    moved.y,
                    moved.lowest * minds_lowest,
                    moves.spin(moved, t),
                )
                # Moves are free until the first touch, which is worth more than any number of resets.
                if most_resets.get(place, -1) < (resets := moved.resets + (not moved.touched)):
                    most_resets[place] = resets
                    waiting.append((moved, (*route, key)))
                moved = s.copy()


def finesse(bits: Bits, t: Tables, index: int, x: int, y: int) -> Route | None:
    """The fewest keys from spawn to a landing, or None if it needs a soft drop.

    A half turn is never asked for, since touch has none.
    """
    orientation = t.orientations[index]
    start = t.orientations[t.first_orientation[orientation.kind]]
    if field.stack_height(bits, t) >= start.spawn_y - start.box_y - 1:
        return _from_spawn(bits, t, orientation.same, x, y)
    # A stack that is clear of the spawn is in no key's way, so the empty board's routes serve.
    if field.drop(bits, t, orientation, x, t.rows) != y:
        return None
    return _from_spawn(0, t, orientation.same, x, 0)


@lru_cache(maxsize=1024)
def _from_spawn(bits: Bits, t: Tables, index: int, x: int, y: int) -> Route | None:
    s = State(piece_stream=1, garbage_stream=1, start_level=0, level=0, bits=bits)
    moves.enter(s, t, t.first_orientation[t.orientations[index].kind])
    found = plain_routes(s, t) if s.live else ()
    return next((route for landing, route in found if landing[:3] == (index, x, y)), None)


def after(start: State, t: Tables, route: Route) -> State:
    """Where some keys take the piece in play, with no time passing."""
    s = start.copy()
    for key in route:
        press(s, t, key)
    return s
