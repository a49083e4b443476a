"""The rules of one player's game. Each field is a key of a rule file, as in `docs/modes.md`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal

from ..errors import FangkuaiError
from ..schema import Between, OneLine, Pattern, invalid, whole
from .handling import Action

Color = Annotated[str, Pattern("#[0-9a-fA-F]{6}", "a colour such as '#3CD3F0'")]
Letter = Annotated[str, Pattern("[A-WYZa-wyz]", "one letter other than X")]
Drawing = Annotated[
    str, Pattern(r"[.#]{1,6}(/[.#]{1,6}){0,5}", "up to 6 rows of up to 6 '.' or '#', split by '/'")
]
Turning = Annotated[str, Pattern("[0-3]>[0-3]", "two states such as '0>1'")]
Offset = Annotated[int, Between(-4, 4)]
Kicks = Annotated[tuple[tuple[Offset, Offset], ...], Between(0, 12)]
Level = Annotated[int, Between(0, 9_999)]
Points = Annotated[int, Between(0, 1_000_000)]
ByLines = Annotated[tuple[Points, ...], Between(1, 40)]
Attacks = Annotated[tuple[Annotated[int, Between(0, 80)], ...], Between(1, 40)]
Wait = Annotated[float, Between(0, 60_000)]
Interval = Annotated[float, Between(0.5, 3_600_000)]
"""Never zero: time must pass between the things that a game does by itself."""


@dataclass(frozen=True)
class Shape:
    """A kind of piece, as a rule file draws it."""

    states: Annotated[tuple[Drawing, ...], Between(1, 4)]
    kicks: OneLine = ""
    weight: Annotated[int, Between(1, 20)] = 1
    spins: bool = False
    color: Color | None = None


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Physics:
    """All that the engine sees of a mode."""

    width: Annotated[int, Between(4, 40)] = 10
    height: Annotated[int, Between(4, 60)] = 20
    hidden_rows: Annotated[int, Between(0, 20)] = 20
    shapes: dict[Letter, Shape] = field(default_factory=dict)
    kicks: Annotated[dict[OneLine, dict[Turning, Kicks]], Between(0, 25)] = field(default_factory=dict)
    spawn_above: Annotated[int, Between(-60, 20)] = 0
    spawn_shift: Annotated[int, Between(-40, 40)] = 0
    spawn_drop: bool = False
    spawn_random: bool = False
    randomizer: Literal["bag", "uniform", "no_repeat", "reroll"] = "uniform"
    previews: Annotated[int, Between(0, 6)] = 1

    ccw: bool = False
    half_turn: bool = False
    hold: bool = False
    hard_drop: bool = False
    hard_drop_locks: bool = True
    soft_drop: Literal["fall", "step", "drop"] = "step"
    soft_drop_rows: Annotated[int, Between(1, 10)] = 1
    soft_drop_ms: Wait = 50
    soft_drop_locks: bool = False
    das_ms: Wait | None = None
    arr_ms: Wait | None = None
    wall_charge: bool = False
    cut_on_turns: bool = False
    initial_moves: bool = False

    gravity_ms: Annotated[tuple[Interval, ...], Between(0, 100)] = (1000,)
    instant_gravity: bool = False
    sink_ms: Wait = 0
    lock: Literal["gravity", "delay", "manual"] = "gravity"
    lock_delay_ms: Interval = 500
    lock_resets: Annotated[int, Between(1, 100)] = 15
    entry_ms: Annotated[tuple[Wait, ...], Between(1, 80)] = (0,)
    clear_ms: Wait = 0
    level_lock_ms: Annotated[tuple[Interval, ...], Between(0, 100)] = ()
    level_entry_ms: Annotated[tuple[Wait, ...], Between(1, 100)] = (0,)

    level: Level = 1
    first_level: Level = 1
    last_level: Level = 9_999
    level_up: Literal["never", "lines", "score", "delayed"] = "never"
    level_step: Annotated[int, Between(1, 1_000_000)] = 10

    line_scores: ByLines = (0, 100, 300, 500, 800)
    mini_scores: ByLines = (0,)
    spin_scores: ByLines = (0,)
    perfect_scores: ByLines = (0,)
    perfect_chain_score: Points = 0
    combo_score: Points = 0
    back_to_back: bool = False
    level_score: Literal["none", "times", "plus", "times_next"] = "none"
    clear_bonus: Points = 0
    soft_drop_score: Points = 0
    hard_drop_score: Points = 0

    line_attack: Attacks = (0,)
    mini_attack: Attacks = (0,)
    spin_attack: Attacks = (0,)
    combo_attack: Attacks = (0,)
    chain_attack: Annotated[int, Between(0, 80)] = 0
    perfect_attack: Annotated[int, Between(0, 80)] = 0
    garbage_cap: Annotated[int, Between(1, 80)] = 10

    lock_out: Literal["never", "any", "all"] = "never"
    clear_saves: bool = False
    top_out: Literal["end", "sweep"] = "end"
    goal_lines: Points = 0
    goal_seconds: Annotated[int, Between(0, 86_400)] = 0
    rubble: Points = 0
    rubble_shown: Annotated[int, Between(1, 60)] = 10
    rise_seconds: Annotated[int, Between(0, 3_600)] = 0
    rise_after: Annotated[int, Between(0, 86_400)] = 0
    cheat: bool = False
    undo: bool = False

    def __post_init__(self) -> None:
        # The order of the shapes decides what a seed deals, and a JSON tool may reorder keys.
        in_order = sorted(self.shapes.items(), key=lambda item: item[0].upper())
        object.__setattr__(self, "shapes", dict(in_order))
        self.checked_level(self.level)
        if self.lock == "gravity" and not self.gravity_ms:
            raise FangkuaiError("gravity_ms: expected at least one speed, as lock is 'gravity'")
        if self.lock == "manual" and not (self.hard_drop and self.hard_drop_locks):
            raise FangkuaiError("lock: 'manual' needs a hard drop that locks, or no piece ever would")
        if self.rise_seconds and self.top_out == "sweep":
            raise FangkuaiError("rise_seconds: a rising floor needs top_out = 'end'")
        if self.rubble and min(self.rubble, self.rubble_shown) > self.height - 2:
            raise invalid("rubble_shown", f"at most {self.height - 2} on this board", self.rubble_shown)

    @property
    def tints(self) -> int:
        """How many tints the pieces take in turn. The look decides."""
        return 1

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        """The actions that do something here."""
        switches = {
            Action.HARD_DROP: self.hard_drop,
            Action.CCW: self.ccw,
            Action.HALF_TURN: self.half_turn,
            Action.HOLD: self.hold,
        }
        return tuple(action for action in Action if switches.get(action, True))

    def checked_level(self, level: object) -> int:
        return whole("level", level, self.first_level, self.last_level)
