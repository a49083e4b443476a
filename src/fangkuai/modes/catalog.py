"""The built-in modes with those in the player's folder. A file is checked only when its rules are wanted."""

import os
from pathlib import Path

from ..errors import FangkuaiError
from ..schema import suggest
from .files import BUILT_IN, MENUS, menu_of, name_of, names, rule_files
from .rules import Rules


class Catalog:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._seen: object = None
        self.refresh()

    def refresh(self) -> None:
        """Start again if a file in the folder has changed."""
        seen = [(path, _version_of(path)) for path in rule_files(self.folder)]
        if seen == self._seen:
            return
        self._seen = seen
        self._paths = {name_of(path): path for path, _version in seen}
        self._menus = {path: menu_of(path) if version else "custom" for path, version in seen}
        self._loaded: dict[Path, Rules | str] = {}
        """The rules of a file, or its fault."""

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def __getitem__(self, name: str) -> Rules:
        """Raises `FangkuaiError` if there is no such mode, or its file has a fault."""
        if name in names():
            return Rules.load(name)
        if name not in self._paths:
            raise FangkuaiError(f"no mode is called {name[:60]!r}; {suggest(name, [*names(), *self._paths])}")
        if isinstance(loaded := self._load(self._paths[name]), str):
            raise FangkuaiError(loaded)
        return loaded

    def get(self, name: str) -> Rules | None:
        if name in names():
            return Rules.load(name)
        loaded = self._load(self._paths[name]) if name in self._paths else None
        return loaded if isinstance(loaded, Rules) else None

    def find(self, typed: str) -> Rules:
        """A mode by its name in any letter case, or a rule file by its path."""
        is_known = typed.lower() in self._paths and not os.path.isfile(typed)
        if not is_known and (Path(typed).suffix or os.path.isfile(typed)):
            return Rules.load(typed)
        return self[typed.lower()]

    def listed(self, menu: str) -> list[Rules]:
        """The modes of one menu, in its order."""
        built_in = [name for name in names() if menu_of(BUILT_IN / f"{name}.toml") == menu]
        own = [name for name, path in self._paths.items() if self._menus[path] == menu]
        return sorted(filter(None, map(self.get, [*built_in, *own])), key=lambda mode: mode.order)

    def all(self) -> list[Rules]:
        return [mode for menu in MENUS for mode in self.listed(menu)]

    @property
    def has_custom(self) -> bool:
        """Whether there is anything to show under the player's own modes, be it only a fault."""
        return any(menu == "custom" or self.fault(path) for path, menu in self._menus.items())

    def fault(self, path: Path) -> str:
        """What is wrong with a file of the folder, if anything."""
        loaded = self._load(path)
        return loaded if isinstance(loaded, str) else ""

    def faults(self) -> list[str]:
        return [fault for path in self._menus if (fault := self.fault(path))]

    def _load(self, path: Path) -> Rules | str:
        if path not in self._loaded:
            self._loaded[path] = self._read(path)
        return self._loaded[path]

    def _read(self, path: Path) -> Rules | str:
        if (twin := self._paths.get(name_of(path), path)) != path:
            return f"{path}: {twin.name} has the same name for its mode; rename one of them"
        if not os.path.isfile(path):
            return f"{path}: this is no file, or a link that leads nowhere"
        try:
            return Rules.load(path)
        except FangkuaiError as error:
            return str(error)


def _version_of(path: Path) -> tuple[int, int] | None:
    """It changes with the file. None for what is no file."""
    if not os.path.isfile(path):
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size
