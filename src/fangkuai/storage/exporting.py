"""Writing all that a player has to one file, a game at a time."""

import binascii
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from ..errors import FangkuaiError
from ..formats import documents
from ..schema import decode, encode
from ..steps import Job
from . import autosave
from .history import Record
from .own_files import LARGEST_FILE, OwnFiles
from .recovery import last_loss
from .settings import SETTINGS_KEY, read_settings
from .store import Store

MOST_NAMED = 3


@dataclass
class Exported:
    games: int = 0
    saves: int = 0
    files: int = 0
    without_replay: int = 0
    left_out: list[str] = field(default_factory=list)
    """What lies among the player's files, and is nothing that the game could use."""
    follows_damage: bool = False


def export_all(store: Store, files: OwnFiles, out: BinaryIO) -> Job[Exported]:
    """Raises `FangkuaiError` if anything cannot be read, and `out` must then be thrown away."""
    return _Export(store, files).write(out)


class _Export:
    def __init__(self, store: Store, files: OwnFiles) -> None:
        self.store, self.files = store, files
        self.summary = Exported(left_out=files.strangers())
        self.unread: list[str] = []

    def write(self, out: BinaryIO) -> Job[Exported]:
        store, summary = self.store, self.summary
        store.check()
        store.require_whole()
        total = max(1, store.count("game/"))
        envelope = documents.dumps("export", {}, settings=self._settings())
        out.write(envelope.removesuffix("}").encode())
        # Saves come before games, so that one which is finished meanwhile is not missed by both.
        sections = {
            "saves": ("[]", self._saves()),
            "games": ("[]", self._games()),
            "files": ("{}", self._files()),
        }
        for name, (brackets, entries) in sections.items():
            out.write(f',\n"{name}":{brackets[0]}'.encode())
            for number, entry in enumerate(entries):
                out.write(f"{',' if number else ''}\n{entry}".encode())
                yield summary.games / total
            out.write(brackets[1].encode())
        out.write(b"}\n")
        store.require_whole()
        if self.unread:
            more = f" and {len(self.unread) - MOST_NAMED:,} more" * (len(self.unread) > MOST_NAMED)
            raise FangkuaiError(f"could not read {'; '.join(self.unread[:MOST_NAMED])}{more}")
        summary.follows_damage = last_loss(store) > 0
        return summary

    def _settings(self) -> dict[str, Any]:
        has_some = self.store.get(SETTINGS_KEY) is not None
        if (settings := read_settings(self.store)) is None and has_some:
            self._miss("the settings", SETTINGS_KEY)
        return settings or {}

    def _saves(self) -> Iterator[str]:
        autosave.settle(self.store)
        for key, _text in self.store.scan("save/"):
            game_id = key.removeprefix("save/")
            if opened := autosave.open_save(self.store, game_id):
                self.summary.saves += 1
                head = opened[0]
                yield documents.compact({"head": encode(head), "parts": autosave.parts(self.store, head)})
            elif self.store.get(f"game/{game_id}") is None:
                self._miss(f"the unfinished game {game_id}", key)

    def _games(self) -> Iterator[str]:
        for key, _text in self.store.walk("game/"):
            game_id = key.removeprefix("game/")
            if (record := self.store.read(key, _plain_record)) is None:
                self._miss(f"the record of game {game_id}", key)
                continue
            packed = self.store.get(f"replay/{game_id}")
            if packed is not None and not documents.is_intact(packed):
                self.store.set_aside([f"replay/{game_id}"])
                self._miss(f"the replay of game {game_id}", f"replay/{game_id}")
            self.summary.games += 1
            self.summary.without_replay += packed is None
            yield documents.compact({"record": record, "replay": packed})

    def _files(self) -> Iterator[str]:
        for name in self.files.names():
            path = self.files.folder / name
            if not os.path.isfile(path) or path.stat().st_size > LARGEST_FILE:
                self.summary.left_out.append(name)
                continue
            try:
                content = binascii.b2a_base64(self.files.read(name), newline=False).decode()
            except FangkuaiError as error:
                self.unread.append(f"{name} ({error})")
                continue
            self.summary.files += 1
            yield f'{documents.compact(name)}:"{content}"'

    def _miss(self, what: str, key: str) -> None:
        """What would not open is still in its place only if it is newer."""
        is_newer = self.store.get(key) is not None
        self.unread.append(
            f"{what} ({'from a newer Fangkuai' if is_newer else 'damaged, and now set aside'})"
        )


def _plain_record(text: str) -> dict[str, Any]:
    data = documents.parse(text, "record")[1]
    decode(Record, data)
    return data
