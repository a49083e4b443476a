"""Timed keys to a landing, found by pressing them on copies of the game while time passes."""

from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..engine import routes
from ..engine.handling import QUARTERS, Action
from ..engine.kernel import field
from ..engine.kernel.reach import Landing
from ..engine.kernel.state import State
from ..engine.kernel.tables import Tables
from ..engine.routes import Key
from ..game import Game
from ..steps import Steps
from .search import Move

SINK = Key(Action.SOFT_DROP, held=True)
KEYS = (
    *(Key(action) for action in (Action.SOFT_DROP, Action.CW, Action.CCW, Action.LEFT, Action.RIGHT)),
    Key(Action.LEFT, held=True),
    Key(Action.RIGHT, held=True),
    Key(Action.HALF_TURN),
    SINK,
)


class Hands(NamedTuple):
    """How fast keys are pressed, in microseconds."""

    gap: int
    """From one key to the next."""
    repeat: int
    """A key is held only if that moves the piece a cell in this time, after a wait of one `gap`."""
    row: int
    """Likewise for a soft drop, which is otherwise tapped at this rate."""


class Keystroke(NamedTuple):
    time: int
    how: Literal["tap", "press", "release"]
    action: Action


class Course(NamedTuple):
    """Keys, and the copy of the game on which they were pressed."""

    game: Game
    keys: tuple[Key, ...]
    strokes: tuple[Keystroke, ...]

    def fork(self) -> "Course":
        return Course(self.game.copy(), self.keys, self.strokes)

    def strike(self, how: Literal["tap", "press", "release"], action: Action) -> "Course":
        stroke = Keystroke(self.game.time, how, action)
        getattr(self.game, how)(action)
        return Course(self.game, self.keys, (*self.strokes, stroke))


class Steering:
    """Finds the fewest keys to landings of the piece in play, the first of them pressed at `start`."""

    def __init__(self, game: Game, hands: Hands, start: int) -> None:
        game = game.rehearsal()
        self.hands, self.piece = hands, game.pieces
        game.advance(start - game.time)
        self._starts = (Course(game, (), ()), self._held(game))
        self._found: dict[Move, Course] = {}
        self._searches = [self._explore(hold) for hold in (False, True)]

    def course(self, move: Move, guess: routes.Route | None = None) -> Steps[Course | None]:
        """The keys before the drop, or None if the piece falls too fast or has no way there.

        A `guess` is tried before any search.
        """
        first = self._starts[move.hold]
        if first is None or not self._in_play(first.game):
            return None
        for keys in _guesses(first.game, move) if guess is None else (guess[move.hold :],):
            yield
            if (course := self._follow(first, keys)) and move.landing in _landings(course.game):
                return course
        if move not in self._found:
            for _ in self._searches[move.hold]:
                yield
                if move in self._found:
                    break
        return self._found.get(move)

    def dropped(self, course: Course, pause: int) -> tuple[Keystroke, ...]:
        """A course's strokes, and then those that lock the piece, if any key does."""
        course, rules = course.fork(), course.game.rules
        game = course.game
        if not self._wait(game, max(pause, game.clock.guard_until - game.time)):
            return course.strokes
        if rules.hard_drop or rules.soft_drop == "drop":
            course = course.strike("tap", Action.HARD_DROP if rules.hard_drop else Action.SOFT_DROP)
        elif not game.state.resting:
            course = self._sink(course)
        if rules.soft_drop_locks and self._wait(course.game, self.hands.row):
            course = course.strike("tap", Action.SOFT_DROP)
        return course.strokes

    def _held(self, game: Game) -> Course | None:
        if not (self._in_play(game) and game.state.can_hold):
            return None
        return Course(game.copy(), (Key(Action.HOLD),), ()).strike("tap", Action.HOLD)

    def _follow(self, course: Course, keys: routes.Route) -> Course | None:
        for key in keys:
            ready = self._ready(course)
            longer = ready and self._press(ready, key)
            if longer is None:
                return None
            course = longer
        return course

    def _explore(self, hold: bool) -> Iterator[None]:
        """Note the shortest course to each landing, breadth first."""
        first = self._starts[hold]
        assert first is not None
        t, soft_drop = first.game.tables, first.game.rules.soft_drop != "drop"
        keys = [key for key in KEYS if soft_drop or key.action != Action.SOFT_DROP]
        seen = {_place(first.game.state, t)}
        waiting = deque([first])
        self._note(first, hold)
        while waiting:
            yield
            if not (course := self._ready(waiting.popleft())):
                continue
            for key in keys:
                # Most keys lead nowhere new, which is quicker to see with no time passing.
                probe = course.game.state.copy()
                if not routes.press(probe, t, key) or _place(probe, t) in seen:
                    continue
                if key.held:
                    yield
                if (longer := self._press(course, key)) and _place(longer.game.state, t) not in seen:
                    seen.add(_place(longer.game.state, t))
                    waiting.append(longer)
                    self._note(longer, hold)

    def _note(self, course: Course, hold: bool) -> None:
        for landing in _landings(course.game):
            self._found.setdefault(Move(landing, hold), course)

    def _ready(self, course: Course) -> Course | None:
        """The course at the time of its next key, unless the piece has locked by then."""
        course = course.fork()
        return course if self._wait(course.game, self.hands.gap if course.keys else 0) else None

    def _press(self, course: Course, key: Key) -> Course | None:
        longer: Course | None
        if key == SINK:
            longer = self._sink(course)
        elif key.held:
            longer = self._hold_down(course.fork(), key, self.hands.repeat)
        else:
            longer = course.fork().strike("tap", key.action)
        return longer._replace(keys=(*course.keys, key)) if longer and self._in_play(longer.game) else None

    def _sink(self, course: Course) -> Course:
        return self._hold_down(course.fork(), SINK, self.hands.row) or self._tap_down(course.fork())

    def _hold_down(self, course: Course, key: Key, time_a_cell: int) -> Course | None:
        """Keep a key down until the piece can go no further. None if that takes too long."""
        game = course.game
        s, t = game.state, game.tables
        far = s.copy()
        routes.press(far, t, key)
        limit = game.time + self.hands.gap + time_a_cell * (abs(far.x - s.x) + s.y - far.y)
        course = course.strike("press", key.action)
        while self._in_play(game) and routes.press(s.copy(), t, Key(key.action)):
            due = game.clock.next_due()
            if due > limit:
                return None
            game.advance(due - game.time)
        return course.strike("release", key.action)

    def _tap_down(self, course: Course) -> Course:
        game = course.game
        while self._in_play(game) and not game.state.resting:
            course = course.strike("tap", Action.SOFT_DROP)
            if not game.state.resting:
                game.advance(self.hands.row)
        return course

    def _wait(self, game: Game, time: int) -> bool:
        game.advance(time)
        return self._in_play(game)

    def _in_play(self, game: Game) -> bool:
        return game.state.live and game.pieces == self.piece


def _landings(game: Game) -> tuple[Landing, Landing]:
    """What a drop would achieve: a spin also serves where none was asked for."""
    index, x, y, _ = landing = routes.landing_of(game.state, game.tables)
    return landing, (index, x, y, field.NO_SPIN)


def _place(s: State, t: Tables) -> tuple[int, bool, int, Landing]:
    """Height is left out, but for that of a piece which the ceiling keeps from turning."""
    orientation = t.orientations[s.orientation]
    return (
        s.orientation,
        s.resting,
        max(0, s.y - orientation.box_y + orientation.box_height - t.rows),
        routes.landing_of(s, t),
    )


def _guesses(game: Game, move: Move) -> Iterator[routes.Route]:
    """The keys that would serve on an empty board: the fewest, and then with none held down."""
    s, t = game.state.copy(), game.tables
    index, x, _, spin = move.landing
    entry = t.orientations[t.first_orientation[t.orientations[index].kind]]
    if spin or t.orientations[s.orientation] is not entry or s.x != entry.spawn_x:
        return
    if (fewest := routes.finesse(0, t, index, x, 0)) is None:
        return
    yield fewest
    turns = [key for key in fewest if key.action in QUARTERS]
    if any(key.held for key in fewest) and all(routes.press(s, t, key) for key in turns):
        yield (*turns, *[Key(Action.RIGHT if x > s.x else Action.LEFT)] * abs(x - s.x))
