"""The settings, built from the fields of `Settings`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...engine.board import Board
from ...modes import DEFAULT
from ...records.game import Game
from .. import files, skins, texts, wording
from ..controls import ACTIONS, Controls
from ..screen import PageScreen, Press
from ..seat import Seat
from ..settings import OFFERS, SECTIONS
from ..texts import _
from ..view import Field, Hint, Item, Page, Paragraph, View
from .keys import KeyBindings
from .modes import preview
from .name import NameEntry
from .own_files import YourFiles

if TYPE_CHECKING:
    from ..app import App


def section_items(app: "App", section: str) -> list[Item]:
    names = [name for name, offer in OFFERS.items() if offer.section == section]
    return [_item(app, name) for name in names if OFFERS[name].needs in ("", *app.host.abilities)]


def _item(app: "App", name: str) -> Item:
    offer, value = OFFERS[name], getattr(app.settings, name)
    values: Sequence[Any] = (*offer.values, *skins.choices(app.host)) if name == "skin" else offer.values
    place, last = values.index(value) if value in values else 0, len(values) - 1

    def adjust(step: int) -> None:
        app.change(
            name, values[max(0, min(last, place + step)) if offer.slider else (place + step) % len(values)]
        )

    item = Item(_(offer.label), value=offer.show(value), detail=_(offer.detail), adjust=adjust)
    if offer.slider:
        item.fraction, item.slide = (
            place / last,
            lambda fraction: app.change(name, values[round(fraction * last)]),
        )
    return item


class SettingsHome(PageScreen):
    def build(self) -> Page:
        app = self.app
        screens = {name: HandlingTest if name == "handling" else Section for name in SECTIONS}
        body = (
            Item(
                _("Your name"),
                lambda: app.push(NameEntry(app)),
                wording.name(app.settings.name),
            ),
            *section_items(app, ""),
            Item(_("Keys"), lambda: app.push(KeyBindings(app)), leads_on=True),
            *(
                Item(_(label), partial(self._open, screens[name], name), leads_on=True)
                for name, label in SECTIONS.items()
                if section_items(app, name)
            ),
            Item(
                _("Export everything"),
                partial(files.export, app),
                detail=_("Records, replays, saves and settings, in one file"),
            ),
            Item(
                _("Open a file"),
                self._choose_file,
                detail=_("An export, a replay, a rule file or a strip of tiles"),
            ),
            Item(_("Your files"), lambda: app.push(YourFiles(app)), leads_on=True),
        )
        return Page(_("Settings"), body)

    def _open(self, screen: type["Section"], section: str) -> None:
        self.app.push(screen(self.app, section))

    def _choose_file(self) -> None:
        if (paths := self.app.host.choose_file()) is not None:
            self.app.push(FileList(self.app, paths))


class FileList(PageScreen):
    def __init__(self, app: "App", paths: list[Path]) -> None:
        super().__init__(app)
        self._paths = paths

    def build(self) -> Page:
        how = [Paragraph(_("These are the newest files among your downloads."))]
        if "pixels" in self.app.host.abilities:
            how.append(Paragraph(_("Any other file can be dropped on the window.")))
        items = (
            Item(texts.printable(path.name), partial(files.open_files, self.app, [path]))
            for path in self._paths
        )
        return Page(_("Open a file"), (*how, *items), (Item(_("Back"), self.app.pop),))


class Section(PageScreen):
    def __init__(self, app: "App", section: str) -> None:
        super().__init__(app)
        self.section = section

    def build(self) -> Page:
        items = tuple(section_items(self.app, self.section))
        return Page(_(SECTIONS[self.section]), items, style="study" if self.fields() else "list")

    def fields(self) -> tuple[Field, ...]:
        return (preview(self.app.modes[DEFAULT]),) if self.section == "look" else ()


class HandlingTest(Section):
    """The handling, beside a board that follows each change at once."""

    def __init__(self, app: "App", section: str) -> None:
        super().__init__(app, section)
        rules = app.modes[DEFAULT].replace(top_out="sweep", goal_lines=0, level_up="never", height=14)
        self._seat = Seat(app, Game(rules, board=Board.parse("XXX....XXX")))
        self._controls = Controls(app, rules)
        self._testing = False

    def build(self) -> Page:
        label = _("Stop testing") if self._testing else _("Test them")
        body = (Item(label, self._toggle, primary=True), *section_items(self.app, self.section))
        note = (
            ()
            if self.app.host.reports_releases
            else (
                Paragraph(
                    _("This terminal does not report key releases, so its own key repeat applies."), "accent"
                ),
            )
        )
        return Page(_(SECTIONS[self.section]), (*body, *note), style="study")

    def fields(self) -> tuple[Field, ...]:
        return (self._seat.field(),)

    def hints(self) -> tuple[Hint, ...]:
        if not self._testing:
            return super().hints()
        return (Hint(self.app.key_for("pause"), _("Stop testing")), *self._controls.hints()[:4])

    def view(self) -> View:
        if self._testing and self.app.device == "touch":
            return View(fields=self.fields(), controls=self._controls.buttons())
        return super().view()

    @property
    def due(self) -> int:
        game = self._seat.game
        return (
            min(self.app.now + game.clock.next_due() - game.time, self._seat.due)
            if self._testing
            else super().due
        )

    def tick(self, elapsed: int) -> None:
        if self._testing:
            self._seat.note(self._seat.game.advance(elapsed))

    def press(self, key: Press) -> None:
        if not self._testing:
            super().press(key)
        elif found := self._controls.read(key):
            self._command(found[1], (key.code, key.pad))
        elif key.code == "Enter" and not key.repeat:
            self._toggle()

    def release(self, code: str, pad: int | None) -> None:
        self._controls.let_go((code, pad), [self._seat.game])

    def control(self, command: str, down: bool) -> None:
        if down:
            self._command(command, command)
        else:
            self._controls.let_go(command, [self._seat.game])

    def refresh(self) -> None:
        super().refresh()
        self._seat.game.handling = self.app.settings.handling

    def leave(self) -> None:
        self._controls.let_all_go([self._seat.game])

    def _command(self, command: str, source: object) -> None:
        if command in ACTIONS:
            self._seat.note(self._controls.act(self._seat.game, 0, ACTIONS[command], source))
        elif command == "pause":
            self._toggle()

    def _toggle(self) -> None:
        self._testing = not self._testing
        self.leave()
        self.refresh()
