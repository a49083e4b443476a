"""The player's rule files and skins: each is checked, and then added, replaced or removed."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ... import modes
from ...engine.errors import FangkuaiError
from ...engine.schema import decode
from ...modes.catalog import Catalog
from ...storage.own_files import FileName, name_for, read_small
from .. import skins, texts
from ..screen import PageScreen
from ..texts import _
from ..view import Block, Item, Page, Paragraph
from .confirm import Confirm

if TYPE_CHECKING:
    from ..app import App


class YourFiles(PageScreen):
    def build(self) -> Page:
        app = self.app
        app.modes.refresh()
        body: list[Block] = [
            Item(_short(name), partial(self._ask, name), _("Remove"), self._fault(name))
            for name in app.host.files.names()
        ]
        how = _("To add a rule file or a strip of tiles, or to replace one, use Open a file.")
        return Page(_("Your files"), (Paragraph(how), *body), (Item(_("Back"), app.pop),))

    def _fault(self, name: str) -> str:
        app, path = self.app, self.app.host.files.folder / name
        if name.startswith("modes/"):
            return without_folder(app.modes.fault(path), path.parent).removeprefix(f"{_short(name)}: ")
        try:
            if "pixels" in app.host.abilities:
                skins.read(app.host, path)
        except FangkuaiError as error:
            return texts.printable(str(error))
        return ""

    def _ask(self, name: str) -> None:
        detail = _("Your records and unfinished games stay.")
        if children := _children(self.app.host.files.folder / name):
            detail += " " + _("These extend it, and will stop working: {names}", names=", ".join(children))
        question = _("Remove {name}?", name=_short(name))
        self.app.push(Confirm(self.app, question, detail, _("Remove"), partial(self._remove, name)))

    def _remove(self, name: str) -> None:
        app = self.app
        app.pop()
        try:
            app.host.files.remove(name)
        except FangkuaiError as error:
            app.tell(str(error), urgent=True)
            return
        if name == f"skins/{skins.file_of(app.settings.skin)}":
            app.change("skin", "mode")
        app.reload()
        app.tell(_("Removed {name}", name=_short(name)), urgent=True)


def add_files(app: "App", paths: Sequence[Path]) -> None:
    """Those that are sound go in together. If any would replace another, the player is asked first."""
    files, sound = app.host.files, _checked(app, paths)
    replaced = []
    for name, content in sound.items():
        with suppress(FangkuaiError):  # One that cannot be read is no loss.
            if (rival := files.rival(name)) and files.read(rival) != content:
                replaced.append(_short(rival))

    def replace() -> None:
        app.pop()
        _put(app, sound, _("Replaced {name}"))

    if replaced:
        question = _("Replace {name}?", name=", ".join(replaced))
        app.push(Confirm(app, question, _("You have another file of that name."), _("Replace"), replace))
    elif sound:
        _put(app, sound, _("Added {name}"))


def without_folder(fault: str, folder: Path) -> str:
    return texts.printable(fault.replace(f"{folder}{os.sep}", ""))


def _checked(app: "App", paths: Sequence[Path]) -> dict[str, bytes]:
    """The content of each sound file, by the name that it will have. The player is told of the others."""
    from tempfile import TemporaryDirectory  # It is slow to load, and most runs never need it.

    files, found = app.host.files, dict[str, bytes]()
    for path in paths:
        try:
            name = decode(FileName, name_for(path), _("its name"))
            content = read_small(path)
            if name.startswith("skins/"):
                skins.read(app.host, path)
            found[files.rival(name) or name] = content
        except FangkuaiError as error:
            app.tell(_("Cannot open {name}: {reason}", name=path.name, reason=error))
    new_modes = [name for name in found if name.startswith("modes/")]
    with TemporaryDirectory() as scratch:  # A rule file is tried among those that it will lie beside.
        for name in (name for name in files.names() if name.startswith("modes/")):
            with suppress(FangkuaiError):
                Path(scratch, Path(name).name).write_bytes(files.read(name))
        for name in new_modes:
            Path(scratch, Path(name).name).write_bytes(found[name])
        trial = Catalog(Path(scratch))
        for name in new_modes:
            if fault := trial.fault(trial.folder / Path(name).name):
                app.tell(without_folder(fault, trial.folder))
                del found[name]
    return found


def _put(app: "App", contents: dict[str, bytes], done: str) -> None:
    try:
        for name, content in contents.items():
            app.host.files.put(name, content)
            if name.startswith("skins/"):
                app.change("skin", Path(name).name)
        app.tell(done.format(name=", ".join(map(_short, contents))))
    except FangkuaiError as error:
        app.tell(str(error), urgent=True)
    app.reload()


def _children(path: Path) -> list[str]:
    found = []
    for other in filter(os.path.isfile, modes.rule_files(path.parent)):
        with suppress(FangkuaiError):
            if modes.parent_of(other) == path:
                found.append(texts.printable(other.name))
    return found


def _short(name: str) -> str:
    return texts.printable(name.partition("/")[2])
