"""From a frame of the app to the patches that a painter paints."""

from functools import lru_cache

from ...app.frame import Extent, Frame, Theming
from ...app.themes import backdrop
from ...app.view import Page, View
from . import chrome, damage, page
from .boards import BoardsLayout
from .damage import Patch
from .ops import Box, Op, box
from .pen import PixelStyle, Target

SCROLL_STEP, FOCUS_MARGIN = 46, 30
"""Units."""


class Scene:
    def __init__(self) -> None:
        self.ops: list[Op] = []
        self.targets: list[Target] = []
        """Both are the last frame's: all of it, and the places in it that answer to a pointer."""
        self.boards = BoardsLayout()
        self.resize(800, 600)

    def resize(
        self, width: int, height: int, density: float = 1, insets: tuple[int, int, int, int] = (0, 0, 0, 0)
    ) -> None:
        """In device pixels. `density` is how many make one of the system's. `insets` start at the left."""
        self._size = max(1, width), max(1, height)
        self._density, self._insets = density, insets
        self.repaint()

    def repaint(self) -> None:
        """Make the next frame a whole one."""
        self.ops = []

    def style(self, theming: Theming) -> PixelStyle:
        return _style(theming, *self._size, self._density)

    def has_room(self, style: PixelStyle) -> bool:
        return page.has_room(style, self._safe(style).inset(6 * style.unit, 0, 6 * style.unit, 0))

    def measure(self, style: PixelStyle, view: View) -> Extent | None:
        if not view.page:
            return None
        sheet, margin = self._sheet(style, view, view.page), FOCUS_MARGIN * style.unit
        window, focus = sheet.window, sheet.focus
        span = focus and (focus.y - margin - window.y, focus.bottom + margin - window.y)
        return Extent(window.h, sheet.overflow, SCROLL_STEP * style.unit, span)

    def draw(self, frame: Frame, pressed: frozenset[str] = frozenset()) -> list[Patch]:
        """What has changed since the last frame: nothing, most of the time. `pressed` buttons show so."""
        view, style, now = frame.view, self.style(frame.theming), frame.now / 1e6
        self.boards.note(style, view.fields, frame.events, now)
        glow = (
            backdrop(style.theme, view.fields[0].rules, view.fields[0].stage)
            if view.fields
            else style.theme.glow
        )
        ground, area = chrome.ground(*self._size, style.theme.ground, glow), self._area(style, view)
        ops: list[Op] = [ground.at(0, 0)]
        if view.page:
            sheet = self._sheet(style, view, view.page)
            ops += page.scrolled(sheet, view.scroll, ground)
            self.targets, wells = page.targets(sheet, view.scroll), sheet.wells
        else:
            pen, rest = chrome.buttons(style, view.controls, area, pressed)
            ops += pen.ops
            self.targets, wells = pen.targets, rest.inset(0, 0, 0, 6 * style.unit * bool(view.hints))
        ops += self.boards.draw(style, view, wells, now)
        if view.hints:
            bar = box(area.x, area.bottom, area.w, _hint_height(style) + 3 * style.unit)
            ops += chrome.hint_bar(style, view.hints, bar)
        if view.toast:
            ops += chrome.message(style, view.toast, self._safe(style), style.theme.text, style.theme.ground)
        before, self.ops = self.ops, ops
        return damage.patches(before, ops)

    def _safe(self, style: PixelStyle) -> Box:
        return _inside(self._size, self._insets, 7 * style.unit)

    def _area(self, style: PixelStyle, view: View) -> Box:
        return self._safe(style).inset(0, 0, 0, _hint_height(style) * bool(view.hints))

    def _sheet(self, style: PixelStyle, view: View, shown: Page) -> page.Sheet:
        rules = view.fields[0].rules if view.fields else None
        return page.lay_out(style, shown, view.focus, self._area(style, view), rules)


@lru_cache(maxsize=1)
def _inside(size: tuple[int, int], insets: tuple[int, int, int, int], margin: float) -> Box:
    return Box(0, 0, *size).inset(*(inset + margin for inset in insets))


def _hint_height(style: PixelStyle) -> float:
    return max((chrome.HINT_BAR - 7) * style.unit, style.smallest_text * 1.7)


@lru_cache(maxsize=1)
def _style(theming: Theming, width: int, height: int, density: float) -> PixelStyle:
    theme, skin, strip, grid, effects, *_rest = theming
    # As large as the design allows, but a small screen scrolls so that it can still be read and touched.
    fitting = max(min(width / 800, height / 620), min(width / 390, height / 760))
    unit = max(fitting, min((0.9 if theming.touch else 0.76) * density, min(width, height) / 360), 0.3)
    return PixelStyle(
        theme,
        unit,
        round(10 * density),
        skin,
        strip,
        grid,
        effects,
        theming.touch,
        theming.button_size,
        theming.mirrored,
        height < 480 * unit,
    )
