"""The program that `ServerProcess` runs. Each line that it prints sets some fields of `Hosting`."""

import asyncio
import json
import os
import sys
from contextlib import suppress
from threading import Thread

from ...app import wording
from ...errors import FangkuaiError
from ...net.links import PORT
from ...server.hall import Hall
from ...server.serving import Server
from . import listening, site

EVERYWHERE = "0.0.0.0"


def report(**fields: object) -> None:
    with suppress(OSError):  # The game has gone, and the end of the input follows.
        os.write(sys.stdout.fileno(), f"{json.dumps(fields)}\n".encode())


def main() -> None:
    try:
        listener = listening.listen(EVERYWHERE, PORT)
    except FangkuaiError:
        listener = listening.listen(EVERYWHERE, 0)
    server = Server(listener, Hall(most_rooms=1), site.notice(wording.PAGE_IS_COMING))
    port = listener.getsockname()[1]
    report(loopback=f"http://127.0.0.1:{port}/", address=listening.url_of(listener, EVERYWHERE))

    def build() -> None:
        server.site, trouble = listening.site_or_notice(server="")
        report(has_page=not trouble)

    def wait_for_the_game() -> None:
        os.read(sys.stdin.fileno(), 1)
        server.is_stopping = True

    for job in (build, wait_for_the_game):
        Thread(target=job, daemon=True).start()
    asyncio.run(server.run())


if __name__ == "__main__":
    try:
        main()
    except FangkuaiError as error:
        report(failure=str(error))
