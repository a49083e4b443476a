"""The menu, with the bot playing beside it."""

from functools import partial

from ...engine.board import Board
from ...engine.kernel.tables import NEVER
from ...engine.start import Start
from ...game import setup_for
from ...match import Match
from ...match.participants import FLAWLESS, Participant
from ...modes import DEFAULT, Rules
from ...storage import autosave
from .. import starting, wording
from ..context import Context
from ..keyboard import Press
from ..navigation import Next, Quit
from ..page_screen import PageScreen
from ..presenter import RoundPresenter, icon
from ..screen import Open
from ..texts import _
from ..view import Field, Item, Page
from .help import Help
from .modes import ModeList, ModePage, continue_item
from .records import Records
from .settings import SettingsHome

SHOWCASE_TIME = 60_000_000
"""The bot rests after this long with no input, so that an open menu does not drain a battery."""
SHOWCASE_START = "L........./L.......OO/LLZZ....OO/IJJZZ...SJ/IJOO...SSJ/IJOOL..SJJ/ILLLLT.ZZZ"


class Home(PageScreen):
    is_home = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._is_seated = False
        self._new_showcase()
        self._rests_at = SHOWCASE_TIME

    def build(self) -> Page:
        context = self.context
        context.modes.refresh()
        saves = autosave.saved_games(context.store)
        # The latest game, and any whose mode has no page to list it, such as one played from a file.
        items = [
            continue_item(head, head is saves[0])
            for head in saves
            if head is saves[0] or head.mode not in context.modes
        ]
        items = items or [self._play_item()]
        for mode in context.modes.listed("main"):
            open_mode = partial(self._open, ModePage, mode)
            items.append(
                Item(_(mode.title), open_mode, self._best(mode) or _(mode.about), icon=icon(mode), half=True)
            )
        groups = {"classics": (_("Classics"), _("Six games"), "O"), "custom": (_("Your modes"), "", "S")}
        for menu, (title, about, letter) in groups.items():
            if menu == "classics" or context.modes.has_custom:
                open_list = partial(self._open, ModeList, title, menu)
                items.append(Item(title, open_list, about, icon=icon(self._match.rules, letter), half=True))
        items.append(Item(_("Play together"), self._play_together, _("Invite with a link"), leads_on=True))
        buttons = [
            Item(_("Records"), partial(self._open, Records)),
            Item(_("Settings"), partial(self._open, SettingsHome)),
            Item(_("Help"), partial(self._open, Help)),
        ]
        if "quit" in context.host.abilities:
            buttons.append(Item(_("Quit"), Quit))
        return Page("Fangkuai", tuple(items), tuple(buttons), kicker="方块", style="home", has_back=False)

    def fields(self) -> tuple[Field, ...]:
        playing = self._is_playing
        caption = (
            _("The bot is playing")
            if playing
            else ""
            if self.context.preferences.reduced_motion
            else _("The bot is resting")
        )
        return tuple(
            field._replace(caption=caption, callout=None, stage=0) for field in self._boards.bare_fields()
        )

    def back(self) -> None:
        """There is nothing behind the menu, so go to the last button, where Quit is."""
        self.point(len(self.page.items) - 1)

    def enter(self) -> None:
        self._rests_at = self.context.now + SHOWCASE_TIME

    def point(self, index: int) -> None:
        self.enter()
        super().point(index)

    def press(self, key: Press) -> Next | None:
        self.enter()
        return super().press(key)

    @property
    def due(self) -> int:
        if not (self._is_playing and self._is_seated):
            return NEVER
        return min(self._rests_at, self.context.now + self._match.wait, self._boards.due)

    @property
    def busy(self) -> bool:
        return self._is_playing and (self._match.busy or not self._is_seated)

    def think(self) -> None:
        from ...bot.pilot import seat_bots  # Only now, after the first frame.

        if self._is_seated:
            self._match.think()
        else:
            seat_bots(self._match)
            self._is_seated = True

    def tick(self, elapsed: int) -> None:
        if self._is_playing and self._is_seated:
            self._boards.note(self._match.advance(elapsed))
            if self._match.over:
                self._new_showcase()

    @property
    def _is_playing(self) -> bool:
        return (
            self.context.has_room
            and not self.context.preferences.reduced_motion
            and self.context.now < self._rests_at
        )

    def _new_showcase(self) -> None:
        rules = Rules.load(DEFAULT)
        setup = setup_for(rules, level=4, start=Start(Board.parse(SHOWCASE_START)))
        self._match = Match.begin(rules, setup, [Participant(bot=FLAWLESS)])
        self._boards = RoundPresenter(self.context, self._match.games, front=())
        self._is_seated = False

    def _play_item(self) -> Item:
        context = self.context
        rules = context.preferences.remembered(
            context.modes.get(context.settings.last_mode) or context.modes[DEFAULT]
        )
        detail = wording.mode(rules.title, rules.chosen, context.modes[rules.name])
        return Item(_("Play"), partial(starting.new_game, context, rules), detail=detail, primary=True)

    def _play_together(self) -> Next:
        from .together import Together  # Playing alone loads nothing of rooms.

        return Open(Together(self.context))

    def _best(self, mode: Rules) -> str:
        best = self.context.history.best_at(self.context.preferences.remembered(mode))
        return wording.result(best) if best else ""

    def _open(self, screen: type[PageScreen], *arguments: object) -> Next:
        return Open(screen(self.context, *arguments))
