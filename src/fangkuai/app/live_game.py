"""A session while it is played: kept saved, and in the end recorded, discarded or taken over."""

from ..storage.autosave import Autosave
from ..storage.history import Record
from ..storage.session import Session
from .context import Context

SHORT_GAME = 20_000_000
"""Up to this long, one press of Retry starts a fresh game again."""
SAVING_SECONDS = 0.25
"""How long a page waits for the disk before it shows, and says that it is still saving."""


class LiveGame:
    def __init__(self, context: Context, session: Session, continued: Autosave | None = None) -> None:
        self._context, self.session = context, session
        self.is_over = False
        self.record: Record | None = None
        """Once it is over, if anything was placed."""
        self._has_placed = continued is not None and bool(session.game.future)
        self._autosave = (continued or Autosave(context.store, session)) if session.people else None
        self._was_continued = continued is not None

    @property
    def is_shared(self) -> bool:
        return len(self.session.people) > 1

    @property
    def is_precious(self) -> bool:
        """Whether it takes more than one press to throw the game away."""
        is_long = self.session.match.time >= SHORT_GAME and bool(self.session.people)
        return is_long or self._was_continued or self.is_shared

    @property
    def has_moved(self) -> bool:
        """Whether another copy of the program has continued, finished or discarded it."""
        return self._autosave is not None and self._autosave.has_moved

    @property
    def is_kept(self) -> bool:
        """Whether there is a save of it, or will be once the store has caught up."""
        return self._autosave is not None and bool(self.session.match.time or self.has_placed)

    @property
    def has_placed(self) -> bool:
        """Whether a player at this screen ever has, even if it was undone since."""
        seats, rounds = self.session.people or [self.session.facts.seat], self.session.match.rounds
        self._has_placed = self._has_placed or any(each.games[n].pieces for each in rounds for n in seats)
        return self._has_placed

    def save(self) -> None:
        if self._autosave and self.is_kept:
            self._autosave.save()

    def put_down(self) -> None:
        """Save it for what may be the last time."""
        if self._autosave and self.is_kept:
            self._autosave.save_whole()

    def wait_for_disk(self) -> None:
        self._context.store.flush(SAVING_SECONDS)

    def finish(self) -> None:
        """Keep it as a finished game, as it stands."""
        self.is_over = True
        if not self.has_placed:
            self.discard()
            return
        self.record = Record.of(self.session, self._context.settings.name)
        (self._autosave or Autosave(self._context.store, self.session)).finish(self.record)
        self.let_go()

    def discard(self) -> None:
        if self._autosave:
            self._autosave.discard()
        self.let_go()

    def let_go(self) -> None:
        """Write no more of it."""
        self._autosave = None
