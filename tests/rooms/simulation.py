"""The real hall and real clients, joined by a network whose time and troubles are made up."""

import random
from collections import deque

from fangkuai import Action, Game, Replay, Rules
from fangkuai.net.client import Client
from fangkuai.net.games import offer
from fangkuai.net.links import Link
from fangkuai.net.messages import COUNTDOWN, Wish
from fangkuai.server.hall import Hall

SERVER = "http://192.168.1.7:8420/"
MS, SECOND = 1_000, 1_000_000


class Route:
    """One player's way to the server. While it is cut, what was sent waits, as TCP makes it."""

    def __init__(self, world, lag_ms=0, jitter_ms=0):
        self.world, self.lag, self.jitter = world, lag_ms * MS, jitter_ms * MS
        self.address, self.cut_until, self.is_congested = f"10.0.0.{world.chance.randrange(10**6)}", 0, False

    def dial(self, url):
        self.world.wires.append(wire := Wire(self, url.rpartition("/")[2]))
        return wire

    def arrival(self):
        return self.world.now + self.lag + self.world.chance.randint(0, self.jitter)


class Wire:
    """A client's `Socket` at one end, and the server's `Peer` at the other."""

    def __init__(self, route, code):
        self.route, self.code, self.address, self.delay_ms = route, code, route.address, 2 * route.lag // MS
        self.up, self.down = deque([(route.arrival(), ...)]), deque()
        self.is_closed = self.is_dead = False

    @property
    def is_congested(self):
        return self.route.is_congested

    def send(self, text):
        self.up.append((self.route.arrival(), text))

    def post(self, text):
        self.down.append((self.route.arrival(), text))

    def close(self):
        self.send(None)

    def hang_up(self):
        self.post(None)

    def take(self):
        texts = list(self._arrived(self.down))
        self.is_closed |= None in texts or self.route.world.hall is None
        return [text for text in texts if text]

    def deliver(self, hall, now):
        for text in self._arrived(self.up):
            if text is ...:
                hall.connect(self, self.code, now)
            elif text is None:
                hall.drop(self, now)
                self.is_dead = True
            else:
                hall.hear(self, text, now)

    def _arrived(self, queue):
        now = self.route.world.now
        while queue and queue[0][0] <= now >= self.route.cut_until:
            yield queue.popleft()[1]


class World:
    def __init__(self, seed=0, step_ms=25):
        self.hall, self.now, self.step, self.chance = Hall(), 0, step_ms * MS, random.Random(seed)
        self.wires, self.clients, self.players = [], [], []
        """`players` are those of `player.py`, each with a whole app."""

    @property
    def room(self):
        (room,) = self.hall.rooms.values()
        return room

    def join(self, name="", lag_ms=0, jitter_ms=0, link=None, platform="program", **keywords):
        route = Route(self, lag_ms, jitter_ms)
        link = link or (self.clients[0].link if self.clients else Link(SERVER))
        self.clients.append(client := Client(route.dial, link, name, platform, **keywords))
        client.route = route
        self.until(lambda: client.is_in or client.failure)
        return client

    def start(self, rules=None, **changes):
        """Everyone gets ready, and the countdown passes."""
        host = self.clients[0]
        if rules or changes:
            host.choose(offer((rules or Rules.load("versus")).replace(**changes)))
            self.until(lambda: self.hall.rooms[host.link.code].game == host.game)
        for client in self.clients:
            client.send(Wish(ready=True))
        seated = [client for client in self.clients if not (client.failure or client.me.watching)]
        self.until(lambda: all(client.match and client.match.is_running for client in seated), COUNTDOWN * 2)

    def run(self, microseconds):
        until = self.now + microseconds
        while self.now < until:
            self.now += self.step
            if self.hall:
                for wire in self.wires:
                    wire.deliver(self.hall, self.now)
                self.wires = [wire for wire in self.wires if not wire.is_dead]
                self.hall.tick(self.now)
                while self.hall.think():
                    pass
            for client in self.clients:
                client.update(self.now)
            for player in self.players:
                player.wait(self.step / MS)

    def until(self, condition, most=120 * SECOND):
        end = self.now + most
        while not condition():
            assert self.now < end, "it never came to pass"
            self.run(self.step)


def tap(client, names):
    for name in names.split():
        client.match.own.tap(0, Action(name))


def give_up(client):
    tap(client, "cw hard_drop")
    client.match.own.apply(0, Game.resign)


def logs(games):
    return [Replay.of(game).dumps() for game in games]


QUICK = Rules.load("versus").replace(
    name="quick",
    title="Quick",
    width=4,
    height=8,
    shapes={"I": {"states": ["..../####/..../....", "..#./..#./..#./..#."], "color": "#3CD3F0"}},
    line_attack=(0, 2),
    combo_attack=(0,),
    perfect_attack=0,
    spawn_above=0,
    spawn_drop=False,
    clear_saves=False,
    lock_out="any",
    gravity_ms=(3_600_000,),
    rounds=1,
)
"""Each piece that is dropped as it comes clears a row, and attacks with two."""


def play_at_random(client, chance):
    if client.match and client.match.is_running:
        tap(client, chance.choices(["hard_drop", "cw", "left", "right"], [10, 3, 1, 1])[0])
