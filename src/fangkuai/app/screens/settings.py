"""The settings, built from the fields of `Settings`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...engine.board import Board
from ...engine.start import Start
from ...game import setup_for
from ...match import Match
from ...match.participants import Participant
from ...modes import DEFAULT
from .. import files, skins, texts, wording
from ..context import Context
from ..controls import ACTIONS, Controls
from ..keyboard import Press
from ..navigation import Close, Next
from ..page_screen import PageScreen
from ..presenter import RoundPresenter
from ..screen import Open
from ..settings import OFFERS, SECTIONS
from ..texts import _
from ..view import Field, Hint, Item, Page, Paragraph, View
from .keys import KeyBindings
from .modes import preview
from .name import NameEntry
from .own_files import YourFiles


def section_items(context: Context, section: str) -> list[Item]:
    names = [name for name, offer in OFFERS.items() if offer.section == section]
    return [_item(context, name) for name in names if OFFERS[name].needs in ("", *context.host.abilities)]


def _item(context: Context, name: str) -> Item:
    offer, value = OFFERS[name], getattr(context.settings, name)
    values: Sequence[Any] = (*offer.values, *skins.choices(context.host)) if name == "skin" else offer.values
    place, last = values.index(value) if value in values else 0, len(values) - 1

    def adjust(step: int) -> None:
        context.preferences.change(
            name, values[max(0, min(last, place + step)) if offer.slider else (place + step) % len(values)]
        )

    item = Item(_(offer.label), value=offer.show(value), detail=_(offer.detail), adjust=adjust)
    if offer.slider:
        item.arrows = last > 50
        item.fraction, item.slide = (
            place / last,
            lambda fraction: context.preferences.change(name, values[round(fraction * last)]),
        )
    return item


class SettingsHome(PageScreen):
    def build(self) -> Page:
        context = self.context
        screens = {name: HandlingTest if name == "handling" else Section for name in SECTIONS}
        body = (
            Item(
                _("Your name"),
                lambda: Open(NameEntry(context)),
                wording.name(context.settings.name),
            ),
            *section_items(context, ""),
            Item(_("Keys"), lambda: Open(KeyBindings(context)), leads_on=True),
            *(
                Item(_(label), partial(self._open, screens[name], name), leads_on=True)
                for name, label in SECTIONS.items()
                if section_items(context, name)
            ),
            Item(
                _("Export everything"),
                partial(files.export, context),
                detail=_("Records, replays, saves and settings, in one file"),
            ),
            Item(
                _("Open a file"),
                self._choose_file,
                detail=_("An export, a replay, a rule file or a strip of tiles"),
            ),
            Item(_("Your files"), lambda: Open(YourFiles(context)), leads_on=True),
        )
        return Page(_("Settings"), body)

    def _open(self, screen: type["Section"], section: str) -> Next:
        return Open(screen(self.context, section))

    def _choose_file(self) -> Next | None:
        paths = self.context.host.choose_file()
        return None if paths is None else Open(FileList(self.context, paths))


class FileList(PageScreen):
    def __init__(self, context: Context, paths: list[Path]) -> None:
        super().__init__(context)
        self._paths = paths

    def build(self) -> Page:
        how = [Paragraph(_("These are the newest files among your downloads."))]
        if "pixels" in self.context.host.abilities:
            how.append(Paragraph(_("Any other file can be dropped on the window.")))
        items = (Item(texts.printable(path.name), partial(self._open, path)) for path in self._paths)
        return Page(_("Open a file"), (*how, *items), (Item(_("Back"), Close),))

    def _open(self, path: Path) -> Next | None:
        return next(map(Open, files.open_files(self.context, [path])), None)


class Section(PageScreen):
    def __init__(self, context: Context, section: str) -> None:
        super().__init__(context)
        self.section = section

    def build(self) -> Page:
        items = tuple(section_items(self.context, self.section))
        return Page(_(SECTIONS[self.section]), items, style="study" if self.fields() else "list")

    def fields(self) -> tuple[Field, ...]:
        return (preview(self.context.modes[DEFAULT]),) if self.section == "look" else ()


class HandlingTest(Section):
    """The handling, beside a board that follows each change at once."""

    def __init__(self, context: Context, section: str) -> None:
        super().__init__(context, section)
        rules = context.modes[DEFAULT].replace(top_out="sweep", goal_lines=0, level_up="never", height=14)
        setup = setup_for(rules, start=Start(Board.parse("XXX....XXX")))
        self._match = Match.begin(rules, setup, [Participant()])
        self._boards = RoundPresenter(context, self._match.games, [0])
        self._controls = Controls(context, self._match, [0])
        self._testing = False

    def build(self) -> Page:
        label = _("Stop testing") if self._testing else _("Test them")
        body = (Item(label, self._toggle, primary=True), *section_items(self.context, self.section))
        note = (
            ()
            if self.context.host.reports_releases
            else (
                Paragraph(
                    _("This terminal does not report key releases, so its own key repeat applies."), "accent"
                ),
            )
        )
        return Page(_(SECTIONS[self.section]), (*body, *note), style="study")

    def fields(self) -> tuple[Field, ...]:
        return self._boards.bare_fields()

    def hints(self) -> tuple[Hint, ...]:
        if not self._testing:
            return super().hints()
        return (Hint(self.context.keys.key_for("pause"), _("Stop testing")), *self._controls.hints()[:4])

    def view(self) -> View:
        if self._testing and self.context.keys.device == "touch":
            return View(fields=self.fields(), controls=self._controls.buttons())
        return super().view()

    @property
    def due(self) -> int:
        return min(self.context.now + self._match.wait, self._boards.due) if self._testing else super().due

    def tick(self, elapsed: int) -> None:
        if self._testing:
            self._boards.note(self._match.advance(elapsed))

    def press(self, key: Press) -> Next | None:
        if not self._testing:
            return super().press(key)
        if found := self._controls.read(key):
            self._command(found[1], (key.code, key.pad))
        elif key.code == "Enter" and not key.repeat:
            self._toggle()
        return None

    def release(self, code: str, pad: int | None) -> None:
        self._controls.let_go((code, pad))

    def control(self, command: str, down: bool) -> None:
        if down:
            self._command(command, command)
        else:
            self._controls.let_go(command)

    def refresh(self) -> None:
        super().refresh()
        self._match.games[0].handling = self.context.settings.handling

    def leave(self) -> None:
        self._controls.let_all_go()

    def _command(self, command: str, source: object) -> None:
        if command in ACTIONS:
            self._boards.note(self._controls.act(0, ACTIONS[command], source))
        elif command == "pause":
            self._toggle()

    def _toggle(self) -> None:
        self._testing = not self._testing
        self.leave()
        self.refresh()
