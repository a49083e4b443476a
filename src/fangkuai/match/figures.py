"""What a player did in a game: one fold over its events, for the panels, the results and the records."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from ..engine.events import Event, Locked, Rewound, Sent
from ..engine.routes import Route, finesse
from ..errors import FangkuaiError
from ..game import Game
from ..modes import Rules
from ..replay import Replay
from ..schema import EXACT_IN_JSON, Between, Count

MOST_SPLITS, MOST_SAMPLES = 200, 24
PIECE = 1_000


@dataclass
class Figures:
    """Of one player, in a round or a whole match."""

    pieces: Count = 0
    lines: Count = 0
    keys: Count = 0
    """Presses of any key. A drag of a finger is one."""
    judged: Count = 0
    """Pieces that finesse applies to, and that any key was pressed for."""
    clean: Count = 0
    """Judged pieces that took the fewest keys."""
    fours: Count = 0
    spins: Count = 0
    attack: Count = 0
    sent: Count = 0
    """What was left of the attack after it cancelled waiting rows."""
    splits: Annotated[tuple[Count, ...], Between(0, MOST_SPLITS)] = ()
    """In a race to a number of rows: when each was cleared."""
    drought: Count = 0
    """Pieces since the last I."""
    samples: Annotated[tuple[Count, ...], Between(0, MOST_SAMPLES)] = ()
    sample_time: Annotated[int, Between(1, 2**53)] = 1_000_000
    """The score after each span of this length, or where that is not what ranks, thousandths of pieces."""
    sampled: Count = 0
    sampled_at: Count = 0
    """The same at the last lock, and when that was."""

    @property
    def finesse(self) -> float | None:
        return self.clean / self.judged if self.judged else None

    @property
    def quad_rate(self) -> float | None:
        return 4 * self.fours / self.lines if self.lines else None

    def __add__(self, other: "Figures") -> "Figures":
        """The counts of two rounds together. What follows the course of one is the later's."""
        return replace(other, **{name: getattr(self, name) + getattr(other, name) for name in _COUNTS})

    def count(self, locked: Locked, rules: Rules) -> None:
        self.pieces += 1
        self.lines += locked.lines
        self.keys += locked.presses
        self.fours += locked.lines >= 4
        self.spins += locked.lines > 0 and locked.spin != "none"
        self.attack += locked.attack
        self.drought = 0 if locked.piece.kind == "I" else self.drought + 1
        self._sample(locked.time, rise=0 if rules.rank_by == "score" else PIECE)
        self.sampled = min(locked.score, EXACT_IN_JSON) if rules.rank_by == "score" else self.pieces * PIECE
        self.sampled_at = locked.time
        if locked.presses and (fewest := fewest_keys(locked, rules)) is not None:
            self.judged += 1
            self.clean += locked.keys <= len(fewest)
        if rules.rank_by == "time" and (rules.rubble or rules.goal_lines):
            rows = locked.dug if rules.rubble else locked.lines
            self.splits = (self.splits + (locked.time,) * rows)[
                : min(MOST_SPLITS, rules.rubble or rules.goal_lines)
            ]

    def _sample(self, time: int, rise: int) -> None:
        """There are never many, as the span doubles. A `rise` is spread evenly since the last lock."""
        while (due := (len(self.samples) + 1) * self.sample_time) < time:
            self.samples += (
                self.sampled + rise * max(0, due - self.sampled_at) // max(1, time - self.sampled_at),
            )
            if len(self.samples) == MOST_SAMPLES:
                self.samples, self.sample_time = self.samples[1::2], 2 * self.sample_time


_COUNTS = ("pieces", "lines", "keys", "judged", "clean", "fours", "spins", "attack", "sent")


class Fold:
    """Counts events. With `remembers`, it keeps the figures at each piece, so that undo takes them back."""

    def __init__(self, rules: Rules, figures: Figures, remembers: bool) -> None:
        self.rules, self.figures, self.remembers = rules, figures, remembers
        self._before: list[Figures] = []
        self._undone: list[Figures] = []

    def note(self, events: Sequence[Event]) -> None:
        for event in events:
            if type(event) is Locked:
                if self.remembers:
                    self._before.append(replace(self.figures))
                    self._undone.clear()
                self.figures.count(event, self.rules)
            elif type(event) is Sent and self.rules.rounds:  # In a race it reaches nobody.
                self.figures.sent += event.rows
            elif type(event) is Rewound:
                self._rewind(
                    *((self._before, self._undone) if event.pieces < 0 else (self._undone, self._before))
                )

    def _rewind(self, source: list[Figures], other: list[Figures]) -> None:
        left = self.figures
        other.append(left)
        self.figures = source.pop()
        if self.rules.trainer:  # It takes back each fault, and finesse would then always be perfect.
            self.figures.judged, self.figures.clean = left.judged, left.clean


class Tally:
    """The figures of a game in play. Where they are not known, or not enough is, it reads the game's log."""

    def __init__(self, game: Game, figures: Figures | None = None) -> None:
        self.game = game
        known = figures or (None if game.pieces else Figures())
        self._fold = None if known is None else Fold(game.rules, known, remembers=False)

    @property
    def figures(self) -> Figures:
        if self._fold is None:
            self._fold = Fold(self.game.rules, Figures(), self.game.rules.undo)
            with suppress(FangkuaiError):  # A position can be sound where its log is not.
                for events in Replay.of(self.game).events():
                    self._fold.note(events)
            self._fold.remembers &= self._fold.figures.pieces == self.game.pieces
        return self._fold.figures

    def note(self, events: Sequence[Event]) -> None:
        """Of the game's latest input."""
        if self._fold and not self._fold.remembers and any(type(event) is Rewound for event in events):
            self._fold = None
        if self._fold:
            self._fold.note(events)


def figures_by_lock(replay: Replay) -> Iterator[Figures]:
    """As they stood before the first lock, and after each."""
    fold = Fold(replay.rules, Figures(), replay.rules.undo)
    yield Figures()
    for events in replay.events():
        fold.note(events)
        yield replace(fold.figures)


def fewest_keys(locked: Locked, rules: Rules) -> Route | None:
    """The shortest way to where a piece locked, if finesse applies to it."""
    return finesse(locked.stack, rules.tables, *locked.landing[:3]) if rules.finesse else None
