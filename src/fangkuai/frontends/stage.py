"""The app, its scene and its pointers together: all that the window and the browser have in common."""

from functools import partial

from ..app.app import App
from ..app.frame import FRAME, Frame
from ..render.pixels.damage import Patch
from ..render.pixels.scene import Scene
from .pointers import Pointers


class Stage:
    shown: Frame
    """The last one."""

    def __init__(self, app: App) -> None:
        self.app, self.scene, self.pointers = app, Scene(), Pointers(app)
        self._was_busy = False

    @property
    def wait(self) -> int | None:
        """Microseconds from the last update until a frame is next needed. 0 is at the display's own rate."""
        app = self.app
        if (
            self._was_busy or app.busy or self.pointers.gliding
        ):  # What the last thought changed must show too.
            return 0
        wait = self.scene.boards.next_change * 1e6 - app.context.now
        if wait > 0 and (asked := app.wait) is not None:
            wait = min(wait, asked)
        return None if wait == float("inf") else 0 if wait <= FRAME else int(wait)

    def frame(self) -> list[Patch]:
        app, scene, pointers = self.app, self.scene, self.pointers
        style = scene.style(app.theming)
        app.context.has_room = scene.has_room(style)
        pointers.glide()
        self.shown, self._was_busy = app.frame(partial(scene.measure, style)), app.busy
        patches, view = scene.draw(self.shown, pointers.pressed), self.shown.view
        cell = scene.boards.first_well.w / view.fields[0].rules.width if view.fields else 0
        pointers.aim(scene.targets, view.page is None, style.unit, max(cell, 20 * style.unit))
        return patches
