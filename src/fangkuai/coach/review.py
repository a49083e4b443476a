"""The few pieces of a game that mattered most."""

from collections.abc import Iterable
from operator import itemgetter
from typing import Literal, NamedTuple

from ..bot import plans
from ..bot.aims import Aims, aims_for
from ..bot.search import NODES, Move, Search, SearchRoot, moves_now
from ..bot.steering import Hands, Steering
from ..engine import routes
from ..engine.board import Piece
from ..engine.events import Locked
from ..engine.routes import Key
from ..game import Game
from ..replay import Replay
from ..steps import Job, Steps, T
from . import remarks
from .phrase import Phrase
from .remarks import Outcome, Remark

HUMAN = Hands(gap=125_000, repeat=100_000, row=60_000)
"""Eight keys a second. A landing that these hands cannot reach is never proposed."""
REACTION = 200_000
QUICK = Hands(gap=1_000, repeat=100_000, row=1_000)

GLANCE_NODES = 500
GLANCES = 300
"""In a game of more pieces than this, the first pass shares out the nodes of this many."""
STUDY_NODES = 2_000
RIVALS = 2
"""How many landings are studied beside the one that was played: of the piece, and of the hold's."""
MISTAKE = 0.6
"""The least loss that is a mistake, in holes."""
HOLD_HANDICAP = 0.25
"""Advice about the same piece is easier to take in, so it wins unless the hold gains this much more."""
KEY_HANDICAP = 0.08
"""So is advice that takes fewer keys."""
FATAL = 100
"""The loss of a move that leads to a top-out, in holes."""


class Mark(NamedTuple):
    index: int  # type: ignore[assignment]
    """The number of the piece, from 0."""
    verdict: Literal["mistake", "keys", "good"]
    headline: Phrase
    sentence: Phrase
    advice: Phrase | None
    played: Piece
    better: Piece | None
    keys: tuple[Key, ...]
    """To the better landing, or else the fewest to the one that was played. The drop is left out."""


class Moment(NamedTuple):
    number: int
    game: Game
    locked: Locked

    @property
    def move(self) -> Move:
        s, t = self.game.state, self.game.tables
        return Move(
            self.locked.landing,
            t.orientations[self.locked.landing[0]].kind != t.orientations[s.orientation].kind,
        )

    @property
    def aims(self) -> Aims:
        return aims_for(self.game)

    @property
    def root(self) -> SearchRoot:
        """With no goal in view: next to a win, every other difference between plans would vanish."""
        root = SearchRoot.of(self.game, self.aims)
        return root._replace(start=root.start._replace(to_go=-1))

    def outcome(self, move: Move) -> Outcome:
        return Outcome.of(self.game, self.aims, move)

    def steering(self) -> Steering:
        return Steering(self.game, HUMAN, self.game.time + REACTION)

    def holes(self, worth: int) -> float:
        """A difference in worth, as so many fresh holes."""
        w = self.aims.style
        return min(FATAL, worth / -(w.holes + w.roofs + w.holed_rows + w.cover + w.first_cover))


class Shortlist:
    """The weightiest few of many turns, so that a long game takes no more memory than a short one."""

    def __init__(self, length: int) -> None:
        self.length = length
        self.entries: list[tuple[float, Moment]] = []

    def offer(self, weight: float, moment: Moment) -> None:
        if weight > 0:
            self.entries.append((weight, moment))
            self.entries.sort(key=lambda entry: -entry[0])
            del self.entries[self.length :]


def review(turns: Iterable[tuple[Game, Locked]], count: int) -> Job[list[Mark]]:
    """Mark a game of `count` turns, in order of play. Yields its progress, from 0 to 1, after each slice.

    A turn is a copy of the game as its piece came into play, and the lock that followed.
    """
    room = min(14, 8 + count // 150)
    suspects, fumbles = Shortlist(2 * room), Shortlist(4)
    feats: dict[str, tuple[float, Moment, Remark]] = {}
    nodes = GLANCE_NODES * GLANCES // max(GLANCES, count)
    first_pass = count / (count + 20 * suspects.length)
    for number, (game, locked) in enumerate(turns):
        progress = first_pass * min(1, number / max(1, count))
        yield progress
        moment = Moment(number, game, locked)
        if not game.state.live or locked.stack != game.state.bits:
            continue  # The floor rose meanwhile, so the player chose on another board than this.
        loss = yield from _reporting(_glance(moment, nodes), progress)
        suspects.offer(loss, moment)
        fumbles.offer(_wasted_keys(moment), moment)
        yield progress
        if loss < MISTAKE and (feat := remarks.praise(moment.outcome(moment.move))):
            weight, remark = feat
            if weight > feats.get(remark.headline.template, (0,))[0]:
                feats[remark.headline.template] = (weight, moment, remark)
    mistakes = []
    for place, (_, moment) in enumerate(suspects.entries):
        progress = first_pass + (1 - first_pass) * place / len(suspects.entries)
        if found := (yield from _reporting(_study(moment), progress)):
            mistakes.append(found)
    # Near the end of a lost game each move is fatal. The first tells the story.
    fatal = sorted((mark for loss, mark in mistakes if loss > FATAL / 2), key=itemgetter(0))
    others = [mark for loss, mark in sorted(mistakes, key=itemgetter(0), reverse=True) if loss <= FATAL / 2]
    # A landing that was passed over again and again is one lesson.
    lessons: dict[object, Mark] = {}
    for mistake in fatal[:1] + others:
        lessons.setdefault(mistake.better and mistake.better.cells, mistake)
    marks = {mark.index: mark for mark in list(lessons.values())[: room - 1]}
    best_feats = sorted(feats.values(), key=lambda feat: -feat[0])
    extras = [
        _praise(moment, remark) for _, moment, remark in best_feats[: max(1, room // 2 - len(marks) // 2)]
    ]
    extras[1:1] = [_fumble(moment) for _, moment in fumbles.entries[: 1 + (len(marks) < room // 2)]]
    for extra in extras:
        if len(marks) < room and (mark := (yield from _reporting(extra, 1.0))):
            marks.setdefault(mark.index, mark)
    yield 1.0
    return [marks[index] for index in sorted(marks)]


def _reporting(thought: Steps[T], progress: float) -> Job[T]:
    while True:
        try:
            next(thought)
        except StopIteration as end:
            result: T = end.value
            return result
        yield progress


def _worth(root: SearchRoot, move: Move, nodes: int, depth: int = 0) -> Steps[int]:
    """Each move that is compared gets a search of its own, so that all are judged alike."""
    search = Search(root)
    yield from search.run([move], nodes, depth)
    return search.merits[0][1]


def _glance(moment: Moment, nodes: int) -> Steps[float]:
    """A rough measure of what the move lost."""
    root, played = moment.root, moment.move
    moves = yield from moves_now(moment.game, root)
    if played.hold and not any(move.hold for move in moves):
        return 0  # The hold brought a piece that could not be seen.
    depth = 1 if nodes < 60 else 2 if nodes < 400 else 3
    search = Search(root)
    yield from search.run(moves, nodes, depth)
    best = search.ranking()[0]
    if moves[best] == played or moment.outcome(played).won:
        return 0
    return moment.holes(search.merits[best][1] - (yield from _worth(root, played, nodes // 2, depth)))


def _study(moment: Moment) -> Steps[tuple[float, Mark] | None]:
    """The loss and the mark, if a landing within reach is clearly better, for a plain reason."""
    root, steering, played = moment.root, moment.steering(), moment.outcome(moment.move)
    moves = yield from moves_now(moment.game, root)
    search = Search(root)
    yield from search.run(moves, NODES)
    ranked = [moves[number] for number in search.ranking()]
    if ranked[0] == moment.move:
        return None
    played_worth = yield from _worth(root, moment.move, STUDY_NODES)
    studied, clearly_better = [0, 0], []
    for move in ranked:
        if move == moment.move or studied[move.hold] == RIVALS:
            continue
        yield
        better = moment.outcome(move)
        remark = remarks.blame(played, better, postponed=_is_postponed(moment, played, better, move))
        if remark and (course := (yield from steering.course(move))):
            studied[move.hold] += 1
            loss = moment.holes((yield from _worth(root, move, STUDY_NODES)) - played_worth)
            if loss >= MISTAKE:
                mark = Mark(moment.number, "mistake", *remark, moment.locked.piece, better.piece, course.keys)
                clearly_better.append(
                    (loss - HOLD_HANDICAP * move.hold - KEY_HANDICAP * len(course.keys), mark)
                )
    return max(clearly_better, key=itemgetter(0), default=None)


def _is_postponed(moment: Moment, played: Outcome, better: Outcome, move: Move) -> bool:
    """Whether a clear by the other piece is still there for the taking after the one that was played."""
    if move.hold == played.hold or played.lines or not better.lines:
        return False
    t = moment.game.tables
    index = t.first_orientation[t.orientations[move.landing[0]].kind]
    return move.landing in plans.landings(played.after, t, moment.aims, index)


def _fewest_keys(moment: Moment) -> routes.Route | None:
    return routes.finesse(moment.locked.stack, moment.game.tables, *moment.locked.landing[:3])


def _wasted_keys(moment: Moment) -> int:
    locked = moment.locked
    if not (moment.game.rules.finesse and locked.keys and locked.spin == "none"):
        return 0
    fewest = _fewest_keys(moment)
    return 0 if fewest is None else locked.keys - len(fewest)


def _fumble(moment: Moment) -> Steps[Mark | None]:
    """Only where the speed allowed the fewest keys."""
    fewest = _fewest_keys(moment)
    course = yield from moment.steering().course(moment.move)
    if fewest is None or course is None or len(course.keys) - moment.move.hold > len(fewest):
        return None
    remark = remarks.wasted_keys(moment.locked.piece.kind, moment.locked.keys, len(fewest))
    return Mark(
        moment.number, "keys", *remark, moment.locked.piece, None, (*course.keys[: moment.move.hold], *fewest)
    )


def _praise(moment: Moment, remark: Remark) -> Steps[Mark | None]:
    for steering in (moment.steering(), Steering(moment.game, QUICK, moment.game.time)):
        if course := (yield from steering.course(moment.move)):
            return Mark(moment.number, "good", *remark, moment.locked.piece, None, course.keys)
    return None


def review_of_replay(replay: Replay) -> Job[list[Mark]]:
    return review(replay.each_piece(), len(replay.lock_times))
