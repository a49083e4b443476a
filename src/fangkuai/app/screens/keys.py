"""Rebinding keys and buttons."""

from functools import partial

from .. import bindings
from ..bindings import COMMANDS, KEYMAP_LABELS
from ..context import Context
from ..keyboard import Press
from ..navigation import Next
from ..page_screen import PageScreen
from ..texts import _
from ..view import Block, Hint, Item, Page, Paragraph

WAIT = 5_000_000


class KeyBindings(PageScreen):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._names = [name for name in KEYMAP_LABELS if name != "pad" or "gamepad" in context.host.abilities]
        self._name = context.keys.keymap_name
        self._waiting: tuple[str, int] | None = None
        """The command that the next key is for, and until when."""

    @property
    def takes_any_key(self) -> bool:
        return self._waiting is not None

    def build(self) -> Page:
        items, known = [], bindings.all_commands(self.context.host.abilities)
        for command, codes in self.context.settings.keymap(self._name).items():
            if command not in known:
                continue
            keys = " / ".join(map(self.context.keys.label, codes)) or "–"
            waits = self._waiting and self._waiting[0] == command
            items.append(
                Item(
                    _(COMMANDS[command]), partial(self._wait, command), _("Press a key...") if waits else keys
                )
            )
        body: tuple[Block, ...] = (
            Paragraph(
                _(
                    "Choose an action, then press a key for it. It can have three. "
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
        if self._waiting and self.context.now >= self._waiting[1]:
            self.leave()

    def leave(self) -> None:
        self._waiting = None
        self.refresh()

    def point(self, index: int) -> None:
        if not self._waiting:
            super().point(index)

    def press(self, key: Press) -> Next | None:
        if not self._waiting:
            return super().press(key)
        if not key.repeat:
            command = self._waiting[0]
            cancels = key.code == "Escape"
            if not cancels and (key.pad is not None) == (self._name == "pad"):
                self._bind(command, key.code)
            self.leave()
        return None

    def _bind(self, command: str, code: str) -> None:
        """The key is taken from whatever else it would do at the same time, and the player is told."""
        context, keymaps, losers = self.context, self.context.keys.keymaps, []
        changed = {self._name}
        for name, loser in bindings.rivals(code, self._name, command, keymaps):
            keymaps[name] = bindings.without(keymaps[name], loser, code)
            changed.add(name)
            losers.append(_(COMMANDS[loser]) + ("" if name == self._name else f" ({_(KEYMAP_LABELS[name])})"))
        had, keymaps[self._name] = (
            keymaps[self._name][command],
            bindings.rebind(keymaps[self._name], command, code),
        )
        lost = [(code, ", ".join(losers))] if losers else []
        lost += [(old, _(COMMANDS[command])) for old in had if old not in keymaps[self._name][command]]
        context.preferences.change("keys", context.settings.keys | {name: keymaps[name] for name in changed})
        context.outbox.play_sound("accept")
        if words := [_("{key} is no longer {action}", key=context.keys.label(c), action=a) for c, a in lost]:
            context.outbox.tell(" · ".join(words), urgent=True)

    def _wait(self, command: str) -> None:
        self._waiting = (command, self.context.now + WAIT)

    def _step(self, step: int) -> None:
        self._waiting = None
        self._name = self._names[(self._names.index(self._name) + step) % len(self._names)]

    def _restore(self) -> None:
        self.context.preferences.change(
            "keys", {name: keys for name, keys in self.context.settings.keys.items() if name != self._name}
        )
