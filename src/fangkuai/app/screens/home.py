"""The menu, with the bot playing beside it."""

from functools import partial
from typing import TYPE_CHECKING

from ...engine.board import Board
from ...engine.round import Round
from ...engine.tables import NEVER
from ...modes import DEFAULT, Rules
from ...records.game import Game
from ...storage import autosave
from .. import wording
from ..driver import Driver
from ..screen import PageScreen, Press
from ..seat import Seat, icon
from ..texts import _
from ..view import Field, Item, Page
from . import play
from .help import Help
from .modes import ModeList, ModePage, continue_item
from .records import Records
from .settings import SettingsHome

if TYPE_CHECKING:
    from ..app import App

SHOWCASE_TIME = 60_000_000
"""The bot rests after this long with no input, so that an open menu does not drain a battery."""
SHOWCASE_START = "L........./L.......OO/LLZZ....OO/IJJZZ...SJ/IJOO...SSJ/IJOOL..SJJ/ILLLLT.ZZZ"


class Home(PageScreen):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self._driver: Driver | None = None
        self._new_showcase()
        self._rests_at = SHOWCASE_TIME

    def build(self) -> Page:
        app = self.app
        app.modes.refresh()
        saves = autosave.saved_games(app.store)
        # The latest game, and any whose mode has no page to list it, such as one played from a file.
        items = [
            continue_item(app, head, head is saves[0])
            for head in saves
            if head is saves[0] or head.mode not in app.modes
        ]
        items = items or [self._play_item()]
        for mode in app.modes.listed("main"):
            open_mode = partial(self._open, ModePage, mode)
            items.append(Item(_(mode.title), open_mode, self._best(mode) or _(mode.about), icon=icon(mode)))
        groups = {"classics": (_("Classics"), _("Six old games"), "O"), "custom": (_("Your modes"), "", "S")}
        for menu, (title, about, letter) in groups.items():
            if menu == "classics" or app.modes.has_custom:
                open_list = partial(self._open, ModeList, title, menu)
                items.append(Item(title, open_list, about, icon=icon(self._seat.game.rules, letter)))
        buttons = [
            Item(_("Records"), partial(self._open, Records)),
            Item(_("Settings"), partial(self._open, SettingsHome)),
            Item(_("Help"), partial(self._open, Help)),
        ]
        if "quit" in app.host.abilities:
            buttons.append(Item(_("Quit"), self._quit))
        return Page("Fangkuai", tuple(items), tuple(buttons), kicker="方块", style="home", has_back=False)

    def fields(self) -> tuple[Field, ...]:
        playing = self._is_playing
        caption = (
            _("The bot is playing") if playing else "" if self.app.reduced_motion else _("The bot is resting")
        )
        return (self._seat.field(caption=caption)._replace(callout=None),)

    def back(self) -> None:
        """There is nothing behind the menu, so go to the last button, where Quit is."""
        self.point(len(self.page.items) - 1)

    def enter(self) -> None:
        self._rests_at = self.app.now + SHOWCASE_TIME

    def point(self, index: int) -> None:
        self.enter()
        super().point(index)

    def press(self, key: Press) -> None:
        self.enter()
        super().press(key)

    @property
    def due(self) -> int:
        if not (self._is_playing and self._driver):
            return NEVER
        return min(self._rests_at, self.app.now + self._driver.wait, self._seat.due)

    @property
    def busy(self) -> bool:
        return self._is_playing and (self._driver is None or self._driver.busy)

    def think(self) -> None:
        if self._driver:
            self._driver.think()
        else:
            self._driver = Driver(Round([self._seat.game]), {0: 0})  # Only now, after the first frame.

    def tick(self, elapsed: int) -> None:
        if self._is_playing and self._driver:
            self._seat.note([event for _player, event in self._driver.run(elapsed)])
            if self._seat.game.over:
                self._new_showcase()

    @property
    def _is_playing(self) -> bool:
        return self.app.has_room and not self.app.reduced_motion and self.app.now < self._rests_at

    def _new_showcase(self) -> None:
        self._seat = Seat(self.app, Game(level=4, board=Board.parse(SHOWCASE_START)), audible=False)
        self._driver = None

    def _play_item(self) -> Item:
        app = self.app
        rules = app.remembered(app.modes.get(app.settings.last_mode) or app.modes[DEFAULT])
        detail = wording.mode(rules.title, rules.chosen, app.modes[rules.name])
        return Item(_("Play"), partial(play.start, app, rules), detail=detail, primary=True)

    def _best(self, mode: Rules) -> str:
        return wording.best(self.app.history.best_at(self.app.remembered(mode)))

    def _open(self, screen: type[PageScreen], *arguments: object) -> None:
        self.app.push(screen(self.app, *arguments))

    def _quit(self) -> None:
        self.app.finished = True
