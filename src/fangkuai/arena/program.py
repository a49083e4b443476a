"""Someone else's bot as a child process, which says one JSON object a line. It can never block us."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import Any

import psutil

from ..bot.advisor import ForfeitError
from ..errors import FangkuaiError

LONGEST_LINE, MOST_LINES = 256 << 10, 200
"""Bytes, and lines that it may write before it is next spoken to."""
PARTING_SECONDS = 0.2
UNWANTED_SECONDS = 0.25
"""Unasked for so long, it is suspended: a search that ran through a pause would fill the memory."""


class Program:
    def __init__(self, command: list[str], shows_errors: bool) -> None:
        try:
            self._process = psutil.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if shows_errors else subprocess.DEVNULL,
                process_group=0,
            )
        except OSError as error:
            raise FangkuaiError(f"cannot run {command[0]}: {error.strerror}") from None
        self._incoming, self._outgoing = SimpleQueue[bytes | str](), SimpleQueue[bytes | None]()
        self._lines, self._cpu_seconds = 0, 0.0
        self._wanted_at, self._is_held, self._holding = time.monotonic(), False, Lock()
        self._family: list[psutil.Process] = [self._process]
        for job in (self._read, self._write, self._watch):
            Thread(target=job, daemon=True).start()

    @property
    def cpu_seconds(self) -> float:
        """With that of the programs that it has started, as a wrapper script does."""
        with suppress(psutil.Error):
            self._cpu_seconds = max(
                self._cpu_seconds, sum(sum(each.cpu_times()[:4]) for each in self._family)
            )
        return self._cpu_seconds

    def find_family(self) -> None:
        with suppress(psutil.Error):
            self._family = [self._process, *self._process.children(recursive=True)]

    def send(self, kind: str, **fields: object) -> None:
        self._lines = 0
        self._outgoing.put(json.dumps({"type": kind, **fields}, separators=(",", ":")).encode() + b"\n")

    def receive(self, seconds: float) -> dict[str, Any] | None:
        """The next message, if one comes in time. Raises `ForfeitError` once the program has misbehaved."""
        self.hold(False)
        try:
            line = self._incoming.get(timeout=seconds)
        except Empty:
            return None
        if isinstance(line, str):
            raise ForfeitError(line)
        with suppress(ValueError, RecursionError):
            if isinstance(message := json.loads(line), dict):
                return message
        raise ForfeitError(
            f"it wrote a line that is no JSON object: {line.decode(errors='replace').strip()[:60]}"
        )

    def hold(self, holds: bool) -> None:
        """Keep it from thinking, or let it for a while."""
        self._wanted_at = time.monotonic()
        with self._holding:
            for process in self._family if holds != self._is_held else ():
                with suppress(psutil.Error):
                    process.suspend() if holds else process.resume()
            self._is_held = holds

    def close(self, seconds: float = PARTING_SECONDS) -> None:
        """It has so long to end by itself."""
        if not self._family:
            return
        self.find_family()
        self.hold(False)
        self.send("quit")
        self._outgoing.put(None)
        with suppress(psutil.TimeoutExpired):
            self._process.wait(seconds)
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        while self._family:
            with suppress(psutil.Error):
                self._family.pop().kill()
        self._process.wait()

    def _watch(self) -> None:
        while self._family:
            time.sleep(UNWANTED_SECONDS / 2)
            if time.monotonic() > self._wanted_at + UNWANTED_SECONDS:
                self.hold(True)

    def _read(self) -> None:
        with self._process.stdout as lines:
            while line := lines.readline(LONGEST_LINE):
                self._lines += 1
                if len(line) == LONGEST_LINE or self._lines > MOST_LINES:
                    self._incoming.put("it flooded us with output")
                    return
                if line.strip():
                    self._incoming.put(line)
        self._incoming.put("it ended, or closed its output")

    def _write(self) -> None:
        with suppress(OSError), self._process.stdin as lines:
            for line in iter(self._outgoing.get, None):
                lines.write(line)
                lines.flush()
