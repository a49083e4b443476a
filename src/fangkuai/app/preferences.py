"""The settings in force: changing them, and what follows from them."""

from dataclasses import replace
from typing import Any

from ..errors import FangkuaiError
from ..modes import Rules
from ..storage.settings import change_settings
from . import settings, skins, texts
from .frame import Theming
from .host import Host
from .themes import THEMES


class Preferences:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.settings = settings.load(host.store)
        self._apply()

    def change(self, name: str, value: Any) -> None:
        """Set a setting, and store it at once."""
        if value != getattr(self.settings, name):
            setattr(self.settings, name, value)
            change_settings(self._host.store, {name: value})
            self._apply(with_skin=name == "skin")

    def reload(self) -> None:
        """Full screen stays as this window has it."""
        self.settings = replace(settings.load(self._host.store), fullscreen=self.settings.fullscreen)
        self._apply()

    def remembered(self, mode: Rules) -> Rules:
        """A mode with the options that the player last chose, as far as it still has them."""
        last = self.settings.options.get(mode.name, {})
        valid = {
            name: choice
            for name, choice in last.items()
            if name in mode.options and choice in mode.choices(name)
        }
        try:
            return mode if valid.items() <= mode.chosen.items() else mode.choose(**valid)
        except FangkuaiError:
            return mode

    @property
    def reduced_motion(self) -> bool:
        wish = self.settings.reduced_motion
        return self._host.reduced_motion if wish == "auto" else wish == "on"

    def theming(self, touch: bool) -> Theming:
        chosen, calm = self.settings, self.reduced_motion
        effects = 0 if calm else chosen.effects / 100
        return Theming(
            THEMES[chosen.theme],
            chosen.skin,
            self._strip,
            chosen.grid,
            effects,
            calm,
            touch,
            chosen.button_size / 100,
            chosen.mirrored,
        )

    def _apply(self, with_skin: bool = True) -> None:
        chosen, host = self.settings, self._host
        texts.use(host.language if chosen.language == "auto" else chosen.language)
        if with_skin:
            is_own = chosen.skin not in settings.SKINS and "pixels" in host.abilities
            self._strip = skins.pick(host, chosen.skin) if is_own else None
