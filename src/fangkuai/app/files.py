"""Files going out to the player and coming in: replays, exports, rule files and skins."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from ..engine.errors import FangkuaiError
from ..engine.game import Game
from ..engine.schema import decode
from ..modes import Rules
from ..records import documents, export
from ..records.fumen import write_fumen
from ..records.replay import read_recording
from . import skins
from .texts import _

if TYPE_CHECKING:
    from .app import App


def hand_over(app: "App", subject: str, text: str) -> None:
    safe = "".join(character if character.isalnum() else "-" for character in subject[:40])
    try:
        place = app.host.save_file(f"fangkuai-{safe}-{time.strftime('%Y%m%d-%H%M%S')}.json", text)
        app.tell(_("Saved as {place}", place=place), urgent=True)
    except FangkuaiError as error:
        app.tell(_("Cannot save the file: {reason}", reason=error), urgent=True)


def copy_fumen(app: "App", game: Game) -> None:
    try:
        app.host.copy(write_fumen(game.board))
        app.tell(_("The board is on the clipboard, as a fumen code."), urgent=True)
    except FangkuaiError as error:
        app.tell(_("Cannot copy the board: {reason}", reason=error), urgent=True)


def open_file(app: "App", path: Path) -> None:
    """Take in whatever the player picked or dropped on the window."""
    try:
        if path.suffix.lower() in (".toml", *skins.SUFFIXES):
            _install(app, path)
        else:
            _open_document(app, documents.read_file(path))
    except (FangkuaiError, OSError) as error:
        app.tell(_("Cannot open {name}: {reason}", name=path.name, reason=error), urgent=True)
    app.screen.refresh()


def _open_document(app: "App", text: str) -> None:
    from .screens.viewer import Viewer

    if documents.parse(text, "replay", "match", "export")[0] != "export":
        app.push(Viewer(app, read_recording(text)))
        return
    added = export.import_all(app.store, app.host.folder, text)
    app.reload_settings()
    app.load_modes()
    app.tell(_("Added. Games: {games}. Unfinished: {saves}. Files: {files}.", **added._asdict()), urgent=True)


def _install(app: "App", path: Path) -> None:
    is_mode = path.suffix.lower() == ".toml"
    name = decode(export.FileName, f"{'modes' if is_mode else 'skins'}/{path.name}")
    if path.stat().st_size > skins.LARGEST_FILE:
        raise FangkuaiError(_("it is larger than 4 MB"))
    if not is_mode and app.host.measure_picture(path) is None:
        raise FangkuaiError(_("it is not a picture"))
    target = app.host.folder / name
    is_new = export.add_file(target, path.read_bytes())
    if not is_new and target.read_bytes() != path.read_bytes():
        raise FangkuaiError(_("there is another file of that name already; rename this one"))
    if is_mode:
        try:
            Rules.load(target)  # Where it will be, since it may extend a file beside it.
        except FangkuaiError as error:
            if is_new:
                target.unlink()
            raise FangkuaiError(str(error).removeprefix(f"{target}: ")) from None
        app.load_modes()
    else:
        app.change("skin", path.name)
    app.tell(_("Added {name}", name=path.name))
