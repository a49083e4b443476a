"""What screens have for the player beside their view: messages, sounds, and events for effects."""

from collections import deque

from ..engine.events import Event
from ..engine.kernel.tables import NEVER
from . import texts
from .view import Volley


class Outbox:
    def __init__(self) -> None:
        self.sounds: deque[str] = deque(maxlen=16)
        self.events: deque[tuple[int, Event | Volley]] = deque(maxlen=256)
        self.buzzes = False
        """These wait for the next frame."""
        self.due = NEVER
        """When the message that shows has been read."""
        self._messages: deque[str] = deque(maxlen=8)
        self._now = 0

    @property
    def message(self) -> str:
        return self._messages[0] if self._messages else ""

    def play_sound(self, *sounds: str) -> None:
        self.sounds += sounds

    def tell(self, message: str, urgent: bool = False) -> None:
        """Show a message for a while. An urgent one answers a key, and goes before any that wait."""
        message = texts.printable(message)
        if urgent and self._messages:
            self._messages[0] = message
        elif message not in self._messages:
            self._messages.append(message)
        if self._messages[0] is message:
            self._start_reading()

    def update(self, now: int) -> None:
        self._now = now
        if now >= self.due:
            self._messages.popleft()
            self._start_reading()

    def _start_reading(self) -> None:
        reading_time = min(9_000_000, 1_500_000 + 50_000 * len(self.message))
        self.due = self._now + reading_time if self._messages else NEVER
