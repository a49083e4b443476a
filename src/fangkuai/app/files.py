"""Files that need a screen: an export, and whatever the player opens."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from ..errors import FangkuaiError
from ..formats import documents
from ..match.recording import Recording
from ..steps import Job
from ..storage.own_files import name_for
from .context import Context
from .downloads import new_download
from .navigation import Next
from .screen import Open, Screen
from .screens.own_files import add_files
from .screens.transfer import Transfer
from .screens.viewer import Viewer
from .texts import _

OTHER_PICTURES = (".jpg", ".jpeg", ".gif", ".webp", ".heic", ".avif", ".tif", ".tiff", ".svg")


def export(context: Context) -> Next:
    from . import backup  # Like the reader of exports below, it is slow to load, and most runs never need it.

    def work() -> Job[list[str]]:
        path = new_download(context, "export")
        lines = yield from backup.export_to(context.store, context.host.files, path)
        return [_("Saved as {place}", place=context.host.deliver(path)), *lines]

    return Open(Transfer(context, _("Export everything"), work()))


def open_files(context: Context, paths: Sequence[Path]) -> list[Screen]:
    """Take in rule files, skins, replays and exports. Returns the screens that they need."""
    screens: list[Screen] = [*filter(None, [add_files(context, [path for path in paths if name_for(path)])])]
    for path in (path for path in paths if not name_for(path)):
        try:
            screens.append(_open_document(context, path))
        except FangkuaiError as error:
            context.outbox.tell(_("Cannot open {name}: {reason}", name=path.name, reason=error), urgent=True)
    return screens


def _open_document(context: Context, path: Path) -> Screen:
    from ..formats.stream import Stream
    from ..storage.export_file import envelope
    from . import backup

    if path.suffix.lower() in OTHER_PICTURES:
        raise FangkuaiError(_("tiles must be a PNG or BMP picture"))
    with closing(Stream.open(path)) as stream:
        kind, _rest = documents.unwrap(envelope(stream), "replay", "match", "export")
    if kind != "export":
        return Viewer(context, Recording.loads(documents.read_file(path)))

    def work() -> Job[list[str]]:
        with closing(Stream.open(path)) as stream:
            return (yield from backup.import_from(context.store, context.host.files, stream))

    return Transfer(context, _("Import"), work())
