"""Serving the site and its rooms on an address of this computer."""

import asyncio
import signal
import socket
import sys
from contextlib import suppress
from ipaddress import ip_address

import segno

from ...app import wording
from ...errors import FangkuaiError
from ...server.hall import Hall
from ...server.serving import Server
from . import site

NOWHERE = ("192.0.2.1", 9)
"""An address that is set aside for examples."""


def serve(host: str | None, port: int) -> None:
    """Serve until Ctrl-C. With no `host`, only this computer can connect."""
    address = host or "127.0.0.1"
    with listen(address, port) as listener, suppress(KeyboardInterrupt):
        files, trouble = site_or_notice()
        if trouble:
            print(f"fangkuai: {trouble}. Until then, only windows and terminals can join.", file=sys.stderr)
        url, server = url_of(listener, address), Server(listener, Hall(), files)
        if host:
            with suppress(UnicodeEncodeError):  # The address alone must do where blocks cannot be printed.
                segno.make_qr(url).terminal(compact=True)
        signal.signal(signal.SIGTERM, lambda *_: setattr(server, "is_stopping", True))
        print(f"Fangkuai is at {url} (Ctrl-C stops it)", flush=True)
        asyncio.run(server.run())


def listen(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server((address, port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise FangkuaiError(
            f"cannot serve on {address}, port {port}: {reason}; try another --host or --port"
        ) from None


def url_of(listener: socket.socket, address: str) -> str:
    bound, port = listener.getsockname()[:2]
    shown = _own_address() if ip_address(bound).is_unspecified else address
    return f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/"


def site_or_notice(server: str = "./") -> tuple[site.Site, str]:
    """With the reason, if there is only the notice."""
    try:
        return site.build(server), ""
    except FangkuaiError as error:
        return site.notice(wording.NO_PAGE), str(error)


def _own_address() -> str:
    """This computer's address on its network. Connecting a UDP socket picks a route, and sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(NOWHERE)
        return str(probe.getsockname()[0])
    return socket.gethostname()
