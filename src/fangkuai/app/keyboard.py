"""The player's keys as they are bound and labelled, and the device that is in use."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from . import bindings
from .host import Host
from .preferences import Preferences

Device = Literal["keyboard", "pad", "touch"]


class Press(NamedTuple):
    """A key going down."""

    code: str
    pad: int | None = None
    repeat: bool = False


class Keyboard:
    def __init__(self, host: Host, preferences: Preferences) -> None:
        self._host, self._preferences = host, preferences
        self.device: Device = "touch" if host.touch else "keyboard"
        self.down: dict[tuple[str, int | None], object] = {}
        """For the code and the pad of each key that is down, the screen that heard it go down."""

    @property
    def keymap_name(self) -> str:
        """Of what a single player plays with."""
        return "pad" if self.device == "pad" else "solo"

    def keymap(self, name: str = "") -> bindings.Keymap:
        return self._preferences.settings.keymap(name or self.keymap_name)

    @property
    def keymaps(self) -> dict[str, bindings.Keymap]:
        return {name: self.keymap(name) for name in bindings.DEFAULTS}

    def command(self, key: Press, among: Collection[str]) -> str | None:
        """Which of some commands a single player has bound a key to."""
        return bindings.command_for(key.code, self.keymap("solo" if key.pad is None else "pad"), among)

    def key_for(self, command: str, keymap: str = "") -> str:
        """The label of a command's first key. Fingers have none."""
        codes = self.keymap(keymap).get(command)
        return self.label(codes[0]) if codes and (keymap or self.device != "touch") else ""

    def label(self, code: str) -> str:
        return bindings.key_label(code, self._host.key_label)

    def is_bound(self, code: str) -> bool:
        return any(code in codes for keymap in self.keymaps.values() for codes in keymap.values())
