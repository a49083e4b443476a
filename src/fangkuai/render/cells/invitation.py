"""Drawing the way into a room: its QR code where that fits, its link and a word of advice."""

from functools import lru_cache

from ...app.view import Invitation
from .canvas import Canvas, wrap
from .style import CellStyle

WIDTH = 35
QUIET_ZONE = 2
"""Modules of white around a code, by which a camera finds it."""
WHITE_ON_BLACK = ("#FFFFFF", "#000000", 0)


@lru_cache(maxsize=2)
def draw(style: CellStyle, invitation: Invitation, wide: int, high: int) -> Canvas:
    """With no room for the code, it leaves out the words that speak of it."""
    code = _code(style, invitation.qr)
    words = [(invitation.title, style.ink(bold=True)), (invitation.text, style.ink("quiet"))]
    words.append((invitation.link, style.ink("accent", bold=True)))
    lines = [(line, ink) for text, ink in words for line in wrap(text, wide)]
    if invitation.qr and (code.width > wide or code.height + len(lines) > high):
        code, lines = style.canvas(0, 0), lines[len(wrap(invitation.title, wide)) :]
    canvas = style.canvas(wide, code.height + len(lines))
    canvas.paste((wide - code.width) // 2, 0, code)
    for y, (line, ink) in enumerate(lines, code.height):
        canvas.write(wide // 2, y, line, ink, align=0.5)
    return canvas


def _code(style: CellStyle, rows: tuple[str, ...]) -> Canvas:
    """The light modules are drawn, two to a character, so that it is right with no colours too."""
    if not rows:
        return style.canvas(0, 0)
    side, blank = len(rows) + 2 * QUIET_ZONE, ["0"] * QUIET_ZONE
    padded = [row.center(side, "0")[:side] for row in (*blank, *rows, *blank)] + ["1" * side]
    canvas = style.canvas(side, len(padded) // 2)
    for y in range(canvas.height):
        pairs = zip(padded[2 * y], padded[2 * y + 1], strict=True)
        canvas.write(0, y, "".join("█▀▄ "[int(top + bottom, 2)] for top, bottom in pairs), WHITE_ON_BLACK)
    return canvas
