"""Answers to requests for the site, from memory. There is no way from here to a file."""

import gzip
import re
from collections.abc import Mapping
from functools import cache
from http import HTTPStatus
from pathlib import PurePosixPath

from websockets import Headers, Request, Response

from ..net.links import CODE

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


def answer(site: Mapping[str, bytes], request: Request) -> Response:
    """A room's link leads to the page, which reads the code from it."""
    name = request.path.partition("?")[0].removeprefix("/")
    name = "index.html" if not name or CODE.fullmatch(name.upper()) else re.sub("/$", "/index.html", name)
    if request.method not in ("GET", "HEAD"):
        return plain(HTTPStatus.METHOD_NOT_ALLOWED)
    if (body := site.get(name)) is None:
        return plain(HTTPStatus.NOT_FOUND)
    suffix = PurePosixPath(name).suffix
    headers = {
        "Content-Type": TYPES[suffix],
        "Cache-Control": "max-age=31536000, immutable" if _is_lasting(name) else "no-cache",
        "Vary": "Accept-Encoding",
    }
    if suffix not in COMPRESSED_ALREADY and "gzip" in "".join(request.headers.get_all("Accept-Encoding")):
        body, headers["Content-Encoding"] = _gzipped(body), "gzip"
    response = _response(HTTPStatus.OK, headers, body)
    response.body = body if request.method == "GET" else b""
    return response


def plain(status: HTTPStatus) -> Response:
    return _response(status, {"Content-Type": TYPES[".txt"]}, status.phrase.encode())


def _response(status: HTTPStatus, headers: dict[str, str], body: bytes) -> Response:
    always = {"Content-Length": str(len(body)), "Connection": "close", "X-Content-Type-Options": "nosniff"}
    return Response(status, status.phrase, Headers(headers | always), body)


def _is_lasting(name: str) -> bool:
    return PurePosixPath(name).parent.name.startswith(("pyodide-", "media-", "game-"))


@cache
def _gzipped(body: bytes) -> bytes:
    return gzip.compress(body, 4)
