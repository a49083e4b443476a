"""Choosing a mode and its options."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

from ...engine.board import Cell
from ...engine.errors import FangkuaiError
from ...engine.well import Placement
from ...modes import Rules
from ...records.game import Game
from ...storage import autosave
from ...storage.autosave import Head
from .. import texts, wording
from ..bindings import COMMANDS
from ..screen import PageScreen
from ..seat import icon
from ..texts import _
from ..view import Block, Field, Hint, Item, KeyList, Page, Paragraph
from . import play
from .confirm import Confirm
from .own_files import without_folder

if TYPE_CHECKING:
    from ..app import App


def summary(head: Head) -> str:
    """An unfinished game in a few words."""
    progress, position = head.progress, head.players[0].position
    if len(head.players) == 2:
        return f"{_(head.title)} · {progress.wins[0]} : {progress.wins[1]}"
    state = position.state
    level = [_("Level {level}", level=state.level)] if state.level != 1 else []
    return " · ".join([_(head.title), *level, f"{state.score:,}", texts.clock(position.clock.now)])


def continue_item(app: "App", head: Head, primary: bool) -> Item:
    return Item(
        _("Continue"), partial(play.resume, app, head.progress.id), detail=summary(head), primary=primary
    )


@lru_cache(maxsize=16)
def preview(rules: Rules) -> Field:
    """A game a few pieces in, to show a mode's board and look."""
    game = Game(rules, seed=5)
    for _piece in range(min(40, rules.width * rules.height // 14) // (1 + bool(rules.rubble))):
        filled = {(x, y) for x, y, _letter in game.board.cells()}
        lowest = min(game.placements(), key=partial(_untidiness, filled, rules.width - 1), default=None)
        placed = game.copy()
        if lowest is None or (placed.place(lowest) and placed.over):
            break
        game = placed
    piece, ghost = game.piece, game.ghost
    if piece and ghost:
        piece = piece._replace(y=(piece.y * 2 + ghost.y) // 3)
    return Field(-1, rules, game.board, piece, ghost if rules.ghost else None)


def _untidiness(filled: set[Cell], last_column: int, placement: Placement) -> int:
    """Low and without gaps is tidy. The last column stays open, so that the rows stay too."""
    cells = placement.cells
    gaps = sum(y > 0 and (x, y - 1) not in filled and (x, y - 1) not in cells for x, y in cells)
    return sum(y + 99 * (x == last_column) for x, y in cells) + 9 * gaps


class ModeList(PageScreen):
    def __init__(self, app: "App", title: str, menu: str) -> None:
        super().__init__(app)
        self._title = title
        self._menu = menu
        self._modes: list[Rules] = []

    def build(self) -> Page:
        catalog = self.app.modes
        self._modes = catalog.listed(self._menu)
        faults = catalog.faults() if self._menu == "custom" else []
        items = [
            Item(
                _(mode.title), partial(self._open, mode), detail=_(mode.origin or mode.about), icon=icon(mode)
            )
            for mode in self._modes
        ]
        return Page(
            self._title, (*items, *(Paragraph(without_folder(f, catalog.folder), "bad") for f in faults))
        )

    def fields(self) -> tuple[Field, ...]:
        return tuple(preview(self.app.remembered(mode)) for mode in self._modes[self.focus : self.focus + 1])

    def _open(self, mode: Rules) -> None:
        self.app.push(ModePage(self.app, mode))


class ModePage(PageScreen):
    """What comes before a game: its options, and any unfinished game of the mode."""

    def __init__(self, app: "App", mode: Rules) -> None:
        super().__init__(app)
        self._mode = mode
        self.rules = app.remembered(mode)

    def build(self) -> Page:
        app = self.app
        if (latest := app.modes.get(self._mode.name) or self._mode) != self._mode:  # Its file was replaced.
            self._mode, self.rules = latest, app.remembered(latest)
        rules = self.rules
        saves = [head for head in autosave.saved_games(app.store) if head.mode == rules.name]
        body: list[Block] = [Paragraph(_(rules.origin or rules.about))]
        body += [continue_item(app, head, head is saves[0]) for head in saves]
        if saves:
            body.append(Item(_("New game"), partial(self._replace, saves[0])))
        else:
            detail = wording.best(app.history.best_at(rules))
            body.append(Item(_("Play"), partial(play.start, app, rules), detail=detail, primary=True))
        for name, choice in rules.chosen.items():
            step = partial(self._step, name)
            body.append(Item(_(rules.options[name].label), value=wording.choice(choice), adjust=step))
        body.append(Item(_("Watch the bot"), partial(play.start, app, rules, by_bot=True)))
        if rules.rounds and not rules.opponent:
            sides = [
                Hint(f"{app.key_for(a, 'left')}  |  {app.key_for(a, 'right')}", _(COMMANDS[a]))
                for a in rules.actions
            ]
            body += [
                Paragraph(_("Two people at this screen, with one keyboard or with gamepads."), "accent"),
                KeyList(tuple(sides)),
            ]
        return Page(_(rules.title), tuple(body))

    def fields(self) -> tuple[Field, ...]:
        return (preview(self.rules),)

    def _step(self, option: str, step: int) -> None:
        names, current = list(self.rules.choices(option)), self.rules.chosen[option]
        choice = names[(names.index(current) + step) % len(names)] if current in names else names[0]
        try:
            self.rules = self.rules.choose(**{option: choice})
        except FangkuaiError as error:  # Two options of a player's file may not go together.
            self.app.tell(str(error), urgent=True)
        self.app.change("options", self.app.settings.options | {self.rules.name: self.rules.chosen})

    def _replace(self, head: Head) -> None:
        def discard_and_start() -> None:
            autosave.discard(self.app.store, head.progress.id)
            play.start(self.app, self.rules)

        if head.round or any(player.position.state.pieces for player in head.players):
            question = _("Discard the unfinished game?")
            self.app.push(
                Confirm(self.app, question, summary(head), _("Discard it and start"), discard_and_start)
            )
        else:
            discard_and_start()
