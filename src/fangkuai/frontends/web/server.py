"""A server for one site, from memory. It has no way to reach a file."""

import gzip
import socket
import sys
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from socketserver import TCPServer
from typing import Any

from .site import Site

TYPES = {
    ".html": "text/html; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".ttf": "font/ttf",
    ".zip": "application/zip",
    ".mp3": "audio/mpeg",
    ".png": "image/png",
}
COMPRESSED_ALREADY = (".zip", ".mp3", ".png")


class Server(ThreadingHTTPServer):
    request_queue_size = 64
    allow_reuse_address = sys.platform != "win32"  # There it would let two servers share a port.

    def __init__(self, site: Site, host: str, port: int) -> None:
        self.site = site
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), Handler)

    def server_bind(self) -> None:
        """Skip the look-up of this machine's name, which can take seconds."""
        TCPServer.server_bind(self)
        self.server_port = self.socket.getsockname()[1]

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # That is only a tab that was closed.
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 60

    def do_GET(self) -> None:
        self.wfile.write(self._answer())

    def do_HEAD(self) -> None:
        self._answer()

    def log_message(self, format: str, *args: Any) -> None:
        """A player has no use for a line about each request."""

    def _answer(self) -> bytes:
        """Send the headers, and return the body."""
        name = self.path.partition("?")[0].removeprefix("/")
        name += "index.html" * (name.endswith("/") or not name)
        if (body := self.server.site.get(name)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return b""
        suffix = PurePosixPath(name).suffix
        self.send_response(HTTPStatus.OK)
        if suffix not in COMPRESSED_ALREADY and "gzip" in self.headers.get("Accept-Encoding", ""):
            body = _gzipped(body)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Type", TYPES[suffix])
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=31536000, immutable" if _is_lasting(name) else "no-cache")
        self.send_header("Vary", "Accept-Encoding")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        return body


def _is_lasting(name: str) -> bool:
    return PurePosixPath(name).parent.name.startswith(("pyodide-", "media-", "game-"))


@cache
def _gzipped(body: bytes) -> bytes:
    return gzip.compress(body, 4)
