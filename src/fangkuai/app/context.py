"""All that a screen may use. It has no way to other screens, or to the app."""

from typing import TYPE_CHECKING

from ..modes.catalog import Catalog
from ..storage.history import History
from .host import Host
from .keyboard import Keyboard
from .outbox import Outbox
from .preferences import Preferences
from .settings import Settings

if TYPE_CHECKING:
    from ..bot.advisor import Advisor


class Context:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.store = host.store
        self.history = History(host.store)
        self.modes = Catalog(host.files.folder / "modes")
        self.preferences = Preferences(host)
        self.keys = Keyboard(host, self.preferences)
        self.outbox = Outbox()
        self.guests: dict[str, Advisor] = {}
        """Others' bots that the command line has started, by the names that they play under."""
        self.now = 0
        """Microseconds that the app has run."""
        self.is_suspended = False
        """Whether the system holds the app."""
        self.has_room = True
        """Whether the front end shows a field that only decorates a page."""

    @property
    def settings(self) -> Settings:
        return self.preferences.settings

    def reload(self) -> None:
        """Read the settings and the player's files again."""
        self.modes.refresh()
        self.preferences.reload()
