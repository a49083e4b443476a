"""The hall and the site on a listening socket."""

import asyncio
import socket
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from http import HTTPStatus
from ipaddress import ip_address, ip_network

from websockets import ConnectionClosed, Request, Response
from websockets.asyncio.server import ServerConnection, broadcast, serve

from ..net.links import CODE
from ..net.messages import LARGEST_UP
from . import files
from .hall import Hall

TICK_SECONDS, THINKING_SECONDS = 0.04, 0.002
PING_SECONDS, PONG_SECONDS, PARTING_SECONDS = 3, 10, 1
REQUEST_SECONDS, DOWNLOAD_SECONDS = 10, 600
CONNECTIONS_AN_ADDRESS = 300
CONGESTION = 64 << 10
"""Bytes that wait to be sent."""


def now() -> int:
    """It goes on while a laptop sleeps, or the guests' clocks would seem to have run fast."""
    if sys.platform == "win32":
        return time.monotonic_ns() // 1000
    return time.clock_gettime_ns(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)) // 1000


class Connection(ServerConnection):
    """A `Peer` of the hall, once it has become a WebSocket."""

    @cached_property
    def source(self) -> str:
        return str((self.remote_address or ["0.0.0.0"])[0])

    @cached_property
    def address(self) -> str:
        """Whom it counts against. A proxy on this machine says who that is. An IPv6 home has a whole /64."""
        named = self.request.headers.get_all("X-Real-IP") if self.request else []
        address = named[-1] if named and ip_address(self.source).is_loopback else self.source
        with suppress(ValueError):
            return str(ip_network((address, 64), strict=False)) if ":" in address else address
        return self.source

    @property
    def delay_ms(self) -> int | None:
        return round(self.latency * 1000) if self.latency else None

    @property
    def is_congested(self) -> bool:
        return self.transport.get_write_buffer_size() > CONGESTION

    def post(self, text: str) -> None:
        broadcast([self], text)  # Unlike `send`, it does not wait for a slow reader.

    def hang_up(self) -> None:
        self._closing = self.loop.create_task(self.close())
        self.loop.call_later(PARTING_SECONDS, self.transport.abort)


class Server:
    def __init__(self, listener: socket.socket, hall: Hall, site: Mapping[str, bytes]) -> None:
        self.listener, self.hall = listener, hall
        self.site = site
        """It may be replaced at any time, from any thread."""
        self.is_stopping = False
        """Setting it, from any thread, ends `run`."""
        self._connections: set[Connection] = set()

    async def run(self) -> None:
        server = self

        class Counted(Connection):
            def connection_made(self, transport: asyncio.BaseTransport) -> None:
                super().connection_made(transport)
                server._admit(self)

        async with serve(
            self._converse,  # type: ignore[arg-type]
            sock=self.listener,
            create_connection=Counted,
            process_request=self._answer,
            compression=None,
            server_header=None,
            max_size=4 * LARGEST_UP,  # Up to here, the hall says what is wrong.
            ping_interval=PING_SECONDS,
            ping_timeout=PONG_SECONDS,
            open_timeout=DOWNLOAD_SECONDS,  # To the library, a file is a long answer to a handshake.
            close_timeout=DOWNLOAD_SECONDS,
        ):
            try:
                await self._keep_time()
            finally:
                await self._part()

    async def _keep_time(self) -> None:
        """Bots think between the ticks, in slices so short that no message waits for them."""
        while not self.is_stopping:
            self.hall.tick(now())
            next_tick, is_thinking = time.monotonic() + TICK_SECONDS, True
            while is_thinking and (started := time.monotonic()) < next_tick:
                while (is_thinking := self.hall.think()) and time.monotonic() < started + THINKING_SECONDS:
                    pass
                await asyncio.sleep(0)
            await asyncio.sleep(next_tick - time.monotonic())

    async def _part(self) -> None:
        self.hall.close()
        if leaving := [each.connection_lost_waiter for each in self._connections if each.request]:
            await asyncio.wait(leaving, timeout=PARTING_SECONDS)
        for connection in list(self._connections):
            connection.transport.abort()

    def _admit(self, connection: Connection) -> None:
        def forget(_lost: object) -> None:
            self._connections.discard(connection)
            impatience.cancel()

        def give_up() -> None:
            if connection.request is None:
                connection.transport.abort()

        self._connections.add(connection)
        impatience = connection.loop.call_later(REQUEST_SECONDS, give_up)
        connection.connection_lost_waiter.add_done_callback(forget)
        is_proxy = ip_address(connection.source).is_loopback
        if (
            not is_proxy
            and sum(c.source == connection.source for c in self._connections) > CONNECTIONS_AN_ADDRESS
        ):
            connection.transport.abort()

    async def _answer(self, _connection: ServerConnection, request: Request) -> Response | None:
        if not request.path.startswith("/rooms/"):
            # Compressing the runtime takes half a second, for which no room may wait.
            return await asyncio.to_thread(files.answer, self.site, request)
        return (
            None
            if CODE.fullmatch(request.path.removeprefix("/rooms/"))
            else files.plain(HTTPStatus.NOT_FOUND)
        )

    async def _converse(self, connection: Connection) -> None:
        assert connection.request
        connection.close_timeout = PARTING_SECONDS
        self.hall.connect(connection, connection.request.path.removeprefix("/rooms/"), now())
        try:
            with suppress(ConnectionClosed):
                await connection.ping()
                async for text in connection:
                    self.hall.hear(connection, text, now())
        finally:
            self.hall.drop(connection, now())
