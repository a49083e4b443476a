"""Drawing the way into a room: its QR code, its link and a word of advice."""

import re
from functools import lru_cache

from ...app.view import Invitation
from . import lettering
from .ops import Box, Op, Rect, Sprite, box
from .pen import LINE, Pen
from .tiles import BLACK, WHITE

PAD, LARGEST_CODE, WORDS = 16, 240, 86
"""Units."""
QUIET_ZONE = 3
"""Modules of white around a code, by which a camera finds it."""


def height(pen: Pen, invitation: Invitation, wide: float) -> float:
    code = min(LARGEST_CODE * pen.u, wide - 2 * PAD * pen.u) if invitation.qr else 30 * pen.u
    return code + (WORDS + 2 * PAD) * pen.u


def draw(pen: Pen, invitation: Invitation, area: Box) -> None:
    u, theme, middle = pen.u, pen.theme, area.x + area.w / 2
    room = area.w - 2 * PAD * u
    pen.rect(area, theme.panel, 14)
    y = area.y + max(0, area.h - height(pen, invitation, area.w)) / 2 + PAD * u
    if rows := invitation.qr:
        side = min(LARGEST_CODE * u, room, area.h - (WORDS + 2 * PAD) * u)
        code = _code(rows, max(1, int(side / (len(rows) + 2 * QUIET_ZONE))))
        pen.ops.append(code.at(round(middle - code.w / 2), round(y + (side - code.h) / 2)))
        y += side
    pen.text(invitation.title, middle, y + 22 * u, 16, theme.text, True, 0.5, room)
    y += 35 * u
    for line in lettering.wrap(invitation.text, pen.pixels(13), False, room):
        pen.text(line, middle, y + pen.pixels(13) * LINE / 2, 13, theme.quiet, align=0.5)
        y += pen.pixels(13) * LINE
    for line in lettering.wrap(invitation.link, pen.pixels(14), True, room)[:2]:
        pen.text(line, middle, y + 16 * u, 14, theme.accent, True, 0.5, room)
        y += pen.pixels(14) * LINE


@lru_cache(maxsize=1)
def _code(rows: tuple[str, ...], module: int) -> Sprite:
    side, margin = (len(rows) + 2 * QUIET_ZONE) * module, QUIET_ZONE * module
    ops: list[Op] = [Rect(0, 0, side, side, WHITE, 2 * module)]
    for y, row in enumerate(rows):
        for run in re.finditer("1+", row):
            place = box(margin + run.start() * module, margin + y * module, len(run[0]) * module, module)
            ops.append(Rect(*place, BLACK))
    return Sprite(side, side, ops)
