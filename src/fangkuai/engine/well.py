"""The position of a game as a player sees it: the stack with its colours, the pieces, and garbage."""

from typing import NamedTuple

from . import field, moves, randomizer, reach
from .board import GARBAGE, TINT_SHIFT, Board, Cell, Piece
from .errors import FangkuaiError
from .events import SPINS, Event, HardDropped, LevelRose, Locked, Rose, Sent, Spin, Swept
from .handling import Handling
from .reach import Landing
from .routes import routes
from .rules import Rules
from .state import FORM_BITS, State
from .tables import Tables

LONGEST_QUEUE = 100_000
CHECKSUM_MODULUS = 1_073_741_789
"""The largest prime that is a single digit of a Python integer."""


class Setup(NamedTuple):
    """All that decides a game, apart from its inputs."""

    rules: Rules
    seed: int
    level: int
    board: Board | None
    queue: str
    handling: Handling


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
        form, x, y, _ = self.landing
        stamp = self.tables.stamps[form]
        return Piece(stamp.letter, self.tables.forms[form].turn, x, y, stamp.outline)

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

    __slots__ = ("_events", "paint", "rules", "setup", "state", "tables", "waiting")

    def __init__(self, setup: Setup) -> None:
        rules, seed, level, board, queue, _ = self.setup = setup
        rules.checked_level(level)
        self.rules = rules
        self.tables = rules.tables
        pieces = randomizer.stream(seed, randomizer.PIECE_STREAM)
        self.state = State(pieces, randomizer.stream(seed, randomizer.GARBAGE_STREAM), level, level)
        self.paint = 0
        self.waiting: tuple[tuple[int, int], ...] = ()
        """The rows and the hole of each attack that has not risen yet."""
        self._events: list[Event] = []
        if board is not None and board.paint:
            self._set_board(board)
        if queue:
            self._set_script(queue.upper())
        if rules.rubble:
            self._add_rubble()
        moves.begin(self.state, self.tables)

    @property
    def piece(self) -> Piece | None:
        """The piece in play: None between pieces and after the end."""
        s = self.state
        return self.piece_at(s.form, s.x, s.y) if s.live else None

    @property
    def ghost(self) -> Piece | None:
        """Where the piece would land."""
        s, t = self.state, self.tables
        return (
            self.piece_at(s.form, s.x, field.drop(s.bits, t, t.forms[s.form], s.x, s.y)) if s.live else None
        )

    @property
    def previews(self) -> tuple[Piece, ...]:
        """The visible queue, each piece as it will appear."""
        s = self.state
        return tuple(
            self.piece_at(randomizer.coming(s, n), 0, 0, n + s.live) for n in range(self.rules.previews)
        )

    @property
    def next(self) -> tuple[str, ...]:
        return tuple(piece.kind for piece in self.previews)

    @property
    def held(self) -> str | None:
        return None if self.state.held < 0 else self.tables.stamps[self.state.held].letter

    @property
    def board(self) -> Board:
        return Board(self.tables.width, self.tables.height, self.paint)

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
        return sum(rows for rows, _ in self.waiting)

    @property
    def over(self) -> bool:
        return self.state.over

    @property
    def won(self) -> bool:
        """Whether the game ended by reaching its goal."""
        return self.state.won

    def piece_at(self, form: int, x: int, y: int, later: int = 0) -> Piece:
        """A form as a value, with the tint of the piece that locks `later` pieces from now."""
        stamp, colors = self.tables.stamps[form], self.rules.look.colors
        tint = (self.state.pieces + later) % len(colors) if colors else 0
        return Piece(stamp.letter, self.tables.forms[form].turn, x, y, stamp.outline, tint)

    def placements(self, hold: bool = False) -> list[Placement]:
        """Each set of cells where keys can land the piece, with the best spin that gets there.

        With `hold`, those of the piece that Hold brings follow. Gravity is left out.
        """
        starts = [self.state] if self.state.live else []
        if hold and starts and moves.hold(swapped := self.state.copy(), self.tables) and swapped.live:
            starts.append(swapped)
        origin = self._origin()
        return [
            Placement(self.tables, landing, start is not self.state, origin)
            for start in starts
            for landing in self._landings(start)
        ]

    def _origin(self) -> tuple[object, ...]:
        s = self.state
        return (
            self.tables,
            s.live,
            s.bits,
            s.form,
            s.x,
            s.y,
            s.arrival,
            s.resets,
            s.held,
            s.can_hold,
            s.queue,
        )

    def _landings(self, s: State) -> list[Landing]:
        t = self.tables
        most_moves = s.resets if t.counts_resets else reach.ANY_NUMBER
        resting, turned, kicked, more = reach.flood(s.bits, t, s.form, s.x, s.y, most_moves, not s.touched)
        if more:
            # Some landings may cost more moves than the lock delay allows, so try the keys themselves.
            best = {landing[:3]: landing for landing in sorted(landing for landing, _ in routes(s, t))}
            return list(best.values())
        form = t.forms[s.form]
        if s.arrival != field.NOT_TURNED:
            (kicked if s.arrival == field.LAST_KICK else turned)[form.turn] |= 1 << s.y * t.stride + s.x
            turned[form.turn] |= kicked[form.turn]
        return reach.list_landings(s.bits, t, form.kind, resting, turned, kicked)

    def _set_board(self, board: Board) -> None:
        t = self.tables
        if board.width != t.width:
            raise FangkuaiError(f"the board is {board.width} wide, but {self.rules.name} is {t.width} wide")
        self.state.bits, self.paint = board.bits, board.paint
        if field.stack_height(board.bits, t) > t.rows:
            raise FangkuaiError(f"the board is higher than the {t.rows} rows of {self.rules.name}")

    def _set_script(self, queue: str) -> None:
        letters = self.tables.letters
        if len(queue) > LONGEST_QUEUE:
            raise FangkuaiError(f"the queue is longer than {LONGEST_QUEUE:,} pieces")
        if unknown := set(queue).difference(letters):
            raise FangkuaiError(f"the queue has {min(unknown)!r}, but the pieces are {letters}")
        self.state.script = int(
            "".join(f"{letters.index(kind) + 1:0{FORM_BITS}b}" for kind in queue[::-1]), 2
        )

    def _lock_piece(self, spin: int, time: int, dropped: int | None) -> Locked:
        s, t = self.state, self.tables
        index, x, y, stack, level = s.form, s.x, s.y, s.bits, s.level
        piece, stamp = self.piece_at(index, x, y), t.stamps[index]
        if dropped is not None:
            self._events.append(HardDropped(piece, dropped))
        self.paint |= stamp.stencil * (stamp.code | piece.tint << TINT_SHIFT) << 8 * (y * t.stride + x)
        full, points, attack, chained = moves.lock(s, t, spin)
        rows: tuple[int, ...] = ()
        filled = None
        if full:
            rows = tuple(
                row for row in range(field.stack_height(full, t)) if full >> row * t.stride + t.width & 1
            )
            filled = self.board
            self.paint = field.remove_rows(self.paint, t, full, 8)
        checksum = (s.bits + s.piece_stream + s.score * 31) % CHECKSUM_MODULUS
        landing = (t.forms[index].same, x, y, spin)
        locked = Locked(
            piece, SPINS[spin], rows, points, attack, s.combo, chained, not s.bits,
            s.keys, time, checksum, landing, stack, filled,
        )  # fmt: skip
        self._events.append(locked)
        if s.level > level:
            self._events.append(LevelRose(s.level))
        if attack:
            self._send(attack)
        if self.waiting and not rows:
            self._raise_waiting()
        if s.rubble and rows:
            self._dig(sum(row < s.rubble for row in rows))
        return locked

    def _send(self, attack: int) -> None:
        left = attack - sum(rows for rows, _ in self._take_waiting(attack))
        if left:
            self._events.append(Sent(left))

    def _raise_waiting(self) -> None:
        taken = self._take_waiting(self.rules.garbage_cap)
        self._push([self.tables.row ^ 1 << hole for rows, hole in taken for _ in range(rows)])

    def _take_waiting(self, most: int) -> list[tuple[int, int]]:
        """Remove up to `most` waiting rows, oldest first."""
        taken = []
        while most and self.waiting:
            rows, hole = self.waiting[0]
            part = min(rows, most)
            taken.append((part, hole))
            most -= part
            self.waiting = ((rows - part, hole),) * (part < rows) + self.waiting[1:]
        return taken

    def _pick_column(self, count: int) -> int:
        s = self.state
        s.garbage_stream = randomizer.step(s.garbage_stream)
        return randomizer.below(s.garbage_stream, count)

    def _dig(self, rows: int) -> None:
        s = self.state
        s.rubble -= rows
        s.dug += rows
        if s.dug >= self.rules.rubble:
            s.over = s.won = True
        else:
            self._add_rubble()

    def _add_rubble(self) -> None:
        s, t = self.state, self.tables
        rows = []
        while s.rubble < min(self.rules.rubble_shown, self.rules.rubble - s.dug):
            # No hole lies straight below the last, so that each row takes some digging.
            s.last_hole = (s.last_hole + 1 + self._pick_column(t.width - (s.last_hole >= 0))) % t.width
            rows.append(t.row ^ 1 << s.last_hole)
            s.rubble += 1
        if rows:
            self._push(rows)

    def _raise_floor(self) -> None:
        s, t = self.state, self.tables
        s.rises += 1
        self._push([sum(1 << x for x in range(s.rises % 2, t.width, 2))])
        if s.live and not field.fits(s.bits, t, t.forms[s.form], s.x, s.y):
            s.y += 1
            s.lowest += 1
            s.over = s.over or not field.fits(s.bits, t, t.forms[s.form], s.x, s.y)

    def _push(self, rows: list[int]) -> None:
        """Add grey rows at the bottom. A cell that is pushed through the ceiling ends the game."""
        s, t = self.state, self.tables
        for row in rows:
            s.bits = s.bits << t.stride | row
            self.paint = self.paint << 8 * t.stride | sum(
                GARBAGE << 8 * x for x in range(t.width) if row >> x & 1
            )
        self._events.append(Rose(len(rows)))
        if field.stack_height(s.bits, t) > t.rows:
            s.over = True
            s.bits &= (1 << t.rows * t.stride) - 1
            self.paint &= (1 << 8 * t.rows * t.stride) - 1

    def _sweep(self, rows: int) -> None:
        """Remove rows at the bottom, for no points."""
        s, t = self.state, self.tables
        kept = self.paint >> 8 * rows * t.stride
        self._events.append(Swept(Board(t.width, t.height, self.paint ^ kept << 8 * rows * t.stride)))
        self.paint = kept
        s.bits >>= rows * t.stride
        s.rubble = max(0, s.rubble - rows)
