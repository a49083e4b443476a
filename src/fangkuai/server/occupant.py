"""A person in a room, and how much of it they have been told."""

from dataclasses import dataclass, field
from typing import Protocol

from ..net.messages import Member


class Peer(Protocol):
    """A connection, as a room needs it."""

    @property
    def address(self) -> str: ...

    @property
    def delay_ms(self) -> int | None: ...

    @property
    def is_congested(self) -> bool:
        """Whether so much is still on its way that nothing more should be sent for now."""

    def post(self, text: str) -> None:
        """It never blocks."""

    def hang_up(self) -> None:
        """What was posted still goes out, if it can."""


@dataclass(eq=False)
class Occupant:
    member: Member
    token: str
    visit: str = ""
    peer: Peer | None = None
    dropped_at: int = 0
    heard: int = 0
    """How many messages of the feed they have been sent."""
    told: dict[str, str] = field(default_factory=dict)
    """The last roster and game that they were sent."""
    qr: tuple[str, ...] | None = None
    """For their welcome, while that is still to be sent."""
