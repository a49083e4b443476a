"""Files going out to the player and coming in: replays, exports, rule files and skins."""

import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ..disk import write_whole
from ..engine.errors import FangkuaiError
from ..engine.game import Game
from ..records import documents
from ..records.fumen import write_fumen
from ..records.replay import read_recording
from ..records.stream import Stream
from ..steps import Job
from ..storage.export_file import envelope
from ..storage.own_files import name_for
from . import backup
from .screens.own_files import add_files
from .screens.transfer import Transfer
from .texts import _

if TYPE_CHECKING:
    from .app import App

OTHER_PICTURES = (".jpg", ".jpeg", ".gif", ".webp", ".heic", ".avif", ".tif", ".tiff", ".svg")


def hand_over(app: "App", subject: str, text: str) -> None:
    try:
        write_whole(path := _new_download(app, subject), text.encode())
        app.tell(_("Saved as {place}", place=app.host.deliver(path)), urgent=True)
    except OSError as error:
        app.tell(_("Cannot save the file: {reason}", reason=error.strerror), urgent=True)


def export(app: "App") -> None:
    def work() -> Job[list[str]]:
        path = _new_download(app, "export")
        lines = yield from backup.export_to(app.store, app.host.files, path)
        return [_("Saved as {place}", place=app.host.deliver(path)), *lines]

    app.push(Transfer(app, _("Export everything"), work()))


def copy_fumen(app: "App", game: Game) -> None:
    try:
        app.host.copy(write_fumen(game.board))
        app.tell(_("The board is on the clipboard, as a fumen code."), urgent=True)
    except FangkuaiError as error:
        app.tell(_("Cannot copy the board: {reason}", reason=error), urgent=True)


def open_files(app: "App", paths: Sequence[Path]) -> None:
    """Take in whatever the player picked or dropped on the window."""
    add_files(app, [path for path in paths if name_for(path)])
    for path in (path for path in paths if not name_for(path)):
        try:
            _open_document(app, path)
        except FangkuaiError as error:
            app.tell(_("Cannot open {name}: {reason}", name=path.name, reason=error), urgent=True)


def _new_download(app: "App", subject: str) -> Path:
    safe = "".join(character if character.isalnum() else "-" for character in subject[:40])
    app.host.downloads.mkdir(parents=True, exist_ok=True)
    return app.host.downloads / f"fangkuai-{safe}-{time.strftime('%Y%m%d-%H%M%S')}.json"


def _open_document(app: "App", path: Path) -> None:
    from .screens.viewer import Viewer

    if path.suffix.lower() in OTHER_PICTURES:
        raise FangkuaiError(_("tiles must be a PNG or BMP picture"))
    with closing(Stream.open(path)) as stream:
        kind, _rest = documents.unwrap(envelope(stream), "replay", "match", "export")
    if kind != "export":
        app.push(Viewer(app, read_recording(documents.read_file(path))))
        return

    def work() -> Job[list[str]]:
        with closing(Stream.open(path)) as stream:
            return (yield from backup.import_from(app.store, app.host.files, stream))

    app.push(Transfer(app, _("Import"), work()))
