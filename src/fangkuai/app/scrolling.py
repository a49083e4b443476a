"""How far a page has scrolled. It keeps the keys' focus in sight, until the player scrolls or points."""

from .frame import Extent


class Scroll:
    def __init__(self) -> None:
        self.top = 0.0
        self.follows_focus = True
        self.is_free = False
        """Whether it was at neither end when it was last measured."""
        self._steps = 0
        """Those that keys have asked for since the page was last measured."""

    def step(self, steps: int) -> None:
        self._steps, self.follows_focus = self._steps + steps, False

    def move(self, distance: float) -> None:
        self.top, self.follows_focus = self.top + distance, False

    def settle(self, extent: Extent, is_first_item: bool) -> None:
        top, self._steps = self.top + self._steps * extent.step, 0
        if self.follows_focus and extent.focus:
            above, below = extent.focus
            top = min(above, max(below - extent.window, 0 if is_first_item else top))
        self.top = max(0, min(extent.overflow, top))
        self.is_free = 0 < self.top < extent.overflow
