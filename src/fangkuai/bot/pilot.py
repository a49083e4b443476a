"""The bot at the keyboard: the opponents of Versus, and the showcase."""

from collections import deque
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from ..engine import field, scoring
from ..engine.events import Event
from ..engine.game import Game
from ..engine.round import Round
from ..engine.routes import Route
from ..engine.schema import refuse
from ..engine.tables import NEVER
from ..steps import Steps
from .aims import Ambition, aims_for
from .search import Move, Search, Sight, moves_now
from .steering import Hands, Steering, Stroke

MS = 1_000
FRAME = 17 * MS
QUICKEST = 2 * FRAME
"""The shortest time between keys, when the speed leaves no choice."""
NODE_TIME = 250
"""The game time to allow for a node. A slow device thinks for only a part of each frame."""


class Skill(NamedTuple):
    ambition: Ambition
    nodes: int
    holds: bool
    look: int
    """The time from a piece's entry to its first key."""
    hands: Hands
    misjudges: float = 0
    """How often it takes one of the next best landings."""
    slips: float = 0
    """How often it drops a piece one column off."""
    unevenness: float = 0.35


SKILLS = (
    Skill(Ambition.SPINS, 2_000, True, 260 * MS, Hands(90 * MS, 70 * MS, 30 * MS), unevenness=0),
    Skill(Ambition.LINES, 0, False, 1_600 * MS, Hands(340 * MS, 0, 120 * MS), 0.2, 0.08),
    Skill(Ambition.LINES, 150, False, 750 * MS, Hands(210 * MS, 0, 70 * MS), 0.08, 0.02),
    Skill(Ambition.FOURS, 400, True, 500 * MS, Hands(145 * MS, 70 * MS, 50 * MS), 0.05, 0.012),
    Skill(Ambition.SPINS, 900, True, 260 * MS, Hands(95 * MS, 70 * MS, 18 * MS), 0.03, 0.006),
    Skill(Ambition.SPINS, 2_000, True, 150 * MS, Hands(60 * MS, 50 * MS, 6 * MS), 0.01, 0.002),
)
"""By level."""


class Pace(NamedTuple):
    """The timing of one piece."""

    hands: Hands
    look: int
    pause: int
    """Before the drop. It makes up for a look that the speed cut short."""
    patience: int
    """How long after the piece's entry to make do with what has been thought so far."""
    nodes: int


class Pilot:
    """Plays a game with real keys. Level 0 is flawless, and levels 1 to 5 are ever better opponents.

    The caller owns time. It calls `think` whenever it has some to spare, and `act` when the game has
    reached `due`. Thinking that comes late makes the pilot slower, and at high speed shallower.
    """

    def __init__(self, game: Game, level: int, seed: int = 0) -> None:
        if type(level) is not int or not 0 <= level < len(SKILLS):
            raise refuse("level", f"a whole number from 0 to {len(SKILLS) - 1}", level)
        self.game, self.skill = game, SKILLS[level]
        self._chance = Random(seed)
        self._turn: tuple[object, ...] = ()
        self._strokes: deque[Stroke] = deque()
        self._work: Iterator[None] = iter(())
        self._forecast: tuple[Search, Iterator[None]] | None = None
        """The search for the next piece, which starts while this one is steered."""

    @property
    def due(self) -> int | None:
        """The game time of the next key, if one has been decided."""
        self._notice()
        return max(self._strokes[0].time, self.game.time) if self._strokes else None

    def think(self) -> bool:
        """Think for a fraction of a millisecond. Returns whether there is more to think about."""
        self._notice()
        return next(self._work, True) is None

    def act(self) -> list[Event]:
        """Press or release the key that is due, if one is."""
        if self.due != self.game.time:
            return []
        time, how, action = self._strokes.popleft()
        if late := self.game.time - time:
            self._strokes = deque(stroke._replace(time=stroke.time + late) for stroke in self._strokes)
        events: list[Event] = getattr(self.game, how)(action)
        return events

    def _notice(self) -> None:
        """Start afresh for a new piece, a stack that has moved, or another handling."""
        game = self.game
        turn = (game.pieces, game.state.bits, game.state.live, game.timing)
        if turn != self._turn:
            self._turn = turn
            held_down = () if game.over else game.clock.down
            self._strokes = deque(Stroke(game.time, "release", action) for action in held_down)
            self._work = self._play() if game.state.live else iter(())

    def _play(self) -> Iterator[None]:
        game, pace = self.game, self._pace()
        start = game.time + pace.look
        search = yield from self._search(pace)
        number = yield from self._steer(search, pace, start)
        yield
        if number is not None and game.rules.previews >= 3 and not search.outcomes[number].over:
            ahead = Search(search.sight.after(search.outcomes[number]))
            self._forecast = (ahead, work := self._look(ahead, ahead.sight.moves_to_come(), pace.nodes))
            for _ in work:
                yield

    def _pace(self) -> Pace:
        """The level's own pace, or a quicker one where the piece would not wait for it."""
        game, skill = self.game, self.skill
        s, t = game.state, game.tables
        falling = scoring.gravity(t, s.level) * max(1, s.y - field.stack_height(s.bits, t))
        resting = 0 if game.rules.lock == "gravity" else game.timing.lock_delay
        tempo = 1 + skill.unevenness * self._chance.uniform(-1, 1)
        usual_gap, usual_look = round(skill.hands.gap * tempo), round(skill.look * tempo)
        gap = min(usual_gap, max(QUICKEST, falling // (2 * t.width), resting // 10))
        look = min(usual_look, max(gap, falling // 8))
        patience = max(look, falling // 6) + resting // 3
        return Pace(
            Hands(gap, min(skill.hands.repeat, gap), skill.hands.row),
            look,
            pause=min(usual_look - look, resting // 2),
            patience=patience,
            nodes=min(skill.nodes, patience // NODE_TIME),
        )

    def _steer(self, search: Search, pace: Pace, start: int) -> Steps[int | None]:
        """Decide the strokes of the best move that is within reach, and return its number."""
        game, order, lead = self.game, self._order(search), 0
        found: dict[int, Route] = {}
        while True:
            start = max(start, game.time + lead)
            steering = Steering(game, pace.hands, start)
            for number in order:
                if course := (yield from steering.course(search.moves[number], found.get(number))):
                    break
            else:
                return None
            yield
            if game.time <= start:
                self._strokes += steering.dropped(course, pace.pause + pace.hands.gap * bool(course.keys))
                return number
            # The moment for the first key went by during the thinking, so allow for that and think again.
            lead = 2 * lead + FRAME
            order, found[number] = order[order.index(number) :], course.keys

    def _search(self, pace: Pace) -> Steps[Search]:
        game, forecast, deadline = self.game, self._forecast, self.game.time + pace.patience
        self._forecast = None
        sight = Sight.of(game, aims_for(game, self.skill.ambition))
        if forecast and _foresaw(forecast[0].sight, sight):
            search, work = forecast
        else:
            search = Search(sight)
            work = self._look(search, moves_now(game.copy(), sight), pace.nodes)
        for _ in work:
            yield
            if search.merits and game.time >= deadline:
                break
        search.sight = sight
        return search

    def _look(self, search: Search, finding: Steps[list[Move]], nodes: int) -> Iterator[None]:
        moves = yield from finding
        known = [move for move in moves if self.skill.holds or not move.hold]
        yield from search.run(known, nodes)

    def _order(self, search: Search) -> list[int]:
        """The moves in the order in which to try them, with now and then a mistake in front."""
        order, luck = search.ranking(), self._chance.random()
        mistakes: list[int] = []
        if luck < self.skill.misjudges:
            mistakes = order[1:4]
        elif order and luck < self.skill.misjudges + self.skill.slips:
            (form, x, _, _), hold = search.moves[order[0]]
            beside = {(form, x - 1, hold), (form, x + 1, hold)}
            mistakes = [n for n in order if (*search.moves[n].landing[:2], search.moves[n].hold) in beside]
        return [self._chance.choice(mistakes), *order] if mistakes else order


def _foresaw(forecast: Sight, sight: Sight) -> bool:
    same_stack = (forecast.start.bits, forecast.start.held) == (sight.start.bits, sight.start.held)
    return same_stack and forecast.queue == sight.queue[: len(forecast.queue)]


def play_round(pilots: Sequence[Pilot], until: int = NEVER, slices_a_frame: int = 0) -> Round:
    """Let one pilot, or several against each other, play without a screen to the end or to a game time.

    Thinking takes no game time, unless `slices_a_frame` rations it as a slow device would.
    """
    match = Round([pilot.game for pilot in pilots])
    frame = match.time
    while not match.over and match.time < until:
        if not slices_a_frame:
            for pilot in pilots:
                while pilot.think():
                    pass
        elif match.time == frame:
            frame += FRAME
            for pilot in pilots:
                all(pilot.think() for _ in range(slices_a_frame))
        dues = [due for pilot in pilots if (due := pilot.due) is not None]
        time = min(frame if slices_a_frame else NEVER, match.next_due, *dues)
        if time == NEVER:
            break
        match.advance_to(min(time, until))
        for player, pilot in enumerate(pilots):
            match.deliver(player, pilot.act())
    return match
