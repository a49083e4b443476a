"""One file with all that a player has. Importing merges, so doing it twice adds nothing."""

import binascii
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from ..engine.errors import FangkuaiError
from ..engine.schema import Pattern, decode
from . import documents, history, journal
from .history import History, Record
from .journal import Head
from .store import Store

SETTINGS_KEY = "settings"
FileName = Annotated[
    str,
    Pattern(
        r"(?i)(modes/(?!\.)[^/\\:\x00-\x1f]{1,100}\.toml|skins/(?!\.)[^/\\:\x00-\x1f]{1,100}\.(png|bmp))",
        "a rule file in modes/ or a picture in skins/",
    ),
]
Packed = Annotated[str, Pattern("[A-Za-z0-9+/]*={0,2}", "base 64")]


@dataclass(frozen=True)
class ExportedGame:
    record: Record
    replay: Packed | None


@dataclass(frozen=True)
class ExportedSave:
    head: Head
    parts: dict[Annotated[str, Pattern(r"part/[0-9a-f]{16}/[\w.]{1,30}", "the key of a part")], Packed]


@dataclass(frozen=True)
class Export:
    settings: dict[str, Any]
    games: tuple[ExportedGame, ...]
    saves: tuple[ExportedSave, ...]
    files: dict[FileName, Packed]


class Imported(NamedTuple):
    games: int
    saves: int
    files: int


def export_all(store: Store, folder: Path) -> str:
    files = {}
    for path in sorted([*folder.glob("modes/*"), *folder.glob("skins/*")]):
        with suppress(FangkuaiError, OSError):  # Other files in those folders are not the game's.
            name = decode(FileName, path.relative_to(folder).as_posix())
            files[name] = binascii.b2a_base64(path.read_bytes(), newline=False).decode()
    everything = Export(
        settings=stored_settings(store),
        games=tuple(
            ExportedGame(record, store.get(f"replay/{record.id}")) for record in History(store).all()
        ),
        saves=tuple(ExportedSave(head, journal.parts(store, head)) for head in journal.saved_games(store)),
        files=files,
    )
    return documents.dumps("export", everything)


def import_all(store: Store, folder: Path, text: str) -> Imported:
    """Add what is new. Nothing that is here is replaced, and a damaged file adds nothing."""
    everything = documents.loads("export", Export, text)
    games = {g.record.id: g for g in everything.games if store.get(f"game/{g.record.id}") is None}
    saves = [
        save
        for save in everything.saves
        if store.get(journal.head_key(save.head)) is None
        and store.get(f"game/{save.head.progress.id}") is None
    ]
    changes: dict[str, str | None] = {}
    for game in games.values():
        changes |= history.entries(game.record, game.replay)
    for save in saves:
        journal.assemble(save.head, save.parts)
        changes |= {key: part for key, part in save.parts.items() if store.get(key) is None}
        changes[journal.head_key(save.head)] = documents.dumps("save", save.head)
    if everything.settings:
        changes[SETTINGS_KEY] = documents.dumps("settings", everything.settings | stored_settings(store))
    try:
        files = {folder / name: binascii.a2b_base64(content) for name, content in everything.files.items()}
        added = sum(add_file(path, content) for path, content in files.items())
    except binascii.Error:
        raise FangkuaiError("files: one of them is damaged") from None
    store.write(changes)
    store.flush()
    return Imported(len(games), len(saves), added)


def add_file(path: Path, content: bytes) -> bool:
    """Write a player's rule file or skin, unless there is one of that name."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    except (OSError, UnicodeError) as error:
        raise FangkuaiError(f"cannot write {path.name!r}: {error}") from None
    return True


def stored_settings(store: Store) -> dict[str, Any]:
    text = store.get(SETTINGS_KEY)
    return {} if text is None else documents.parse(text, "settings")[1]
