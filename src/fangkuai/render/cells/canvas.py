"""A grid of character cells, text that is measured in them, and what to send to show a new grid."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import wcwidth

from ...app.texts import printable
from .colors import Ink

Character = tuple[str, Ink]
"""The cell after a wide character holds the empty string."""
Size = tuple[int, int]

_AS_EMOJI = "\ufe0f"
"""Terminals disagree on how wide this makes the character before it."""


@lru_cache(maxsize=512)
def _glyphs(text: str) -> tuple[str, ...]:
    """One string a cell. All text passes through here, so none can steer the terminal."""
    glyphs: list[str] = []
    for character in printable(text).replace(_AS_EMOJI, ""):
        if (columns := wcwidth.wcwidth(character)) > 0:
            glyphs += (character, "")[:columns]
        elif glyphs:
            glyphs[-1 if glyphs[-1] else -2] += character
    return tuple(glyphs)


def width(text: str) -> int:
    return len(_glyphs(text))


def shorten(text: str, room: int) -> str:
    glyphs = _glyphs(text)
    if len(glyphs) <= room:
        return text
    return "".join(glyphs[: max(0, room - 1 - (not glyphs[room - 1]))]) + "…" if room > 0 else ""


def wrap(text: str, room: int) -> list[str]:
    return wcwidth.wrap(printable(text), max(2, room))


class Canvas:
    """Whatever is drawn outside it is cut off. One that comes from a cache must not be drawn on."""

    def __init__(self, columns: int, rows: int, ground: str) -> None:
        self.width, self.height = columns, rows
        blank: Character = (" ", (ground, ground, 0))
        self.rows = [[blank] * columns for _ in range(rows)]
        self.cursor: tuple[int, int] | None = None

    def __str__(self) -> str:
        return "\n".join("".join(glyph for glyph, _ink in row) for row in self.rows)

    def copy(self) -> "Canvas":
        twin = Canvas(self.width, 0, "")
        twin.height, twin.rows = self.height, list(map(list.copy, self.rows))
        twin.cursor = self.cursor
        return twin

    def put(self, x: int, y: int, cells: Sequence[Character]) -> None:
        """A wide character that is cut in two becomes a space."""
        if not 0 <= y < self.height:
            return
        row, end = self.rows[y], x + len(cells)
        if x < 0 or end > self.width:
            inside = list(cells[max(0, -x) : max(0, self.width - x)])
            if inside and not inside[0][0]:
                inside[0] = (" ", inside[0][1])
            if inside and end > self.width and not cells[self.width - x][0]:
                inside[-1] = (" ", inside[-1][1])
            cells, x, end = inside, max(0, x), min(end, self.width)
        if cells:
            if not row[x][0]:
                row[x - 1] = (" ", row[x][1])
            if end < self.width and not row[end][0]:
                row[end] = (" ", row[end][1])
            row[x:end] = cells

    def stamp(self, x: int, y: int, rows: Sequence[Sequence[Character]]) -> None:
        for number, row in enumerate(rows, y):
            self.put(x, number, row)

    def paste(self, x: int, y: int, other: "Canvas") -> None:
        self.stamp(x, y, other.rows)
        if other.cursor and 0 <= y + other.cursor[1] < self.height:
            self.cursor = (x + other.cursor[0], y + other.cursor[1])

    def fill(self, x: int, y: int, columns: int, rows: int, ink: Ink, glyph: str = " ") -> None:
        self.stamp(x, y, [[(glyph, ink)] * columns] * rows)

    def write(self, x: int, y: int, text: str, ink: Ink, room: int = 9999, align: float = 0) -> int:
        """Returns its width. With an `align` of 1 it ends at `x`, and with 0.5 its middle is there."""
        glyphs = _glyphs(shorten(text, room))
        self.put(x - int(len(glyphs) * align), y, [(glyph, ink) for glyph in glyphs])
        return len(glyphs)


def changes(before: Canvas | None, after: Canvas, select: Callable[[Ink], str]) -> str:
    """What turns one canvas into the next on the screen, in one synchronized update."""
    if before is None or (before.width, before.height) != (after.width, after.height):
        before = Canvas(after.width, after.height, "")
    parts, current = [], None
    for y, (old, new) in enumerate(zip(before.rows, after.rows, strict=True)):
        if old == new:
            continue
        at = -1
        for x in [x for x, cell in enumerate(new) if cell is not old[x] and cell != old[x]]:
            glyph, ink = new[x]
            if not glyph:
                continue
            if x != at:
                parts.append(f"\x1b[{y + 1};{x + 1}H")
            if ink != current:
                parts.append(select(current := ink))
            parts.append(glyph)
            at = x + 1  # After a wide character the cursor is placed anew, in case the terminal disagrees.
    if after.cursor and (parts or after.cursor != before.cursor):
        parts.append(f"\x1b[{after.cursor[1] + 1};{after.cursor[0] + 1}H\x1b[?25h")
    elif before.cursor != after.cursor:
        parts.append("\x1b[?25l")
    return f"\x1b[?2026h{''.join(parts)}\x1b[?2026l" if parts else ""
