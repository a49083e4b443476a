"""A player's own tiles: a picture in the skins folder that is a strip of squares."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ..errors import FangkuaiError
from ..storage.own_files import LARGEST_FILE
from .host import Host
from .texts import _

LARGEST_TILE, MOST_TILES = 512, 32


class Strip(NamedTuple):
    path: Path
    size: int
    tiles: int
    version: int
    """It changes with the file, so that no picture of the old one is used again."""


def choices(host: Host) -> list[str]:
    """Each sound file as a whole, which gives each shape a tile of its own, and each of its tiles alone."""
    found = []
    for name in _names(host):
        with suppress(FangkuaiError):
            count = read(host, host.files.folder / "skins" / name).tiles
            found += [name, *(f"{name} #{number}" for number in range(1, count + 1) if count > 1)]
    return found


def file_of(choice: str) -> str:
    name, _mark, number = choice.rpartition(" #")
    return name if name and number.isdecimal() else choice


def pick(host: Host, choice: str) -> tuple[Strip, int | None] | None:
    """The strip that a choice names, and the one tile of it that all cells wear. None if it is not sound."""
    name = file_of(choice)
    with suppress(FangkuaiError):
        if name in _names(host):
            strip = read(host, host.files.folder / "skins" / name)
            return strip, None if name == choice else (int(choice.rpartition("#")[2]) - 1) % strip.tiles
    return None


def read(host: Host, path: Path) -> Strip:
    usable = os.path.isfile(path) and path.stat().st_size <= LARGEST_FILE
    size = host.measure_picture(path) if usable else None
    if size is None:
        raise FangkuaiError(_("{name} is not a PNG or BMP picture of up to 4 MB.", name=path.name))
    width, height = size
    if not 0 < height <= LARGEST_TILE or width % height or not 0 < width // height <= MOST_TILES:
        message = _("{name} is {width}×{height}. Tiles must be squares side by side, as in 150×30.")
        raise FangkuaiError(message.format(name=path.name, width=width, height=height))
    return Strip(path, height, width // height, crc32(path.read_bytes()))


def _names(host: Host) -> list[str]:
    names = (name.removeprefix("skins/") for name in host.files.names() if name.startswith("skins/"))
    return [name for name in names if name.isprintable() and len(name) < 190]
