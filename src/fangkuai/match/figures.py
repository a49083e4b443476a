"""What a player did in a game: one fold over its events, for the panels, the results and the records."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Annotated

from ..engine.events import Event, Locked, Rewound, Sent
from ..engine.routes import Route, finesse
from ..errors import FangkuaiError
from ..game import Game
from ..modes import Rules
from ..replay import Replay
from ..schema import Between, Count

MOST_SPLITS = 200


@dataclass
class Figures:
    pieces: Count = 0
    lines: Count = 0
    keys: Count = 0
    """Presses of the shift and turn keys, and one for each drop."""
    judged: Count = 0
    """Pieces that finesse applies to."""
    clean: Count = 0
    """Judged pieces that took the fewest keys."""
    fours: Count = 0
    spins: Count = 0
    attack: Count = 0
    sent: Count = 0
    """What was left of the attack after it cancelled waiting rows."""
    splits: Annotated[tuple[Count, ...], Between(0, MOST_SPLITS)] = ()
    """In a race to a number of lines: when each was cleared."""

    @property
    def finesse(self) -> float | None:
        return self.clean / self.judged if self.judged else None

    def __add__(self, other: "Figures") -> "Figures":
        total = Figures(*(getattr(self, item.name) + getattr(other, item.name) for item in fields(self)))
        return replace(total, splits=total.splits[:MOST_SPLITS])

    def count(self, locked: Locked, rules: Rules) -> None:
        self.pieces += 1
        self.lines += locked.lines
        self.keys += locked.keys + 1
        self.fours += locked.lines >= 4
        self.spins += locked.lines > 0 and locked.spin != "none"
        self.attack += locked.attack
        if (fewest := fewest_keys(locked, rules)) is not None:
            self.judged += 1
            self.clean += locked.keys <= len(fewest)
        if rules.rank_by == "time" and rules.goal_lines:
            self.splits = (self.splits + (locked.time,) * locked.lines)[:MOST_SPLITS]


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
        self._game = game
        known = figures or (None if game.pieces else Figures())
        self._fold = None if known is None else Fold(game.rules, known, remembers=False)

    @property
    def figures(self) -> Figures:
        if self._fold is None:
            self._fold = Fold(self._game.rules, Figures(), self._game.rules.undo)
            with suppress(FangkuaiError):  # A position can be sound where its log is not.
                for events in Replay.of(self._game).events():
                    self._fold.note(events)
            self._fold.remembers &= self._fold.figures.pieces == self._game.pieces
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
