"""The mouse and fingers: what they press, drag and scroll."""

from dataclasses import dataclass

from ..app.app import App
from ..app.screen import Screen, Touch
from ..render.pixels.pen import Target

SLOP = 9
"""Units that a finger may move and still be a tap."""
NEAR_MISS = 16
DOUBLE_TAP_REACH = 60
GLIDE_FRICTION = 4.0
"""A flung page keeps 1/e of its speed after 1/this seconds."""
_SLIDES_TO = ("left", "right", "soft_drop")


@dataclass
class Grip:
    """A pointer that is down."""

    screen: Screen | None
    """What it was meant for, if anything."""
    target: Target | None
    x: float
    y: float
    in_game: bool
    scrolls: bool = False
    speed: float = 0
    time: int = 0


class Pointers:
    def __init__(self, app: App) -> None:
        self.app = app
        self._glide = (0.0, 0)
        self._hovered: tuple[float, float] | None = None
        self._grips: dict[int, Grip] = {}
        self.aim([], in_game=False, unit=1, cell=1)

    def aim(self, targets: list[Target], in_game: bool, unit: float, cell: float) -> None:
        """Take note of what the player now sees."""
        self.screen, self.targets, self.in_game = self.app.screen, targets, in_game
        self.unit, self.cell = unit, cell

    @property
    def pressed(self) -> frozenset[str]:
        return frozenset(grip.target.command for grip in self._grips.values() if grip.target)

    @property
    def gliding(self) -> bool:
        return abs(self._glide[0]) > 20 * self.unit

    def scroll(self, pixels: float) -> None:
        if page := self.app.page_screen:
            page.scroll.move(pixels)

    def glide(self) -> None:
        """Let a flung page go on, until it slows down or comes to its end."""
        (speed, then), now, page = self._glide, self.app.context.now, self.app.page_screen
        if self.gliding:
            seconds, is_free = (
                min(0.1, (now - then) / 1e6),
                page is self.screen and page and page.scroll.is_free,
            )
            self._glide = (speed * (1 - GLIDE_FRICTION * seconds) if is_free else 0, now)
            self.scroll(self._glide[0] * seconds)

    def handle(self, pointer: int, phase: Touch, x: float, y: float, is_finger: bool = False) -> None:
        """Places are in device pixels."""
        app = self.app
        if phase == "down":
            app.use("touch" if is_finger else "keyboard")
            if pointer in self._grips:
                self.handle(pointer, "cancel", x, y, is_finger)
            is_slip = app.slips.is_tap(app.context.now, x, y, DOUBLE_TAP_REACH * self.unit)
            screen = None if is_slip else self.screen
            self._grips[pointer] = Grip(screen, self._under(x, y), x, y, self.in_game, time=app.context.now)
            self._glide = (0, 0)
        grip = self._grips.get(pointer) if phase in ("down", "move") else self._grips.pop(pointer, None)
        if app.suspensions or (grip.screen if grip else self.screen) is not app.screen:
            return
        if grip is None:
            # A window that opens under a resting mouse hears of it, and Enter must still play.
            has_moved, self._hovered = self._hovered not in (None, (x, y)), (x, y)
            target = self._under(x, y)
            if (
                has_moved
                and phase == "move"
                and target
                and target.kind in ("choose", "adjust", "slide")
                and app.page_screen
            ):
                app.page_screen.point(target.number)
        elif grip.target and grip.target.kind == "control":
            self._on_button(grip, phase, x, y)
        elif grip.in_game:
            app.follow(app.screen.touch(pointer, phase, x / self.cell, y / self.cell))
        else:
            self._on_page(grip, phase, x, y)

    def _under(self, x: float, y: float) -> Target | None:
        """A thumb that just misses the buttons of a game gets the nearest."""
        if hit := next((target for target in reversed(self.targets) if target.box.holds(x, y)), None):
            return hit
        nearest = min(self.targets, key=lambda target: target.box.distance(x, y), default=None)
        return (
            nearest
            if self.in_game and nearest and nearest.box.distance(x, y) < NEAR_MISS * self.unit
            else None
        )

    def _on_button(self, grip: Grip, phase: Touch, x: float, y: float) -> None:
        assert grip.target
        screen, command = self.app.screen, grip.target.command
        if phase != "move":
            self.app.follow(screen.control(command, phase == "down"))
        elif (
            (other := self._under(x, y))
            and other.command != command
            and {command, other.command} <= {*_SLIDES_TO}
        ):
            screen.control(command, False)
            self.app.follow(screen.control(other.command, True))
            grip.target = other

    def _on_page(self, grip: Grip, phase: Touch, x: float, y: float) -> None:
        page, target, now = self.app.page_screen, grip.target, self.app.context.now
        across, down = abs(x - grip.x), abs(y - grip.y)
        grip.scrolls |= phase == "move" and down > max(across, SLOP * self.unit)
        if grip.scrolls:
            if y != grip.y:
                grip.speed = grip.speed * 0.5 + (grip.y - y) * 0.5e6 / max(8_000, now - grip.time)
                self.scroll(grip.y - y)
                grip.y, grip.time = y, now
            if phase == "up" and now - grip.time < 80_000:
                self._glide = (grip.speed, now)
        elif page is None or target is None or phase == "cancel":
            return
        elif target.track:
            if phase == "up" or across > SLOP * self.unit:
                grip.x, grip.y = -1e9, y  # From here on it slides, however it strays.
                page.slide(target.number, (x - target.track.x) / target.track.w)
        elif phase == "up" and target.box.holds(x, y):
            if target.kind == "back":
                self.app.back()
            elif target.kind == "adjust":
                page.adjust(target.number, target.step)
            else:
                self.app.follow(page.choose(target.number))
