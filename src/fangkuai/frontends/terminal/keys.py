"""What a terminal sends, as keys under the names that the app knows, text and reports.

blessed's own reader hides which key of the layout was pressed, and takes the answers to queries for keys
unless it waits for them.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from ...app.bindings import PUNCTUATION

ESCAPE_TIME = 25_000
"""Microseconds for the rest of a sequence to come, before a lone escape is taken for the Esc key."""
LONGEST_PASTE = 4096
CONTROL = 4
_CHORDS = 0b111110
"""Of the modifiers' bits, all but Shift and the locks."""
_RELEASES_OF_ALL_KEYS = 0b1010
_PASTE_END = "\x1b[201~"

_TOKEN = re.compile(
    r"\x1b\[\[[A-E]"  # The Linux console's F1 to F5.
    r"|\x1b[\[O](?P<numbers>[0-?]*)[ -/]*(?P<final>[@-~])"
    r"|(?P<unfinished>\x1b(?:[\[O][ -?]{0,64})?\Z)"
    r"|(?P<alt>\x1b(?!\x1b))?(?P<plain>.)",
    re.DOTALL,
)
_CHARACTERS = {
    **{letter: f"Key{letter.upper()}" for letter in "abcdefghijklmnopqrstuvwxyz"},
    **{digit: f"Digit{digit}" for digit in "0123456789"},
    **{sign: code for code, sign in PUNCTUATION.items()},
    **dict(zip(" \r\n\t\x1b", ("Space", "Enter", "Enter", "Tab", "Escape"), strict=True)),
    **dict.fromkeys("\b\x7f", "Backspace"),
}
_KEYPAD = (*"0123456789", "Decimal", "Divide", "Multiply", "Subtract", "Add", "Enter")
_KITTY = {
    57358: "CapsLock",
    **{number: f"Numpad{name}" for number, name in enumerate(_KEYPAD, 57399)},
    **{number: f"Numpad{name}" for number, name in enumerate("468293710", 57417)},
    57426: "NumpadDecimal",
    **dict(enumerate(("ShiftLeft", "ControlLeft", "AltLeft"), 57441)),
    **dict(enumerate(("ShiftRight", "ControlRight", "AltRight"), 57447)),
}
_LETTERS = {
    **{final: f"Arrow{way}" for final, way in zip("ABCD", ("Up", "Down", "Right", "Left"), strict=True)},
    **dict(zip("HFMPQRS", ("Home", "End", "NumpadEnter", "F1", "F2", "F3", "F4"), strict=True)),
}
_TILDES = {
    **dict(enumerate(("Home", "Insert", "Delete", "End", "PageUp", "PageDown", "Home", "End"), 1)),
    **{number: f"F{n}" for n, number in enumerate((11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24), 1)},
}


class KeyEvent(NamedTuple):
    code: str
    """Empty for text that comes from no key of the app's."""
    motion: Literal["tap", "down", "up"] = "tap"
    """No release follows a tap."""
    chord: int = 0
    """The modifiers that make it a chord, as bits."""
    text: str = ""
    label: str = ""
    """What is printed on it, if the terminal tells."""


class Focus(NamedTuple):
    gained: bool


class Decoder:
    def __init__(self) -> None:
        self.reports_releases = False
        self._rest = ""
        self._pasting = False

    @property
    def is_waiting(self) -> bool:
        """Whether `expire` should be called if nothing more comes within `ESCAPE_TIME`."""
        return self._rest == "\x1b" and not self._pasting

    def expire(self) -> list[KeyEvent | Focus]:
        self._rest = ""
        return [KeyEvent("Escape")]

    def feed(self, text: str) -> Iterator[KeyEvent | Focus]:
        text, self._rest, at = self._rest + text, "", 0
        while at < len(text):
            if self._pasting:
                pasted, ended, text = text[at:].partition(_PASTE_END)
                self._pasting, at = not ended, 0
                if ended:
                    yield KeyEvent("", text=pasted[:LONGEST_PASTE].strip("\r\n"))
                else:
                    self._rest = pasted[:LONGEST_PASTE] + pasted[LONGEST_PASTE:][-len(_PASTE_END) :]
                continue
            token = _TOKEN.match(text, at)
            assert token
            at = token.end()
            if token["unfinished"]:
                self._rest = token[0]
            elif token["plain"]:
                yield _plain(token["plain"], bool(token["alt"]))
            elif token["final"]:
                with suppress(ValueError, OverflowError):  # Not numbers, so some other kind of report.
                    yield from self._sequence(token["numbers"], token["final"])

    def _sequence(self, numbers: str, final: str) -> Iterator[KeyEvent | Focus]:
        if final == "u" and numbers.startswith("?"):
            self.reports_releases = int(numbers[1:]) & _RELEASES_OF_ALL_KEYS == _RELEASES_OF_ALL_KEYS
        elif final in "IO" and not numbers:
            yield Focus(final == "I")
        elif (numbers, final) == ("200", "~"):
            self._pasting = True
        else:
            keys, state, typed = ([int(n or 0) for n in p.split(":")] for p in f"{numbers};;".split(";")[:3])
            (number, _shifted, base), (modifiers, event) = [*keys, 0, 0][:3], [*state, 0][:2]
            key = KeyEvent(
                _TILDES.get(number, "") if final == "~" else _LETTERS.get(final, ""),
                "up" if event == 3 else "down" if self.reports_releases else "tap",
                max(0, modifiers - 1) & _CHORDS,
                "".join(chr(n) for n in typed if 0 < n <= sys.maxunicode),
            )
            if final == "u":
                code = _KITTY.get(number) or _CHARACTERS.get(chr(base or number), "")
                key = key._replace(code=code, label=chr(number) if chr(number).isprintable() else "")
            yield key


def _plain(character: str, with_alt: bool) -> KeyEvent:
    code = _CHARACTERS.get(character.lower(), "")
    if not code and character < " ":
        return KeyEvent(_CHARACTERS.get(chr(ord(character) + 96), ""), chord=CONTROL)
    return KeyEvent(code, chord=2 * with_alt, text=character if character.isprintable() else "")
