"""The fewest keys to each landing, found by playing the engine's own moves."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from . import field, moves
from .handling import QUARTERS, SHIFTS, Action
from .reach import Landing
from .state import State
from .tables import Bits, Tables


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


def routes(start: State, t: Tables, plain: bool = False) -> Iterator[tuple[Landing, Route]]:
    """Each landing of the piece in play with its shortest route, shortest first. Gravity is left out.

    `plain` routes have no soft drop and no half turn.
    """
    keys = _PLAIN if plain else _PLAIN + _OTHERS
    waiting: deque[tuple[State, Route]] = deque([(start, ())])
    most_resets: dict[tuple[int, int, int, int], int] = {}
    found: set[Landing] = set()
    while waiting:
        s, route = waiting.popleft()
        form = t.forms[s.form]
        spin = moves.spin(s, t) if s.resting else field.NO_SPIN
        landing = (form.same, s.x, field.drop(s.bits, t, form, s.x, s.y), spin)
        if landing not in found:
            found.add(landing)
            yield landing, route
        if moves.must_lock(s):
            continue
        moved = s.copy()
        for key in keys:
            if press(moved, t, key):
                place = (moved.form, moved.x, moved.y, moves.spin(moved, t))
                if most_resets.get(place, -1) < moved.resets:
                    most_resets[place] = moved.resets
                    waiting.append((moved, (*route, key)))
                moved = s.copy()


def finesse(bits: Bits, t: Tables, index: int, x: int, y: int) -> Route | None:
    """The fewest keys from spawn to a landing, or None if it needs a soft drop.

    A half turn is never asked for, since touch has none.
    """
    form = t.forms[index]
    start = t.forms[t.first_form[form.kind]]
    if field.stack_height(bits, t) >= start.spawn_y - start.box_y - 1:
        return _from_spawn(bits, t, form.same, x, y)
    # A stack that is clear of the spawn is in no key's way, so the empty board's routes serve.
    if field.drop(bits, t, form, x, t.rows) != y:
        return None
    return _from_spawn(0, t, form.same, x, 0)


@lru_cache(maxsize=1024)
def _from_spawn(bits: Bits, t: Tables, index: int, x: int, y: int) -> Route | None:
    s = State(piece_stream=1, garbage_stream=1, start_level=0, level=0, bits=bits)
    moves.enter(s, t, t.first_form[t.forms[index].kind])
    found = routes(s, t, plain=True) if s.live else ()
    return next((route for landing, route in found if landing[:3] == (index, x, y)), None)
