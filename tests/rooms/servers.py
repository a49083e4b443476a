"""A real server on loopback, on a thread."""

import asyncio
import socket
import threading
from contextlib import contextmanager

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
