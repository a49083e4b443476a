"""Measuring and breaking text by the font's table of widths, so that each painter gets one layout."""

import json
import re
from functools import cache, lru_cache

from ...app.texts import ASSETS

FONTS = {False: ASSETS / "fonts" / "medium.ttf", True: ASSETS / "fonts" / "bold.ttf"}
_WORD = re.compile(r"[!-\u2e7f]+\s*|[（「“]?.[，。、：；！？）」”…]*\s*")
"""A line may break after a space, or between Chinese characters but not before their punctuation."""


@cache
def _widths(bold: bool) -> dict[str, int]:
    widths: dict[str, int] = json.loads((ASSETS / "fonts" / "widths.json").read_bytes())[
        "bold" if bold else "medium"
    ]
    return widths


@lru_cache(maxsize=1024)
def can_be_bold(text: str) -> bool:
    """The bold font is cut down to the game's own texts, so a player's name may need the other."""
    return _widths(True).keys() >= set(text)


@lru_cache(maxsize=2048)
def ems(text: str, bold: bool) -> float:
    widths = _widths(bold and can_be_bold(text))
    return sum(widths.get(character, 1000) for character in text) / 1000


def shortened(text: str, size: int, bold: bool, room: float) -> str:
    if ems(text, bold) * size <= room + 1:
        return text
    text = text[: int(room / size * 5)]
    while text and ems(text + "...", bold) * size > room:
        text = text[:-1]
    return text.rstrip() + "..."


def wrap(text: str, size: int, bold: bool, room: float) -> list[str]:
    lines = [""]
    for word in _WORD.findall(text):
        for part in [word] if ems(word.rstrip(), bold) * size <= room else word:
            if lines[-1] and ems((lines[-1] + part).rstrip(), bold) * size > room:
                lines.append("")
            lines[-1] += part
    if len(lines) > 1 and len(lines[-1]) <= 2 and ems(lines[-1], bold) > 1.9 and len(lines[-2]) > 8:
        *kept, moved_down = _WORD.findall(lines[-2])  # One character and a full stop look lost on a line.
        lines[-2:] = "".join(kept), moved_down + lines[-1]
    return [line.rstrip() for line in lines]
