"""The theme as a terminal can show it, and the small shapes that every screen uses."""

from typing import NamedTuple

from ...app.themes import Theme
from .canvas import Canvas
from .colors import BOLD, FAINT, FILLED, Ink


class CellStyle(NamedTuple):
    theme: Theme
    depth: int
    """How many colours there are."""
    has_corners: bool
    """Whether one character can show the right and the lower edge of a tile."""
    grid: bool

    @property
    def has_shades(self) -> bool:
        """Whether two near colours can be told apart."""
        return self.depth >= 256

    @property
    def panel(self) -> str:
        return self.theme.panel if self.has_shades else self.theme.ground

    @property
    def focus(self) -> Ink:
        return self.theme.on_highlight, self.theme.highlight, BOLD | FILLED

    def ink(self, tone: str = "text", on: str = "", bold: bool = False) -> Ink:
        flags = BOLD if bold else FAINT if tone in ("quiet", "frame") else 0
        return self.theme.tone(tone), on or self.theme.ground, flags

    def canvas(self, columns: int, rows: int, ground: str = "") -> Canvas:
        return Canvas(max(0, columns), max(0, rows), ground or self.theme.ground)

    def pad(self, canvas: Canvas, x: int, y: int, columns: int, rows: int, color: str) -> None:
        """Make a filled box half a row taller at each end."""
        if self.depth and color != self.theme.ground:
            canvas.fill(x, y - 1, columns, 1, (color, self.theme.ground, 0), "▄")
            canvas.fill(x, y + rows, columns, 1, (color, self.theme.ground, 0), "▀")

    def chip(self, canvas: Canvas, x: int, y: int, text: str, tone: str) -> int:
        """A few words on a patch of colour. Returns its width."""
        theme = self.theme
        if tone == "quiet":
            ink = theme.text, theme.frame, BOLD | FILLED
        else:
            ink = self.focus if tone == "accent" else (theme.panel, theme.tone(tone), BOLD | FILLED)
        return canvas.write(x, y, f" {text} ", ink, canvas.width - x)

    def bar(self, canvas: Canvas, x: int, y: int, columns: int, share: float, done: Ink, rest: Ink) -> None:
        full = round(columns * share)
        canvas.fill(x, y, full, 1, done, "━")
        canvas.fill(x + full, y, columns - full, 1, rest, "━" if self.has_shades else "─")
