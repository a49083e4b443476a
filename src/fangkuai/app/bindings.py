"""Which key does what. Keys have the W3C's codes, which name physical positions."""

from collections.abc import Callable, Collection

from ..engine.handling import Action
from ..modes import Rules
from .texts import _, later

Keymap = dict[str, tuple[str, ...]]
"""The keys of each command."""
MOST_KEYS = 3

COMMANDS = {
    Action.LEFT.value: later("Left"),
    Action.RIGHT.value: later("Right"),
    Action.SOFT_DROP.value: later("Soft drop"),
    Action.HARD_DROP.value: later("Drop"),
    Action.CW.value: later("Turn right"),
    Action.CCW.value: later("Turn left"),
    Action.HALF_TURN.value: later("Half turn"),
    Action.HOLD.value: later("Hold"),
    "undo": later("Undo"),
    "redo": later("Redo"),
    "hint": later("Hint"),
    "cheat": later("Cheat"),
    "pause": later("Pause"),
    "retry": later("Retry"),
    "mute": later("Mute"),
    "fullscreen": later("Full screen"),
}
_SWITCHES = {"mute": "sound", "fullscreen": "fullscreen"}


def _keymap(*keys: str) -> Keymap:
    """The keys of each command, in the order of `COMMANDS`."""
    return {command: tuple(codes.split()) for command, codes in zip(COMMANDS, keys, strict=False)}


DEFAULTS = {
    "solo": _keymap(
        *("ArrowLeft", "ArrowRight", "ArrowDown", "Space", "ArrowUp KeyX", "KeyZ", "KeyA"),
        *("KeyC ShiftLeft ShiftRight", "KeyU Backspace", "KeyY", "KeyH", "KeyB"),
        *("Escape KeyP", "KeyR", "KeyM", "F11"),
    ),
    "left": _keymap("KeyA", "KeyD", "KeyS", "Space", "KeyW", "KeyQ", "KeyE", "KeyC ShiftLeft"),
    "right": _keymap(
        "ArrowLeft", "ArrowRight", "ArrowDown", "Enter", "ArrowUp", "Period", "Comma", "Slash ShiftRight"
    ),
    "pad": _keymap(
        *("PadLeft", "PadRight", "PadDown", "PadUp", "PadA", "PadB", "PadY", "PadLB PadRB"),
        *("PadX", "PadLT", "PadRT", "PadLS", "PadStart", "PadBack"),
    ),
}
KEYMAP_LABELS = {
    "solo": later("Keyboard"),
    "left": later("Two players: left"),
    "right": later("Two players: right"),
    "pad": later("Gamepad"),
}

SIDES = ("left", "right")
SHARED = ("pause", "retry", "mute", "fullscreen")
"""The commands of a single player's keyboard that still work between two people."""

MENU_KEYS = {
    code: command
    for command, codes in {
        "up": "ArrowUp PadUp",
        "down": "ArrowDown PadDown Tab",
        "left": "ArrowLeft PadLeft",
        "right": "ArrowRight PadRight",
        "accept": "Enter NumpadEnter Space PadA PadStart",
        "back": "Escape Backspace PadB",
        "page_up": "PageUp PadLB",
        "page_down": "PageDown PadRB",
    }.items()
    for code in codes.split()
}
"""Menus keep these, so that no rebinding can lock a player out."""

_SIGNS = {
    **dict(zip(("Left", "Right", "Up", "Down"), "←→↑↓", strict=True)),
    "Escape": "Esc",
    "ShiftLeft": "Shift",
    "ShiftRight": "R Shift",
    "ControlLeft": "Ctrl",
    "ControlRight": "R Ctrl",
    "AltLeft": "Alt",
    "AltRight": "R Alt",
    "Backspace": "Bksp",
}
PUNCTUATION = {
    "Comma": ",",
    "Period": ".",
    "Slash": "/",
    "Semicolon": ";",
    "Quote": "'",
    "Backquote": "`",
    "BracketLeft": "[",
    "BracketRight": "]",
    "Backslash": "\\",
    "Minus": "-",
    "Equal": "=",
}


def key_label(code: str, local: Callable[[str], str | None]) -> str:
    """`local` gives what is printed on the keys that differ between keyboards."""
    if code.startswith(("Key", "Digit")) or code in PUNCTUATION:
        return (local(code) or PUNCTUATION.get(code) or code[-1]).upper()
    name = code.removeprefix("Pad").removeprefix("Arrow")
    return _("Space") if code == "Space" else _SIGNS.get(name, name.replace("Numpad", "Num "))


def switches(abilities: Collection[str]) -> set[str]:
    """The commands that flip the setting of their name on any screen, as far as a host has them."""
    return {command for command, needs in _SWITCHES.items() if needs in abilities}


def all_commands(abilities: Collection[str]) -> set[str]:
    return (COMMANDS.keys() - _SWITCHES.keys()) | switches(abilities)


def commands_of(rules: Rules) -> set[str]:
    """The commands that do something in a game of a mode."""
    extras = {"undo": rules.undo, "redo": rules.undo, "hint": rules.hints, "cheat": rules.cheat}
    return {*map(str, rules.actions), "pause", "retry", *(name for name, has in extras.items() if has)}


def command_for(code: str, keymap: Keymap, among: Collection[str]) -> str | None:
    return next((command for command, codes in keymap.items() if code in codes and command in among), None)


def rebind(keymap: Keymap, command: str, code: str) -> Keymap:
    """Make a key a command's first. A key that it has already is removed, unless it is the only one."""
    others = tuple(key for key in keymap[command] if key != code)
    keys = others if others and code in keymap[command] else (code, *others)[:MOST_KEYS]
    return keymap | {command: keys}


def without(keymap: Keymap, command: str, code: str) -> Keymap:
    return keymap | {command: tuple(key for key in keymap[command] if key != code)}


def uses_of(code: str, name: str, keymaps: dict[str, Keymap]) -> list[tuple[str, str]]:
    """The keymap and the command of each use of a key that is live while the named keymap is."""
    together = {"solo": SHARED, **dict.fromkeys(SIDES, COMMANDS)} if name in SIDES else {name: COMMANDS}
    found = ((other, command_for(code, keymaps[other], among)) for other, among in together.items())
    return [(other, command) for other, command in found if command]


def rivals(code: str, name: str, command: str, keymaps: dict[str, Keymap]) -> list[tuple[str, str]]:
    """The uses that a key must lose, if it is to be a command's."""
    among = [name, SIDES[0]] if name == "solo" and command in SHARED else [name]
    uses = dict.fromkeys(use for each in among for use in uses_of(code, each, keymaps))
    return [use for use in uses if use != (name, command)]


def clashes(keymaps: dict[str, Keymap]) -> list[str]:
    """The keys that have more than one use between two people."""
    codes = dict.fromkeys(code for side in SIDES for codes in keymaps[side].values() for code in codes)
    return [code for code in codes if len(uses_of(code, SIDES[0], keymaps)) > 1]


def merged(default: Keymap, mine: Keymap, theirs: Keymap) -> Keymap:
    """My changes, and theirs to the commands that I have left alone, as far as I do not use those keys."""
    changed = {command: codes for command, codes in mine.items() if codes != default[command]}
    taken = {code for codes in changed.values() for code in codes}

    def free(codes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(code for code in codes if code not in taken)

    keymap = {command: changed.get(command, free(codes)) for command, codes in theirs.items()}
    # A command whose keys all turn out to be mine falls back on any of its old ones that are still free.
    taken |= {code for codes in keymap.values() for code in codes}
    return {
        command: codes or free(mine[command] if theirs[command] else ()) for command, codes in keymap.items()
    }
