"""The envelope of everything that is stored: JSON with the name and version of its format."""

import binascii
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ..errors import FangkuaiError
from ..schema import decode, encode, require
from . import migrations

T = TypeVar("T")

VERSION = 2
LARGEST = 256 * 1024 * 1024
"""The most characters in any document but an export, and in each game of that."""
MOST_LISTS = 10_000_000
_TOO_LARGE = f"it is larger than {LARGEST >> 20} MB"


class NewerError(FangkuaiError):
    def __init__(self) -> None:
        super().__init__("it was written by a newer Fangkuai; update to open it")


def dumps(kind: str, body: object, **plain: object) -> str:
    """`body` is a dataclass. `plain` has long values that are JSON data already."""
    return compact(wrap(kind, body, **plain))


def wrap(kind: str, body: object, **plain: object) -> dict[str, Any]:
    return {"format": f"fangkuai-{kind}", "version": VERSION, **encode(body), **plain}


def loads(kind: str, body: type[T], text: str) -> T:
    return decode(body, parse(text, kind)[1])


def parse(text: str, *kinds: str) -> tuple[str, dict[str, Any]]:
    """Which of `kinds` a document is, and its other keys."""
    return unwrap(from_json(text), *kinds)


def unwrap(data: object, *kinds: str) -> tuple[str, dict[str, Any]]:
    if not isinstance(data, dict) or data.get("format") not in [f"fangkuai-{kind}" for kind in kinds]:
        raise FangkuaiError(f"it is not a Fangkuai {kinds[0]}")
    kind, version = data.pop("format").removeprefix("fangkuai-"), data.pop("version", None)
    if type(version) is not int or version < 1:
        raise FangkuaiError("it has no format version")
    if version > VERSION:
        raise NewerError
    return kind, migrations.upgrade(kind, version, data)


def compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def from_json(text: str) -> Any:
    require("text", text, str, "JSON text")
    check_size(text)
    with parsing():
        return json.loads(text.removeprefix("\ufeff"))


def check_size(text: str) -> None:
    """A list takes some thirty times as much memory as its brackets."""
    if len(text) > LARGEST:
        raise FangkuaiError(_TOO_LARGE)
    if len(text) > MOST_LISTS and text.count("[") + text.count("{") > MOST_LISTS:
        raise FangkuaiError(f"it has more than {MOST_LISTS:,} lists and tables")


@contextmanager
def parsing() -> Iterator[None]:
    try:
        yield
    except FangkuaiError:
        raise
    except (ValueError, RecursionError) as error:
        raise FangkuaiError(f"it is damaged or not JSON ({str(error)[:80]})") from None
    except MemoryError:
        raise FangkuaiError("there is not enough memory to open it") from None


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FangkuaiError(str(error.strerror)) from None
    except UnicodeDecodeError:
        raise FangkuaiError("it is not UTF-8 text") from None


def read_file(path: Path) -> str:
    with reading():
        if path.stat().st_size > LARGEST:
            raise FangkuaiError(_TOO_LARGE)
        with path.open(encoding="utf-8-sig") as file:
            return file.read(LARGEST + 1)


def pack(text: str) -> str:
    """Shrink text for a store. The result carries a checksum, so damage shows when it is unpacked."""
    return binascii.b2a_base64(zlib.compress(text.encode(), 3), newline=False).decode()


def unpack(packed: str) -> str:
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(binascii.a2b_base64(packed), LARGEST).decode()
    except (ValueError, zlib.error):
        raise FangkuaiError("it is damaged") from None
    if not inflater.eof:
        raise FangkuaiError("it is cut short, or too large")
    return text


def is_intact(packed: str) -> bool:
    try:
        unpack(packed)
    except FangkuaiError:
        return False
    return True
