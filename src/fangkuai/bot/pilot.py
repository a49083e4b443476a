"""The bot at the keyboard: the opponents of Versus, and the showcase."""

from collections import deque
from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from ..engine.events import Event
from ..engine.kernel import field, scoring
from ..engine.routes import Route
from ..game import Game
from ..match import Match
from ..steps import Steps
from .advisor import Advisor, ForfeitError, SearchAdvisor
from .levels import MS, SKILLS, Skill
from .search import Move
from .steering import Hands, Keystroke, Steering

QUICKEST = 34 * MS
"""The shortest time between keys, when the speed leaves no choice."""


class Pace(NamedTuple):
    """The timing of one piece."""

    hands: Hands
    look: int
    pause: int
    """Before the drop. It makes up for a look that the speed cut short."""
    patience: int
    """How long after the piece's entry to make do with what has been thought so far."""


def seat_bots(match: Match, guests: Mapping[str, Advisor] = {}) -> list["Pilot"]:
    """Give each bot among the participants its pilot. `guests` are others' bots, by their names."""
    pilots = []
    for number, who in enumerate(match.participants):
        if who.bot is not None:
            pilots.append(pilot_of(who.bot, match.games[number].setup.seed + number, guests.get(who.name)))
            match.attach(number, pilots[-1])
    return pilots


def pilot_of(level: int, seed: int, guest: Advisor | None = None) -> "Pilot":
    """At the pace of a level, and with its judgement too unless a guest brings its own."""
    skill, chance = SKILLS[level], Random(seed)
    return Pilot(guest or SearchAdvisor(skill.judgement, chance), skill, chance)


class Pilot:
    """A `Source` that plays an advisor's moves with real keys, at the pace of a skill.

    Thinking that comes late makes it slower, and at high speed shallower.
    """

    def __init__(self, advisor: Advisor, skill: Skill, chance: Random) -> None:
        self._advisor, self._skill, self._chance = advisor, skill, chance
        self.forfeit = ""
        """Why its advisor has given up, if it has."""

    def follow(self, game: Game) -> None:
        self._game = game
        self._situation: tuple[object, ...] = ()
        self._strokes: deque[Keystroke] = deque()
        self._work: Iterator[None] = iter(())

    @property
    def due(self) -> int | None:
        if self.forfeit:
            return self._game.time
        self._notice()
        return max(self._strokes[0].time, self._game.time) if self._strokes else None

    def think(self) -> bool:
        self._notice()
        try:
            return next(self._work, True) is None
        except ForfeitError as error:
            self.forfeit = str(error)
            return False

    def act(self) -> list[Event]:
        if self.forfeit:
            return self._game.resign()
        if self.due != self._game.time:
            return []
        time, how, action = self._strokes.popleft()
        if late := self._game.time - time:
            self._strokes = deque(stroke._replace(time=stroke.time + late) for stroke in self._strokes)
        events: list[Event] = getattr(self._game, how)(action)
        return events

    def _notice(self) -> None:
        """Start afresh for a new piece, a stack that has moved, or another handling."""
        game = self._game
        situation = (game.pieces, game.state.bits, game.state.live, game.timing)
        if situation != self._situation:
            self._situation = situation
            held_down = () if game.over else game.clock.down
            self._strokes = deque(Keystroke(game.time, "release", action) for action in held_down)
            self._work = self._play() if game.state.live else iter(())

    def _play(self) -> Iterator[None]:
        game, advisor, pace = self._game, self._advisor, self._pace()
        start, deadline = game.time + pace.look, game.time + pace.patience
        advisor.consider(game, pace.patience)
        while advisor.think():
            yield
            if advisor.has_advice and game.time >= deadline:
                break
        move = yield from self._steer(advisor.advice(), pace, start)
        yield
        if move:
            advisor.played(move)
            while advisor.think():
                yield

    def _pace(self) -> Pace:
        """The level's own pace, or a quicker one where the piece would not wait for it."""
        game, skill = self._game, self._skill
        s, t = game.state, game.tables
        falling = scoring.gravity(t, s.level) * max(1, s.y - field.stack_height(s.bits, t))
        resting = 0 if game.rules.lock == "gravity" else game.lock_delay
        tempo = 1 + skill.unevenness * self._chance.uniform(-1, 1)
        usual_gap, usual_look = round(skill.hands.gap * tempo), round(skill.look * tempo)
        gap = min(usual_gap, max(QUICKEST, falling // (2 * t.width), resting // 10))
        look = min(usual_look, max(gap, falling // 8))
        return Pace(
            Hands(gap, min(skill.hands.repeat, gap), skill.hands.row),
            look,
            pause=min(usual_look - look, resting // 2),
            patience=max(look, falling // 6) + resting // 3,
        )

    def _steer(self, order: list[Move], pace: Pace, start: int) -> Steps[Move | None]:
        """Decide the keys of the first move that is within reach, and return it."""
        game, lead = self._game, 0
        found: dict[Move, Route] = {}
        while True:
            start = max(start, game.time + lead)
            steering = Steering(game, pace.hands, start)
            for move in order:
                if course := (yield from steering.course(move, found.get(move))):
                    break
            else:
                return None
            yield
            if game.time <= start:
                self._strokes += steering.dropped(course, pace.pause + pace.hands.gap * bool(course.keys))
                return move
            # The moment for the first key went by during the thinking, so allow for that and think again.
            lead = 2 * lead + QUICKEST // 2
            order, found[move] = order[order.index(move) :], course.keys
