"""SDL's keys and buttons, under the names that the app knows."""

from functools import cache

import pygame

_NAMED = {
    **{name: name.title() for name in ("ESCAPE", "BACKSPACE", "TAB", "SPACE", "MINUS", "SEMICOLON", "COMMA")},
    **{name: name.title() for name in ("PERIOD", "SLASH", "BACKSLASH", "HOME", "END", "INSERT", "DELETE")},
    **{name: f"Arrow{name.title()}" for name in ("LEFT", "RIGHT", "UP", "DOWN")},
    **{letter: f"Key{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
    **{str(digit): f"Digit{digit}" for digit in range(10)},
    **{f"KP_{digit}": f"Numpad{digit}" for digit in range(10)},
    **{f"F{number}": f"F{number}" for number in range(1, 13)},
    "RETURN": "Enter",
    "EQUALS": "Equal",
    "APOSTROPHE": "Quote",
    "GRAVE": "Backquote",
    "LEFTBRACKET": "BracketLeft",
    "RIGHTBRACKET": "BracketRight",
    "CAPSLOCK": "CapsLock",
    "PAGEUP": "PageUp",
    "PAGEDOWN": "PageDown",
    "KP_ENTER": "NumpadEnter",
    "KP_PLUS": "NumpadAdd",
    "KP_MINUS": "NumpadSubtract",
    "KP_MULTIPLY": "NumpadMultiply",
    "KP_DIVIDE": "NumpadDivide",
    "KP_PERIOD": "NumpadDecimal",
    "LSHIFT": "ShiftLeft",
    "RSHIFT": "ShiftRight",
    "LCTRL": "ControlLeft",
    "RCTRL": "ControlRight",
    "LALT": "AltLeft",
    "RALT": "AltRight",
}
CODES: dict[int, str] = {getattr(pygame, f"KSCAN_{name}"): code for name, code in _NAMED.items()}
"""By scancode, which is a key's physical position."""

BUTTONS: dict[int, str] = {
    getattr(pygame, f"CONTROLLER_BUTTON_{name}"): f"Pad{code}"
    for name, code in {
        "A": "A",
        "B": "B",
        "X": "X",
        "Y": "Y",
        "START": "Start",
        "BACK": "Back",
        "LEFTSHOULDER": "LB",
        "RIGHTSHOULDER": "RB",
        "LEFTSTICK": "LS",
        "RIGHTSTICK": "RS",
        **{f"DPAD_{side}": side.title() for side in ("LEFT", "RIGHT", "UP", "DOWN")},
    }.items()
}
AXES: dict[int, dict[int, str]] = {
    pygame.CONTROLLER_AXIS_LEFTX: {-1: "PadLeft", 1: "PadRight"},
    pygame.CONTROLLER_AXIS_LEFTY: {-1: "PadUp", 1: "PadDown"},
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: {1: "PadLT"},
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: {1: "PadRT"},
}
"""What each direction of a stick or a trigger stands for."""


@cache
def labels() -> dict[str, str]:
    """What the keyboard's layout prints on each key: Latin, Greek or Cyrillic."""
    # Indexing this wrapper by a key code is pygame's only way to SDL's map from codes to positions.
    positions = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]
    return {CODES[positions[key]]: chr(key) for key in range(0x21, 0x500) if positions[key] in CODES}


def is_paste(event: pygame.Event) -> bool:
    modifier = {pygame.K_v: pygame.KMOD_CTRL | pygame.KMOD_GUI, pygame.K_INSERT: pygame.KMOD_SHIFT}
    return bool(event.mod & modifier.get(event.key, 0))
