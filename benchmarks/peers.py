"""Installs other Tetris libraries, each in an environment of its own, and measures them beside Fangkuai.

Run alone, it only installs them.
"""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path
from statistics import median
from typing import Any

HERE = Path(__file__).parent
PEERS = {
    "botris": ("botris-interface==0.1.21",),
    "gymnasium": ("tetris-gymnasium==0.3.1", "jax"),
    "tetris_c": ("tetris-c==0.1", "numpy<2"),
    "tetris_tui": ("tetris-tui==1.0.0",),
}
ROUNDS = 5
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "PYGAME_HIDE_SUPPORT_PROMPT": "1", "JAX_PLATFORMS": "cpu"}


def python(library: str) -> Path:
    """The interpreter that has a library. A peer is installed at its first use."""
    if library not in PEERS:
        return Path(sys.executable)
    folder = HERE / ".peers" / library
    interpreter = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    installed, wanted = folder / "installed.txt", " ".join(PEERS[library])
    if not installed.is_file() or installed.read_text() != wanted:
        print(f"Installing {wanted}", file=sys.stderr)
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        subprocess.run([interpreter, "-m", "pip", "install", "--quiet", *PEERS[library]], check=True)
        installed.write_text(wanted)
    return interpreter


def race(works: dict[str, list[str]], given: Any = None) -> dict[str, dict[str, float]]:
    """Each library's median rate at each of its works, a second of CPU time, with all on one core.

    The libraries take turns, so that a busy spell on the machine does not fall on one of them.
    """
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    rounds = [
        {library: _run(library, names, given) for library, names in works.items()} for _ in range(ROUNDS)
    ]
    return {
        library: {name: median(rates[library][name] for rates in rounds) for name in names}
        for library, names in works.items()
    }


def _run(library: str, names: list[str], given: Any) -> dict[str, float]:
    command = [python(library), HERE / "workers" / f"run_{library}.py", *names]
    done = subprocess.run(
        command,
        input=json.dumps(given),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        env=os.environ | ONE_THREAD,
    )
    return json.loads(done.stdout.splitlines()[-1])


if __name__ == "__main__":
    for peer in PEERS:
        print(python(peer))
