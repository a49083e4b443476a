"""A game, as its callers drive it. Each input is logged, and returns the events that it caused."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any, Self

from ..errors import FangkuaiError
from ..schema import invalid, require, whole
from .clock import timing
from .events import Event, Rewound
from .handling import Action, Handling
from .kernel import field, garbage, moves
from .kernel.state import State
from .kernel.tables import NEVER
from .objective import goals_of
from .paged_stack import PagedStack
from .position import Position
from .timed import Entry, TimedWell
from .well import Placement

PRESSES = {action: f"+{action}" for action in Action}
RELEASES = {action: f"-{action}" for action in Action}
SLIDES = {action: f"~{action}" for action in Action}
TAPS = {action: action.value for action in Action}


class Engine(TimedWell):
    """One player's game under some physics. `Game` adds modes, and saving as text.

    Time is whole microseconds, and passes only in `advance`.

    However a span is cut into calls, the outcome is the same. At one instant, deadlines come first, then
    inputs in the order of arrival. After the end, inputs do nothing and time stands still.
    """

    __slots__ = ()

    @property
    def time(self) -> int:
        return self.clock.now

    @property
    def next_due(self) -> int | None:
        """The time at which the game next does something by itself, if it ever will."""
        due = self.clock.next_due()
        return None if due >= NEVER else due

    @property
    def handling(self) -> Handling:
        return self.timing.handling

    @handling.setter
    def handling(self, handling: Handling) -> None:
        require("handling", handling, Handling, "a Handling")
        if handling != self.timing.handling and self._input("handling", asdict(handling)):
            self.timing = timing(self.physics, handling)

    def advance(self, microseconds: int) -> list[Event]:
        if type(microseconds) is not int or microseconds < 0:
            microseconds = whole("microseconds", microseconds, 0)
        self._events = []
        self._run(min(self.clock.now + microseconds, NEVER - 1))
        return self._events

    def press(self, action: Action) -> list[Event]:
        """A key goes down. One that is already down does nothing."""
        if self._input(_logged_as(PRESSES, action)):
            self._key_down(action)
            self._run(self.clock.now)
        return self._events

    def release(self, action: Action) -> list[Event]:
        if self._input(_logged_as(RELEASES, action)):
            self._key_up(action)
        return self._events

    def tap(self, action: Action) -> list[Event]:
        """Press and release in no time: always one step, whatever the handling."""
        if self._input(_logged_as(TAPS, action)):
            if self.clock.down and action not in self.clock.down:
                self._key_down(action)
                self._run(self.clock.now)
                self._key_up(action)
            else:
                self._act(action)
                if self.clock.down:
                    self._run(self.clock.now)
        return self._events

    def slide(self, action: Action) -> list[Event]:
        """One more step of a finger's drag: a tap that counts as no press."""
        if self._input(_logged_as(SLIDES, action)):
            self._act(action, presses=0)
            self._run(self.clock.now)
        return self._events

    def charge(self, microseconds: int) -> list[Event]:
        """Count the direction that is down as having been held that much longer, as through a countdown."""
        c, held = self.clock, whole("microseconds", microseconds, 0)
        if self._input("charge", held) and c.shift_at != NEVER:
            c.shift_at, c.charged_at = max(c.now, c.shift_at - held), max(0, c.charged_at - held)
            self._run(c.now)
        return self._events

    def place(self, placement: Placement) -> list[Event]:
        """Lock the piece at one of its `placements`, and run through any delay until the next is in play."""
        self.lock_at(placement)
        if self.clock.spawn_at != NEVER:
            self._run(self.clock.spawn_at)
        return self._events

    def lock_at(self, placement: Placement) -> list[Event]:
        """As `place`, with no time passing."""
        require("place", placement, Placement, "one of placements()")
        if placement.origin != self._origin():
            placement = self.placement(placement.landing, placement.hold)
        index, x, y, spin = placement.landing
        self._input("place", [index, x, y, spin, placement.hold])
        if placement.hold:
            self._hold()
        self._lock(dropped=moves.land(self.state, self.tables, index, x, y), spin=spin)
        self._run(self.clock.now)
        return self._events

    def placement(self, landing: tuple[int, ...], hold: bool = False) -> Placement:
        """The placement on offer that has this orientation, x and y."""
        for placement in self.placements(hold):
            if placement.landing[:3] == landing[:3] and placement.hold == hold:
                return placement
        raise FangkuaiError("the piece in play cannot reach that placement")

    def receive(self, rows: int, sender: int | None = None) -> list[Event]:
        """Take an attack. Its rows share one hole, and wait until a piece locks without a clear.

        `sender` is a player's number in a match. It is only logged.
        """
        rows = min(whole("receive", rows, 1), garbage.MOST_GARBAGE)
        if self._input("garbage", rows if sender is None else [rows, whole("sender", sender, 0, 99)]):
            garbage.receive(self.state, self.tables, rows)
        return self._events

    def resign(self) -> list[Event]:
        """End the game as lost."""
        if self._input("resign"):
            self._end()
        return self._events

    @property
    def has_resigned(self) -> bool:
        return self.state.over and [name for _, name, _ in self.log.last(1)] == ["resign"]

    def cheat(self) -> list[Event]:
        """Remove the bottom row, where the rules allow it."""
        s, t = self.state, self.tables
        if not (self.physics.cheat and s.live and s.bits):
            return []
        # A piece under an overhang comes down with it, and on the floor there is no room for that.
        crushed = not field.fits(s.bits >> t.stride, t, t.orientations[s.orientation], s.x, s.y)
        if crushed and s.y == 0:
            return []
        self._input("cheat")
        self._sweep(1)
        s.y -= crushed
        self._stack_moved()
        self._run(self.clock.now)
        return self._events

    def undo(self) -> list[Event]:
        """Go back to the start of the last piece, where the rules allow it. Time goes on."""
        if self.past is None or len(self.past) < 1 + self.state.live or not self._input("undo"):
            return []
        if self.state.live:
            self.future = self.future or PagedStack()
            self.future.append(self.past.pop())
        return self._restore(self.past, -1)

    def redo(self) -> list[Event]:
        if self.past is None or not self.future or not self._input("redo"):
            return []
        return self._restore(self.future, 1)

    def copy(self) -> Self:
        """An independent game in the same position. It costs the same however long the game has run."""
        twin = object.__new__(type(self))
        twin.setup, twin.physics, twin.tables, twin.timing = (
            self.setup,
            self.physics,
            self.tables,
            self.timing,
        )
        twin.state, twin.clock, twin.log = self.state.copy(), self.clock.copy(), self.log.copy()
        twin.colors, twin._tints, twin.objectives = self.colors, self._tints, self.objectives
        twin.past = None if self.past is None else self.past.copy()
        twin.future = None if self.future is None else self.future.copy()
        twin._events = []
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    def rehearsal(self) -> Self:
        """A copy to try keys on: none is down, nothing is remembered, and only the piece moves by itself."""
        twin = self.copy()
        twin.log, twin.past, twin.future = PagedStack(), None, None
        twin.clock.rise_at = twin.clock.end_at = NEVER
        twin.release_all()
        return twin

    def release_all(self) -> None:
        for action in self.clock.down:
            self.release(action)

    @property
    def position(self) -> Position:
        return Position(self.state, self.clock, self.colors, self.handling)

    def _resume(self, position: Position, entries: Iterable[Entry]) -> None:
        """Put a new game into a saved position, or refuse one that no play could have reached."""
        position.check(self.physics, self.tables)
        self.state, self.clock, self.colors = position.state, position.clock, position.colors
        self.timing = timing(self.physics, position.handling)
        self.objectives = goals_of(self.physics, self.state)
        for entry in entries:
            self.log.append(entry)

    def _input(self, name: str, value: Any = None) -> bool:
        """Log an input and start its list of events. Returns whether the game is still on."""
        self._events = []
        if self.state.over:
            return False
        self.log.append((self.clock.now, name, value))
        return True

    def _restore(self, source: PagedStack[Any], pieces: int) -> list[Event]:
        assert self.past is not None
        state, self.colors, self.objectives = snapshot = source.pop()
        self.past.append(snapshot)
        self.state = replace(State(*state), waiting=self.state.waiting)
        self.clock.spawn_at, self.clock.early, self.clock.presses = NEVER, (), 0
        self._events.append(Rewound(pieces))
        self._entered()
        self._run(self.clock.now)
        return self._events


def _logged_as(names: dict[Action, str], action: Action) -> str:
    try:
        return names[action]
    except (KeyError, TypeError):
        raise invalid("action", "an Action", action) from None
