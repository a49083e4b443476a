"""Where a room is: a server's address and a code."""

import os
import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from .messages import RoomError

PORT = 8420
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
"""Without the signs that are taken for each other."""
CODE = re.compile(f"[{ALPHABET}]{{8}}")
_ADDRESS = re.compile(
    r"(?:(?P<scheme>http|ws)(?P<secure>s?)://)?(?P<host>[a-z0-9_.-]{1,100}|\[[0-9a-f:]{2,39}\])"
    r"(?::(?P<port>\d{1,5}))?(?P<folders>(?:/[\w.~%-]{1,20}(?=/)){0,3})[/ ]*(?P<code>.*)",
    re.ASCII | re.IGNORECASE,
)
_NEARBY = re.compile(r"[\d.]+|\[.*|[^.]+|.*\.(local|lan)")


def fresh_code() -> str:
    return "".join(ALPHABET[int.from_bytes(os.urandom(4)) % len(ALPHABET)] for _ in range(8))


class Link(NamedTuple):
    server: str
    """Its site's address, which ends in a slash."""
    code: str = ""
    """Empty for a room that is yet to be opened."""

    @classmethod
    def parse(cls, typed: str, last_server: str = "") -> "Link":
        """A link, an address, or only the code of a room on the last server. Raises `RoomError`."""
        text = re.split("[?#]", unicodedata.normalize("NFKC", typed).replace("。", "."))[0].strip()
        if code := _code_in(text):
            if not last_server:
                raise RoomError("no_server")
            return cls(cls.parse(last_server).server, code)
        found = _ADDRESS.fullmatch(re.sub(f"(/{CODE.pattern})/$", r"\1", text))
        if not found or (found["code"] and not _code_in(found["code"])) or int(found["port"] or 0) > 65_535:
            raise RoomError("bad_link")
        host, port = found["host"].lower(), found["port"]
        if not (found["scheme"] or port or re.search(r"[.\[]|^localhost$", host)):
            raise RoomError("bad_link")  # One word is far more often a mistyped code than a computer's name.
        if not (found["scheme"] or port) and _NEARBY.fullmatch(host):
            port = PORT
        scheme = "https" if (found["secure"] if found["scheme"] else not port) else "http"
        return cls(f"{scheme}://{host}{f':{port}' * bool(port)}{found['folders']}/", _code_in(found["code"]))

    def __str__(self) -> str:
        return self.server + self.code

    @property
    def socket_url(self) -> str:
        return f"ws{self.server.removeprefix('http')}rooms/{self.code}"

    @property
    def shown(self) -> str:
        """As short as can be typed."""
        short = str(self).partition("://")[2].removesuffix("/" * (self.server.count("/") == 3))
        with suppress(RoomError):
            return short if Link.parse(short) == self else str(self)
        return str(self)

    @property
    def is_nearby(self) -> bool:
        """Whether its server is on a home or office network."""
        return bool(
            re.match(r"https?://(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|[^/]+\.local\b)", self.server)
        )

    @property
    def is_loopback(self) -> bool:
        return bool(re.match(r"https?://(127\.|localhost[:/]|\[::1\])", self.server))

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:4]} {self.code[4:]}"


def _code_in(text: str) -> str:
    code = re.sub(r"[\s/-]", "", text).upper()
    return code if CODE.fullmatch(code) else ""
