"""What the app needs of a browser, and the player's own files, which a page can keep only in its store."""

from base64 import b64decode, b64encode
from collections.abc import Awaitable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from ....app import skins
from ....app.host import Host
from ....engine.errors import FangkuaiError
from ....records import documents, export
from ....records.store import Store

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
    calm: bool
    """Whether the system asks for reduced motion."""

    def label(self, code: str) -> str | None: ...

    def copy(self, text: str) -> bool: ...

    def download(self, name: str, text: str) -> None: ...

    def pick(self) -> None: ...

    def decode(self, content: bytes) -> Awaitable[Bitmap | None]: ...

    def picture(self, path: str, bitmap: Bitmap) -> None:
        """Tell the painter which picture is at a path."""


class BrowserHost(Host):
    def __init__(self, store: Store, folder: Path, browser: Browser) -> None:
        super().__init__(store, folder)
        self.language, self.touch, self.reduced_motion = browser.language, browser.touch, browser.calm
        self.abilities = frozenset(
            ["pixels", "sound", "gamepad", "touch"] + ["fullscreen"] * browser.fullscreen
        )
        self._browser = browser
        self._bitmaps: dict[bytes, Bitmap | None] = {}

    def key_label(self, code: str) -> str | None:
        return self._browser.label(code)

    def copy(self, text: str) -> None:
        if not self._browser.copy(text):
            raise FangkuaiError("the browser does not allow it")

    def save_file(self, name: str, text: str) -> str:
        self._browser.download(name, text)
        return name

    def choose_file(self) -> None:
        self._browser.pick()

    def measure_picture(self, path: Path) -> tuple[int, int] | None:
        if (bitmap := self._bitmaps.get(path.read_bytes())) is None:
            return None
        self._browser.picture(str(path), bitmap)
        return bitmap.width, bitmap.height

    async def restore_files(self) -> None:
        """Fill the folder from the store."""
        for key, packed in self.store.scan(FILES):
            with suppress(FangkuaiError, ValueError):  # A damaged one stays in the store, unused.
                export.add_file(self.folder / key.removeprefix(FILES), b64decode(packed))
        await self._decode(path.read_bytes() for path in self.folder.glob("skins/*"))

    def keep_files(self) -> None:
        """Store what is new in the folder."""
        keys = {FILES + path.relative_to(self.folder).as_posix(): path for path in self.folder.glob("*/*")}
        if new := [key for key in keys if self.store.get(key) is None]:
            self.store.write({key: b64encode(keys[key].read_bytes()).decode() for key in new})

    async def preview(self, path: Path) -> None:
        """Decode the pictures in a file before the app opens it, since `measure_picture` cannot wait."""
        if path.suffix.lower() in skins.SUFFIXES:
            await self._decode([path.read_bytes()])
            return
        # Anything but a sound export is the app's to open or refuse.
        with suppress(FangkuaiError, ValueError, TypeError, AttributeError):
            files = documents.parse(documents.read_file(path), "export")[1].get("files", {})
            await self._decode(b64decode(text) for name, text in files.items() if name.startswith("skins/"))

    async def _decode(self, pictures: Iterable[bytes]) -> None:
        for content in pictures:
            if content not in self._bitmaps and len(content) <= skins.LARGEST_FILE:
                self._bitmaps[content] = await self._browser.decode(content)
