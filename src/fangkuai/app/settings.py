"""The player's settings. A new one is a field here: its screen and its storage follow from it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, NamedTuple

from ..engine.handling import Handling
from ..errors import FangkuaiError
from ..modes import DEFAULT
from ..schema import Between, OneLine, Pattern, decode, invalid
from ..storage.settings import change_settings, read_settings
from ..storage.store import Store
from . import texts
from .bindings import DEFAULTS, Keymap, merged
from .texts import _, later
from .themes import THEMES

Code = Annotated[str, Pattern(r"\w{1,30}", "the code of a key")]
Side = Annotated[int, Between(1, 100_000)]
LONGEST_NAME = 16
SECTIONS = {
    "handling": later("Handling"),
    "touch": later("Touch controls"),
    "look": later("Look"),
    "sound": later("Sound"),
}
SKINS = {
    "mode": later("As the mode has it"),
    "classic": later("Bevel"),
    "gem": later("Gem"),
    "button": later("Button"),
    "brick": later("Brick"),
    "metal": later("Metal"),
}
_HANDLING = Handling()


class Offer(NamedTuple):
    """How a setting is offered."""

    section: str
    label: str
    values: Sequence[Any]
    show: Callable[[Any], str]
    needs: str = ""
    """An ability that the host must have."""
    detail: str = ""
    slider: bool = False


def _offer(default: Any, *about: Any, **more: Any) -> Any:
    return field(default=default, metadata={"offer": Offer(*about, **more)})


def _switch(default: bool, section: str, label: str, needs: str = "", detail: str = "") -> Any:
    return _offer(
        default, section, label, (False, True), lambda on: _("On") if on else _("Off"), needs, detail
    )


def _choice(section: str, label: str, names: dict[str, str], needs: str = "") -> Any:
    return _offer(
        next(iter(names)), section, label, tuple(names), lambda key: _(names.get(key) or key), needs
    )


def _share(default: int, section: str, label: str, needs: str) -> Any:
    return _offer(default, section, label, range(0, 101, 10), "{}%".format, needs, slider=True)


def _delay(default: float, label: str, values: Sequence[int], detail: str) -> Any:
    def show(value: int) -> str:
        return _("{count} ms · {frames} f", count=value, frames=format(value * 0.06, ".1f"))

    return _offer(int(default), "handling", label, values, show, detail=detail, slider=True)


def _language_name(language: str) -> str:
    return _("Automatic") if language == "auto" else texts.translations(language).gettext(texts.OWN_NAME)


@dataclass
class Settings:
    """Each has the default of one who has changed nothing."""

    language: str = _offer("auto", "", later("Language"), ("auto", *texts.languages()), _language_name)

    das_ms: int = _delay(
        _HANDLING.das_ms,
        later("Repeat delay (DAS)"),
        range(301),
        later("Before a held key repeats. A frame (f) is 1/60 s"),
    )
    arr_ms: int = _delay(
        _HANDLING.arr_ms,
        later("Repeat rate (ARR)"),
        range(101),
        later("Between repeats; 0 is instant"),
    )
    soft_drop_factor: int = _offer(
        int(_HANDLING.soft_drop_factor),
        "handling",
        later("Soft drop speed"),
        (2, 5, 10, 15, 20, 30, 40, 60, 0),
        lambda factor: f"{factor}×" if factor else _("Instant"),
        detail=later("Times gravity"),
        slider=True,
    )
    das_cut_ms: int = _delay(
        _HANDLING.das_cut_ms,
        later("DAS cut"),
        range(201),
        later("A held key waits after a drop, a turn or a hold"),
    )
    drop_guard_ms: int = _delay(
        _HANDLING.drop_guard_ms,
        later("Drop guard"),
        range(301),
        later("No drop just after a piece locks itself"),
    )

    keeps_charge: bool = _switch(
        _HANDLING.keeps_charge,
        "handling",
        later("Keep the charge"),
        detail=later("When you let go of one of two held directions"),
    )
    initial_moves: bool = _switch(
        _HANDLING.initial_moves,
        "handling",
        later("Early turn and hold"),
        detail=later("A key held before a piece appears acts on it"),
    )

    touch: str = _choice(
        "touch", later("Controls"), {"buttons": later("Buttons"), "gestures": later("Gestures")}, "touch"
    )
    button_size: int = _offer(
        100, "touch", later("Button size"), range(70, 151, 10), "{}%".format, "touch", slider=True
    )
    mirrored: bool = _switch(False, "touch", later("Swap hands"), "touch")
    buzz: bool = _switch(True, "touch", later("Vibrate"), "buzz")

    theme: str = _choice("look", later("Theme"), {name: theme.label for name, theme in THEMES.items()})
    skin: OneLine = _choice("look", later("Tiles"), SKINS, "pixels")
    grid: bool = _switch(True, "look", later("Grid lines"))
    effects: int = _share(70, "look", later("Effects"), "pixels")
    reduced_motion: str = _choice(
        "look", later("Reduced motion"), {"auto": later("Automatic"), "on": later("On"), "off": later("Off")}
    )
    fullscreen: bool = _switch(False, "look", later("Full screen"), "fullscreen")

    sound: int = _share(70, "sound", later("Sound effects"), "sound")
    music: int = _share(50, "sound", later("Music"), "sound")
    mute: bool = _switch(False, "sound", later("Mute"), "sound")

    name: OneLine = ""
    keys: dict[str, dict[str, tuple[Code, ...]]] = field(default_factory=dict)
    """The keymaps that the player has changed."""
    options: dict[str, dict[str, str]] = field(default_factory=dict)
    """The last choices for each mode."""
    window: tuple[Side, Side] | None = None
    """Its size when it last closed."""
    last_mode: str = DEFAULT
    server: OneLine = ""
    open_server: OneLine = ""
    """Of the last room that the player was in, and of the last where anyone can open another."""
    gestures: tuple[str, ...] = ()
    """Those that the player has used, so that they need no hint."""

    @property
    def handling(self) -> Handling:
        return Handling(**{item.name: getattr(self, item.name) for item in fields(Handling)})

    def keymap(self, name: str) -> Keymap:
        changed = self.keys.get(name, {})
        return {command: changed.get(command, codes) for command, codes in DEFAULTS[name].items()}


OFFERS: dict[str, Offer] = {item.name: item.metadata["offer"] for item in fields(Settings) if item.metadata}


def load(store: Store) -> Settings:
    """A value that this version cannot use may be a later one's, so it stays stored until it is changed."""
    return Settings(**_usable(read_settings(store) or {}))


def merge(store: Store, incoming: dict[str, Any]) -> tuple[int, list[str]]:
    """Take the settings of an export, as far as they have not been changed here.

    Returns how many were taken, and the labels of those that differ and stay as they are here.
    """
    stored = read_settings(store) or {}
    mine, theirs = Settings(**_usable(stored)), Settings(**_usable(incoming))
    changes = {name: value for name, value in incoming.items() if name not in stored}
    keys = {name: merged(DEFAULTS[name], mine.keymap(name), theirs.keymap(name)) for name in DEFAULTS}
    if changed := {name: keymap for name, keymap in keys.items() if keymap != mine.keymap(name)}:
        changes["keys"] = mine.keys | changed
    if theirs.options.keys() - mine.options.keys():
        changes["options"] = theirs.options | mine.options
    if changes:
        change_settings(store, changes)
    labels = {name: offer.label for name, offer in OFFERS.items()} | {"name": later("Your name")}
    kept = [
        label
        for name, label in labels.items()
        if name in stored and name in incoming and stored[name] != incoming[name]
    ]
    lost_keys = any(
        codes not in (DEFAULTS[name][command], keys[name][command])
        for name in DEFAULTS
        for command, codes in theirs.keymap(name).items()
    )
    return len(changes), kept + [later("Keys")] * lost_keys


def _usable(stored: dict[str, Any]) -> dict[str, Any]:
    usable = {}
    for name in stored.keys() & Settings.__dataclass_fields__.keys():
        with suppress(FangkuaiError):
            usable[name] = _checked(name, stored[name])
    return usable


def _checked(name: str, data: object) -> Any:
    value = decode(Settings.__annotations__[name], data, name)
    # A skin may be a file of the player's.
    if name in OFFERS and name != "skin" and value not in OFFERS[name].values:
        raise invalid(name, "one of the values that the settings offer", data)
    return value
