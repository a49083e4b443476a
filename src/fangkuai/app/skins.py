"""A player's own tiles: a picture in the skins folder that is a strip of squares."""

from pathlib import Path
from typing import NamedTuple

from ..engine.errors import FangkuaiError
from .host import Host
from .texts import _

SUFFIXES = (".png", ".bmp")
LARGEST_FILE = 4 * 1024 * 1024
LARGEST_TILE, MOST_TILES = 512, 32


class Strip(NamedTuple):
    path: Path
    size: int
    tiles: int


def files(host: Host) -> list[str]:
    return sorted(
        p.name for p in host.folder.glob("skins/*") if p.suffix.lower() in SUFFIXES and p.name.isprintable()
    )


def choices(host: Host) -> list[str]:
    """Each file as a whole, which gives each shape a tile of its own, and then each of its tiles alone."""
    found = []
    for name in files(host):
        found.append(name)
        try:
            count = read(host, name).tiles
        except FangkuaiError:
            continue  # Choosing it tells the player why.
        found += [f"{name} #{number}" for number in range(1, count + 1) if count > 1]
    return found


def pick(host: Host, choice: str) -> tuple[Strip, int | None]:
    """The strip that a choice names, and the one tile of it that all cells wear, if any."""
    name, _mark, number = choice.rpartition(" #")
    if not (name and number.isdecimal()):
        return read(host, choice), None
    strip = read(host, name)
    return strip, (int(number) - 1) % strip.tiles


def read(host: Host, name: str) -> Strip:
    path = host.folder / "skins" / name
    usable = name in files(host) and path.is_file() and path.stat().st_size <= LARGEST_FILE
    size = host.measure_picture(path) if usable else None
    if size is None:
        raise FangkuaiError(_("{name} is not a PNG or BMP picture of up to 4 MB.", name=name))
    width, height = size
    if not 0 < height <= LARGEST_TILE or width % height or not 0 < width // height <= MOST_TILES:
        message = _("{name} is {width}×{height}. Tiles must be squares side by side, as in 150×30.")
        raise FangkuaiError(message.format(name=name, width=width, height=height))
    return Strip(path, height, width // height)
