"""Colours, for pixels and character cells alike."""

from functools import lru_cache
from typing import NamedTuple

from ..engine.board import GARBAGE, LETTERS, TINT_SHIFT
from ..modes import Rules
from .texts import later


class Theme(NamedTuple):
    label: str
    ground: str = "#151A35"
    glow: str = "#232B55"
    panel: str = "#0D1123"
    frame: str = "#2A3358"
    well: str = "#090B15"
    grid: str = "#131726"
    text: str = "#EEF1FA"
    quiet: str = "#8F98B8"
    accent: str = "#FFD23F"
    good: str = "#58D978"
    bad: str = "#FF5D6C"
    special: str = "#B476F5"
    highlight: str = "#FFD23F"
    """The fill of what has the focus. `accent` is its colour as text."""
    on_highlight: str = "#151A2E"
    graph: str = "#3CD3F0"
    garbage: str = "#566079"
    pieces: tuple[str, ...] = ()
    """Colours that replace those of a mode's shapes, in the order of the shapes."""

    def tone(self, name: str) -> str:
        return str(getattr(self, name))


THEMES = {
    "dark": Theme(later("Dark")),
    "light": Theme(
        later("Light"),
        ground="#DDE3F1",
        glow="#F4F6FC",
        panel="#FFFFFF",
        frame="#C3CBE2",
        well="#FBFCFF",
        grid="#EAEDF6",
        text="#1B2140",
        quiet="#59638A",
        accent="#9A6700",
        good="#15833F",
        bad="#D22B40",
        special="#7E3FD0",
        graph="#1590B5",
        garbage="#98A1B8",
    ),
    # Each piece has its own lightness, so that they differ even in greyscale.
    "colorblind": Theme(
        later("Colour-blind"),
        good="#6CC7FF",
        bad="#FF9147",
        garbage="#3C4049",
        pieces=("#9FE4FF", "#2853CC", "#FFAC4A", "#FFF8C9", "#2FB999", "#C668BF", "#D13F24"),
    ),
}
SPARE_COLORS = (
    "#3CD3F0",
    "#4F83FF",
    "#FF9A3D",
    "#FFD23F",
    "#58D978",
    "#B476F5",
    "#FF5D6C",
    "#F58AC9",
    "#2FC4B2",
)
"""For shapes that name no colour."""


STAGE_GLOWS = ("#0F4A52", "#47205E", "#5A2A17", "#5C1430")
STAGE_LEVELS = 5
"""After the theme's own, each colour of the backdrop takes so many levels to turn into the next."""


@lru_cache(maxsize=4)
def backdrop(theme: Theme, rules: Rules, stage: int) -> str:
    """The glow behind a game that is `stage` levels past its first."""
    own = palette(theme, rules).glow
    strength = 0.22 if lightness(theme.ground) > 0.5 else 0.6 if rules.look.glow else 1
    glows = (own, *(mix(own, glow, strength) for glow in STAGE_GLOWS))
    step, rest = divmod(min(stage, len(STAGE_GLOWS) * STAGE_LEVELS), STAGE_LEVELS)
    return mix(glows[step], glows[step + 1], rest / STAGE_LEVELS) if rest else glows[step]


class Palette(NamedTuple):
    """A theme as it applies to one mode."""

    glow: str
    well: str
    grid: str
    cells: tuple[str, ...]
    """The colour of each byte that a board can hold."""
    marks: tuple[int, ...]
    """For each byte, which pattern sets it apart without colour, or -1 for none."""


@lru_cache(maxsize=64)
def palette(theme: Theme, rules: Rules) -> Palette:
    look, letters = rules.look, rules.tables.letters
    own_colors = bool(theme.pieces) and len(look.colors) != 1
    kinds = [letters.find(LETTERS[code % 32]) for code in range(256)]
    shapes = list(rules.shapes.values())

    def color(code: int) -> str:
        kind = kinds[code]
        if code % 32 == GARBAGE or kind < 0:
            return theme.garbage
        if own_colors:
            return theme.pieces[kind % len(theme.pieces)]
        if look.colors:
            return look.colors[(code >> TINT_SHIFT) % len(look.colors)]
        return shapes[kind].color or SPARE_COLORS[kind % len(SPARE_COLORS)]

    is_light = lightness(theme.ground) > 0.5
    return Palette(
        glow=mix(theme.glow, look.glow, 0.12 if is_light else 1) if look.glow else theme.glow,
        well=theme.well if own_colors else look.well or theme.well,
        grid=theme.grid if own_colors else look.grid or theme.grid,
        cells=tuple(map(color, range(256))),
        marks=tuple(kind if own_colors else -1 for kind in kinds),
    )


def channels(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(color[1:7]))


@lru_cache(maxsize=1024)
def mix(color: str, other: str, share: float) -> str:
    """`color`, moved `share` of the way to `other`."""
    pairs = zip(channels(color), channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


@lru_cache(maxsize=64)
def lightness(color: str) -> float:
    """From 0 to 1, as it would look in greyscale."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in channels(color))
    return float((0.2126 * red + 0.7152 * green + 0.0722 * blue) ** (1 / 2.2))
