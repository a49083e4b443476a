"""A WebSocket on threads of its own, so that the window, the terminal and a command never wait for it."""

from collections.abc import Callable
from contextlib import suppress
from queue import Full, Queue, SimpleQueue
from threading import Thread

from websockets import WebSocketException
from websockets.sync.client import ClientConnection, connect

from ..net.messages import LARGEST_DOWN

OPENING_SECONDS, CLOSING_SECONDS = 5, 1
MOST_WAITING = 64


class ThreadSocket:
    """A `Socket` for a room's client. `wake` is called from another thread."""

    def __init__(self, url: str, wake: Callable[[], None]) -> None:
        self.is_closed = False
        self._wake = wake
        self._incoming = Queue[str](MOST_WAITING)
        self._outgoing = SimpleQueue[str | None]()
        Thread(target=self._read, args=(url,), daemon=True).start()

    def send(self, text: str) -> None:
        self._outgoing.put(text)

    def take(self) -> list[str]:
        return [self._incoming.get() for _ in range(self._incoming.qsize())]

    def close(self) -> None:
        self.is_closed = True
        self._outgoing.put(None)

    def _read(self, url: str) -> None:
        # No proxy: one that is set for the web cannot reach a friend's laptop.
        with (
            suppress(OSError, ValueError, WebSocketException),
            connect(
                url,
                proxy=None,
                compression=None,
                max_size=LARGEST_DOWN,
                open_timeout=OPENING_SECONDS,
                close_timeout=CLOSING_SECONDS,
            ) as connection,
        ):
            if not self.is_closed:
                # Not a daemon, so that a goodbye goes out before the program ends.
                Thread(target=self._write, args=(connection,), daemon=False).start()
                while True:  # Until the writer, or the other end, closes it.
                    self._pass_on(connection.recv(decode=True))
        if not self.is_closed:
            self.close()
            self._wake()

    def _pass_on(self, text: str) -> None:
        while not self.is_closed:
            with suppress(Full):
                self._incoming.put(text, timeout=CLOSING_SECONDS)
                self._wake()
                return

    def _write(self, connection: ClientConnection) -> None:
        with suppress(OSError, WebSocketException):
            for text in iter(self._outgoing.get, None):
                connection.send(text)
        connection.close()
