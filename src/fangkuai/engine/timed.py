"""How a game moves through time: gravity, auto-repeat, lock delay, and the delays between pieces."""

from typing import Any

from .clock import STEP_WAIT, Clock, timing
from .events import SPINS, Ended, HardDropped, Held, Shifted, SoftDropped, Turned
from .handling import INITIAL, QUARTERS, SHIFTS, Action
from .kernel import garbage, moves, scoring
from .kernel.state import values
from .kernel.tables import NEVER, Tables
from .objective import Objective, TimeUp
from .paged_stack import PagedStack
from .physics import Physics
from .start import Setup
from .well import Well

Entry = tuple[int, str, Any]
"""A line of a game's log: the time, the name of an input or "lock", and its value if it has one."""
Snapshot = tuple[tuple[Any, ...], int, list[Objective]]

SECOND = 1_000_000
RUNAWAY_LOCKS, RUNAWAY_TIME = 250, 125_000
"""So many locks in less than this time, with no input, are faster than any gravity."""
# Looking up a member of an enum is slow, and these are on the path of each key.
SOFT_DROP, HARD_DROP = Action.SOFT_DROP, Action.HARD_DROP
EARLY = (*INITIAL, *SHIFTS)
_SHIFTED = {dx: Shifted(dx) for dx in SHIFTS.values()}
_TURNED = tuple(Turned(spin) for spin in SPINS)


class TimedWell(Well):
    """The part of `Game` that answers keys and deadlines."""

    __slots__ = ("clock", "future", "log", "past", "timing")

    def __init__(self, physics: Physics, tables: Tables, setup: Setup) -> None:
        super().__init__(physics, tables, setup)
        self.timing = timing(physics, setup.handling)
        self.clock = Clock(0, physics.goal_seconds * SECOND or NEVER)
        if physics.rise_seconds:
            self.clock.rise_at = (physics.rise_after or physics.rise_seconds) * SECOND
        self.log: PagedStack[Entry] = PagedStack()
        self.past: PagedStack[Snapshot] | None = PagedStack() if physics.undo else None
        """The position at the start of each piece, up to the one in play."""
        self.future: PagedStack[Snapshot] | None = None
        self._spawn()

    @property
    def lock_delay(self) -> int:
        return self._at_level(self.timing.lock_delays)

    def _at_level(self, by_level: tuple[int, ...]) -> int:
        return scoring.entry(by_level, self.state.level - self.tables.first_level)

    def _run(self, until: int) -> None:
        """Meet each deadline up to and including `until`."""
        c = self.clock
        while (due := c.next_due()) <= until:
            c.now = due
            if due == c.end_at:
                self._judge(TimeUp())
                self._end()
            elif due == c.spawn_at:
                self._spawn()
            elif due == c.shift_at:
                self._repeat_shift()
            elif due == c.fall_at:
                self._fall()
            elif due == c.soft_at:
                self._repeat_soft_drop()
            elif due == c.lock_at:
                self._lock(by_itself=True)
            else:
                self._rise()
        if not self.state.over:
            c.now = until

    def _key_down(self, action: Action) -> None:
        c = self.clock
        if action in c.down:
            return
        c.down += (action,)
        if action in SHIFTS:
            if self.timing.handling.keeps_charge:
                c.other_charged_at, c.charged_at = c.charged_at, c.now + self.timing.das
            self._steer(SHIFTS[action])
        elif action == SOFT_DROP and self.physics.soft_drop != "drop":
            c.soft_at = c.now + (
                STEP_WAIT if self.physics.soft_drop == "step" else max(1, self._soft_interval())
            )
        if not self.state.live and self.timing.initial_moves and action in EARLY:
            c.early += (action,)
        if not self._act(action) and action in SHIFTS and self.physics.wall_charge and self.state.live:
            c.shift_at, c.shift_waits = NEVER, True

    def _key_up(self, action: Action) -> None:
        c = self.clock
        if action not in c.down:
            return
        c.down = tuple([key for key in c.down if key != action])
        if c.early:
            c.early = tuple([key for key in c.early if key != action])
        if SHIFTS.get(action) == c.direction:
            self._steer(sum(SHIFTS.get(key, 0) for key in c.down))
            if c.direction and self.timing.handling.keeps_charge and self.physics.das_ms is None:
                c.charged_at = c.other_charged_at
                c.shift_at = max(c.now + max(1, self.timing.arr), c.charged_at)
        elif action == SOFT_DROP:
            c.soft_at, c.soft_waits = NEVER, False

    def _steer(self, direction: int) -> None:
        c = self.clock
        c.direction, c.shift_waits = direction, False
        c.shift_at = c.now + self.timing.das if direction else NEVER

    def _act(self, action: Action, presses: int = 1) -> bool:
        """Do what a key does, and count it as so many presses. Returns whether it did anything."""
        s = self.state
        if s.live and action in SHIFTS:
            s.keys += presses
            return self._shift(SHIFTS[action])
        if s.live and action in QUARTERS:
            s.keys += presses
            return self._turn(QUARTERS[action])
        self.clock.presses += presses
        if not s.live:
            return False
        if action == HARD_DROP:
            return self.physics.hard_drop and self._hard_drop()
        if action == SOFT_DROP:
            return self._hard_drop() if self.physics.soft_drop == "drop" else self._soft_drop()
        return self._hold()

    def _shift(self, dx: int) -> bool:
        if not moves.shift(self.state, self.tables, dx):
            return False
        self._events.append(_SHIFTED[dx])
        self._moved()
        return True

    def _turn(self, quarters: int) -> bool:
        s, t = self.state, self.tables
        if not moves.turn(s, t, quarters):
            if t.orientations[s.orientation].turns[1].target == s.orientation:
                self._events.append(_TURNED[0])  # An O answers the key, but has not moved.
            return False
        self._events.append(_TURNED[moves.spin(s, t) if s.resting else 0])
        if self.timing.cut and self.physics.cut_on_turns:
            self._cut()
        self._moved()
        return True

    def _hold(self) -> bool:
        kind, keys = self.tables.imprints[self.state.orientation].letter, self.state.keys
        if not moves.hold(self.state, self.tables):
            return False
        self._events.append(Held(kind))
        self.clock.presses += keys
        if self.timing.cut and self.physics.cut_on_turns:
            self._cut()
        self._entered()
        return True

    def _hard_drop(self) -> bool:
        s, t = self.state, self.tables
        if self.clock.now < self.clock.guard_until:
            return False
        rows = moves.descend(s, t, t.rows, t.hard_drop_score)
        if self.physics.hard_drop_locks:
            self._lock(dropped=rows)
        elif rows:
            self._events.append(HardDropped(self.piece_at(s.orientation, s.x, s.y), rows))
            self._moved()
        return True

    def _soft_drop(self) -> bool:
        physics = self.physics
        if rows := moves.descend(self.state, self.tables, physics.soft_drop_rows, physics.soft_drop_score):
            self._events.append(SoftDropped(rows))
            if physics.soft_drop == "fall":
                self.clock.fall_at = self._after_gravity()
            self._moved()
        elif physics.soft_drop_locks:
            self._lock()
        return rows > 0 or physics.soft_drop_locks

    def _cut(self) -> None:
        """Make a held direction wait."""
        c = self.clock
        if c.direction:
            c.shift_at, c.shift_waits = (
                max(0 if c.shift_waits else c.shift_at, c.now + self.timing.cut),
                False,
            )

    def _repeat_shift(self) -> None:
        s, c = self.state, self.clock
        if s.live and not s.resting and self._at_level(self.tables.gravity) <= self.timing.sink:
            moves.descend(s, self.tables, self.tables.rows, 0)  # Or at an ARR of 0 it would fly over pits.
            self._moved()
            return
        c.shift_at = c.now + self.timing.arr
        if not (s.live and self._shift(c.direction)):
            c.shift_at, c.shift_waits = NEVER, True

    def _repeat_soft_drop(self) -> None:
        c = self.clock
        c.soft_at = c.now + self._soft_interval()
        if not (self.state.live and self._soft_drop()):
            c.soft_at, c.soft_waits = NEVER, not self.physics.soft_drop_locks

    def _fall(self) -> None:
        c = self.clock
        if not moves.descend(self.state, self.tables, 1, 0):
            self._lock(by_itself=True)
            return
        c.fall_at = self._after_gravity()
        if c.soft_at != NEVER and self.physics.soft_drop == "fall":
            # A soft drop replaces gravity, and does not add to it.
            self.state.score += self.physics.soft_drop_score
            c.soft_at = c.now + self._soft_interval()
        self._moved()

    def _rise(self) -> None:
        s = self.state
        self.clock.rise_at += self.physics.rise_seconds * SECOND
        garbage.raise_floor(s, self.tables)
        self._color_risen(1)
        if s.over:
            self._top_out()
        elif s.live:
            self._stack_moved()

    def _stack_moved(self) -> None:
        was_resting = self.state.resting
        moves.settle(self.state, self.tables)
        if not (was_resting and self.state.resting):
            self._moved()

    def _after_gravity(self) -> int:
        return min(NEVER, self.clock.now + scoring.gravity(self.tables, self.state.level))

    def _soft_interval(self) -> int:
        factor = self.timing.handling.soft_drop_factor
        if self.timing.soft or not factor:
            return self.timing.soft
        gravity = scoring.gravity(self.tables, self.state.level)
        return int((SECOND if gravity == NEVER else gravity) / max(1, factor))

    def _moved(self) -> None:
        """Set the deadlines that follow from where the piece now is."""
        s, c = self.state, self.clock
        if self.physics.instant_gravity:
            moves.descend(s, self.tables, self.tables.rows, 0)
        if s.touched and self.physics.lock != "gravity":
            if moves.must_lock(s):
                self._lock(by_itself=True)
                return
            if s.resting:
                c.fall_at, c.lock_at = NEVER, min(NEVER, c.now + self.lock_delay)
            elif c.fall_at == NEVER:
                c.fall_at, c.lock_at = self._after_gravity(), NEVER
        if c.shift_waits:
            c.shift_at, c.shift_waits = c.now, False
        if c.soft_waits and not s.resting:
            c.soft_at, c.soft_waits = c.now + self._soft_interval(), False

    def _lock(self, by_itself: bool = False, dropped: int | None = None, spin: int | None = None) -> None:
        s, c, waits = self.state, self.clock, self.timing
        locked = self._lock_piece(
            moves.spin(s, self.tables) if spin is None else spin, c.now, dropped, c.presses
        )
        self.log.append((c.now, "lock", locked.checksum))
        self.future, c.presses = None, 0
        c.fall_at = c.lock_at = NEVER
        if self.physics.soft_drop_locks:
            c.soft_at = NEVER  # A drop key that is still held must not lock the next piece too.
        if by_itself:
            c.guard_until = c.now + waits.guard
            if c.direction and self._is_running_away():
                c.shift_at, c.shift_waits = NEVER, False
        if waits.cut:
            self._cut()
        if s.over:
            self._top_out()
        elif delay := waits.has_delays and self._entry_delay(bool(locked.rows)):
            c.spawn_at = c.now + delay
        else:
            self._spawn()

    def _entry_delay(self, has_cleared: bool) -> int:
        waits = self.timing
        return (
            scoring.entry(waits.entry, self.state.y)
            + self._at_level(waits.level_entry)
            + waits.clear * has_cleared
        )

    def _is_running_away(self) -> bool:
        """Whether a held shift locks piece after piece by using up their resets, which need never end."""
        latest = self.log.last(RUNAWAY_LOCKS + 1)
        return (
            len(latest) > RUNAWAY_LOCKS
            and self.clock.now - latest[0][0] < RUNAWAY_TIME
            and all(name == "lock" for _, name, _ in latest)
        )

    def _spawn(self) -> None:
        self.clock.spawn_at = NEVER
        moves.spawn(self.state, self.tables)
        self._entered()
        if self.past is not None:
            self.past.append(self._snapshot())
        if self.clock.early:
            early, self.clock.early = self.clock.early, ()
            for action in sorted(early, key=EARLY.index):
                self._act_early(action)

    def _act_early(self, action: Action) -> None:
        """A direction takes its first step, unless it has been overruled or is repeating already."""
        c = self.clock
        if action in INITIAL or (SHIFTS[action] == c.direction and c.now < c.shift_at < NEVER):
            c.presses = max(0, c.presses - 1)  # It counts when it acts.
            self._act(action)

    def _snapshot(self) -> Snapshot:
        return values(self.state), self.colors, self.objectives

    def _entered(self) -> None:
        """Start the deadlines of a new piece, or deal with its having no room."""
        s, t, c = self.state, self.tables, self.clock
        if s.over and (self.physics.top_out == "end" or s.runs_out):
            self._end()
            return
        if s.over:
            self._sweep(t.rows)
            moves.enter(s, t, s.orientation)
        c.fall_at, c.lock_at = self._after_gravity(), NEVER
        self._moved()

    def _top_out(self) -> None:
        s = self.state
        if self.physics.top_out == "end" or any(each.verdict != "going" for each in self.objectives):
            self._end()
            return
        self._sweep(self.tables.rows)
        s.over = False
        if s.live:
            moves.enter(s, self.tables, s.orientation)
            self._entered()
        else:
            self._spawn()

    def _end(self) -> None:
        self.state.over, self.state.live = True, False
        c = self.clock
        c.end_at = c.spawn_at = c.shift_at = c.fall_at = c.soft_at = c.lock_at = c.rise_at = NEVER
        self._events.append(Ended(self.state.won))
