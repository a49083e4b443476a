"""Real screens for tests: a virtual X display, and a mark for tests that need other programs."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest


def needs(*programs):
    """A mark that skips a test, and says why, where any of the programs is not installed."""
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


@contextmanager
def virtual_display(size=(1280, 720)):
    """Run Xvfb on a free display, and yield the environment for programs that draw on it."""
    screen = f"{size[0]}x{size[1]}x24"
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            number = server.stdout.readline().decode().strip()
            if not number:
                raise RuntimeError("Xvfb did not start")
            environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
            # Without a GPU, SDL's accelerated frame buffer is the slower one.
            yield environment | {"DISPLAY": f":{number}", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        finally:
            server.terminate()
