"""From a frame of the app to a screenful of character cells."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

from ...app.frame import Extent, Frame, Theming
from ...app.view import Field, Hint, View
from ...engine.board import Cell
from ...engine.events import Locked
from . import invitation, layout, page
from .canvas import Canvas, Size, width, wrap
from .hud import Area
from .layout import REPORT_WIDTH, ScreenLayout
from .style import CellStyle

FLASH_TIME = 90_000

Kept = TypeVar("Kept")


class Memo(Generic[Kept]):
    """Keeps the last thing made, for as long as what it was made from stays equal."""

    def __init__(self) -> None:
        self._last: tuple[object, Kept] | None = None

    def get(self, source: object, make: Callable[[], Kept]) -> Kept:
        if self._last is None or self._last[0] != source:
            self._last = (source, make())
        return self._last[1]


class Painter:
    """It paints in layers, from what changes least to what changes most, and keeps each."""

    def __init__(self, depth: int, has_corners: bool = False) -> None:
        self._depth, self._has_corners = depth, has_corners
        self._flashes: dict[int, tuple[int, tuple[Cell, ...]]] = {}
        """For a field's key, until when which cells are lit."""
        self._layout = Memo[ScreenLayout]()
        self._backing, self._stacks, self._figures, self._frame = (Memo[Canvas]() for _ in range(4))

    @property
    def due(self) -> int | None:
        """When the picture next changes by itself, in the app's time."""
        return min((until for until, _cells in self._flashes.values()), default=None)

    def lay_out(self, theming: Theming, size: Size, view: View) -> ScreenLayout:
        style = self._style(theming)
        shapes = [(f.rules, bool(f.panels), bool(f.caption), f.is_target, f.lost) for f in view.fields]
        plan = (style, size, view.page and view.page.style, shapes)
        return self._layout.get(plan, lambda: layout.lay_out(style, view, Area(0, 0, *size)))

    def measure(self, theming: Theming, size: Size, view: View) -> Extent | None:
        plan = self.lay_out(theming, size, view)
        if not (view.page and plan.column and Area(0, 0, *size).holds(plan.needed)):
            return None
        return page.lay_out(
            self._style(theming), view.page, view.focus, *plan.column[2:], bool(plan.beside)
        ).extent

    def paint(self, frame: Frame, size: Size) -> Canvas:
        """The same canvas comes back until something changes."""
        self._note_flashes(frame)
        plan = self.lay_out(frame.theming, size, frame.view)
        return self._frame.get(
            (frame.theming, size, plan, frame.view, dict(self._flashes)),
            lambda: self._draw(self._style(frame.theming), Area(0, 0, *size), plan, frame.view),
        )

    def notice(self, theming: Theming, size: Size, text: str) -> Canvas:
        self._flashes.clear()
        return _notice(self._style(theming), size, text)

    def _style(self, theming: Theming) -> CellStyle:
        return CellStyle(theming.theme, self._depth, self._has_corners, theming.grid)

    def _draw(self, style: CellStyle, screen: Area, layout: ScreenLayout, view: View) -> Canvas:
        huds = layout.huds
        plan = (style, screen, layout)
        fields = [(display, view.fields[number]) for number, display in huds.items()]

        def backing() -> Canvas:
            canvas = style.canvas(screen.width, screen.height)
            for display, field in fields:
                display.draw_backing(canvas, field)
            return canvas

        def stacks() -> Canvas:
            rims = [(field.danger, field.incoming, field.flying, field.caption) for field in view.fields]
            canvas = self._backing.get((plan, rims), backing).copy()
            for display, field in fields:
                display.well.draw_stack(canvas, field)
                if field.panels:
                    display.draw_trays(canvas, field.panels)
            return canvas

        def figures() -> Canvas:
            canvas = self._stacks.get((plan, list(map(_at_rest, view.fields))), stacks).copy()
            for display, field in fields:
                if field.panels:
                    display.draw_figures(canvas, field.panels)
            self._draw_words(style, canvas, layout, view)
            return canvas

        words = view._replace(fields=(), banner="", toast="")
        still = (plan, words, [(_at_rest(field), field.panels) for field in view.fields])
        canvas = self._figures.get(still, figures).copy()
        for display, field in fields:
            display.well.draw_moving(canvas, field, self._flashes.get(field.key, (0, ()))[1])
            display.draw_callout(canvas, field)
        if view.banner and huds:
            huds[0].draw_banner(canvas, view.banner)
        if view.toast:
            _draw_message(canvas, wrap(view.toast, screen.width - 4), style, "quiet")
        return canvas

    def _draw_words(self, style: CellStyle, canvas: Canvas, layout: ScreenLayout, view: View) -> None:
        """The page, and the last line with its note and hints."""
        taken, column, beside = 0, layout.column, layout.beside
        if beside and view.page and view.page.invitation:
            drawn = invitation.draw(style, view.page.invitation, beside.width, beside.height)
            canvas.paste(beside.x, (beside.height - drawn.height) // 2, drawn)
        if column and view.page:
            parts = page.lay_out(style, view.page, view.focus, column.width, column.height, bool(beside))
            drawn = page.draw(style, parts, view.scroll)
            spare = column.height - drawn.height
            at_top = view.page.style == "study"
            canvas.paste(column.x, column.y + (0 if at_top else spare // 2), drawn)
        elif view.page:
            wide = min(canvas.width - 2, REPORT_WIDTH)
            bar, taken = page.draw_bar(style, view, wide)
            canvas.paste((canvas.width - wide) // 2, canvas.height - 2, bar)
            taken += (canvas.width - wide) // 2
        if len(lines := wrap(view.note, canvas.width - 4) if view.note else []) > 1:
            _draw_message(canvas, lines, style, "accent")
        else:
            canvas.paste(taken, canvas.height - 1, _foot(style, view.note, view.hints, canvas.width - taken))

    def _note_flashes(self, frame: Frame) -> None:
        """A piece lights up as it locks, or else the rows that it clears."""
        for key, event in frame.events:
            field = next((field for field in frame.view.fields if field.key == key), None)
            if (
                field
                and isinstance(event, Locked)
                and self._depth >= 256
                and not frame.theming.reduced_motion
            ):
                rows = () if field.rules.clear_ms else event.rows
                cleared = tuple((x, y) for y in rows for x in range(field.rules.width))
                self._flashes[key] = (frame.now + FLASH_TIME, cleared if event.rows else event.cells)
        if self._flashes:
            self._flashes = {key: flash for key, flash in self._flashes.items() if flash[0] > frame.now}


def _at_rest(field: Field) -> object:
    """All of a field that a move of the piece or a tick of the clock leaves as it is."""
    trays = field.panels and field.panels._replace(main=(), minor=())
    return field.board.colors, field.lost, field.danger, field.incoming, field.flying, field.caption, trays


@lru_cache(maxsize=4)
def _foot(style: CellStyle, note: str, hints: tuple[Hint, ...], wide: int) -> Canvas:
    """As many hints as fit."""
    line = style.canvas(wide, 1)
    x = line.write(0, 0, note, style.ink("accent", bold=True)) + 2 if note else 0
    for keys, label, _button in hints:
        if x + width(keys) + width(label) + 3 > wide:
            break
        x += style.chip(line, x, 0, keys, "quiet") + 1
        x += line.write(x, 0, label, style.ink("quiet")) + 2
    canvas = style.canvas(wide, 1)
    canvas.paste((wide - x + 2) // 2, 0, line)
    return canvas


def _draw_message(canvas: Canvas, lines: list[str], style: CellStyle, tone: str) -> None:
    """Across the foot of the screen."""
    for y, line in enumerate(lines, max(0, canvas.height - len(lines))):
        left = (canvas.width - 2 - width(line)) // 2
        style.chip(canvas, 0, y, " " * left + line + " " * (canvas.width - 2 - left - width(line)), tone)


@lru_cache(maxsize=1)
def _notice(style: CellStyle, size: Size, text: str) -> Canvas:
    canvas, lines = style.canvas(*size), wrap(text, size[0] - 2)
    for y, line in enumerate(lines, max(0, (size[1] - len(lines)) // 2)):
        canvas.write(size[0] // 2, y, line, style.ink("accent", bold=True), align=0.5)
    return canvas
