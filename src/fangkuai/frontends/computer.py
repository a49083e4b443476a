"""What the window, the terminal and the commands share: the platform's folders, files and language."""

import locale
import os
import time
from pathlib import Path

import platformdirs

from ..app.host import Host
from ..engine.errors import FangkuaiError
from ..records.store import Store
from .database import Database

MOST_FILES_OFFERED = 30


def microseconds() -> int:
    """The time for `App.update`."""
    return time.perf_counter_ns() // 1000


def settings_folder() -> Path:
    """Where the player's `modes` and `skins` folders are."""
    return Path(os.environ.get("FANGKUAI_HOME") or platformdirs.user_config_dir("fangkuai", appauthor=False))


def open_database() -> Database:
    folder = os.environ.get("FANGKUAI_HOME") or platformdirs.user_data_dir("fangkuai", appauthor=False)
    return Database(Path(folder) / "fangkuai.db")


def system_language() -> str:
    named = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of those, and calls its locales "Chinese (Simplified)_China" and the like.
    return next(filter(None, named), None) or (locale.getlocale()[0] or "en").replace("Chinese", "zh")


class Computer(Host):
    def __init__(self, store: Store) -> None:
        super().__init__(store, settings_folder())
        self.language = system_language()

    def save_file(self, name: str, text: str) -> str:
        path = _downloads() / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            raise FangkuaiError(f"{path}: {error.strerror}") from None
        return str(path)

    def choose_file(self) -> list[Path]:
        return sorted(_downloads().glob("fangkuai*.json"), reverse=True)[:MOST_FILES_OFFERED]


def _downloads() -> Path:
    return Path(os.environ.get("FANGKUAI_HOME") or platformdirs.user_downloads_dir())
