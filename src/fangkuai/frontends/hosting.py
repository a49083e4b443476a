"""A server for the local network, for as long as the player hosts a room.

It is a process of its own, so that its bots and its compressing cost the game no frames.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from threading import Thread

from ..app.host import Hosting


class ServerProcess(Hosting):
    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.web.home_server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # A key that stops or ends the game must not cut the guests off unwarned.
        )
        Thread(target=self._listen, daemon=True).start()

    def close(self) -> None:
        """The server ends with its input, and so also if this program is killed."""
        assert self._process.stdin
        self._wake = lambda: None
        self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                vars(self).update(json.loads(line))
                self._wake()
        self.failure = self.failure or f"exit status {self._process.wait()}"
        self._wake()
