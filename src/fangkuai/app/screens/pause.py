"""The player's pause. It hides the board, so that a pause gives no time to plan."""

from typing import TYPE_CHECKING

from .. import files
from ..screen import Press, SavingScreen
from ..texts import _
from ..view import Item, Page
from .confirm import Confirm
from .help import Help
from .play import Play
from .settings import SettingsHome

if TYPE_CHECKING:
    from ..app import App


class Pause(SavingScreen):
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
            Item(_("Menu"), app.go, value=self._saving()),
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

    def enter(self) -> None:
        if self.play.has_moved:
            self.app.pop()  # The game then says so.

    def _saving(self) -> str:
        if not self.play.is_kept:
            return ""
        return {"saved": _("The game is saved"), "saving": _("Saving..."), "failed": _("Not saved")}[
            self.status
        ]

    def _retry(self) -> None:
        if self.play.is_precious:
            self.app.push(self.play.retry_question())
        else:
            self.play.retry()

    def _give_up(self) -> None:
        if self.play.is_precious:
            question, detail = _("End this game?"), _("It goes into the records as it stands.")
            self.app.push(Confirm(self.app, question, detail, _("End the game"), self.play.give_up))
        else:
            self.play.give_up()
