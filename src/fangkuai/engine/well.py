"""The position of a game as a player sees it: the stack with its colours, the pieces, and garbage."""

from typing import NamedTuple

from .board import GARBAGE, TINT_SHIFT, Board, Cell, Piece
from .events import SPINS, Event, HardDropped, LevelRose, Locked, Rose, Sent, Spin, Swept
from .kernel import field, garbage, moves, randomizer, reach
from .kernel.reach import Landing
from .kernel.state import NO_PIECE, State
from .kernel.tables import Tables
from .objective import TimeUp, goals_of
from .physics import Physics
from .start import EMPTY, Setup

CHECKSUM_MODULUS = 1_073_741_789
"""The largest prime that is a single digit of a Python integer."""


class Placement(NamedTuple):
    """A landing that `Game.placements` offers."""

    tables: Tables
    landing: Landing
    hold: bool
    """Whether it is a landing of the piece that Hold brings."""
    origin: tuple[object, ...]
    """The position that it was found in."""

    @property
    def piece(self) -> Piece:
        orientation, x, y, _ = self.landing
        imprint = self.tables.imprints[orientation]
        return Piece(imprint.letter, self.tables.orientations[orientation].turn, x, y, imprint.outline)

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.piece.cells

    @property
    def spin(self) -> Spin:
        return SPINS[self.landing[3]]

    def __repr__(self) -> str:
        return f"Placement({self.piece.kind!r}, cells={self.cells}, spin={self.spin!r}, hold={self.hold})"


class Well:
    """The part of `Game` that has no clock and no keys."""

    __slots__ = ("_events", "_tints", "colors", "objectives", "physics", "setup", "state", "tables")

    def __init__(self, physics: Physics, tables: Tables, setup: Setup) -> None:
        seed, level, _, start, objective = self.setup = setup
        self.physics, self._tints = physics, physics.tints
        t = self.tables = tables
        pieces = randomizer.stream(seed, randomizer.PIECE_STREAM)
        s = self.state = State(pieces, randomizer.stream(seed, randomizer.GARBAGE_STREAM), level, level)
        self.colors = 0
        """As `Board.colors`."""
        self._events: list[Event] = []
        if start is not EMPTY:
            start.apply(s, t)
            self.colors = start.board.colors if start.board else 0
        if physics.rubble:
            self._color_risen(garbage.add_rubble(s, t))
        self.objectives = [objective] if objective else goals_of(physics, s)
        moves.begin(s, t)

    @property
    def piece(self) -> Piece | None:
        """The piece in play: None between pieces and after the end."""
        s = self.state
        return self.piece_at(s.orientation, s.x, s.y) if s.live else None

    @property
    def ghost(self) -> Piece | None:
        """Where the piece would land."""
        s, t = self.state, self.tables
        return (
            self.piece_at(s.orientation, s.x, field.drop(s.bits, t, t.orientations[s.orientation], s.x, s.y))
            if s.live
            else None
        )

    @property
    def previews(self) -> tuple[Piece, ...]:
        """The visible queue, each piece as it will appear."""
        s = self.state
        coming = [randomizer.coming(s, place) for place in range(self.physics.previews)]
        return tuple(
            self.piece_at(index, 0, 0, n + s.live) for n, index in enumerate(coming) if index != NO_PIECE
        )

    @property
    def next_entry(self) -> Piece | None:
        """The next piece where it would appear on the stack as it is, if the player can know that."""
        s, t, index = self.state, self.tables, randomizer.coming(self.state, 0)
        if index == NO_PIECE or t.spawn_random or not self.physics.previews:
            return None
        x = t.orientations[index].spawn_x
        y = moves.entry_row(s.bits, t, index, x)
        return self.piece_at(index, x, t.orientations[index].spawn_y if y < 0 else y)

    @property
    def next(self) -> tuple[str, ...]:
        return tuple(piece.kind for piece in self.previews)

    @property
    def held(self) -> str | None:
        return None if self.state.held < 0 else self.tables.imprints[self.state.held].letter

    @property
    def board(self) -> Board:
        return Board(self.tables.width, self.tables.height, self.colors)

    @property
    def score(self) -> int:
        return self.state.score

    @property
    def lines(self) -> int:
        return self.state.lines

    @property
    def level(self) -> int:
        return self.state.level

    @property
    def pieces(self) -> int:
        """How many have locked."""
        return self.state.pieces

    @property
    def attack(self) -> int:
        """Rows of attack earned, before any cancelling."""
        return self.state.attack

    @property
    def incoming(self) -> int:
        """Rows of garbage that are waiting to rise."""
        return garbage.incoming(self.state)

    @property
    def over(self) -> bool:
        return self.state.over

    @property
    def won(self) -> bool:
        """Whether the game ended by reaching its goal."""
        return self.state.won

    def piece_at(self, orientation: int, x: int, y: int, later: int = 0) -> Piece:
        """An orientation as a value, with the tint of the piece that locks `later` pieces from now."""
        imprint, tint = self.tables.imprints[orientation], (self.state.pieces + later) % self._tints
        return Piece(imprint.letter, self.tables.orientations[orientation].turn, x, y, imprint.outline, tint)

    def placements(self, hold: bool = False) -> list[Placement]:
        """Each set of cells where keys can land the piece, with the best spin that gets there.

        With `hold`, those of the piece that Hold brings follow. Gravity is left out.
        """
        starts = [self.state] if self.state.live else []
        if hold and starts and moves.hold(swapped := self.state.copy(), self.tables) and swapped.live:
            starts.append(swapped)
        origin, s, t = self._origin(), self.state, self.tables
        return [
            Placement(t, landing, start is not s, origin)
            for start in starts
            for landing in reach.landings(start, t)
        ]

    def _origin(self) -> tuple[object, ...]:
        s = self.state
        return (
            self.tables,
            s.live,
            s.bits,
            s.orientation,
            s.x,
            s.y,
            s.arrival,
            s.resets,
            s.held,
            s.can_hold,
            s.queue,
        )

    def _lock_piece(self, spin: int, time: int, dropped: int | None, presses: int) -> Locked:
        s, t = self.state, self.tables
        index, x, y, stack, level = s.orientation, s.x, s.y, s.bits, s.level
        piece, imprint = self.piece_at(index, x, y), t.imprints[index]
        if dropped is not None:
            self._events.append(HardDropped(piece, dropped))
        self.colors |= (imprint.stencil * (imprint.code | (piece.tint << TINT_SHIFT))) << (
            8 * (y * t.stride + x)
        )
        full, points, attack, chained = moves.lock(s, t, spin)
        rows: tuple[int, ...] = ()
        filled, dug, is_digging = None, 0, bool(full and s.rubble)
        if full:
            heights = range(field.stack_height(full, t))
            rows = tuple(row for row in heights if (full >> (row * t.stride + t.width)) & 1)
            filled, dug = self.board, garbage.dig(s, t, full)
            self.colors = field.remove_rows(self.colors, t, full, 8)
        checksum = (s.bits + s.piece_stream + s.score * 31) % CHECKSUM_MODULUS
        landing = (t.orientations[index].same, x, y, spin)
        locked = Locked(
            piece, SPINS[spin], rows, points, attack, s.combo, chained, not s.bits,
            s.keys, presses + s.keys, s.score, time, checksum, landing, stack, filled, dug,
        )  # fmt: skip
        self._events.append(locked)
        if s.level > level:
            self._events.append(LevelRose(s.level))
        if attack and (left := garbage.cancel(s, attack)):
            self._events.append(Sent(left))
        if s.waiting and not rows:
            self._color_risen(garbage.raise_waiting(s, t))
        if is_digging:
            self._color_risen(garbage.add_rubble(s, t))
        if rows or self.setup.objective:  # Only a clear brings a goal of the rules nearer.
            self._judge(locked)
        return locked

    def _judge(self, event: Locked | TimeUp) -> None:
        for number, objective in enumerate(self.objectives):
            if (after := objective.after(event)) is not objective:
                # Copies of the game share the list.
                self.objectives = [*self.objectives[:number], after, *self.objectives[number + 1 :]]
                self.state.over |= after.verdict != "going"
                self.state.won |= after.verdict == "reached"

    def _color_risen(self, rows: int) -> None:
        """Follow the kernel, which has pushed rows in at the bottom."""
        if rows:
            s, t = self.state, self.tables
            grey = sum(GARBAGE << (8 * at) for at in range(rows * t.stride) if (s.bits >> at) & 1)
            lifted = self.colors << (8 * rows * t.stride)
            self.colors = (lifted | grey) & ((1 << (8 * t.rows * t.stride)) - 1)
            self._events.append(Rose(rows))

    def _sweep(self, rows: int) -> None:
        """Remove rows at the bottom, for no points."""
        s, t = self.state, self.tables
        kept = self.colors >> (8 * rows * t.stride)
        self._events.append(Swept(Board(t.width, t.height, self.colors ^ (kept << (8 * rows * t.stride)))))
        self.colors = kept
        s.bits >>= rows * t.stride
        s.rubble = max(0, s.rubble - rows)
