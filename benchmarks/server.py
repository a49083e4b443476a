"""The server on loopback, in a process of its own: 500 players, beside a bare relay on the same library.

Players are in rooms of eight. Each places two O pieces a second on the usual board, with presses and
releases, and attacks every 2.5 s. They all run in this process, whose delays are part of an attack's.
"""

import asyncio
import json
import random
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from itertools import count
from statistics import median, quantiles

import psutil
from report import Row, show
from websockets import ConnectionClosed
from websockets.asyncio.client import connect

from fangkuai import Action, Game, Rules
from fangkuai.game import setup_for
from fangkuai.match.attacks import Attack
from fangkuai.net import messages
from fangkuai.net.client import fresh_secret
from fangkuai.net.games import for_room, offer
from fangkuai.net.links import fresh_code
from fangkuai.net.messages import COUNTDOWN, Hello, Leave, Wish
from fangkuai.net.own_match import BATCH_TIME, OwnMatch, before_the_first

ROOMS, SEATS, SECONDS, FRAME_HEADER = 63, 8, 30, 8
VERSUS = Rules.load("versus")
GAME = offer(VERSUS.replace(shapes={"O": VERSUS.shapes["O"]}, perfect_attack=0))
RULES = for_room(GAME.rules)
LISTEN = """
import asyncio, socket
listener = socket.create_server(("127.0.0.1", 0), backlog=1000)
print(listener.getsockname()[1], flush=True)
"""
OURS = """
from fangkuai.server.hall import Hall
from fangkuai.server.serving import Server
asyncio.run(Server(listener, Hall(), {}).run())
"""
RELAY = """
from websockets.asyncio.server import broadcast, serve
rooms = {}
async def relay(connection):
    room = rooms.setdefault(connection.request.path, [])
    room.append(connection)
    async for text in connection:
        broadcast([other for other in room if other is not connection][:%d], text)
async def main():
    async with serve(relay, sock=listener, compression=None):
        await asyncio.Future()
asyncio.run(main())
"""
_addresses = count()


@contextmanager
def server(program: str):
    with psutil.Popen([sys.executable, "-c", LISTEN + program], stdout=subprocess.PIPE) as process:
        try:
            yield process, int(process.stdout.readline())
        finally:
            process.kill()


async def dial(port: int, code: str):
    address = {"X-Real-IP": "10.{}.{}.{}".format(*next(_addresses).to_bytes(3))}
    url = f"ws://127.0.0.1:{port}/rooms/{code}"
    return await connect(url, additional_headers=address, proxy=None, compression=None, ping_interval=None)


async def seated(port: int, seats: int) -> list:
    """The sockets of a new room, with all but the host ready."""
    code, sockets = fresh_code(), []
    for seat in range(seats):
        sockets.append(socket := await dial(port, code))
        await socket.send(messages.write(Hello(1, fresh_secret(), fresh_secret(), opens=not seat)))
        await socket.recv()
        await socket.send(messages.write(Wish(ready=True) if seat else GAME))
    return sockets


class Player:
    """A client that draws nothing, and so reads only its own part of the feed."""

    def __init__(self, socket, seat: int, sent_at: dict, delays: list) -> None:
        self.socket, self.seat, self.sent_at, self.delays = socket, seat, sent_at, delays
        self.said: list[str] = []

    async def play(self, pause: float) -> None:
        while '"MatchBegan"' not in (text := await self.socket.recv()):
            pass
        seed = int(str(next(each["seed"] for each in json.loads(text) if "seed" in each)), 0)
        self.own = own = OwnMatch(Game.begin(RULES, setup_for(RULES, seed)), before_the_first(0, self.seat))
        listening, began = asyncio.create_task(self._listen()), time.perf_counter() + COUNTDOWN / 1e6 + pause
        for step in range(1, SECONDS * 4 + 1):
            await asyncio.sleep(began + step / 4 - time.perf_counter())
            own.advance_round(BATCH_TIME)
            if step > 2 * self.seat:
                shift = own.game.pieces % 5 * 2 - 4
                keys = [Action.LEFT if shift < 0 else Action.RIGHT] * abs(shift)
                for action in keys if step % 2 else [Action.HARD_DROP]:
                    own.press(0, action), own.release(0, action)
            if batch := own.next_batch():
                self.said.append(messages.write(batch))
                self.sent_at[self.seat, batch.time] = time.perf_counter()
                await self.socket.send(self.said[-1])
        assert not (own.over or listening.done()), "a player went out"
        listening.cancel()

    async def _listen(self) -> None:
        echo, target = f'"seat":{self.seat},', f'"target":{self.seat},'
        async for text in self.socket:
            if target not in text:
                for _ in range(text.count(echo)):
                    self.own.confirm()
                continue
            for message in messages.from_server(text):
                if type(message) is Attack and message.target == self.seat:
                    self.delays.append(time.perf_counter() - self.sent_at[message.sender, message.time])
                    self.own.hear(message)
                elif getattr(message, "seat", None) == self.seat:
                    self.own.confirm()


async def cpu_share(process: psutil.Process, work, skip: float) -> float:
    """Of a core, over the middle of some work."""
    task = asyncio.ensure_future(work)
    await asyncio.sleep(skip)
    before, began = sum(process.cpu_times()[:2]), time.perf_counter()
    await asyncio.sleep(SECONDS - 10)
    share = (sum(process.cpu_times()[:2]) - before) / (time.perf_counter() - began)
    await task
    return share


async def load(process: psutil.Process, port: int) -> tuple[list[Player], list[float], float]:
    rooms, delays, players, chance = (
        [await seated(port, SEATS) for _ in range(ROOMS)],
        [],
        [],
        random.Random(1),
    )
    for sockets in rooms:
        sent_at: dict = {}
        players += [Player(socket, seat, sent_at, delays) for seat, socket in enumerate(sockets)]

    async def start() -> None:
        for sockets in rooms:
            await sockets[0].send(messages.write(Wish(ready=True)))
            await asyncio.sleep(2.5 / ROOMS)

    playing = asyncio.gather(start(), *(player.play(chance.random() / 4) for player in players))
    return players, delays, await cpu_share(process, playing, skip=10)


async def relayed(process: psutil.Process, port: int, players: list[Player]) -> float:
    """The same messages at the same pace."""
    codes, chance = defaultdict(fresh_code), random.Random(1)

    async def repeat(socket, said: list[str], began: float) -> None:
        socket.transport.set_protocol(Deaf())
        for step, text in enumerate(said):
            await asyncio.sleep(began + step / 4 - time.perf_counter())
            await socket.send(text)

    sockets = [await dial(port, codes[number // SEATS]) for number in range(len(players))]
    now = time.perf_counter()
    playing = (repeat(s, p.said, now + chance.random()) for s, p in zip(sockets, players, strict=True))
    return await cpu_share(process, asyncio.gather(*playing), skip=5)


class Deaf(asyncio.Protocol):
    """It throws away what comes, so that this process keeps up with a relay's many messages."""


async def megabytes_after_rooms(process: psutil.Process, port: int, rooms: int) -> float:
    for _ in range(rooms):
        sockets = await seated(port, 2)
        await sockets[0].send(messages.write(Wish(ready=True)))
        for socket in sockets:
            while '"MatchBegan"' not in await socket.recv():
                pass
        for socket in sockets:
            await socket.send(messages.write(Leave()))
            with suppress(ConnectionClosed):
                async for _text in socket:
                    pass
    await asyncio.sleep(2)
    return process.memory_info().rss / 2**20


async def main() -> int:
    with server(OURS) as running:
        players, delays, ours = await load(*running)
        memory = running[0].memory_info().rss / 2**20
    rate, relays = sum(len(player.said) for player in players) / SECONDS, []
    for receivers in (SEATS - 1, 1):
        with server(RELAY % receivers) as running:
            relays.append(rate / await relayed(*running, players))
    with server(OURS) as running:
        warm, later = [await megabytes_after_rooms(*running, rooms) for rooms in (200, 1_000)]
    up = max(sum(len(text) + FRAME_HEADER for text in player.said) for player in players) / SECONDS
    return show(
        [
            Row(f"{len(players)} players: % of a core", ours * 100, 100, at_most=True),
            Row("  memory, MB", memory),
            Row(f"  ms from sender to target, median of {len(delays):,} attacks", median(delays) * 1e3),
            Row("  99th percentile", quantiles(delays, n=100)[98] * 1e3, 50, at_most=True),
            Row("Messages for a second of CPU", rate / ours, 0.5, "a relay to the room", relays[0]),
            Row("  the same", rate / ours, None, "a relay to one other", relays[1]),
            Row("Bytes a second up from a player", up, 2_000, at_most=True),
            Row("MB more after 1,000 rooms with a match", later - warm, 2, at_most=True),
        ]
    )


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
