"""All the rooms of one server, and the limits on those who connect."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..engine.timed import SECOND
from ..errors import FangkuaiError
from ..net import messages
from ..net.messages import LARGEST_UP, Batch, ChosenGame, Hello, RoomError
from .occupant import Occupant, Peer, refuse
from .room import Room

MOST_ROOMS, MOST_BOTS = 2_000, 64
SOCKETS_AN_ADDRESS, ROOMS_AN_ADDRESS = 100, 20
HELLO_TIME = 10 * SECOND
COSTS, USUAL_COST = {Batch: 200, ChosenGame: 20_000}, 1_000
"""In bytes: what a message counts for beyond its length."""


class Allowance:
    """So much a second, of which only so much can be saved up."""

    def __init__(self, rate: float, most: float, now: int) -> None:
        self._rate, self._most, self._left, self._at = rate, most, most, now

    def left(self, now: int) -> float:
        self._left, self._at = min(self._most, self._left + (now - self._at) * self._rate / SECOND), now
        return self._left

    def spend(self, amount: float, now: int) -> bool:
        """Returns whether there was that much."""
        self._left = self.left(now) - amount
        return self._left >= 0

    def is_whole(self, now: int) -> bool:
        return self.left(now) == self._most


@dataclass
class Caller:
    code: str
    since: int
    allowance: Allowance
    room: Room | None = None
    occupant: Occupant | None = None


@contextmanager
def _contained(room: Room) -> Iterator[None]:
    """A fault of ours closes one room, and not the server."""
    try:
        yield
    except Exception:
        traceback.print_exc()
        room.close(RoomError("closed"))


class Hall:
    """Time is given to it, in microseconds."""

    def __init__(self, most_rooms: int = MOST_ROOMS) -> None:
        self.rooms: dict[str, Room] = {}
        self._most_rooms = most_rooms
        self._callers: dict[Peer, Caller] = {}
        self._openers: dict[str, str] = {}
        """The address that opened each room."""
        self._tries: dict[str, Allowance] = {}
        self._hellos: dict[str, Allowance] = {}

    def connect(self, peer: Peer, code: str, now: int) -> None:
        if sum(other.address == peer.address for other in self._callers) >= SOCKETS_AN_ADDRESS:
            refuse(peer, RoomError("crowded"))
        else:
            self._callers[peer] = Caller(code, now, Allowance(100_000, 500_000, now))

    def hear(self, peer: Peer, text: str | bytes, now: int) -> None:
        caller = self._callers.get(peer)
        if caller is None or (caller.occupant and caller.occupant.peer is not peer):
            return
        try:
            if not isinstance(text, str) or len(text) > LARGEST_UP:
                raise FangkuaiError(f"a message must be text of up to {LARGEST_UP >> 10} KB")
            message = messages.from_client(text)
            if not caller.allowance.spend(len(text) + COSTS.get(type(message), USUAL_COST), now):
                raise RoomError("flood")
            if caller.room and caller.occupant:
                caller.room.hear(caller.occupant, message, now)
            elif isinstance(message, Hello):
                room = self._room_for(peer.address, caller.code, message, now)
                caller.room, caller.occupant = room, room.join(peer, message, now)
            else:
                raise FangkuaiError("the first message must be Hello")
        except FangkuaiError as error:
            self.put_out(
                peer, error if isinstance(error, RoomError) else RoomError("broken", str(error)), now
            )

    def put_out(self, peer: Peer, error: RoomError, now: int) -> None:
        if place := self._forget(peer):
            place[0].put_out(place[1], error, now)
        else:
            refuse(peer, error)

    def drop(self, peer: Peer, now: int) -> None:
        if place := self._forget(peer):
            place[0].drop(place[1], now)

    def _forget(self, peer: Peer) -> tuple[Room, Occupant] | None:
        """Returns its place in a room, unless a later socket has taken that over."""
        caller = self._callers.pop(peer, None)
        if caller and caller.room and caller.occupant and caller.occupant.peer is peer:
            return caller.room, caller.occupant
        return None

    def tick(self, now: int) -> None:
        for code, room in list(self.rooms.items()):
            if room.is_closed:
                del self.rooms[code], self._openers[code]
            else:
                with _contained(room):
                    room.tick(now)
        for peer in [
            p for p, caller in self._callers.items() if not caller.room and now > caller.since + HELLO_TIME
        ]:
            self.put_out(peer, RoomError("broken", "no Hello came"), now)
        for by_address in (self._tries, self._hellos):
            for address in [address for address, allowance in by_address.items() if allowance.is_whole(now)]:
                del by_address[address]

    def think(self) -> bool:
        """Give each bot a slice of its work. Returns whether any had some."""
        had_work = False
        for room in self.rooms.values():
            if room.contest and room.contest.has_bots:
                with _contained(room):
                    had_work |= room.contest.think()
        return had_work

    def close(self) -> None:
        for room in self.rooms.values():
            room.close(RoomError("closed"))

    def _room_for(self, address: str, code: str, hello: Hello, now: int) -> Room:
        tries = self._tries.setdefault(address, Allowance(1 / 3, 20, now))
        room = self.rooms.get(code)
        room = None if room and room.is_closed else room
        is_member = room and any(occupant.token == hello.token for occupant in room.occupants)
        if not self._hellos.setdefault(address, Allowance(5, 200, now)).spend(1, now):
            raise RoomError("flood")
        if tries.left(now) < 1 and not is_member:
            raise RoomError("guessing")
        if room and (is_member or not hello.opens):
            return room
        tries.spend(1, now)  # Opening a room also tells whether its code was in use.
        if room or not hello.opens:
            raise RoomError("busy" if room else "no_room")
        if len(self.rooms) >= self._most_rooms:
            raise RoomError("busy")
        if list(self._openers.values()).count(address) >= ROOMS_AN_ADDRESS:
            raise RoomError("crowded")
        self.rooms[code], self._openers[code] = (
            Room(now, self._has_bot_to_spare, self._most_rooms == 1),
            address,
        )
        return self.rooms[code]

    def _has_bot_to_spare(self) -> bool:
        return (
            sum(member.bot is not None for room in self.rooms.values() for member in room.members) < MOST_BOTS
        )
