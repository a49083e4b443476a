"""The player's rule files and skins. Each goes by a name such as "modes/narrow.toml"."""

import os
import re
from pathlib import Path
from typing import Annotated

from ..disk import write_whole
from ..errors import FangkuaiError
from ..formats import documents
from ..modes import files as mode_files
from ..schema import Pattern

PICTURES = (".png", ".bmp")
LARGEST_FILE = 4 * 1024 * 1024
_NAMES = r"(?i:modes/[^/\x00]{1,250}\.toml|skins/[^/\x00]{1,251}\.(png|bmp))"
FileName = Annotated[str, Pattern(_NAMES, "a rule file in modes/ or a picture in skins/")]
_NOT_ON_WINDOWS = r'[<>:"\\|?*\x00-\x1f]|(?<=/)(?=(?i:con|prn|aux|nul|com\d|lpt\d)\.)'


class OwnFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def names(self) -> list[str]:
        return [name for name in self._entries() if re.fullmatch(_NAMES, name)]

    def strangers(self) -> list[str]:
        """What lies in the two folders and is not the game's, apart from the system's hidden files."""
        return [name for name in self._entries() if not re.fullmatch(_NAMES, name) and "/." not in name]

    def rival(self, name: str) -> str | None:
        """The file that a new one of that name would take the place of."""
        taken = [other for other in self.names() if _identity(other) == _identity(name)]
        return name if name in taken else next(iter(taken), None)

    def read(self, name: str) -> bytes:
        return read_small(self.folder / name)

    def put(self, name: str, content: bytes) -> None:
        try:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(self.folder / name, content)
        except (OSError, UnicodeError) as error:
            raise FangkuaiError(f"cannot write {name}: {getattr(error, 'strerror', error)}") from None

    def remove(self, name: str) -> None:
        try:
            (self.folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise FangkuaiError(f"cannot remove {name}: {error.strerror}") from None

    def _entries(self) -> list[str]:
        folders = [self.folder / kind for kind in ("modes", "skins")]
        return sorted(f"{f.name}/{path.name}" for f in folders if os.path.isdir(f) for path in f.iterdir())


def name_for(path: Path) -> str | None:
    """What a file would be called as one of the player's, if it is of such a kind."""
    suffix = path.suffix.lower()
    return f"modes/{path.name}" if suffix == ".toml" else f"skins/{path.name}" if suffix in PICTURES else None


def read_small(path: Path) -> bytes:
    if not os.path.isfile(path):  # Reading a pipe could wait for ever.
        raise FangkuaiError("it is no file")
    with documents.reading(), path.open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise FangkuaiError(f"it is larger than {LARGEST_FILE >> 20} MB")
    return content


def for_windows(name: str) -> str:
    return re.sub(_NOT_ON_WINDOWS, "-", name)


def _identity(name: str) -> str:
    """Letter case does not tell files apart on every system, and nor does it tell modes apart."""
    return mode_files.name_of(Path(name)) if name.lower().startswith("modes/") else name.lower()
