"""A mode as a value: its physics, its place in the menu, its look, its coaching and its match."""

import os
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from ..engine.building import SHAPE_KEYS, tables_of
from ..engine.handling import Action
from ..engine.kernel.tables import Tables
from ..engine.physics import Color, Letter, Physics
from ..errors import FangkuaiError
from ..schema import Between, OneLine, decode, decode_fields, encode, invalid, require, suggest
from . import files

Tile = Literal["gloss", "classic", "gem", "button", "brick", "metal", "flat", "lcd"]


@dataclass(frozen=True)
class Look:
    """A mode's own colours and tiles."""

    well: Color | None = None
    grid: Color | None = None
    glow: Color | None = None
    tile: Tile = "gloss"
    colors: Annotated[tuple[Color, ...], Between(0, 8)] = ()


@dataclass(frozen=True)
class Option:
    """A choice before the game: `values` for the rule of the same name, or named `choices` of several."""

    label: OneLine
    values: Annotated[tuple[Any, ...], Between(0, 100)] = ()
    choices: Annotated[dict[OneLine, dict[str, Any]], Between(0, 100)] = field(default_factory=dict)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class MenuEntry:
    """What a mode is called, where it is listed, and how its games are ranked."""

    name: OneLine = "custom"
    title: OneLine = ""
    about: OneLine = ""
    origin: OneLine = ""
    menu: Literal["main", "classics", "custom"] = "custom"
    order: Annotated[int, Between(0, 1000)] = 1000
    icon: Letter = "T"
    options: Annotated[dict[OneLine, Option], Between(0, 8)] = field(default_factory=dict)
    rank_by: Literal["score", "time", "lines"] = "score"


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Presentation:
    """What changes only the picture and the keys."""

    look: Look = Look()
    ghost: bool = False
    wipe: Literal["none", "left", "middle"] = "none"
    show_speed: bool = False
    show_quads: bool = False
    keys: Annotated[dict[OneLine, Action], Between(0, 40)] = field(default_factory=dict)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Coaching:
    """The help that a player gets."""

    hints: bool = False
    finesse: bool = False
    trainer: bool = False


@dataclass(frozen=True, init=False, repr=False, eq=False)
class MatchFormat:
    """`rounds` is how many wins take the match, and `opponent` the bot's level, or 0 for a person."""

    rounds: Annotated[int, Between(0, 20)] = 0
    opponent: Annotated[int, Between(0, 5)] = 0


@dataclass(frozen=True, repr=False)
class Rules(MatchFormat, Coaching, Presentation, Physics, MenuEntry):
    """All the keys of a rule file, as a frozen value. Its parts only list keys, and never stand alone."""

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "options", {name.lower(): option for name, option in self.options.items()})
        if self.trainer and not (self.undo and self.finesse):
            raise FangkuaiError("trainer: it repeats a piece, so undo and finesse must be true")

    def __hash__(self) -> int:
        return hash((self.name, self.width, self.height))

    def __repr__(self) -> str:
        return f"<Rules {self.name!r} {self.width}x{self.height}>"

    def __getstate__(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self)}

    @staticmethod
    def load(mode: str | PathLike[str], /, **options: object) -> "Rules":
        """A built-in mode by its name, or a rule file by its path, with any of its options set."""
        if isinstance(mode, str) and mode.lower() in files.names():
            return _built_in(mode.lower()).choose(**options)
        require("mode", mode, str | PathLike, "a mode's name, a path or a Rules")
        path = Path(mode)
        if not path.suffix and len(path.parts) <= 1 and not os.path.isfile(path):
            nearest = suggest(str(mode).lower(), files.names())
            raise FangkuaiError(f"no mode is called {str(mode)[:60]!r}; {nearest}")
        return _read(path).choose(**options)

    @property
    def tints(self) -> int:
        return len(self.look.colors) or 1

    @property
    def shows_level(self) -> bool:
        """Whether it rises, or is the player's choice."""
        return self.level_up != "never" or "level" in self.options

    @cached_property
    def tables(self) -> Tables:
        return tables_of(self)

    def checked(self) -> Self:
        """Building the tables checks the shapes against the board."""
        self.tables  # noqa: B018
        return self

    def replace(self, **changes: Any) -> Self:
        """A copy with some rules changed, checked as a rule file is."""
        given = decode_fields(type(self), {name: encode(value) for name, value in changes.items()})
        changed = type(self)(**(self.__getstate__() | given))
        return changed if SHAPE_KEYS.isdisjoint(given) else changed.checked()

    def choices(self, option: str) -> dict[str, dict[str, Any]]:
        """The name of each choice of an option, and the rules that it sets."""
        if option not in self.options:
            others = suggest(option, self.options) if self.options else "it has no options at all"
            raise FangkuaiError(f"{self.name} has no option {option!r}; {others}")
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
                raise invalid(option, "one of " + ", ".join(offered), choice)
            changes |= offered[name]
        return self.replace(**changes) if changes else self


def _choice_name(value: object) -> str:
    """Empty for a table or a very long list, which goes by its number among the values."""
    if isinstance(value, bool):
        return "on" if value else "off"
    plain = encode(value)
    return "" if isinstance(plain, dict) or len(str(plain)) > 200 else str(plain)


@cache
def _built_in(name: str) -> Rules:
    return decode(Rules, files.gather(files.BUILT_IN / f"{name}.toml") | {"name": name})


def _read(path: Path) -> Rules:
    name = files.name_of(path)
    data = files.gather(path)
    try:
        mode = decode(Rules, data | {"name": name, "title": data.get("title") or path.stem})
        return _with_sound_options(mode.checked(), own="options" in files.keys_of(path))
    except FangkuaiError as error:
        raise FangkuaiError(f"{path}: {error}") from None


def _with_sound_options(mode: Rules, own: bool) -> Rules:
    """Refuse a file's own option if a choice cannot be played. An inherited one is just left out."""
    options = dict(mode.options)
    for option in mode.options:
        try:
            if not mode.choices(option):
                raise FangkuaiError("expected values or choices")
            for changes in mode.choices(option).values():
                mode.replace(**changes)
            if option not in mode.chosen:
                raise FangkuaiError("no choice matches the rules of the file, so none could be the default")
        except FangkuaiError as error:
            if own:
                raise FangkuaiError(f"options.{option}: {error}") from None
            del options[option]
    return mode if options == mode.options else mode.replace(options=options)
