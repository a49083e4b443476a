"""What the app needs from the platform that it runs on."""

from abc import ABC, abstractmethod
from pathlib import Path

from ..records.store import Store


class Host(ABC):
    language = "en"
    """The system's language, such as "zh_CN" or "en-GB"."""
    reduced_motion = False
    """The system's own wish."""
    touch = False
    """Whether to start with touch controls, before any input has shown how the player plays."""
    abilities = frozenset[str]()
    """Some of "pixels", "sound", "fullscreen", "gamepad", "touch" and "quit". Settings depend on them."""
    reports_releases = True
    """Whether keys can be seen to stay down. If not, each press is one step."""
    clock_step = 100_000
    """How finely a running clock is shown, in microseconds."""

    def __init__(self, store: Store, folder: Path) -> None:
        self.store = store
        self.folder = folder
        """Holds the player's `modes` and `skins` folders."""

    def key_label(self, code: str) -> str | None:
        """What is printed on the key at a physical position, if the platform can tell."""
        return None

    @abstractmethod
    def copy(self, text: str) -> None:
        """Put text on the clipboard."""

    @abstractmethod
    def save_file(self, name: str, text: str) -> str:
        """Hand the player a file, and return where it went. Raises `FangkuaiError` if it cannot."""

    @abstractmethod
    def choose_file(self) -> list[Path] | None:
        """Files for the app to offer. A host with a picker of its own returns None, and calls `open_file`."""

    def measure_picture(self, path: Path) -> tuple[int, int] | None:
        """The size of a picture, or None if the host cannot read it."""
        return None
