"""Reading an export, a game at a time."""

import binascii
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from ..errors import FangkuaiError
from ..formats import documents, migrations
from ..formats.stream import Stream
from ..schema import Pattern, decode, suggest
from .autosave import Head
from .history import Record
from .own_files import FileName

SECTIONS = ("settings", "games", "saves", "files")


@dataclass(frozen=True)
class ExportedSettings:
    values: dict[str, Any]


@dataclass(frozen=True)
class ExportedGame:
    record: Record
    replay: str | None


@dataclass(frozen=True)
class ExportedSave:
    head: Head | None
    """None if it is damaged."""
    parts: dict[Annotated[str, Pattern(r"part/[0-9a-f]{16}/[\w.]{1,30}", "the key of a part")], str]


@dataclass(frozen=True)
class ExportedFile:
    name: str
    content: bytes


Content = ExportedSettings | ExportedGame | ExportedSave | ExportedFile


def envelope(stream: Stream) -> dict[str, Any]:
    """A document's format and version, wherever a JSON tool may have moved them."""
    stream.rewind()
    found: dict[str, Any] = {}
    for key in stream.members() if stream.peek() == "{" else ():
        if key in ("format", "version"):
            found[key] = stream.value()
        elif stream.peek() == "[":
            for _item in stream.items():
                pass
        else:
            stream.value()
        if len(found) == 2:
            break
    return found


def contents(stream: Stream) -> Iterator[Content]:
    """Raises `FangkuaiError` on getting to anything that does not belong in an export."""
    found = envelope(stream)
    documents.unwrap(dict(found), "export")
    stream.rewind()
    missing = list(SECTIONS)
    for written in stream.members():
        key = written.lower()
        if key in missing:
            missing.remove(key)
            yield from _section(stream, key, found["version"])
        elif key in ("format", "version"):
            stream.value()
        else:
            raise FangkuaiError(f"{written[:40]!r}: unknown or repeated key; {suggest(key, SECTIONS)}")
    stream.end()
    if missing:
        raise FangkuaiError(f"{missing[0]}: this key is missing")


def _section(stream: Stream, key: str, version: int) -> Iterator[Content]:
    if key == "settings":
        yield ExportedSettings(decode(dict[str, Any], stream.value(), key))
    elif key == "files":
        for name in stream.members():
            folder, _, rest = decode(FileName, name, key).partition("/")
            text = decode(str, stream.value(), key)
            try:
                yield ExportedFile(f"{folder.lower()}/{rest}", binascii.a2b_base64(text, strict_mode=True))
            except ValueError:
                raise FangkuaiError(f"files: {name} is damaged") from None
    elif key == "games":
        for number, item in enumerate(stream.items()):
            yield decode(ExportedGame, _upgraded(item, "record", "record", version), f"games[{number}]")
    else:
        for item in stream.items():
            try:
                yield decode(ExportedSave, _upgraded(item, "head", "save", version))
            except FangkuaiError:
                yield ExportedSave(None, {})


def _upgraded(item: Any, key: str, kind: str, version: int) -> Any:
    """What an export holds has no envelope, and is of the export's own version."""
    if version == documents.VERSION or not isinstance(item, dict):
        return item
    return {
        name: migrations.upgrade(kind, version, part) if name.lower() == key else part
        for name, part in item.items()
    }
