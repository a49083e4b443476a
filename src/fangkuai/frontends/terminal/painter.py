"""From the app's view to a screenful of character cells."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from ...app import wording
from ...app.app import App
from ...app.screen import Screen
from ...app.view import Field, Hint, View
from ...engine.board import Cell
from ...engine.events import Locked
from . import layout, page
from .canvas import Canvas, Size, width, wrap
from .hud import Area, Hud
from .layout import REPORT_WIDTH, SMALLEST, Layout
from .style import Style

FLASH_TIME = 90_000
TOO_SMALL = "size"
"""The reason for which the app is suspended."""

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

    def __init__(self, app: App, depth: int, has_corners: bool = False) -> None:
        self.app, self._depth, self._has_corners = app, depth, has_corners
        self.view = View()
        """The last one painted."""
        self._needed = SMALLEST
        self._flashes: dict[int, tuple[int, tuple[Cell, ...]]] = {}
        """For a field's key, until when which cells are lit."""
        self._scrolls: WeakKeyDictionary[Screen, page.Scroll] = WeakKeyDictionary()
        self._layout = Memo[Layout]()
        self._backing, self._stacks, self._figures, self._frame = (Memo[Canvas]() for _ in range(4))

    @property
    def wait(self) -> int | None:
        """As `App.wait`, with the painter's own changes."""
        waits = [until - self.app.now for until, _cells in self._flashes.values()]
        if (wait := self.app.wait) is not None:
            waits.append(wait)
        return min(waits, default=None)

    def paint(self, size: Size) -> Canvas:
        """The same canvas comes back until something changes. Too small a size suspends the app."""
        app, screen = self.app, Area(0, 0, *size)
        style = Style(app.theme, self._depth, self._has_corners, app.settings.grid)
        if screen.holds(self._needed):  # A suspended game hides its board, so its need is remembered.
            app.suspend(TOO_SMALL, False)
            view = self.view = app.view()
            shapes = [(field.rules, bool(field.panels), bool(field.caption)) for field in view.fields]
            plan = (style, size, view.page and view.page.style, shapes)
            self._needed, column, huds = self._layout.get(plan, lambda: layout.lay_out(style, view, screen))
        self._note_flashes()
        if not screen.holds(self._needed):
            app.suspend(TOO_SMALL, True)
            return _notice(style, size, wording.too_small(*self._needed))
        app.has_room = bool(huds) or not view.fields
        return self._frame.get(
            (plan, view, dict(self._flashes)), lambda: self._draw(style, plan, screen, column, huds)
        )

    def _draw(self, style: Style, plan: object, screen: Area, column: Area | None, huds: list[Hud]) -> Canvas:
        view = self.view
        fields = list(zip(huds, view.fields, strict=False))

        def backing() -> Canvas:
            canvas = style.canvas(screen.width, screen.height)
            for display, field in fields:
                display.draw_backing(canvas, field)
            return canvas

        def stacks() -> Canvas:
            rims = [(field.danger, field.incoming, field.caption) for field in view.fields]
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
            self._draw_words(style, canvas, column, view)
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

    def _draw_words(self, style: Style, canvas: Canvas, column: Area | None, view: View) -> None:
        """The page, and the last line with its note and hints."""
        taken = 0
        if column:
            scroll = self._scrolls.setdefault(self.app.screen, page.Scroll())
            drawn = page.draw(style, view, column.width, column.height, scroll)
            spare = column.height - drawn.height
            at_top = view.page and view.page.style == "study"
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

    def _note_flashes(self) -> None:
        """A piece lights up as it locks, or else the rows that it clears."""
        app = self.app
        while app.happenings:
            key, event = app.happenings.popleft()
            field = next((field for field in self.view.fields if field.key == key), None)
            if field and isinstance(event, Locked) and self._depth >= 256 and not app.reduced_motion:
                rows = () if field.rules.clear_ms else event.rows
                cleared = tuple((x, y) for y in rows for x in range(field.rules.width))
                self._flashes[key] = (app.now + FLASH_TIME, cleared if event.rows else event.cells)
        if self._flashes:
            self._flashes = {key: flash for key, flash in self._flashes.items() if flash[0] > app.now}


def _at_rest(field: Field) -> object:
    """All of a field that a move of the piece or a tick of the clock leaves as it is."""
    trays = field.panels and field.panels._replace(main=(), minor=())
    return field.board.paint, field.lost, field.danger, field.incoming, field.caption, trays


@lru_cache(maxsize=4)
def _foot(style: Style, note: str, hints: tuple[Hint, ...], wide: int) -> Canvas:
    """As many hints as fit."""
    line = style.canvas(wide, 1)
    x = line.write(0, 0, note, style.ink("accent", bold=True)) + 2 if note else 0
    for keys, label in hints:
        if x + width(keys) + width(label) + 3 > wide:
            break
        x += style.chip(line, x, 0, keys, "quiet") + 1
        x += line.write(x, 0, label, style.ink("quiet")) + 2
    canvas = style.canvas(wide, 1)
    canvas.paste((wide - x + 2) // 2, 0, line)
    return canvas


def _draw_message(canvas: Canvas, lines: list[str], style: Style, tone: str) -> None:
    """Across the foot of the screen."""
    for y, line in enumerate(lines, max(0, canvas.height - len(lines))):
        left = (canvas.width - 2 - width(line)) // 2
        style.chip(canvas, 0, y, " " * left + line + " " * (canvas.width - 2 - left - width(line)), tone)


@lru_cache(maxsize=1)
def _notice(style: Style, size: Size, text: str) -> Canvas:
    canvas, lines = style.canvas(*size), wrap(text, size[0] - 2)
    for y, line in enumerate(lines, max(0, (size[1] - len(lines)) // 2)):
        canvas.write(size[0] // 2, y, line, style.ink("accent", bold=True), align=0.5)
    return canvas
