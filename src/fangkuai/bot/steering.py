"""Timed keys to a landing, found by pressing them on copies of the game while time passes."""

from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..engine import field, moves, routes
from ..engine.game import Game
from ..engine.handling import Action
from ..engine.pile import Pile
from ..engine.reach import Landing
from ..engine.routes import Key
from ..engine.state import State
from ..engine.tables import NEVER, Tables
from .search import Move, Thought

SINK = Key(Action.SOFT_DROP, held=True)
KEYS = (
    *(Key(action) for action in (Action.CW, Action.CCW, Action.LEFT, Action.RIGHT)),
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


class Stroke(NamedTuple):
    time: int
    how: Literal["tap", "press", "release"]
    action: Action


class Course(NamedTuple):
    """Keys, and the copy of the game on which they were pressed."""

    game: Game
    keys: tuple[Key, ...]
    strokes: tuple[Stroke, ...]

    def fork(self) -> "Course":
        return Course(self.game.copy(), self.keys, self.strokes)

    def strike(self, how: Literal["tap", "press", "release"], action: Action) -> "Course":
        stroke = Stroke(self.game.time, how, action)
        getattr(self.game, how)(action)
        return Course(self.game, self.keys, (*self.strokes, stroke))


class Steering:
    """Finds the fewest keys to landings of the piece in play, the first of them pressed at `start`."""

    def __init__(self, game: Game, hands: Hands, start: int) -> None:
        game = game.copy()
        game.log, game.past, game.future = Pile(), None, None
        game.clock.rise_at = game.clock.end_at = NEVER
        for action in game.clock.down:
            game.release(action)
        self.hands, self.piece = hands, game.pieces
        game.advance(start - game.time)
        self._found: dict[Move, Course] = {}
        self._searches = (self._explore(game, hold=False), self._explore(game, hold=True))

    def course(self, move: Move) -> Thought[Course | None]:
        """The keys before the drop, or None if the piece falls too fast or has no way there."""
        if move not in self._found:
            for _ in self._searches[move.hold]:
                yield
                if move in self._found:
                    break
        return self._found.get(move)

    def dropped(self, course: Course, pause: int) -> tuple[Stroke, ...]:
        """A course's strokes, and then those that lock the piece, if any key does."""
        course, rules = course.fork(), course.game.rules
        game = course.game
        if not self._wait(game, max(pause, game.clock.guard_until - game.time)):
            return course.strokes
        if rules.hard_drop or rules.soft_drop == "drop":
            course = course.strike("tap", Action.HARD_DROP if rules.hard_drop else Action.SOFT_DROP)
        elif not game.state.resting:
            course = self._hold_down(course.fork(), SINK, self.hands.row) or self._tap_down(course)
        if rules.soft_drop_locks and self._wait(course.game, self.hands.row):
            course = course.strike("tap", Action.SOFT_DROP)
        return course.strokes

    def _explore(self, game: Game, hold: bool) -> Iterator[None]:
        t = game.tables
        first = Course(game.copy(), (), ())
        if hold:
            if not (self._in_play(game) and game.state.can_hold):
                return
            first = first.strike("tap", Action.HOLD)._replace(keys=(Key(Action.HOLD),))
        if not self._in_play(first.game):
            return
        keys = [key for key in KEYS if key != SINK or game.rules.soft_drop != "drop"]
        seen = {_place(first.game.state, t)}
        self._note(first, hold)
        waiting = deque([first])
        while waiting:
            yield
            course = waiting.popleft().fork()
            if course.keys and not self._wait(course.game, self.hands.gap):
                continue
            for key in keys:
                # Most keys lead nowhere new, which is quicker to see with no time passing.
                probe = course.game.state.copy()
                if not routes.press(probe, t, key) or _place(probe, t) in seen:
                    continue
                yield
                longer = self._press(course, key)
                if longer and self._in_play(longer.game) and _place(longer.game.state, t) not in seen:
                    seen.add(_place(longer.game.state, t))
                    waiting.append(longer := longer._replace(keys=(*course.keys, key)))
                    self._note(longer, hold)

    def _note(self, course: Course, hold: bool) -> None:
        index, x, y, spin = _landing(course.game.state, course.game.tables)
        self._found.setdefault(Move((index, x, y, spin), hold), course)
        self._found.setdefault(Move((index, x, y, field.NO_SPIN), hold), course)

    def _press(self, course: Course, key: Key) -> Course | None:
        if not key.held:
            return course.fork().strike("tap", key.action)
        if key != SINK:
            return self._hold_down(course.fork(), key, self.hands.repeat)
        return self._hold_down(course.fork(), key, self.hands.row) or self._tap_down(course.fork())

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


def _landing(s: State, t: Tables) -> Landing:
    form = t.forms[s.form]
    spin = moves.spin(s, t) if s.resting else field.NO_SPIN
    return form.same, s.x, field.drop(s.bits, t, form, s.x, s.y), spin


def _place(s: State, t: Tables) -> tuple[int, bool, Landing]:
    return s.form, s.resting, _landing(s, t)
