"""From the app to the patches that a painter paints. This is all of the scene that a front end needs."""

from typing import Any

from ..app.app import App
from ..app.screen import FRAME, Phase, Screen
from ..app.themes import palette
from ..app.view import Page, View
from . import chrome, damage, page
from .damage import Patch
from .ops import Box, Op, Sprite, box
from .pen import Style
from .pointers import Pointers
from .table import Table

SCROLL_STEP = 46
"""Units."""


class Stage:
    def __init__(self, app: App) -> None:
        self.app = app
        self.ops: list[Op] = []
        """All of the last frame."""
        self._pointers = Pointers(app)
        self._table = Table()
        self._look: tuple[Any, ...] = ()
        self._scrolls: dict[Screen, tuple[float, int, int]] = {}
        """For each open screen: how far it is scrolled, its focus, and its count of steps."""
        self._screen = app.screen
        self._pointed = False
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

    def pointer(self, pointer: int, phase: Phase, x: float, y: float, is_finger: bool = False) -> None:
        self._pointed = True
        self._pointers.handle(pointer, phase, x, y, is_finger)

    def wheel(self, pixels: float) -> None:
        self._pointers.scroll += pixels

    @property
    def first_well(self) -> Box:
        """Where the first player's cells were in the last frame."""
        return self._table.first_well

    @property
    def wait(self) -> int | None:
        """Microseconds from the last update until a frame is next needed. 0 is at the display's own rate."""
        app = self.app
        if app.busy or self._pointers.gliding:
            return 0
        wait = self._table.next_change * 1e6 - app.now
        if wait > 0 and (asked := app.wait) is not None:
            wait = min(wait, asked)
        return None if wait == float("inf") else 0 if wait <= FRAME else int(wait)

    def frame(self) -> list[Patch]:
        """What has changed since the last frame: nothing, most of the time."""
        app, style = self.app, self._style()
        safe = Box(0, 0, *self._size).inset(*(inset + 7 * style.unit for inset in self._insets))
        app.has_room = page.has_room(style, safe.inset(6 * style.unit, 0, 6 * style.unit, 0))
        view, now = app.view(), app.now / 1e6
        self._table.note(style, view.fields, list(app.happenings), now)
        app.happenings.clear()
        glow = palette(style.theme, view.fields[0].rules).glow if view.fields else style.theme.glow
        ground = chrome.ground(*self._size, style.theme.ground, glow)
        hint_height = max(chrome.HINT_BAR * style.unit - 7 * style.unit, style.smallest_text * 1.7) * bool(
            view.hints
        )
        area = safe.inset(0, 0, 0, hint_height)
        ops: list[Op] = [ground.at(0, 0)]
        wells = (
            self._page(ops, style, view, view.page, area, ground)
            if view.page
            else self._game(ops, style, view, area)
        )
        ops += self._table.draw(style, view, wells, now)
        if view.hints:
            ops += chrome.hint_bar(
                style, view.hints, box(area.x, area.bottom, area.w, hint_height + 3 * style.unit)
            )
        if view.toast:
            ops += chrome.message(style, view.toast, safe, style.theme.text, style.theme.ground)
        pointers = self._pointers
        pointers.screen, pointers.in_game, pointers.unit = app.screen, view.page is None, style.unit
        if view.fields:
            pointers.cell = max(self.first_well.w / view.fields[0].rules.width, 20 * style.unit)
        before, self.ops = self.ops, ops
        return damage.patches(before, ops)

    def _style(self) -> Style:
        app, chosen, touch = self.app, self.app.settings, self.app.device == "touch"
        width, height = self._size
        # As large as the design allows, but a small screen scrolls so that it can still be read and touched.
        fitting = max(min(width / 800, height / 620), min(width / 390, height / 760))
        unit = max(fitting, min((0.9 if touch else 0.76) * self._density, min(width, height) / 360), 0.3)
        effects = 0 if app.reduced_motion else chosen.effects / 100
        look = (
            app.theme,
            unit,
            round(10 * self._density),
            chosen.skin,
            app.strip,
            chosen.grid,
            effects,
            touch,
        )
        if look != self._look:
            self._look, self._current_style = look, Style(*look)
        return self._current_style

    def _game(self, ops: list[Op], style: Style, view: View, area: Box) -> Box:
        pen, rest = chrome.buttons(style, view.controls, area, self._pointers.pressed)
        ops += pen.ops
        self._pointers.targets = pen.targets
        return rest.inset(0, 0, 0, 6 * style.unit * bool(view.hints))

    def _page(
        self, ops: list[Op], style: Style, view: View, shown: Page, area: Box, ground: Sprite
    ) -> Box | None:
        sheet = page.lay_out(style, shown, view.focus, area, view.fields[0].rules if view.fields else None)
        scroll = self._scroll(sheet, view)
        ops += page.scrolled(sheet, scroll, ground)
        window = sheet.window
        visible = []
        for target in sheet.body.targets:
            top, bottom = max(window.y, target.box.y - scroll), min(window.bottom, target.box.bottom - scroll)
            if top < bottom:
                visible.append(target._replace(box=target.box._replace(y=top, h=bottom - top)))
        self._pointers.targets = [*visible, *sheet.foot.targets]
        return sheet.wells

    def _scroll(self, sheet: page.Sheet, view: View) -> int:
        """Follow the keys' focus, and keep each open screen where it was."""
        pointers, screen = self._pointers, self.app.screen
        kept, focus, steps = self._scrolls.get(screen, (0, -1, view.scroll))
        if screen is not self._screen:
            pointers.scroll = kept
        pointers.scroll += (view.scroll - steps) * SCROLL_STEP * sheet.body.u
        if view.focus != focus and sheet.focus and not self._pointed:
            margin, window = 30 * sheet.body.u, sheet.window
            highest = 0 if view.focus == 0 else sheet.focus.y - margin - window.y
            pointers.scroll = max(sheet.focus.bottom + margin - window.bottom, min(pointers.scroll, highest))
        scroll = pointers.settle(sheet.overflow)
        self._scrolls = {other: self._scrolls[other] for other in self.app.stack if other in self._scrolls}
        self._scrolls[screen], self._screen, self._pointed = (scroll, view.focus, view.scroll), screen, False
        return scroll
