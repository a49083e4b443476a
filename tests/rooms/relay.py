"""Matches through a TCP relay that lags and cuts. `python tests/rooms/relay.py 200` is the long run."""

import asyncio
import random
import sys
import time
from contextlib import suppress
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
from rooms.servers import serving
from rooms.simulation import QUICK, logs, play_at_random

from fangkuai.frontends.sockets import ThreadSocket
from fangkuai.match.verify import verify
from fangkuai.net.client import Client
from fangkuai.net.games import offer
from fangkuai.net.links import Link
from fangkuai.net.messages import Wish

AT_ONCE, PATIENCE = 30, 240


class Relay:
    """One player's. Each way takes 100 to 150 ms. A cut holds all bytes, and may break connections."""

    def __init__(self, port, chance):
        self.port, self.chance, self.cut_until, self.writers = port, chance, 0, []

    async def carry(self, reader, writer):
        # The server counts each relay as an address of its own.
        header = f"\r\nX-Real-IP: 10.0.0.{self.chance.randrange(10**9)}\r\n".encode()
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.port)
        self.writers += writer, far_writer
        with suppress(OSError, asyncio.CancelledError):
            far_writer.write((await reader.readline()).replace(b"\r\n", header))
            await asyncio.gather(self._pass(reader, far_writer), self._pass(far_reader, writer))

    def cut(self, seconds):
        self.cut_until = time.monotonic() + seconds
        for writer in self.writers * self.chance.randrange(2):
            writer.close()

    async def _pass(self, reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while (item := await queue.get())[1]:
                while (left := max(item[0], self.cut_until) - time.monotonic()) > 0:
                    await asyncio.sleep(left)
                if not writer.is_closing():
                    writer.write(item[1])
            writer.close()

        delivering, data = asyncio.create_task(deliver()), True
        while data:
            data = await reader.read(65_536)
            queue.put_nowait((time.monotonic() + self.chance.uniform(0.1, 0.15), data))
        await delivering


async def play(server, seed, longest_cut):
    """Returns how many cuts it had."""
    chance, clients, relays, end = random.Random(seed), [], [], time.monotonic() + PATIENCE

    async def until(condition):
        while not condition():
            assert time.monotonic() < end and not [client.failure for client in clients if client.failure], (
                seed
            )
            await asyncio.sleep(0.1)
            for client in clients:
                client.update(time.monotonic_ns() // 1000)

    for _ in range(chance.choice([2, 2, 3])):
        relays.append(relay := Relay(server.port, chance))
        port = (await asyncio.start_server(relay.carry, "127.0.0.1", 0)).sockets[0].getsockname()[1]
        link = Link(f"http://127.0.0.1:{port}/", clients[0].link.code if clients else "")
        clients.append(Client(lambda url: ThreadSocket(url, lambda: None), link, "", "program"))
        await until(lambda: clients[-1].is_in)
    clients[0].choose(offer(QUICK))
    await until(lambda: clients[-1].game == clients[0].game)
    for client in clients:
        client.send(Wish(ready=True))
    await until(lambda: all(client.match and client.match.is_running for client in clients))

    def is_over():
        for client in clients:
            if chance.random() < 0.4:
                play_at_random(client, chance)
        if relays and chance.random() < 0.05:
            relays.pop().cut(chance.uniform(0, longest_cut))
        return all(client.match.is_over for client in clients)

    await until(is_over)
    referee = server.hall.rooms[clients[0].link.code].contest.referee
    for client in clients:
        assert logs(verify(client.match.outcome().recording).games) == logs(referee.games), seed
        client.leave()
    assert not any(name == "resign" for game in referee.games for _, name, _ in game.log), seed
    return len(clients) - len(relays)


def run(matches, longest_cut):
    async def all_of_them(server):
        places = asyncio.Semaphore(AT_ONCE)

        async def in_turn(seed):
            async with places:
                return await play(server, seed, longest_cut)

        return sum(await asyncio.gather(*map(in_turn, range(matches))))

    with serving() as server:
        return asyncio.run(all_of_them(server))


if __name__ == "__main__":
    print(f"{sys.argv[1]} matches with {run(int(sys.argv[1]), 20)} cuts ended with the server's replays.")
