"""What the app needs of a browser, and the player's own files, which a page can keep only in its store."""

from asyncio import Future
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ....app.host import Host
from ....errors import FangkuaiError
from ....storage.own_files import LARGEST_FILE, PICTURES, OwnFiles
from ....storage.store import Store

if TYPE_CHECKING:
    from ....net.client import Socket

TICKET_KEY = "ticket"
FILES = "file/"
"""The keys of the player's rule files and skins."""


class Bitmap(Protocol):
    width: int
    height: int


class Browser(Protocol):
    """The object of that name in `main.js`."""

    language: str
    touch: bool
    fullscreen: bool
    """Whether the page may fill the screen."""
    buzz: bool
    calm: bool
    """Whether the system asks for reduced motion."""
    server: str
    invitation: str
    """The link that opened the page, if it was a room's."""

    def ticket(self, text: str = ...) -> str: ...

    def dial(self, url: str) -> "Socket": ...

    def label(self, code: str) -> str | None: ...

    def copy(self, text: str) -> bool: ...

    def download(self, path: str) -> None: ...

    def pick(self) -> None: ...

    def persist(self) -> Future[bool]: ...

    def decode(self, content: bytes) -> Awaitable[Bitmap | None]: ...

    def picture(self, path: str, bitmap: Bitmap) -> None:
        """Tell the painter which picture is at a path."""


class StoredFiles(OwnFiles):
    """The folder lasts only as long as the page, so each file is in the store too."""

    def __init__(self, store: Store, folder: Path) -> None:
        super().__init__(folder)
        self._store = store

    def put(self, name: str, content: bytes) -> None:
        super().put(name, content)
        self._store.write({FILES + name: b64encode(content).decode()})

    def remove(self, name: str) -> None:
        super().remove(name)
        self._store.write({FILES + name: None})

    def restore(self) -> None:
        """Make the folder as the store has it."""
        stored, here = {key.removeprefix(FILES): text for key, text in self._store.scan(FILES)}, self.names()
        for name in set(here) - stored.keys():
            super().remove(name)
        for name, text in stored.items():
            with suppress(ValueError):  # A damaged one stays in the store, unused.
                if name not in here or self.read(name) != b64decode(text):
                    super().put(name, b64decode(text))


class BrowserHost(Host):
    def __init__(self, store: Store, folder: Path, browser: Browser) -> None:
        self._files = StoredFiles(store, folder)
        super().__init__(store, self._files, folder / "downloads")
        self.language, self.touch, self.reduced_motion = browser.language, browser.touch, browser.calm
        self.abilities = frozenset(
            ["pixels", "sound", "gamepad", "touch"]
            + ["fullscreen"] * browser.fullscreen
            + ["buzz"] * browser.buzz
        )
        self.platform, self.server = "phone" if browser.touch else "browser", browser.server
        self._browser = browser
        self._bitmaps: dict[bytes, Bitmap | None] = {}

    def key_label(self, code: str) -> str | None:
        return self._browser.label(code)

    def copy(self, text: str) -> None:
        if not self._browser.copy(text):
            raise FangkuaiError("the browser does not allow it")

    def dial(self, url: str) -> "Socket":
        return self._browser.dial(url)

    def keep_ticket(self, ticket: str, is_seated: bool) -> None:
        """A seat in a match goes to any tab that opens the link. At other times a new tab is a new player."""
        self._browser.ticket(ticket)
        if ticket and is_seated:
            self.store.write({TICKET_KEY: ticket})
        elif ticket and self.store.get(TICKET_KEY) == ticket:
            self.store.write({TICKET_KEY: None})

    @property
    def tickets(self) -> list[str]:
        return [self._browser.ticket(), self.store.get(TICKET_KEY) or ""]

    def deliver(self, path: Path) -> str:
        self._browser.download(str(path))
        path.unlink()
        return path.name

    def ask_to_keep(self, refused: Callable[[], None]) -> None:
        self._browser.persist().add_done_callback(lambda answer: None if answer.result() else refused())

    def choose_file(self) -> None:
        self._browser.pick()

    def measure_picture(self, path: Path) -> tuple[int, int] | None:
        if (bitmap := self._bitmaps.get(path.read_bytes())) is None:
            return None
        self._browser.picture(str(path), bitmap)
        return bitmap.width, bitmap.height

    async def restore_files(self) -> None:
        self._files.restore()
        await self.decode(self.files.folder / name for name in self.files.names())

    async def decode(self, paths: Iterable[Path]) -> None:
        """Decode any pictures among some files before the app sees them, as `measure_picture` cannot wait."""
        pictures = [p for p in paths if p.suffix.lower() in PICTURES and p.stat().st_size <= LARGEST_FILE]
        for content in [path.read_bytes() for path in pictures]:
            if content not in self._bitmaps:
                self._bitmaps[content] = await self._browser.decode(content)
