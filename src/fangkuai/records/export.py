"""One file with all that a player has. Importing merges, so doing it twice adds nothing."""

import binascii
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from ..engine.errors import FangkuaiError
from ..engine.schema import Pattern, decode
from . import documents, history, journal
from .history import History, Record
from .journal import Head
from .store import Store, set_aside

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
    changes: dict[str, str | None] = {}
    for game in games.values():
        changes |= history.entries(game.record, game.replay)
    saves = [new for save in everything.saves if (new := _as_new(store, save))]
    for save in saves:
        journal.assemble(save.head, save.parts)
        changes |= {**save.parts, journal.head_key(save.head): documents.dumps("save", save.head)}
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
    """As plain data. Settings that will not open are set aside."""
    text = store.get(SETTINGS_KEY)
    try:
        return {} if text is None else documents.parse(text, "settings")[1]
    except FangkuaiError as error:
        set_aside(store, [SETTINGS_KEY], error)
        return {}


def _as_new(store: Store, save: ExportedSave) -> ExportedSave | None:
    """A save under names of its own, unless this store has the same game at least as far on."""
    head, progress = save.head, save.head.progress
    known = {other.progress.id: other.time for other in journal.saved_games(store)}
    # The new name comes from the content, so that a second import finds it taken.
    name = f"{binascii.crc32(documents.dumps('save', head).encode()):08x}{head.folder[:8]}"
    known |= {
        game_id: record.time for game_id in (progress.id, name) if (record := History(store).get(game_id))
    }
    if name in known or known.get(progress.id, -1) >= head.time:
        return None
    progress = replace(progress, id=name) if progress.id in known else progress
    parts = {key.replace(head.folder, name): part for key, part in save.parts.items() if head.folder in key}
    return ExportedSave(replace(head, folder=name, progress=progress), parts)
