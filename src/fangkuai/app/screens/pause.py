"""The player's pause. It hides the board, so that a pause gives no time to plan."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from .. import files
from ..screen import PageScreen, Press
from ..texts import _
from ..view import Item, Page
from .confirm import Confirm
from .help import Help
from .play import SHORT_GAME, Play
from .settings import SettingsHome

if TYPE_CHECKING:
    from ..app import App


class Pause(PageScreen):
    has_music = False

    def __init__(self, app: "App", play: Play) -> None:
        super().__init__(app)
        self.play = play

    def build(self) -> Page:
        app, session = self.app, self.play.session
        items = [
            Item(_("Resume"), app.pop, primary=True),
            Item(_("Retry"), self._retry),
            Item(_("End the game"), self._give_up),
            Item(_("Settings"), lambda: app.push(SettingsHome(app))),
            Item(_("Help"), lambda: app.push(Help(app, session.rules))),
            Item(_("Menu"), app.go, value="" if session.progress.by_bot else _("The game is saved")),
        ]
        if session.rules.undo:
            items.insert(
                3, Item(_("Copy the board as fumen"), lambda: files.copy_fumen(app, session.games[0]))
            )
        return Page(_("Paused"), tuple(items), kicker=_(session.rules.title), has_back=False)

    def press(self, key: Press) -> None:
        command = None if key.repeat else self.shortcut(key, ("pause", "retry"))
        if command == "pause":
            self.back()
        elif command == "retry":
            self._retry()
        else:
            super().press(key)

    def _retry(self) -> None:
        self._ask(_("Start over?"), _("This game will not be kept."), _("Retry"), self.play.retry)

    def _give_up(self) -> None:
        self._ask(
            _("End this game?"),
            _("It goes into the records as it stands."),
            _("End the game"),
            self.play.give_up,
        )

    def _ask(self, question: str, detail: str, answer: str, action: Callable[[], None]) -> None:
        session = self.play.session
        if session.time < SHORT_GAME or session.progress.by_bot:
            action()
        else:
            self.app.push(Confirm(self.app, question, detail, answer, action))
