"""The player's rule files and skins: each is checked, and then added, replaced or removed."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...errors import FangkuaiError
from ...modes import files as mode_files
from ...modes.catalog import Catalog
from ...schema import decode
from ...storage.own_files import FileName, name_for, read_small
from .. import skins, texts
from ..context import Context
from ..navigation import Close, Next
from ..page_screen import PageScreen
from ..screen import Open
from ..texts import _
from ..view import Block, Item, Page, Paragraph
from .confirm import Confirm


class YourFiles(PageScreen):
    def build(self) -> Page:
        context = self.context
        context.modes.refresh()
        body: list[Block] = [
            Item(_short(name), partial(self._ask, name), _("Remove"), self._fault(name))
            for name in context.host.files.names()
        ]
        how = _("To add a rule file or a strip of tiles, or to replace one, use Open a file.")
        return Page(_("Your files"), (Paragraph(how), *body), (Item(_("Back"), Close),))

    def _fault(self, name: str) -> str:
        context, path = self.context, self.context.host.files.folder / name
        if name.startswith("modes/"):
            return without_folder(context.modes.fault(path), path.parent).removeprefix(f"{_short(name)}: ")
        try:
            if "pixels" in context.host.abilities:
                skins.read(context.host, path)
        except FangkuaiError as error:
            return texts.printable(str(error))
        return ""

    def _ask(self, name: str) -> Next:
        detail = _("Your records and unfinished games stay.")
        if children := _children(self.context.host.files.folder / name):
            detail += " " + _("These extend it, and will stop working: {names}", names=", ".join(children))
        question = _("Remove {name}?", name=_short(name))
        return Open(Confirm(self.context, question, detail, _("Remove"), partial(self._remove, name)))

    def _remove(self, name: str) -> Next:
        context = self.context
        try:
            context.host.files.remove(name)
        except FangkuaiError as error:
            context.outbox.tell(str(error), urgent=True)
            return Close()
        if name == f"skins/{skins.file_of(context.settings.skin)}":
            context.preferences.change("skin", "mode")
        context.reload()
        context.outbox.tell(_("Removed {name}", name=_short(name)), urgent=True)
        return Close()


def add_files(context: Context, paths: Sequence[Path]) -> Confirm | None:
    """Add those that are sound. Returns the question about any that would replace another."""
    files, sound = context.host.files, _checked(context, paths)
    rivals = {}
    for name, content in sound.items():
        with suppress(FangkuaiError):  # One that cannot be read is no loss.
            if (rival := files.rival(name)) and files.read(rival) != content:
                rivals[name] = content
    if fresh := {name: content for name, content in sound.items() if name not in rivals}:
        _put(context, fresh, _("Added {name}"))

    def replace() -> Next:
        _put(context, rivals, _("Replaced {name}"))
        return Close()

    question, why = (
        _("Replace {name}?", name=", ".join(map(_short, rivals))),
        _("You have another file of that name."),
    )
    return Confirm(context, question, why, _("Replace"), replace) if rivals else None


def without_folder(fault: str, folder: Path) -> str:
    return texts.printable(fault.replace(f"{folder}{os.sep}", ""))


def _checked(context: Context, paths: Sequence[Path]) -> dict[str, bytes]:
    """The content of each sound file, by the name that it will have. The player is told of the others."""
    from tempfile import TemporaryDirectory  # It is slow to load, and most runs never need it.

    files, found = context.host.files, dict[str, bytes]()
    for path in paths:
        try:
            name = decode(FileName, name_for(path), _("its name"))
            content = read_small(path)
            if name.startswith("skins/"):
                skins.read(context.host, path)
            found[files.rival(name) or name] = content
        except FangkuaiError as error:
            context.outbox.tell(_("Cannot open {name}: {reason}", name=path.name, reason=error))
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
                context.outbox.tell(without_folder(fault, trial.folder))
                del found[name]
    return found


def _put(context: Context, contents: dict[str, bytes], done: str) -> None:
    try:
        for name, content in contents.items():
            context.host.files.put(name, content)
            if name.startswith("skins/"):
                context.preferences.change("skin", Path(name).name)
        context.outbox.tell(done.format(name=", ".join(map(_short, contents))))
    except FangkuaiError as error:
        context.outbox.tell(str(error), urgent=True)
    context.reload()


def _children(path: Path) -> list[str]:
    found = []
    for other in filter(os.path.isfile, mode_files.rule_files(path.parent)):
        with suppress(FangkuaiError):
            if mode_files.parent_of(other) == path:
                found.append(texts.printable(other.name))
    return found


def _short(name: str) -> str:
    return texts.printable(name.partition("/")[2])
