"""The app as a screenful of character cells. It holds the app while there are too few of them."""

from ...app import wording
from ...app.app import App
from ...app.view import View
from ...render.cells.canvas import Canvas, Size
from ...render.cells.layout import SMALLEST
from ...render.cells.painter import Painter

TOO_SMALL = "size"


class Display:
    def __init__(self, app: App, depth: int, has_corners: bool = False) -> None:
        self._app, self._painter = app, Painter(depth, has_corners)
        self.view = View()
        """The last one painted."""
        self._needed = SMALLEST

    @property
    def wait(self) -> int | None:
        """As `App.wait`, with the painter's own changes."""
        due, waits = self._painter.due, [] if (wait := self._app.wait) is None else [wait]
        return min(waits + ([] if due is None else [due - self._app.context.now]), default=None)

    def paint(self, size: Size) -> Canvas:
        """The same canvas comes back until something changes."""
        app, painter, theming = self._app, self._painter, self._app.theming
        if self._fits(size):  # A suspended game hides its board, so its need is remembered.
            app.suspend(TOO_SMALL, False)
            frame = app.frame(lambda view: painter.measure(theming, size, view))
            self.view, layout = frame.view, painter.lay_out(theming, size, frame.view)
            self._needed, app.context.has_room = layout.needed, bool(layout.huds) or not frame.view.fields
            if self._fits(size):
                return painter.paint(frame, size)
        app.suspend(TOO_SMALL, True)
        return painter.notice(theming, size, wording.too_small(*self._needed, is_paused=not app.is_in_a_room))

    def _fits(self, size: Size) -> bool:
        return size[0] >= self._needed[0] and size[1] >= self._needed[1]
