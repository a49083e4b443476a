"""What the window, the terminal and the commands share: the platform's folders, files and language."""

import locale
import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from ..app.host import Host, Hosting
from ..storage.own_files import PICTURES, OwnFiles
from ..storage.store import Store

if TYPE_CHECKING:
    from ..net.client import Socket

MOST_FILES_OFFERED = 20


def microseconds() -> int:
    """The time for `App.update`."""
    return time.perf_counter_ns() // 1000


def settings_folder() -> Path:
    """Where the player's `modes` and `skins` folders are."""
    return Path(os.environ.get("FANGKUAI_HOME") or platformdirs.user_config_dir("fangkuai", appauthor=False))


def database_path() -> Path:
    folder = os.environ.get("FANGKUAI_HOME") or platformdirs.user_data_dir("fangkuai", appauthor=False)
    return Path(folder) / "fangkuai.db"


def system_language() -> str:
    named = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of those, and calls its locales "Chinese (Simplified)_China" and the like.
    return next(filter(None, named), None) or (locale.getlocale()[0] or "en").replace("Chinese", "zh")


class NativeHost(Host):
    def __init__(self, store: Store) -> None:
        downloads = Path(os.environ.get("FANGKUAI_HOME") or platformdirs.user_downloads_dir())
        super().__init__(store, OwnFiles(settings_folder()), downloads)
        self.language = system_language()

    def wake(self) -> None:
        """End the loop's sleep. Any thread may call it."""

    def dial(self, url: str) -> "Socket":
        from .sockets import ThreadSocket

        return ThreadSocket(url, self.wake)

    def open_server(self) -> Hosting:
        from .hosting import ServerProcess

        return ServerProcess(self.wake)

    def choose_file(self) -> list[Path]:
        """The newest of each kind among the downloads."""
        found = [path for path in self.downloads.glob("*") if os.path.isfile(path)]
        found.sort(key=lambda path: -path.stat().st_mtime)
        kinds = [(".json",), (".toml",), *[PICTURES] * ("pixels" in self.abilities)]
        by_kind = ([path for path in found if path.suffix.lower() in suffixes] for suffixes in kinds)
        return [path for paths in by_kind for path in paths[:MOST_FILES_OFFERED]]
