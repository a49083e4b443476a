"""The player's pause. It hides the board, so that a pause gives no time to plan."""

from collections.abc import Collection
from functools import partial

from .. import downloads, starting
from ..bindings import MENU_KEYS
from ..context import Context
from ..keyboard import Press
from ..live_game import LiveGame
from ..navigation import Close, GoHome, Next
from ..page_screen import SavingScreen
from ..screen import Open, Replace
from ..texts import _
from ..view import Hint, Item, Page
from .confirm import Confirm
from .help import Help
from .moved import give_way
from .results import Results
from .settings import SettingsHome


def retry(context: Context, live: LiveGame) -> Next:
    live.discard()
    return starting.again(context, live.session, beats=1)


def retry_question(context: Context, live: LiveGame) -> Confirm:
    start_over = partial(retry, context, live)
    return Confirm(context, _("Start over?"), _("This game will not be kept."), _("Retry"), start_over)


def after_the_end(context: Context, live: LiveGame, late_keys: Collection[str] | None = None) -> Next:
    if live.record is None:
        context.outbox.tell(_("Nothing was placed, so the game is not kept."), urgent=True)
        return GoHome(late_keys=late_keys)
    live.wait_for_disk()
    return Replace(Results(context, live.record, live.session), late_keys=late_keys)


class Pause(SavingScreen):
    has_music = False

    def __init__(self, context: Context, live: LiveGame) -> None:
        super().__init__(context)
        self.live = live

    def build(self) -> Page:
        context, game = self.context, self.live.session.game
        items = [
            Item(_("Resume"), Close, primary=True),
            Item(_("Retry"), self._retry),
            Item(_("End the game"), self._ask_to_end),
            Item(_("Settings"), lambda: Open(SettingsHome(context))),
            Item(_("Help"), lambda: Open(Help(context, game.rules))),
            Item(_("Menu"), GoHome, value=self._saving()),
        ]
        if game.rules.undo:
            items.insert(3, Item(_("Copy the board as fumen"), partial(downloads.copy_fumen, context, game)))
        return Page(_("Paused"), tuple(items), kicker=_(game.rules.title), has_back=False)

    def press(self, key: Press) -> Next | None:
        command = None if key.repeat else self.shortcut(key, ("pause", "retry"))
        if command == "pause" or (key.code == "Escape" and not key.repeat):
            return super().back()
        return self._retry() if command == "retry" else super().press(key)

    def back(self) -> Next:
        """Back leads out. The keys that pause also resume."""
        super().back()
        return GoHome()

    def hints(self) -> tuple[Hint, ...]:
        is_pad = self.context.keys.device == "pad"
        return (*super().hints()[:-1], Hint("B", _("Menu")) if is_pad else Hint("Esc", _("Resume")))

    def enter(self) -> Next | None:
        self.live.wait_for_disk()
        self.refresh()
        return self._give_way()

    def tick(self, elapsed: int) -> Next | None:
        super().tick(elapsed)
        return self._give_way()

    def _give_way(self) -> Next | None:
        """It may come to light only as a key is pressed, which was then meant for this page."""
        return give_way(self.context, self.live, MENU_KEYS) if self.live.has_moved else None

    def _saving(self) -> str:
        words = {"saved": _("The game is saved"), "saving": _("Saving..."), "failed": _("Not saved")}
        return words[self.status] if self.live.is_kept else ""

    def _retry(self) -> Next:
        if self.live.is_precious:
            return Open(retry_question(self.context, self.live))
        return retry(self.context, self.live)

    def _ask_to_end(self) -> Next:
        question, detail = _("End this game?"), _("It goes into the records as it stands.")
        if self.live.is_precious and self.live.has_placed:
            return Open(Confirm(self.context, question, detail, _("End the game"), self._end, _("Back")))
        return self._end()

    def _end(self) -> Next:
        if away := self._give_way():
            return away
        self.live.finish()
        return after_the_end(self.context, self.live)
