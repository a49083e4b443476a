"""`fangkuai web`: the site and rooms on a server, or the site in a folder."""

import asyncio
import json
import signal
import socket
import sys
from contextlib import suppress
from hashlib import sha256
from ipaddress import ip_address
from pathlib import Path

import segno

from ...app import wording
from ...disk import write_whole
from ...errors import FangkuaiError
from ...server.hall import Hall
from ...server.serving import Server
from . import site

LISTING = ".fangkuai-site.json"
"""The hash of each file that was written to a folder, by which a later build knows it for its own."""
NOWHERE = ("192.0.2.1", 9)
"""An address that is set aside for examples."""


def write_site(out: Path, server: str = "") -> None:
    """Replace an earlier build in a folder, and leave all its other files alone."""
    files = site.build(server)
    try:
        ours = _earlier_build(out)
        for name, content in files.items():
            if (path := out / name).exists() and path not in ours and path.read_bytes() != content:
                raise FangkuaiError(
                    f"{path} is in the way, and is not the game's; move it, or choose another folder"
                )
        for name, content in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(out / name, content)
        for path in ours - {out / name for name in files}:
            path.unlink()
            with suppress(OSError):  # It goes only once it is empty.
                path.parent.rmdir()
        write_whole(
            out / LISTING, json.dumps({name: _hash(content) for name, content in files.items()}).encode()
        )
    except OSError as error:
        raise FangkuaiError(f"cannot write the site: {error.filename or out}: {error.strerror}") from None
    print(f"Wrote the site to {out}. Any static host can serve it, from any path.")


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


def site_or_notice() -> tuple[site.Site, str]:
    """With the reason, if there is only the notice."""
    try:
        return site.build(), ""
    except FangkuaiError as error:
        return site.notice(wording.NO_PAGE), str(error)


def _earlier_build(out: Path) -> set[Path]:
    """The files that the last build wrote, as far as nobody has changed them since."""
    try:
        listed = dict(json.loads((out / LISTING).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return set()
    found = {path.relative_to(out).as_posix(): path for path in (*out.glob("*"), *out.glob("*/*"))}
    return {
        path
        for name, path in found.items()
        if name in listed and path.is_file() and _hash(path.read_bytes()) == listed[name]
    }


def _hash(content: bytes) -> str:
    return sha256(content).hexdigest()


def _own_address() -> str:
    """This computer's address on its network. Connecting a UDP socket picks a route, and sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(NOWHERE)
        return str(probe.getsockname()[0])
    return socket.gethostname()
