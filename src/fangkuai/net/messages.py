"""All that a client and a server say to each other, as JSON. `docs/rooms.md` describes it."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, get_args

from ..errors import FangkuaiError
from ..formats import documents
from ..formats.inputs import Seed
from ..match.attacks import Attack
from ..match.participants import MOST_PLAYERS, BotLevel, Handicap, Participant, Seat
from ..match.recording import Place
from ..modes import Rules
from ..schema import Between, Count, OneLine, Pattern, decode, encode

PROTOCOL = 1
MOST_MEMBERS = 32
LARGEST_UP, LARGEST_DOWN, LARGEST_FEED = 64 << 10, 256 << 10, 32 << 20
"""Characters in a message from a client, in one from a server, and in all that is said of one match."""
MOST_ROUNDS = 200
COUNTDOWN = 2_400_000
HEARTBEAT = 1_500_000
"""A server sends the roster at least this often."""
SILENCE = 30_000_000
"""For so long, one who is not heard keeps their seat."""
MOST_TRAIL = 60_000_000
"""How far a player's clock may fall behind in a round."""

Name = Annotated[str, Pattern(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{0,16}", "a name of up to 16 characters")]
Secret = Annotated[str, Pattern("[0-9a-f]{32}", "32 hexadecimal digits")]
Platform = Literal["window", "terminal", "browser", "phone", "program"]
Reason = Literal[
    "no_room", "full", "version", "busy", "crowded", "guessing", "flood", "broken", "removed", "moved",
    "idle", "closed",
    "bad_link", "no_server", "cannot_host", "unreached", "lost", "garbled",
]  # fmt: skip
"""Why a visit is over. Those in the last line are a client's own findings."""


class RoomError(FangkuaiError):
    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(detail or reason)
        self.reason, self.detail = reason, detail[:200]


# From a client


@dataclass(frozen=True)
class Hello:
    protocol: int
    token: Secret
    """Whoever shows it again is the same member."""
    visit: Secret
    """New for each start of the program, which tells a second tab from a link that has dropped."""
    name: Name = ""
    platform: Platform = "program"
    opens: bool = False
    watches: bool = False
    link: Annotated[str, Pattern("[!-~]{0,200}", "a link")] = ""
    """To get a QR code of."""
    match: Count = 0
    heard: Count = 0
    """How many messages of that match's feed the client has."""


@dataclass(frozen=True)
class Wish:
    """A member's changes to themselves."""

    name: Name | None = None
    ready: bool | None = None
    watching: bool | None = None


@dataclass(frozen=True)
class Leave:
    pass


# From the host


@dataclass(frozen=True)
class ChosenGame:
    """The server passes it on to everyone."""

    rules: Rules
    options: Annotated[dict[OneLine, OneLine], Between(0, 8)] = field(default_factory=dict)
    """The choices that made the rules, which only label them."""


@dataclass(frozen=True)
class AddBot:
    level: BotLevel


@dataclass(frozen=True)
class Adjust:
    member: Count
    bot: BotLevel | None = None
    handicap: Handicap | None = None
    watching: bool | None = None


@dataclass(frozen=True)
class Remove:
    member: Count


@dataclass(frozen=True)
class StopMatch:
    pass


# From a server


@dataclass
class Member:
    number: Count
    name: Name = ""
    platform: Platform = "program"
    bot: BotLevel | None = None
    watching: bool = False
    ready: bool = False
    away: bool = False
    wins: Count = 0
    handicap: Handicap = 0
    delay_ms: Count | None = None

    @property
    def participant(self) -> Participant:
        return Participant(self.name, self.bot, self.handicap, self.number)


@dataclass(frozen=True)
class Roster:
    members: Annotated[tuple[Member, ...], Between(0, MOST_MEMBERS)]
    host: Count

    @property
    def players(self) -> list[Member]:
        return [member for member in self.members if not member.watching]

    @property
    def awaited(self) -> list[Member]:
        """Those who must be ready before a match starts, and are not."""
        needed = (member for member in self.members if not member.watching or member.number == self.host)
        return [member for member in needed if member.away or not member.ready]

    def member(self, number: int | None) -> Member | None:
        return next((member for member in self.members if member.number == number), None)


@dataclass(frozen=True)
class Welcome:
    """It comes once the client has heard all that it missed."""

    member: Count
    qr: Annotated[tuple[Annotated[str, Pattern("[01]{21,57}", "a row of a QR code")], ...], Between(0, 57)]
    flying: tuple[Attack, ...] = ()
    """At that member, in the round that is on."""
    elapsed: int = 0
    """Since that round's countdown ended."""
    has_other_rooms: bool = True
    """Whether the server would open more."""


@dataclass(frozen=True)
class Refusal:
    reason: Reason
    detail: OneLine = ""


# The feed of a match, with `Attack`. Everyone gets all of it, in one order.


@dataclass(frozen=True)
class MatchBegan:
    number: Count
    game: ChosenGame
    seed: Seed
    players: Annotated[tuple[Participant, ...], Between(2, MOST_PLAYERS)]

    @property
    def members(self) -> list[int]:
        """The number of each seat's."""
        return [who.number for who in self.players]

    def seat_of(self, member: int) -> int | None:
        return self.members.index(member) if member in self.members else None


@dataclass(frozen=True)
class RoundBegan:
    pass


@dataclass(frozen=True)
class Batch:
    """More of a player's log. A client sends its own, and knows it for accepted when it comes back."""

    round: Count
    seat: Seat
    number: Count
    time: Count
    """Up to which the game has been played."""
    inputs: Any
    imposed: bool = False
    """Whether the server made it, for a player who has gone."""


@dataclass(frozen=True)
class RoundEnded:
    places: Annotated[tuple[Place, ...], Between(2, MOST_PLAYERS)]


@dataclass(frozen=True)
class MatchEnded:
    pass


FromHost = ChosenGame | AddBot | Adjust | Remove | StopMatch
FromClient = Hello | Wish | Leave | Batch | FromHost
InFeed = MatchBegan | RoundBegan | Batch | Attack | RoundEnded | MatchEnded
FromServer = Roster | ChosenGame | Welcome | Refusal | InFeed
_FROM_CLIENT, _FROM_SERVER = ({kind.__name__: kind for kind in get_args(u)} for u in (FromClient, FromServer))


def write(message: FromClient | FromServer) -> str:
    # A batch is plain data already, and `encode` is slow.
    data = vars(message) if type(message) is Batch else encode(message)
    return documents.compact({"type": type(message).__name__, **data})


def bundle(texts: list[str]) -> str:
    """A server sends its messages in lists."""
    return f"[{','.join(texts)}]"


def from_client(text: str) -> FromClient:
    """Raises `FangkuaiError` for anything else, as `from_server` does."""
    with documents.parsing():
        data = documents.from_json(text)
        if isinstance(data, dict) and data.get("type") == "Hello" and data.get("protocol") != PROTOCOL:
            raise RoomError("version")
        message: FromClient = _read(data, _FROM_CLIENT)
        return message


def from_server(text: str) -> list[FromServer]:
    with documents.parsing():
        return [_read(data, _FROM_SERVER) for data in decode(tuple[Any, ...], documents.from_json(text))]


def _read(data: object, kinds: dict[str, Any]) -> Any:
    if not (isinstance(data, dict) and (kind := kinds.get(str(data.pop("type", ""))))):
        raise FangkuaiError("a message has no known type")
    return decode(kind, data)
