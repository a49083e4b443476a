"""The signs on the touch buttons, as lines in a square from -1 to 1 with y down."""

import math

from .pen import Pen

Line = list[tuple[float, float]]


def _mirrored(lines: list[Line]) -> list[Line]:
    return [[(-x, y) for x, y in line] for line in lines]


_ARC = [(0.85 * math.cos(math.radians(a)), 0.85 * math.sin(math.radians(a))) for a in range(20, 321, 20)]
_TURN = [[*_ARC, (0.85, -0.35)], [(0.9, -0.95), (0.9, -0.3), (0.25, -0.3)]]
_RIGHT = [[(-0.35, -0.75), (0.4, 0), (-0.35, 0.75)]]
ICONS: dict[str, list[Line]] = {
    "left": _mirrored(_RIGHT),
    "right": _RIGHT,
    "soft_drop": [[(-0.75, -0.35), (0, 0.4), (0.75, -0.35)]],
    "hard_drop": [
        [(0, -0.9), (0, 0.4)],
        [(-0.55, -0.15), (0, 0.4), (0.55, -0.15)],
        [(-0.8, 0.9), (0.8, 0.9)],
    ],
    "cw": _TURN,
    "ccw": _mirrored(_TURN),
    "hold": [[(-0.9, -0.35), (0.9, -0.35), (0.4, -0.85)], [(0.9, 0.35), (-0.9, 0.35), (-0.4, 0.85)]],
}


def draw(pen: Pen, command: str, x: float, y: float, reach: float, color: str) -> None:
    """`reach` is half its side, in units."""
    for line in ICONS[command]:
        pen.polygon([(x + dx * reach * pen.u, y + dy * reach * pen.u) for dx, dy in line], color, reach / 4)
