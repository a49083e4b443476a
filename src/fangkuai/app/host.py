"""What the app needs from the platform that it runs on."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ..storage.own_files import OwnFiles
from ..storage.store import Store

if TYPE_CHECKING:
    from ..net.client import Socket
    from ..net.messages import Platform


class Hosting(ABC):
    """A server on this computer. Its fields are filled in as it starts."""

    loopback = address = ""
    """Its site, for this computer and for the others."""
    has_page: bool | None = None
    """Whether a browser can join, once that is known."""
    failure = ""

    @abstractmethod
    def close(self) -> None: ...


class Host(ABC):
    language = "en"
    """The system's language, such as "zh_CN" or "en-GB"."""
    reduced_motion = False
    """The system's own wish."""
    touch = False
    """Whether to start with touch controls, before any input has shown how the player plays."""
    abilities = frozenset[str]()
    """Some of "pixels", "sound", "fullscreen", "gamepad", "touch", "buzz", "serve" and "quit"."""
    platform: "Platform" = "window"
    server = ""
    """The address of a server with rooms, if the platform comes with one."""
    confirms_copying = True
    """Whether `copy` can tell that it worked."""
    reports_releases = True
    """Whether keys can be seen to stay down. If not, each press is one step."""
    clock_step = 100_000
    """How finely a running clock is shown, in microseconds."""

    def __init__(self, store: Store, files: OwnFiles, downloads: Path) -> None:
        self.store = store
        self.files = files
        self.downloads = downloads
        """Where to write the files that the player asks for."""

    def key_label(self, code: str) -> str | None:
        """What is printed on the key at a physical position, if the platform can tell."""
        return None

    @abstractmethod
    def copy(self, text: str) -> None:
        """Put text on the clipboard."""

    def deliver(self, path: Path) -> str:
        """Hand the player a file that has been written to `downloads`, and say where it went."""
        return str(path)

    @abstractmethod
    def choose_file(self) -> list[Path] | None:
        """Files for the app to offer. A host with its own picker returns None, and calls `open_files`."""

    @abstractmethod
    def dial(self, url: str) -> "Socket":
        """Open a WebSocket."""

    def open_server(self) -> Hosting | None:
        """Start to listen on the local network, with the ability "serve"."""
        return None

    def keep_ticket(self, ticket: str, is_seated: bool) -> None:
        """Remember the way back into a room, on a platform that may restart the app in the middle of one."""

    def ask_to_keep(self, refused: Callable[[], None]) -> None:
        """Ask a platform that may delete what is stored not to. Its answer may come later."""

    def measure_picture(self, path: Path) -> tuple[int, int] | None:
        """The size of a picture, or None if the host cannot read it."""
        return None
