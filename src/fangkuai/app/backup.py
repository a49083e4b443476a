"""Export and import, for screens and commands alike. Each returns the lines that say what happened."""

import os
from contextlib import closing
from pathlib import Path

from ..disk import whole_file
from ..errors import FangkuaiError
from ..formats.stream import Stream
from ..steps import Job
from ..storage.exporting import export_all
from ..storage.importing import import_all, lost_here, until_saved
from ..storage.own_files import OwnFiles
from ..storage.store import Store
from . import settings, skins, wording


def export_to(store: Store, files: OwnFiles, path: Path) -> Job[list[str]]:
    with whole_file(path) as out:
        summary = yield from export_all(store, files, out)
        _spare_a_fuller_backup(store, path)
    return wording.exported(summary)


def import_from(store: Store, files: OwnFiles, stream: Stream) -> Job[list[str]]:
    summary = yield from import_all(store, files, stream)
    if isinstance(skin := summary.settings.get("skin"), str):
        name = skins.file_of(skin)
        renamed = summary.renamed.get(f"skins/{name}", name).removeprefix("skins/")
        summary.settings["skin"] = renamed + skin.removeprefix(name)
    taken, kept = settings.merge(store, summary.settings)
    yield from until_saved(store)
    return wording.imported(summary, taken, kept)


def _spare_a_fuller_backup(store: Store, path: Path) -> None:
    if os.path.isfile(path):
        with closing(Stream.open(path)) as stream:
            if count := lost_here(store, stream):
                raise FangkuaiError(
                    f"it has games or settings that are missing here ({count:,}); "
                    "import it first, or choose another name"
                )
