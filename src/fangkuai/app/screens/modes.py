"""Choosing a mode and its options."""

from functools import lru_cache, partial

from ...engine.board import Cell
from ...engine.well import Placement
from ...errors import FangkuaiError
from ...game import Game
from ...modes import Rules
from ...storage import autosave
from ...storage.autosave import Head
from .. import bindings, starting, texts, wording
from ..bindings import COMMANDS
from ..context import Context
from ..navigation import Next, Resume
from ..page_screen import PageScreen
from ..presenter import icon
from ..screen import Open
from ..texts import _
from ..view import Block, Field, Hint, Item, KeyList, Page, Paragraph
from .confirm import Confirm
from .help import Help
from .own_files import without_folder


def summary(head: Head) -> str:
    """An unfinished game in a few words."""
    if len(head.players) > 1:
        return f"{_(head.title)} · {wording.score(head.wins)}"
    position = head.players[0].position
    state = position.state
    level = [_("Level {level}", level=state.level)] if state.level != 1 else []
    return " · ".join([_(head.title), *level, f"{state.score:,}", texts.clock(position.clock.now)])


def continue_item(head: Head, primary: bool) -> Item:
    return Item(_("Continue"), partial(Resume, head.facts.id), detail=summary(head), primary=primary)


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
    def __init__(self, context: Context, title: str, menu: str) -> None:
        super().__init__(context)
        self._title = title
        self._menu = menu
        self._modes: list[Rules] = []

    def build(self) -> Page:
        catalog = self.context.modes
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
        return tuple(
            preview(self.context.preferences.remembered(mode))
            for mode in self._modes[self.focus : self.focus + 1]
        )

    def _open(self, mode: Rules) -> Next:
        return Open(ModePage(self.context, mode))


class ModePage(PageScreen):
    """What comes before a game: its options, and any unfinished game of the mode."""

    def __init__(self, context: Context, mode: Rules) -> None:
        super().__init__(context)
        self._mode = mode
        self.rules = context.preferences.remembered(mode)

    def build(self) -> Page:
        context = self.context
        if (
            latest := context.modes.get(self._mode.name) or self._mode
        ) != self._mode:  # Its file was replaced.
            self._mode, self.rules = latest, context.preferences.remembered(latest)
        rules = self.rules
        saves = [head for head in autosave.saved_games(context.store) if head.mode == rules.name]
        body: list[Block] = [Paragraph(_(rules.origin or rules.about))]
        body += [continue_item(head, head is saves[0]) for head in saves]
        if saves:
            body.append(Item(_("New game"), partial(self._replace, saves[0])))
        else:
            detail = wording.best(context.history.best_at(rules))
            body.append(
                Item(_("Play"), partial(starting.new_game, context, rules), detail=detail, primary=True)
            )
        for name, choice in rules.chosen.items():
            step = partial(self._step, name)
            body.append(Item(_(rules.options[name].label), value=wording.choice(choice), adjust=step))
        body.append(Item(_("Watch the bot"), partial(starting.bots_game, context, rules)))
        body.append(Item(_("Help"), lambda: Open(Help(context, rules))))
        if rules.rounds and not rules.opponent:
            sides = [
                Hint(
                    f"{context.keys.key_for(a, 'left')}  |  {context.keys.key_for(a, 'right')}",
                    _(COMMANDS[a]),
                )
                for a in rules.actions
            ]
            body += [
                Paragraph(_("Two people at this screen, with one keyboard or with gamepads."), "accent"),
                KeyList(tuple(sides)),
            ]
            if clashing := ", ".join(map(context.keys.label, bindings.clashes(context.keys.keymaps))):
                warning = _(
                    "These keys have two uses: {keys}. Change them in Settings > Keys.", keys=clashing
                )
                body.insert(1, Paragraph(warning, "bad"))
        return Page(_(rules.title), tuple(body))

    def fields(self) -> tuple[Field, ...]:
        return (preview(self.rules),)

    def _step(self, option: str, step: int) -> None:
        names, current = list(self.rules.choices(option)), self.rules.chosen[option]
        choice = names[(names.index(current) + step) % len(names)] if current in names else names[0]
        try:
            self.rules = self.rules.choose(**{option: choice})
        except FangkuaiError as error:  # Two options of a player's file may not go together.
            self.context.outbox.tell(str(error), urgent=True)
        self.context.preferences.change(
            "options", self.context.settings.options | {self.rules.name: self.rules.chosen}
        )

    def _replace(self, head: Head) -> Next:
        def discard_and_start() -> Next:
            autosave.discard(self.context.store, head.facts.id)
            return starting.new_game(self.context, self.rules)

        if not (head.round or any(player.position.state.pieces for player in head.players)):
            return discard_and_start()
        question, answer = _("Discard the unfinished game?"), _("Discard it and start")
        return Open(Confirm(self.context, question, summary(head), answer, discard_and_start))
