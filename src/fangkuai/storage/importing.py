"""Merging an export into a store. It fills in what is missing or damaged, so doing it twice adds nothing."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import FangkuaiError
from ..formats import documents
from ..formats.documents import NewerError
from ..formats.stream import Stream
from ..match.recording import Recording
from ..steps import Job
from . import autosave
from .autosave import Autosave
from .export_file import ExportedFile, ExportedGame, ExportedSave, ExportedSettings, contents
from .history import DELETED, History, Record
from .merging import merge_files
from .own_files import OwnFiles
from .recovery import last_loss
from .session import Session, twin_id
from .settings import SETTINGS_KEY
from .store import Store, now

BATCH_SIZE = 2_000_000
"""The characters of replays that are written together."""
RECORD_SIZE = 1_000
CHECKING_SHARE = 0.3


@dataclass
class Imported:
    games: int = 0
    saves: int = 0
    files: int = 0
    known: int = 0
    """Games, unfinished games and files that were here already."""
    replays: int = 0
    """Those that a game here was lacking."""
    without_replay: int = 0
    """Games whose replay is neither sound in the file nor here."""
    damaged_saves: int = 0
    further: int = 0
    """Unfinished games here that the file had further on."""
    finished: int = 0
    """Unfinished games here that the file had to their end."""
    twins: int = 0
    """Games that went one way here and another way in the file, and are now here both ways."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The files whose names were taken, with their new ones."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Those of the file. Merging them is left to the app, which knows what they mean."""


def import_all(store: Store, files: OwnFiles, stream: Stream) -> Job[Imported]:
    """A file that is not a whole export adds nothing. Raises `FangkuaiError` too if the store fails."""
    for _item in contents(stream):
        yield stream.share_read * CHECKING_SHARE
    store.check()
    if store.read_failure:
        store.check()  # A damaged file has been replaced by now, and filling that in is the very job.
    return (yield from _Import(store, stream).run(files))


def lost_here(store: Store, stream: Stream) -> int:
    """How many things an export has that this store has lost. A file that is no export has none.

    Saves and settings also go in the ordinary way, so they count only if they may have gone with damage.
    """
    history = History(store)
    loss = last_loss(store) if store.scan("game/", 1) or store.scan("save/", 1) else now()
    count = 0
    try:
        for item in contents(stream):
            match item:
                case ExportedGame(record, replay) if here := _same_game(history, record):
                    count += bool(loss and replay and store.get(f"replay/{here.id}") is None)
                case ExportedGame(record):
                    count += store.get(DELETED + record.id) is None
                case ExportedSave(head) if head and head.saved_at <= loss:
                    count += not (history.has(head.facts.id) or store.get(f"save/{head.facts.id}"))
                case ExportedSettings(values) if loss:
                    count += bool(values) and store.get(SETTINGS_KEY) is None
    except NewerError:
        raise
    except FangkuaiError:
        pass
    return count


def until_saved(store: Store) -> Job[None]:
    while store.status == "saving":
        store.flush(0.005)
        yield None
    if store.status == "failed":
        raise FangkuaiError("saving failed, so not all of it was added; import it again when there is room")


class _Import:
    def __init__(self, store: Store, stream: Stream) -> None:
        self.store, self.stream, self.history = store, stream, History(store)
        self.summary = Imported()
        self._new: dict[str, tuple[Record, str | None]] = {}
        self._size = 0

    def run(self, files: OwnFiles) -> Job[Imported]:
        store, summary = self.store, self.summary
        saves, own_files = [], {}
        self.history.mend()
        for item in contents(self.stream):
            store.require_whole()
            match item:
                case ExportedGame(record, replay):
                    self._game(record, replay)
                case ExportedSave():
                    saves.append(item)
                case ExportedFile(name, content):
                    own_files[name] = content
                case ExportedSettings(values):
                    summary.settings = values
            if self._size > BATCH_SIZE:
                yield from self._write()
            yield CHECKING_SHARE + self.stream.share_read * (1 - CHECKING_SHARE)
        yield from self._write()
        summary.finished = autosave.settle(store)
        for save in saves:
            self._save(save)
            yield None
        added, summary.renamed = merge_files(files, own_files)
        summary.files, summary.known = added, summary.known + len(own_files) - added
        self.history.mend()
        yield from until_saved(store)
        return summary

    def _write(self) -> Job[None]:
        """The batch before has had time to land while this one was read."""
        yield from until_saved(self.store)
        if self._new:
            self.store.write(self.history.additions(self._new.values()))
        self._new, self._size = {}, 0

    def _game(self, record: Record, packed: str | None) -> None:
        summary = self.summary
        self._size += RECORD_SIZE + len(packed or "")
        packed = packed if packed and documents.is_intact(packed) else None
        here = _same_game(self.history, record)
        if here is None and self.history.has(record.id):
            if self.history.get(record.id) is None:  # A newer version's record is left alone.
                summary.known += 1
                return
            record = replace(record, id=twin_id(record.id, record.date))
            summary.twins += 1
        game_id = (here or record).id
        is_new = not here and game_id not in self._new
        stored = self.store.get(f"replay/{game_id}")
        fills_in = packed and packed != stored and not (stored and _opens(stored))
        summary.without_replay += not (packed or (stored and documents.is_intact(stored)))
        if is_new:
            self._new[game_id] = record, packed if fills_in else None
            summary.games += 1
        elif fills_in:
            self.store.write({f"replay/{game_id}": packed})
            summary.replays += 1
        else:
            summary.known += 1

    def _save(self, save: ExportedSave) -> None:
        store, summary, head = self.store, self.summary, save.head
        session = None
        with suppress(FangkuaiError):
            session = head and autosave.assemble(head, save.parts)
        if not (head and session):
            summary.damaged_saves += 1
            return
        ids = (head.facts.id, autosave.as_twin(head).id, head.facts.twin_of or head.facts.id)
        records = filter(None, map(self.history.get, ids))
        rivals = self._saves_of(head.mode)
        if any(autosave.ended_as(self.history, record, session) for record in records) or any(
            _is_as_far(other, session) for other in rivals
        ):
            summary.known += 1
            return
        if earlier := next((other for other in rivals if _is_as_far(session, other)), None):
            session.facts.id, session.facts.twin_of = earlier.facts.id, earlier.facts.twin_of
            summary.further += 1
        elif self.history.has(ids[0]) or store.get(f"save/{ids[0]}") is not None:
            session = session._replace(facts=autosave.as_twin(head))
            summary.twins += 1
        Autosave.take_in(store, session, head.saved_at)
        summary.saves += 1

    def _saves_of(self, mode: str) -> list[Session]:
        ids = [head.facts.id for head in autosave.saved_games(self.store) if head.mode == mode]
        return [opened[1] for game_id in ids if (opened := autosave.open_save(self.store, game_id))]


def _same_game(history: History, record: Record) -> Record | None:
    """A game that was finished in two places has two dates."""
    found = (history.get(game_id) for game_id in (record.id, twin_id(record.id, record.date)))
    return next((other for other in found if other and other.date == record.date), None)


def _is_as_far(session: Session, other: Session) -> bool:
    """Whether a session has every lock of another, and either more of them or as much time."""
    mine, theirs = session.match.recording(), other.match.recording()
    return mine.continues(theirs) and (session.match.time >= other.match.time or not theirs.continues(mine))


def _opens(packed: str) -> bool:
    """Or would open in a newer version."""
    try:
        Recording.loads(documents.unpack(packed))
    except FangkuaiError as error:
        return isinstance(error, NewerError)
    return True
