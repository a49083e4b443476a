"""Wells on screen: from games and their events to `Field`s, sounds and labels."""

from collections.abc import Sequence
from itertools import count

from ..engine.board import Board, Piece
from ..engine.events import (
    Event,
    HardDropped,
    Held,
    LevelRose,
    Locked,
    Rewound,
    Rose,
    Shifted,
    SoftDropped,
    Swept,
    Turned,
)
from ..engine.kernel import field
from ..engine.kernel.tables import NEVER
from ..game import Game
from ..match.figures import Figures
from ..match.round import Attacked, Ranked, Report
from ..modes import Rules
from . import hud
from .context import Context
from .texts import _, later
from .view import CALLOUT_TIME, Callout, Field, Panels, Tone, Volley
from .wording import rows

DANGER_SHARE = 0.78
CLEAR_NAMES = (later("Single"), later("Double"), later("Triple"), later("Quad"))
_SOUNDS: dict[type, str] = {
    Shifted: "move",
    SoftDropped: "soft",
    HardDropped: "drop",
    Held: "hold",
    LevelRose: "level",
    Rose: "garbage",
    Swept: "clear2",
    Rewound: "undo",
}
_keys = count()


class BoardPresenter:
    def __init__(self, context: Context, game: Game, audible: bool = True, is_small: bool = False) -> None:
        """A small one has no panels, ghost, labels or effects."""
        self.context = context
        self.game = game
        self.audible, self.is_small = audible, is_small
        self.key = next(_keys)
        self._callout: Callout | None = None
        self._clearing: Locked | None = None
        self._was_in_danger = self.in_danger
        self._panels: tuple[object, Panels] | None = None

    @property
    def in_danger(self) -> bool:
        game = self.game
        height = field.stack_height(game.state.bits, game.tables) + game.incoming
        return not game.over and game.rules.top_out == "end" and height > game.rules.height * DANGER_SHARE

    @property
    def due(self) -> int:
        """When the field next changes with no event, in the app's time."""
        if self._callout and self.context.now < self._callout.since + CALLOUT_TIME:
            return self._callout.since + CALLOUT_TIME
        return NEVER

    @property
    def wiping(self) -> bool:
        game = self.game
        return bool(
            self._clearing and 0 <= game.time - self._clearing.time < game.timing.clear and not game.over
        )

    def note(self, events: list[Event]) -> None:
        dropped = False
        for event in () if self.is_small else events:
            self.context.outbox.events.append((self.key, event))
            if self.audible:
                self.context.outbox.play_sound(*_sounds(event, dropped))
            dropped = isinstance(event, HardDropped)
            if isinstance(event, Locked) and (event.rows or event.spin != "none"):
                self._clearing = event if event.rows else None
                self._callout = Callout(_label(event), self.context.now)
            elif isinstance(event, LevelRose) and self._callout:
                line: tuple[str, Tone, int] = (_("Level {level}", level=event.level).upper(), "good", 1)
                self._callout = self._callout._replace(lines=(*self._callout.lines, line))
        if events and self.in_danger != self._was_in_danger:
            self._was_in_danger = self.in_danger
            if self._was_in_danger and self.audible:
                self.context.outbox.play_sound("danger")

    def panels(self, figures: Figures | None = None, best: Figures | None = None) -> Panels:
        """Most frames change nothing in them, so they are made again only when they must be."""
        game, s, step = self.game, self.game.state, self.context.host.clock_step
        facts = (
            game.time // step,
            s.pieces,
            s.score,
            s.queue,
            s.held,
            s.can_hold,
            s.live,
            s.over,
            s.orientation if game.rules.show_quads else 0,
            figures and figures.judged,
            self.context.settings.language,
        )
        if self._panels is None or self._panels[0] != facts:
            rules, held = game.rules, game.piece_at(s.held, 0, 0) if game.held else None
            hold_label, next_label = _("Hold") if rules.hold else "", _("Next") if rules.previews else ""
            numbers = hud.numbers(game, step, figures, best)
            self._panels = facts, Panels(hold_label, held, s.can_hold, next_label, game.previews, *numbers)
        return self._panels[1]

    def field(self, panels: Panels | None = None) -> Field:
        game, rules, danger = self.game, self.game.rules, self.in_danger
        return Field(
            key=self.key,
            rules=rules,
            board=self._wiped() if self.wiping else game.board,
            piece=game.piece,
            ghost=game.ghost if rules.ghost and not self.is_small else None,
            warning=game.next_entry if danger else None,
            stage=game.level - rules.first_level,
            panels=panels,
            callout=self._callout if self.due != NEVER else None,
            incoming=game.incoming,
            danger=danger,
            lost=game.over and not game.won,
        )

    def _wiped(self) -> Board:
        """While play waits for a clear, its rows are still there, and go column by column."""
        game, locked = self.game, self._clearing
        assert locked and locked.filled
        width, colors = game.rules.width, locked.filled.colors
        gone = (game.time - locked.time) * width // game.timing.clear + 1
        order = {"left": range(width), "middle": sorted(range(width), key=lambda x: abs(2 * x + 1 - width))}
        for x in order[game.rules.wipe][:gone] if game.rules.wipe in order else range(width):
            for y in locked.rows:
                colors &= ~(0xFF << (8 * (y * (width + 1) + x)))
        return Board(width, game.rules.height, colors)


class RoundPresenter:
    """The wells of a round. Those of the seats in `front` come first, and are heard.

    Of more than two, all but the first are small.
    """

    def __init__(self, context: Context, games: Sequence[Game], front: Sequence[int]) -> None:
        self._events = context.outbox.events
        self.seats = seats = [*front, *(seat for seat in range(len(games)) if seat not in front)]
        self._boards = {
            seat: BoardPresenter(
                context, games[seat], seat in front, is_small=len(games) > 2 and seat != seats[0]
            )
            for seat in seats
        }

    @property
    def due(self) -> int:
        return min([board.due for board in self._boards.values()])

    @property
    def wiping(self) -> bool:
        return any(board.wiping for board in self._boards.values())

    def note(self, reports: Sequence[Report]) -> None:
        for seat, board in self._boards.items():
            board.note([e for whose, e in reports if whose == seat and not isinstance(e, Attacked | Ranked)])
        for seat, event in reports:
            if isinstance(event, Attacked) and seat in self._boards:
                self._events.append(
                    (self._boards[seat].key, Volley(self._boards[event.target].key, event.rows))
                )

    def bare_fields(self) -> tuple[Field, ...]:
        """With no panels."""
        return tuple(board.field() for board in self._boards.values())

    def fields(
        self,
        names: Sequence[str],
        wins: Sequence[int],
        figures: Sequence[Figures | None],
        best: Figures | None = None,
    ) -> tuple[Field, ...]:
        """All by seat, but for `best`, a race's pace."""
        return tuple(self.field(seat, names[seat], wins[seat], figures[seat], best) for seat in self.seats)

    def field(
        self, seat: int, name: str, wins: int, figures: Figures | None, best: Figures | None = None
    ) -> Field:
        board = self._boards[seat]
        score = "●" * wins + "○" * (board.game.rules.rounds - wins)
        if board.is_small:
            return board.field()._replace(caption=f"{name} {'●' * wins}".rstrip(), short_caption=score)
        shown = board.field(board.panels(figures, best))
        return (
            shown._replace(caption=f"{name}  {score}".rstrip(), short_caption=score)
            if len(self.seats) > 1
            else shown
        )


def icon(rules: Rules, letter: str = "") -> tuple[Rules, Piece]:
    """The piece that stands for a mode, lying flat."""
    t = rules.tables
    kind = max(0, t.letters.find(letter or rules.icon.upper()))
    orientation = min(
        range(t.first_orientation[kind], t.first_orientation[kind + 1]),
        key=lambda index: t.orientations[index].height,
    )
    return rules, Piece(t.letters[kind], 0, 0, 0, t.imprints[orientation].outline)


def _sounds(event: Event, dropped: bool) -> list[str]:
    if isinstance(event, Turned):
        return ["turn" if event.spin == "none" else "spin"]
    if not isinstance(event, Locked):
        return [_SOUNDS[type(event)]] if type(event) in _SOUNDS else []
    if not event.rows:
        return [] if dropped else ["lock"]
    clear = (
        "perfect"
        if event.perfect
        else "spin_clear"
        if event.spin != "none"
        else f"clear{min(event.lines, 4)}"
    )
    return [clear, f"combo{min(event.combo, 8)}"] if event.combo > 0 else [clear]


def _label(locked: Locked) -> tuple[tuple[str, Tone, int], ...]:
    name = rows(locked.lines) if locked.lines > 4 else _(CLEAR_NAMES[locked.lines - 1])
    lines: list[tuple[object, str, Tone, int]] = [
        (locked.back_to_back, _("Back-to-back"), "accent", 0),
        (locked.spin != "none", _("T-spin") if locked.spin == "full" else _("Mini T-spin"), "special", 1),
        (locked.rows, name, "text", 2),
        (locked.combo > 0, _("Combo {count}", count=locked.combo), "good", 1),
        (locked.perfect, _("All clear"), "accent", 1),
        (locked.points, f"+{locked.points:,}", "quiet", 0),
    ]
    return tuple((text.upper(), tone, size) for applies, text, tone, size in lines if applies)
