"""A beam search over the visible queue and the hold, in slices."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from ..engine.kernel import moves, randomizer, reach
from ..engine.kernel.reach import Landing
from ..engine.kernel.state import NO_PIECE
from ..engine.kernel.tables import Tables
from ..engine.objective import rows_left
from ..game import Game
from ..steps import Steps
from . import features, plans
from .aims import Aims
from .plans import Plan

NODES = 7_500
"""The budget of the bot at its best."""
WORTH = attrgetter("worth")
SLICE = 16
"""Nodes between pauses."""
NARROWEST = 3
"""A search goes less deep if it could not follow this many plans at each depth."""
FEW_IN_SIGHT = 3
MOST_GUESSES = 16
"""With so few pieces in sight, nodes that are left over go on so many plans' chances with the next."""


class Move(NamedTuple):
    landing: Landing
    hold: bool


class SearchRoot(NamedTuple):
    """All that the search knows of a game, which is no more than its player can see."""

    tables: Tables
    aims: Aims
    start: Plan
    queue: tuple[int, ...]
    """The piece in play, then the previews."""

    @classmethod
    def of(cls, game: Game, aims: Aims) -> "SearchRoot":
        s, rules = game.state, game.rules
        coming = (randomizer.coming(s, place) for place in range(rules.previews))
        queue, to_go = (
            (s.orientation, *(index for index in coming if index != NO_PIECE)),
            rows_left(game.objectives),
        )
        start = Plan(
            0, 0, s.bits, s.held, 0, s.combo, s.chain, game.incoming, s.rubble, to_go or -1, False, 0
        )
        return cls(game.tables, aims, start, queue)

    def after(self, plan: Plan) -> "SearchRoot":
        """What will be known once a plan is played, short of the previews that it uncovers."""
        return self._replace(start=plan._replace(earned=0, dealt=0), queue=self.queue[plan.dealt :])

    def choices(self, plan: Plan) -> list[tuple[int, int, int]]:
        return plans.choices(plan, self.tables, self.queue)

    def depth(self, nodes: int, wanted: int = 0) -> int:
        """How many pieces deep to search: as `wanted`, or as suits the nodes, but never out of sight."""
        t = self.tables
        visible = max(1, len(self.queue) - (t.hold and self.start.held < 0))
        return min(visible, wanted or 1 + nodes // (NARROWEST * 2 * t.width * (1 + t.hold)))

    def moves_to_come(self) -> Steps[list[Move]]:
        """The moves of a piece that has not come into play yet."""
        found = []
        for hold, (orientation, _, _) in enumerate(self.choices(self.start)):
            landings = plans.landings(self.start.bits, self.tables, self.aims, orientation)
            found += [Move(landing, bool(hold)) for landing in landings]
            yield
        return found


def moves_now(game: Game, root: SearchRoot) -> Steps[list[Move]]:
    """The moves of the piece in play from where it is, and of the one that Hold brings, if that is known."""
    t, swapped = game.tables, game.state.copy()
    starts = [game.state]
    if len(root.choices(root.start)) > 1 and moves.hold(swapped, t) and swapped.live:
        starts.append(swapped)
    found = []
    for s in starts:
        found += [Move(landing, s is swapped) for landing in reach.landings(s, t)]
        yield
    return found


class Search:
    """Ranks moves by the best plan that starts with each. A node is one landing that is judged."""

    def __init__(self, root: SearchRoot, weights: tuple[int, ...] | None = None) -> None:
        self.root, self.weights = root, weights
        self.moves: Sequence[Move] = ()
        self.outcomes: list[Plan] = []
        """The plan of each move alone."""
        self.merits: list[tuple[int, int]] = []
        """For each move, the depth that its plans reached, and the worth of the best there."""
        self._spent = 0

    def ranking(self) -> list[int]:
        """The numbers of the moves, best first, by what has been searched so far."""
        return sorted(range(len(self.merits)), key=self.merits.__getitem__, reverse=True)

    def run(self, moves: Sequence[Move], nodes: int, depth: int = 0) -> Steps[None]:
        """Spend about `nodes` beyond the moves themselves, going `depth` pieces deep or as far as suits."""
        root, t = self.root, self.root.tables
        choices, outcomes = root.choices(root.start), []
        for number, (landing, hold) in enumerate(moves):
            _, held, dealt = choices[hold]
            wait = plans.pieces_before_spinner(t, root.aims, root.queue, held, dealt)
            outcomes.append(self._extend(root.start._replace(first=number), landing, held, dealt, wait))
            if number % SLICE == SLICE - 1:
                yield
        self.moves, self.outcomes, self.merits = moves, outcomes, [(0, plan.worth) for plan in outcomes]
        beam, deepest, self._spent = outcomes, root.depth(nodes, depth), 0
        for reached in range(1, deepest):
            beam = yield from self._deepen(beam, max(1, nodes // (deepest - 1)), reached)
        if not depth and len(root.queue) <= FEW_IN_SIGHT:
            yield from self._guess(beam, nodes - self._spent, deepest)

    def _deepen(self, beam: list[Plan], nodes: int, depth: int) -> Steps[list[Plan]]:
        """Extend the best plans by a piece, until the nodes are spent."""
        longer: list[Plan] = []
        merits, seen, width = self.merits.copy(), set(), 16 + nodes // 12
        for plan in sorted(beam, key=WORTH, reverse=True):
            if nodes <= 0:
                break
            if (plan.bits, plan.held) in seen:
                continue
            seen.add((plan.bits, plan.held))
            if children := (yield from self._branch(plan, self.root.queue)):
                merits[plan.first] = max(merits[plan.first], (depth, max(map(WORTH, children))))
                longer += children
                nodes -= len(children)
                self._spent += len(children)
            # Thousands of living plans would set off the garbage collector, whose pause can drop a frame.
            if len(longer) > 2 * width:
                longer = sorted(longer, key=WORTH, reverse=True)[:width]
        self.merits = merits
        return longer

    def _guess(self, beam: list[Plan], nodes: int, depth: int) -> Steps[None]:
        """Judge the best few plans again, by the mean of the best reply to each piece that might follow."""
        t, _, _, queue = self.root
        a_plan = 5 * t.width * len(set(t.deck)) * (1 + t.hold) // 2
        merits = self.merits.copy()
        for plan in sorted(beam, key=WORTH, reverse=True)[: min(MOST_GUESSES, max(0, nodes) // a_plan)]:
            total = 0
            for kind, cards in Counter(t.deck).items():
                replies = yield from self._branch(plan, (*queue, t.first_orientation[kind]))
                total += cards * max(map(WORTH, replies), default=-plans.decisive(plan.dealt))
            merits[plan.first] = max(merits[plan.first], (depth, total // len(t.deck)))
        self.merits = merits

    def _branch(self, plan: Plan, queue: tuple[int, ...]) -> Steps[list[Plan]]:
        """Each plan that is one piece longer. One that has ended stands for itself."""
        t, aims, _, _ = self.root
        yield
        if plan.over:
            return [plan]
        if moves.entry_row(plan.bits, t, queue[plan.dealt], t.orientations[queue[plan.dealt]].spawn_x) < 0:
            return [plan._replace(worth=plan.earned - plans.decisive(plan.dealt), over=True)]
        children = []
        for orientation, held, dealt in dict.fromkeys(plans.choices(plan, t, queue)):
            wait = plans.pieces_before_spinner(t, aims, queue, held, dealt)
            landings = plans.landings(plan.bits, t, aims, orientation)
            sound = [landing for landing in landings if not plans.is_reckless(plan.bits, t, landing)]
            for number, landing in enumerate(sound or landings):
                if number % SLICE == 0:
                    yield
                children.append(self._extend(plan, landing, held, dealt, wait))
            yield
        return children

    def _extend(self, plan: Plan, landing: Landing, held: int, dealt: int, wait: int) -> Plan:
        t = self.root.tables
        child = plans.extend(plan, t, self.root.aims, landing, held, dealt, wait)
        if self.weights is None or child.over:
            return child
        _, measured = features.measure(plan.bits, t, t.orientations[landing[0]], landing[1], landing[2])
        total = plan.earned + features.rate(self.weights, measured)
        return child._replace(worth=total, earned=total)
