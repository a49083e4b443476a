"""A real server on loopback, on a thread, and real clients of it."""

import asyncio
import socket
import threading
import time
from contextlib import contextmanager

from windows import until

from fangkuai.frontends.sockets import ThreadSocket
from fangkuai.net.client import Client
from fangkuai.server.hall import Hall
from fangkuai.server.serving import Server


@contextmanager
def serving(files=None):
    server = Server(socket.create_server(("127.0.0.1", 0)), Hall(), files or {})
    server.port = server.listener.getsockname()[1]
    server.url = f"http://127.0.0.1:{server.port}/"
    thread = threading.Thread(target=asyncio.run, args=(server.run(),), daemon=True)
    thread.start()
    try:
        yield server
    finally:
        server.is_stopping = True
        thread.join(10)


def admitted(link, **keywords):
    client = Client(lambda url: ThreadSocket(url, lambda: None), link, "", "program", **keywords)
    keep_up(client, lambda: client.is_in)
    return client


def keep_up(client, condition):
    return until(lambda: client.update(time.monotonic_ns() // 1000) or condition())
