"""A mode as data. Each field is a key of a rule file, and `docs/modes.md` says what it means."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from .errors import FangkuaiError
from .handling import Action
from .schema import Between, Pattern, decode_fields, encode, refuse, suggest, whole

if TYPE_CHECKING:
    from .tables import Tables

Text = Annotated[
    str, Pattern(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{0,200}", "one line of up to 200 characters")
]
Color = Annotated[str, Pattern("#[0-9a-fA-F]{6}", "a colour such as '#3CD3F0'")]
Kind = Annotated[str, Pattern("[A-WYZa-wyz]", "one letter other than X")]
Grid = Annotated[
    str, Pattern(r"[.#]{1,6}(/[.#]{1,6}){0,5}", "up to 6 rows of up to 6 '.' or '#', split by '/'")
]
Turning = Annotated[str, Pattern("[0-3]>[0-3]", "two states such as '0>1'")]
Offset = Annotated[int, Between(-4, 4)]
Kicks = Annotated[tuple[tuple[Offset, Offset], ...], Between(0, 12)]
Level = Annotated[int, Between(0, 9_999)]
Points = Annotated[int, Between(0, 1_000_000)]
ByLines = Annotated[tuple[Points, ...], Between(1, 40)]
Sent = Annotated[tuple[Annotated[int, Between(0, 80)], ...], Between(1, 40)]
Wait = Annotated[float, Between(0, 60_000)]
Interval = Annotated[float, Between(0.5, 3_600_000)]
"""Never zero: time must pass between the things that a game does by itself."""
Tile = Literal["gloss", "classic", "gem", "button", "brick", "metal", "flat", "lcd"]
SHAPE_KEYS = {
    *("shapes", "kicks", "randomizer", "width", "height", "hidden_rows"),
    *("spawn_above", "spawn_shift", "spawn_random", "rubble", "rubble_shown"),
}
"""The keys that decide whether the shapes can be played."""


@dataclass(frozen=True)
class Shape:
    states: Annotated[tuple[Grid, ...], Between(1, 4)]
    kicks: Text = ""
    weight: Annotated[int, Between(1, 20)] = 1
    spins: bool = False
    color: Color | None = None


@dataclass(frozen=True)
class Look:
    well: Color | None = None
    grid: Color | None = None
    glow: Color | None = None
    tile: Tile = "gloss"
    colors: Annotated[tuple[Color, ...], Between(0, 8)] = ()


@dataclass(frozen=True)
class Option:
    """A choice before the game: `values` for the rule of the same name, or named `choices` of several."""

    label: Text
    values: Annotated[tuple[Any, ...], Between(0, 100)] = ()
    choices: Annotated[dict[Text, dict[str, Any]], Between(0, 100)] = field(default_factory=dict)


@dataclass(frozen=True)
class Rules:
    name: Text = "custom"
    title: Text = ""
    about: Text = ""
    origin: Text = ""
    menu: Literal["main", "classics", "custom"] = "custom"
    order: Annotated[int, Between(0, 1000)] = 1000
    icon: Kind = "T"
    look: Look = Look()
    keys: Annotated[dict[Text, Action], Between(0, 40)] = field(default_factory=dict)
    options: Annotated[dict[Text, Option], Between(0, 8)] = field(default_factory=dict)

    width: Annotated[int, Between(4, 40)] = 10
    height: Annotated[int, Between(4, 60)] = 20
    hidden_rows: Annotated[int, Between(0, 20)] = 20
    shapes: dict[Kind, Shape] = field(default_factory=dict)
    kicks: Annotated[dict[Text, dict[Turning, Kicks]], Between(0, 25)] = field(default_factory=dict)
    spawn_above: Annotated[int, Between(-60, 20)] = 0
    spawn_shift: Annotated[int, Between(-40, 40)] = 0
    spawn_drop: bool = False
    spawn_random: bool = False
    randomizer: Literal["bag", "uniform", "no_repeat", "reroll"] = "uniform"
    previews: Annotated[int, Between(0, 6)] = 1

    ccw: bool = False
    half_turn: bool = False
    hold: bool = False
    ghost: bool = False
    hard_drop: bool = False
    hard_drop_locks: bool = True
    soft_drop: Literal["fall", "step", "drop"] = "step"
    soft_drop_rows: Annotated[int, Between(1, 10)] = 1
    soft_drop_ms: Wait = 50
    soft_drop_locks: bool = False
    das_ms: Wait | None = None
    arr_ms: Wait | None = None
    wall_charge: bool = False

    gravity_ms: Annotated[tuple[Interval, ...], Between(0, 100)] = (1000,)
    lock: Literal["gravity", "delay", "manual"] = "gravity"
    lock_delay_ms: Interval = 500
    lock_resets: Annotated[int, Between(1, 100)] = 15
    entry_ms: Annotated[tuple[Wait, ...], Between(1, 80)] = (0,)
    clear_ms: Wait = 0
    wipe: Literal["none", "left", "middle"] = "none"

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

    line_attack: Sent = (0,)
    mini_attack: Sent = (0,)
    spin_attack: Sent = (0,)
    combo_attack: Sent = (0,)
    chain_attack: Annotated[int, Between(0, 80)] = 0
    perfect_attack: Annotated[int, Between(0, 80)] = 0
    garbage_cap: Annotated[int, Between(1, 80)] = 10

    lock_out: Literal["never", "any", "all"] = "never"
    top_out: Literal["end", "sweep"] = "end"
    goal_lines: Points = 0
    goal_seconds: Annotated[int, Between(0, 86_400)] = 0
    rubble: Points = 0
    rubble_shown: Annotated[int, Between(1, 60)] = 10
    rise_seconds: Annotated[int, Between(0, 3_600)] = 0
    rank_by: Literal["score", "time", "lines"] = "score"
    show_speed: bool = False
    cheat: bool = False
    undo: bool = False
    hints: bool = False
    finesse: bool = False
    trainer: bool = False
    rounds: Annotated[int, Between(0, 20)] = 0
    opponent: Annotated[int, Between(0, 5)] = 0

    def __post_init__(self) -> None:
        # The order of the shapes decides what a seed deals, and a JSON tool may reorder keys.
        object.__setattr__(
            self, "shapes", dict(sorted(self.shapes.items(), key=lambda item: item[0].upper()))
        )
        object.__setattr__(self, "options", {name.lower(): option for name, option in self.options.items()})
        self.checked_level(self.level)
        if self.trainer and not (self.undo and self.finesse):
            raise FangkuaiError("trainer: it repeats a piece, so undo and finesse must be true")
        if self.lock == "gravity" and not self.gravity_ms:
            raise FangkuaiError("gravity_ms: expected at least one speed, as lock is 'gravity'")
        if self.lock == "manual" and not (self.hard_drop and self.hard_drop_locks):
            raise FangkuaiError("lock: 'manual' needs a hard drop that locks, or no piece ever would")
        if self.rise_seconds and self.top_out == "sweep":
            raise FangkuaiError("rise_seconds: a rising floor needs top_out = 'end'")
        if self.rubble and min(self.rubble, self.rubble_shown) > self.height - 2:
            raise refuse("rubble_shown", f"at most {self.height - 2} on this board", self.rubble_shown)

    def __hash__(self) -> int:
        return hash((self.name, self.width, self.height))

    def __repr__(self) -> str:
        return f"<Rules {self.name!r} {self.width}x{self.height}>"

    def __getstate__(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def checked_level(self, level: object) -> int:
        return whole("level", level, self.first_level, self.last_level)

    @cached_property
    def tables(self) -> "Tables":
        """The same rules as integers. Raises if a shape cannot be played on this board."""
        from .tables import build

        return build(self)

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

    def replace(self, **changes: Any) -> Self:
        """A copy with some rules changed, checked as a rule file is."""
        given = decode_fields(type(self), {name: encode(value) for name, value in changes.items()})
        changed = type(self)(**(self.__getstate__() | given))
        if not SHAPE_KEYS.isdisjoint(given):
            changed.tables  # noqa: B018 - Building them checks the shapes against the board.
        return changed

    def choices(self, option: str) -> dict[str, dict[str, Any]]:
        """The name of each choice of an option, and the rules that it sets."""
        if option not in self.options:
            raise FangkuaiError(f"{self.name} has no option {option!r}; {suggest(option, self.options)}")
        offered = self.options[option]
        return offered.choices | {
            _choice_name(value) or str(number): {option: value}
            for number, value in enumerate(offered.values, 1)
        }

    @cached_property
    def chosen(self) -> dict[str, str]:
        """The choice in force for each option. One that no choice matches is left out."""
        chosen = {}
        for option, offered in self.options.items():
            is_rule = offered.values and option in self.__dataclass_fields__
            if name := is_rule and _choice_name(getattr(self, option)):
                chosen[option] = name
            for choice, changes in (offered.choices if name else self.choices(option)).items():
                if self._has(changes):
                    chosen[option] = choice
        return chosen

    def _has(self, rules: dict[str, Any]) -> bool:
        try:
            given = decode_fields(type(self), rules)
        except FangkuaiError:
            return False
        return all(getattr(self, name) == value for name, value in given.items())

    def choose(self, /, **choices: object) -> Self:
        """A copy with options set, as in `choose(board="15x18", level=5)`."""
        changes: dict[str, Any] = {}
        for option, choice in choices.items():
            offered = {name.lower(): sets for name, sets in self.choices(option.lower()).items()}
            name = _choice_name(choice).lower()
            name = {"true": "on", "false": "off"}.get(name, name)
            if name not in offered:
                raise refuse(option, "one of " + ", ".join(offered), choice)
            changes |= offered[name]
        return self.replace(**changes) if changes else self


def _choice_name(value: object) -> str:
    """Empty for a table or a very long list, which goes by its number among the values."""
    if isinstance(value, bool):
        return "on" if value else "off"
    plain = encode(value)
    return "" if isinstance(plain, dict) or len(str(plain)) > 200 else str(plain)
