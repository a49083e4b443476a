"""Rebinding keys and buttons."""

from functools import partial
from typing import TYPE_CHECKING

from .. import bindings
from ..bindings import COMMANDS, KEYMAP_LABELS
from ..screen import PageScreen, Press
from ..texts import _
from ..view import Block, Hint, Item, Page, Paragraph

if TYPE_CHECKING:
    from ..app import App

WAIT = 5_000_000


class KeyBindings(PageScreen):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self._names = [name for name in KEYMAP_LABELS if name != "pad" or "gamepad" in app.host.abilities]
        self._name = app.keymap_name
        self._waiting: tuple[str, int] | None = None
        """The command that the next key is for, and until when."""

    @property
    def takes_any_key(self) -> bool:
        return self._waiting is not None

    def build(self) -> Page:
        items, known = [], bindings.all_commands(self.app.host.abilities)
        for command, codes in self.app.settings.keymap(self._name).items():
            if command not in known:
                continue
            keys = " / ".join(map(self.app.label, codes)) or "–"
            waits = self._waiting and self._waiting[0] == command
            items.append(
                Item(
                    _(COMMANDS[command]), partial(self._wait, command), _("Press a key...") if waits else keys
                )
            )
        body: tuple[Block, ...] = (
            Paragraph(
                _(
                    "Choose an action, then press a key for it. "
                    "Pressing a key that is already listed removes it."
                )
            ),
            Item(_("Keys for"), value=_(KEYMAP_LABELS[self._name]), adjust=self._step),
            *items,
            Item(_("Restore the defaults"), self._restore),
        )
        return Page(_("Keys"), body)

    def hints(self) -> tuple[Hint, ...]:
        return (Hint("Esc", _("Back")),) if self._waiting else super().hints()

    @property
    def due(self) -> int:
        return self._waiting[1] if self._waiting else super().due

    def tick(self, elapsed: int) -> None:
        if self._waiting and self.app.now >= self._waiting[1]:
            self.leave()

    def leave(self) -> None:
        self._waiting = None
        self.refresh()

    def point(self, index: int) -> None:
        if not self._waiting:
            super().point(index)

    def press(self, key: Press) -> None:
        if not self._waiting:
            super().press(key)
        elif not key.repeat:
            command, settings = self._waiting[0], self.app.settings
            cancels = key.code == "Escape" and command != "pause"
            if not cancels and (key.pad is not None) == (self._name == "pad"):
                if (loser := bindings.command_for(key.code, settings.keymap(self._name), COMMANDS)) not in (
                    None,
                    command,
                ):
                    self.app.tell(
                        _(
                            "{key} is no longer {action}",
                            key=self.app.label(key.code),
                            action=_(COMMANDS[loser or ""]),
                        ),
                        urgent=True,
                    )
                keymap = bindings.rebind(settings.keymap(self._name), command, key.code)
                self.app.change("keys", settings.keys | {self._name: keymap})
                self.app.play("accept")
            self.leave()

    def _wait(self, command: str) -> None:
        self._waiting = (command, self.app.now + WAIT)

    def _step(self, step: int) -> None:
        self._waiting = None
        self._name = self._names[(self._names.index(self._name) + step) % len(self._names)]

    def _restore(self) -> None:
        self.app.change(
            "keys", {name: keys for name, keys in self.app.settings.keys.items() if name != self._name}
        )
