"""From the theme's colours to those that a terminal has."""

import colorsys
from collections.abc import Callable
from functools import lru_cache

from ...app.themes import channels, lightness

TRUE_COLOR = 1 << 24
BOLD, UNDERLINED, FAINT, FILLED = 1, 2, 4, 8
"""Flags. The last two stand in for colour where there is none: they are dim and reverse video."""
Ink = tuple[str, str, int]
"""A foreground, a background and flags."""

_HUES = ((18, 1), (38, 3), (70, 11), (165, 2), (205, 6), (250, 4), (335, 5), (361, 1))
"""The first hue past each of the basic colours. Dark yellow serves as orange."""


class Shader:
    def __init__(self, depth: int, nearest_of_256: Callable[[int, int, int], int]) -> None:
        self.depth = depth
        """0, 16, 256 or `TRUE_COLOR`."""
        self._nearest_of_256 = lru_cache(maxsize=1024)(nearest_of_256)
        self.select = lru_cache(maxsize=1024)(self._select)

    def _select(self, ink: Ink) -> str:
        """The sequence that makes the terminal write in an ink."""
        front, back, flags = ink
        if not self.depth:
            codes = ";2" * bool(flags & FAINT) + ";7" * bool(flags & FILLED)
        elif self.depth == TRUE_COLOR:
            codes = ";38;2;{};{};{};48;2;{};{};{}".format(*channels(front), *channels(back))
        elif self.depth == 256:
            codes = ";38;5;{};48;5;{}".format(*(self._nearest_of_256(*channels(c)) for c in (front, back)))
        else:
            first, second = basic(front), basic(back)
            if first == 0 and second > 0:
                flags &= ~BOLD  # Many terminals show bold black as grey.
            codes = f";{first + (30 if first < 8 else 82)};{second + (40 if second < 8 else 92)}"
        return f"\x1b[0{';1' * bool(flags & BOLD)}{';4' * bool(flags & UNDERLINED)}{codes}m"


def basic(color: str) -> int:
    """One of the 16 colours. It goes by hue, as the nearest colour would give several pieces the same."""
    red, green, blue = channels(color)
    hue, _saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    if value - min(red, green, blue) < 64:
        return (0, 8, 7, 15)[sum(lightness(color) > step for step in (0.195, 0.5, 0.85))]
    number = next(number for end, number in _HUES if hue * 360 < end)
    if value < 200:
        return number % 8
    return number if number == 3 else number | 8
